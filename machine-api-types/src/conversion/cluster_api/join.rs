//! Converts a pair to an OpenShift Machine or MachineSet.
//!
//! Every field that OpenShift lacks is reported here, even one that `split` fills in. The caller
//! takes back the warning for a value that converting again would give.

use machine_api_support::text::{non_empty, quote};

use super::annotations;
use super::labels::{self, Entries, MachineApiLabels, SelectedKeys, unless_none};
use super::pair::Pair;
use super::platform::{self, Server};
use super::split::{Cluster, warn_of_lifecycle};
use super::{
    AUTOSCALER_MAX_SIZE, AUTOSCALER_MIN_SIZE, CLUSTER_API_NAMESPACE, MACHINE_API_NAMESPACE,
    NODE_DELETION_SECONDS,
};
use crate::Object;
use crate::cluster::v1beta2 as capi;
use crate::conversion::WarningKind;
use crate::conversion::openstack::fields::{NO_SUCH_FIELD, unless_default, unless_empty};
use crate::conversion::trace::Location;
use crate::core::v1::Taint;
use crate::machine::v1beta1 as openshift;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, is_malformed};

const ONLY_THE_LABEL: &str = "the label `machine.openshift.io/cluster-api-cluster` differs";

/// Converts a pair, and returns `None` if its objects are of other kinds.
///
/// `root` and `infrastructure_root` point to the two objects, each in a trace of its own.
pub(super) fn join(
    pair: Pair,
    cluster: Cluster<'_>,
    root: &Location<'_>,
    infrastructure_root: &Location<'_>,
) -> Option<Object> {
    let Pair { owner, infrastructure } = pair;
    warn_of_lifecycle(owner.metadata(), &root.field("metadata"));
    drop_labels_and_annotations(infrastructure.metadata(), &infrastructure_root.field("metadata"));
    let half = Half { object: infrastructure, root: infrastructure_root, cluster };
    match owner {
        Object::ClusterApiMachineV1Beta2(machine) => join_machine(*machine, half, root),
        Object::ClusterApiMachineSetV1Beta2(set) => join_set(*set, half, root),
        _ => None,
    }
}

/// Returns the `clusterName` of a Cluster API Machine or MachineSet.
pub(super) fn cluster_name(owner: &Object) -> Option<&str> {
    match owner {
        Object::ClusterApiMachineV1Beta2(machine) => {
            non_empty(&machine.spec.as_ref()?.cluster_name)
        }
        Object::ClusterApiMachineSetV1Beta2(set) => non_empty(&set.spec.as_ref()?.cluster_name),
        _ => None,
    }
}

/// Holds the infrastructure half of a pair, its location, and what is known of its cluster.
struct Half<'a> {
    object: Object,
    root: &'a Location<'a>,
    cluster: Cluster<'a>,
}

fn join_machine(machine: capi::Machine, half: Half<'_>, root: &Location<'_>) -> Option<Object> {
    let capi::Machine { metadata, spec, status: _, rest: _ } = machine;
    let (mut spec, at) = (spec.unwrap_or_default(), root.field("spec"));
    at.drop_field("minReadySeconds", spec.min_ready_seconds.take(), "only a MachineSet has it");

    let own = MachineApiLabels::new(&metadata.labels, non_empty(&spec.cluster_name));
    let labels = own.of_object(metadata.labels.clone(), &SelectedKeys::default());
    let mut spec = convert_spec(spec, half, &at)?;
    let annotations =
        fill_in(&mut spec, &metadata.labels, metadata.annotations.clone(), &root.field("metadata"));
    let metadata = object_metadata(&metadata, labels, annotations);
    Some(openshift::Machine { metadata, spec: Some(spec), ..Default::default() }.into())
}

