//! Checks a MachineAutoscaler.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::autoscaling::v1beta1::{CrossVersionObjectReference, MachineAutoscaler};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::k8s_openapi::Resource;
use machine_api_types::machine::v1beta1::MachineSet;

use super::bounds::check_order;
use crate::codes::{Rule, warning};
use crate::paths::{METADATA, SPEC};
use crate::rules::Rules;
use crate::{Context, Reason, Report, metadata};

const TARGET: Cursor<'_> = SPEC.field("scaleTargetRef");

/// The only namespace that OpenShift's operator watches.
const OPERATOR_NAMESPACE: &str = "openshift-machine-api";

const NEVER_SCALES: Rule = warning(Reason::Invalid, "never-scales");

impl Rules for MachineAutoscaler {
    // Upstream defaults nothing.
    fn fill_defaults(&mut self, _: &Context) {}

    fn check(&self, _: &Context, report: &mut Report) {
        metadata::check_for_api_server(&self.metadata, report);
        check_namespace(self, report);
        let Some(spec) = &self.spec else { return };
        // A maximum below 1 already breaks its field's own bound.
        let max = spec.max_replicas.filter(|max| *max >= 1);
        check_order(spec.min_replicas, max, &SPEC.field("maxReplicas"), report);
        if let Some(target) = &spec.scale_target_ref {
            check_target(target, report);
        }
    }

    fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
}

fn check_namespace(autoscaler: &MachineAutoscaler, report: &mut Report) {
    if let Some(namespace) = non_empty(&autoscaler.metadata.namespace)
        && namespace != OPERATOR_NAMESPACE
    {
        let message = format!("is not watched by the operator; use `{OPERATOR_NAMESPACE}`");
        report.push(NEVER_SCALES.at(&METADATA.field("namespace"), message));
    }
}

/// Warns of a target that is not an OpenShift MachineSet, the one kind that the operator resizes.
fn check_target(target: &CrossVersionObjectReference, report: &mut Report) {
    if let Some(kind) = non_empty(&target.kind)
        && kind != MachineSet::KIND
        && !is_placeholder(kind)
    {
        let message = format!("{} is not resized by the operator; name a MachineSet", quote(kind));
        report.push(NEVER_SCALES.at(&TARGET.field("kind"), message));
        return;
    }
    let api_version = target.api_version.as_deref().unwrap_or_default();
    if api_version != MachineSet::API_VERSION && !is_placeholder(api_version) {
        let message =
            format!("should be `{}`, or the operator finds no set", MachineSet::API_VERSION);
        report.push(NEVER_SCALES.at(&TARGET.field("apiVersion"), message));
    }
}
