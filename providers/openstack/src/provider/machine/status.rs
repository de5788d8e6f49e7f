//! Turns what Nova says of a server into the progress, or the error, that the caller records.

use machine_api_provider::{Error, ErrorKind, Observed, Progress};
use machine_api_support::names::is_label_value;
use machine_api_support::text::{non_empty, quote, shortened};
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::core::v1::NodeAddressType::{ExternalIp, Hostname, InternalDns, InternalIp};
use machine_api_types::machine::v1beta1::labels;
use serde_json::Value;

use super::scope::MachineScope;
use super::servers::LAUNCHED_AT;
use crate::json::{items, text};
use crate::plan::desired::DesiredServer;
use crate::plan::groups::{self, has_member, has_strict_policy, member_count, policy_of};
use crate::provider::client::Session;
use crate::provider::requeue::POLL_INTERVAL;

/// The phrases in Nova's faults which mean that no host would take a server.
const NO_HOST_PHRASES: [&str; 3] =
    ["No valid host", "Exceeded maximum number of retries", "instance group policy was violated"];

/// Returns the progress of a server that is not `ACTIVE`, or is being deleted.
///
/// `ERROR` is final only for a server that never was ready. A working node can get there through a
/// failed migration or a fault of its host, and an operator can bring it back.
pub(super) async fn not_running(
    scope: &MachineScope<'_>,
    server: &Value,
    observed: Observed,
) -> Result<Progress, Error> {
    if observed.state != "ERROR" {
        return Ok(pending(scope, describe_state(&observed), observed));
    }
    if !scope.was_ready && text(server, LAUNCHED_AT).is_empty() {
        let error = build_failure(scope.session, server).await?;
        return Err(error.with_observed(observed));
    }
    let reason = format!(
        "{} It has run before: reboot it, or ask the cloud's operator to reset its state",
        describe_fault(server)
    );
    Ok(pending(scope, reason, observed))
}

/// Returns a pending progress for an existing server.
///
/// A machine that has been ready keeps its addresses, because for some kinds they are the only
/// record of that.
pub(super) fn pending(
    scope: &MachineScope<'_>,
    reason: String,
    mut observed: Observed,
) -> Progress {
    if scope.was_ready && observed.addresses.is_empty() {
        observed.addresses = scope.recorded_addresses.to_vec();
    }
    Progress::pending(POLL_INTERVAL, reason, Some(observed))
}

/// Returns the progress of a server that has just been created.
pub(super) fn just_created(observed: Observed) -> Progress {
    Progress::pending(POLL_INTERVAL, describe_state(&observed), Some(observed))
}

fn describe_state(observed: &Observed) -> String {
    let advice = if observed.state == "SHUTOFF" { ", and stays so until you start it" } else { "" };
    format!("{} is {}{advice}", observed.id, observed.state)
}

/// Returns a server's ID, state, provider ID, addresses and labels.
pub(super) fn observed(session: &Session, desired: &DesiredServer, server: &Value) -> Observed {
    let id = text(server, "id");
    let mut observed = Observed::new(id, text(server, "status"));

    let identity = desired.spec.identity_ref.as_ref();
    let region_in_spec = identity.and_then(|identity| non_empty(&identity.region));
    observed.provider_id = Some(format!("openstack://{}/{id}", region_in_spec.unwrap_or_default()));

    observed.addresses = ip_addresses(server);
    if !observed.addresses.is_empty() {
        if desired.is_openshift {
            observed.addresses.push(NodeAddress::new(Hostname, &desired.owner.name));
        }
        observed.addresses.push(NodeAddress::new(InternalDns, &desired.owner.name));
    }

    let region = session.region();
    let candidates = [
        (labels::REGION, region.as_deref().unwrap_or_default()),
        (labels::ZONE, text(server, "OS-EXT-AZ:availability_zone")),
        (labels::INSTANCE_TYPE, text(&server["flavor"], "original_name")),
    ];
    for (key, value) in candidates {
        // The name of a flavor or a zone can be any text, but a label's value cannot.
        if !value.is_empty() && is_label_value(value) {
            observed.labels.insert(key.to_owned(), value.to_owned());
        }
    }
    observed
}

/// Returns a server's IP addresses in upstream's order: by the network's name, and IPv4 first.
pub(super) fn ip_addresses(server: &Value) -> Vec<NodeAddress> {
    let Some(networks) = server["addresses"].as_object() else { return Vec::new() };
    let mut network_names: Vec<_> = networks.keys().collect();
    network_names.sort();

    let mut addresses = Vec::new();
    for network_name in network_names {
        let mut entries: Vec<_> = items(&server["addresses"], network_name).iter().collect();
        entries.sort_by_key(|entry| entry["version"] != 4);
        for entry in entries {
            let Some(address) = entry["addr"].as_str() else { continue };
            let is_floating = entry["OS-EXT-IPS:type"] == "floating";
            let address_type = if is_floating { ExternalIp } else { InternalIp };
            addresses.push(NodeAddress::new(address_type, address));
        }
    }
    addresses
}

fn describe_fault(server: &Value) -> String {
    let message = shortened(text(&server["fault"], "message"));
    let cause = if message.is_empty() { "Nova does not say why" } else { &message };
    format!("the server {} is in ERROR: {cause}.", text(server, "id"))
}

/// Returns the error to report for a server that Nova failed to build. The function itself fails
/// only if it cannot list the server groups.
async fn build_failure(session: &Session, server: &Value) -> Result<Error, Error> {
    let mut message = describe_fault(server);
    let mut kind = ErrorKind::Configuration;
    if NO_HOST_PHRASES.iter().any(|phrase| message.contains(phrase)) {
        kind = ErrorKind::Capacity;
        // Nova's own fault does not say that a group's policy was in the way.
        if let Some(group) = strict_group_of(session, text(server, "id")).await? {
            let name = quote(text(&group, "name"));
            let policy = policy_of(&group);
            let others = member_count(&group) - 1;
            message += &format!(
                " Its server group {name} has the {policy} policy and {others} other members; add \
                 a host, or use soft-{policy}."
            );
        }
    }
    message += " It is not replaced: delete the machine to try again";

    let mut error = Error::new(kind, message);
    if let Some(code) = server["fault"]["code"].as_u64() {
        error = error.with_code(&code.to_string());
    }
    Ok(error)
}

/// Returns the server's group, if that has a strict policy.
async fn strict_group_of(session: &Session, server_id: &str) -> Result<Option<Value>, Error> {
    let groups = session.find(&groups::list_all()).await?;
    Ok(groups.into_iter().find(|group| has_strict_policy(group) && has_member(group, server_id)))
}