fn join_set(set: capi::MachineSet, half: Half<'_>, root: &Location<'_>) -> Option<Object> {
    warn_of_default_replicas(&set, &root.field("spec"));
    let capi::MachineSet { metadata, spec, status: _, rest: _ } = set;
    let capi::MachineSetSpec {
        cluster_name,
        replicas,
        selector,
        template,
        machine_naming,
        deletion,
        rest: _,
    } = spec.unwrap_or_default();
    let at = root.field("spec");
    at.drop_field("clusterName", cluster_name.as_ref(), ONLY_THE_LABEL);
    at.drop_field("machineNaming", machine_naming, "a machine is named after its set");
    let capi::MachineSetDeletion { order, rest: _ } = deletion.unwrap_or_default();

    let capi::Template { metadata: of_machines, spec, rest: _ } = template.unwrap_or_default();
    let capi::TemplateMetadata { labels, annotations, rest: _ } = of_machines.unwrap_or_default();
    let template_at = at.field("template");
    let mut spec = spec.unwrap_or_default();
    let min_ready_seconds = spec.min_ready_seconds.take();
    let mut spec = convert_spec(spec, half, &template_at.field("spec"))?;
    let annotations = fill_in(&mut spec, &labels, annotations, &template_at.field("metadata"));

    let selector = selector.unwrap_or_default();
    let selected = SelectedKeys::of(&selector);
    let of_machines = MachineApiLabels::new(&labels, non_empty(&cluster_name));
    let selector =
        labels::convert_selector(selector, |labels| of_machines.of_selector(labels, &selected));
    let template = openshift::MachineTemplateSpec {
        metadata: template_metadata(of_machines.of_object(labels, &selected), annotations),
        spec: Some(spec),
        rest: Rest::default(),
    };
    let spec = openshift::MachineSetSpec {
        replicas,
        min_ready_seconds,
        delete_policy: order,
        selector: Some(selector),
        template: Some(template),
        authoritative_api: None,
        rest: Rest::default(),
    };

    let own = MachineApiLabels::new(&metadata.labels, non_empty(&cluster_name));
    let labels = own.of_object(metadata.labels.clone(), &SelectedKeys::default());
    let annotations = metadata.annotations.clone().unwrap_or_default();
    let annotations = annotations::to_machine_api(annotations, &root.field("metadata"));
    let metadata = object_metadata(&metadata, labels, annotations);
    Some(openshift::MachineSet { metadata, spec: Some(spec), ..Default::default() }.into())
}

/// Warns if the set leaves `replicas` to Cluster API, which then takes the autoscaler's minimum.
fn warn_of_default_replicas(set: &capi::MachineSet, at: &Location<'_>) {
    let (Some(spec), Some(annotations)) = (&set.spec, &set.metadata.annotations) else { return };
    if spec.replicas.is_none()
        && !is_malformed(spec, &["replicas"])
        && annotations.contains_key(AUTOSCALER_MAX_SIZE)
        && let Some(minimum) = annotations.get(AUTOSCALER_MIN_SIZE)
        && minimum != "1"
    {
        at.field("replicas").warn(WarningKind::Changed, |target| {
            let minimum = quote(minimum);
            format!("is not set, which means 1 in {target}, and not the minimum {minimum}; set it")
        });
    }
}

fn object_metadata(source: &ObjectMeta, labels: Entries, annotations: Entries) -> ObjectMeta {
    let namespace = match non_empty(&source.namespace) {
        None | Some(CLUSTER_API_NAMESPACE) => MACHINE_API_NAMESPACE,
        Some(other) => other,
    };
    ObjectMeta {
        name: source.name.clone(),
        namespace: Some(namespace.to_owned()),
        labels: unless_none(labels),
        annotations: unless_none(annotations),
        ..ObjectMeta::default()
    }
}

fn template_metadata(labels: Entries, annotations: Entries) -> Option<openshift::TemplateMetadata> {
    unless_default(openshift::TemplateMetadata {
        labels: unless_none(labels),
        annotations: unless_none(annotations),
        ..Default::default()
    })
}

