//! Checks a VM's data disks. The length of their names is checked in `names`.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::internal::wire::is_malformed;
use machine_api_types::machine::v1beta1::azure::{
    AzureMachineProviderSpec as Spec, CachingType, DataDisk, FeatureState, StorageAccountType,
};

use super::cloud::{NOT_ON_STACK_HUB, is_stack_hub};
use super::disk_types::{check_known, check_storage_type};
use crate::codes::{CONFLICT, DUPLICATE, UNKNOWN_VALUE, error};
use crate::lists::{check_unique, indexed, items};
use crate::{Context, Reason, Report};

/// The number of logical units of a VM.
const LUNS: usize = 64;

pub(super) fn check(spec: &Spec, cluster: &Context, at_spec: &Cursor<'_>, report: &mut Report) {
    if items(&spec.data_disks).is_empty() {
        return;
    }
    let at = &at_spec.field("dataDisks");
    for (index, disk) in indexed(&spec.data_disks) {
        let at = &at.index(index);
        check_name_suffix(disk, &at.field("nameSuffix"), report);
        check_caching(disk, &at.field("cachingType"), report);
        check_managed_disk(disk, cluster, &at.field("managedDisk"), report);
    }
    check_unique(&spec.data_disks, "nameSuffix", |disk| non_empty(&disk.name_suffix), at, report);
    check_luns(items(&spec.data_disks), at, report);

    if spec.ultra_ssd_capability == Some(FeatureState::Disabled)
        && let Some(index) = items(&spec.data_disks).iter().position(is_ultra)
        && !is_stack_hub(cluster)
    {
        let message = format!("is Disabled, and dataDisks[{index}] is an Ultra disk; remove this");
        report.push(CONFLICT.at(&at_spec.field("ultraSSDCapability"), message));
    }
}

fn is_ultra(disk: &DataDisk) -> bool {
    let storage = disk.managed_disk.as_ref().and_then(|it| it.storage_account_type.as_ref());
    storage == Some(&StorageAccountType::UltraSsdLrs)
}

fn check_name_suffix(disk: &DataDisk, at: &Cursor<'_>, report: &mut Report) {
    let Some(suffix) = non_empty(&disk.name_suffix) else { return };
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    let is_valid = suffix.starts_with(is_alphanumeric)
        && suffix.ends_with(is_alphanumeric)
        && suffix.chars().all(|c| is_alphanumeric(c) || matches!(c, '_' | '.' | '-'));
    if !is_valid && !is_placeholder(suffix) {
        let message = format!(
            "{} cannot end a disk's name; use letters and digits, with `_`, `.` or `-` between them",
            quote(suffix)
        );
        report.push(error(Reason::Invalid, "resource-name").at(at, message));
    }
}

fn check_caching(disk: &DataDisk, at: &Cursor<'_>, report: &mut Report) {
    if !is_ultra(disk) {
        check_known(disk.caching_type.as_ref(), CachingType::ALL, UNKNOWN_VALUE, at, report);
    } else if non_empty(&disk.caching_type).is_some_and(|caching| caching != "None") {
        report.push(CONFLICT.at(at, "must be None for an Ultra disk; remove it"));
    }
}

fn check_managed_disk(disk: &DataDisk, cluster: &Context, at: &Cursor<'_>, report: &mut Report) {
    let Some(managed) = &disk.managed_disk else { return };
    check_storage_type(&managed.storage_account_type, &at.field("storageAccountType"), report);
    if managed.disk_encryption_set.is_some() && is_stack_hub(cluster) {
        let message = "is refused by OpenShift's provider on Azure Stack Hub; remove it";
        report.push(NOT_ON_STACK_HUB.at(&at.field("diskEncryptionSet"), message));
    }
}

/// Refuses each disk whose `lun` an earlier one has. An unset `lun` is 0.
fn check_luns(disks: &[DataDisk], at: &Cursor<'_>, report: &mut Report) {
    let mut first_disk_by_lun = [None; LUNS];
    for (index, disk) in disks.iter().enumerate() {
        // A `lun` that is out of range or no number has its finding already.
        if disk.lun.is_none() && is_malformed(disk, &["lun"]) {
            continue;
        }
        let Ok(lun) = usize::try_from(disk.lun.unwrap_or(0)) else { continue };
        let Some(first_disk) = first_disk_by_lun.get_mut(lun) else { continue };
        let first = *first_disk.get_or_insert(index);
        if first != index {
            let message = format!("is {lun}, as for item {first}; give each disk its own lun");
            report.push(DUPLICATE.at(&at.index(index).field("lun"), message));
        }
    }
}
