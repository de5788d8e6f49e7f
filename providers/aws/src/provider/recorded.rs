//! Reads what earlier calls have recorded on a Machine about its instance.

use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::aws::{AwsMachineProviderStatus, InstanceState};
use machine_api_types::machine::v1beta1::{Machine, ProviderStatus};
use machine_api_types::meta::v1::{Condition, ConditionStatus};

use super::timing::{LISTING_GRACE, is_within};

/// The type of OpenShift's condition for a launch. Its time is when we first saw the instance.
pub(super) const MACHINE_CREATION: &str = "MachineCreation";

/// Holds what a Machine says about its instance.
pub(super) struct Recorded {
    /// The Machine's `status.providerStatus`, which is empty if it has none.
    pub(super) status: AwsMachineProviderStatus,
    /// The instance's ID, from the provider status or else from `spec.providerID`.
    pub(super) instance_id: Option<String>,
    /// Whether the instance is so new that EC2 may not list it yet.
    pub(super) may_be_unlisted: bool,
}

impl Recorded {
    pub(super) fn of(machine: &Machine) -> Self {
        let stored = machine.status.as_ref().and_then(|status| status.provider_status.as_ref());
        let status = stored.map(ProviderStatus::to_aws).unwrap_or_default();
        let in_provider_id =
            machine.spec.as_ref().and_then(|spec| id_in_provider_id(&spec.provider_id, "aws"));
        let instance_id = non_empty(&status.instance_id).or(in_provider_id).map(str::to_owned);
        let may_be_unlisted = was_just_launched(machine, &status);
        Self { status, instance_id, may_be_unlisted }
    }
}

fn was_just_launched(machine: &Machine, status: &AwsMachineProviderStatus) -> bool {
    let state = &status.instance_state;
    if matches!(state, Some(InstanceState::ShuttingDown | InstanceState::Terminated)) {
        return false;
    }
    let launched_at =
        creation_condition(status).and_then(|condition| condition.last_transition_time.as_ref());
    match launched_at.or(machine.metadata.creation_timestamp.as_ref()) {
        Some(time) => is_within(LISTING_GRACE, time),
        None => *state == Some(InstanceState::Pending),
    }
}

/// Returns the `MachineCreation` condition, if it is true.
pub(super) fn creation_condition(status: &AwsMachineProviderStatus) -> Option<&Condition> {
    status.conditions.iter().flatten().find(|condition| {
        condition.type_.as_deref() == Some(MACHINE_CREATION)
            && condition.status == Some(ConditionStatus::True)
    })
}