/// Gives `spec` the hooks and the Node's metadata that Cluster API has in a machine's own metadata,
/// at `at`. Returns the annotations that are left for the machine.
fn fill_in(
    spec: &mut openshift::MachineSpec,
    labels: &Option<Entries>,
    annotations: Option<Entries>,
    at: &Location<'_>,
) -> Entries {
    let mut annotations = annotations.unwrap_or_default();
    spec.lifecycle_hooks = annotations::take_hooks(&mut annotations);
    annotations.retain(|key, _| !annotations::is_record(key));
    let node_labels = labels.as_ref().map(labels::for_node).unwrap_or_default();
    spec.metadata = template_metadata(node_labels, labels::for_node(&annotations));
    annotations::to_machine_api(annotations, at)
}

/// Converts a machine's spec. The caller has taken its `minReadySeconds`.
fn convert_spec(
    spec: capi::MachineSpec,
    half: Half<'_>,
    at: &Location<'_>,
) -> Option<openshift::MachineSpec> {
    let capi::MachineSpec {
        cluster_name,
        bootstrap,
        infrastructure_ref: _,
        version,
        provider_id,
        failure_domain,
        min_ready_seconds: _,
        readiness_gates,
        deletion,
        taints,
        rest: _,
    } = spec;
    at.drop_field("clusterName", cluster_name.as_ref(), ONLY_THE_LABEL);
    at.drop_field("version", version, "a node runs the cluster's version");
    at.drop_field("readinessGates", readiness_gates, NO_SUCH_FIELD);
    at.convert_field("deletion", deletion, drop_timeouts);
    let capi::Bootstrap { config_ref, data_secret_name, rest: _ } = bootstrap.unwrap_or_default();
    let reason = "name a Secret with the user data in `dataSecretName`";
    at.field("bootstrap").drop_field("configRef", config_ref, reason);

    let server = Server {
        zone: unless_empty(failure_domain),
        user_data_secret: unless_empty(data_secret_name),
        provider_id: unless_empty(provider_id),
    };
    let cluster = Cluster { name: cluster_name.as_deref(), ..half.cluster };
    let mut spec = platform::join(server, &cluster, half.object, half.root)?;
    spec.taints = at.convert_list("taints", taints, convert_taint);
    Some(spec)
}

fn drop_timeouts(deletion: capi::MachineDeletion, at: &Location<'_>) {
    let capi::MachineDeletion {
        node_drain_timeout_seconds: drain,
        node_volume_detach_timeout_seconds: detach,
        node_deletion_timeout_seconds: delete,
        rest: _,
    } = deletion;
    at.drop_field("nodeDrainTimeoutSeconds", drain, "a drain has no time limit");
    at.drop_field("nodeVolumeDetachTimeoutSeconds", detach, NO_SUCH_FIELD);
    // Zero counts here, since it means to try for ever.
    if delete.is_some_and(|seconds| seconds != NODE_DELETION_SECONDS) {
        at.field("nodeDeletionTimeoutSeconds").warn_dropped(NO_SUCH_FIELD);
    }
}

fn convert_taint(taint: capi::MachineTaint, at: &Location<'_>) -> Taint {
    let capi::MachineTaint { key, value, effect, propagation, rest: _ } = taint;
    if propagation == Some(capi::TaintPropagation::OnInitialization) {
        at.field("propagation").warn(WarningKind::Changed, |target| {
            format!("is always `Always` in {target}, which puts back a taint that is removed")
        });
    }
    Taint { key, value, effect, time_added: None, rest: Rest::default() }
}

/// Warns of the infrastructure half's labels and annotations, unless Cluster API put them there.
fn drop_labels_and_annotations(metadata: &ObjectMeta, at: &Location<'_>) {
    for (name, entries) in [("labels", &metadata.labels), ("annotations", &metadata.annotations)] {
        for key in entries.iter().flat_map(Entries::keys) {
            if !labels::is_cluster_api_key(key) && !annotations::is_record(key) {
                at.field(name).key(key).warn_dropped("set it on the Machine or MachineSet");
            }
        }
    }
}
