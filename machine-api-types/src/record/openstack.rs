//! Records a provider's outcome in Cluster API's OpenStackMachine, and in OpenStackServerGroup.
//!
//! Each version is a struct of its own, so what the versions share is written as a macro.

use machine_api_support::text::non_empty;

use super::outcome::{Outcome, RecordStatus, State};
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};

/// Records the server's IDs, addresses and state, which every version has.
///
/// `$id_holder` is `spec` or `status`, whichever has the `instanceID` in that version.
macro_rules! record_server {
    ($machine:ident, $outcome:ident, instance_id in $id_holder:ident) => {
        if let Some(seen) = &$outcome.seen {
            $machine.spec.get_or_insert_default().provider_id.clone_from(seen.provider_id);
            $machine.$id_holder.get_or_insert_default().instance_id = Some(seen.id.to_owned());
            let status = $machine.status.get_or_insert_default();
            status.addresses = seen.addresses_if_any();
            status.instance_state = Some(seen.state.into());
        }
    };
}

/// Implements `RecordStatus` for a version that has `status.ready` and `status.failureReason`.
macro_rules! record_machine_with_ready_flag {
    ($version:ident, instance_id in $id_holder:ident) => {
        impl RecordStatus for $version::OpenStackMachine {
            fn record_status(&mut self, outcome: &Outcome<'_>) {
                record_server!(self, outcome, instance_id in $id_holder);
                let status = self.status.get_or_insert_default();
                status.ready = Some(outcome.is_ready());
                if outcome.is_ready() {
                    status.failure_reason = None;
                    status.failure_message = None;
                }
                if let State::Failed { reason, message } = outcome.state {
                    status.failure_reason = Some(reason.to_owned());
                    status.failure_message = Some(message.to_owned());
                }
            }

            fn is_provisioned(&self) -> bool {
                self.spec.as_ref().is_some_and(|spec| non_empty(&spec.provider_id).is_some())
            }
        }
    };
}
record_machine_with_ready_flag!(v1alpha6, instance_id in spec);
record_machine_with_ready_flag!(v1alpha7, instance_id in spec);
record_machine_with_ready_flag!(v1beta1, instance_id in status);

/// This version has a `Ready` condition and `status.initialization` in place of those fields.
impl RecordStatus for v1beta2::OpenStackMachine {
    fn record_status(&mut self, outcome: &Outcome<'_>) {
        record_server!(self, outcome, instance_id in status);
        let status = self.status.get_or_insert_default();
        if outcome.is_ready() {
            status.initialization.get_or_insert_default().provisioned = Some(true);
        }
        outcome.set_ready_condition(self, outcome.is_ready());
    }

    fn is_provisioned(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| non_empty(&spec.provider_id).is_some())
    }
}

/// Implements `RecordStatus` for one version of OpenStackServerGroup.
macro_rules! record_server_group {
    ($version:ident) => {
        impl RecordStatus for $version::OpenStackServerGroup {
            fn record_status(&mut self, outcome: &Outcome<'_>) {
                let status = self.status.get_or_insert_default();
                if let Some(seen) = &outcome.seen {
                    status.id = Some(seen.id.to_owned());
                }
                status.ready = Some(outcome.is_ready());
                outcome.set_ready_condition(self, outcome.is_ready());
            }

            fn is_provisioned(&self) -> bool {
                self.status.as_ref().is_some_and(|status| non_empty(&status.id).is_some())
            }
        }
    };
}
record_server_group!(v1beta1);
record_server_group!(v1beta2);
