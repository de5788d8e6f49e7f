//! Runs a `fence` command on each BMC, and prints the results.

use std::io;
use std::time::Duration;

use machine_api::redfish::{Bmc, Error, Power, PowerControl, Switched, System, check_distinct};
use machine_api::types::install::FencingCredential;
use machine_api_support::text::printable;
use serde_json::{Value, json};

use super::args::{FenceCommand, PowerArgs, SourceArgs};
use crate::console::{Console, ExitStatus, Format};
use crate::small_file::read_pem;

/// Holds what a command found out about one node, or did to it.
struct NodeResult {
    power: Power,
    /// The text that follows the power state on the node's line.
    suffix: &'static str,
    /// The node's identity, which only `check` reads.
    system: Option<System>,
}

/// Runs the command on the BMC of each entry in turn. One that fails does not stop the others.
pub(super) fn call_each(
    command: &FenceCommand,
    source: &SourceArgs,
    entries: &[FencingCredential],
    console: &mut Console,
) -> io::Result<()> {
    let ca_bundle = source.ca_bundle.as_deref().map(read_pem).transpose()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut json_nodes = Vec::new();
    let mut systems = Vec::new();
    for entry in entries {
        let node = entry.node().unwrap_or_default();
        if let FenceCommand::Off(_) | FenceCommand::On(_) | FenceCommand::Restart(_) = command {
            console.show_progress(&format!("{node}: waiting for its BMC"));
        }
        let result = new_client(entry, ca_bundle.as_deref())
            .and_then(|bmc| runtime.block_on(call(command, &bmc, &mut systems)));
        match &result {
            Err(error) => console.error(ExitStatus::Failure, format!("{node}: {error}")),
            Ok(NodeResult { power, suffix, .. }) if console.format == Format::Text => {
                console.print(&format!("{}: {power}{suffix}\n", printable(node)))?;
            }
            Ok(_) => {}
        }
        json_nodes.push(to_json(entry, &result));
    }
    if let FenceCommand::Check(_) = command {
        warn_if_not_compared(entries.len(), &systems, console);
    }
    if console.format == Format::Json {
        console.print_json_line(&json!({"nodes": json_nodes}))?;
    }
    Ok(())
}

fn new_client(entry: &FencingCredential, ca_bundle: Option<&str>) -> Result<Bmc, Error> {
    match ca_bundle {
        Some(pem) => Bmc::new_with_ca_bundle(entry, pem.as_bytes()),
        None => Bmc::new(entry),
    }
}

/// Runs the command on one BMC. `check` also makes sure that the node is none of the `systems`
/// that were checked before it, and adds it to them.
async fn call(
    command: &FenceCommand,
    bmc: &Bmc,
    systems: &mut Vec<System>,
) -> Result<NodeResult, Error> {
    match command {
        FenceCommand::Check(_) => {
            let system = bmc.check().await?;
            for earlier in systems.iter() {
                check_distinct(earlier, &system)?;
            }
            systems.push(system.clone());
            let suffix = "; the login works, and it can be forced off";
            Ok(NodeResult { power: system.power.clone(), suffix, system: Some(system) })
        }
        FenceCommand::Off(args) => {
            let switched = bmc.power_off(timeout(args)).await?;
            Ok(NodeResult { power: Power::Off, suffix: describe(switched), system: None })
        }
        FenceCommand::On(args) => {
            let switched = bmc.power_on(timeout(args)).await?;
            Ok(NodeResult { power: Power::On, suffix: describe(switched), system: None })
        }
        FenceCommand::Restart(args) => {
            bmc.restart(timeout(args)).await?;
            Ok(NodeResult { power: Power::On, suffix: ", after it was Off", system: None })
        }
        FenceCommand::Status(_) | FenceCommand::Secrets(_) => {
            Ok(NodeResult { power: bmc.power().await?, suffix: "", system: None })
        }
    }
}

fn timeout(args: &PowerArgs) -> Duration {
    Duration::from_secs(args.timeout.into())
}

fn describe(switched: Switched) -> &'static str {
    if switched == Switched::Already { ", as it was already" } else { ", confirmed by its BMC" }
}

/// Warns if `check` could not prove that the entries lead to different machines.
fn warn_if_not_compared(entry_count: usize, systems: &[System], console: &mut Console) {
    let lacks_uuid = systems.iter().any(|system| system.uuid.is_none());
    let lacks_serial_number = systems.iter().any(|system| system.serial_number.is_none());
    if entry_count == 1 {
        console.warning(
            "only one entry was checked, so its peer's may still lead to the same machine",
        );
    } else if lacks_uuid && lacks_serial_number {
        console.warning(
            "the BMCs report no UUIDs or serial numbers to compare, \
             so they may still be one machine's",
        );
    }
}

fn to_json(entry: &FencingCredential, result: &Result<NodeResult, Error>) -> Value {
    let address = entry.address.as_ref().and_then(|text| text.parse().ok());
    let success = result.as_ref().ok();
    let system = success.and_then(|success| success.system.as_ref());
    json!({
        "node": entry.node(),
        "address": address.map(|address| address.to_string()),
        "power": success.map(|success| success.power.to_string()),
        "uuid": system.and_then(|system| system.uuid.as_ref()),
        "error": result.as_ref().err().map(error_to_json),
    })
}

fn error_to_json(error: &Error) -> Value {
    json!({"kind": format!("{:?}", error.kind()), "message": error.to_string()})
}
