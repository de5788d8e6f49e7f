//! Gathers what one call of the provider knows about a machine.

use machine_api_provider::{Error, Handle};
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use super::timestamps::{LAUNCH_WINDOW, is_recent};
use crate::kinds::ServerKind;
use crate::owner::Owner;
use crate::plan::desired::DesiredServer;
use crate::provider::client::Session;
use crate::provider::openstack_provider::OpenStackProvider;

/// Holds a machine's desired state, what its object records, and the session to its cloud.
pub(super) struct MachineScope<'a> {
    pub(super) session: &'a Session,
    pub(super) desired: DesiredServer,
    /// The ID of the server that the object records.
    pub(super) recorded_id: Option<&'a str>,
    /// The addresses in the object's status.
    pub(super) recorded_addresses: &'a [NodeAddress],
    /// Whether the object records that its server has been ready.
    pub(super) was_ready: bool,
}

impl<'a> MachineScope<'a> {
    /// Reads the object. Fails if it is for another platform or another region.
    pub(super) fn new<R: ServerKind>(
        provider: &'a OpenStackProvider,
        handle: &Handle<'a, R>,
        failure_domain: Option<&str>,
    ) -> Result<Self, Error> {
        let object = handle.object();
        object.reject_other_platform()?;
        let owner = Owner::new(handle.cluster_id(), object.metadata(), handle.name());
        let mut desired = DesiredServer::new(object, owner, handle.cluster_facts(), failure_domain);
        provider
            .check_region(&desired.spec.identity_ref, &Cursor::ROOT)
            .map_err(|error| object.with_original_field(error))?;
        if let Some(network) = &provider.cluster_network {
            desired.cluster.network = Some(network.clone());
            desired.cluster.subnet_ids.clear();
        }
        Ok(Self {
            session: &provider.session,
            desired,
            recorded_id: object.recorded_id(),
            recorded_addresses: object.recorded_addresses(),
            was_ready: object.was_ready(),
        })
    }

    /// Returns whether the machine is still being provisioned with this server.
    ///
    /// A caller may never write a status, so the server's age counts too.
    pub(super) fn is_provisioning(&self, server: &Value) -> bool {
        !self.was_ready && is_recent(server, "created", LAUNCH_WINDOW)
    }

    /// Returns whether this is the server that the object records.
    pub(super) fn is_recorded(&self, server: &Value) -> bool {
        self.recorded_id == server["id"].as_str()
    }
}
