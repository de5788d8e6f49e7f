//! Checks block devices against what EBS allows for each type of volume.

use std::ops::RangeInclusive;

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::between;
use machine_api_types::machine::v1beta1::aws::{BlockDeviceMapping, EbsVolume, VolumeType};

use crate::codes::{CONFLICT, NO_EFFECT, OUT_OF_RANGE, REQUIRED, Rule, error, warning};
use crate::lists::{check_unique, indexed};
use crate::{Reason, Report};

const VOLUME_RATIO: Rule = error(Reason::Invalid, "volume-ratio");

const GP3_THROUGHPUT_MIB: RangeInclusive<i32> = 125..=2_000;
/// The IOPS that a gp3 volume of any size has.
const GP3_BASE_IOPS: i64 = 3_000;
/// The IOPS that a gp3 volume needs for each MiB/s of throughput.
const GP3_IOPS_PER_MIB: i64 = 4;

fn allowed_size_gib(volume_type: Option<&VolumeType>) -> RangeInclusive<i64> {
    match volume_type {
        Some(VolumeType::Gp2) => 1..=16_384,
        Some(VolumeType::Io1) => 4..=16_384,
        Some(VolumeType::Io2 | VolumeType::Io2a) => 4..=65_536,
        Some(VolumeType::St1 | VolumeType::Sc1) => 125..=16_384,
        Some(VolumeType::Standard) => 1..=1_024,
        _ => 1..=65_536,
    }
}

fn allowed_iops(volume_type: &VolumeType) -> RangeInclusive<i64> {
    match volume_type {
        VolumeType::Gp3 => GP3_BASE_IOPS..=80_000,
        VolumeType::Gp3a => 1_000..=80_000,
        VolumeType::Io1 => 100..=64_000,
        _ => 100..=256_000,
    }
}

fn max_iops_for_size(volume_type: &VolumeType, size_gib: i64) -> Option<i64> {
    match volume_type {
        VolumeType::Gp3 => Some(GP3_BASE_IOPS.max(500 * size_gib)),
        VolumeType::Io1 => Some(50 * size_gib),
        VolumeType::Io2 => Some(1_000 * size_gib),
        _ => None,
    }
}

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
    let volume_type = volume.volume_type.as_ref();
    if is_root && let Some(hard_disk @ (VolumeType::St1 | VolumeType::Sc1)) = volume_type {
        let message = format!("cannot be {hard_disk} on the root volume; use gp3");
        report.push(CONFLICT.at(&at.field("volumeType"), message));
    }
    let sizes = allowed_size_gib(volume_type);
    if let Some(size) = non_zero(volume.volume_size)
        && !sizes.contains(&size)
    {
        let message = format!("must be {} GiB for this type, not {size}", between(&sizes));
        report.push(OUT_OF_RANGE.at(&at.field("volumeSize"), message));
    }
    check_iops(volume, &at.field("iops"), report);
    check_throughput(volume, &at.field("throughputMib"), report);
    check_kms_key(volume, at, report);
    if volume.delete_on_termination == Some(false) {
        let message = "has no effect: the volume is deleted with its instance; remove it";
        report.push(NO_EFFECT.at(&at.field("deleteOnTermination"), message));
    }
}

/// Returns a number unless it is 0, which counts as unset.
fn non_zero(number: Option<i64>) -> Option<i64> {
    number.filter(|number| *number != 0)
}

fn check_iops(volume: &EbsVolume, at: &Cursor<'_>, report: &mut Report) {
    use VolumeType::{Io1, Io2, Io2a, Unknown};
    match (&volume.volume_type, non_zero(volume.iops)) {
        // An unknown type has a finding of its own.
        (Some(Unknown(name)), _) if !name.as_str().is_empty() => {}
        (Some(volume_type @ (Io1 | Io2 | Io2a)), None) => {
            let allowed = between(&allowed_iops(volume_type));
            let message = format!("is required for {volume_type}; set it {allowed}");
            report.push(REQUIRED.at(at, message));
        }
        (Some(volume_type), Some(iops)) if volume_type.takes_iops() => {
            check_iops_limits(iops, volume_type, volume.volume_size, at, report);
        }
        // Upstream never sends `iops` for the other types, so such a machine runs.
        (_, Some(_)) => {
            let message = "has no effect for this volumeType; remove it, or use gp3, io1 or io2";
            report.push(NO_EFFECT.at(at, message));
        }
        (_, None) => {}
    }
}

fn check_iops_limits(
    iops: i64,
    volume_type: &VolumeType,
    size_gib: Option<i64>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let allowed = allowed_iops(volume_type);
    let min = *allowed.start();
    if matches!(volume_type, VolumeType::Gp3 | VolumeType::Gp3a) && (1..min).contains(&iops) {
        // EC2 documents this as too low, but is reported to raise it.
        let message = format!("is below the {min} that every {volume_type} volume has; remove it");
        report.push(warning(Reason::Invalid, "out-of-range").at(at, message));
    } else if !allowed.contains(&iops) {
        let message = format!("must be {} for {volume_type}, not {iops}", between(&allowed));
        report.push(OUT_OF_RANGE.at(at, message));
    } else if let Some(size_gib) = size_gib
        && allowed_size_gib(Some(volume_type)).contains(&size_gib)
        && let Some(max) = max_iops_for_size(volume_type, size_gib)
        && iops > max
    {
        let message = format!("can be at most {max} at this size; lower it, or raise volumeSize");
        report.push(VOLUME_RATIO.at(at, message));
    }
}

fn check_throughput(volume: &EbsVolume, at: &Cursor<'_>, report: &mut Report) {
    let Some(throughput) = volume.throughput_mib else { return };
    match &volume.volume_type {
        Some(VolumeType::Gp3) => check_gp3_throughput(throughput, volume.iops, at, report),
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

fn check_gp3_throughput(throughput: i32, iops: Option<i64>, at: &Cursor<'_>, report: &mut Report) {
    if !GP3_THROUGHPUT_MIB.contains(&throughput) {
        let message = format!("must be {}, not {throughput}", between(&GP3_THROUGHPUT_MIB));
        report.push(OUT_OF_RANGE.at(at, message));
        return;
    }
    let needed_iops = i64::from(throughput) * GP3_IOPS_PER_MIB;
    if needed_iops <= GP3_BASE_IOPS {
        return;
    }
    let rule = match non_zero(iops) {
        Some(iops) if iops >= needed_iops => return,
        Some(_) => VOLUME_RATIO,
        // This is only a warning, since the image may give the volume more than the base.
        None => warning(Reason::Invalid, "volume-ratio"),
    };
    report.push(rule.at(at, format!("needs {needed_iops} IOPS; raise iops, or lower this")));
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
