//! Runs a `fence` command on each BMC, and prints what came of it.

use std::io;
use std::time::Duration;

use machine_api::redfish::{Bmc, Error, Power, PowerControl, Switched, System, check_distinct};
use machine_api::types::install::FencingCredential;
use machine_api_support::text::printable;
use serde_json::{Value, json};

use super::{FenceCommand, Source, SwitchArgs};
use crate::cli::Format;
use crate::console::{Console, Status};
use crate::small_file::read_pem;

struct Answer {
    power: Power,
    message: &'static str,
    system: Option<System>,
}

pub(super) fn call(
    command: &FenceCommand,
    source: &Source,
    entries: &[FencingCredential],
    console: &mut Console,
) -> io::Result<()> {
    let ca_bundle = source.ca_bundle.as_deref().map(read_pem).transpose()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (mut results, mut systems) = (Vec::new(), Vec::new());
    for entry in entries {
        let node = entry.node().unwrap_or_default();
        if let FenceCommand::Off(_) | FenceCommand::On(_) | FenceCommand::Restart(_) = command {
            console.wait_for(&format!("{node}: waiting for its BMC"));
        }
        let answer = ca_bundle
            .as_ref()
            .map_or_else(|| Bmc::new(entry), |pem| Bmc::new_with_ca_bundle(entry, pem.as_bytes()));
        let answer =
            answer.and_then(|bmc| runtime.block_on(ask(command, &bmc))).and_then(|answer| {
                if let Some(system) = &answer.system {
                    systems.iter().try_for_each(|earlier| check_distinct(earlier, system))?;
                    systems.push(system.clone());
                }
                Ok(answer)
            });
        match &answer {
            Err(error) => console.error(Status::Refused, format!("{node}: {error}")),
            Ok(Answer { power, message, .. }) if console.format == Format::Text => {
                console.print(&format!("{}: {power}{message}\n", printable(node)))?
            }
            Ok(_) => {}
        }
        results.push(as_json(entry, &answer));
    }
    if let FenceCommand::Check(_) = command {
        warn_of_what_is_unproven(entries.len(), &systems, console);
    }
    match console.format {
        Format::Json => {
            console.print_json(&json!({"nodes": results})).and_then(|()| console.print("\n"))
        }
        Format::Text => Ok(()),
    }
}

async fn ask(command: &FenceCommand, bmc: &Bmc) -> Result<Answer, Error> {
    let within = |args: &SwitchArgs| Duration::from_secs(args.timeout.into());
    let how = |switched| {
        if switched == Switched::Already { ", as it was already" } else { ", confirmed by its BMC" }
    };
    let (power, message) = match command {
        FenceCommand::Check(_) => {
            let system = bmc.check().await?;
            return Ok(Answer {
                power: system.power.clone(),
                message: "; the login works, and it can be forced off",
                system: Some(system),
            });
        }
        FenceCommand::Off(args) => (Power::Off, how(bmc.power_off(within(args)).await?)),
        FenceCommand::On(args) => (Power::On, how(bmc.power_on(within(args)).await?)),
        FenceCommand::Restart(args) => {
            bmc.restart(within(args)).await.map(|()| (Power::On, ", after it was Off"))?
        }
        FenceCommand::Status(_) | FenceCommand::Secrets(_) => (bmc.power().await?, ""),
    };
    Ok(Answer { power, message, system: None })
}

fn warn_of_what_is_unproven(entries: usize, systems: &[System], console: &mut Console) {
    let lacks =
        |part: fn(&System) -> &Option<String>| systems.iter().any(|system| part(system).is_none());
    if entries == 1 {
        console.warning(
            "only one entry was checked, so its peer's may still lead to the same machine",
        );
    } else if lacks(|system| &system.uuid) && lacks(|system| &system.serial_number) {
        console.warning("the BMCs report no UUIDs or serial numbers to compare, so they may still be one machine's");
    }
}

fn as_json(entry: &FencingCredential, answer: &Result<Answer, Error>) -> Value {
    let address = entry.address.as_ref().and_then(|text| text.parse().ok());
    let found = answer.as_ref().ok();
    json!({
        "node": entry.node(),
        "address": address.map(|address| address.to_string()),
        "power": found.map(|answer| answer.power.to_string()),
        "uuid": found.and_then(|answer| answer.system.as_ref()?.uuid.as_ref()),
        "error": answer.as_ref().err().map(|error| json!({"kind": format!("{:?}", error.kind()), "message": error.to_string()})),
    })
}
