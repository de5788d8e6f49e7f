//! One step for a machine that has a server: whether it is whole, and what can be mended.

use machine_api_provider::{Error, Observed, Progress};
use serde_json::Value;

use super::interfaces::{Interfaces, make_missing};
use super::servers::Machine;
use super::twins::Twins;
use super::{POLL, claim, drift, status, teardown, upkeep, volumes};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Nothing is changed.
    Observe,
    Ensure,
}

pub(super) async fn step(
    machine: &Machine<'_>,
    twins: &Twins,
    mode: Mode,
) -> Result<Progress, Error> {
    let (session, blueprint, server) = (machine.session, &machine.blueprint, &twins.kept);
    let mut observed = status::observed(session, blueprint, server);
    if !machine.was_ready
        && let Some(reason) = twins.unsettled()
    {
        // A record would tie the machine to a server that may yet lose.
        if machine.recorded_id.is_none() {
            return Ok(Progress::pending(POLL, reason, None));
        }
        return Ok(not_ready(machine, reason, observed));
    }
    observed.warnings = twins.warnings();
    if server["status"] != "ACTIVE" || status::is_being_deleted(server) {
        return status::not_running(machine, server, observed).await;
    }
    if mode == Mode::Ensure && twins.delete_spares(machine).await? {
        return Ok(not_ready(machine, "deleting a server that was made twice".into(), observed));
    }

    let interfaces = &Interfaces::read(session, blueprint, server, !machine.was_ready).await?;
    if let Some(reason) = mend_ports(machine, twins, interfaces, mode).await? {
        return Ok(not_ready(machine, reason, observed));
    }
    // A server that runs needs nothing of Cinder.
    let volumes = volumes::of_server(session, blueprint, server).await;
    if let Err(error) = &volumes {
        let cause = error.message();
        observed.warnings.push(format!("the server's volumes were not checked: {cause}"));
    }
    let volumes = volumes.as_deref().ok();
    let mut spares = Spares { warnings: &mut observed.warnings, mode };
    spares.remove_ports(machine, interfaces).await?;
    if let Some(reason) =
        spares.remove_volumes(machine, server, volumes.unwrap_or_default()).await?
        && !machine.was_ready
    {
        return Ok(not_ready(machine, reason, observed));
    }

    if mode == Mode::Ensure {
        let attached: Vec<_> = interfaces.attached().cloned().collect();
        claim::release_all(session, &blueprint.owner, &attached).await?;
        observed.warnings.extend(upkeep::step(session, blueprint, server, interfaces).await?);
    }
    observed
        .warnings
        .extend(drift::warnings(session, blueprint, server, interfaces, volumes).await);
    Ok(Progress::Ready(observed))
}

/// Recorded addresses say that a machine has been ready, so one that has not gets none yet.
fn not_ready(machine: &Machine<'_>, reason: String, mut observed: Observed) -> Progress {
    if !machine.was_ready {
        observed.addresses.clear();
    }
    status::pending(machine, reason, observed)
}

/// Returns what is wrong, if the server lacks a port. `ensure` gives it back one that is free, and
/// makes one that a new server lacks.
async fn mend_ports(
    machine: &Machine<'_>,
    twins: &Twins,
    interfaces: &Interfaces,
    mode: Mode,
) -> Result<Option<String>, Error> {
    let (server, id) = (&twins.kept, text(&twins.kept, "id"));
    let may_write = mode == Mode::Ensure && twins.unsettled().is_none();
    let Some(detached) = interfaces.first_detached() else {
        // A replacement may have got no further than deleting the old port.
        if let Some((position, missing)) = interfaces.lacking().first()
            && machine.is_new(server)
            && machine.blueprint.owner.has_marked(server) == Some(true)
            && twins.keeps_the_best()
        {
            if may_write {
                make_missing(machine.session, &machine.blueprint, *position).await?;
            }
            return Ok(Some(format!("{id} lacks its port {}, which is to be made", missing.name)));
        }
        if interfaces.attached().next().is_none() {
            return Ok(Some(format!("{id} has no port; attach one, or delete the machine")));
        }
        return Ok(None);
    };
    let (port_id, holder) = (text(detached.port, "id"), text(detached.port, "device_id"));
    if !holder.is_empty() {
        return Ok(Some(format!("{id} lacks its port {port_id}, which {holder} has")));
    }
    if may_write {
        let may_replace = machine.is_new(server);
        detached.attach(machine.session, &machine.blueprint, server, may_replace).await?;
    }
    Ok(Some(format!("{id} lacks its port {port_id}, which is to be attached again")))
}

/// Removes the ports and volumes that were made twice, or names them in `warnings`.
struct Spares<'a> {
    warnings: &'a mut Vec<String>,
    mode: Mode,
}

impl Spares<'_> {
    async fn remove_ports(
        &mut self,
        machine: &Machine<'_>,
        interfaces: &Interfaces,
    ) -> Result<(), Error> {
        for port in interfaces.spares() {
            if self.mode == Mode::Observe {
                self.warn("port", port);
                continue;
            }
            match teardown::delete_port(machine.session, port).await {
                Ok(()) => {}
                Err(error) if error.is_retryable() => return Err(error),
                Err(_) => self.warn("port", port),
            }
        }
        Ok(())
    }

    /// Returns what to wait for, if one is on its way out.
    async fn remove_volumes(
        &mut self,
        machine: &Machine<'_>,
        server: &Value,
        owned: &[Value],
    ) -> Result<Option<String>, Error> {
        let mut awaited = None;
        for spare in volumes::spares(server, owned) {
            if self.mode == Mode::Observe || !spare.is_from_same_launch {
                self.warn("volume", spare.volume);
                continue;
            }
            let id = text(spare.volume, "id");
            match volumes::delete_one(machine.session, spare.volume).await {
                Ok(()) => awaited = Some(format!("deleting the volume {id}, which was made twice")),
                Err(error) if error.is_retryable() && !machine.was_ready => return Err(error),
                Err(_) => self.warn("volume", spare.volume),
            }
        }
        Ok(awaited)
    }

    fn warn(&mut self, kind: &str, spare: &Value) {
        let id = text(spare, "id");
        self.warnings.push(format!(
            "the {kind} {id} is this machine's too, and is not in use; it goes with the machine"
        ));
    }
}
