//! The ports of an existing server: which it has, which it has lost, and which are spare.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use serde_json::{Value, json};

use super::age::time_of;
use super::launch::look_up;
use super::session::Session;
use super::{ports, teardown};
use crate::call::Service::{Compute, Network};
use crate::plan::server::Blueprint;
use crate::{plan, text};

/// A port of the spec.
pub(super) struct Interface {
    pub(super) name: String,
    pub(super) spec: hub::Port,
    /// The server's port of that name.
    pub(super) attached: Option<Value>,
}

pub(super) struct Interfaces {
    pub(super) of_spec: Vec<Interface>,
    /// The server's ports that the spec does not name.
    pub(super) others: Vec<Value>,
    /// The machine's ports that the server does not have, the one to attach first.
    loose: Vec<Value>,
}

/// A port of the spec that exists, and that the server does not have.
pub(super) struct Detached<'a> {
    position: usize,
    pub(super) port: &'a Value,
}

/// Returns the ports that Neutron has for a server. Nova's own list of addresses is a cache.
pub(super) async fn attached_to(session: &Session, server: &Value) -> Result<Vec<Value>, Error> {
    session.find(&Network.list("ports", "ports").with("device_id", [text(server, "id")])).await
}

impl Interfaces {
    /// Loose ports cost a call, which is made only if one is missing or `wants_spares` is set.
    pub(super) async fn read(
        session: &Session,
        blueprint: &Blueprint,
        server: &Value,
        wants_spares: bool,
    ) -> Result<Self, Error> {
        let mut others = attached_to(session, server).await?;
        let mut of_spec = Vec::new();
        for (name, spec) in blueprint.ports() {
            let position = others.iter().position(|port| port["name"] == *name);
            let attached = position.map(|position| others.remove(position));
            of_spec.push(Interface { name, spec, attached });
        }
        let mut loose = Vec::new();
        if wants_spares || of_spec.iter().any(|one| one.attached.is_none()) {
            let names = of_spec.iter().map(|one| &one.name);
            let named = Network.list("ports", "ports").with("name", names);
            loose = session.find(&named).await?;
            // Another caller may have attached one since the first list.
            for port in loose.iter().filter(|port| port["device_id"] == server["id"]) {
                let mut known = of_spec.iter().filter_map(|one| one.attached.as_ref());
                if !known.any(|known| known["id"] == port["id"])
                    && let Some(interface) = of_spec
                        .iter_mut()
                        .find(|one| one.attached.is_none() && port["name"] == *one.name)
                {
                    interface.attached = Some(port.clone());
                }
            }
            loose.retain(|port| {
                blueprint.owner.has_marked_port(port) && port["device_id"] != server["id"]
            });
            loose.sort_by_cached_key(|port| {
                let drawbacks = [!nova_lists(server, port), !is_newer(port, server)];
                (drawbacks, ["created_at", "id"].map(|key| text(port, key).to_owned()))
            });
        }
        Ok(Self { of_spec, others, loose })
    }

    pub(super) fn attached(&self) -> impl Iterator<Item = &Value> {
        self.of_spec.iter().filter_map(|one| one.attached.as_ref()).chain(&self.others)
    }

    /// Whether the name tells which of the server's ports is meant.
    pub(super) fn has_only_one(&self, name: &str) -> bool {
        self.attached().filter(|port| port["name"] == name).count() == 1
    }

    /// Returns the ports of the spec that the server lacks, with their positions. One that has as
    /// many ports as its spec lacks none: somebody has exchanged one.
    pub(super) fn lacking(&self) -> Vec<(usize, &Interface)> {
        if self.attached().count() >= self.of_spec.len() {
            return Vec::new();
        }
        self.of_spec.iter().enumerate().filter(|(_, one)| one.attached.is_none()).collect()
    }

    /// Returns the first port that the server lacks, and that exists.
    pub(super) fn first_detached(&self) -> Option<Detached<'_>> {
        self.lacking().into_iter().find_map(|(position, interface)| {
            let port = self.loose.iter().find(|port| port["name"] == *interface.name)?;
            Some(Detached { position, port })
        })
    }

    /// Returns the unused ports that were made a second time for one that the server has.
    pub(super) fn spares(&self) -> Vec<&Value> {
        let is_served = |port: &Value| {
            let mut alike = self.of_spec.iter().filter(|one| port["name"] == *one.name);
            alike.all(|one| one.attached.is_some())
        };
        self.loose
            .iter()
            .filter(|port| text(port, "device_id").is_empty() && is_served(port))
            .collect()
    }
}

impl Detached<'_> {
    /// Takes one step towards the server having this port, which must be free.
    ///
    /// When a twin's failed build has taken a port from a server, Nova keeps a record of it, and
    /// for that reason fails to attach it again. With `may_replace`, a new port is made then.
    pub(super) async fn attach(
        &self,
        session: &Session,
        blueprint: &Blueprint,
        server: &Value,
        may_replace: bool,
    ) -> Result<(), Error> {
        let (server_id, port_id) = (text(server, "id"), text(self.port, "id"));
        if nova_lists(server, self.port) {
            let detach = Compute.delete("servers", server_id).on("os-interface").on(port_id);
            return session.delete(&detach).await;
        }
        let is_replacement = is_newer(self.port, server);
        // It may have been made twice or just now, and lack its tags and its trunk.
        if is_replacement || may_replace {
            make(session, blueprint, self.position, Some(self.port.clone())).await?;
        }
        let attach = Compute.create("servers", "interfaceAttachment", json!({"port_id": port_id}));
        match session.update(&attach.on(server_id).on("os-interface")).await {
            Err(error) if error.code() == Some("500") && may_replace && !is_replacement => {
                self.replace(session, blueprint).await
            }
            result => result,
        }
    }

    /// The old port goes first only if it has to, since it is the sign that one is missing.
    async fn replace(&self, session: &Session, blueprint: &Blueprint) -> Result<(), Error> {
        let result = make(session, blueprint, self.position, None).await;
        if result.as_ref().is_err_and(ports::is_address_taken) {
            teardown::delete_port(session, self.port).await?;
            return make_missing(session, blueprint, self.position).await;
        }
        result
    }
}

/// Makes the port at this position of the spec. A later step finds it, and attaches it.
pub(super) async fn make_missing(
    session: &Session,
    blueprint: &Blueprint,
    position: usize,
) -> Result<(), Error> {
    match make(session, blueprint, position, None).await {
        // Another caller may have just made this very port.
        Err(error) if ports::is_address_taken(&error) => Err(error.with_kind(ErrorKind::Transient)),
        result => result,
    }
}

async fn make(
    session: &Session,
    blueprint: &Blueprint,
    position: usize,
    begun: Option<Value>,
) -> Result<(), Error> {
    let wanted =
        look_up(session, |lookups| plan::ports::resolve(blueprint, lookups, &mut Vec::new()))
            .await?;
    if let Some(wanted) = wanted.get(position) {
        ports::ensure_one(session, wanted, begun).await?;
    }
    Ok(())
}

/// Whether the port was made after the server, as a replacement is.
fn is_newer(port: &Value, server: &Value) -> bool {
    time_of(port, "created_at") > time_of(server, "created")
}

/// Whether Nova still takes the port for one of the server's.
pub(super) fn nova_lists(server: &Value, port: &Value) -> bool {
    let Some(mac) = port["mac_address"].as_str() else { return false };
    let networks = server["addresses"].as_object().into_iter().flatten();
    networks
        .flat_map(|(_, addresses)| addresses.as_array().into_iter().flatten())
        .any(|address| address["OS-EXT-IPS-MAC:mac_addr"] == mac)
}
