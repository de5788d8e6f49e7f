//! Defaults and checks a ClusterAutoscaler.

use machine_api_support::names::{is_label_key, is_label_value};
use machine_api_support::text::quote;
use machine_api_types::autoscaling::v1::{
    ClusterAutoscaler, ClusterAutoscalerSpec, Expander, FeatureMode, ResourceLimits,
};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::meta::v1::ObjectMeta;

use super::bounds::check_order;
use crate::codes::{DUPLICATE, DUPLICATE_WARNING, NO_EFFECT, Rule, error, warning};
use crate::defaults::set_default;
use crate::lists::{Duplicate, check_set, duplicates, indexed, items};
use crate::paths::{NAME, SPEC};
use crate::rules::Rules;
use crate::{Context, Reason, Report, metadata};

const LIMITS: Cursor<'_> = SPEC.field("resourceLimits");
const GPUS: Cursor<'_> = LIMITS.field("gpus");
const EXPANDERS: Cursor<'_> = SPEC.field("expanders");
const STARTUP_TAINTS: Cursor<'_> = SPEC.field("startupTaints");

/// The only name that upstream's webhook admits.
const ONLY_NAME: &str = "default";

const LABEL_SYNTAX_WARNING: Rule = warning(Reason::Invalid, "label-syntax");

impl Rules for ClusterAutoscaler {
    fn fill_defaults(&mut self, _: &Context) {
        let Some(spec) = &mut self.spec else { return };
        set_default(
            spec,
            "enforceNodeGroupMinSize",
            |it| &mut it.enforce_node_group_min_size,
            || FeatureMode::Disabled,
        );
    }

    fn check(&self, _: &Context, report: &mut Report) {
        check_name(&self.metadata, report);
        metadata::check_all_but_name(&self.metadata, report);
        let Some(spec) = &self.spec else { return };
        if let Some(limits) = &spec.resource_limits {
            check_limits(limits, report);
            check_gpu_types(limits, report);
        }
        check_balancing(spec, report);
        check_expanders(spec, report);
        check_startup_taints(spec, report);
    }

    fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
}

fn check_name(metadata: &ObjectMeta, report: &mut Report) {
    let name = metadata.name.as_deref().unwrap_or_default();
    if name != ONLY_NAME && !metadata::is_placeholder_name(name) {
        let message = format!("must be `{ONLY_NAME}`, the only name that OpenShift admits");
        report.push(error(Reason::Invalid, "singleton-name").at(&NAME, message));
    }
}

fn check_limits(limits: &ResourceLimits, report: &mut Report) {
    for (field, range) in [("cores", &limits.cores), ("memory", &limits.memory)] {
        if let Some(range) = range {
            check_order(range.min, range.max, &LIMITS.field(field).field("max"), report);
        }
    }
    for (index, gpu) in indexed(&limits.gpus) {
        // A maximum below 1 already breaks its field's own bound.
        let max = gpu.max.filter(|max| *max >= 1);
        check_order(gpu.min, max, &GPUS.index(index).field("max"), report);
    }
}

/// Warns of a type of GPU that no node can be labelled with, or that has two limits.
fn check_gpu_types(limits: &ResourceLimits, report: &mut Report) {
    for (index, gpu) in indexed(&limits.gpus) {
        if let Some(type_) = &gpu.type_
            && !is_label_value(type_)
            && !is_placeholder(type_)
        {
            let message = format!(
                "{} is not a valid label value, so it matches no node; \
                 use the value of the nodes' label `cluster-api/accelerator`",
                quote(type_)
            );
            report.push(LABEL_SYNTAX_WARNING.at(&GPUS.index(index).field("type"), message));
        }
    }
    for Duplicate { index, first, key } in duplicates(&limits.gpus, |gpu| gpu.type_.as_deref()) {
        let message = format!("{} is already limited by item {first}; keep one", quote(key));
        report.push(DUPLICATE_WARNING.at(&GPUS.index(index).field("type"), message));
    }
}

fn check_balancing(spec: &ClusterAutoscalerSpec, report: &mut Report) {
    if !items(&spec.balancing_ignored_labels).is_empty()
        && spec.balance_similar_node_groups != Some(true)
        && !report.has_wrong_type(&SPEC.field("balanceSimilarNodeGroups"))
    {
        let message = "has no effect unless balanceSimilarNodeGroups is true; set that";
        report.push(NO_EFFECT.at(&SPEC.field("balancingIgnoredLabels"), message));
    }
}

fn check_expanders(spec: &ClusterAutoscalerSpec, report: &mut Report) {
    // An item of the wrong type reads as `Random`.
    if spec.expanders.is_none() || report.has_wrong_type(&EXPANDERS) {
        return;
    }
    for Duplicate { index, first, key } in duplicates(&spec.expanders, |it| Some(it.as_str())) {
        let message = format!("{} is also item {first}; remove one", quote(key));
        report.push(DUPLICATE.at(&EXPANDERS.index(index), message));
    }
    let expanders = items(&spec.expanders);
    if let Some(random) = expanders.iter().position(|expander| *expander == Expander::Random)
        && random + 1 < expanders.len()
    {
        let message = "has no effect after Random, which leaves no tie to break; put Random last";
        report.push(NO_EFFECT.at(&EXPANDERS.index(random + 1), message));
    }
}

fn check_startup_taints(spec: &ClusterAutoscalerSpec, report: &mut Report) {
    check_set(&spec.startup_taints, &STARTUP_TAINTS, report);
    for (index, key) in indexed(&spec.startup_taints) {
        if !is_label_key(key) && !is_placeholder(key) {
            let message = format!(
                "{} matches no taint; give only the key, without a value or an effect",
                quote(key)
            );
            report.push(LABEL_SYNTAX_WARNING.at(&STARTUP_TAINTS.index(index), message));
        }
    }
}
