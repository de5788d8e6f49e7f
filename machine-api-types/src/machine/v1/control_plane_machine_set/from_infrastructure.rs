//! Writes a failure domain that the cluster's Infrastructure defines into a provider spec.
//!
//! On vSphere and Nutanix a set only names its failure domains.

use machine_api_support::text::non_empty;
use serde_json::{Value, json};

use super::spec_json::{Fields, SpecField, get, set};
use crate::config::v1::nutanix::{NutanixFailureDomain, NutanixResourceIdentifier};
use crate::config::v1::vsphere::{VSphereFailureDomain, VSphereTopology};

const DEVICES: SpecField = &["network", "devices"];

/// Sets the failure domain, the Prism Element and the subnets, and returns those fields.
pub(super) fn inject_nutanix(domain: &NutanixFailureDomain, spec: &mut Fields) -> Vec<SpecField> {
    let cluster = domain.cluster.as_ref().map_or(json!({}), nutanix_identifier);
    let subnets = domain.subnets.iter().flatten().map(nutanix_identifier).collect();
    set(spec, &["failureDomain"], json!({"name": domain.name}));
    set(spec, &["cluster"], cluster);
    set(spec, &["subnets"], subnets);
    vec![&["failureDomain"], &["cluster"], &["subnets"]]
}

/// Returns an identifier as a provider spec writes it, which is with its type in lower case.
fn nutanix_identifier(identifier: &NutanixResourceIdentifier) -> Value {
    let mut fields = Fields::new();
    if let Some(type_) = &identifier.type_
        && type_.is_known()
    {
        fields.insert("type".to_owned(), type_.as_str().to_lowercase().into());
    }
    insert_if_set(&mut fields, "uuid", &identifier.uuid);
    insert_if_set(&mut fields, "name", &identifier.name);
    fields.into()
}

/// Sets the workspace, the template and the networks, and returns the fields that it replaced.
pub(super) fn inject_vsphere(
    domain: &VSphereFailureDomain,
    cluster_id: &str,
    spec: &mut Fields,
) -> Vec<SpecField> {
    let no_topology = VSphereTopology::default();
    let topology = domain.topology.as_ref().unwrap_or(&no_topology);
    set(spec, &["workspace"], workspace(domain, topology, cluster_id));

    let template = match non_empty(&topology.template) {
        Some(path) => path.rsplit('/').next().unwrap_or(path).to_owned(),
        None => {
            let region = domain.region.as_deref().unwrap_or_default();
            let zone = domain.zone.as_deref().unwrap_or_default();
            format!("{cluster_id}-rhcos-{region}-{zone}")
        }
    };
    set(spec, &["template"], template.into());

    let mut replaced: Vec<SpecField> = vec![&["workspace"], &["template"]];
    let networks = topology.networks.as_deref().unwrap_or_default();
    if networks.is_empty() {
        return replaced;
    }
    let mut devices = Vec::new();
    if keeps_devices(spec) {
        devices = devices_of(spec).to_vec();
    } else {
        replaced.push(&["network"]);
    }
    devices.resize(devices.len().max(networks.len()), json!({}));
    for (device, network) in devices.iter_mut().zip(networks) {
        if let Value::Object(device) = device {
            set(device, &["networkName"], network.as_str().into());
        }
    }
    set(spec, &["network"], json!({"devices": devices}));
    replaced
}

fn workspace(domain: &VSphereFailureDomain, topology: &VSphereTopology, cluster_id: &str) -> Value {
    let mut fields = Fields::new();
    insert_if_set(&mut fields, "server", &domain.server);
    insert_if_set(&mut fields, "datacenter", &topology.datacenter);
    insert_if_set(&mut fields, "datastore", &topology.datastore);

    let datacenter = topology.datacenter.as_deref().unwrap_or_default();
    fields.insert("folder".to_owned(), format!("/{datacenter}/vm/{cluster_id}").into());
    insert_if_set(&mut fields, "folder", &topology.folder);

    if let Some(cluster) = non_empty(&topology.compute_cluster) {
        fields.insert("resourcePool".to_owned(), root_resource_pool(cluster).into());
    }
    insert_if_set(&mut fields, "resourcePool", &topology.resource_pool);

    if let Some(affinity) = &domain.zone_affinity
        && let Some(host_group) = &affinity.host_group
    {
        insert_if_set(&mut fields, "vmGroup", &host_group.vm_group);
    }
    fields.into()
}

/// Returns the path of a compute cluster's own resource pool, tidied as Go's `path.Clean` does.
fn root_resource_pool(compute_cluster: &str) -> String {
    let mut names = Vec::new();
    for name in compute_cluster.split('/') {
        match name {
            "" | "." => {}
            ".." => {
                names.pop();
            }
            _ => names.push(name),
        }
    }
    names.push("Resources");
    format!("/{}", names.join("/"))
}

/// Returns whether a failure domain only renames the template's network devices, rather than
/// replacing them. It does so if the first takes its addresses from a pool.
pub(super) fn keeps_devices(spec: &Fields) -> bool {
    let Some(Value::Object(first)) = devices_of(spec).first() else { return false };
    let pools = get(first, &["addressesFromPools"]).and_then(Value::as_array);
    pools.is_some_and(|pools| !pools.is_empty())
}

/// Removes the settings of each network device that the operator does not pass on to a Machine.
///
/// It passes on the network's name and the pools, and the nameservers only beside pools.
pub(super) fn remove_static_addresses(spec: &mut Fields) {
    let mut devices = devices_of(spec).to_vec();
    if devices.is_empty() {
        return;
    }
    for device in devices.iter_mut().filter_map(Value::as_object_mut) {
        let has_pools = get(device, &["addressesFromPools"]).is_some();
        device.retain(|key, _| match key.to_ascii_lowercase().as_str() {
            "gateway" | "ipaddrs" => false,
            "nameservers" => has_pools,
            _ => true,
        });
    }
    set(spec, DEVICES, devices.into());
}

fn devices_of(spec: &Fields) -> &[Value] {
    match get(spec, DEVICES) {
        Some(Value::Array(devices)) => devices,
        _ => &[],
    }
}

fn insert_if_set(fields: &mut Fields, key: &str, value: &Option<String>) {
    if let Some(text) = non_empty(value) {
        fields.insert(key.to_owned(), text.into());
    }
}
