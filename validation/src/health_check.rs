//! Defaults and checks a MachineHealthCheck.
//!
//! Upstream has no webhook for this kind. Its errors are declared on its fields, and this file
//! warns of what a cluster admits, and then ignores or does harm with.

use std::collections::{BTreeMap, HashSet};

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{is_placeholder, unknown_value};
use machine_api_types::machine::v1beta1::health_check::{
    MachineHealthCheck, MachineHealthCheckSpec, NodeConditionType, UnhealthyCondition,
};
use machine_api_types::meta::v1::{ConditionStatus, LabelSelector, ObjectMeta};

use crate::codes::{DUPLICATE_WARNING, NO_EFFECT, Rule, UNSET, warning};
use crate::defaults::set_default;
use crate::lists::{check_unique, indexed};
use crate::paths::{METADATA, SPEC, STATUS};
use crate::rules::Rules;
use crate::{Context, Reason, Report, metadata, selector};

const SELECTOR: Cursor<'_> = SPEC.field("selector");
const CONDITIONS: Cursor<'_> = SPEC.field("unhealthyConditions");
const TEMPLATE: Cursor<'_> = SPEC.field("remediationTemplate");

/// The annotation that has a bare-metal host rebooted, and the one value that it can have.
const STRATEGY_ANNOTATION: &str = "machine.openshift.io/remediation-strategy";
const EXTERNAL_STRATEGY: &str = "external-baremetal";

const REMEDIATES_HEALTHY: Rule = warning(Reason::Invalid, "remediates-healthy");
const UNKNOWN_VALUE_WARNING: Rule = warning(Reason::NotSupported, "unknown-value");

impl Rules for MachineHealthCheck {
    fn fill_defaults(&mut self, _: &Context) {
        let Some(spec) = &mut self.spec else { return };
        set_default(spec, "maxUnhealthy", |it| &mut it.max_unhealthy, || "100%".into());
        set_default(spec, "nodeStartupTimeout", |it| &mut it.node_startup_timeout, || "10m".into());
    }

    fn check(&self, _: &Context, report: &mut Report) {
        metadata::check_for_api_server(&self.metadata, report);
        check_strategy(self, report);
        check_selector(self.spec.as_ref().and_then(|spec| spec.selector.as_ref()), report);
        if let Some(spec) = &self.spec {
            check_conditions(spec, report);
            check_max_unhealthy(spec, report);
            check_startup_timeout(spec, report);
            check_template(spec, &self.metadata, report);
        }
        if let Some(status) = &self.status {
            let at = &STATUS.field("conditions");
            check_unique(&status.conditions, "type", |item| item.type_.as_deref(), at, report);
        }
    }

    fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
}

/// Warns of a remediation strategy that the controller passes over.
fn check_strategy(check: &MachineHealthCheck, report: &mut Report) {
    let Some(annotations) = &check.metadata.annotations else { return };
    let Some(strategy) = annotations.get(STRATEGY_ANNOTATION) else { return };
    let at_annotations = METADATA.field("annotations");
    let at = &at_annotations.key(STRATEGY_ANNOTATION);
    if check.spec.as_ref().is_some_and(|spec| spec.remediation_template.is_some()) {
        report.push(NO_EFFECT.at(at, "is ignored beside spec.remediationTemplate; remove one"));
    } else if strategy != EXTERNAL_STRATEGY && !is_placeholder(strategy) {
        let message = format!(
            "{} is ignored, so unhealthy machines are deleted; use `{EXTERNAL_STRATEGY}`",
            quote(strategy)
        );
        report.push(UNKNOWN_VALUE_WARNING.at(at, message));
    }
}

/// Warns of a selector that matches every machine, or that the controller cannot parse.
fn check_selector(selector: Option<&LabelSelector>, report: &mut Report) {
    let Some(selector) = selector.filter(|selector| !selector::is_empty(selector)) else {
        let message = "is empty, so it matches every machine in the namespace, the control \
                       plane's too; add matchLabels";
        report.push(warning(Reason::Required, "empty-selector").at(&SELECTOR, message));
        return;
    };
    let mut faults = Report::default();
    selector::check(selector, &SELECTOR, &mut faults);
    if faults.is_empty() {
        return;
    }
    // An API server stores such a selector, and a placeholder in it already has its warning.
    faults.downgrade_errors(|_| true);
    let reported: HashSet<_> = report.iter().map(|finding| finding.field().clone()).collect();
    for fault in faults {
        if !reported.contains(fault.field()) {
            report.push(fault);
        }
    }
}

