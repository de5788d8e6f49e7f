//! Checks a volume against what EBS allows for its type.

use std::ops::RangeInclusive;

use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::between;
use machine_api_types::machine::v1beta1::aws::VolumeType;

use crate::codes::{CONFLICT, NO_EFFECT, OUT_OF_RANGE, REQUIRED, Rule, error, warning};
use crate::{Reason, Report};

const VOLUME_RATIO: Rule = error(Reason::Invalid, "volume-ratio");

const GP3_THROUGHPUT_MIB: RangeInclusive<i64> = 125..=2_000;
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

/// Describes an EBS volume. A size or IOPS of 0 counts as unset.
pub(crate) struct Volume<'a> {
    pub(crate) is_root: bool,
    pub(crate) volume_type: Option<&'a VolumeType>,
    pub(crate) size_gib: Option<i64>,
    pub(crate) iops: Option<i64>,
    pub(crate) throughput_mib: Option<i64>,
}

/// Holds an API's names for those fields of a volume that the two APIs name differently.
pub(crate) struct FieldNames {
    pub(crate) volume_type: &'static str,
    pub(crate) size: &'static str,
    pub(crate) throughput: &'static str,
}

/// Checks the volume at `at`. Each API has its own rule for a throughput on any type but gp3.
pub(crate) fn check(volume: &Volume<'_>, names: &FieldNames, at: &Cursor<'_>, report: &mut Report) {
    if volume.is_root
        && let Some(hard_disk @ (VolumeType::St1 | VolumeType::Sc1)) = volume.volume_type
    {
        let message = format!("cannot be {hard_disk} on the root volume; use gp3");
        report.push(CONFLICT.at(&at.field(names.volume_type), message));
    }
    let sizes = allowed_size_gib(volume.volume_type);
    if let Some(size) = non_zero(volume.size_gib)
        && !sizes.contains(&size)
    {
        let message = format!("must be {} GiB for this type, not {size}", between(&sizes));
        report.push(OUT_OF_RANGE.at(&at.field(names.size), message));
    }
    check_iops(volume, names, &at.field("iops"), report);
    if let Some(throughput) = volume.throughput_mib
        && volume.volume_type == Some(&VolumeType::Gp3)
    {
        check_gp3_throughput(throughput, volume.iops, &at.field(names.throughput), report);
    }
}

/// Returns a number unless it is 0, which counts as unset.
fn non_zero(number: Option<i64>) -> Option<i64> {
    number.filter(|number| *number != 0)
}

fn check_iops(volume: &Volume<'_>, names: &FieldNames, at: &Cursor<'_>, report: &mut Report) {
    use VolumeType::{Io1, Io2, Io2a, Unknown};
    match (volume.volume_type, non_zero(volume.iops)) {
        // An unknown type has a finding of its own.
        (Some(Unknown(name)), _) if !name.as_str().is_empty() => {}
        (Some(volume_type @ (Io1 | Io2 | Io2a)), None) => {
            let allowed = between(&allowed_iops(volume_type));
            let message = format!("is required for {volume_type}; set it {allowed}");
            report.push(REQUIRED.at(at, message));
        }
        (Some(volume_type), Some(iops)) if volume_type.takes_iops() => {
            check_iops_limits(iops, volume_type, volume.size_gib, names, at, report);
        }
        // OpenShift never sends `iops` for the other types, and EC2 is not certain to refuse it.
        (_, Some(_)) => {
            let message = format!(
                "has no effect for this {}; remove it, or use gp3, io1 or io2",
                names.volume_type
            );
            report.push(NO_EFFECT.at(at, message));
        }
        (_, None) => {}
    }
}

fn check_iops_limits(
    iops: i64,
    volume_type: &VolumeType,
    size_gib: Option<i64>,
    names: &FieldNames,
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
        let message =
            format!("can be at most {max} at this size; lower it, or raise {}", names.size);
        report.push(VOLUME_RATIO.at(at, message));
    }
}

fn check_gp3_throughput(throughput: i64, iops: Option<i64>, at: &Cursor<'_>, report: &mut Report) {
    if !GP3_THROUGHPUT_MIB.contains(&throughput) {
        let message = format!("must be {}, not {throughput}", between(&GP3_THROUGHPUT_MIB));
        report.push(OUT_OF_RANGE.at(at, message));
        return;
    }
    let needed_iops = throughput * GP3_IOPS_PER_MIB;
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
