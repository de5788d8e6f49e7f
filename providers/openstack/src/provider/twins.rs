//! Which of a machine's servers counts when it has several, and which of the others can go.

use machine_api_provider::Error;
use machine_api_types::text::id_in_provider_id;
use serde_json::Value;

use super::age::{ONE_LAUNCH, is_recent};
use super::interfaces::attached_to;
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
    /// The ID of the one that is most likely the node. No record has a part in that, so callers
    /// who have recorded different servers agree on it, and never delete each other's.
    best_id: String,
}

struct Twin {
    server: Value,
    has_ports: bool,
}

impl Twins {
    /// Returns `None` when there is no server.
    pub(super) async fn of(
        machine: &Machine<'_>,
        servers: Vec<Value>,
    ) -> Result<Option<Self>, Error> {
        let has_several = servers.len() > 1;
        let mut all = Vec::new();
        for server in servers {
            let has_ports = has_several && !attached_to(machine.session, &server).await?.is_empty();
            all.push(Twin { server, has_ports });
        }
        all.sort_by_cached_key(|Twin { server, has_ports }| {
            let drawbacks = [
                is_being_deleted(server),
                never_ran(server),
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

    /// Names each other server, and says which to keep.
    pub(super) fn warnings(&self) -> Vec<String> {
        let warning = |twin: &Twin| match text(&twin.server, "id") {
            id if id == self.best_id => format!(
                "the server {id} is this machine's too, and is the one to keep; remove the \
                 providerID and the status, which record {}",
                text(&self.kept, "id")
            ),
            id => format!("the server {id} is this machine's too; keep {}", self.best_id),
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

    fn is_spare(&self, machine: &Machine<'_>, Twin { server, has_ports }: &Twin) -> bool {
        let (id, blueprint) = (text(server, "id"), &machine.blueprint);
        if id == self.best_id
            || id_in_provider_id(&blueprint.spec.provider_id, "openstack") == Some(id)
            || blueprint.owner.has_marked(server) != Some(true)
            || is_being_deleted(server)
        {
            return false;
        }
        // An older one that has run may have been the node, and have its data.
        let is_new = machine.is_new(&self.kept) && is_recent(server, "created", ONE_LAUNCH);
        never_ran(server) || (is_new && !has_ports)
    }
}
