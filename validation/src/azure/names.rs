//! Checks the length of the names that the provider makes from the machine's: those of the VM, its
//! public IP and its data disks.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::azure::{AzureMachineProviderSpec as Spec, OsType};

use crate::codes::{LENGTH, Rule, error};
use crate::lists::indexed;
use crate::machine_context::MachineContext;
use crate::paths::NAME;
use crate::{Reason, Report};

const NAME_TOO_LONG: Rule = error(Reason::TooLong, "resource-name");

const MAX_LINUX_NAME: usize = 64;
const MAX_WINDOWS_NAME: usize = 15;
const MAX_PUBLIC_IP_NAME: usize = 63;
const MAX_DISK_NAME: usize = 80;

/// Kubernetes names a set's machine with the set's name, a dash and five random characters, and
/// cuts the set's name short to keep that within 63.
const GENERATED_SUFFIX: usize = 6;
const MAX_GENERATED_NAME: usize = 63;

pub(super) fn check(
    spec: &Spec,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let name_length = machine_name_length(machine);
    if let Some(length) = name_length {
        check_vm_name(spec, length, machine, report);
        check_public_ip_name(spec, length, machine, &at.field("publicIP"), report);
    }
    // Even beside an empty name, a suffix can be too long.
    check_disk_names(spec, name_length.unwrap_or(0), &at.field("dataDisks"), report);
}

/// Returns the length of the machine's name or, in a set, of the names that its machines will get.
fn machine_name_length(machine: MachineContext<'_>) -> Option<usize> {
    let is_final = |name: &&str| !name.is_empty() && !is_placeholder(name);
    if let Some(name) = machine.name.filter(is_final) {
        return Some(name.len());
    }
    let set_name = machine.set_name.filter(is_final)?;
    Some((set_name.len() + GENERATED_SUFFIX).min(MAX_GENERATED_NAME))
}

fn check_vm_name(spec: &Spec, length: usize, machine: MachineContext<'_>, report: &mut Report) {
    let os_type = spec.os_disk.as_ref().and_then(|disk| disk.os_type.as_ref());
    let (os, most) = match os_type {
        Some(OsType::Windows) => (OsType::Windows, MAX_WINDOWS_NAME),
        _ => (OsType::Linux, MAX_LINUX_NAME),
    };
    if length <= most || report.has_error_on(&NAME) {
        return;
    }
    let message = if machine.set_name.is_some() {
        format!(
            "gives machines names of {length} characters, and a {os} VM on Azure can have {most}; \
             shorten it to {}",
            most - GENERATED_SUFFIX
        )
    } else {
        format!("has {length} characters, and a {os} VM on Azure can have {most}; shorten it")
    };
    report.push(NAME_TOO_LONG.at(&NAME, message));
}

fn check_public_ip_name(
    spec: &Spec,
    machine_name_length: usize,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // The provider takes the ID from the Infrastructure, and not from the machine's label.
    let Some(cluster_id) = non_empty(&machine.cluster.cluster_id) else { return };
    let length = cluster_id.len() + "-".len() + machine_name_length;
    if spec.public_ip == Some(true) && length > MAX_PUBLIC_IP_NAME {
        let message = format!(
            "would be named for the cluster and the machine with {length} characters, and \
             OpenShift's provider allows {MAX_PUBLIC_IP_NAME}; shorten metadata.name"
        );
        report.push(NAME_TOO_LONG.at(at, message));
    }
}

fn check_disk_names(spec: &Spec, machine_name_length: usize, at: &Cursor<'_>, report: &mut Report) {
    for (index, disk) in indexed(&spec.data_disks) {
        let Some(suffix) = non_empty(&disk.name_suffix) else { continue };
        let length = machine_name_length + "_".len() + suffix.len();
        if length > MAX_DISK_NAME {
            let message = format!(
                "follows the machine's name in a disk name of {length} bytes; shorten one of them \
                 to make that {MAX_DISK_NAME}"
            );
            report.push(LENGTH.at(&at.index(index).field("nameSuffix"), message));
        }
    }
}
