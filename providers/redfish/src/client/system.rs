//! Reads a ComputerSystem, which is Redfish's resource for a server: its identity, its power state
//! and the ways in which it can be reset.

use machine_api_support::text::printable;
use machine_api_types::install::BmcAddress;
use reqwest::{StatusCode, Url};
use serde_json::Value;

use super::connection::Connection;
use super::error::{Error, ErrorKind};
use super::power::Power;

const RESET_ACTION: &str = "#ComputerSystem.Reset";
const MAX_SUGGESTED_SYSTEMS: usize = 8;

/// The values that firmware reports in place of a UUID that was never set.
const PLACEHOLDER_UUIDS: [&str; 3] = [
    "00000000-0000-0000-0000-000000000000",
    "ffffffff-ffff-ffff-ffff-ffffffffffff",
    "03000200-0400-0500-0006-000700080009",
];

/// The values that firmware reports in place of a serial number that was never set, in lower case.
const PLACEHOLDER_SERIALS: [&str; 18] = [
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

/// Describes a server that can be fenced, as [`Bmc::check`](crate::Bmc::check) found it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct System {
    /// The address in the server's fencing entry.
    pub address: BmcAddress,
    /// The power state at the time of the check.
    pub power: Power,
    /// The server's UUID in lower case, which its Node has as `systemUUID`.
    pub uuid: Option<String>,
    /// The server's serial number, unless that is a placeholder such as `Default string`.
    pub serial_number: Option<String>,
    /// The system's own `@odata.id`. Two addresses that are aliases of one system share it.
    canonical_url: Option<Url>,
}

impl System {
    pub(super) fn of(bmc: &Connection, resource: &Value) -> Self {
        let uuid = identifier(resource, "UUID").map(|uuid| uuid.to_lowercase());
        let canonical_url = match text_field(resource, "@odata.id") {
            Some(link) => bmc.resolve_link(link.trim_end_matches('/')).ok(),
            None => None,
        };
        Self {
            address: bmc.address.clone(),
            power: text_field(resource, "PowerState").map_or(Power::Unknown, Power::from_name),
            uuid: uuid.filter(|uuid| !PLACEHOLDER_UUIDS.contains(&uuid.as_str())),
            serial_number: identifier(resource, "SerialNumber"),
            canonical_url,
        }
    }
}

/// Returns the trimmed text of a field, unless it is missing or blank.
fn text_field<'a>(resource: &'a Value, key: &str) -> Option<&'a str> {
    let text = resource[key].as_str()?.trim();
    if text.is_empty() { None } else { Some(text) }
}

/// Returns a UUID or serial number, unless the firmware only has a placeholder for it.
fn identifier(resource: &Value, key: &str) -> Option<String> {
    let text = text_field(resource, key)?;
    if is_placeholder(text) { None } else { Some(printable(text).into_owned()) }
}

fn is_placeholder(text: &str) -> bool {
    let is_blank = text.chars().all(|letter| matches!(letter, '0' | '.' | '-' | ' '));
    is_blank || PLACEHOLDER_SERIALS.contains(&text.to_lowercase().as_str())
}

/// Checks that two systems are different machines.
///
/// If they were the same, a node would power itself off and take its peer for dead.
///
/// # Errors
///
/// Fails if both are the same system of one BMC, or have the same UUID. If either has no UUID, it
/// also fails if they have the same serial number.
pub fn check_distinct(one: &System, other: &System) -> Result<(), Error> {
    let Some(evidence) = shared_identity(one, other) else { return Ok(()) };
    let message = format!(
        "{} and {} are the same machine: they {evidence}; give each node its own BMC",
        one.address, other.address
    );
    Err(Error::new(ErrorKind::SameMachine, message))
}

/// Says what shows that two systems are one machine, if anything does.
fn shared_identity(one: &System, other: &System) -> Option<String> {
    let has_same_url = one.canonical_url.is_some() && one.canonical_url == other.canonical_url;
    if has_same_url || one.address.is_same_system(&other.address) {
        return Some("lead to one system".to_owned());
    }
    if let (Some(uuid), Some(other_uuid)) = (&one.uuid, &other.uuid) {
        if uuid == other_uuid {
            return Some(format!("both have the UUID {uuid}"));
        }
        return None;
    }
    if let Some(serial) = &one.serial_number
        && one.serial_number == other.serial_number
    {
        return Some(format!("both have the serial number {serial}"));
    }
    None
}

/// Fetches the ComputerSystem at the BMC's address.
pub(super) async fn read(bmc: &Connection) -> Result<Value, Error> {
    let reply = bmc.get(&bmc.system_url).await?;
    if reply.status == StatusCode::NOT_FOUND {
        return Err(unknown_system(bmc).await);
    }
    let resource = bmc.error_for_status(reply)?.body;
    // A chassis has a power state too, and a manager's reset restarts only the BMC.
    let is_system = match resource["@odata.type"].as_str() {
        Some(type_name) => type_name.starts_with("#ComputerSystem."),
        None => {
            bmc.address.system_id().is_some() || resource["Actions"].get(RESET_ACTION).is_some()
        }
    };
    if !is_system {
        return Err(unknown_system(bmc).await);
    }
    if !resource.is_object() {
        let problem =
            "does not answer in JSON; check that the address is that of a Redfish service";
        return Err(bmc.error(ErrorKind::BadReply, problem));
    }
    Ok(resource)
}

