//! Applies the two settings that can still change on a running server: its floating IP, and the
//! allowed address pairs of its ports.

use std::collections::BTreeSet;

use machine_api_provider::Error;
use serde_json::{Value, json};

use super::server_ports::ServerPorts;
use super::{ports, status};
use crate::call::Service::Network;
use crate::json::{items, text};
use crate::plan;
use crate::plan::desired::DesiredServer;
use crate::provider::client::Session;

/// Updates a running server, and returns warnings. It makes no call if nothing has changed.
pub(super) async fn update_server(
    session: &Session,
    desired: &DesiredServer,
    server: &Value,
    server_ports: &ServerPorts,
) -> Result<Vec<String>, Error> {
    ensure_floating_ip(session, desired, server, server_ports).await?;

    let mut warnings = Vec::new();
    for spec_port in &server_ports.in_spec {
        let Some(port) = &spec_port.attached else { continue };
        if port["port_security_enabled"] == false {
            continue;
        }
        if desired.cluster.virtual_ip_ports.contains(&spec_port.index) {
            warnings.extend(add_virtual_ips(session, desired, port).await?);
        } else if !desired.is_openshift
            && spec_port.spec.allowed_address_pairs.is_some()
            && server_ports.is_unique_name(&spec_port.name)
        {
            let wanted = plan::ports::address_pairs(&spec_port.spec);
            let current = items(port, "allowed_address_pairs");
            if normalize_pairs(&wanted, port) != normalize_pairs(current, port) {
                set_address_pairs(session, port, &wanted).await?;
            }
        }
    }
    Ok(warnings)
}

/// Attaches the spec's floating IP to the first port, if the server lacks it and it is free.
async fn ensure_floating_ip(
    session: &Session,
    desired: &DesiredServer,
    server: &Value,
    server_ports: &ServerPorts,
) -> Result<(), Error> {
    let Some(wanted) = &desired.floating_ip else { return Ok(()) };
    let addresses = status::ip_addresses(server);
    if addresses.iter().any(|entry| entry.address.as_ref() == Some(wanted)) {
        return Ok(());
    }
    let first_port = server_ports.in_spec.first().and_then(|port| port.attached.as_ref());
    let Some(first_port) = first_port else { return Ok(()) };

    let found = session.find(&plan::ports::find_floating_ip(wanted)).await?;
    if let Some(free) = found.iter().find(|floating_ip| text(floating_ip, "port_id").is_empty()) {
        ports::attach_floating_ip(session, free, text(first_port, "id")).await?;
    }
    Ok(())
}

/// Adds the cluster's API and ingress addresses to the pairs of a port that we created without
/// knowing them. Returns a warning if Neutron does not allow that.
async fn add_virtual_ips(
    session: &Session,
    desired: &DesiredServer,
    port: &Value,
) -> Result<Option<String>, Error> {
    let current = items(port, "allowed_address_pairs");
    let mut pairs = current.to_vec();
    for address in &desired.cluster.virtual_ips {
        if !pairs.iter().any(|pair| text(pair, "ip_address").eq_ignore_ascii_case(address)) {
            pairs.push(json!({"ip_address": address}));
        }
    }
    if pairs.len() == current.len() || !desired.owner.owns_port(port) {
        return Ok(None);
    }
    match set_address_pairs(session, port, &pairs).await {
        Ok(()) => Ok(None),
        Err(error) if error.is_retryable() => Err(error),
        Err(error) => Ok(Some(format!(
            "the port {} cannot be given the cluster's API and ingress addresses: {}",
            text(port, "name"),
            error.message()
        ))),
    }
}

async fn set_address_pairs(session: &Session, port: &Value, pairs: &[Value]) -> Result<(), Error> {
    let body = json!({"port": {"allowed_address_pairs": pairs}});
    session.update(&Network.update("ports", text(port, "id"), body)).await
}

/// Holds an allowed address pair in a form that can be compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NormalizedPair {
    ip_address: String,
    mac_address: String,
}

/// Brings a port's pairs into one form. Neutron gives a pair without a MAC address that of the
/// port, and may write an address differently from the spec.
fn normalize_pairs(pairs: &[Value], port: &Value) -> BTreeSet<NormalizedPair> {
    let mut normalized = BTreeSet::new();
    for pair in pairs {
        let mac_address = pair["mac_address"].as_str().unwrap_or(text(port, "mac_address"));
        normalized.insert(NormalizedPair {
            ip_address: text(pair, "ip_address").to_lowercase(),
            mac_address: mac_address.replace([':', '-', '.'], "").to_lowercase(),
        });
    }
    normalized
}
