//! Picks the server to keep when a machine has several, and deletes the others where that is safe.
//!
//! A machine has several only after two requests for a server have both taken effect.

use machine_api_provider::Error;
use machine_api_support::names::id_in_provider_id;
use serde_json::Value;

use super::ports;
use super::scope::MachineScope;
use super::servers::{failed_before_start, is_being_deleted, nova_lists_port};
use super::timestamps::{LAUNCH_WINDOW, is_recent};
use crate::call::Service::Compute;
use crate::json::text;
use crate::kinds::BUILD;

/// Holds all of a machine's servers. Usually there is just one.
pub(super) struct ServerSet {
    /// The server that the object records, or else the best one.
    pub(super) primary: Value,
    duplicates: Vec<Candidate>,
    /// The ID of the server that is most likely the node.
    ///
    /// Until the machine has been ready, the record plays no part in that choice. So callers that
    /// have recorded different servers agree on it, and never delete each other's.
    best_id: String,
}

/// Holds one of a machine's servers, with what is known of its ports.
struct Candidate {
    server: Value,
    has_ports: bool,
    /// A port of another of the machine's servers that Nova lists on this one too. Deleting this
    /// server would unbind it.
    shared_port_id: Option<String>,
}

/// Orders servers from best to worst. The fields are compared in order, and `false` comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_being_deleted: bool,
    failed_before_start: bool,
    was_not_the_node: bool,
    has_no_ports: bool,
    is_not_active: bool,
    created: String,
    id: String,
}

impl Candidate {
    fn id(&self) -> &str {
        text(&self.server, "id")
    }

    fn rank(&self, scope: &MachineScope<'_>) -> Rank {
        let server = &self.server;
        Rank {
            is_being_deleted: is_being_deleted(server),
            failed_before_start: failed_before_start(server),
            was_not_the_node: !(scope.was_ready && scope.is_recorded(server)),
            has_no_ports: !self.has_ports,
            is_not_active: server["status"] != "ACTIVE",
            created: text(server, "created").to_owned(),
            id: self.id().to_owned(),
        }
    }
}

/// Holds a port, and the ID of the server that Neutron has it on.
struct AttachedPort {
    server_id: Value,
    port: Value,
}

/// Looks up the ports of each server. That is skipped for a single server, which needs no ranking.
async fn candidates(
    scope: &MachineScope<'_>,
    servers: Vec<Value>,
) -> Result<Vec<Candidate>, Error> {
    let mut all_ports = Vec::new();
    if servers.len() > 1 {
        for server in &servers {
            for port in ports::list_attached_to(scope.session, server).await? {
                all_ports.push(AttachedPort { server_id: server["id"].clone(), port });
            }
        }
    }
    let mut candidates = Vec::new();
    for server in servers {
        let has_ports = all_ports.iter().any(|attached| attached.server_id == server["id"]);
        let shared = all_ports.iter().find(|attached| {
            attached.server_id != server["id"] && nova_lists_port(&server, &attached.port)
        });
        let shared_port_id = shared.map(|attached| text(&attached.port, "id").to_owned());
        candidates.push(Candidate { server, has_ports, shared_port_id });
    }
    Ok(candidates)
}

impl ServerSet {
    /// Ranks a machine's servers. Returns `None` if there are none.
    pub(super) async fn new(
        scope: &MachineScope<'_>,
        servers: Vec<Value>,
    ) -> Result<Option<Self>, Error> {
        let mut candidates = candidates(scope, servers).await?;
        candidates.sort_by_cached_key(|candidate| candidate.rank(scope));
        let Some(best) = candidates.first() else { return Ok(None) };
        let best_id = best.id().to_owned();

        let recorded = candidates.iter().position(|candidate| scope.is_recorded(&candidate.server));
        let primary = candidates.remove(recorded.unwrap_or(0)).server;
        Ok(Some(Self { primary, duplicates: candidates, best_id }))
    }

    /// Returns why it is too early to choose, if Nova is still working on one of several servers.
    ///
    /// When Nova gives up on a server or deletes it, it frees that server's ports, even if a
    /// duplicate has them.
    pub(super) fn reason_to_wait(&self) -> Option<String> {
        if self.duplicates.is_empty() {
            return None;
        }
        let duplicates = self.duplicates.iter().map(|duplicate| &duplicate.server);
        let mut servers = duplicates.chain([&self.primary]);
        let busy = servers.find(|server| server["status"] == BUILD || is_being_deleted(server))?;
        Some(format!(
            "the machine has {} servers; waiting for Nova to finish with {}",
            self.duplicates.len() + 1,
            text(busy, "id")
        ))
    }

    /// Returns whether the primary server is the best one. It is not if the object records another.
    pub(super) fn primary_is_best(&self) -> bool {
        self.primary["id"] == *self.best_id
    }

    /// Returns a warning for each duplicate, which says what server to keep.
    pub(super) fn warnings(&self) -> Vec<String> {
        self.duplicates.iter().map(|duplicate| self.warning(duplicate)).collect()
    }

    fn warning(&self, duplicate: &Candidate) -> String {
        let id = duplicate.id();
        if id == self.best_id {
            return format!(
                "the server {id} is this machine's too, and is the one to keep; remove the \
                 providerID and the status, which record {}",
                text(&self.primary, "id")
            );
        }
        let mut warning = format!("the server {id} is this machine's too; keep {}", self.best_id);
        if let Some(port_id) = &duplicate.shared_port_id {
            warning += &format!(
                ". Deleting {id} would unbind the port {port_id}, which is in use, so leave it \
                 until the machine is deleted"
            );
        }
        warning
    }

    /// Deletes the duplicates that cannot be a working node, and returns whether there were any.
    pub(super) async fn delete_duplicates(&self, scope: &MachineScope<'_>) -> Result<bool, Error> {
        let mut has_deleted = false;
        for duplicate in &self.duplicates {
            if self.is_safe_to_delete(scope, duplicate) {
                scope.session.delete(&Compute.delete("servers", duplicate.id())).await?;
                has_deleted = true;
            }
        }
        Ok(has_deleted)
    }

    fn is_safe_to_delete(&self, scope: &MachineScope<'_>, duplicate: &Candidate) -> bool {
        let server = &duplicate.server;
        let id_in_spec = id_in_provider_id(&scope.desired.spec.provider_id, "openstack");
        if duplicate.id() == self.best_id
            || id_in_spec == Some(duplicate.id())
            || !scope.desired.owner.owns(server)
            || is_being_deleted(server)
        {
            return false;
        }
        // Only a new server can do without its port for a while, and be given another.
        let is_provisioning = scope.is_provisioning(&self.primary);
        if duplicate.shared_port_id.is_some() && !is_provisioning {
            return false;
        }
        if failed_before_start(server) {
            return true;
        }
        // An older server that has run may have been the node, and have its data.
        is_provisioning && is_recent(server, "created", LAUNCH_WINDOW) && !duplicate.has_ports
    }
}
