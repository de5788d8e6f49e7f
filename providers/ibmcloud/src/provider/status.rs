//! Turns what IBM Cloud says of an instance into progress, and into the Machine's status.

use std::time::Duration;

use machine_api_provider::{Error, Observed, Progress};
use machine_api_support::names::is_label_value;
use machine_api_support::time::now;
use machine_api_types::core::v1::{NodeAddress, NodeAddressType};
use machine_api_types::machine::v1beta1::ibmcloud::ProviderCondition;
use machine_api_types::machine::v1beta1::labels;
use machine_api_types::meta::v1::ConditionStatus;

use super::progress::{POLL_INTERVAL, failed_state_error};
use super::scope::MachineScope;
use crate::resource::{Instance, Phase, Resource};

const MACHINE_CREATED: &str = "MachineCreated";
/// How soon to look again at an instance that waits for someone to repair it.
const FAILED_POLL_INTERVAL: Duration = Duration::from_secs(60);

impl MachineScope<'_> {
    /// Returns the progress of an instance. It is ready once it runs and has an address.
    pub(super) async fn instance_progress(
        &self,
        instance: &Resource<Instance>,
    ) -> Result<Progress, Error> {
        let id = &instance.id;
        let state = instance.state();
        let mut observed = self.observed(instance, state).await?;
        let reason = match instance.phase() {
            Phase::Usable if instance.address().is_some() => {
                observed.warnings = self.drift_warnings(instance).await;
                return Ok(Progress::Ready(observed));
            }
            Phase::Usable => format!("{id} has no address yet"),
            Phase::Failed => return self.failed_progress(instance, observed),
            _ if state == "stopped" => format!("{id} is stopped, and stays so until you start it"),
            Phase::Changing | Phase::Deleting => format!("{id} is {state}"),
        };
        Ok(Progress::pending(POLL_INTERVAL, reason, Some(observed)))
    }

    /// Reports a failed instance: as an error if it has never run, and otherwise as pending.
    fn failed_progress(
        &self,
        instance: &Resource<Instance>,
        observed: Observed,
    ) -> Result<Progress, Error> {
        // A health check deletes a failed Machine at once, and one that has run may be repaired.
        if self.has_run() {
            let advice = "start it again, or delete the machine";
            let reason = failed_state_error(instance, &instance.id, advice).to_string();
            return Ok(Progress::pending(FAILED_POLL_INTERVAL, reason, Some(observed)));
        }
        let subject = format!("the instance {}", instance.id);
        let advice = "it is not replaced, so delete the machine to try again";
        Err(failed_state_error(instance, &subject, advice).with_observed(observed))
    }

    /// Returns what the Machine should record of an instance in this state.
    pub(super) async fn observed(
        &self,
        instance: &Resource<Instance>,
        state: &str,
    ) -> Result<Observed, Error> {
        let account_id = self.session.account_id().await?;
        let cluster_id = self.config.names.cluster_id;
        let mut observed = Observed::new(&instance.id, state);
        observed.provider_id = Some(format!("ibm://{account_id}///{cluster_id}/{}", instance.id));
        observed.addresses = self.addresses(instance);

        for (key, value) in [
            (labels::REGION, self.config.region),
            (labels::ZONE, &instance.zone.name),
            (labels::INSTANCE_TYPE, &instance.details.profile.name),
        ] {
            if !value.is_empty() && is_label_value(value) {
                observed.labels.insert(key.to_owned(), value.to_owned());
            }
        }

        let mut status =
            self.recorded_status().with_instance_id(&instance.id).with_instance_state(state);
        set_created_condition(status.conditions.get_or_insert_default());
        observed.provider_status = Some(status.into());
        Ok(observed)
    }

    fn addresses(&self, instance: &Resource<Instance>) -> Vec<NodeAddress> {
        // Recorded addresses are taken to mean that the instance has run, so none is given before.
        if matches!(instance.state(), "pending" | "starting" | "failed") && !self.has_run() {
            return Vec::new();
        }
        match instance.address() {
            Some(address) => vec![
                NodeAddress::new(NodeAddressType::InternalDns, self.config.name),
                NodeAddress::new(NodeAddressType::InternalIp, address),
            ],
            None => self.recorded_addresses().to_vec(),
        }
    }
}

/// Sets the condition `MachineCreated` to true. One that is true already keeps its times.
fn set_created_condition(conditions: &mut Vec<ProviderCondition>) {
    let is_created_type =
        |condition: &ProviderCondition| condition.type_.as_deref() == Some(MACHINE_CREATED);
    conditions.retain(|condition| {
        !is_created_type(condition) || condition.status == Some(ConditionStatus::True)
    });
    if conditions.iter().any(is_created_type) {
        return;
    }
    let created = ProviderCondition::default()
        .with_type(MACHINE_CREATED)
        .with_status(ConditionStatus::True)
        .with_reason("MachineCreationSucceeded")
        .with_message("The instance was created")
        .with_last_probe_time(now())
        .with_last_transition_time(now());
    conditions.push(created);
}
