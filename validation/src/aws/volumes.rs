//! Block devices, and what EBS allows for each type of volume.

use std::ops::RangeInclusive;

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::{BlockDeviceMapping, EbsVolume, VolumeType};

use crate::finding::{CONFLICT, NO_EFFECT, OUT_OF_RANGE, REQUIRED, error, warning};
use crate::lists::{check_unique, indexed};
use crate::{Reason, Report};
use machine_api_types::internal::check::between;

const ANY_SIZE_GIB: RangeInclusive<i64> = 1..=65_536;
const GP3_THROUGHPUT_MIB: RangeInclusive<i32> = 125..=2_000;
/// What a gp3 volume of any size has.
const GP3_BASE_IOPS: i64 = 3_000;
const GP3_IOPS_PER_MIB: i64 = 4;

fn size_gib(volume_type: Option<&VolumeType>) -> RangeInclusive<i64> {
    match volume_type {
        Some(VolumeType::Gp2) => 1..=16_384,
        Some(VolumeType::Io1) => 4..=16_384,
        Some(VolumeType::Io2 | VolumeType::Io2a) => 4..=65_536,
        Some(VolumeType::St1 | VolumeType::Sc1) => 125..=16_384,
        Some(VolumeType::Standard) => 1..=1_024,
        _ => ANY_SIZE_GIB,
    }
}

fn iops_range(volume_type: &VolumeType) -> RangeInclusive<i64> {
    match volume_type {
        VolumeType::Gp3 => GP3_BASE_IOPS..=80_000,
        VolumeType::Gp3a => 1_000..=80_000,
        VolumeType::Io1 => 100..=64_000,
        _ => 100..=256_000,
    }
}

fn most_iops_for_size(volume_type: &VolumeType, gib: i64) -> Option<i64> {
    match volume_type {
        VolumeType::Gp3 => Some(GP3_BASE_IOPS.max(500 * gib)),
        VolumeType::Io1 => Some(50 * gib),
        VolumeType::Io2 => Some(1_000 * gib),
        _ => None,
    }
}

pub(super) fn check(
    devices: &Option<Vec<BlockDeviceMapping>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_unique(
        devices,
        "deviceName",
        |d| non_empty(&d.device_name).filter(|_| d.has_effect()),
        at,
        report,
    );
    let mut root = None;
    for (index, device) in indexed(devices) {
        let at = &at.index(index);
        if device.is_root() && *root.get_or_insert(index) != index {
            let message = "is required, since an earlier volume without a name is the root one";
            report.push(REQUIRED.at(&at.field("deviceName"), message));
        }
        if device.ebs.is_some()
            && (device.no_device.is_some() || non_empty(&device.virtual_name).is_some())
        {
            let field = if device.no_device.is_some() { "noDevice" } else { "virtualName" };
            report
                .push(NO_EFFECT.at(&at.field(field), "has no effect beside ebs; keep one of them"));
        }
        match &device.ebs {
            Some(volume) => check_volume(volume, root == Some(index), &at.field("ebs"), report),
            None if !device.has_effect() => report.push(NO_EFFECT.at(
                at,
                "has no effect; give it ebs, or a deviceName with virtualName or noDevice",
            )),
            None => {}
        }
    }
}

fn check_volume(volume: &EbsVolume, is_root: bool, at: &Cursor<'_>, report: &mut Report) {
    let volume_type = volume.volume_type.as_ref();
    if is_root && let Some(disk @ (VolumeType::St1 | VolumeType::Sc1)) = volume_type {
        let message = format!("cannot be {disk} on the root volume; use gp3");
        report.push(CONFLICT.at(&at.field("volumeType"), message));
    }
    let allowed = size_gib(volume_type);
    if let Some(size) = volume.volume_size.filter(|size| *size != 0 && !allowed.contains(size)) {
        let message = format!("must be {} GiB for this type, not {size}", between(&allowed));
        report.push(OUT_OF_RANGE.at(&at.field("volumeSize"), message));
    }
    check_iops(
        volume,
        volume.volume_size.filter(|size| allowed.contains(size)),
        &at.field("iops"),
        report,
    );
    check_throughput(volume, &at.field("throughputMib"), report);
    key_needs_encryption(volume, at, report);
    if volume.delete_on_termination == Some(false) {
        let message = "has no effect: the volume is deleted with its instance; remove it";
        report.push(NO_EFFECT.at(&at.field("deleteOnTermination"), message));
    }
}

