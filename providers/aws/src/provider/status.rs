//! Describes an instance in the form that a Machine records: its provider ID, labels and status.

use std::collections::BTreeMap;

use aws_sdk_ec2::types::{Instance, InstanceLifecycleType};
use machine_api_provider::{Observed, Progress};
use machine_api_support::time::now;
use machine_api_types::machine::v1beta1::aws::{AwsMachineProviderStatus, InstanceState};
use machine_api_types::machine::v1beta1::labels;
use machine_api_types::meta::v1::{Condition, ConditionStatus};

use super::addresses::node_addresses;
use super::instance::{has_ended, host_allocated_for, id, state};
use super::recorded::{MACHINE_CREATION, creation_condition};
use super::scope::MachineScope;

impl MachineScope<'_> {
    /// Describes the instance as being in `state`. `domains` are the DHCP domains of its VPC.
    pub(super) fn observed(
        &self,
        instance: &Instance,
        state: &InstanceState,
        domains: &[String],
    ) -> Observed {
        let mut observed = Observed::new(id(instance), state.as_str());
        observed.provider_id = zone(instance).map(|zone| format!("aws:///{zone}/{}", id(instance)));
        observed.addresses = node_addresses(instance, domains);
        observed.labels = self.machine_labels(instance);
        observed.provider_status = Some(self.next_status(instance, state).into());
        observed
    }

    /// Reports that the machine's instance has ended. `all` are the instances with its tags.
    pub(super) fn lost(&self, instance: &Instance, all: &[Instance]) -> Progress {
        let mut observed = self.observed(instance, &state(instance), &[]);
        observed.warnings.extend(duplicate_warnings(id(instance), all));
        let reason = match instance.state_reason().and_then(|reason| reason.message()) {
            Some(cause) => format!("{} ({cause})", summary(&observed)),
            None => summary(&observed),
        };
        Progress::lost(reason, Some(observed))
    }

    fn machine_labels(&self, instance: &Instance) -> BTreeMap<String, String> {
        let mut result = BTreeMap::new();
        result.insert(labels::REGION.to_owned(), self.clients.region.clone());
        if let Some(zone) = zone(instance) {
            result.insert(labels::ZONE.to_owned(), zone.to_owned());
        }
        if let Some(instance_type) = instance.instance_type() {
            result.insert(labels::INSTANCE_TYPE.to_owned(), instance_type.as_str().to_owned());
        }
        if instance.instance_lifecycle() == Some(&InstanceLifecycleType::Spot) {
            result.insert(labels::INTERRUPTIBLE.to_owned(), String::new());
        }
        result
    }

    /// Returns the recorded provider status, changed only where the instance differs from it.
    fn next_status(&self, instance: &Instance, state: &InstanceState) -> AwsMachineProviderStatus {
        let mut status = self.recorded.status.clone();
        if creation_condition(&status).is_none() {
            let created = Condition::default()
                .with_type(MACHINE_CREATION)
                .with_status(ConditionStatus::True)
                .with_reason("MachineCreationSucceeded")
                .with_message("The instance was launched")
                .with_last_transition_time(now());
            let conditions = status.conditions.get_or_insert_default();
            conditions.retain(|condition| condition.type_.as_deref() != Some(MACHINE_CREATION));
            conditions.push(created);
        }
        if let Some(host_id) = host_allocated_for(instance) {
            status.dedicated_host.get_or_insert_default().id = Some(host_id.to_owned());
        }
        status.with_instance_id(id(instance)).with_instance_state(state.clone())
    }
}

fn zone(instance: &Instance) -> Option<&str> {
    instance.placement()?.availability_zone()
}

/// Returns a warning for each live instance in `all` that is not the machine's own.
pub(super) fn duplicate_warnings(own_id: &str, all: &[Instance]) -> Vec<String> {
    let mut warnings = Vec::new();
    for other in all {
        let other_id = id(other);
        if other_id != own_id && !has_ended(other) {
            warnings
                .push(format!("{other_id} has this machine's tags too, and is deleted with it"));
        }
    }
    warnings
}

/// Returns a phrase such as "i-0abc is running".
pub(super) fn summary(observed: &Observed) -> String {
    format!("{} is {}", observed.id, observed.state)
}
