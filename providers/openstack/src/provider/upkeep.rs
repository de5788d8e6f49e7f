//! What follows the spec on a running server: its floating IP and its address pairs.

use std::collections::BTreeSet;

use machine_api_provider::Error;
use serde_json::{Value, json};

use super::interfaces::Interfaces;
use super::ports::attach_floating_ip;
use super::session::Session;
use super::status;
use crate::call::Service::Network;
use crate::plan::ports;
use crate::plan::server::Blueprint;
use crate::text;

/// Makes no call when nothing has changed. Returns warnings.
pub(super) async fn step(
    session: &Session,
    blueprint: &Blueprint,
    server: &Value,
    interfaces: &Interfaces,
) -> Result<Vec<String>, Error> {
    if let Some(address) = &blueprint.floating_ip
        && !status::addresses(server).iter().any(|has| has.address.as_ref() == Some(address))
        && let Some(port) = interfaces.of_spec.first().and_then(|first| first.attached.as_ref())
    {
        let found = session.find(&ports::floating_ip(address)).await?;
        if let Some(free) = found.iter().find(|found| text(found, "port_id").is_empty()) {
            attach_floating_ip(session, free, text(port, "id")).await?;
        }
    }
    let mut warnings = Vec::new();
    for (position, interface) in interfaces.of_spec.iter().enumerate() {
        let Some(port) = &interface.attached else { continue };
        if port["port_security_enabled"] == false {
            continue;
        }
        if blueprint.cluster.ports_with_addresses.contains(&position) {
            warnings.extend(add_cluster_addresses(session, blueprint, port).await?);
        } else if !blueprint.is_openshift
            && interface.spec.allowed_address_pairs.is_some()
            && interfaces.has_only_one(&interface.name)
        {
            let pairs = ports::address_pairs(&interface.spec);
            if pair_set(&pairs, port) != pair_set(pairs_of(port), port) {
                set_pairs(session, port, &pairs).await?;
            }
        }
    }
    Ok(warnings)
}

/// Mends a port that we made without knowing the cluster's addresses, and keeps its other pairs.
/// Returns a warning if Neutron does not allow that.
async fn add_cluster_addresses(
    session: &Session,
    blueprint: &Blueprint,
    port: &Value,
) -> Result<Option<String>, Error> {
    let mut pairs = pairs_of(port).to_vec();
    for address in &blueprint.cluster.addresses {
        if !pairs.iter().any(|pair| text(pair, "ip_address").eq_ignore_ascii_case(address)) {
            pairs.push(json!({"ip_address": address}));
        }
    }
    if pairs.len() == pairs_of(port).len() || !blueprint.owner.has_marked_port(port) {
        return Ok(None);
    }
    match set_pairs(session, port, &pairs).await {
        Ok(()) => Ok(None),
        Err(error) if error.is_retryable() => Err(error),
        Err(error) => Ok(Some(format!(
            "the port {} cannot be given the cluster's API and ingress addresses: {}",
            text(port, "name"),
            error.message()
        ))),
    }
}

async fn set_pairs(session: &Session, port: &Value, pairs: &[Value]) -> Result<(), Error> {
    let change = json!({"port": {"allowed_address_pairs": pairs}});
    session.update(&Network.update("ports", text(port, "id"), change)).await
}

pub(super) fn pairs_of(port: &Value) -> &[Value] {
    port["allowed_address_pairs"].as_array().map_or(&[], Vec::as_slice)
}

/// Neutron gives a pair without a MAC address the port's, and writes each in its own form.
fn pair_set(pairs: &[Value], port: &Value) -> BTreeSet<[String; 2]> {
    let pair = |pair: &Value| {
        let mac = pair["mac_address"].as_str().unwrap_or(text(port, "mac_address"));
        [text(pair, "ip_address").to_lowercase(), mac.replace([':', '-', '.'], "").to_lowercase()]
    };
    pairs.iter().map(pair).collect()
}
