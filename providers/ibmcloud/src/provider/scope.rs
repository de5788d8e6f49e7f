//! Defines what every step for one Machine works with.

use machine_api_provider::{Error, Handle};
use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::non_empty;
use machine_api_types::core::v1::{NodeAddress, NodeAddressType};
use machine_api_types::machine::v1beta1::ibmcloud::IbmCloudMachineProviderStatus;
use machine_api_types::machine::v1beta1::{Machine, MachinePhase, ProviderStatus};

use crate::client::{Client, Session};
use crate::machine::MachineConfig;

/// Holds a Machine and a session in its region, for one call of the provider.
///
/// The methods here read what the Machine records. `instance`, `status`, `drift`, `tags` and
/// `pools` add the methods that call the cloud.
pub(super) struct MachineScope<'a> {
    pub(super) session: Session<'a>,
    pub(super) config: MachineConfig<'a>,
    pub(super) uses_pointer_ignition: bool,
    machine: &'a Machine,
}

impl<'a> MachineScope<'a> {
    pub(super) fn new(
        client: &'a Client,
        handle: &Handle<'a, Machine>,
        uses_pointer_ignition: bool,
    ) -> Result<Self, Error> {
        let config = MachineConfig::new(handle)?;
        let cluster_endpoints = client.endpoints.fallbacks_in(handle.cluster_facts())?;
        let session = client.session(config.region, cluster_endpoints)?;
        Ok(Self { session, config, uses_pointer_ignition, machine: handle.object() })
    }

    /// Returns the Machine's provider status, which is empty before the first is written.
    pub(super) fn recorded_status(&self) -> IbmCloudMachineProviderStatus {
        let status = self.machine.status.as_ref();
        let provider_status = status.and_then(|status| status.provider_status.as_ref());
        provider_status.map(ProviderStatus::to_ibmcloud).unwrap_or_default()
    }

    /// Returns the instance ID in the Machine's provider status, or else in its `providerID`.
    pub(super) fn recorded_instance_id(&self) -> Option<String> {
        if let Some(id) = non_empty(&self.recorded_status().instance_id) {
            return Some(id.to_owned());
        }
        let spec = self.machine.spec.as_ref()?;
        id_in_provider_id(&spec.provider_id, "ibm").map(str::to_owned)
    }

    pub(super) fn recorded_addresses(&self) -> &[NodeAddress] {
        let status = self.machine.status.as_ref();
        status.and_then(|status| status.addresses.as_deref()).unwrap_or_default()
    }

    pub(super) fn recorded_internal_ip(&self) -> Option<&str> {
        let mut addresses = self.recorded_addresses().iter();
        let internal = addresses.find(|entry| entry.type_ == Some(NodeAddressType::InternalIp))?;
        internal.address.as_deref()
    }

    /// Returns whether the Machine records that its instance has run, under this provider or under
    /// upstream's controller.
    pub(super) fn has_run(&self) -> bool {
        let Some(status) = &self.machine.status else { return false };
        status.node_ref.is_some()
            || !self.recorded_addresses().is_empty()
            || matches!(status.phase, Some(MachinePhase::Provisioned | MachinePhase::Running))
    }
}
