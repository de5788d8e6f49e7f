//! Checks the GPUs that a spec attaches, against its machine type.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::{GcpMachineProviderSpec as Spec, GpuType};

use crate::codes::{CONFLICT, UNKNOWN_VALUE, error, warning};
use crate::lists::items;
use crate::{Reason, Report};

/// The GPU of the A2 series, which upstream's webhook refuses in `gpus`.
const A100: &str = "nvidia-tesla-a100";

/// The other GPUs of the A2 and A3 series. Upstream's provider passes these on to Compute Engine.
const OTHER_BUILT_IN_GPUS: &[&str] =
    &["nvidia-a100-80gb", "nvidia-h100-80gb", "nvidia-h100-mega-80gb"];

/// Returns whether the machine type is of a series that upstream knows to come with GPUs.
pub(super) fn has_built_in_gpus(machine_type: &str) -> bool {
    machine_type.starts_with("a2-") || machine_type.starts_with("a3-")
}

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let gpu = match items(&spec.gpus) {
        [] => return,
        [gpu] => gpu,
        several => {
            let message = format!(
                "has {} items, and an instance has one type of GPU; keep one, and set its count",
                several.len()
            );
            report.push(error(Reason::TooMany, "length").at(at, message));
            return;
        }
    };
    let machine_type = non_empty(&spec.machine_type).filter(|name| !is_placeholder(name));
    // Upstream's provider checks nothing on these types, so only its webhook's rule applies.
    let provider_checks = !machine_type.is_some_and(|name| name.starts_with("a3-ultragpu-"));

    if provider_checks
        && let Some(machine_type) = machine_type
        && !machine_type.starts_with("n1-")
    {
        let message = if has_built_in_gpus(machine_type) {
            format!("cannot be added to {}, which has its own; remove gpus", quote(machine_type))
        } else {
            format!(
                "cannot be attached to {} by OpenShift's provider; use an `n1-` machine type, or \
                 remove gpus",
                quote(machine_type)
            )
        };
        report.push(CONFLICT.at(at, message));
    } else if let Some(gpu_type) = &gpu.type_
        && (provider_checks || gpu_type.as_str() == A100)
    {
        check_type(gpu_type, &at.index(0).field("type"), report);
    }
}

fn check_type(gpu_type: &GpuType, at: &Cursor<'_>, report: &mut Report) {
    let name = gpu_type.as_str();
    if gpu_type.is_known() || name.is_empty() || is_placeholder(name) {
        return;
    }
    let built_in = "comes only with an A2 or A3 machine type; use such a type, and remove gpus";
    if name == A100 {
        report.push(UNKNOWN_VALUE.at(at, built_in));
    } else if OTHER_BUILT_IN_GPUS.contains(&name) {
        report.push(warning(Reason::NotSupported, "unknown-value").at(at, built_in));
    } else {
        let known: Vec<&str> = GpuType::ALL.iter().map(GpuType::as_str).collect();
        let message = format!(
            "{} is not a GPU that OpenShift's provider attaches; use one of {}",
            quote(name),
            known.join(", ")
        );
        report.push(UNKNOWN_VALUE.at(at, message));
    }
}
