//! Fills in the defaults that upstream's webhook gives a GCP provider spec.
//!
//! A default that needs the cluster's ID or architecture is skipped if the context lacks that.

use machine_api_support::text::non_empty;
use machine_api_types::Architecture;
use machine_api_types::internal::wire::is_malformed;
use machine_api_types::machine::v1beta1::gcp::{
    Disk, DiskType, GcpMachineProviderSpec as Spec, Gpu, NetworkInterface,
};
use serde_json::Value;

use super::written::items_as_written;
use crate::Context;
use crate::defaults::{set_default, set_default_string};
use crate::lists::items;

const CREDENTIALS_SECRET: &str = "gcp-cloud-credentials";
pub(super) const WORKER_USER_DATA: &str = "worker-user-data";
const BOOT_DISK_SIZE_GB: i64 = 128;

const AMD64_MACHINE_TYPE: &str = "n1-standard-4";
const ARM64_MACHINE_TYPE: &str = "t2a-standard-4";
const AMD64_IMAGE: &str =
    "projects/rhcos-cloud/global/images/rhcos-414-92-202307070025-0-gcp-x86-64";
const ARM64_IMAGE: &str =
    "projects/rhcos-cloud/global/images/rhcos-414-92-202307070025-0-gcp-aarch64";

pub(super) fn fill_defaults(spec: &mut Spec, context: &Context) {
    set_default(spec, "userDataSecret", |it| &mut it.user_data_secret, || WORKER_USER_DATA.into());
    let credentials = || CREDENTIALS_SECRET.into();
    set_default(spec, "credentialsSecret", |it| &mut it.credentials_secret, credentials);

    let mut boot_image = None;
    if let Some(architecture) = context.architecture {
        // Upstream gives every other architecture the defaults of amd64.
        let (machine_type, image) = match architecture {
            Architecture::Arm64 => (ARM64_MACHINE_TYPE, ARM64_IMAGE),
            _ => (AMD64_MACHINE_TYPE, AMD64_IMAGE),
        };
        set_default_string(spec, "machineType", |it| &mut it.machine_type, machine_type);
        add_boot_disk(spec);
        boot_image = Some(image);
    }
    fill_disks(spec, boot_image);
    fill_gpu_count(spec);

    if let Some(cluster_id) = non_empty(&context.cluster_id) {
        fill_network(spec, cluster_id);
    }
}

/// Gives a spec without disks a boot disk, whose type and image `fill_disks` then sets.
fn add_boot_disk(spec: &mut Spec) {
    if items(&spec.disks).is_empty() && !is_malformed(spec, &["disks"]) {
        let disk = Disk::default().with_boot(true).with_auto_delete(true);
        spec.disks = Some(vec![disk.with_size_gb(BOOT_DISK_SIZE_GB)]);
    }
}

fn fill_disks(spec: &mut Spec, boot_image: Option<&str>) {
    if items(&spec.disks).contains(&Disk::default()) && !has_only_mappings(spec, "disks") {
        return;
    }
    for disk in spec.disks.iter_mut().flatten() {
        disk.type_.take_if(|disk_type| disk_type.as_str().is_empty());
        set_default(disk, "type", |it| &mut it.type_, || DiskType::PdStandard);
        if disk.boot == Some(true)
            && let Some(image) = boot_image
        {
            set_default_string(disk, "image", |it| &mut it.image, image);
        }
    }
}

/// Sets the count of the first item of `gpus`. Any further item is refused.
fn fill_gpu_count(spec: &mut Spec) {
    if items(&spec.gpus).contains(&Gpu::default()) && !has_only_mappings(spec, "gpus") {
        return;
    }
    if let Some(gpu) = spec.gpus.as_mut().and_then(|gpus| gpus.first_mut()) {
        gpu.count.take_if(|count| *count == 0);
        set_default(gpu, "count", |it| &mut it.count, || 1);
    }
}

/// Fills in the network, subnet and network tag that the installer makes for workers.
fn fill_network(spec: &mut Spec, cluster_id: &str) {
    if items(&spec.network_interfaces).is_empty() && !is_malformed(spec, &["networkInterfaces"]) {
        let interface = NetworkInterface::default()
            .with_network(format!("{cluster_id}-network"))
            .with_subnetwork(format!("{cluster_id}-worker-subnet"));
        spec.network_interfaces = Some(vec![interface]);
    }
    if items(&spec.tags).is_empty() && !is_malformed(spec, &["tags"]) {
        spec.tags = Some(vec![format!("{cluster_id}-worker")]);
    }
}

/// Returns whether each item of a list is a mapping. A default would hide any other item from
/// validation, by overwriting it.
fn has_only_mappings(spec: &Spec, wire_name: &str) -> bool {
    items_as_written(spec, wire_name).iter().all(Value::is_object)
}
