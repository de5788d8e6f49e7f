//! What IBM Cloud says of an instance, as progress.

use std::time::Duration;

use machine_api_provider::{Error, ErrorKind, Observed, Progress};
use machine_api_support::names::is_label_value;
use machine_api_support::text::shortened;
use machine_api_support::time::now;
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::core::v1::NodeAddressType::{InternalDns, InternalIp};
use machine_api_types::machine::v1beta1::ibmcloud::{
    IbmCloudMachineProviderStatus, ProviderCondition,
};
use machine_api_types::machine::v1beta1::{MachinePhase, ProviderStatus, labels};
use machine_api_types::meta::v1::ConditionStatus;

use super::POLL;
use super::machines::Scope;
use crate::client::failure::is_about_capacity;
use crate::resource::{Instance, Phase, Resource};

const CREATED: &str = "MachineCreated";
/// How soon to look again at an instance that waits for someone to repair it.
const POLL_FAILED: Duration = Duration::from_secs(60);

impl Scope<'_> {
    pub(super) fn recorded_status(&self) -> IbmCloudMachineProviderStatus {
        let status =
            self.machine.status.as_ref().and_then(|status| status.provider_status.as_ref());
        status.map(ProviderStatus::to_ibmcloud).unwrap_or_default()
    }

    pub(super) fn recorded_addresses(&self) -> &[NodeAddress] {
        let status = self.machine.status.as_ref();
        status.and_then(|status| status.addresses.as_deref()).unwrap_or_default()
    }

    /// Whether the object records that its instance has run, under us or upstream's controller.
    fn was_ready(&self) -> bool {
        let Some(status) = &self.machine.status else { return false };
        status.node_ref.is_some()
            || !self.recorded_addresses().is_empty()
            || matches!(status.phase, Some(MachinePhase::Provisioned | MachinePhase::Running))
    }

    fn addresses(&self, instance: &Resource<Instance>) -> Vec<NodeAddress> {
        // Recorded addresses say that it has run, so they wait until it does.
        if matches!(instance.state(), "pending" | "starting" | "failed") && !self.was_ready() {
            return Vec::new();
        }
        match instance.details.primary_network_interface.address() {
            Some(address) => vec![
                NodeAddress::new(InternalDns, self.blueprint.name),
                NodeAddress::new(InternalIp, address),
            ],
            None => self.recorded_addresses().to_vec(),
        }
    }

    pub(super) async fn progress(&self, instance: &Resource<Instance>) -> Result<Progress, Error> {
        let (id, state) = (&instance.id, instance.state());
        let mut observed = self.observed(instance, state).await?;
        let has_address = instance.details.primary_network_interface.address().is_some();
        let reason = match instance.phase() {
            Phase::Usable if has_address => {
                observed.warnings = self.drift(instance).await;
                return Ok(Progress::Ready(observed));
            }
            Phase::Usable => format!("{id} has no address yet"),
            // A health check deletes a failed machine at once, and this one may be repaired.
            Phase::Failed if self.was_ready() => {
                let failure = failure_of(instance, id, "start it again, or delete the machine");
                return Ok(Progress::pending(POLL_FAILED, failure.to_string(), Some(observed)));
            }
            Phase::Failed => {
                let advice = "it is not replaced, so delete the machine to try again";
                return Err(failure_of(instance, &format!("the instance {id}"), advice)
                    .with_observed(observed));
            }
            _ if state == "stopped" => format!("{id} is stopped, and stays so until you start it"),
            _ => format!("{id} is {state}"),
        };
        Ok(Progress::pending(POLL, reason, Some(observed)))
    }

    pub(super) async fn observed(
        &self,
        instance: &Resource<Instance>,
        state: &str,
    ) -> Result<Observed, Error> {
        let (account, cluster) = (self.session.account().await?, self.blueprint.names.0);
        let mut observed = Observed::new(&instance.id, state);
        observed.provider_id = Some(format!("ibm://{account}///{cluster}/{}", instance.id));
        observed.addresses = self.addresses(instance);
        let all_labels = [
            (labels::REGION, self.blueprint.region),
            (labels::ZONE, &instance.zone.name),
            (labels::INSTANCE_TYPE, &instance.details.profile.name),
        ];
        let usable =
            all_labels.into_iter().filter(|(_, value)| !value.is_empty() && is_label_value(value));
        observed.labels = usable.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();

        let mut status =
            self.recorded_status().with_instance_id(&instance.id).with_instance_state(state);
        mark_created(status.conditions.get_or_insert_default());
        observed.provider_status = Some(status.into());
        Ok(observed)
    }
}

fn mark_created(conditions: &mut Vec<ProviderCondition>) {
    let is_ours = |condition: &ProviderCondition| condition.type_.as_deref() == Some(CREATED);
    conditions
        .retain(|condition| !is_ours(condition) || condition.status == Some(ConditionStatus::True));
    if !conditions.iter().any(is_ours) {
        conditions.push(
            ProviderCondition::default()
                .with_type(CREATED)
                .with_status(ConditionStatus::True)
                .with_reason("MachineCreationSucceeded")
                .with_message("The instance was created")
                .with_last_probe_time(now())
                .with_last_transition_time(now()),
        );
    }
}

/// The error for a resource that has failed for good, with the cloud's reason if it gives one.
pub(super) fn failure_of<T>(resource: &Resource<T>, subject: &str, advice: &str) -> Error {
    let reason = resource.status_reasons.first();
    let said = reason.map(|reason| format!(": {}", shortened(&reason.message))).unwrap_or_default();
    let is_full = reason.is_some_and(|reason| is_about_capacity(&reason.code));
    let kind = if is_full { ErrorKind::Capacity } else { ErrorKind::Configuration };
    let error =
        Error::new(kind, format!("{subject} is in the state {}{said}; {advice}", resource.state()));
    reason.into_iter().fold(error, |error, reason| error.with_code(&shortened(&reason.code)))
}
