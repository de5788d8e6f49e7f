//! The conditions in a status.

use std::time::SystemTime;

use machine_api_types::infrastructure::{v1beta1, v1beta2};
use machine_api_types::k8s_openapi::jiff::Timestamp;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::meta::v1::{ConditionStatus, Time};
use machine_api_types::text::status_message;

/// A kind whose conditions we write.
#[doc(hidden)]
pub trait HasConditions {
    /// The condition that says what the cloud last showed.
    const READY: &str;

    /// Adds or updates one. Its time changes only with its status.
    fn set_condition(&mut self, type_: &str, holds: bool, reason: &str, message: &str);
}

macro_rules! has_conditions {
    ($kind:ty, $ready:literal $(, $generation:ident)?) => {
        #[doc(hidden)]
        impl HasConditions for $kind {
            const READY: &str = $ready;

            fn set_condition(&mut self, type_: &str, holds: bool, reason: &str, message: &str) {
                let all = self.status.get_or_insert_default().conditions.get_or_insert_default();
                let known = all.iter_mut().find(|one| one.type_.as_deref() == Some(type_));
                let condition = match known {
                    Some(condition) => condition,
                    None => all.push_mut(Default::default()),
                };
                let status = if holds { ConditionStatus::True } else { ConditionStatus::False };
                if condition.status.as_ref() != Some(&status) {
                    condition.last_transition_time = Some(now());
                }
                condition.type_ = Some(type_.to_owned());
                condition.status = Some(status);
                condition.reason = Some(reason.to_owned());
                condition.message = Some(status_message(message));
                $(condition.$generation = self.metadata.generation;)?
            }
        }
    };
}

has_conditions!(Machine, "InstanceExists");
has_conditions!(v1beta2::OpenStackMachine, "Ready", observed_generation);
has_conditions!(v1beta1::OpenStackServerGroup, "Ready", observed_generation);
has_conditions!(v1beta2::OpenStackServerGroup, "Ready", observed_generation);

/// In whole seconds, as Kubernetes stores it.
#[doc(hidden)]
pub fn now() -> Time {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Time(Timestamp::from_second(seconds.cast_signed()).unwrap_or_default())
}
