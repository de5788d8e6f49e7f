//! Checks a machine's root volume and its additional block devices.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;

use super::server::check_nova_tag;
use crate::Report;
use crate::codes::{CONFLICT, NO_EFFECT, REQUIRED};
use crate::lists::{check_unique, indexed};

const ROOT_VOLUME_NAME: &str = "root";

pub(super) fn check(spec: &hub::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    if let Some(root) = &spec.root_volume {
        check_zone(&root.availability_zone, &at.field("rootVolume"), report);
    }
    let devices = &spec.additional_block_devices;
    let at = &at.field("additionalBlockDevices");
    check_unique(devices, "name", |device| device.name.as_deref(), at, report);
    for (index, device) in indexed(devices) {
        let at = at.index(index);
        if let Some(name) = non_empty(&device.name) {
            check_device_name(name, &at.field("name"), report);
        }
        if let Some(storage) = &device.storage {
            check_storage(storage, &at.field("storage").field("volume"), report);
        }
    }
}

/// Checks the name of a block device, which becomes its tag in Nova.
fn check_device_name(name: &str, at: &Cursor<'_>, report: &mut Report) {
    if name == ROOT_VOLUME_NAME {
        report.push(CONFLICT.at(at, "is the root volume's name; choose another"));
    } else {
        check_nova_tag(name, at, report);
    }
}

/// Checks the `volume` of a device's storage, whose path is `at`.
fn check_storage(storage: &hub::BlockDeviceStorage, at: &Cursor<'_>, report: &mut Report) {
    let Some(volume) = &storage.volume else { return };
    if storage.type_ == Some(hub::BlockDeviceType::Local) {
        let message = "has no effect on a `Local` disk; remove it, or use the type `Volume`";
        report.push(NO_EFFECT.at(at, message));
    }
    check_zone(&volume.availability_zone, at, report);
}

/// Checks that a volume's zone has a `name`, unless it comes from the machine.
fn check_zone(zone: &Option<hub::VolumeZone>, at_volume: &Cursor<'_>, report: &mut Report) {
    let Some(zone) = zone else { return };
    let at_zone = at_volume.field("availabilityZone");
    let at = &at_zone.field("name");
    match (&zone.from, &zone.name) {
        (None | Some(hub::VolumeZoneSource::Name), None) => {
            report.push(REQUIRED.at(at, "is required; set it, or use `from: Machine`"))
        }
        (Some(hub::VolumeZoneSource::Machine), Some(_)) => {
            report.push(CONFLICT.at(at, "does not go with `from: Machine`; remove one"))
        }
        _ => {}
    }
}
