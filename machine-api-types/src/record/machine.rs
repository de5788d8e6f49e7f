//! Records a provider's outcome in OpenShift's Machine.

use machine_api_support::text::non_empty;

use super::outcome::{Outcome, RecordStatus, Seen, State};
use crate::machine::v1beta1::{Machine, MachineSpec, MachineStatus, labels};
use crate::meta::v1::ObjectMeta;

/// What OpenShift writes as the state of an instance that it can no longer find.
const UNKNOWN_STATE: &str = "Unknown";

impl RecordStatus for Machine {
    fn record_status(&mut self, outcome: &Outcome<'_>) {
        let instance_exists = outcome.seen.is_some() && !matches!(outcome.state, State::Lost(_));
        outcome.set_ready_condition(self, instance_exists);

        let Some(instance) = &outcome.seen else {
            // Otherwise `kubectl get` would go on showing the last state that was seen.
            if let State::Lost(_) = outcome.state {
                set_instance_state(&mut self.metadata, UNKNOWN_STATE);
            }
            return;
        };
        update_spec(self.spec.get_or_insert_default(), instance);
        update_status(self.status.get_or_insert_default(), instance, outcome.state);
        update_metadata(&mut self.metadata, instance);
    }

    fn is_provisioned(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| non_empty(&spec.provider_id).is_some())
    }
}

fn update_spec(spec: &mut MachineSpec, instance: &Seen<'_>) {
    if instance.provider_id.is_some() {
        spec.provider_id.clone_from(instance.provider_id);
    }
    // By this label the termination handler finds the nodes that the cloud may take back.
    if let Some(value) = instance.labels.get(labels::INTERRUPTIBLE) {
        let node_labels = spec.metadata.get_or_insert_default().labels.get_or_insert_default();
        node_labels.insert(labels::INTERRUPTIBLE.to_owned(), value.clone());
    }
}

fn update_status(status: &mut MachineStatus, instance: &Seen<'_>, state: State<'_>) {
    status.addresses = instance.addresses_if_any();
    if instance.provider_status.is_some() {
        status.provider_status.clone_from(instance.provider_status);
    }
    match state {
        State::Failed { reason, message } => {
            status.error_reason = Some(reason.into());
            status.error_message = Some(message.to_owned());
        }
        State::Ready(_) => {
            status.error_reason = None;
            status.error_message = None;
        }
        State::Pending(_) | State::Absent | State::Lost(_) => {}
    }
}

fn update_metadata(metadata: &mut ObjectMeta, instance: &Seen<'_>) {
    if !instance.labels.is_empty() {
        metadata.labels.get_or_insert_default().extend(instance.labels.clone());
    }
    set_instance_state(metadata, instance.state);
}

fn set_instance_state(metadata: &mut ObjectMeta, state: &str) {
    let annotations = metadata.annotations.get_or_insert_default();
    annotations.insert(labels::INSTANCE_STATE_ANNOTATION.to_owned(), state.to_owned());
}
