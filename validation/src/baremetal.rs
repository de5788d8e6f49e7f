//! Checks a `BareMetalMachineProviderSpec`.
//!
//! Upstream's webhook has no rules for bare metal. These are what its provider refuses when it
//! looks for a host.

use machine_api_support::names::{is_label_key, is_label_value};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::baremetal::{
    BareMetalMachineProviderSpec as Spec, HostSelector, HostSelectorOperator as Operator,
    HostSelectorRequirement,
};

use crate::codes::{REQUIRED, Rule, UNKNOWN_VALUE, UNSET, error};
use crate::lists::{indexed, items};
use crate::machine_context::MachineContext;
use crate::metadata::LABEL_FORM;
use crate::platform_rules::{ExpectedType, PlatformRules};
use crate::{Context, Reason, Report};

const HOST_SELECTOR: Rule = error(Reason::Invalid, "host-selector");

const EXPECTED_TYPE: ExpectedType =
    ExpectedType { kind: Spec::KIND, api_version: Spec::API_VERSION, other_api_versions: &[] };

impl PlatformRules for Spec {
    // Upstream has no defaults for bare metal.
    fn fill_spec_defaults(&mut self, _: &Context) {}

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        EXPECTED_TYPE.check(self.kind.as_deref(), self.api_version.as_deref(), machine, at, report);
        check_image(self, &at.field("image"), report);
        if self.user_data.as_ref().and_then(|secret| non_empty(&secret.name)).is_none() {
            let message = "names no Secret, so the host joins no cluster; name one";
            report.push(UNSET.at(&at.field("userData"), message));
        }
        if let Some(selector) = &self.host_selector {
            check_host_selector(selector, &at.field("hostSelector"), report);
        }
    }
}

/// Checks that the spec says what to install.
fn check_image(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    if spec.custom_deploy.as_ref().and_then(|deploy| non_empty(&deploy.method)).is_some() {
        return;
    }
    let url = spec.image.as_ref().and_then(|image| non_empty(&image.url));
    let checksum = spec.image.as_ref().and_then(|image| non_empty(&image.checksum));
    let at_field = match (url, checksum) {
        (Some(_), Some(_)) => return,
        (Some(_), None) => &at.field("checksum"),
        (None, Some(_)) => &at.field("url"),
        (None, None) => at,
    };
    let message = "is required; give an image's url and checksum, or set customDeploy.method";
    report.push(REQUIRED.at(at_field, message));
}

fn check_host_selector(selector: &HostSelector, at: &Cursor<'_>, report: &mut Report) {
    let at_labels = &at.field("matchLabels");
    for (key, value) in selector.match_labels.iter().flatten() {
        check_key(key, &at_labels.key(key), report);
        check_value(value, &at_labels.key(key), report);
    }
    let at_expressions = &at.field("matchExpressions");
    for (index, requirement) in indexed(&selector.match_expressions) {
        check_requirement(requirement, &at_expressions.index(index), report);
    }
}

fn check_requirement(requirement: &HostSelectorRequirement, at: &Cursor<'_>, report: &mut Report) {
    if let Some(key) = non_empty(&requirement.key) {
        check_key(key, &at.field("key"), report);
    }
    let at_values = &at.field("values");
    for (index, value) in indexed(&requirement.values) {
        check_value(value, &at_values.index(index), report);
    }

    let Some(written) = non_empty(&requirement.operator) else { return };
    let values = items(&requirement.values);
    let is_number = |value: &String| value.parse::<i64>().is_ok() || is_placeholder(value);
    let needed = match Operator::from(written.to_lowercase().as_str()) {
        Operator::In | Operator::NotIn if values.is_empty() => "at least one value",
        Operator::Equals | Operator::DoubleEquals | Operator::NotEquals if values.len() != 1 => {
            "exactly one value"
        }
        Operator::Exists | Operator::DoesNotExist if !values.is_empty() => "no values",
        Operator::GreaterThan | Operator::LessThan
            if values.len() != 1 || !values.iter().all(is_number) =>
        {
            "exactly one whole number"
        }
        operator if !operator.is_known() && !is_placeholder(written) => {
            let message = format!(
                "{} is not supported; use one of in, notin, exists, gt, lt, =, == and !=, or `!` \
                 for a label that is absent",
                quote(written)
            );
            report.push(UNKNOWN_VALUE.at(&at.field("operator"), message));
            return;
        }
        _ => return,
    };
    let message = format!("must have {needed} with the operator {}", quote(written));
    report.push(HOST_SELECTOR.at(at_values, message));
}

fn check_key(key: &str, at: &Cursor<'_>, report: &mut Report) {
    if !is_label_key(key) && !is_placeholder(key) {
        let message = format!("{} is not a label's key, whose name has {LABEL_FORM}", quote(key));
        report.push(HOST_SELECTOR.at(at, message));
    }
}

fn check_value(value: &str, at: &Cursor<'_>, report: &mut Report) {
    if !is_label_value(value) && !is_placeholder(value) {
        let message = format!("{} is not a label's value, which has {LABEL_FORM}", quote(value));
        report.push(HOST_SELECTOR.at(at, message));
    }
}
