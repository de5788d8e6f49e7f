//! OpenShift's Machine.

use machine_api_support::text::non_empty;

use crate::machine::v1beta1::{Machine, labels};

use super::{Outcome, RecordStatus, State};

impl RecordStatus for Machine {
    fn record_status(&mut self, outcome: &Outcome<'_>) {
        let exists = outcome.seen.is_some() && !matches!(outcome.state, State::Lost(_));
        outcome.set_ready_condition(self, exists);
        let Some(seen) = &outcome.seen else { return };
        let spec = self.spec.get_or_insert_default();
        if seen.provider_id.is_some() {
            spec.provider_id.clone_from(seen.provider_id);
        }
        // The termination handler finds the nodes that may be taken back by this label.
        if let Some(value) = seen.labels.get(labels::INTERRUPTIBLE) {
            let node = spec.metadata.get_or_insert_default().labels.get_or_insert_default();
            node.insert(labels::INTERRUPTIBLE.to_owned(), value.clone());
        }
        let status = self.status.get_or_insert_default();
        status.addresses = seen.addresses_if_any();
        if seen.provider_status.is_some() {
            status.provider_status.clone_from(seen.provider_status);
        }
        if let State::Failed { reason, message } = outcome.state {
            status.error_reason = Some(reason.into());
            status.error_message = Some(message.to_owned());
        } else if outcome.is_ready() {
            status.error_reason = None;
            status.error_message = None;
        }
        for (key, value) in seen.labels.clone() {
            self.metadata.labels.get_or_insert_default().insert(key, value);
        }
        let annotations = self.metadata.annotations.get_or_insert_default();
        annotations.insert(labels::INSTANCE_STATE_ANNOTATION.to_owned(), seen.state.to_owned());
    }

    fn is_provisioned(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| non_empty(&spec.provider_id).is_some())
    }
}
