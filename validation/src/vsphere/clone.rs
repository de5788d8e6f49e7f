//! Checks the template, how it is cloned, and the CPUs, memory and boot disk of the clone.

use machine_api_support::text::{non_empty, quote, suggest};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::vsphere::{CloneMode, VSphereMachineProviderSpec as Spec};

use crate::codes::{NO_EFFECT, OUT_OF_RANGE, REQUIRED, Rule, UNSET, warning};
use crate::{Reason, Report};

const CORES_PER_SOCKET: Rule = warning(Reason::Invalid, "cores-per-socket");
const UNDERSIZED: Rule = warning(Reason::Invalid, "undersized");
const UNKNOWN_CLONE_MODE: Rule = warning(Reason::NotSupported, "unknown-value");

// OpenShift's webhook warns of a size below these.
const MIN_CPUS: i64 = 2;
const MIN_MEMORY_MIB: i64 = 2048;
const MIN_DISK_GIB: i64 = 120;

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    if non_empty(&spec.template).is_none() {
        let message = "is required; set it to the name or the path of the template to clone";
        report.push(REQUIRED.at(&at.field("template"), message));
    }
    check_size(spec.num_cpus.map(i64::from), MIN_CPUS, &at.field("numCPUs"), report);
    check_cores_per_socket(spec, &at.field("numCoresPerSocket"), report);
    check_size(spec.memory_mib, MIN_MEMORY_MIB, &at.field("memoryMiB"), report);

    let at_mode = at.field("cloneMode");
    match non_empty(&spec.clone_mode) {
        // Without the mode, nothing can be said of the disk.
        Some(mode) if is_placeholder(mode) => {}
        None if !report.is_empty() && report.has_wrong_type(&at_mode) => {}
        _ if spec.clone_mode == Some(CloneMode::LinkedClone) => {
            check_linked_clone(spec, at, report);
        }
        _ => check_full_clone(spec, at, report),
    }
}

/// Warns of a size that is less than a node needs, or that is left to the template.
fn check_size(size: Option<i64>, minimum: i64, at: &Cursor<'_>, report: &mut Report) {
    let size = size.unwrap_or(0);
    if size == 0 {
        let message =
            format!("is not set, so the VM gets the template's; set it to at least {minimum}");
        report.push(UNSET.at(at, message));
    } else if size < minimum {
        let message = format!("is {size}, with which a node may not start; use at least {minimum}");
        report.push(UNDERSIZED.at(at, message));
    }
}

fn check_cores_per_socket(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let cpus = spec.num_cpus.unwrap_or(0);
    let cores = spec.num_cores_per_socket.unwrap_or(0);
    if cores < 0 || (cores > 0 && cpus > 0 && cpus % cores != 0) {
        let message = format!("is {cores}, which fills no whole sockets; use a divisor of numCPUs");
        report.push(CORES_PER_SOCKET.at(at, message));
    }
}

/// Checks a spec whose `cloneMode` is anything but `linkedClone`.
fn check_full_clone(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    // The controller resizes the template's disk to `diskGiB`, and refuses to shrink it.
    let at_disk = at.field("diskGiB");
    match spec.disk_gib {
        None => {
            let message = format!(
                "is required for a full clone, which cannot be smaller than its template; \
                 set it to at least {MIN_DISK_GIB}"
            );
            report.push(REQUIRED.at(&at_disk, message));
        }
        Some(size) if size <= 0 => {
            let message = format!(
                "is {size}, but a full clone cannot be smaller than its template; \
                 use at least {MIN_DISK_GIB}"
            );
            report.push(OUT_OF_RANGE.at(&at_disk, message));
        }
        Some(size) => check_size(Some(size.into()), MIN_DISK_GIB, &at_disk, report),
    }

    if let Some(mode) = non_empty(&spec.clone_mode)
        && spec.clone_mode != Some(CloneMode::FullClone)
    {
        let advice = match suggest(mode, CloneMode::ALL.iter().map(CloneMode::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "use fullClone or linkedClone".to_owned(),
        };
        let message = format!("{} is no mode, so the VM is a full clone; {advice}", quote(mode));
        report.push(UNKNOWN_CLONE_MODE.at(&at.field("cloneMode"), message));
    } else if non_empty(&spec.snapshot).is_some() {
        let message = "is ignored by a full clone; remove it, or set cloneMode to linkedClone";
        report.push(NO_EFFECT.at(&at.field("snapshot"), message));
    }
}

/// Warns whether `diskGiB` is set or not, as upstream does. A linked clone ignores it, but becomes
/// a full clone if its snapshot is not found, and then needs it.
fn check_linked_clone(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let at_disk = at.field("diskGiB");
    let size = spec.disk_gib.unwrap_or(0);
    if size > 0 {
        check_size(Some(size.into()), MIN_DISK_GIB, &at_disk, report);
        let message = "is linkedClone, so the disk has the template's size and diskGiB is ignored; \
                       use fullClone to get that size";
        report.push(NO_EFFECT.at(&at.field("cloneMode"), message));
    } else {
        let message = format!(
            "gives no size, so the clone fails unless the template has a snapshot; \
             make sure that it does, and that its disk has at least {MIN_DISK_GIB} GiB"
        );
        report.push(UNSET.at(&at_disk, message));
    }
}
