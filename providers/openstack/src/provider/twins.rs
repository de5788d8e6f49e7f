//! Which of a machine's servers counts when it has several, and which of the others can go.

use machine_api_provider::Error;
use machine_api_support::names::id_in_provider_id;
use serde_json::Value;

use super::age::{ONE_LAUNCH, is_recent};
use super::interfaces::{attached_to, nova_lists};
use super::servers::Machine;
use super::status::{is_being_deleted, never_ran};
use crate::call::Service::Compute;
use crate::kinds::BUILD;
use crate::text;

/// A machine's servers. It has several only after two requests for one.
pub(super) struct Twins {
    /// The server that the object records, or else the best.
    pub(super) kept: Value,
    others: Vec<Twin>,
    /// The ID of the one that is most likely the node. Until the machine has been ready no record
    /// has a part in that, so callers who have recorded different servers agree on it, and never
    /// delete each other's.
    best_id: String,
}

struct Twin {
    server: Value,
    has_ports: bool,
    /// A port of another of the servers that Nova lists on this one too. Deleting this one would
    /// unbind it.
    shared_port_id: Option<String>,
}

impl Twin {
    /// A server that is alone costs no call.
    async fn read_all(machine: &Machine<'_>, servers: Vec<Value>) -> Result<Vec<Self>, Error> {
        let mut ports = Vec::new();
        if servers.len() > 1 {
            for server in &servers {
                let attached = attached_to(machine.session, server).await?;
                ports.extend(attached.into_iter().map(|port| (server["id"].clone(), port)));
            }
        }
        let twin = |server: Value| {
            let has_ports = ports.iter().any(|(holder, _)| *holder == server["id"]);
            let shared = ports
                .iter()
                .find(|(holder, port)| *holder != server["id"] && nova_lists(&server, port));
            let shared_port_id = shared.map(|(_, port)| text(port, "id").to_owned());
            Self { server, has_ports, shared_port_id }
        };
        Ok(servers.into_iter().map(twin).collect())
    }
}

impl Twins {
    /// Returns `None` when there is no server.
    pub(super) async fn of(
        machine: &Machine<'_>,
        servers: Vec<Value>,
    ) -> Result<Option<Self>, Error> {
        let mut all = Twin::read_all(machine, servers).await?;
        all.sort_by_cached_key(|Twin { server, has_ports, .. }| {
            let was_the_node = machine.was_ready && machine.recorded_id == server["id"].as_str();
            let drawbacks = [
                is_being_deleted(server),
                never_ran(server),
                !was_the_node,
                !has_ports,
                server["status"] != "ACTIVE",
            ];
            (drawbacks, ["created", "id"].map(|key| text(server, key).to_owned()))
        });
        let Some(best) = all.first() else { return Ok(None) };
        let best_id = text(&best.server, "id").to_owned();
        let recorded =
            all.iter().position(|twin| machine.recorded_id == twin.server["id"].as_str());
        let kept = all.remove(recorded.unwrap_or(0)).server;
        Ok(Some(Self { kept, others: all, best_id }))
    }

    /// Returns why it is too early to tell, if Nova is still at work on one of several. When it
    /// gives up on a server or deletes it, it frees that one's ports, though a twin has them.
    pub(super) fn unsettled(&self) -> Option<String> {
        if self.others.is_empty() {
            return None;
        }
        let mut all = self.others.iter().map(|twin| &twin.server).chain([&self.kept]);
        let busy = all.find(|server| server["status"] == BUILD || is_being_deleted(server))?;
        Some(format!(
            "the machine has {} servers; waiting for Nova to finish with {}",
            self.others.len() + 1,
            text(busy, "id")
        ))
    }

    pub(super) fn keeps_the_best(&self) -> bool {
        self.kept["id"] == *self.best_id
    }

    /// Names each other server, and says which to keep.
    pub(super) fn warnings(&self) -> Vec<String> {
        let warning = |twin: &Twin| match text(&twin.server, "id") {
            id if id == self.best_id => format!(
                "the server {id} is this machine's too, and is the one to keep; remove the \
                 providerID and the status, which record {}",
                text(&self.kept, "id")
            ),
            id => {
                let mut warning =
                    format!("the server {id} is this machine's too; keep {}", self.best_id);
                if let Some(port_id) = &twin.shared_port_id {
                    warning += &format!(
                        ". Deleting {id} would unbind the port {port_id}, which is in use, so \
                         leave it until the machine is deleted"
                    );
                }
                warning
            }
        };
        self.others.iter().map(warning).collect()
    }

    /// Deletes the others that cannot be a working node, and returns whether there were any.
    pub(super) async fn delete_spares(&self, machine: &Machine<'_>) -> Result<bool, Error> {
        let mut has_deleted = false;
        for twin in self.others.iter().filter(|twin| self.is_spare(machine, twin)) {
            machine.session.delete(&Compute.delete("servers", text(&twin.server, "id"))).await?;
            has_deleted = true;
        }
        Ok(has_deleted)
    }

    fn is_spare(&self, machine: &Machine<'_>, twin: &Twin) -> bool {
        let Twin { server, has_ports, shared_port_id } = twin;
        let (id, blueprint) = (text(server, "id"), &machine.blueprint);
        if id == self.best_id
            || id_in_provider_id(&blueprint.spec.provider_id, "openstack") == Some(id)
            || blueprint.owner.has_marked(server) != Some(true)
            || is_being_deleted(server)
        {
            return false;
        }
        // Only a new server can do without its port for a while, and be given another.
        if shared_port_id.is_some() && !machine.is_new(&self.kept) {
            return false;
        }
        // An older one that has run may have been the node, and have its data.
        let is_new = machine.is_new(&self.kept) && is_recent(server, "created", ONE_LAUNCH);
        never_ran(server) || (is_new && !has_ports)
    }
}
