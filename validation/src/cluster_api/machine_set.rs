//! Defaults and checks Cluster API's MachineSet.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use machine_api_support::names::is_label_value;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::cluster::v1beta2::{
    MachineSet, MachineSetSpec, MachineSetStatus, MachineSpec, Template,
};
use machine_api_types::internal::check::unknown_value;
use machine_api_types::internal::cluster_api::{AUTOSCALER_MAX_SIZE, AUTOSCALER_MIN_SIZE};
use machine_api_types::internal::wire::is_malformed;
use machine_api_types::meta::v1::ObjectMeta;

use super::machine_spec::{self, CLUSTER_NAME, Role};
use super::{TEMPLATE_METADATA, TEMPLATE_SPEC, annotation, naming};
use crate::codes::{CONFLICT, EMPTY_BLOCK, UNKNOWN_VALUE, error};
use crate::defaults::set_default;
use crate::lists::check_unique;
use crate::metadata::{LABEL_SYNTAX, check_annotations, check_labels};
use crate::paths::{METADATA, SPEC, STATUS};
use crate::rules::Rules;
use crate::{Context, Reason, Report, conditions, metadata, selector};

const SET_NAME_LABEL: &str = "cluster.x-k8s.io/set-name";
const SKIP_PREFLIGHT_CHECKS: &str = "machineset.cluster.x-k8s.io/skip-preflight-checks";

const PREFLIGHT_CHECKS: &[&str] = &[
    "All",
    "KubeadmVersionSkew",
    "KubernetesVersionSkew",
    "ControlPlaneIsStable",
    "ControlPlaneVersionSkew",
];

impl Rules for MachineSet {
    fn fill_defaults(&mut self, _: &Context) {
        if let Some(spec) = self.machine_spec_mut() {
            machine_spec::fill_defaults(spec);
        }
        let Some(set) = &mut self.spec else { return };
        fill_selector(set, self.metadata.name.as_deref().unwrap_or_default());
        let cluster_name = set.cluster_name.clone();
        machine_spec::fill_cluster_label(self, cluster_name);
    }

    fn fill_admission_defaults(&mut self) {
        let replicas = match autoscaler_sizes(&self.metadata) {
            Some((min, _)) => min.parse().ok(),
            None => Some(1),
        };
        if let (Some(set), Some(replicas)) = (&mut self.spec, replicas) {
            set_default(set, "replicas", |it| &mut it.replicas, || replicas);
        }
    }

    fn check(&self, _: &Context, report: &mut Report) {
        metadata::check_for_api_server(&self.metadata, report);
        check_skipped_preflight_checks(&self.metadata, report);
        if let Some(set) = &self.spec {
            machine_spec::check_cluster_name(&set.cluster_name, &self.metadata, report);
            if set.replicas.is_none() {
                check_autoscaler_sizes(&self.metadata, report);
            }
            check_template(set, report);
            check_options(set, report);
        }
        if let Some(status) = &self.status {
            check_status(status, report);
        }
    }

    fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
        if let (Some(old), Some(new)) = (&old.spec, &self.spec) {
            machine_spec::check_same_cluster(&old.cluster_name, &new.cluster_name, report);
        }
    }
}

/// Has a set without a selector select its machines by its own name.
fn fill_selector(set: &mut MachineSetSpec, name: &str) {
    let has_selector = match &set.selector {
        Some(selector) => !selector::is_empty(selector) || is_malformed(selector, &["matchLabels"]),
        None => is_malformed(set, &["selector"]),
    };
    if has_selector || set.template.as_ref().is_some_and(has_malformed_labels) {
        return;
    }
    let value = label_value_for(name);
    if let Some(template) = &mut set.template {
        let labels = template.metadata.get_or_insert_default().labels.get_or_insert_default();
        labels.insert(SET_NAME_LABEL.to_owned(), value.clone());
    }
    let labels = set.selector.get_or_insert_default().match_labels.get_or_insert_default();
    labels.insert(SET_NAME_LABEL.to_owned(), value);
}

/// Returns whether adding a label would overwrite a value that validation must report.
fn has_malformed_labels(template: &Template<MachineSpec>) -> bool {
    match &template.metadata {
        Some(metadata) => is_malformed(metadata, &["labels"]),
        None => is_malformed(template, &["metadata"]),
    }
}

