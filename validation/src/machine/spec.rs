//! Defaults and checks a machine's spec, in a Machine or in a MachineSet's template.

use machine_api_support::names::{is_label_key, is_label_value};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::FeatureGate;
use machine_api_types::core::v1::{Taint, TaintEffect};
use machine_api_types::internal::check::unknown_value;
use machine_api_types::internal::{Cursor, OtherSpec};
use machine_api_types::machine::v1beta1::{
    AuthoritativeApi, MachineSpec, TemplateMetadata, labels,
};

use super::{hooks, provider_spec};
use crate::codes::{REQUIRED, Rule, warning};
use crate::defaults::set_default;
use crate::lists::{check_unique, indexed};
use crate::machine_context::MachineContext;
use crate::metadata::{bad_key_message, bad_value_message, check_labels};
use crate::platform_rules::PlatformRules;
use crate::{Context, Reason, Report};

const NODE_ROLE_PREFIX: &str = "node-role.kubernetes.io/";

/// A malformed label or taint for the node. It is a warning, since the machine runs all the same,
/// and only its node goes without the label or taint.
const NODE_LABEL_SYNTAX: Rule = warning(Reason::Invalid, "label-syntax");
const CLUSTER_LABEL: Rule = warning(Reason::Invalid, "cluster-label");

/// Fills in `authoritativeAPI`, and the defaults of the provider spec. It returns that spec if it
/// had to decode it from `Other`.
pub(super) fn fill_defaults(spec: &mut MachineSpec, context: &Context) -> Option<OtherSpec> {
    if context.feature_gates.is_enabled(FeatureGate::MachineApiMigration) {
        let machine_api = || AuthoritativeApi::MachineApi;
        set_default(spec, "authoritativeAPI", |it| &mut it.authoritative_api, machine_api);
    }
    provider_spec::fill_defaults(spec.provider_value_mut()?, context)
}

/// Checks a machine's labels and spec. `at_machine` is the path of the Machine or the template.
pub(super) fn check(
    spec: Option<&MachineSpec>,
    machine: MachineContext<'_>,
    at_machine: &Cursor<'_>,
    report: &mut Report,
) {
    check_cluster_label(machine, &at_machine.field("metadata").field("labels"), report);
    check_node_role_labels(spec, machine, at_machine, report);

    let at_spec = at_machine.field("spec");
    let at_provider_spec = at_spec.field("providerSpec");
    let at_value = &at_provider_spec.field("value");
    match spec.and_then(MachineSpec::provider_value) {
        Some(value) => value.check_spec(machine, at_value, report),
        None => {
            let message = "is required; describe the machine for its platform";
            report.push(REQUIRED.at(at_value, message));
        }
    }
    check_node_and_hooks(spec, at_machine, report);
}

/// Checks what [`check`] does, apart from the provider spec.
pub(crate) fn check_all_but_provider_spec(
    spec: Option<&MachineSpec>,
    machine: MachineContext<'_>,
    at_machine: &Cursor<'_>,
    report: &mut Report,
) {
    check_cluster_label(machine, &at_machine.field("metadata").field("labels"), report);
    check_node_role_labels(spec, machine, at_machine, report);
    check_node_and_hooks(spec, at_machine, report);
}

fn check_node_and_hooks(spec: Option<&MachineSpec>, at_machine: &Cursor<'_>, report: &mut Report) {
    let at = &at_machine.field("spec");
    let Some(spec) = spec else { return };
    if let Some(node) = &spec.metadata {
        check_labels(
            &node.labels,
            NODE_LABEL_SYNTAX,
            &at.field("metadata").field("labels"),
            report,
        );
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
        report.push(NODE_LABEL_SYNTAX.at(&at.field("key"), bad_key_message(key)));
    }
    if let Some(value) = &taint.value
        && !is_label_value(value)
    {
        report.push(NODE_LABEL_SYNTAX.at(&at.field("value"), bad_value_message(value)));
    }
    if let Some(effect) = &taint.effect
        && !effect.is_known()
    {
        let known: Vec<&str> = TaintEffect::ALL.iter().map(TaintEffect::as_str).collect();
        let message =
            format!("cannot be put on the node: {}", unknown_value(effect.as_str(), &known));
        let rule = warning(Reason::NotSupported, "unknown-value");
        report.push(rule.at(&at.field("effect"), message));
    }
}

/// Warns of a node role that is only among the Machine's own labels, which do not reach its node.
fn check_node_role_labels(
    spec: Option<&MachineSpec>,
    machine: MachineContext<'_>,
    at_machine: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(machine_labels) = machine.labels else { return };
    let node_labels = spec.and_then(|spec| spec.metadata.as_ref()?.labels.as_ref());
    let is_on_node = |key: &str| node_labels.is_some_and(|labels| labels.contains_key(key));
    for key in machine_labels.keys() {
        if key.starts_with(NODE_ROLE_PREFIX) && !is_on_node(key) {
            let right_place = at_machine.field("spec").field("metadata").field("labels").to_path();
            let message =
                format!("labels the Machine and not its node; put it under `{right_place}`");
            let rule = warning(Reason::Invalid, "node-role");
            let at_metadata = at_machine.field("metadata");
            report.push(rule.at_key(&at_metadata.field("labels").key(key), message));
        }
    }
}

/// Warns if the machine's cluster label is empty, or names another cluster than the context.
fn check_cluster_label(machine: MachineContext<'_>, at_labels: &Cursor<'_>, report: &mut Report) {
    let Some(label) = machine.label(labels::CLUSTER_ID) else { return };
    let at = &at_labels.key(labels::CLUSTER_ID);
    if label.is_empty() {
        let message = "is empty, so no instance will be launched; set the cluster's ID";
        report.push(CLUSTER_LABEL.at(at, message));
    } else if let Some(cluster_id) = non_empty(&machine.cluster.cluster_id)
        && label != cluster_id
    {
        let message =
            format!("marks the instance as another cluster's; this one is {}", quote(cluster_id));
        report.push(CLUSTER_LABEL.at(at, message));
    }
}

/// Checks that no two owner references in the metadata at `at` have the same UID.
pub(super) fn check_owners(metadata: &TemplateMetadata, at: &Cursor<'_>, report: &mut Report) {
    let at = &at.field("ownerReferences");
    check_unique(&metadata.owner_references, "uid", |owner| owner.uid.as_deref(), at, report);
}
