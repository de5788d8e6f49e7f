//! Cluster API's OpenStackMachine, and OpenStackServerGroup.

use machine_api_types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::text::non_empty;

use super::{State, TakeIn};
use crate::Observed;

/// What every version has, and then the `instanceID`, which is in the `spec` or the `status`.
macro_rules! take_in_server {
    ($machine:ident, $observed:ident, $id_holder:ident) => {
        if let Some(observed) = $observed {
            $machine.spec.get_or_insert_default().provider_id.clone_from(&observed.provider_id);
            $machine.$id_holder.get_or_insert_default().instance_id = Some(observed.id.clone());
            let status = $machine.status.get_or_insert_default();
            status.addresses = Some(observed.addresses.clone()).filter(|all| !all.is_empty());
            status.instance_state = Some(observed.state.as_str().into());
        }
    };
}

macro_rules! with_ready_flag {
    ($($version:ident: $id_holder:ident),+) => {$(
        impl TakeIn for $version::OpenStackMachine {
            fn take_in(&mut self, observed: Option<&Observed>, state: State<'_>) {
                take_in_server!(self, observed, $id_holder);
                let status = self.status.get_or_insert_default();
                status.ready = Some(state.is_ready());
                if let Some((reason, message)) = state.failure() {
                    status.failure_reason = Some(reason.to_owned());
                    status.failure_message = Some(message);
                }
            }

            fn is_made(&self) -> bool {
                self.spec.as_ref().is_some_and(|spec| non_empty(&spec.provider_id).is_some())
            }
        }
    )+};
}
with_ready_flag!(v1alpha6: spec, v1alpha7: spec, v1beta1: status);

impl TakeIn for v1beta2::OpenStackMachine {
    fn take_in(&mut self, observed: Option<&Observed>, state: State<'_>) {
        take_in_server!(self, observed, status);
        let status = self.status.get_or_insert_default();
        if state.is_ready() {
            status.initialization.get_or_insert_default().provisioned = Some(true);
        }
        state.set_ready_condition(self, state.is_ready());
    }

    fn is_made(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| non_empty(&spec.provider_id).is_some())
    }
}

macro_rules! server_group {
    ($($version:ident),+) => {$(
        impl TakeIn for $version::OpenStackServerGroup {
            fn take_in(&mut self, observed: Option<&Observed>, state: State<'_>) {
                let status = self.status.get_or_insert_default();
                if let Some(observed) = observed {
                    status.id = Some(observed.id.clone());
                }
                status.ready = Some(state.is_ready());
                state.set_ready_condition(self, state.is_ready());
            }

            fn is_made(&self) -> bool {
                self.status.as_ref().is_some_and(|status| non_empty(&status.id).is_some())
            }
        }
    )+};
}
server_group!(v1beta1, v1beta2);
