//! Builds the requests for a machine's Cinder volumes.

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::FieldPath;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Value, json};

use super::desired::DesiredServer;
use super::lookups::Lookups;
use crate::call::Call;
use crate::call::Service::BlockStorage;
use crate::json::without_nulls;
use crate::owner::{OWNER_KEY, Owner, spec_digest};

/// The key in a volume's metadata that holds the digest of the spec it was created from.
const SPEC_KEY: &str = "machine-api.rs:spec";

const ROOT_VOLUME: Cursor<'_> = Cursor::ROOT.field("rootVolume");
const BLOCK_DEVICES: Cursor<'_> = Cursor::ROOT.field("additionalBlockDevices");

/// Describes a volume that the spec asks for.
pub(crate) struct DesiredVolume {
    pub(crate) name: String,
    /// Whether the volume takes its availability zone from the machine.
    pub(crate) is_in_machine_zone: bool,
    /// The field of the spec that asks for the volume.
    pub(crate) field: FieldPath,
    pub(crate) create: Call,
    spec_digest: String,
}

impl DesiredVolume {
    /// Returns an attribute of the request that creates the volume, or null.
    pub(crate) fn attribute(&self, key: &str) -> &Value {
        &self.create.body_or_null()["volume"][key]
    }

    /// Returns whether an existing volume was created from the same spec as this one.
    pub(crate) fn has_same_spec(&self, volume: &Value) -> bool {
        volume["metadata"][SPEC_KEY] == *self.spec_digest
    }
}

/// Returns the call that lists the volumes of this name. Upstream's controllers mark nothing, so
/// their volumes can only be found this way.
pub(crate) fn list_by_name(name: &str) -> Call {
    BlockStorage.list("volumes/detail", "volumes").with_query("name", [name])
}

/// Returns the call that lists the volumes with this owner's mark.
pub(crate) fn list_by_owner(owner: &Owner) -> Call {
    let metadata = json!({OWNER_KEY: owner.mark()});
    BlockStorage.list("volumes/detail", "volumes").with_query("metadata", [metadata])
}

/// Returns the root volume, and then each additional block device that is a volume.
pub(crate) fn desired_volumes(desired: &DesiredServer, image_id: &str) -> Vec<DesiredVolume> {
    let mut volumes = Vec::new();
    if let Some(root) = &desired.spec.root_volume {
        let mut options = hub::BlockDeviceVolume::default();
        options.type_.clone_from(&root.type_);
        options.availability_zone.clone_from(&root.availability_zone);
        let spec = VolumeSpec {
            name_suffix: "root",
            size_gib: json!(root.size_gib),
            options,
            image_id: Some(image_id),
            field: ROOT_VOLUME.to_path(),
        };
        volumes.push(desired_volume(desired, spec));
    }
    for (index, device) in desired.spec.additional_block_devices.iter().flatten().enumerate() {
        if is_volume(device) {
            let spec = VolumeSpec {
                name_suffix: device.name.as_deref().unwrap_or_default(),
                size_gib: json!(device.size_gib),
                options: volume_options(device),
                image_id: None,
                field: BLOCK_DEVICES.index(index).to_path(),
            };
            volumes.push(desired_volume(desired, spec));
        }
    }
    volumes
}

/// Returns the volumes of the spec for comparing with existing ones. That needs no image ID, since
/// a volume's digest covers the image as the spec names it.
pub(crate) fn volumes_to_compare(desired: &DesiredServer) -> Vec<DesiredVolume> {
    desired_volumes(desired, "")
}

/// Holds what the root volume and an additional block device have in common.
struct VolumeSpec<'a> {
    name_suffix: &'a str,
    size_gib: Value,
    options: hub::BlockDeviceVolume,
    /// The image to fill the volume with. Only the root volume has one.
    image_id: Option<&'a str>,
    field: FieldPath,
}

fn desired_volume(desired: &DesiredServer, spec: VolumeSpec<'_>) -> DesiredVolume {
    let name = format!("{}-{}", desired.owner.name, spec.name_suffix);
    let zone_spec = spec.options.availability_zone.unwrap_or_default();
    let is_in_machine_zone = zone_spec.from == Some(hub::VolumeZoneSource::Machine);
    let zone = if is_in_machine_zone { &desired.zone } else { &zone_spec.name };
    let mut fields = without_nulls(json!({
        "name": name,
        "size": spec.size_gib,
        "volume_type": non_empty(&spec.options.type_),
        "availability_zone": zone,
    }));

    let image = if spec.image_id.is_some() { desired.spec.image.as_ref() } else { None };
    let spec_digest = spec_digest(&json!([fields, image]).to_string());
    fields["imageRef"] = json!(spec.image_id);
    fields["metadata"] = json!({OWNER_KEY: desired.owner.mark(), SPEC_KEY: spec_digest});
    let create = BlockStorage.create("volumes", "volume", fields);
    DesiredVolume { name, is_in_machine_zone, field: spec.field, create, spec_digest }
}

/// Returns whether a block device is a Cinder volume, and not a disk on the hypervisor.
pub(super) fn is_volume(device: &hub::AdditionalBlockDevice) -> bool {
    let storage = device.storage.as_ref();
    storage.is_some_and(|storage| storage.type_ == Some(hub::BlockDeviceType::Volume))
}

fn volume_options(device: &hub::AdditionalBlockDevice) -> hub::BlockDeviceVolume {
    device.storage.as_ref().and_then(|storage| storage.volume.clone()).unwrap_or_default()
}

/// Checks that Cinder has each volume type that the spec names.
pub(super) fn check_types_exist(
    spec: &hub::OpenStackMachineSpec,
    lookups: &mut Lookups,
) -> Result<(), Error> {
    if let Some(root) = &spec.root_volume {
        check_type_exists(&root.type_, &ROOT_VOLUME, lookups)?;
    }
    for (index, device) in spec.additional_block_devices.iter().flatten().enumerate() {
        if is_volume(device) {
            check_type_exists(
                &volume_options(device).type_,
                &BLOCK_DEVICES.index(index).field("storage").field("volume"),
                lookups,
            )?;
        }
    }
    Ok(())
}

fn check_type_exists(
    volume_type: &Option<String>,
    volume_field: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<(), Error> {
    let Some(name) = non_empty(volume_type) else { return Ok(()) };
    let call = BlockStorage.list("types", "volume_types").with_query("is_public", ["None"]);
    let matches = lookups.list_to_find(call, "volume type", name).named(name, &["name", "id"]);
    matches.exactly_one(&volume_field.field("type"))?;
    Ok(())
}
