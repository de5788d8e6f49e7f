//! Sets a condition in an object's status.

use machine_api_support::text::status_message;

use crate::infrastructure::{v1beta1, v1beta2};
use crate::machine::v1beta1::Machine;
use crate::meta::v1::{ConditionStatus, Time};

/// A kind whose conditions we write.
pub trait HasConditions {
    /// The type of the condition that says what the cloud last showed.
    const READY: &str;

    /// Adds or updates a condition. Its `lastTransitionTime` changes only when its status does.
    fn set_condition(
        &mut self,
        type_: &str,
        is_true: bool,
        reason: &str,
        message: &str,
        now: &Time,
    );
}

/// Implements `HasConditions` for a kind. It is a macro because the kinds' conditions are different
/// structs. The last argument names the condition's field for the generation, if it has one.
macro_rules! has_conditions {
    ($kind:ty, $ready:literal $(, $generation:ident)?) => {
        impl HasConditions for $kind {
            const READY: &str = $ready;

            fn set_condition(
                &mut self,
                type_: &str,
                is_true: bool,
                reason: &str,
                message: &str,
                now: &Time,
            ) {
                let object_status = self.status.get_or_insert_default();
                let conditions = object_status.conditions.get_or_insert_default();
                let existing = conditions.iter_mut().find(|c| c.type_.as_deref() == Some(type_));
                let condition = match existing {
                    Some(condition) => condition,
                    None => conditions.push_mut(Default::default()),
                };

                let status = if is_true { ConditionStatus::True } else { ConditionStatus::False };
                if condition.status.as_ref() != Some(&status) {
                    condition.last_transition_time = Some(now.clone());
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
