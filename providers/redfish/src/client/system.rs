//! Reads a ComputerSystem: its identity, its power, and how it is reset.

use machine_api_support::text::printable;
use machine_api_types::install::BmcAddress;
use reqwest::{StatusCode, Url};
use serde_json::Value;

use super::connection::Connection;
use super::{Error, ErrorKind, Power};

const RESET: &str = "#ComputerSystem.Reset";
const MOST_LISTED: usize = 8;

/// What firmware reports in place of a UUID that was never set.
const BLANK_UUIDS: [&str; 3] = [
    "00000000-0000-0000-0000-000000000000",
    "ffffffff-ffff-ffff-ffff-ffffffffffff",
    "03000200-0400-0500-0006-000700080009",
];

/// What firmware reports in place of a serial number that was never set, in lower case.
const FILLERS: [&str; 18] = [
    "0123456789",
    "123456789",
    "1234567890",
    "chassis serial number",
    "default string",
    "empty",
    "invalid",
    "n/a",
    "na",
    "none",
    "not applicable",
    "not available",
    "not present",
    "not settable",
    "not specified",
    "system serial number",
    "to be filled by o.e.m.",
    "unknown",
];

/// A system that can be fenced, as [`Bmc::check`](super::Bmc::check) found it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct System {
    /// The address in its entry.
    pub address: BmcAddress,
    /// Its power.
    pub power: Power,
    /// Its UUID in lower case, which its Node has as `systemUUID`.
    pub uuid: Option<String>,
    /// Its serial number, unless that is a filler such as `Default string`.
    pub serial_number: Option<String>,
    /// Where the BMC says that it is, which an alias in the address leads to.
    home: Option<Url>,
}

impl System {
    pub(super) fn of(bmc: &Connection, resource: &Value) -> Self {
        let text =
            |key: &str| resource[key].as_str().map(str::trim).filter(|text| !text.is_empty());
        let shown = |key| {
            text(key).filter(|text| !is_filler(text)).map(|text| printable(text).into_owned())
        };
        Self {
            address: bmc.address.clone(),
            power: Power::named(text("PowerState").unwrap_or_default()),
            uuid: shown("UUID")
                .map(|uuid| uuid.to_lowercase())
                .filter(|uuid| !BLANK_UUIDS.contains(&uuid.as_str())),
            serial_number: shown("SerialNumber"),
            home: text("@odata.id").and_then(|link| bmc.follow(link.trim_end_matches('/')).ok()),
        }
    }
}

fn is_filler(text: &str) -> bool {
    let is_blank = text.chars().all(|letter| matches!(letter, '0' | '.' | '-' | ' '));
    is_blank || FILLERS.contains(&text.to_lowercase().as_str())
}

/// Checks that two systems are two machines. Were they one, a node would power itself off and take
/// its peer for dead.
///
/// # Errors
///
/// When they have one place on one BMC or one UUID, or, where a UUID is missing, one serial number.
pub fn check_distinct(one: &System, other: &System) -> Result<(), Error> {
    let shared = match (&one.uuid, &other.uuid) {
        _ if one.address.is_same_system(&other.address)
            || (one.home.is_some() && one.home == other.home) =>
        {
            "lead to one system".to_owned()
        }
        (Some(one), Some(other)) if one == other => format!("both have the UUID {one}"),
        (None, _) | (_, None)
            if let Some(serial) = &one.serial_number
                && one.serial_number == other.serial_number =>
        {
            format!("both have the serial number {serial}")
        }
        _ => return Ok(()),
    };
    Err(Error::new(
        ErrorKind::SameMachine,
        format!(
            "{} and {} are the same machine: they {shared}; give each node its own BMC",
            one.address, other.address
        ),
    ))
}

pub(super) async fn read(bmc: &Connection) -> Result<Value, Error> {
    let reply = bmc.get(&bmc.system).await?;
    let is_missing = reply.status == StatusCode::NOT_FOUND;
    let resource = if is_missing { Value::Null } else { bmc.accepted(reply)?.body };
    // A chassis has a power state too, and a manager's reset restarts only the BMC.
    let is_system = resource["@odata.type"].as_str().map_or(
        bmc.address.system_id().is_some() || resource["Actions"].get(RESET).is_some(),
        |name| name.starts_with("#ComputerSystem."),
    );
    if is_system && resource.is_object() {
        return Ok(resource);
    }
    if is_system && !is_missing {
        return Err(bmc.error(
            ErrorKind::BadReply,
            "does not answer in JSON; check that the address is that of a Redfish service",
        ));
    }
    let advice = match systems(bmc).await {
        Some(paths) if !paths.is_empty() => format!("use one of {}", bmc.scrub(&paths.join(", "))),
        _ => "end the address with /redfish/v1/Systems/ID".to_owned(),
    };
    Err(bmc.error(
        ErrorKind::UnknownSystem,
        format!("has no system at `{}`; {advice}", bmc.address.path()),
    ))
}

