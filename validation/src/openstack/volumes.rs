//! The root volume and further disks.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;

use super::hub;
use super::server::check_nova_tag;
use crate::Report;
use crate::finding::{CONFLICT, NO_EFFECT, REQUIRED};
use crate::lists::{check_unique, indexed};

const ROOT_NAME: &str = "root";

pub(super) fn check(spec: &hub::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    if let Some(root) = &spec.root_volume {
        check_zone(&root.availability_zone, &at.field("rootVolume"), report);
    }
    let (devices, at) = (&spec.additional_block_devices, &at.field("additionalBlockDevices"));
    check_unique(devices, "name", |device| device.name.as_deref(), at, report);
    for (index, device) in indexed(devices) {
        let at = at.index(index);
        match non_empty(&device.name) {
            Some(ROOT_NAME) => report
                .push(CONFLICT.at(&at.field("name"), "is the root volume's name; choose another")),
            Some(name) => check_nova_tag(name, &at.field("name"), report),
            None => {}
        }
        if let Some(storage) = &device.storage {
            check_storage(storage, &at.field("storage").field("volume"), report);
        }
    }
}

fn check_storage(storage: &hub::BlockDeviceStorage, at: &Cursor<'_>, report: &mut Report) {
    let Some(volume) = &storage.volume else { return };
    if storage.type_ == Some(hub::BlockDeviceType::Local) {
        report.push(
            NO_EFFECT
                .at(at, "has no effect on a `Local` disk; remove it, or use the type `Volume`"),
        );
    }
    check_zone(&volume.availability_zone, at, report);
}

fn check_zone(zone: &Option<hub::VolumeZone>, volume: &Cursor<'_>, report: &mut Report) {
    let Some(zone) = zone else { return };
    let zone_here = volume.field("availabilityZone");
    let at = &zone_here.field("name");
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
