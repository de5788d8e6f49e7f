//! The requests for Cinder volumes.

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::FieldPath;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Value, json};

use super::lookups::Lookups;
use super::server::Blueprint;
use crate::call::Service::BlockStorage;
use crate::call::{Call, without_nulls};
use crate::owner::{OWNER_KEY, Owner, digest};

/// In a volume's metadata: a digest of what it was made from.
pub(crate) const SPEC_KEY: &str = "machine-api.rs:spec";

const ROOT: Cursor<'_> = Cursor::ROOT.field("rootVolume");
const DEVICES: Cursor<'_> = Cursor::ROOT.field("additionalBlockDevices");

pub(crate) struct Volume {
    pub(crate) name: String,
    pub(crate) made_from: String,
    pub(crate) is_in_machine_zone: bool,
    pub(crate) field: FieldPath,
    pub(crate) create: Call,
}

impl Volume {
    /// A field of the request.
    pub(crate) fn requested(&self, key: &str) -> &Value {
        self.create.body.as_ref().map_or(&Value::Null, |body| &body["volume"][key])
    }
}

/// Upstream's controllers mark nothing, and find a volume by its name.
pub(crate) fn by_name(name: &str) -> Call {
    BlockStorage.list("volumes/detail", "volumes").with("name", [name])
}

pub(crate) fn by_owner(owner: &Owner) -> Call {
    BlockStorage
        .list("volumes/detail", "volumes")
        .with("metadata", [json!({OWNER_KEY: owner.mark()})])
}

/// The root volume, and then each further disk that is one.
pub(crate) fn wanted(blueprint: &Blueprint, image_id: &str) -> Vec<Volume> {
    let volume = |suffix: &str,
                  size,
                  options: hub::BlockDeviceVolume,
                  image_id: Option<&str>,
                  field| {
        let name = format!("{}-{suffix}", blueprint.owner.name);
        let source = options.availability_zone.as_ref().and_then(|zone| zone.from.as_ref());
        let is_in_machine_zone = source == Some(&hub::VolumeZoneSource::Machine);
        let zone = options.availability_zone.and_then(|zone| match zone.from {
            Some(hub::VolumeZoneSource::Machine) => blueprint.zone.clone(),
            _ => zone.name,
        });
        let mut fields = without_nulls(
            json!({"name": name, "size": size, "volume_type": non_empty(&options.type_), "availability_zone": zone}),
        );
        let made_from =
            digest(&json!([fields, image_id.and(blueprint.spec.image.as_ref())]).to_string(), 4);
        fields["imageRef"] = json!(image_id);
        fields["metadata"] = json!({OWNER_KEY: blueprint.owner.mark(), SPEC_KEY: made_from});
        let create = BlockStorage.create("volumes", "volume", fields);
        Volume { name, made_from, is_in_machine_zone, field, create }
    };
    let root = blueprint.spec.root_volume.iter().map(|root| {
        let mut options = hub::BlockDeviceVolume::default();
        (options.type_, options.availability_zone) =
            (root.type_.clone(), root.availability_zone.clone());
        volume("root", root.size_gib, options, Some(image_id), ROOT.to_path())
    });
    let devices = volume_devices(&blueprint.spec).map(|(index, device, options)| {
        volume(
            device.name.as_deref().unwrap_or_default(),
            device.size_gib,
            options,
            None,
            DEVICES.index(index).to_path(),
        )
    });
    root.chain(devices).collect()
}

pub(super) fn is_volume(device: &hub::AdditionalBlockDevice) -> bool {
    device
        .storage
        .as_ref()
        .is_some_and(|storage| storage.type_ == Some(hub::BlockDeviceType::Volume))
}

fn volume_devices(
    spec: &hub::OpenStackMachineSpec,
) -> impl Iterator<Item = (usize, &hub::AdditionalBlockDevice, hub::BlockDeviceVolume)> {
    let all = spec.additional_block_devices.iter().flatten().enumerate();
    all.filter(|(_, device)| is_volume(device)).map(|(index, device)| {
        (
            index,
            device,
            device.storage.clone().and_then(|storage| storage.volume).unwrap_or_default(),
        )
    })
}

pub(super) fn check_types(
    spec: &hub::OpenStackMachineSpec,
    lookups: &mut Lookups,
) -> Result<(), Error> {
    let mut check = |type_: &Option<String>, at: &Cursor<'_>| {
        let Some(name) = non_empty(type_) else { return Ok(()) };
        let all = lookups.ask_for(
            BlockStorage.list("types", "volume_types").with("is_public", ["None"]),
            "volume type",
            Some(name),
        );
        all.named(name, &["name", "id"]).one(&at.field("type")).map(drop)
    };
    if let Some(root) = &spec.root_volume {
        check(&root.type_, &ROOT)?;
    }
    volume_devices(spec).try_for_each(|(index, _, options)| {
        check(&options.type_, &DEVICES.index(index).field("storage").field("volume"))
    })
}
