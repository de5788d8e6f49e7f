//! Compares an existing server's ports with its spec, and gives it back one that it has lost.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use serde_json::{Value, json};

use super::ports;
use super::scope::MachineScope;
use super::servers::nova_lists_port;
use super::timestamps::timestamp;
use crate::call::Service::{Compute, Network};
use crate::json::text;
use crate::plan;
use crate::plan::desired::NamedPort;

/// Pairs a port of the spec with the server's port of that name.
pub(super) struct SpecPort {
    /// The port's index in the spec.
    pub(super) index: usize,
    pub(super) name: String,
    pub(super) spec: hub::Port,
    /// The port in Neutron, if the server has it.
    pub(super) attached: Option<Value>,
}

/// Holds the ports that a server has, and those that it should have.
pub(super) struct ServerPorts {
    pub(super) in_spec: Vec<SpecPort>,
    /// The server's ports that the spec does not name.
    pub(super) not_in_spec: Vec<Value>,
    /// The machine's ports that the server does not have. The best one to attach comes first.
    detached: Vec<Value>,
}

/// Holds a port of the spec that exists, but that the server does not have.
pub(super) struct DetachedPort<'a> {
    /// The port's index in the spec.
    index: usize,
    pub(super) port: &'a Value,
}

impl ServerPorts {
    /// Reads a server's ports from Neutron.
    ///
    /// Finding the detached ports costs a second call. That is made only if a port is missing, or
    /// if the machine has not been ready and so may still have duplicates.
    pub(super) async fn read(scope: &MachineScope<'_>, server: &Value) -> Result<Self, Error> {
        let mut unmatched = ports::list_attached_to(scope.session, server).await?;
        let mut in_spec = Vec::new();
        for (index, NamedPort { name, spec }) in scope.desired.ports().into_iter().enumerate() {
            let position = unmatched.iter().position(|port| port["name"] == *name);
            let attached = position.map(|position| unmatched.remove(position));
            in_spec.push(SpecPort { index, name, spec, attached });
        }

        let mut ports = Self { in_spec, not_in_spec: unmatched, detached: Vec::new() };
        if !scope.was_ready || ports.in_spec.iter().any(|port| port.attached.is_none()) {
            ports.read_detached(scope, server).await?;
        }
        Ok(ports)
    }

    async fn read_detached(
        &mut self,
        scope: &MachineScope<'_>,
        server: &Value,
    ) -> Result<(), Error> {
        let names = self.in_spec.iter().map(|port| &port.name);
        let call = Network.list("ports", "ports").with_query("name", names);
        for port in scope.session.find(&call).await? {
            if port["device_id"] == server["id"] {
                // Another caller may have attached it since the first list.
                self.note_attached(port);
            } else if scope.desired.owner.owns_port(&port) {
                self.detached.push(port);
            }
        }
        // First comes a port that Nova still lists, then a replacement, and then the oldest.
        self.detached.sort_by_cached_key(|port| {
            (
                !nova_lists_port(server, port),
                !is_newer_than(port, server),
                text(port, "created_at").to_owned(),
                text(port, "id").to_owned(),
            )
        });
        Ok(())
    }

    /// Pairs an attached port with a port of the spec that has none, unless it is already paired.
    fn note_attached(&mut self, port: Value) {
        if self.attached_in_spec().any(|known| known["id"] == port["id"]) {
            return;
        }
        for spec_port in &mut self.in_spec {
            if spec_port.attached.is_none() && port["name"] == *spec_port.name {
                spec_port.attached = Some(port);
                return;
            }
        }
    }

    fn attached_in_spec(&self) -> impl Iterator<Item = &Value> {
        self.in_spec.iter().filter_map(|port| port.attached.as_ref())
    }

    /// Returns every port that the server has.
    pub(super) fn attached(&self) -> impl Iterator<Item = &Value> {
        self.attached_in_spec().chain(&self.not_in_spec)
    }

    /// Returns whether exactly one of the server's ports has this name.
    pub(super) fn is_unique_name(&self, name: &str) -> bool {
        self.attached().filter(|port| port["name"] == name).count() == 1
    }

