//! Warns where a running server differs from its spec. Such a difference is never corrected.

use machine_api_provider::Error;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use serde_json::Value;

use super::server_ports::ServerPorts;
use super::volumes::is_attached_to;
use crate::call::Service::{Compute, Image};
use crate::json::{items, text, texts};
use crate::owner::{has_any_mark, mark_and_digest};
use crate::plan::cluster::unknown_virtual_ips_warning;
use crate::plan::desired::DesiredServer;
use crate::plan::volumes::volumes_to_compare;
use crate::provider::client::Session;

/// Returns the warnings for a running server. `volumes` are those with the machine's mark, or
/// `None` if Cinder could not list them.
pub(super) async fn warnings(
    session: &Session,
    desired: &DesiredServer,
    server: &Value,
    ports: &ServerPorts,
    volumes: Option<&[Value]>,
) -> Vec<String> {
    let mut differences = Vec::new();
    // A flavor or an image that cannot be read is no fault of a running server, so it is skipped.
    if let Ok(Some(difference)) = flavor_difference(session, &desired.spec, server).await {
        differences.push(difference);
    }
    if let Ok(Some(difference)) = image_difference(session, &desired.spec, server).await {
        differences.push(difference);
    }
    differences.extend(key_pair_difference(&desired.spec, server));
    // Upstream's installers and older controllers name ports and volumes in other ways.
    if has_any_mark(server) {
        differences.extend(port_differences(desired, ports));
        if let Some(volumes) = volumes {
            differences.extend(volume_differences(desired, server, volumes));
        }
    }

    let mut warnings = Vec::new();
    if !differences.is_empty() {
        warnings.push(format!(
            "the server differs from the spec: {}. A change does not reach a running server; \
             replace the machine",
            differences.join(", and ")
        ));
    }
    for spec_port in &ports.in_spec {
        if let Some(port) = &spec_port.attached
            && desired.cluster.lacks_virtual_ips_for(spec_port.index)
            && port["port_security_enabled"] != false
            && items(port, "allowed_address_pairs").is_empty()
        {
            warnings.push(unknown_virtual_ips_warning(&spec_port.name));
        }
    }
    warnings
}

async fn flavor_difference(
    session: &Session,
    spec: &hub::OpenStackMachineSpec,
    server: &Value,
) -> Result<Option<String>, Error> {
    let Some(wanted) = &spec.flavor else { return Ok(None) };
    let Some(actual_name) = server["flavor"]["original_name"].as_str() else { return Ok(None) };
    let differs = if let Some(id) = &wanted.id {
        let found = session.find(&Compute.get("flavors", id, "flavor")).await?;
        found.iter().any(|flavor| flavor["name"] != actual_name)
    } else {
        let name = wanted.filter.as_ref().and_then(|filter| non_empty(&filter.name));
        name.is_some_and(|name| name != actual_name)
    };
    if differs { Ok(Some(format!("its flavor is {}", quote(actual_name)))) } else { Ok(None) }
}

async fn image_difference(
    session: &Session,
    spec: &hub::OpenStackMachineSpec,
    server: &Value,
) -> Result<Option<String>, Error> {
    let Some(wanted) = &spec.image else { return Ok(None) };
    // A server that boots from a volume has no image. That volume's digest covers it.
    let Some(actual_id) = server["image"]["id"].as_str() else { return Ok(None) };
    let differs = match (&wanted.id, &wanted.filter) {
        (Some(id), _) => !id.eq_ignore_ascii_case(actual_id),
        (None, Some(filter)) => {
            let found = session.find(&Image.get("images", actual_id, "")).await?;
            found.iter().any(|image| {
                let has_tag = |wanted: &String| texts(image, "tags").any(|tag| tag == wanted);
                let has_name = non_empty(&filter.name).is_none_or(|name| image["name"] == name);
                !has_name || !filter.tags.iter().flatten().all(has_tag)
            })
        }
        (None, None) => false,
    };
    if differs { Ok(Some(format!("its image is {actual_id}"))) } else { Ok(None) }
}

fn key_pair_difference(spec: &hub::OpenStackMachineSpec, server: &Value) -> Option<String> {
    let actual = server.get("key_name")?.as_str();
    if actual == non_empty(&spec.ssh_key_name) {
        return None;
    }
    match actual {
        Some(name) => Some(format!("its key pair is {}", quote(name))),
        None => Some("its key pair is unset".to_owned()),
    }
}

fn port_differences(desired: &DesiredServer, ports: &ServerPorts) -> Vec<String> {
    let mut differences = Vec::new();
    for spec_port in &ports.in_spec {
        let name = &spec_port.name;
        let Some(port) = &spec_port.attached else {
            differences.push(format!("it has no port {name}"));
            continue;
        };
        // The digest covers the address pairs, but a change to those does reach the port.
        let pairs_are_updated =
            !desired.is_openshift && spec_port.spec.allowed_address_pairs.is_some();
        let wanted_description = desired.port_description(&spec_port.spec);
        if !pairs_are_updated
            && ports.is_unique_name(name)
            && desired.owner.owns_port(port)
            && mark_and_digest(text(port, "description")) != mark_and_digest(&wanted_description)
        {
            differences.push(format!("its port {name} was made for other settings or groups"));
        }
    }
    for port in &ports.not_in_spec {
        if desired.owner.owns_port(port) {
            differences.push(format!("it still has the port {}", text(port, "name")));
        }
    }
    differences
}

fn volume_differences(desired: &DesiredServer, server: &Value, owned: &[Value]) -> Vec<String> {
    let mut unmatched: Vec<_> =
        owned.iter().filter(|volume| is_attached_to(server, volume)).collect();
    let is_zone_known = desired.is_openshift || desired.zone.is_some();
    let mut differences = Vec::new();
    for wanted in volumes_to_compare(desired) {
        let name = &wanted.name;
        let Some(position) = unmatched.iter().position(|volume| volume["name"] == **name) else {
            differences.push(format!("it has no volume {name}"));
            continue;
        };
        let volume = unmatched.remove(position);
        // The digest covers the zone, so without the failure domain only sizes can be compared.
        let differs = if wanted.is_in_machine_zone && !is_zone_known {
            volume["size"] != *wanted.attribute("size")
        } else {
            !wanted.has_same_spec(volume)
        };
        if differs {
            differences
                .push(format!("its volume {name} was made for other settings or another image"));
        }
    }
    for volume in unmatched {
        differences.push(format!("it still has the volume {}", text(volume, "name")));
    }
    differences
}
