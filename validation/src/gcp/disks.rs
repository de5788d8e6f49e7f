//! Checks an instance's disks, and that it can boot from the first.

use std::ops::RangeInclusive;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::{Disk, DiskType, GcpMachineProviderSpec as Spec};

use super::written::items_as_written;
use crate::codes::{NO_EFFECT, OUT_OF_RANGE, Rule, UNKNOWN_VALUE, WRONG_TYPE, error, warning};
use crate::lists::{indexed, items};
use crate::{Reason, Report};

const BOOT_DISK: Rule = error(Reason::Invalid, "boot-disk");
const BOOT_DISK_WARNING: Rule = warning(Reason::Invalid, "boot-disk");

const SIZE_GB: RangeInclusive<i64> = 16..=65_536;

pub(super) fn check(spec: &Spec, at_spec: &Cursor<'_>, report: &mut Report) {
    let at = &at_spec.field("disks");
    if items(&spec.disks).contains(&Disk::default()) {
        check_null_items(spec, at, report);
    }
    for (index, disk) in indexed(&spec.disks) {
        let at = &at.index(index);
        check_size(disk, &at.field("sizeGb"), report);
        check_type(disk, &at.field("type"), report);
        check_encryption_key(disk, &at.field("encryptionKey"), report);
    }
    check_boot_disk(spec, at, report);
}

/// Refuses a `null` among the disks, on which upstream's webhook panics.
fn check_null_items(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    for (index, item) in items_as_written(spec, "disks").iter().enumerate() {
        if item.is_null() {
            let message = "must be a mapping, not null; describe the disk, or remove the item";
            report.push(WRONG_TYPE.at(&at.index(index), message));
        }
    }
}

fn check_size(disk: &Disk, at: &Cursor<'_>, report: &mut Report) {
    if let Some(size) = disk.size_gb
        && size != 0
        && !SIZE_GB.contains(&size)
    {
        let (least, most) = SIZE_GB.into_inner();
        let message = format!("must be from {least} to {most} by OpenShift's rule, not {size}");
        report.push(OUT_OF_RANGE.at(at, message));
    }
}

fn check_type(disk: &Disk, at: &Cursor<'_>, report: &mut Report) {
    let Some(disk_type) = &disk.type_ else { return };
    let name = disk_type.as_str();
    if disk_type.is_known() || name.is_empty() || is_placeholder(name) {
        return;
    }
    let admitted: Vec<&str> = DiskType::ALL.iter().map(DiskType::as_str).collect();
    let message = format!(
        "{} is refused by OpenShift, even if Compute Engine has it; use one of {}",
        quote(name),
        admitted.join(", ")
    );
    report.push(UNKNOWN_VALUE.at(at, message));
}

fn check_encryption_key(disk: &Disk, at: &Cursor<'_>, report: &mut Report) {
    if let Some(key) = &disk.encryption_key
        && key.kms_key.is_none()
        && non_empty(&key.kms_key_service_account).is_some()
    {
        let message = "has no kmsKey, so a key of Google's encrypts the disk; set kmsKey";
        report.push(NO_EFFECT.at(at, message));
    }
}

/// Checks that the first disk, and no other, is the boot disk.
fn check_boot_disk(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    // An empty list gets a boot disk by default.
    let Some(first) = items(&spec.disks).first() else { return };
    let is_boot = |disk: &Disk| disk.boot == Some(true);

    for (index, disk) in indexed(&spec.disks).skip(1) {
        if is_boot(disk) {
            let message = "can be true only on the first disk; move the disk there, or unset boot";
            report.push(BOOT_DISK.at(&at.index(index).field("boot"), message));
        }
    }
    if !items(&spec.disks).iter().any(is_boot) {
        let rule = if provider_inspects_boot_image(spec) { BOOT_DISK } else { BOOT_DISK_WARNING };
        report.push(rule.at(at, "has no boot disk; set `boot: true` on the first"));
    }

    if is_boot(first)
        && let Some(image) = non_empty(&first.image)
        && provider_inspects_boot_image(spec)
        && !provider_can_parse(image)
        && !is_placeholder(image)
    {
        let message = format!(
            "{} is a path that OpenShift's provider cannot read; write it as \
             `projects/PROJECT/global/images/NAME`",
            quote(image)
        );
        report.push(BOOT_DISK.at(&at.index(0).field("image"), message));
    }
}

/// Returns whether upstream's provider looks up the boot image, to see whether it supports UEFI.
/// It does so unless `shieldedInstanceConfig` sets something.
fn provider_inspects_boot_image(spec: &Spec) -> bool {
    let Some(config) = &spec.shielded_instance_config else { return true };
    [&config.secure_boot, &config.virtualized_trusted_platform_module, &config.integrity_monitoring]
        .into_iter()
        .flatten()
        .all(|policy| policy.as_str().is_empty())
}

/// Returns whether `image` is a bare name, or has a path from `projects/` to an image or a family.
fn provider_can_parse(image: &str) -> bool {
    let Some((_, path)) = image.split_once("projects/") else { return !image.contains('/') };
    let mut segments = path.split('/').skip(1);
    let after_project: [Option<&str>; 4] = std::array::from_fn(|_| segments.next());
    matches!(
        after_project,
        [Some("global"), Some("images"), Some(_), _] | [_, Some("images"), Some("family"), Some(_)]
    )
}
