//! The root volume and further disks.

use machine_api_types::Cursor;
use machine_api_types::text::non_empty;

use super::server::check_nova_tag;
use super::{Api, hub};
use crate::finding::{CONFLICT, NO_EFFECT, REQUIRED, error};
use crate::lists::{check_unique, indexed};
use crate::{Reason, Report};

const ROOT_NAME: &str = "root";

pub(super) fn check(
    spec: &hub::OpenStackMachineSpec,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(root) = &spec.root_volume {
        check_zone(&root.availability_zone, api, &at.field("rootVolume"), report);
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
            check_storage(storage, api, &at.field("storage").field("volume"), report);
        }
    }
}

fn check_storage(
    storage: &hub::BlockDeviceStorage,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(volume) = &storage.volume else { return };
    if storage.type_ == Some(hub::BlockDeviceType::Local) {
        report.push(
            NO_EFFECT
                .at(at, "has no effect on a `Local` disk; remove it, or use the type `Volume`"),
        );
    }
    check_zone(&volume.availability_zone, api, at, report);
}

fn check_zone(zone: &Option<hub::VolumeZone>, api: Api, volume: &Cursor<'_>, report: &mut Report) {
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
        // Cinder takes a space, and only the beta CRDs refuse one.
        (_, Some(name)) if api == Api::Beta && name.contains(' ') => {
            report.push(
                error(Reason::Invalid, "zone-syntax")
                    .at(at, "must not have a space; use another zone"),
            );
        }
        _ => {}
    }
}
