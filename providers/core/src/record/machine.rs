//! OpenShift's Machine.

use machine_api_types::machine::v1beta1::{Machine, labels};
use machine_api_types::text::non_empty;

use super::{State, TakeIn};
use crate::Observed;

impl TakeIn for Machine {
    fn take_in(&mut self, observed: Option<&Observed>, state: State<'_>) {
        let exists = observed.is_some() && !matches!(state, State::Lost(_));
        state.set_ready_condition(self, exists);
        let Some(observed) = observed else { return };
        let spec = self.spec.get_or_insert_default();
        if observed.provider_id.is_some() {
            spec.provider_id.clone_from(&observed.provider_id);
        }
        // The termination handler finds the nodes that may be taken back by this label.
        if let Some(value) = observed.labels.get(labels::INTERRUPTIBLE) {
            let node = spec.metadata.get_or_insert_default().labels.get_or_insert_default();
            node.insert(labels::INTERRUPTIBLE.to_owned(), value.clone());
        }
        let status = self.status.get_or_insert_default();
        status.addresses = Some(observed.addresses.clone()).filter(|all| !all.is_empty());
        if observed.provider_status.is_some() {
            status.provider_status.clone_from(&observed.provider_status);
        }
        if let Some((reason, message)) = state.failure() {
            (status.error_reason, status.error_message) = (Some(reason.into()), Some(message));
        }
        for (key, value) in observed.labels.clone() {
            self.metadata.labels.get_or_insert_default().insert(key, value);
        }
        let annotations = self.metadata.annotations.get_or_insert_default();
        annotations.insert(labels::INSTANCE_STATE_ANNOTATION.to_owned(), observed.state.clone());
    }

    fn is_made(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| non_empty(&spec.provider_id).is_some())
    }
}