/// The paths of the BMC's first few systems, for advice.
async fn systems(bmc: &Connection) -> Option<Vec<String>> {
    let root = bmc.get(&bmc.follow("/redfish/v1/").ok()?).await.ok()?.body;
    let collection =
        bmc.get(&bmc.follow(root["Systems"]["@odata.id"].as_str()?).ok()?).await.ok()?.body;
    let paths =
        collection["Members"].as_array()?.iter().filter_map(|member| member["@odata.id"].as_str());
    Some(paths.take(MOST_LISTED).map(str::to_owned).collect())
}

pub(super) fn power_of(bmc: &Connection, resource: &Value) -> Result<Power, Error> {
    let state = resource["PowerState"].as_str().map(Power::named);
    state.ok_or_else(|| {
        bmc.error(
            ErrorKind::BadReply,
            "reports no PowerState, so no fence could be confirmed; update its firmware",
        )
    })
}

/// A request that changes the power.
pub(super) struct Reset {
    pub(super) target: Url,
    pub(super) reset_type: &'static str,
}

/// Returns the request that reaches `wanted`.
///
/// Like Pacemaker's fence agent, we send a type that the BMC does not list. The state decides.
pub(super) async fn reset_for(
    bmc: &Connection,
    resource: &Value,
    wanted: &Power,
) -> Result<Reset, Error> {
    let target = reset_target(bmc, resource)?;
    if *wanted == Power::Off {
        // A graceful shutdown will not do: a hung node ignores it.
        return Ok(Reset { target, reset_type: "ForceOff" });
    }
    let listed = listed_types(bmc, resource).await;
    let lists = |name: &str| listed.iter().any(|listed| listed == name);
    let reset_type = if lists("ForceOn") && !lists("On") { "ForceOn" } else { "On" };
    Ok(Reset { target, reset_type })
}

/// Fails if the BMC says that it cannot force the system off.
pub(super) async fn check_force_off(bmc: &Connection, resource: &Value) -> Result<(), Error> {
    reset_target(bmc, resource)?;
    let listed = listed_types(bmc, resource).await;
    if listed.is_empty() || listed.iter().any(|name| name == "ForceOff") {
        return Ok(());
    }
    // Some BMCs list only what can be done from the present state.
    let is_off = power_of(bmc, resource)? == Power::Off;
    if is_off && listed.iter().all(|name| name == "On" || name == "ForceOn") {
        return Ok(());
    }
    let offered = bmc.scrub(&listed.join(", "));
    let what = format!(
        "does not offer ForceOff, only {offered}; check the account's role and the BMC's firmware"
    );
    Err(bmc.error(ErrorKind::Unsupported, what))
}

fn reset_target(bmc: &Connection, resource: &Value) -> Result<Url, Error> {
    let Some(target) = resource["Actions"][RESET]["target"].as_str() else {
        return Err(bmc.error(
            ErrorKind::Unsupported,
            "offers no way to reset the system; check the account's role and the BMC's licence",
        ));
    };
    bmc.follow(target)
}

/// The reset types that the BMC lists. Where it lists none that we can read, it may take any.
async fn listed_types(bmc: &Connection, resource: &Value) -> Vec<String> {
    let action = &resource["Actions"][RESET];
    let listed = names_in(&action["ResetType@Redfish.AllowableValues"]);
    if !listed.is_empty() {
        return listed;
    }
    types_in_action_info(bmc, action).await.unwrap_or_default()
}

async fn types_in_action_info(bmc: &Connection, action: &Value) -> Option<Vec<String>> {
    let url = bmc.follow(action["@Redfish.ActionInfo"].as_str()?).ok()?;
    let info = bmc.get(&url).await.ok()?.body;
    let parameters = info["Parameters"].as_array()?;
    let reset_type = parameters.iter().find(|parameter| parameter["Name"] == "ResetType")?;
    Some(names_in(&reset_type["AllowableValues"]))
}

fn names_in(list: &Value) -> Vec<String> {
    let names = list.as_array().into_iter().flatten().filter_map(Value::as_str);
    names.map(|name| name.trim().to_owned()).collect()
}