fn check_iops(volume: &EbsVolume, size: Option<i64>, at: &Cursor<'_>, report: &mut Report) {
    use VolumeType::{Io1, Io2, Io2a, Unknown};
    match (&volume.volume_type, volume.iops.filter(|iops| *iops != 0)) {
        // An unknown type has a finding of its own.
        (Some(Unknown(name)), _) if !name.as_str().is_empty() => {}
        (Some(kind @ (Io1 | Io2 | Io2a)), None) => {
            let message = format!("is required for {kind}; set it {}", between(&iops_range(kind)));
            report.push(REQUIRED.at(at, message));
        }
        (Some(kind), Some(iops)) if kind.takes_iops() => {
            let allowed = iops_range(kind);
            if matches!(kind, VolumeType::Gp3 | VolumeType::Gp3a)
                && (1..*allowed.start()).contains(&iops)
            {
                // EC2 documents this as too low, but is reported to raise it.
                let message = format!(
                    "is below the {} that every {kind} volume has; remove it",
                    allowed.start()
                );
                report.push(warning(Reason::Invalid, "out-of-range").at(at, message));
            } else if !allowed.contains(&iops) {
                let message = format!("must be {} for {kind}, not {iops}", between(&allowed));
                report.push(OUT_OF_RANGE.at(at, message));
            } else if let Some(most) = size.and_then(|gib| most_iops_for_size(kind, gib))
                && iops > most
            {
                let message =
                    format!("can be at most {most} at this size; lower it, or raise volumeSize");
                report.push(error(Reason::Invalid, "volume-ratio").at(at, message));
            }
        }
        // Upstream never sends it for these, so such a machine runs.
        (_, Some(_)) => report.push(
            NO_EFFECT
                .at(at, "has no effect for this volumeType; remove it, or use gp3, io1 or io2"),
        ),
        (_, None) => {}
    }
}

fn check_throughput(volume: &EbsVolume, at: &Cursor<'_>, report: &mut Report) {
    let Some(throughput) = volume.throughput_mib else { return };
    let needed_iops = i64::from(throughput) * GP3_IOPS_PER_MIB;
    let too_few_iops = || format!("needs {needed_iops} IOPS; raise iops, or lower this");
    let finding = match (&volume.volume_type, volume.iops.filter(|iops| *iops != 0)) {
        (None, _) => NO_EFFECT.at(at, "has no effect without `volumeType: gp3`; set that"),
        (Some(VolumeType::Gp3), _) if !GP3_THROUGHPUT_MIB.contains(&throughput) => OUT_OF_RANGE
            .at(at, format!("must be {}, not {throughput}", between(&GP3_THROUGHPUT_MIB))),
        (Some(VolumeType::Gp3), Some(iops)) if iops.max(GP3_BASE_IOPS) < needed_iops => {
            error(Reason::Invalid, "volume-ratio").at(at, too_few_iops())
        }
        // Not certain: the image may give the volume more than the base.
        (Some(VolumeType::Gp3), None) if GP3_BASE_IOPS < needed_iops => {
            warning(Reason::Invalid, "volume-ratio").at(at, too_few_iops())
        }
        (Some(VolumeType::Gp3), _) => return,
        (Some(VolumeType::Gp3a), _) => warning(Reason::Invalid, "throughput-without-gp3")
            .at(at, "works on gp3a, but OpenShift's own webhook refuses it on any type but gp3"),
        (Some(_), _) => error(Reason::Invalid, "throughput-without-gp3")
            .at(at, "is only for gp3 volumes; remove it, or set `volumeType: gp3`"),
    };
    report.push(finding);
}

fn key_needs_encryption(volume: &EbsVolume, at: &Cursor<'_>, report: &mut Report) {
    let (at_key, at_encrypted) = (&at.field("kmsKey"), &at.field("encrypted"));
    if volume.kms_key.as_ref().is_some_and(|key| !key.effective_filters().is_empty()) {
        report.push(NO_EFFECT.at(&at_key.field("filters"), "has no effect; use id or arn"));
    }
    let rule = match (volume.kms_key_id(), volume.encrypted) {
        (Some(_), Some(false)) => error(Reason::Invalid, "key-without-encryption"),
        // Not certain: the account may encrypt by default.
        (Some(_), None) => warning(Reason::Invalid, "key-without-encryption"),
        _ => return,
    };
    report.push(rule.at(at_encrypted, "must be true beside kmsKey; set it, or remove the key"));
}
