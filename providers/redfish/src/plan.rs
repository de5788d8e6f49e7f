//! What is set up for an install-config's fencing entries.

use machine_api_provider::{Error, Plan};
use machine_api_support::text::{non_empty, printable};
use machine_api_types::FieldPath;
use machine_api_types::install::{FencingCredential, FencingSecret, InstallConfig};
use machine_api_validation::Valid;
use serde_json::json;

/// The wait before each node is powered off, by the order of their names. Were they equal, two nodes
/// that lose sight of each other would power each other off at once.
const DELAYS: [&str; 2] = ["10s", "1s"];

const HIDDEN: &str = "<hidden>";

/// The Secrets and fencing devices of a two-node cluster, and for any cluster its topologies and
/// what the user must bring. The installer and the etcd operator take these steps.
///
/// # Errors
///
/// When a fencing entry cannot be written as a Secret or a device.
pub fn plan(config: &Valid<InstallConfig>) -> Result<Plan, Error> {
    let mut plan = Plan::new(InstallConfig::KIND, config.metadata.name.clone().unwrap_or_default());
    let topology = config.control_plane_topology();
    plan.notes.push(format!(
        "The controlPlaneTopology is {topology}, and the infrastructureTopology is {}.",
        config.infrastructure_topology()
    ));
    if topology.needs_fencing() {
        let mut entries: Vec<_> = config.fencing_credentials().iter().collect();
        entries.sort_by_key(|entry| node_name(entry));
        for entry in &entries {
            add_secret(&mut plan, entry).ok_or_else(|| unusable(entry))?;
        }
        for (entry, delay) in entries.iter().zip(DELAYS) {
            add_device(&mut plan, entry, delay).ok_or_else(|| unusable(entry))?;
        }
        plan.notes.push(if entries.iter().all(|entry| non_empty(&entry.host_name).is_some()) {
            "The delays differ, so when the nodes lose sight of each other the first by name survives."
        } else {
            "The node whose name comes first gets the longer delay, and survives a split. A node that is known by its MAC address has no name yet, so the delays may swap."
        }.to_owned());
    }
    if config.platform.as_ref().is_some_and(|platform| platform.none.is_some()) {
        add_load_balancer_notes(&mut plan, config.base_domain.as_deref().unwrap_or_default());
    }
    Ok(plan)
}

fn unusable(entry: &FencingCredential) -> Error {
    let message = format!(
        "the entry of {} is incomplete; give its node, address and login",
        node_name(entry)
    );
    Error::misconfigured(FieldPath::from_iter(["controlPlane", "fencing", "credentials"]), message)
}

fn node_name(entry: &FencingCredential) -> String {
    match non_empty(&entry.host_name) {
        Some(name) => printable(name).into_owned(),
        None => format!("<node with {}>", entry.node().unwrap_or_default()),
    }
}

fn add_secret(plan: &mut Plan, entry: &FencingCredential) -> Option<()> {
    let request = json!({
        "namespace": FencingSecret::NAMESPACE,
        "name": entry.to_secret()?.name(),
        "data": {
            "address": entry.address.as_ref()?.parse().ok()?.to_string(),
            "username": entry.username,
            "password": HIDDEN,
            "certificateVerification": if entry.verifies_certificate() { "Enabled" } else { "Disabled" },
        },
    });
    plan.push(
        "kubernetes",
        "CreateSecret",
        &format!("store the entry of {}", node_name(entry)),
        request,
    );
    Some(())
}

fn add_device(plan: &mut Plan, entry: &FencingCredential, delay: &str) -> Option<()> {
    let (address, node) = (entry.address.as_ref()?.parse().ok()?, node_name(entry));
    let request = json!({
        "id": format!("{node}_redfish"),
        "type": "fence_redfish",
        "ip": address.host(),
        "ipport": address.port(),
        "systems_uri": address.path(),
        "username": entry.username,
        "password": HIDDEN,
        "ssl_insecure": u8::from(!entry.verifies_certificate()),
        "pcmk_host_list": node,
        "pcmk_delay_base": delay,
    });
    plan.push(
        "pacemaker",
        "CreateFencingDevice",
        &format!("let the peer power {node} off"),
        request,
    );
    Some(())
}

fn add_load_balancer_notes(plan: &mut Plan, base_domain: &str) {
    let domain = format!("{}.{base_domain}", plan.name);
    plan.notes.extend([
        format!("On platform none you bring the API's load balancer: TCP 6443 for api.{domain} and api-int.{domain}, and TCP 22623 for the latter, to the control-plane nodes."),
        format!("You also bring the ingress load balancer: TCP 80 and 443 for *.apps.{domain}, to the workers, or to the control-plane nodes if there are none."),
    ]);
}
