//! Checks the disk that a VM boots from. Its encryption is checked in `security`.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::azure::{
    AzureMachineProviderSpec as Spec, CachingType, EphemeralStorageLocation, OsDisk, OsType,
    StorageAccountType,
};

use super::disk_types::{check_known, check_storage_type};
use crate::Report;
use crate::codes::{CONFLICT, REQUIRED, UNKNOWN_VALUE, UNKNOWN_VALUE_WARNING};

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let Some(disk) = &spec.os_disk else {
        let message = "is required, and has no default; set it to a size such as 128";
        report.push(REQUIRED.at(&at.field("diskSizeGB"), message));
        return;
    };
    check_os_type(&disk.os_type, &at.field("osType"), report);
    check_ephemeral_caching(disk, &at.field("cachingType"), report);
    if let Some(managed) = &disk.managed_disk {
        let at_managed = at.field("managedDisk");
        let at = &at_managed.field("storageAccountType");
        check_storage_type(&managed.storage_account_type, at, report);
        if managed.storage_account_type == Some(StorageAccountType::UltraSsdLrs) {
            let message = "can be UltraSSD_LRS only on a data disk; use Premium_LRS, for example";
            report.push(UNKNOWN_VALUE.at(at, message));
        }
    }
}

fn check_os_type(os_type: &Option<OsType>, at: &Cursor<'_>, report: &mut Report) {
    check_known(os_type.as_ref(), OsType::ALL, UNKNOWN_VALUE, at, report);
    if non_empty(os_type).is_some_and(|name| name.eq_ignore_ascii_case("Windows"))
        && *os_type != Some(OsType::Windows)
    {
        let message = "makes OpenShift's provider set the VM up for Linux; spell it `Windows`";
        report.push(UNKNOWN_VALUE_WARNING.at(at, message));
    }
}

fn check_ephemeral_caching(disk: &OsDisk, at: &Cursor<'_>, report: &mut Report) {
    if let Some(settings) = &disk.disk_settings
        && settings.ephemeral_storage_location == Some(EphemeralStorageLocation::Local)
        && disk.caching_type != Some(CachingType::ReadOnly)
        && !report.has_error_on(at)
    {
        report.push(CONFLICT.at(at, "must be ReadOnly for an ephemeral disk; set it to that"));
    }
}
