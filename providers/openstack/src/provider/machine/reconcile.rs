//! Takes one step for a machine that has a server: checks that it is complete, and repairs it.

use machine_api_provider::{Error, Observed, Progress};
use serde_json::Value;

use super::duplicates::ServerSet;
use super::scope::MachineScope;
use super::server_ports::{ServerPorts, create_missing_port};
use super::{drift, launch_marker, ports, servers, status, update, volumes};
use crate::json::text;
use crate::provider::requeue::POLL_INTERVAL;

/// Says whether a step may change anything in the cloud.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// The step only reports.
    Observe,
    /// The step also repairs, updates and deletes duplicates.
    Ensure,
}

/// Returns the progress of a machine's server. It is ready once it is `ACTIVE` and has its ports.
pub(super) async fn reconcile_server(
    scope: &MachineScope<'_>,
    servers: &ServerSet,
    mode: Mode,
) -> Result<Progress, Error> {
    let MachineScope { session, desired, .. } = scope;
    let server = &servers.primary;
    let mut observed = status::observed(session, desired, server);
    if !scope.was_ready
        && let Some(reason) = servers.reason_to_wait()
    {
        // Reporting a server would tie the machine to one that may not be the one to keep.
        if scope.recorded_id.is_none() {
            return Ok(Progress::pending(POLL_INTERVAL, reason, None));
        }
        return Ok(not_ready(scope, reason, observed));
    }
    observed.warnings = servers.warnings();
    if server["status"] != "ACTIVE" || servers::is_being_deleted(server) {
        return status::not_running(scope, server, observed).await;
    }
    if mode == Mode::Ensure && servers.delete_duplicates(scope).await? {
        return Ok(not_ready(scope, "deleting a server that was made twice".into(), observed));
    }

    let ports = ServerPorts::read(scope, server).await?;
    if let Some(reason) = repair_ports(scope, servers, &ports, mode).await? {
        return Ok(not_ready(scope, reason, observed));
    }

    // A running server needs nothing of Cinder, so a failure there is only a warning.
    let warnings = &mut observed.warnings;
    let volumes = match volumes::list_for_server(session, desired, server).await {
        Ok(volumes) => Some(volumes),
        Err(error) => {
            warnings.push(format!("the server's volumes were not checked: {}", error.message()));
            None
        }
    };
    delete_duplicate_ports(scope, &ports, mode, warnings).await?;
    if let Some(volumes) = &volumes {
        let deleting = delete_duplicate_volumes(scope, server, volumes, mode, warnings).await?;
        if let Some(reason) = deleting
            && !scope.was_ready
        {
            return Ok(not_ready(scope, reason, observed));
        }
    }

    if mode == Mode::Ensure {
        let attached: Vec<_> = ports.attached().cloned().collect();
        launch_marker::clear_all(session, &desired.owner, &attached).await?;
        warnings.extend(update::update_server(session, desired, server, &ports).await?);
    }
    warnings.extend(drift::warnings(session, desired, server, &ports, volumes.as_deref()).await);
    Ok(Progress::Ready(observed))
}

/// Returns a pending progress. A machine that has not been ready gets no addresses yet, because
/// recorded addresses are taken to mean that it has been.
fn not_ready(scope: &MachineScope<'_>, reason: String, mut observed: Observed) -> Progress {
    if !scope.was_ready {
        observed.addresses.clear();
    }
    status::pending(scope, reason, observed)
}

/// Returns what is wrong, if the server lacks a port.
///
/// In [`Mode::Ensure`] it also reattaches a port that is free, or creates one that a new server
/// lacks.
async fn repair_ports(
    scope: &MachineScope<'_>,
    servers: &ServerSet,
    ports: &ServerPorts,
    mode: Mode,
) -> Result<Option<String>, Error> {
    let server = &servers.primary;
    let id = text(server, "id");
    let may_write = mode == Mode::Ensure && servers.reason_to_wait().is_none();

    if let Some(detached) = ports.first_detached() {
        let port_id = text(detached.port, "id");
        let other_device = text(detached.port, "device_id");
        if !other_device.is_empty() {
            return Ok(Some(format!("{id} lacks its port {port_id}, which {other_device} has")));
        }
        if may_write {
            detached.attach(scope, server).await?;
        }
        return Ok(Some(format!("{id} lacks its port {port_id}, which is to be attached again")));
    }

    // An earlier step that was replacing a port may have stopped after deleting the old one.
    if let Some(missing) = ports.missing().first()
        && scope.is_provisioning(server)
        && scope.desired.owner.owns(server)
        && servers.primary_is_best()
    {
        if may_write {
            create_missing_port(scope, missing.index).await?;
        }
        return Ok(Some(format!("{id} lacks its port {}, which is to be made", missing.name)));
    }

    if ports.attached().next().is_none() {
        return Ok(Some(format!("{id} has no port; attach one, or delete the machine")));
    }
    Ok(None)
}

/// Deletes the ports that were created twice, and adds a warning for each that stays.
async fn delete_duplicate_ports(
    scope: &MachineScope<'_>,
    server_ports: &ServerPorts,
    mode: Mode,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    for port in server_ports.duplicates() {
        if mode == Mode::Observe {
            warnings.push(duplicate_warning("port", port));
            continue;
        }
        match ports::delete(scope.session, port).await {
            Ok(()) => {}
            Err(error) if error.is_retryable() => return Err(error),
            Err(_) => warnings.push(duplicate_warning("port", port)),
        }
    }
    Ok(())
}

/// Deletes the volumes that were created twice, and adds a warning for each that stays. Returns
/// what to wait for, if one is being deleted.
async fn delete_duplicate_volumes(
    scope: &MachineScope<'_>,
    server: &Value,
    owned: &[Value],
    mode: Mode,
    warnings: &mut Vec<String>,
) -> Result<Option<String>, Error> {
    let mut reason_to_wait = None;
    for duplicate in volumes::duplicates(server, owned) {
        let volume = duplicate.volume;
        if mode == Mode::Observe || !duplicate.is_from_same_launch {
            warnings.push(duplicate_warning("volume", volume));
            continue;
        }
        match volumes::delete(scope.session, volume).await {
            Ok(()) => {
                let id = text(volume, "id");
                reason_to_wait = Some(format!("deleting the volume {id}, which was made twice"));
            }
            Err(error) if error.is_retryable() && !scope.was_ready => return Err(error),
            Err(_) => warnings.push(duplicate_warning("volume", volume)),
        }
    }
    Ok(reason_to_wait)
}

fn duplicate_warning(kind: &str, resource: &Value) -> String {
    let id = text(resource, "id");
    format!("the {kind} {id} is this machine's too, and is not in use; it goes with the machine")
}
