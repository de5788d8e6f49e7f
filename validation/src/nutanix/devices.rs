//! Checks the data disks and the GPUs of a VM.

use std::collections::BTreeMap;

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1::nutanix::{
    AdapterType, DataDisk, DeviceProperties, DeviceType, Gpu, GpuIdentifierType, IdentifierType,
    StorageContainer,
};

use super::{identifier, size};
use crate::Report;
use crate::codes::{CONFLICT, DUPLICATE_WARNING, REQUIRED};
use crate::lists::indexed;

const MIN_DATA_DISK_GIB: i64 = 1;

pub(super) fn check_data_disks(
    disks: &Option<Vec<DataDisk>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, disk) in indexed(disks) {
        let at = at.index(index);
        size::check(&disk.disk_size, MIN_DATA_DISK_GIB, &at.field("diskSize"), report);
        if let Some(device) = &disk.device_properties {
            check_adapter(device, &at.field("deviceProperties").field("adapterType"), report);
        }
        if let Some(config) = &disk.storage_config
            && let Some(container) = &config.storage_container
        {
            let at_config = at.field("storageConfig");
            check_storage_container(container, &at_config.field("storageContainer"), report);
        }
        if let Some(source) = &disk.data_source {
            identifier::check(source, &at.field("dataSource"), report);
        }
    }
    check_disk_addresses(disks, at, report);
}

fn check_adapter(device: &DeviceProperties, at: &Cursor<'_>, report: &mut Report) {
    if is_cd_rom_on_disk_bus(device) {
        report.push(CONFLICT.at(at, "is a bus that takes no CDRom; use IDE or SATA"));
    }
}

fn is_cd_rom_on_disk_bus(device: &DeviceProperties) -> bool {
    use AdapterType::{Pci, Scsi, Spapr};
    device.device_type == Some(DeviceType::CdRom)
        && matches!(device.adapter_type, Some(Scsi | Pci | Spapr))
}

fn check_storage_container(container: &StorageContainer, at: &Cursor<'_>, report: &mut Report) {
    if container.type_ == Some(IdentifierType::Uuid) {
        identifier::check_uuid(&container.uuid, &at.field("uuid"), report);
    } else if non_empty(&container.type_).is_none() {
        report.push(REQUIRED.at(&at.field("type"), "is required; set it to uuid"));
    }
}

/// Warns of a disk whose place on its bus is taken, by the VM itself or by an earlier disk. Neither
/// the webhook nor the controller checks that.
fn check_disk_addresses(disks: &Option<Vec<DataDisk>>, at: &Cursor<'_>, report: &mut Report) {
    let mut first_index_by_address = BTreeMap::new();
    for (index, disk) in indexed(disks) {
        let Some(device) = &disk.device_properties else { continue };
        let Some(adapter) = &device.adapter_type else { continue };
        if !adapter.is_known() || is_cd_rom_on_disk_bus(device) {
            continue;
        }
        let position = device.device_index.unwrap_or(0);
        let first = *first_index_by_address.entry((adapter, position)).or_insert(index);
        let message = match (&device.device_type, adapter, position) {
            (Some(DeviceType::Disk), AdapterType::Scsi, 0)
            | (Some(DeviceType::CdRom), AdapterType::Ide, 0) => {
                format!("is 0, which the VM itself uses on {adapter}; count from 1")
            }
            _ if first != index => {
                format!("is {position}, which item {first} has on {adapter} too; change one")
            }
            _ => continue,
        };
        let at_disk = at.index(index);
        let at_device = at_disk.field("deviceProperties");
        report.push(DUPLICATE_WARNING.at(&at_device.field("deviceIndex"), message));
    }
}

/// Checks that each GPU has the field that its `type` asks for.
pub(super) fn check_gpus(gpus: &Option<Vec<Gpu>>, at: &Cursor<'_>, report: &mut Report) {
    for (index, gpu) in indexed(gpus) {
        let at = at.index(index);
        match gpu.type_ {
            Some(GpuIdentifierType::Name) if non_empty(&gpu.name).is_none() => {
                let message = "is required when type is `Name`; set it, or use the type `DeviceID`";
                report.push(REQUIRED.at(&at.field("name"), message));
            }
            Some(GpuIdentifierType::DeviceId) if gpu.device_id.is_none() => {
                let message = "is required when type is `DeviceID`; set it, or use the type `Name`";
                report.push(REQUIRED.at(&at.field("deviceID"), message));
            }
            _ => {}
        }
    }
}
