//! Checks block devices, and hands each EBS volume to EC2's rules.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::{BlockDeviceMapping, EbsVolume, VolumeType};

use crate::codes::{NO_EFFECT, REQUIRED, error, warning};
use crate::ec2::volume::{FieldNames, Volume};
use crate::lists::{check_unique, indexed};
use crate::{Reason, Report, ec2};

const FIELD_NAMES: FieldNames =
    FieldNames { volume_type: "volumeType", size: "volumeSize", throughput: "throughputMib" };

pub(super) fn check(
    devices: &Option<Vec<BlockDeviceMapping>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_unique(devices, "deviceName", name_if_sent, at, report);
    let mut has_earlier_root = false;
    for (index, device) in indexed(devices) {
        let at = &at.index(index);
        if device.is_root() && has_earlier_root {
            let message = "is required, since an earlier volume without a name is the root one";
            report.push(REQUIRED.at(&at.field("deviceName"), message));
        }
        check_device(device, device.is_root() && !has_earlier_root, at, report);
        if device.is_root() {
            has_earlier_root = true;
        }
    }
}

/// Returns a device's name, unless the device has no effect and so is not sent to EC2.
fn name_if_sent(device: &BlockDeviceMapping) -> Option<&str> {
    if device.has_effect() { non_empty(&device.device_name) } else { None }
}

fn check_device(device: &BlockDeviceMapping, is_root: bool, at: &Cursor<'_>, report: &mut Report) {
    if let Some(volume) = &device.ebs {
        let message = "has no effect beside ebs; keep one of them";
        if device.no_device.is_some() {
            report.push(NO_EFFECT.at(&at.field("noDevice"), message));
        } else if non_empty(&device.virtual_name).is_some() {
            report.push(NO_EFFECT.at(&at.field("virtualName"), message));
        }
        check_volume(volume, is_root, &at.field("ebs"), report);
    } else if !device.has_effect() {
        let message = "has no effect; give it ebs, or a deviceName with virtualName or noDevice";
        report.push(NO_EFFECT.at(at, message));
    }
}

fn check_volume(volume: &EbsVolume, is_root: bool, at: &Cursor<'_>, report: &mut Report) {
    let for_ec2 = Volume {
        is_root,
        volume_type: volume.volume_type.as_ref(),
        size_gib: volume.volume_size,
        iops: volume.iops,
        throughput_mib: volume.throughput_mib.map(i64::from),
    };
    ec2::volume::check(&for_ec2, &FIELD_NAMES, at, report);
    check_throughput_without_gp3(volume, &at.field("throughputMib"), report);
    check_kms_key(volume, at, report);
    if volume.delete_on_termination == Some(false) {
        let message = "has no effect: the volume is deleted with its instance; remove it";
        report.push(NO_EFFECT.at(&at.field("deleteOnTermination"), message));
    }
}

fn check_throughput_without_gp3(volume: &EbsVolume, at: &Cursor<'_>, report: &mut Report) {
    if volume.throughput_mib.is_none() {
        return;
    }
    match &volume.volume_type {
        Some(VolumeType::Gp3) => {}
        Some(VolumeType::Gp3a) => {
            let message =
                "works on gp3a, but OpenShift's own webhook refuses it on any type but gp3";
            report.push(warning(Reason::Invalid, "throughput-without-gp3").at(at, message));
        }
        Some(_) => {
            let message = "is only for gp3 volumes; remove it, or set `volumeType: gp3`";
            report.push(error(Reason::Invalid, "throughput-without-gp3").at(at, message));
        }
        None => report.push(NO_EFFECT.at(at, "has no effect without `volumeType: gp3`; set that")),
    }
}

fn check_kms_key(volume: &EbsVolume, at: &Cursor<'_>, report: &mut Report) {
    if let Some(key) = &volume.kms_key
        && !key.effective_filters().is_empty()
    {
        let message = "has no effect; use id or arn";
        report.push(NO_EFFECT.at(&at.field("kmsKey").field("filters"), message));
    }
    if volume.kms_key_id().is_none() {
        return;
    }
    let rule = match volume.encrypted {
        Some(true) => return,
        Some(false) => error(Reason::Invalid, "key-without-encryption"),
        // This is only a warning, since the account may encrypt by default.
        None => warning(Reason::Invalid, "key-without-encryption"),
    };
    let message = "must be true beside kmsKey; set it, or remove the key";
    report.push(rule.at(&at.field("encrypted"), message));
}
