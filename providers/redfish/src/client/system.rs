//! Reads a ComputerSystem: its identity, its power, and how it is reset.

use machine_api_types::install::BmcAddress;
use machine_api_types::text::printable;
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
    /// Its serial number.
    pub serial_number: Option<String>,
    /// Where the BMC says that it is, which an alias in the address leads to.
    home: Option<Url>,
}

impl System {
    pub(super) fn of(bmc: &Connection, resource: &Value) -> Self {
        let text =
            |key: &str| resource[key].as_str().map(str::trim).filter(|text| !text.is_empty());
        let shown = |key| text(key).map(|text| printable(text).into_owned());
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

/// Where to post, and which `ResetType`, to reach `wanted`.
pub(super) async fn reset_for(
    bmc: &Connection,
    resource: &Value,
    wanted: &Power,
) -> Result<(Url, &'static str), Error> {
    let action = &resource["Actions"][RESET];
    let Some(target) = action["target"].as_str() else {
        return Err(bmc.error(
            ErrorKind::Unsupported,
            "offers no way to reset the system; check the account's role and the BMC's licence",
        ));
    };
    let target = bmc.follow(target)?;
    // A graceful shutdown will not do: a hung node ignores it.
    let candidates: &[_] = if *wanted == Power::Off { &["ForceOff"] } else { &["On", "ForceOn"] };
    let allowed = allowed_types(bmc, action).await?;
    let is_allowed =
        |name: &&&str| allowed.as_ref().is_none_or(|all| all.iter().any(|one| one == **name));
    // Some BMCs list only what can be done from the present state.
    let is_there = power_of(bmc, resource).is_ok_and(|power| power == *wanted);
    let lists_by_state = is_there
        && allowed
            .iter()
            .flatten()
            .map(|one| one == "On" || one == "ForceOn")
            .reduce(|a, b| a && b)
            == Some(true);
    match candidates.iter().find(is_allowed).or(candidates.first().filter(|_| lists_by_state)) {
        Some(reset_type) => Ok((target, reset_type)),
        None => {
            let offered = bmc.scrub(&Value::from(allowed).to_string());
            Err(bmc.error(ErrorKind::Unsupported, format!("does not offer {}, only {offered}; check the account's role and the BMC's firmware", candidates.join(" or "))))
        }
    }
}

/// `None` when the BMC does not say, and so may take any.
async fn allowed_types(bmc: &Connection, action: &Value) -> Result<Option<Vec<Value>>, Error> {
    if let Some(allowed) = action["ResetType@Redfish.AllowableValues"].as_array() {
        return Ok(Some(allowed.clone()));
    }
    let Some(link) = action["@Redfish.ActionInfo"].as_str() else { return Ok(None) };
    let reply = bmc.get(&bmc.follow(link)?).await?;
    if reply.status == StatusCode::NOT_FOUND {
        return Ok(None);
    }
    let info = bmc.accepted(reply)?.body;
    let mut parameters = info["Parameters"].as_array().into_iter().flatten();
    let reset_type = parameters.find(|parameter| parameter["Name"] == "ResetType");
    Ok(reset_type.and_then(|parameter| parameter["AllowableValues"].as_array().cloned()))
}
