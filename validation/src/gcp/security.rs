//! Checks the instance's service account, its Shielded VM features and confidential computing.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::{
    ConfidentialCompute, GcpMachineProviderSpec as Spec, ServiceAccount, ShieldedInstanceConfig,
    ShieldedPolicy,
};

use crate::codes::{CONFLICT, REQUIRED, UNSET, error};
use crate::lists::items;
use crate::{Reason, Report};

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    check_service_accounts(items(&spec.service_accounts), &at.field("serviceAccounts"), report);
    if let Some(config) = &spec.shielded_instance_config {
        check_monitoring_has_tpm(config, &at.field("shieldedInstanceConfig"), report);
    }
    check_confidential_series(spec, &at.field("machineType"), report);
}

fn check_service_accounts(accounts: &[ServiceAccount], at: &Cursor<'_>, report: &mut Report) {
    match accounts {
        [] => {
            let message = "names no account, so the node may be unable to join; add one";
            report.push(UNSET.at(at, message));
        }
        [account] => {
            if items(&account.scopes).is_empty() {
                let message = "is required by OpenShift; add a scope, such as \
                               https://www.googleapis.com/auth/cloud-platform";
                report.push(REQUIRED.at(&at.index(0).field("scopes"), message));
            }
        }
        several => {
            let message =
                format!("has {} items, and an instance has one account; keep one", several.len());
            report.push(error(Reason::TooMany, "length").at(at, message));
        }
    }
}

fn check_monitoring_has_tpm(config: &ShieldedInstanceConfig, at: &Cursor<'_>, report: &mut Report) {
    if config.virtualized_trusted_platform_module != Some(ShieldedPolicy::Disabled)
        || config.integrity_monitoring == Some(ShieldedPolicy::Disabled)
        || report.has_error_on(&at.field("integrityMonitoring"))
    {
        return;
    }
    let message = "is needed by integrityMonitoring, which is on by default; enable this, or set \
                   integrityMonitoring to Disabled";
    report.push(CONFLICT.at(&at.field("virtualizedTrustedPlatformModule"), message));
}

/// Checks the machine type against the series that upstream's webhook lists for each method.
///
/// An unset type is refused too, since no architecture's default is in any of those series.
fn check_confidential_series(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let Some(policy) = &spec.confidential_compute else { return };
    let admitted: &[&str] = match policy {
        ConfidentialCompute::Enabled | ConfidentialCompute::AmdSev => &["n2d", "c2d", "c3d"],
        ConfidentialCompute::AmdSevSnp => &["n2d"],
        ConfidentialCompute::IntelTdx => &["c3"],
        _ => return,
    };
    let machine_type = non_empty(&spec.machine_type).unwrap_or_default();
    let series = machine_type.split('-').next().unwrap_or_default();
    if !admitted.contains(&series) && !is_placeholder(machine_type) {
        let message = format!(
            "is not of a series that OpenShift admits with `confidentialCompute: {policy}`; use a \
             type of {}",
            admitted.join(" or ")
        );
        report.push(CONFLICT.at(at, message));
    }
}
