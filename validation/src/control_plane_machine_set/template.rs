//! Checks the template, apart from its failure domains and its provider spec.

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1::control_plane_machine_set::ControlPlaneMachineSet;
use machine_api_types::machine::v1beta1::labels;
use machine_api_types::meta::v1::LabelSelector;

use super::paths::{LABELS, MACHINE, MACHINE_METADATA, PROVIDER_SPEC};
use crate::codes::{REQUIRED, Rule, error, warning};
use crate::machine::spec::check_all_but_provider_spec;
use crate::machine_context::MachineContext;
use crate::metadata::{LABEL_SYNTAX, Labels, check_annotations, check_labels};
use crate::paths::SPEC;
use crate::{Context, Reason, Report, selector};

const SELECTOR: Cursor<'_> = SPEC.field("selector");

const CONTROL_PLANE_LABEL: Rule = error(Reason::Invalid, "control-plane-label");

pub(super) fn check(set: &ControlPlaneMachineSet, context: &Context, report: &mut Report) {
    let Some(spec) = &set.spec else {
        report.push(REQUIRED.at(&SPEC, "is required; give the set a selector and a template"));
        return;
    };
    if let Some(selector) = &spec.selector {
        check_selector(selector, report);
    }
    let Some(template) = set.machine_template() else {
        if spec.template.is_some() {
            report.push(REQUIRED.at(&MACHINE, "is required; describe the machines here"));
        }
        return;
    };

    if let Some(metadata) = &template.metadata {
        check_labels(&metadata.labels, LABEL_SYNTAX, &LABELS, report);
        check_annotations(&metadata.annotations, &MACHINE_METADATA.field("annotations"), report);
        if let Some(labels) = &metadata.labels {
            check_control_plane_labels(labels, spec.selector.as_ref(), report);
        }
    }
    if let Some(machine_spec) = &template.spec {
        if machine_spec.provider_value().is_none() {
            let message = "is required; describe the machine for its platform";
            report.push(REQUIRED.at(&PROVIDER_SPEC, message));
        }
        let machine = machine_context(set, context);
        check_all_but_provider_spec(Some(machine_spec), machine, &MACHINE, report);
    }
}

/// Returns what the rules of a Machine's spec need to know of the set's machines.
pub(super) fn machine_context<'a>(
    set: &'a ControlPlaneMachineSet,
    cluster: &'a Context,
) -> MachineContext<'a> {
    MachineContext {
        name: None,
        set_name: None,
        other_spec: None,
        labels: set.machine_template().and_then(|it| it.metadata.as_ref()?.labels.as_ref()),
        cluster,
        is_bare_spec: false,
        has_several_replicas: true,
    }
}

fn check_selector(selector: &LabelSelector, report: &mut Report) {
    selector::check(selector, &SELECTOR, report);
    if selector::is_empty(selector) {
        let message = "is empty, so the set takes every machine for one of the control plane; \
                       add matchLabels";
        report.push(warning(Reason::Required, "empty-selector").at(&SELECTOR, message));
    }
}

/// Checks that the labels mark a machine of the control plane, and that the selector picks it.
fn check_control_plane_labels(all: &Labels, selector: Option<&LabelSelector>, report: &mut Report) {
    let mut corrected = all.clone();
    for key in [labels::ROLE, labels::TYPE] {
        if all.get(key).is_none_or(|value| value != "master") {
            corrected.insert(key.to_owned(), "master".to_owned());
            if !report.has_error_on(&LABELS.key(key)) {
                report.push(CONTROL_PLANE_LABEL.at(&LABELS.key(key), "must be `master`"));
            }
        }
    }
    if !all.contains_key(labels::CLUSTER_ID) {
        let message = "is required; set it to the cluster's ID";
        report.push(CONTROL_PLANE_LABEL.at(&LABELS.key(labels::CLUSTER_ID), message));
        if let Some(wanted) = selector.and_then(|it| it.match_labels.as_ref())
            && let Some(cluster_id) = wanted.get(labels::CLUSTER_ID)
        {
            corrected.insert(labels::CLUSTER_ID.to_owned(), cluster_id.clone());
        }
    }

    // A label that was reported above is taken as corrected, so that it is not reported twice.
    let Some(selector) = selector else { return };
    let unmet = selector::unmet_requirements(selector, Some(&corrected));
    if !unmet.is_empty() && !report.has_wrong_type(&SELECTOR) {
        let message = format!("must match spec.selector, which asks for {}", unmet.join(" and "));
        report.push(error(Reason::Invalid, "selector-mismatch").at(&LABELS, message));
    }
}
