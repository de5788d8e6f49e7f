//! What a machine's status has recorded, and what it should record next.

use std::time::Duration;

use aws_sdk_ec2::types::{Instance, InstanceLifecycleType};
use machine_api_provider::Observed;
use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::non_empty;
use machine_api_support::time::now;
use machine_api_types::machine::v1beta1::aws::{AwsMachineProviderStatus, InstanceState};
use machine_api_types::machine::v1beta1::{Machine, ProviderStatus, labels};
use machine_api_types::meta::v1::{Condition, ConditionStatus, Time};

use super::Scope;
use super::addresses::node_addresses;
use super::find::id;
use super::hosts::host_allocated_for;

/// Upstream's condition for a successful launch. Its time is when we first saw the instance.
const CREATION: &str = "MachineCreation";
const CREATION_SUCCEEDED: &str = "MachineCreationSucceeded";

/// How long after its launch an instance may be missing from EC2's lists. A terminated one stays in
/// them for about an hour, so none is really gone this soon.
pub(super) const LISTING_GRACE: Duration = Duration::from_secs(5 * 60);

pub(super) struct Recorded {
    pub(super) status: AwsMachineProviderStatus,
    pub(super) instance_id: Option<String>,
    /// Whether the instance may be too new to be listed.
    pub(super) is_fresh: bool,
}

impl Recorded {
    pub(super) fn of(machine: &Machine) -> Self {
        let provider_status = machine.status.as_ref().and_then(|s| s.provider_status.as_ref());
        let status = provider_status.map(ProviderStatus::to_aws).unwrap_or_default();
        let in_provider_id =
            machine.spec.as_ref().and_then(|spec| id_in_provider_id(&spec.provider_id, "aws"));
        let instance_id = non_empty(&status.instance_id).or(in_provider_id).map(str::to_owned);

        let launched =
            creation(&status).and_then(|condition| condition.last_transition_time.as_ref());
        let is_fresh = match (
            &status.instance_state,
            launched.or(machine.metadata.creation_timestamp.as_ref()),
        ) {
            (Some(InstanceState::ShuttingDown | InstanceState::Terminated), _) => false,
            (_, Some(time)) => is_within(LISTING_GRACE, time),
            (state, None) => *state == Some(InstanceState::Pending),
        };
        Self { status, instance_id, is_fresh }
    }
}

fn creation(status: &AwsMachineProviderStatus) -> Option<&Condition> {
    status.conditions.iter().flatten().find(|condition| {
        condition.type_.as_deref() == Some(CREATION)
            && condition.status == Some(ConditionStatus::True)
    })
}

/// Whether less than `period` has passed since `time`.
pub(super) fn is_within(period: Duration, time: &Time) -> bool {
    now().0.as_second() - time.0.as_second() < period.as_secs().cast_signed()
}

impl Scope<'_> {
    pub(super) fn observed(
        &self,
        instance: &Instance,
        state: &InstanceState,
        domains: &[String],
    ) -> Observed {
        let zone = instance.placement().and_then(|placement| placement.availability_zone());
        let is_spot = instance.instance_lifecycle() == Some(&InstanceLifecycleType::Spot);
        let labels = [
            (labels::REGION, Some(self.clients.region.as_str())),
            (labels::ZONE, zone),
            (labels::INSTANCE_TYPE, instance.instance_type().map(|name| name.as_str())),
            (labels::INTERRUPTIBLE, is_spot.then_some("")),
        ];
        let mut observed = Observed::new(id(instance), state.as_str());
        observed.provider_id = zone.map(|zone| format!("aws:///{zone}/{}", id(instance)));
        observed.addresses = node_addresses(instance, domains);
        observed.labels = (labels.into_iter())
            .filter_map(|(key, value)| Some((key.to_owned(), value?.to_owned())))
            .collect();
        observed.provider_status = Some(self.next_status(instance, state).into());
        observed
    }

    /// The recorded status, changed only where the instance differs from it.
    fn next_status(&self, instance: &Instance, state: &InstanceState) -> AwsMachineProviderStatus {
        let mut status = self.recorded.status.clone();
        if creation(&status).is_none() {
            let conditions = status.conditions.get_or_insert_default();
            conditions.retain(|condition| condition.type_.as_deref() != Some(CREATION));
            conditions.push(
                Condition::default()
                    .with_type(CREATION)
                    .with_status(ConditionStatus::True)
                    .with_reason(CREATION_SUCCEEDED)
                    .with_message("The instance was launched")
                    .with_last_transition_time(now()),
            );
        }
        if let Some(id) = host_allocated_for(instance) {
            status.dedicated_host.get_or_insert_default().id = Some(id.to_owned());
        }
        status.with_instance_id(id(instance)).with_instance_state(state.clone())
    }
}
