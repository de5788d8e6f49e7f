//! What Nova says of a server, as progress.

use machine_api_provider::{Error, ErrorKind, Observed, Progress};
use machine_api_support::names::is_label_value;
use machine_api_support::text::{non_empty, quote, shortened};
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::core::v1::NodeAddressType::{ExternalIp, Hostname, InternalDns, InternalIp};
use machine_api_types::machine::v1beta1::labels;
use serde_json::Value;

use super::POLL;
use super::servers::Machine;
use super::session::Session;
use crate::plan::groups::{self, is_strict, policy_of};
use crate::plan::server::Blueprint;
use crate::{text, texts};

/// When a server first started. It is null until then.
const LAUNCHED_AT: &str = "OS-SRV-USG:launched_at";

/// How Nova's faults begin or go on when no host would take a server.
const NO_HOST: [&str; 3] =
    ["No valid host", "Exceeded maximum number of retries", "instance group policy was violated"];

/// For a server that is not `ACTIVE`, or is being deleted.
///
/// `ERROR` is the end only of a server that never was ready. A working node gets there by a failed
/// migration or a fault of its host, and an operator can bring it back.
pub(super) async fn not_running(
    machine: &Machine<'_>,
    server: &Value,
    observed: Observed,
) -> Result<Progress, Error> {
    if observed.state != "ERROR" {
        return Ok(pending(machine, state_of(&observed), observed));
    }
    if !machine.was_ready && text(server, LAUNCHED_AT).is_empty() {
        return Err(fault(machine.session, server).await?.with_observed(observed));
    }
    let reason = format!(
        "{} It has run before: reboot it, or ask the cloud's operator to reset its state",
        in_error(server)
    );
    Ok(pending(machine, reason, observed))
}

/// A machine that has been ready keeps its addresses, which for some kinds are the record of that.
pub(super) fn pending(machine: &Machine<'_>, reason: String, mut observed: Observed) -> Progress {
    if machine.was_ready && observed.addresses.is_empty() {
        observed.addresses = machine.recorded_addresses.to_vec();
    }
    Progress::pending(POLL, reason, Some(observed))
}

pub(super) fn is_being_deleted(server: &Value) -> bool {
    server["OS-EXT-STS:task_state"] == "deleting"
}

/// Whether Nova says that the server failed before it ever started.
pub(super) fn never_ran(server: &Value) -> bool {
    server["status"] == "ERROR" && server.get(LAUNCHED_AT).is_some_and(Value::is_null)
}

pub(super) fn not_yet_running(observed: Observed) -> Progress {
    Progress::pending(POLL, state_of(&observed), Some(observed))
}

fn state_of(observed: &Observed) -> String {
    let advice = if observed.state == "SHUTOFF" { ", and stays so until you start it" } else { "" };
    format!("{} is {}{advice}", observed.id, observed.state)
}

pub(super) fn observed(session: &Session, blueprint: &Blueprint, server: &Value) -> Observed {
    let mut observed = Observed::new(text(server, "id"), text(server, "status"));
    let region =
        blueprint.spec.identity_ref.as_ref().and_then(|identity| non_empty(&identity.region));
    observed.provider_id =
        Some(format!("openstack://{}/{}", region.unwrap_or_default(), observed.id));
    observed.addresses = addresses(server);
    if !observed.addresses.is_empty() {
        let names = blueprint.is_openshift.then_some(Hostname).into_iter().chain([InternalDns]);
        observed
            .addresses
            .extend(names.map(|type_| NodeAddress::new(type_, &blueprint.owner.name)));
    }
    let region_of_login = session.client.region();
    let all_labels = [
        (labels::REGION, region_of_login.as_deref().unwrap_or_default()),
        (labels::ZONE, text(server, "OS-EXT-AZ:availability_zone")),
        (labels::INSTANCE_TYPE, text(&server["flavor"], "original_name")),
    ];
    // A flavor's or a zone's name can be any text.
    let usable =
        all_labels.into_iter().filter(|(_, value)| !value.is_empty() && is_label_value(value));
    observed.labels = usable.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    observed
}

/// As upstream orders them: by the name of their network, and IPv4 first.
pub(super) fn addresses(server: &Value) -> Vec<NodeAddress> {
    let networks = server["addresses"].as_object().into_iter().flatten();
    let mut all: Vec<_> = networks
        .flat_map(|(network, list)| {
            list.as_array().into_iter().flatten().map(move |one| (network, one))
        })
        .collect();
    all.sort_by_key(|(network, one)| (*network, one["version"] != 4));
    let address = |(_, one): (_, &Value)| {
        let type_ = if one["OS-EXT-IPS:type"] == "floating" { ExternalIp } else { InternalIp };
        Some(NodeAddress::new(type_, one["addr"].as_str()?))
    };
    all.into_iter().filter_map(address).collect()
}

fn in_error(server: &Value) -> String {
    let cause = shortened(text(&server["fault"], "message"));
    let cause = if cause.is_empty() { "Nova does not say why" } else { &cause };
    format!("the server {} is in ERROR: {cause}.", text(server, "id"))
}

/// Nova's own words do not say that a policy was in the way.
async fn fault(session: &Session, server: &Value) -> Result<Error, Error> {
    let id = text(server, "id");
    let mut message = in_error(server);
    let is_full = NO_HOST.iter().any(|sign| message.contains(sign));
    if is_full {
        let all = session.find(&groups::all()).await?;
        if let Some(group) = all
            .iter()
            .find(|group| is_strict(group) && texts(group, "members").any(|member| member == id))
        {
            let (name, policy, others) =
                (quote(text(group, "name")), policy_of(group), texts(group, "members").count() - 1);
            message += &format!(
                " Its server group {name} has the {policy} policy and {others} other members; add a host, or use soft-{policy}."
            );
        }
    }
    let kind = if is_full { ErrorKind::Capacity } else { ErrorKind::Configuration };
    let error = Error::new(kind, message + " It is not replaced: delete the machine to try again");
    Ok(server["fault"]["code"]
        .as_u64()
        .into_iter()
        .fold(error, |error, code| error.with_code(&code.to_string())))
}
