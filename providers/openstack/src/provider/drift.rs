//! Warnings for what a running server does not have as its spec says.

use machine_api_provider::Error;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use serde_json::Value;

use super::interfaces::Interfaces;
use super::session::Session;
use super::upkeep::pairs_of;
use crate::call::Service::{Compute, Image};
use crate::owner::port_stamp;
use crate::plan::cluster::unknown_addresses;
use crate::plan::server::Blueprint;
use crate::plan::volumes::{self, SPEC_KEY};
use crate::{text, texts};

/// `volumes` are those with the machine's mark, if Cinder has listed them.
pub(super) async fn warnings(
    session: &Session,
    blueprint: &Blueprint,
    server: &Value,
    interfaces: &Interfaces,
    volumes: Option<&[Value]>,
) -> Vec<String> {
    let mut changes = Vec::new();
    // A flavor or image that cannot be read says nothing of a server that runs.
    changes.extend(flavor(session, &blueprint.spec, server).await.unwrap_or_default());
    changes.extend(image(session, &blueprint.spec, server).await.unwrap_or_default());
    changes.extend(key_pair(&blueprint.spec, server));
    // Upstream's installers and older controllers name ports and volumes in other ways.
    if blueprint.owner.has_marked(server).is_some() {
        changes.extend(of_ports(blueprint, interfaces));
        if let Some(volumes) = volumes {
            changes.extend(of_volumes(blueprint, server, volumes));
        }
    }
    let mut warnings = Vec::new();
    if !changes.is_empty() {
        warnings.push(format!(
            "the server differs from the spec: {}. A change does not reach a running server; \
             replace the machine",
            changes.join(", and ")
        ));
    }
    for (position, interface) in interfaces.of_spec.iter().enumerate() {
        if let Some(port) = &interface.attached
            && blueprint.cluster.lacks_addresses_for(position)
            && port["port_security_enabled"] != false
            && pairs_of(port).is_empty()
        {
            warnings.push(unknown_addresses(&interface.name));
        }
    }
    warnings
}

async fn flavor(
    session: &Session,
    spec: &hub::OpenStackMachineSpec,
    server: &Value,
) -> Result<Option<String>, Error> {
    let (Some(wanted), Some(has)) = (&spec.flavor, server["flavor"]["original_name"].as_str())
    else {
        return Ok(None);
    };
    let differs = if let Some(id) = &wanted.id {
        let found = session.find(&Compute.get("flavors", id, "flavor")).await?;
        found.iter().any(|flavor| flavor["name"] != has)
    } else {
        let name = wanted.filter.as_ref().and_then(|filter| non_empty(&filter.name));
        name.is_some_and(|name| name != has)
    };
    Ok(differs.then(|| format!("its flavor is {}", quote(has))))
}

/// A server that boots from a volume has no image. That volume's digest covers it.
async fn image(
    session: &Session,
    spec: &hub::OpenStackMachineSpec,
    server: &Value,
) -> Result<Option<String>, Error> {
    let (Some(wanted), Some(has)) = (&spec.image, server["image"]["id"].as_str()) else {
        return Ok(None);
    };
    let differs = match (&wanted.id, &wanted.filter) {
        (Some(id), _) => !id.eq_ignore_ascii_case(has),
        (None, Some(filter)) => {
            let found = session.find(&Image.get("images", has, "")).await?;
            found.iter().any(|image| {
                let lacks = |tag: &String| !texts(image, "tags").any(|has| has == tag);
                non_empty(&filter.name).is_some_and(|name| image["name"] != name)
                    || filter.tags.iter().flatten().any(lacks)
            })
        }
        (None, None) => false,
    };
    Ok(differs.then(|| format!("its image is {has}")))
}

fn key_pair(spec: &hub::OpenStackMachineSpec, server: &Value) -> Option<String> {
    let has = server.get("key_name")?.as_str();
    if has == non_empty(&spec.ssh_key_name) {
        return None;
    }
    Some(format!("its key pair is {}", has.map_or_else(|| "unset".to_owned(), quote)))
}

fn of_ports(blueprint: &Blueprint, interfaces: &Interfaces) -> Vec<String> {
    let mut changes = Vec::new();
    for interface in &interfaces.of_spec {
        let name = &interface.name;
        let Some(port) = &interface.attached else {
            changes.push(format!("it has no port {name}"));
            continue;
        };
        // The digest covers the pairs, and a change to those does reach the port.
        let follows_pairs =
            !blueprint.is_openshift && interface.spec.allowed_address_pairs.is_some();
        let wanted = blueprint.port_description(&interface.spec);
        if !follows_pairs
            && interfaces.has_only_one(name)
            && blueprint.owner.has_marked_port(port)
            && port_stamp(text(port, "description")) != port_stamp(&wanted)
        {
            changes.push(format!("its port {name} was made for other settings or groups"));
        }
    }
    for port in interfaces.others.iter().filter(|port| blueprint.owner.has_marked_port(port)) {
        changes.push(format!("it still has the port {}", text(port, "name")));
    }
    changes
}

fn of_volumes(blueprint: &Blueprint, server: &Value, owned: &[Value]) -> Vec<String> {
    let mut in_use: Vec<_> =
        owned.iter().filter(|volume| super::volumes::is_attached_to(server, volume)).collect();
    let mut changes = Vec::new();
    // Without its failure domain, a volume's digest is not the one that it was made with.
    let knows_zone = blueprint.is_openshift || blueprint.zone.is_some();
    for wanted in volumes::wanted(blueprint, "") {
        let name = &wanted.name;
        let Some(position) = in_use.iter().position(|volume| volume["name"] == **name) else {
            changes.push(format!("it has no volume {name}"));
            continue;
        };
        let volume = in_use.remove(position);
        let differs = if knows_zone || !wanted.is_in_machine_zone {
            volume["metadata"][SPEC_KEY] != *wanted.made_from
        } else {
            volume["size"] != *wanted.requested("size")
        };
        if differs {
            changes.push(format!("its volume {name} was made for other settings or another image"));
        }
    }
    for volume in in_use {
        changes.push(format!("it still has the volume {}", text(volume, "name")));
    }
    changes
}