/// Returns the error for an address with no system, and suggests the systems that the BMC has.
async fn unknown_system(bmc: &Connection) -> Error {
    let advice = match list_system_paths(bmc).await {
        Some(paths) if !paths.is_empty() => format!("use one of {}", bmc.redact(&paths.join(", "))),
        _ => "end the address with /redfish/v1/Systems/ID".to_owned(),
    };
    let problem = format!("has no system at `{}`; {advice}", bmc.address.path());
    bmc.error(ErrorKind::UnknownSystem, problem)
}

/// Returns the paths of the BMC's first few systems, if they can be read.
async fn list_system_paths(bmc: &Connection) -> Option<Vec<String>> {
    let service_root = try_get(bmc, "/redfish/v1/").await?;
    let systems = try_get(bmc, service_root["Systems"]["@odata.id"].as_str()?).await?;
    let members = systems["Members"].as_array()?;
    let paths = members.iter().filter_map(|member| member["@odata.id"].as_str());
    Some(paths.take(MAX_SUGGESTED_SYSTEMS).map(str::to_owned).collect())
}

/// Fetches a resource that the caller can do without. Any failure gives `None`.
async fn try_get(bmc: &Connection, link: &str) -> Option<Value> {
    let url = bmc.resolve_link(link).ok()?;
    let reply = bmc.get(&url).await.ok()?;
    Some(reply.body)
}

pub(super) fn power_state(bmc: &Connection, resource: &Value) -> Result<Power, Error> {
    let Some(name) = resource["PowerState"].as_str() else {
        let problem = "reports no PowerState, so no fence could be confirmed; update its firmware";
        return Err(bmc.error(ErrorKind::BadReply, problem));
    };
    Ok(Power::from_name(name))
}

/// Holds the URL and the `ResetType` of a request that changes the power.
pub(super) struct Reset {
    pub(super) target: Url,
    pub(super) reset_type: &'static str,
}

/// Returns the request that brings the system to the `wanted` state.
///
/// Like Pacemaker's fence agent, we send a reset type even if the BMC does not list it. The power
/// state then shows whether it worked.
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
    let listed = allowed_reset_types(bmc, resource).await;
    let lists = |name: &str| listed.iter().any(|listed| listed == name);
    let reset_type = if lists("ForceOn") && !lists("On") { "ForceOn" } else { "On" };
    Ok(Reset { target, reset_type })
}

/// Fails if the BMC says that it cannot force the system off.
pub(super) async fn check_force_off(bmc: &Connection, resource: &Value) -> Result<(), Error> {
    reset_target(bmc, resource)?;
    let listed = allowed_reset_types(bmc, resource).await;
    if listed.is_empty() || listed.iter().any(|name| name == "ForceOff") {
        return Ok(());
    }
    // Some BMCs list only what can be done from the present state.
    let is_off = power_state(bmc, resource)? == Power::Off;
    if is_off && listed.iter().all(|name| name == "On" || name == "ForceOn") {
        return Ok(());
    }
    let offered = bmc.redact(&listed.join(", "));
    let what = format!(
        "does not offer ForceOff, only {offered}; check the account's role and the BMC's firmware"
    );
    Err(bmc.error(ErrorKind::Unsupported, what))
}

fn reset_target(bmc: &Connection, resource: &Value) -> Result<Url, Error> {
    let Some(target) = resource["Actions"][RESET_ACTION]["target"].as_str() else {
        return Err(bmc.error(
            ErrorKind::Unsupported,
            "offers no way to reset the system; check the account's role and the BMC's licence",
        ));
    };
    bmc.resolve_link(target)
}

/// Returns the reset types that the BMC lists. If the result is empty, the BMC may accept any.
async fn allowed_reset_types(bmc: &Connection, resource: &Value) -> Vec<String> {
    let action = &resource["Actions"][RESET_ACTION];
    let listed = strings_in(&action["ResetType@Redfish.AllowableValues"]);
    if !listed.is_empty() {
        return listed;
    }
    types_in_action_info(bmc, action).await.unwrap_or_default()
}

/// Reads the reset types from the ActionInfo resource, where some BMCs list them instead.
async fn types_in_action_info(bmc: &Connection, action: &Value) -> Option<Vec<String>> {
    let info = try_get(bmc, action["@Redfish.ActionInfo"].as_str()?).await?;
    let parameters = info["Parameters"].as_array()?;
    let reset_type = parameters.iter().find(|parameter| parameter["Name"] == "ResetType")?;
    Some(strings_in(&reset_type["AllowableValues"]))
}

fn strings_in(list: &Value) -> Vec<String> {
    let Some(items) = list.as_array() else { return Vec::new() };
    items.iter().filter_map(Value::as_str).map(|text| text.trim().to_owned()).collect()
}
