//! Checks the spec's `kind`, and the instance's type, CPU options, interface and Secrets.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;

use super::defaults::WORKER_USER_DATA;
use crate::codes::{EMPTY_BLOCK, UNKNOWN_VALUE, UNSET, warning};
use crate::machine_context::MachineContext;
use crate::platform_rules::ExpectedType;
use crate::{Reason, Report, ec2};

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
    let instance_type = non_empty(&config.instance_type);
    ec2::instance::check_type(instance_type, config.uses_efa(), &at.field("instanceType"), report);
    check_cpu_options(config, &at.field("cpuOptions"), report);
    check_device_index(config, &at.field("deviceIndex"), report);
    check_secrets(config, machine, at, report);
}

fn check_cpu_options(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let Some(options) = &config.cpu_options else { return };
    let Some(policy) = &options.confidential_compute else {
        let message = "sets nothing; set confidentialCompute, or remove it";
        report.push(EMPTY_BLOCK.at(at, message));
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
