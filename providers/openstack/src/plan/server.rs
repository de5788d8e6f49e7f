//! Builds the requests that find and create a Nova server.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use serde_json::{Map, Value, json};

use super::desired::DesiredServer;
use super::groups::Membership;
use super::resolve::Resolved;
use super::volumes::is_volume;
use crate::call::Call;
use crate::call::Service::Compute;
use crate::json::none_if_empty;
use crate::owner::OWNER_KEY;

/// Returns a call that lists the servers of this name. It may list others too, so the caller must
/// compare the names that come back.
///
/// Nova's filter is a regular expression in the dialect of its database. A dot matches any
/// character in every dialect, so it is used in place of escaping.
pub(crate) fn list_by_name(name: &str) -> Call {
    let mut pattern = String::from("^");
    for character in name.chars() {
        if character.is_ascii_alphanumeric() || character == '-' {
            pattern.push(character);
        } else if character.is_ascii() {
            pattern.push('.');
        } else {
            pattern.push_str(".+");
        }
    }
    pattern.push('$');
    Compute.list("servers/detail", "servers").with_query("name", [pattern])
}

/// Returns the call that creates the server.
///
/// `volume_ids` are in the order of [`desired_volumes`](super::volumes::desired_volumes), and
/// `user_data` is in base64.
pub(crate) fn create(
    desired: &DesiredServer,
    resolved: &Resolved,
    port_ids: &[String],
    volume_ids: &[String],
    user_data: Option<String>,
) -> Call {
    let spec = &desired.spec;
    // A server that boots from a volume gets its image from that volume.
    let image_id = if spec.root_volume.is_some() { None } else { Some(&resolved.image_id) };
    let networks: Vec<_> = port_ids.iter().map(|id| json!({"port": id})).collect();
    let server = json!({
        "name": desired.owner.name,
        "flavorRef": resolved.flavor_id,
        "imageRef": image_id,
        "availability_zone": desired.zone,
        "key_name": non_empty(&spec.ssh_key_name),
        "config_drive": spec.config_drive,
        "networks": networks,
        "block_device_mapping_v2": block_device_mappings(spec, &resolved.image_id, volume_ids),
        "metadata": metadata(desired),
        "tags": none_if_empty(desired.tags()),
        "user_data": user_data,
    });

    let mut call = Compute.create("servers", "server", server);
    let hints = scheduler_hints(spec, &resolved.group);
    if !hints.is_empty()
        && let Some(body) = &mut call.body
    {
        body["os:scheduler_hints"] = hints.into();
    }
    call
}

/// Returns the spec's server metadata, with the owner's mark added.
fn metadata(desired: &DesiredServer) -> Map<String, Value> {
    let mut metadata = Map::new();
    for entry in desired.spec.server_metadata.iter().flatten() {
        if let Some(key) = &entry.key {
            metadata.insert(key.clone(), json!(entry.value));
        }
    }
    metadata.insert(OWNER_KEY.to_owned(), desired.owner.mark().into());
    metadata
}

/// Returns the boot disk and then each additional block device, or `None` for a server that only
/// boots from its image.
fn block_device_mappings(
    spec: &hub::OpenStackMachineSpec,
    image_id: &str,
    volume_ids: &[String],
) -> Option<Vec<Value>> {
    let devices = spec.additional_block_devices.as_deref().unwrap_or_default();
    if spec.root_volume.is_none() && devices.is_empty() {
        return None;
    }
    let mut volume_ids = volume_ids.iter();
    let mut mappings = Vec::new();
    if spec.root_volume.is_some()
        && let Some(id) = volume_ids.next()
    {
        mappings.push(volume_mapping(id));
    } else {
        let image = json!({"source_type": "image", "destination_type": "local", "uuid": image_id});
        mappings.push(image);
    }
    for device in devices {
        let volume_id = if is_volume(device) { volume_ids.next() } else { None };
        let mut mapping = match volume_id {
            Some(id) => volume_mapping(id),
            None => json!({
                "source_type": "blank",
                "destination_type": "local",
                "volume_size": device.size_gib,
            }),
        };
        if let Some(name) = non_empty(&device.name) {
            mapping["tag"] = name.into();
        }
        mappings.push(mapping);
    }
    for (index, mapping) in mappings.iter_mut().enumerate() {
        // Nova never boots from a disk whose index is negative.
        let boot_index = if index == 0 { 0 } else { -1 };
        mapping["boot_index"] = boot_index.into();
        mapping["delete_on_termination"] = true.into();
    }
    Some(mappings)
}

fn volume_mapping(volume_id: &str) -> Value {
    json!({"source_type": "volume", "destination_type": "volume", "uuid": volume_id})
}

/// Returns the spec's own scheduler hints, and the one that puts the server in its group.
fn scheduler_hints(spec: &hub::OpenStackMachineSpec, group: &Membership) -> Map<String, Value> {
    let mut hints = Map::new();
    for hint in spec.scheduler_hint_additional_properties.iter().flatten() {
        let (Some(name), Some(value)) = (&hint.name, &hint.value) else { continue };
        if let Some(flag) = &value.bool {
            hints.insert(name.clone(), json!(flag));
        } else if let Some(number) = &value.number {
            hints.insert(name.clone(), json!(number));
        } else if let Some(string) = &value.string {
            hints.insert(name.clone(), json!(string));
        }
    }
    if let Membership::Join(group) = group {
        let id_in_spec = spec.server_group.as_ref().and_then(|reference| reference.id.clone());
        let id = id_in_spec.unwrap_or_else(|| group.text("id"));
        hints.insert("group".to_owned(), id.into());
    }
    hints
}
