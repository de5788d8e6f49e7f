//! The spec's own type, and the instance's type, processor, interface and Secrets.

use super::Config;
use super::defaults::USER_DATA_SECRET;
use crate::finding::{UNKNOWN_VALUE, UNSET, error, warning};
use crate::machine::{Surroundings, check_type_meta};
use crate::{Reason, Report};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

const API_VERSIONS: [&str; 4] = [
    Config::API_VERSION,
    "awsproviderconfig.openshift.io/v1beta1",
    "machine.openshift.io/v1",
    "awsproviderconfig.openshift.io/v1",
];

pub(super) fn check(
    config: &Config,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_type_meta(
        (&config.api_version, &config.kind),
        (&API_VERSIONS, Config::KIND),
        machine,
        at,
        report,
    );
    instance_type_is_plausible(config, at, report);
    cpu_options_set_something(config, &at.field("cpuOptions"), report);
    interface_is_the_primary_one(config, at, report);
    secrets_suit_the_machine(config, machine, at, report);
}

/// EC2 adds types all the time, so only the provider can ask it for certain.
fn instance_type_is_plausible(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let Some(instance_type) = non_empty(&config.instance_type) else { return };
    let at = &at.field("instanceType");
    let is_usual = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
    if !instance_type.contains('.') || !instance_type.bytes().all(is_usual) {
        // A placeholder has its own warning.
        if !is_placeholder(instance_type) {
            let message = format!("{} is not a type like `m6i.large`", quote(instance_type));
            report.push(warning(Reason::Invalid, "instance-type").at(at, message));
        }
    } else if config.uses_efa() && is_too_small_for_efa(instance_type) {
        let message = format!(
            "{} is too small to have EFA; use a type such as c5n.18xlarge",
            quote(instance_type)
        );
        report.push(warning(Reason::Invalid, "instance-type").at(at, message));
    }
}

/// EFA comes only with the largest sizes of a family, and never with a burstable one.
fn is_too_small_for_efa(instance_type: &str) -> bool {
    let size = instance_type.rsplit('.').next().unwrap_or_default();
    matches!(instance_type.as_bytes(), [b't', b'0'..=b'9', ..])
        || matches!(size, "nano" | "micro" | "small" | "medium" | "large" | "xlarge")
}

fn cpu_options_set_something(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let Some(options) = &config.cpu_options else { return };
    match options.confidential_compute.as_ref().map(|policy| policy.as_str()) {
        None => report.push(
            error(Reason::Invalid, "empty-block")
                .at(at, "sets nothing; set confidentialCompute, or remove it"),
        ),
        // The one enum here whose empty value upstream does not read as unset.
        Some("") => report.push(
            UNKNOWN_VALUE.at(&at.field("confidentialCompute"), "is empty; remove cpuOptions"),
        ),
        Some(_) => {}
    }
}

fn interface_is_the_primary_one(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if config.device_index.is_some_and(|index| index != 0) {
        report.push(warning(Reason::Invalid, "device-index").at(
            &at.field("deviceIndex"),
            "leaves the instance without a primary interface, which EC2 expects; use 0",
        ));
    }
}

fn secrets_suit_the_machine(
    config: &Config,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if config.credentials_secret.as_ref().is_some_and(|secret| non_empty(&secret.name).is_none()) {
        report.push(UNSET.at(
            &at.field("credentialsSecret").field("name"),
            "is empty; name the Secret, or remove credentialsSecret to get the default one",
        ));
    }
    let user_data = config.user_data_secret.as_ref().and_then(|secret| secret.name.as_deref());
    if user_data == Some(USER_DATA_SECRET) && machine.is_control_plane() {
        report.push(warning(Reason::Invalid, "worker-user-data").at(
            &at.field("userDataSecret").field("name"),
            "would boot a control-plane machine as a worker; use master-user-data",
        ));
    }
}