/// Returns `name`, or its 32-bit FNV-1a hash in Cluster API's form if it cannot be a label's value.
fn label_value_for(name: &str) -> String {
    if is_label_value(name) {
        return name.to_owned();
    }
    let mut hash: u32 = 0x811c_9dc5;
    for byte in name.bytes() {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    format!("hash_{}_z", URL_SAFE_NO_PAD.encode(hash.to_be_bytes()))
}

/// Returns the autoscaler's least and greatest size, which count only together.
fn autoscaler_sizes(metadata: &ObjectMeta) -> Option<(&str, &str)> {
    annotation(metadata, AUTOSCALER_MIN_SIZE).zip(annotation(metadata, AUTOSCALER_MAX_SIZE))
}

/// Checks the annotations from which the webhook works out a missing `replicas`.
fn check_autoscaler_sizes(metadata: &ObjectMeta, report: &mut Report) {
    let Some((min, max)) = autoscaler_sizes(metadata) else { return };
    for (key, size) in [(AUTOSCALER_MIN_SIZE, min), (AUTOSCALER_MAX_SIZE, max)] {
        if size.parse::<i32>().is_err() {
            let message = format!("must be a whole number such as \"3\", not {}", quote(size));
            let rule = error(Reason::Invalid, "number-syntax");
            report.push(rule.at(&METADATA.field("annotations").key(key), message));
        }
    }
}

fn check_skipped_preflight_checks(metadata: &ObjectMeta, report: &mut Report) {
    let Some(list) = annotation(metadata, SKIP_PREFLIGHT_CHECKS) else { return };
    let unknown = list.split(',').map(str::trim).find(|name| !PREFLIGHT_CHECKS.contains(name));
    if let Some(name) = unknown
        && !list.is_empty()
    {
        let at_annotations = METADATA.field("annotations");
        let message = unknown_value(name, PREFLIGHT_CHECKS);
        report.push(UNKNOWN_VALUE.at(&at_annotations.key(SKIP_PREFLIGHT_CHECKS), message));
    }
}

fn check_template(set: &MachineSetSpec, report: &mut Report) {
    let Some(template) = &set.template else { return };
    if let Some(metadata) = &template.metadata {
        if metadata.labels.is_none() && metadata.annotations.is_none() {
            report
                .push(EMPTY_BLOCK.at(&TEMPLATE_METADATA, "sets nothing; add labels, or remove it"));
        }
        check_labels(&metadata.labels, LABEL_SYNTAX, &TEMPLATE_METADATA.field("labels"), report);
        check_annotations(&metadata.annotations, &TEMPLATE_METADATA.field("annotations"), report);
    }
    if let Some(selector) = &set.selector {
        let labels = template.metadata.as_ref().and_then(|metadata| metadata.labels.as_ref());
        selector::check_against_template(selector, labels, report);
    }

    let Some(spec) = &template.spec else { return };
    if let (Some(of_set), Some(of_machines)) =
        (non_empty(&set.cluster_name), non_empty(&spec.cluster_name))
        && of_set != of_machines
    {
        let message = format!("must equal the template's clusterName, {}", quote(of_machines));
        report.push(CONFLICT.at(&CLUSTER_NAME, message));
    }
    machine_spec::check(spec, Role::default(), &TEMPLATE_SPEC, report);
}

fn check_options(set: &MachineSetSpec, report: &mut Report) {
    if let Some(machine_naming) = &set.machine_naming {
        let at = &SPEC.field("machineNaming");
        match &machine_naming.template {
            Some(template) => naming::check(template, &at.field("template"), report),
            None => report.push(EMPTY_BLOCK.at(at, "sets nothing; set template, or remove it")),
        }
    }
    if set.deletion.as_ref().is_some_and(|deletion| deletion.order.is_none()) {
        let message = "sets nothing; set order, or remove it";
        report.push(EMPTY_BLOCK.at(&SPEC.field("deletion"), message));
    }
}

fn check_status(status: &MachineSetStatus, report: &mut Report) {
    conditions::check(&status.conditions, &STATUS, report);
    let at = &STATUS.field("versions");
    check_unique(&status.versions, "version", |count| count.version.as_deref(), at, report);
}