fn check_conditions(spec: &MachineHealthCheckSpec, report: &mut Report) {
    let mut first_index_by_state = BTreeMap::new();
    for (index, condition) in indexed(&spec.unhealthy_conditions) {
        let at = &CONDITIONS.index(index);
        check_condition_type(condition, &at.field("type"), report);
        check_condition_status(condition, &at.field("status"), report);
        if condition.timeout.is_none() {
            let message = "is unset, so a machine is remediated the moment that its node \
                           matches; set it, for example to `300s`";
            report.push(UNSET.at(&at.field("timeout"), message));
        }

        let (Some(type_), Some(status)) = (&condition.type_, &condition.status) else { continue };
        let first = *first_index_by_state.entry((type_, status)).or_insert(index);
        if first != index {
            let message = format!(
                "has the type and status of item {first}, so only the shorter timeout counts; \
                 change or remove one"
            );
            report.push(DUPLICATE_WARNING.at(at, message));
        }
    }
}

/// Warns of a type that no node has. Any name may be a custom condition's, so few are suspect.
fn check_condition_type(condition: &UnhealthyCondition, at: &Cursor<'_>, report: &mut Report) {
    let Some(type_) = &condition.type_ else {
        report.push(UNSET.at(at, "is unset, so no node matches; set it, for example to `Ready`"));
        return;
    };
    if type_.is_known() {
        return;
    }
    let text = type_.as_str();
    let mut known = NodeConditionType::ALL.iter();
    if let Some(meant) = known.find(|known| known.as_str().eq_ignore_ascii_case(text)) {
        let message = format!("{} matches no node; did you mean `{meant}`?", quote(text));
        report.push(UNKNOWN_VALUE_WARNING.at(at, message));
    } else if text == "NotReady" {
        let message = "`NotReady` matches no node; use `Ready` with the status \"False\"";
        report.push(UNKNOWN_VALUE_WARNING.at(at, message));
    }
}

/// Warns of a status that no node has, or that every healthy node has.
fn check_condition_status(condition: &UnhealthyCondition, at: &Cursor<'_>, report: &mut Report) {
    let Some(status) = &condition.status else {
        let message = "is unset, so no node matches; set it to \"True\", \"False\" or \"Unknown\"";
        report.push(UNSET.at(at, message));
        return;
    };
    if !status.is_known() && !is_placeholder(status.as_str()) {
        let message = unknown_value(status.as_str(), &["True", "False", "Unknown"]);
        report.push(UNKNOWN_VALUE_WARNING.at(at, message));
    }

    let Some(type_) = condition.type_.as_ref().filter(|type_| type_.is_known()) else { return };
    let (healthy, unhealthy) = match type_ {
        NodeConditionType::Ready => (ConditionStatus::True, ConditionStatus::False),
        _ => (ConditionStatus::False, ConditionStatus::True),
    };
    if *status == healthy {
        let message = format!(
            "is what {type_} is on a healthy node, so healthy machines are remediated; \
             use \"{unhealthy}\""
        );
        report.push(REMEDIATES_HEALTHY.at(at, message));
    }
}

/// Warns of a negative count. Zero is the documented way to stop remediation.
fn check_max_unhealthy(spec: &MachineHealthCheckSpec, report: &mut Report) {
    if let Some(count) = spec.max_unhealthy.as_ref().and_then(|limit| limit.as_int())
        && count < 0
    {
        let message = "is negative and counts as 0, so no machine is remediated; \
                       for no limit, use `100%`";
        let rule = warning(Reason::Invalid, "out-of-range");
        report.push(rule.at(&SPEC.field("maxUnhealthy"), message));
    }
}

/// Warns of a negative timeout, which upstream's pattern lets through.
fn check_startup_timeout(spec: &MachineHealthCheckSpec, report: &mut Report) {
    if let Some(timeout) = &spec.node_startup_timeout
        && timeout.as_str().starts_with('-')
        && timeout.to_duration().is_none()
    {
        let message = "is negative, so each new machine is remediated before its node can join; \
                       to turn this check off, use \"0\"";
        report.push(REMEDIATES_HEALTHY.at(&SPEC.field("nodeStartupTimeout"), message));
    }
}

/// Warns of a remediation template that the controller will not find where it is said to be.
fn check_template(spec: &MachineHealthCheckSpec, metadata: &ObjectMeta, report: &mut Report) {
    let Some(template) = &spec.remediation_template else { return };
    let needed =
        [("apiVersion", &template.api_version), ("kind", &template.kind), ("name", &template.name)];
    for (field, value) in needed {
        if non_empty(value).is_none() {
            let message = "is unset, so the template is not found and nothing is repaired; set it";
            report.push(UNSET.at(&TEMPLATE.field(field), message));
        }
    }
    if let Some(namespace) = non_empty(&template.namespace)
        && let Some(own) = non_empty(&metadata.namespace)
        && namespace != own
        && !is_placeholder(namespace)
    {
        let message = format!("is ignored; put the template in {}, with this check", quote(own));
        report.push(NO_EFFECT.at(&TEMPLATE.field("namespace"), message));
    }
}
