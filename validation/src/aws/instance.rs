//! Checks the spec's `kind`, and the instance's type, CPU options, interface and Secrets.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;

use super::defaults::WORKER_USER_DATA;
use crate::codes::{Rule, UNKNOWN_VALUE, UNSET, error, warning};
use crate::machine_context::MachineContext;
use crate::platform_rules::ExpectedType;
use crate::{Reason, Report};

const INSTANCE_TYPE: Rule = warning(Reason::Invalid, "instance-type");

const EXPECTED_TYPE: ExpectedType = ExpectedType {
    kind: Config::KIND,
    api_version: Config::API_VERSION,
    other_api_versions: &[
        "awsproviderconfig.openshift.io/v1beta1",
        "machine.openshift.io/v1",
        "awsproviderconfig.openshift.io/v1",
    ],
};

pub(super) fn check(
    config: &Config,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    EXPECTED_TYPE.check(config.kind.as_deref(), config.api_version.as_deref(), machine, at, report);
    check_instance_type(config, &at.field("instanceType"), report);
    check_cpu_options(config, &at.field("cpuOptions"), report);
    check_device_index(config, &at.field("deviceIndex"), report);
    check_secrets(config, machine, at, report);
}

/// Warns of an instance type that is malformed, or too small for EFA.
///
/// These are not errors: EC2 adds types all the time, so only the provider can ask it for certain.
fn check_instance_type(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let Some(instance_type) = non_empty(&config.instance_type) else { return };
    if !has_instance_type_form(instance_type) {
        // A placeholder has its own warning.
        if !is_placeholder(instance_type) {
            let message = format!("{} is not a type like `m6i.large`", quote(instance_type));
            report.push(INSTANCE_TYPE.at(at, message));
        }
    } else if config.uses_efa() && is_too_small_for_efa(instance_type) {
        let message = format!(
            "{} is too small to have EFA; use a type such as c5n.18xlarge",
            quote(instance_type)
        );
        report.push(INSTANCE_TYPE.at(at, message));
    }
}

fn has_instance_type_form(text: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
    text.contains('.') && text.bytes().all(is_allowed)
}

/// Returns whether a type is sure to lack EFA, which comes only with the largest sizes of a family,
/// and never with a burstable family such as `t3`.
fn is_too_small_for_efa(instance_type: &str) -> bool {
    let Some((family, size)) = instance_type.rsplit_once('.') else { return false };
    let is_burstable = matches!(family.as_bytes(), [b't', b'0'..=b'9', ..]);
    is_burstable || matches!(size, "nano" | "micro" | "small" | "medium" | "large" | "xlarge")
}

fn check_cpu_options(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let Some(options) = &config.cpu_options else { return };
    let Some(policy) = &options.confidential_compute else {
        let message = "sets nothing; set confidentialCompute, or remove it";
        report.push(error(Reason::Invalid, "empty-block").at(at, message));
        return;
    };
    // This is the one enum of the spec whose empty value upstream does not read as unset.
    if policy.as_str().is_empty() {
        let message = "is empty; remove cpuOptions";
        report.push(UNKNOWN_VALUE.at(&at.field("confidentialCompute"), message));
    }
}

fn check_device_index(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if config.device_index.is_some_and(|index| index != 0) {
        let message = "leaves the instance without a primary interface, which EC2 expects; use 0";
        report.push(warning(Reason::Invalid, "device-index").at(at, message));
    }
}

fn check_secrets(
    config: &Config,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(secret) = &config.credentials_secret
        && non_empty(&secret.name).is_none()
    {
        let message =
            "is empty; name the Secret, or remove credentialsSecret to get the default one";
        report.push(UNSET.at(&at.field("credentialsSecret").field("name"), message));
    }
    if let Some(secret) = &config.user_data_secret
        && secret.name.as_deref() == Some(WORKER_USER_DATA)
        && machine.is_control_plane()
    {
        let message = "would boot a control-plane machine as a worker; use master-user-data";
        let rule = warning(Reason::Invalid, "worker-user-data");
        report.push(rule.at(&at.field("userDataSecret").field("name"), message));
    }
}