    /// Returns the ports of the spec that the server lacks.
    ///
    /// A server with as many ports as its spec lacks none: somebody has exchanged one for another.
    pub(super) fn missing(&self) -> Vec<&SpecPort> {
        if self.attached().count() >= self.in_spec.len() {
            return Vec::new();
        }
        self.in_spec.iter().filter(|port| port.attached.is_none()).collect()
    }

    /// Returns the first missing port that still exists in Neutron.
    pub(super) fn first_detached(&self) -> Option<DetachedPort<'_>> {
        for missing in self.missing() {
            if let Some(port) = self.detached.iter().find(|port| port["name"] == *missing.name) {
                return Some(DetachedPort { index: missing.index, port });
            }
        }
        None
    }

    /// Returns the unused ports that are duplicates of one that the server has.
    pub(super) fn duplicates(&self) -> Vec<&Value> {
        let is_needed = |port: &Value| {
            let mut spec_ports = self.in_spec.iter();
            spec_ports.any(|wanted| port["name"] == *wanted.name && wanted.attached.is_none())
        };
        self.detached.iter().filter(|port| ports::is_unattached(port) && !is_needed(port)).collect()
    }
}

impl DetachedPort<'_> {
    /// Takes one step towards the server having this port, which must be free.
    ///
    /// When the failed build of a duplicate server has taken a port from this one, Nova keeps a
    /// record of the port, and for that reason fails to attach it again. While the machine is still
    /// being provisioned, the port is then replaced with a new one.
    pub(super) async fn attach(
        &self,
        scope: &MachineScope<'_>,
        server: &Value,
    ) -> Result<(), Error> {
        let server_id = text(server, "id");
        let port_id = text(self.port, "id");
        if nova_lists_port(server, self.port) {
            let detach = Compute.delete("servers", server_id).join("os-interface").join(port_id);
            return scope.session.delete(&detach).await;
        }

        let may_replace = scope.is_provisioning(server);
        let is_replacement = is_newer_than(self.port, server);
        // The port may be a duplicate or have just been created, and lack its tags and its trunk.
        if is_replacement || may_replace {
            ensure_port(scope, self.index, Some(self.port.clone())).await?;
        }
        let attach = Compute
            .create("servers", "interfaceAttachment", json!({"port_id": port_id}))
            .join(server_id)
            .join("os-interface");
        match scope.session.update(&attach).await {
            Err(error) if error.code() == Some("500") && may_replace && !is_replacement => {
                self.replace(scope).await
            }
            result => result,
        }
    }

    /// Creates a port in place of this one. The old port is deleted first only if it has an address
    /// that the new one needs, since it is the sign that the server lacks a port.
    async fn replace(&self, scope: &MachineScope<'_>) -> Result<(), Error> {
        match ensure_port(scope, self.index, None).await {
            Err(error) if ports::is_address_taken(&error) => {
                ports::delete(scope.session, self.port).await?;
                create_missing_port(scope, self.index).await
            }
            result => result,
        }
    }
}

/// Creates the port at this index of the spec. A later step finds it and attaches it.
pub(super) async fn create_missing_port(
    scope: &MachineScope<'_>,
    index: usize,
) -> Result<(), Error> {
    match ensure_port(scope, index, None).await {
        // Another caller may have just created this very port.
        Err(error) if ports::is_address_taken(&error) => Err(error.with_kind(ErrorKind::Transient)),
        result => result,
    }
}

/// Resolves the port at this index of the spec, and creates it or completes the `existing` one.
async fn ensure_port(
    scope: &MachineScope<'_>,
    index: usize,
    existing: Option<Value>,
) -> Result<(), Error> {
    let desired_ports = scope
        .session
        .resolve(|lookups| plan::ports::resolve(&scope.desired, lookups, &mut Vec::new()))
        .await?;
    if let Some(desired_port) = desired_ports.get(index) {
        ports::ensure(scope.session, desired_port, existing).await?;
    }
    Ok(())
}

/// Returns whether the port was created after the server, as a replacement is.
fn is_newer_than(port: &Value, server: &Value) -> bool {
    timestamp(port, "created_at") > timestamp(server, "created")
}
