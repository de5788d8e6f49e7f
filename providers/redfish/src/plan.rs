//! Shows what the installer and the etcd operator set up for an install-config's fencing entries.

use machine_api_provider::{Error, Plan};
use machine_api_support::text::{non_empty, printable};
use machine_api_types::FieldPath;
use machine_api_types::install::{FencingCredential, FencingSecret, InstallConfig};
use machine_api_validation::Valid;
use serde_json::{Value, json};

/// The wait before each node is powered off, in the order of the nodes' names. If the waits were
/// equal, two nodes that lose sight of each other would power each other off at once.
const DELAYS: [&str; 2] = ["10s", "1s"];

const HIDDEN: &str = "<hidden>";

/// Returns the steps that set up fencing: a Secret and a Pacemaker fencing device for each node.
///
/// The installer and the etcd operator take these steps, and only for a two-node cluster. For any
/// cluster, the plan's notes give its topologies and what the user must provide.
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::install::InstallConfig;
///
/// let config: InstallConfig = manifest::from_str(
///     "
///     apiVersion: v1
///     metadata: {name: edge}
///     baseDomain: example.com
///     platform: {none: {}}
///     networking: {networkType: OVNKubernetes}
///     pullSecret: example
///     compute: [{name: worker, replicas: 0}]
///     controlPlane:
///       name: master
///       replicas: 2
///       fencing:
///         credentials:
///         - hostName: node-0
///           address: redfish+https://192.0.2.10/redfish/v1/Systems/1
///           username: fencer
///           password: example
///         - hostName: node-1
///           address: redfish+https://192.0.2.11/redfish/v1/Systems/1
///           username: fencer
///           password: example
///     ",
/// )?;
/// let plan = machine_api::redfish::plan(&validate(config, &Context::default())?)?;
///
/// let device = plan.step("CreateFencingDevice").ok_or("no device is planned")?;
/// assert_eq!(device.request["id"], "node-0_redfish");
/// assert_eq!(device.request["password"], "<hidden>");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if a fencing entry lacks a part that its Secret or its device needs.
pub fn plan(config: &Valid<InstallConfig>) -> Result<Plan, Error> {
    let mut plan = Plan::new(InstallConfig::KIND, config.metadata.name.clone().unwrap_or_default());
    let topology = config.control_plane_topology();
    plan.notes.push(format!(
        "The controlPlaneTopology is {topology}, and the infrastructureTopology is {}.",
        config.infrastructure_topology()
    ));
    if topology.needs_fencing() {
        add_fencing(&mut plan, config.fencing_credentials())?;
    }
    if config.platform.as_ref().is_some_and(|platform| platform.none.is_some()) {
        add_load_balancer_notes(&mut plan, config.base_domain.as_deref().unwrap_or_default());
    }
    Ok(plan)
}

fn add_fencing(plan: &mut Plan, entries: &[FencingCredential]) -> Result<(), Error> {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|entry| node_name(entry));
    for entry in &entries {
        let request = secret_request(entry).ok_or_else(|| incomplete_entry(entry))?;
        let purpose = format!("store the entry of {}", node_name(entry));
        plan.push("kubernetes", "CreateSecret", &purpose, request);
    }
    for (entry, delay) in entries.iter().zip(DELAYS) {
        let request = device_request(entry, delay).ok_or_else(|| incomplete_entry(entry))?;
        let purpose = format!("let the peer power {} off", node_name(entry));
        plan.push("pacemaker", "CreateFencingDevice", &purpose, request);
    }
    let all_have_names = entries.iter().all(|entry| non_empty(&entry.host_name).is_some());
    let note = if all_have_names {
        "The delays differ, so when the nodes lose sight of each other the first by name survives."
    } else {
        "The node whose name comes first gets the longer delay, and survives a split. A node that \
         is known by its MAC address has no name yet, so the delays may swap."
    };
    plan.notes.push(note.to_owned());
    Ok(())
}

fn incomplete_entry(entry: &FencingCredential) -> Error {
    let message = format!(
        "the entry of {} is incomplete; give its node, address and login",
        node_name(entry)
    );
    Error::misconfigured(FieldPath::from_iter(["controlPlane", "fencing", "credentials"]), message)
}

/// Returns the entry's host name, or a placeholder if the node is known only by its MAC address.
fn node_name(entry: &FencingCredential) -> String {
    match non_empty(&entry.host_name) {
        Some(name) => printable(name).into_owned(),
        None => format!("<node with {}>", entry.node().unwrap_or_default()),
    }
}

/// Describes the entry's Secret. Returns `None` if the entry is incomplete.
fn secret_request(entry: &FencingCredential) -> Option<Value> {
    let secret = entry.to_secret()?;
    let address = entry.address.as_ref()?.parse().ok()?;
    let verification = if entry.verifies_certificate() { "Enabled" } else { "Disabled" };
    Some(json!({
        "namespace": FencingSecret::NAMESPACE,
        "name": secret.name(),
        "data": {
            "address": address.to_string(),
            "username": entry.username,
            "password": HIDDEN,
            "certificateVerification": verification,
        },
    }))
}

/// Describes the entry's Pacemaker fencing device. Returns `None` if it has no usable address.
fn device_request(entry: &FencingCredential, delay: &str) -> Option<Value> {
    let address = entry.address.as_ref()?.parse().ok()?;
    let node = node_name(entry);
    Some(json!({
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
    }))
}

fn add_load_balancer_notes(plan: &mut Plan, base_domain: &str) {
    let domain = format!("{}.{base_domain}", plan.name);
    plan.notes.push(format!(
        "On platform none you bring the API's load balancer: TCP 6443 for api.{domain} and \
         api-int.{domain}, and TCP 22623 for the latter, to the control-plane nodes."
    ));
    plan.notes.push(format!(
        "You also bring the ingress load balancer: TCP 80 and 443 for *.apps.{domain}, to the \
         workers, or to the control-plane nodes if there are none."
    ));
}
