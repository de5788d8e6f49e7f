//! Checks when Compute Engine may stop, move or restart the instance.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::{
    ConfidentialCompute, GcpMachineProviderSpec as Spec, HostMaintenance, ProvisioningModel,
    RestartPolicy,
};

use super::gpus::has_built_in_gpus;
use crate::codes::{CONFLICT, REQUIRED, UNKNOWN_VALUE, UNSET, warning};
use crate::lists::items;
use crate::{Reason, Report};

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    check_provisioning_model(spec, &at.field("provisioningModel"), report);

    let at_maintenance = &at.field("onHostMaintenance");
    match &spec.on_host_maintenance {
        Some(HostMaintenance::Migrate) => check_can_migrate(spec, at_maintenance, report),
        Some(other) if !other.as_str().is_empty() => {}
        _ => check_unset_maintenance(spec, at_maintenance, report),
    }

    if spec.restart_policy == Some(RestartPolicy::Always) && (is_preemptible(spec) || is_spot(spec))
    {
        let message = "cannot be Always on a preemptible or Spot instance; use Never, or remove it";
        report.push(CONFLICT.at(&at.field("restartPolicy"), message));
    }
}

fn check_provisioning_model(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let Some(model) = &spec.provisioning_model else { return };
    // Unlike in the spec's other enums, upstream does not read an empty value as unset.
    if !model.is_known() && !is_placeholder(model.as_str()) {
        let message = format!(
            "{} is refused by OpenShift; use `Spot`, or remove the field for a standard instance",
            quote(model.as_str())
        );
        report.push(UNKNOWN_VALUE.at(at, message));
    } else if is_spot(spec) && is_preemptible(spec) {
        let message = "cannot be set beside `preemptible: true` on OpenShift; remove one of them";
        report.push(CONFLICT.at(at, message));
    }
}

/// Checks `onHostMaintenance: Migrate` against what keeps an instance on its host.
fn check_can_migrate(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let has_gpus = !items(&spec.gpus).is_empty()
        || non_empty(&spec.machine_type).is_some_and(has_built_in_gpus);
    if is_confidential(spec) {
        let message = "cannot be Migrate with confidentialCompute on OpenShift; use Terminate";
        report.push(CONFLICT.at(at, message));
    } else if has_gpus {
        report.push(CONFLICT.at(at, "cannot be Migrate on an instance with GPUs; use Terminate"));
    } else if is_preemptible(spec) {
        report.push(CONFLICT.at(at, "cannot be Migrate on a preemptible instance; use Terminate"));
    } else if is_spot(spec) {
        // The Compute API's reference states this rule only for preemptible instances.
        let message = "is Migrate, but a Spot instance is never migrated; use Terminate";
        report.push(warning(Reason::Forbidden, "conflict").at(at, message));
    }
}

fn check_unset_maintenance(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    if is_confidential(spec) {
        let message = "is required by OpenShift with confidentialCompute; set it to Terminate";
        report.push(REQUIRED.at(at, message));
    } else if !items(&spec.gpus).is_empty() && !is_preemptible(spec) && !is_spot(spec) {
        let message = "is unset, and an instance with GPUs cannot migrate; set it to Terminate";
        report.push(UNSET.at(at, message));
    }
}

fn is_preemptible(spec: &Spec) -> bool {
    spec.preemptible == Some(true)
}

fn is_spot(spec: &Spec) -> bool {
    spec.provisioning_model == Some(ProvisioningModel::Spot)
}

fn is_confidential(spec: &Spec) -> bool {
    let Some(policy) = &spec.confidential_compute else { return false };
    policy.is_known() && *policy != ConfidentialCompute::Disabled
}
