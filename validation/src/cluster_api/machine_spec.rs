//! Defaults and checks the spec that a Cluster API Machine and a MachineSet's template share.

use std::collections::BTreeMap;

use machine_api_support::names::{is_label_key, is_label_value};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::cluster::v1beta2::{ContractReference, MachineSpec, MachineTaint};
use machine_api_types::infrastructure::CLUSTER_NAME_LABEL;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::internal::wire::Record;
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::meta::v1::ObjectMeta;

use super::label;
use crate::codes::{DUPLICATE, EMPTY_BLOCK, IMMUTABLE, REQUIRED, error, warning};
use crate::defaults::set_default_label;
use crate::lists::{check_unique, indexed};
use crate::metadata::{LABEL_SYNTAX, bad_key_message, bad_value_message, is_placeholder_name};
use crate::paths::{METADATA, SPEC};
use crate::{Reason, Report};

pub(super) const CLUSTER_NAME: Cursor<'_> = SPEC.field("clusterName");

/// The most bytes in a label's value, and in the part of its key after the prefix.
const MAX_LABEL_BYTES: usize = 63;

/// Says what a machine is for, as far as that changes its rules.
#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    pub(super) is_control_plane: bool,
    /// Whether the machine mirrors one of a MachinePool, which has the user data.
    pub(super) is_in_pool: bool,
}

pub(super) fn fill_defaults(spec: &mut MachineSpec) {
    if let Some(version) = &mut spec.version
        && semver::Version::parse(version).is_ok()
    {
        version.insert(0, 'v');
    }
}

/// Labels an object with the name of its cluster, unless that name has a finding of its own.
pub(super) fn fill_cluster_label(
    object: &mut (impl Record + Metadata<Ty = ObjectMeta>),
    cluster_name: Option<String>,
) {
    if let Some(name) = non_empty(&cluster_name)
        && is_label_value(name)
    {
        set_default_label(object, CLUSTER_NAME_LABEL, name);
    }
}

/// Checks `spec.clusterName`, which the webhook copies to a label.
pub(super) fn check_cluster_name(
    name: &Option<String>,
    metadata: &ObjectMeta,
    report: &mut Report,
) {
    let Some(name) = non_empty(name) else { return };
    // A placeholder and a name that is too long have their own findings.
    if !is_label_value(name) && !is_placeholder(name) && name.len() <= MAX_LABEL_BYTES {
        report.push(LABEL_SYNTAX.at(&CLUSTER_NAME, bad_value_message(name)));
    }
    if label(metadata, CLUSTER_NAME_LABEL).is_some_and(|label| label != name) {
        let message = format!("will be replaced by spec.clusterName; set it to {}", quote(name));
        let rule = warning(Reason::Invalid, "cluster-label");
        report.push(rule.at(&METADATA.field("labels").key(CLUSTER_NAME_LABEL), message));
    }
}

/// Refuses a change to `spec.clusterName`.
pub(super) fn check_same_cluster(old: &Option<String>, new: &Option<String>, report: &mut Report) {
    if old != new {
        report.push(IMMUTABLE.at(&CLUSTER_NAME, "cannot change; create a new object"));
    }
}

pub(super) fn check(spec: &MachineSpec, role: Role, at: &Cursor<'_>, report: &mut Report) {
    check_bootstrap(spec, role, &at.field("bootstrap"), report);
    allow_placeholder_name(&spec.infrastructure_ref, &at.field("infrastructureRef"), report);
    check_version(&spec.version, &at.field("version"), report);
    let at_gates = &at.field("readinessGates");
    let gates = &spec.readiness_gates;
    check_unique(gates, "conditionType", |gate| gate.condition_type.as_deref(), at_gates, report);
    if let Some(deletion) = &spec.deletion
        && deletion.node_drain_timeout_seconds.is_none()
        && deletion.node_volume_detach_timeout_seconds.is_none()
        && deletion.node_deletion_timeout_seconds.is_none()
    {
        let message = "sets nothing; set a timeout, or remove it";
        report.push(EMPTY_BLOCK.at(&at.field("deletion"), message));
    }
    check_taints(&spec.taints, role, &at.field("taints"), report);
}

fn check_bootstrap(spec: &MachineSpec, role: Role, at: &Cursor<'_>, report: &mut Report) {
    let Some(bootstrap) = &spec.bootstrap else { return };
    // An empty `dataSecretName` counts as set. Managed node groups have one.
    if bootstrap.config_ref.is_none() && bootstrap.data_secret_name.is_none() && !role.is_in_pool {
        report.push(REQUIRED.at(at, "names no user data; set dataSecretName or configRef"));
    }
    allow_placeholder_name(&bootstrap.config_ref, &at.field("configRef"), report);
}

/// Makes a placeholder in a reference only a warning, as it is in the name that is referred to.
fn allow_placeholder_name(
    reference: &Option<ContractReference>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(name) = reference.as_ref().and_then(|it| it.name.as_deref()) else { return };
    let path = at.field("name").to_path();
    if is_placeholder(name) {
        // It has a warning already.
        report.retain(|finding| *finding.field() != path || finding.code() == "placeholder");
    } else if is_placeholder_name(name) {
        report.downgrade_errors(|error| *error.field() == path);
    }
}

fn check_version(version: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    let Some(version) = non_empty(version) else { return };
    let numbers = version.strip_prefix('v').unwrap_or(version);
    if semver::Version::parse(numbers).is_err() && !is_placeholder(version) {
        let message = format!("{} is not a version like `v1.33.1`", quote(version));
        report.push(error(Reason::Invalid, "version-syntax").at(at, message));
    }
}

fn check_taints(
    taints: &Option<Vec<MachineTaint>>,
    role: Role,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut first_indexes = BTreeMap::new();
    for (index, taint) in indexed(taints) {
        let Some(key) = non_empty(&taint.key) else { continue };
        let at_taint = at.index(index);
        let at_key = &at_taint.field("key");
        if let Some(reason) = why_reserved(key, role) {
            let message = format!("{reason}; remove the taint, or choose another key");
            report.push(error(Reason::Invalid, "reserved-taint").at(at_key, message));
        } else if has_long_part(key) && !is_label_key(key) {
            report.push(LABEL_SYNTAX.at(at_key, bad_key_message(key)));
        }
        let first = *first_indexes.entry((key, non_empty(&taint.effect))).or_insert(index);
        if first != index {
            let message = format!("has the key and the effect of item {first}; remove one");
            report.push(DUPLICATE.at(&at_taint, message));
        }
    }
}

/// Returns whether a part of a key may be too long, which the field's pattern does not find.
fn has_long_part(key: &str) -> bool {
    key.split('/').any(|part| part.len() > MAX_LABEL_BYTES)
}

fn why_reserved(key: &str, role: Role) -> Option<&'static str> {
    match key {
        "node.kubernetes.io/out-of-service" => None,
        "node.cluster.x-k8s.io/uninitialized" | "node.cluster.x-k8s.io/outdated-revision" => {
            Some("is one that Cluster API sets itself")
        }
        "node-role.kubernetes.io/master" => Some("is obsolete, and Cluster API refuses it"),
        "node-role.kubernetes.io/control-plane" if !role.is_control_plane => {
            Some("is only for the control plane's machines")
        }
        _ => match key.split_once('/') {
            Some(("node.kubernetes.io" | "node.cloudprovider.kubernetes.io", _)) => {
                Some("has a prefix that Kubernetes keeps for itself")
            }
            _ => None,
        },
    }
}
