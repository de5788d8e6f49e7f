//! A machine's spec, in a Machine or in a MachineSet's template.

use machine_api_support::names::{is_label_key, is_label_value};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::FeatureGate;
use machine_api_types::core::v1::{Taint, TaintEffect};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::unknown_value;
use machine_api_types::machine::v1beta1::{
    AuthoritativeApi, MachineSpec, TemplateMetadata, labels,
};

use super::{PlatformRules, hooks, provider_spec};
use crate::defaults::fill;
use crate::finding::{Rule, warning};
use crate::lists::{check_unique, indexed};
use crate::metadata::{Labels, bad_key, bad_value, check_labels};
use crate::{Context, Reason, Report};

const CONTROL_PLANE_ROLE: &str = "master";
const NODE_ROLE_PREFIX: &str = "node-role.kubernetes.io/";
/// The machine runs all the same; only its node goes without the label or taint.
const ON_NODE: Rule = warning(Reason::Invalid, "label-syntax");

/// What the rules for a spec need to know from outside it.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The machine's own labels.
    pub(crate) labels: Option<&'a Labels>,
    pub(crate) context: &'a Context,
    /// False for a bare provider spec.
    pub(crate) is_in_machine: bool,
    /// True in a set of more than one replica.
    pub(crate) makes_several: bool,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn is_control_plane(self) -> bool {
        [labels::ROLE, labels::TYPE].iter().any(|key| self.label(key) == Some(CONTROL_PLANE_ROLE))
    }

    pub(crate) fn cluster_id(self) -> Option<&'a str> {
        self.label(labels::CLUSTER_ID).or_else(|| non_empty(&self.context.cluster_id))
    }

    fn label(self, key: &str) -> Option<&'a str> {
        self.labels?.get(key).map(String::as_str)
    }
}

pub(super) fn fill_defaults(spec: &mut MachineSpec, context: &Context) {
    if context.feature_gates.is_enabled(FeatureGate::MachineApiMigration) {
        fill(
            spec,
            "authoritativeAPI",
            |s| &mut s.authoritative_api,
            || AuthoritativeApi::MachineApi,
        );
    }
    if let Some(value) = spec.provider_value_mut() {
        value.fill_spec_defaults(context);
    }
}

/// `at` is the Machine or template that holds the spec.
pub(super) fn check(
    spec: Option<&MachineSpec>,
    surroundings: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    cluster_label_names_the_cluster(surroundings, &at.field("metadata").field("labels"), report);
    node_roles_reach_the_node(spec, surroundings, at, report);
    let at = &at.field("spec");
    let value = spec.and_then(MachineSpec::provider_value);
    provider_spec::check(value, surroundings, &at.field("providerSpec").field("value"), report);
    let Some(spec) = spec else { return };
    if let Some(node) = &spec.metadata {
        check_labels(&node.labels, ON_NODE, &at.field("metadata").field("labels"), report);
        check_owners(node, &at.field("metadata"), report);
    }
    for (index, taint) in indexed(&spec.taints) {
        check_taint(taint, &at.field("taints").index(index), report);
    }
    if let Some(hooks) = &spec.lifecycle_hooks {
        hooks::check(hooks, &at.field("lifecycleHooks"), report);
    }
}

fn check_taint(taint: &Taint, at: &Cursor<'_>, report: &mut Report) {
    if let Some(key) = &taint.key
        && !is_label_key(key)
    {
        report.push(ON_NODE.at(&at.field("key"), bad_key(key)));
    }
    if let Some(value) = &taint.value
        && !is_label_value(value)
    {
        report.push(ON_NODE.at(&at.field("value"), bad_value(value)));
    }
    if let Some(effect) = &taint.effect
        && !effect.is_known()
    {
        let known: Vec<&str> = TaintEffect::ALL.iter().map(TaintEffect::as_str).collect();
        let message =
            format!("cannot be put on the node: {}", unknown_value(effect.as_str(), &known));
        report
            .push(warning(Reason::NotSupported, "unknown-value").at(&at.field("effect"), message));
    }
}

/// `at` is the Machine or template that holds the spec.
fn node_roles_reach_the_node(
    spec: Option<&MachineSpec>,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let of_node = spec.and_then(|spec| spec.metadata.as_ref()?.labels.as_ref());
    for key in machine.labels.into_iter().flat_map(Labels::keys) {
        if key.starts_with(NODE_ROLE_PREFIX) && !of_node.is_some_and(|all| all.contains_key(key)) {
            let right_place = at.field("spec").field("metadata").field("labels").to_path();
            let message =
                format!("labels the Machine and not its node; put it under `{right_place}`");
            let rule = warning(Reason::Invalid, "node-role");
            report.push(rule.at_key(&at.field("metadata").field("labels").key(key), message));
        }
    }
}

fn cluster_label_names_the_cluster(
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let message = match (machine.label(labels::CLUSTER_ID), non_empty(&machine.context.cluster_id))
    {
        (Some(""), _) => {
            "is empty, so no instance will be launched; set the cluster's ID".to_owned()
        }
        (Some(label), Some(cluster)) if label != cluster => {
            format!("marks the instance as another cluster's; this one is {}", quote(cluster))
        }
        _ => return,
    };
    report.push(warning(Reason::Invalid, "cluster-label").at(&at.key(labels::CLUSTER_ID), message));
}

pub(super) fn check_owners(metadata: &TemplateMetadata, at: &Cursor<'_>, report: &mut Report) {
    let at = &at.field("ownerReferences");
    check_unique(&metadata.owner_references, "uid", |owner| owner.uid.as_deref(), at, report);
}
