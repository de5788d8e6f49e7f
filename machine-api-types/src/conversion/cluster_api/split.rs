//! Converts an OpenShift Machine or MachineSet to a pair.

use std::collections::BTreeMap;

use k8s_openapi::Resource;
use machine_api_support::text::{non_empty, quote};

use super::annotations::{self, PAUSED};
use super::labels::{self, Entries, SelectedKeys, unless_none};
use super::pair::Pair;
use super::platform::{self, Form, Server};
use super::{CLUSTER_API_NAMESPACE, MACHINE_API_NAMESPACE, NODE_DELETION_SECONDS};
use crate::cluster::v1beta2 as capi;
use crate::config::v1::IpFamily;
use crate::conversion::WarningKind;
use crate::conversion::openstack::fields::{unless_default, unless_empty};
use crate::conversion::trace::Location;
use crate::core::v1::Taint;
use crate::infrastructure::CLUSTER_NAME_LABEL;
use crate::infrastructure::v1beta2::AwsMachine;
use crate::machine::v1beta1::labels::CLUSTER_ID;
use crate::machine::v1beta1::{self as openshift, AuthoritativeApi, DeletePolicy};
use crate::meta::v1::ObjectMeta;
use crate::wire::Rest;
use crate::{Object, Platform};

/// Holds what the caller knows of the cluster.
#[derive(Clone, Copy, Debug)]
pub struct Cluster<'a> {
    /// The cluster's infrastructure name.
    pub name: Option<&'a str>,
    /// The cluster's region.
    pub region: Option<&'a str>,
    /// On AWS, the IP versions of the cluster's network.
    pub ip_family: Option<&'a IpFamily>,
    /// On AWS, the tags that OpenShift's controller adds to each machine.
    pub resource_tags: &'a BTreeMap<String, String>,
    /// On OpenStack, whether the nodes are known to hold the addresses of the API or of ingress.
    pub has_virtual_addresses: bool,
}

impl Cluster<'_> {
    pub(in crate::conversion) fn is_dual_stack(&self) -> bool {
        matches!(
            self.ip_family,
            Some(IpFamily::DualStackIpv4Primary | IpFamily::DualStackIpv6Primary)
        )
    }
}

/// Says what pair to make.
pub(super) struct Target<'a> {
    /// The cluster, under the name that the pair gets.
    pub(super) cluster: Cluster<'a>,
    pub(super) platform: Platform,
    /// The `apiVersion` of the infrastructure machine or template.
    pub(super) version: &'a str,
}

/// Converts a Machine or MachineSet, and returns `None` for any other object.
///
/// The infrastructure half gets the owner's name, which the caller replaces for a template.
pub(super) fn split(source: Object, target: &Target<'_>, root: &Location<'_>) -> Option<Pair> {
    match source {
        Object::Machine(machine) => split_machine(*machine, target, root),
        Object::MachineSet(set) => split_set(*set, target, root),
        _ => None,
    }
}

/// Returns the name of the cluster that the labels of a Machine or MachineSet give.
pub(super) fn cluster_in_labels(source: &Object) -> Option<&str> {
    let mut template_labels = None;
    if let Object::MachineSet(set) = source {
        let template = set.spec.as_ref().and_then(|spec| spec.template.as_ref());
        template_labels = template.and_then(|it| it.metadata.as_ref()?.labels.as_ref());
    }
    let all = [template_labels, source.metadata().labels.as_ref()].into_iter().flatten();
    all.filter_map(|labels| labels.get(CLUSTER_ID)).map(String::as_str).find(|id| !id.is_empty())
}

fn split_machine(
    machine: openshift::Machine,
    target: &Target<'_>,
    root: &Location<'_>,
) -> Option<Pair> {
    let openshift::Machine { metadata: source, spec, status: _, rest: _ } = machine;
    let (spec, at) = (spec.unwrap_or_default(), root.field("spec"));
    let mut metadata = Metadata::of_object(&source, target, &root.field("metadata"));
    metadata.pause_for(&spec.authoritative_api, &at);
    if non_empty(&spec.provider_id).is_some() && spec.authoritative_api.is_none() {
        warn_of_running_instance(&at);
    }

    let parts = MachineParts::new(spec, &mut metadata, &SelectedKeys::default(), &at);
    let metadata = metadata.into_object(&source);
    // Cluster API gives an infrastructure machine the labels and annotations of its Machine.
    let form = Form::Machine(metadata.clone());
    let (spec, infrastructure) = parts.finish(form, &source, target, root, &at)?;
    let owner = capi::Machine { metadata, spec: Some(spec), ..Default::default() };
    Some(Pair { owner: owner.into(), infrastructure })
}

/// Warns that the Machine whose spec is at `at` has an instance, which its old API still manages.
pub(super) fn warn_of_running_instance(at: &Location<'_>) {
    at.field("providerID").warn(WarningKind::Changed, |target| {
        format!(
            "names an instance that {target} would manage as well; hand a running machine over \
             with `spec.authoritativeAPI`, or replace it"
        )
    });
}

fn split_set(set: openshift::MachineSet, target: &Target<'_>, root: &Location<'_>) -> Option<Pair> {
    let openshift::MachineSet { metadata: source, spec, status: _, rest: _ } = set;
    let openshift::MachineSetSpec {
        replicas,
        min_ready_seconds,
        delete_policy,
        selector,
        template,
        authoritative_api,
        rest: _,
    } = spec.unwrap_or_default();
    let at = root.field("spec");
    let mut metadata = Metadata::of_object(&source, target, &root.field("metadata"));
    metadata.pause_for(&authoritative_api, &at);
    let metadata = metadata.into_object(&source);

    let selector = selector.unwrap_or_default();
    let selected = SelectedKeys::of(&selector);
    let selector = labels::convert_selector(selector, |match_labels| {
        let mut converted = labels::to_cluster_api(match_labels, &selected);
        if let (Some(value), Some(name)) =
            (converted.get_mut(CLUSTER_NAME_LABEL), target.cluster.name)
        {
            name.clone_into(value);
        }
        converted
    });

    let openshift::MachineTemplateSpec { metadata: template_metadata, spec, rest: _ } =
        template.unwrap_or_default();
    let template_at = at.field("template");
    let (metadata_at, spec_at) = (template_at.field("metadata"), template_at.field("spec"));
    let (labels, annotations) = labels_and_annotations(template_metadata, &metadata_at);
    let mut of_machines = Metadata::new(labels, annotations, &selected, target, &metadata_at);
    let mut spec = spec.unwrap_or_default();
    spec_at.drop_field("providerID", spec.provider_id.take(), "each machine gets its own");
    let parts = MachineParts::new(spec, &mut of_machines, &SelectedKeys::of(&selector), &spec_at);

    let form = Form::Template(ObjectMeta {
        name: metadata.name.clone(),
        namespace: metadata.namespace.clone(),
        ..ObjectMeta::default()
    });
    let (mut machine_spec, infrastructure) = parts.finish(form, &source, target, root, &spec_at)?;
    machine_spec.min_ready_seconds = min_ready_seconds.filter(|seconds| *seconds > 0);
    let template = capi::Template {
        metadata: unless_default(capi::TemplateMetadata {
            labels: unless_none(of_machines.labels),
            annotations: unless_none(of_machines.annotations),
            rest: Rest::default(),
        }),
        spec: Some(machine_spec),
        rest: Rest::default(),
    };
    let order = unless_empty(delete_policy).unwrap_or(DeletePolicy::Random);
    let spec = capi::MachineSetSpec {
        cluster_name: target.cluster.name.map(str::to_owned),
        replicas,
        selector: Some(selector),
        template: Some(template),
        machine_naming: None,
        deletion: Some(capi::MachineSetDeletion::default().with_order(order)),
        rest: Rest::default(),
    };
    let owner = capi::MachineSet { metadata, spec: Some(spec), ..Default::default() };
    Some(Pair { owner: owner.into(), infrastructure })
}

/// Holds the labels and annotations of a Cluster API object, or of a MachineSet's machines.
struct Metadata {
    labels: Entries,
    annotations: Entries,
}

impl Metadata {
    fn of_object(source: &ObjectMeta, target: &Target<'_>, at: &Location<'_>) -> Self {
        warn_of_lifecycle(source, at);
        let (labels, annotations) = (source.labels.clone(), source.annotations.clone());
        Self::new(labels, annotations, &SelectedKeys::default(), target, at)
    }

    fn new(
        labels: Option<Entries>,
        annotations: Option<Entries>,
        selected: &SelectedKeys,
        target: &Target<'_>,
        at: &Location<'_>,
    ) -> Self {
        let mut labels = labels::to_cluster_api(labels, selected);
        if let Some(name) = target.cluster.name {
            if labels.get(CLUSTER_ID).is_some_and(|id| id != name) {
                at.field("labels").key(CLUSTER_ID).warn(WarningKind::Changed, |target| {
                    format!("names another cluster than {}, which {target} is given", quote(name))
                });
            }
            labels.insert(CLUSTER_NAME_LABEL.to_owned(), name.to_owned());
        }
        Self { labels, annotations: annotations::to_cluster_api(annotations) }
    }

    /// Pauses an object that Machine API is in charge of, as OpenShift demands of its copy.
    fn pause_for(&mut self, authority: &Option<AuthoritativeApi>, spec_at: &Location<'_>) {
        if *authority == Some(AuthoritativeApi::MachineApi) {
            self.annotations.insert(PAUSED.to_owned(), String::new());
            spec_at.field("authoritativeAPI").warn(WarningKind::Changed, |target| {
                format!("leaves the result paused in {target}; to move it, set this to ClusterAPI")
            });
        }
    }

    fn into_object(self, source: &ObjectMeta) -> ObjectMeta {
        let namespace = match non_empty(&source.namespace) {
            None | Some(MACHINE_API_NAMESPACE) => CLUSTER_API_NAMESPACE,
            Some(other) => other,
        };
        ObjectMeta {
            name: source.name.clone(),
            namespace: Some(namespace.to_owned()),
            labels: unless_none(self.labels),
            annotations: unless_none(self.annotations),
            ..ObjectMeta::default()
        }
    }
}

/// Warns of the metadata that ties an object's life to something else. `at` points to it.
///
/// The result is a new object, which an owner or a finalizer of the old one knows nothing of.
pub(super) fn warn_of_lifecycle(metadata: &ObjectMeta, at: &Location<'_>) {
    const SET_BY_CONTROLLERS: [&str; 3] =
        ["machine.machine.openshift.io", "machine.cluster.x-k8s.io", "cluster.x-k8s.io/machineset"];

    let reason = "the result is a new object, and has no owner";
    at.drop_field("ownerReferences", metadata.owner_references.as_ref(), reason);
    let reason = "the result is a new object, and is not being deleted";
    at.drop_field("deletionTimestamp", metadata.deletion_timestamp.as_ref(), reason);
    for (index, finalizer) in metadata.finalizers.iter().flatten().enumerate() {
        if !SET_BY_CONTROLLERS.contains(&finalizer.as_str()) {
            at.field("finalizers").index(index).warn_dropped("nothing would remove it there");
        }
    }
}

/// Returns the labels and annotations of a template's or a Node's metadata, and drops the rest.
fn labels_and_annotations(
    metadata: Option<openshift::TemplateMetadata>,
    at: &Location<'_>,
) -> (Option<Entries>, Option<Entries>) {
    let openshift::TemplateMetadata {
        name,
        generate_name,
        namespace,
        labels,
        annotations,
        owner_references,
        rest: _,
    } = metadata.unwrap_or_default();
    let reason = "only labels and annotations are passed on";
    at.drop_field("name", name, reason);
    at.drop_field("generateName", generate_name, reason);
    at.drop_field("namespace", namespace, reason);
    at.drop_field("ownerReferences", owner_references, reason);
    (labels, annotations)
}

/// Holds what is left of a machine's spec once its hooks and its Node's metadata are moved.
struct MachineParts {
    provider_spec: Option<openshift::ProviderSpecValue>,
    provider_id: Option<String>,
    taints: Option<Vec<capi::MachineTaint>>,
}

impl MachineParts {
    /// Takes `spec` apart, and adds to `metadata` what Cluster API keeps there.
    fn new(
        spec: openshift::MachineSpec,
        metadata: &mut Metadata,
        selected: &SelectedKeys,
        at: &Location<'_>,
    ) -> Self {
        let openshift::MachineSpec {
            metadata: of_node,
            lifecycle_hooks,
            taints,
            provider_spec,
            provider_id,
            authoritative_api: _,
            rest: _,
        } = spec;
        let node_at = at.field("metadata");
        let (labels, annotations) = labels_and_annotations(of_node, &node_at);
        let is_fixed = |key: &str| selected.contains(key);
        add_for_node(&mut metadata.labels, labels, is_fixed, &node_at.field("labels"));
        let annotations_at = node_at.field("annotations");
        add_for_node(&mut metadata.annotations, annotations, |_| false, &annotations_at);
        at.convert_field("lifecycleHooks", lifecycle_hooks, |hooks, at| {
            annotations::add_hooks(&mut metadata.annotations, hooks, at);
        });
        Self {
            provider_spec: provider_spec.and_then(|spec| spec.value),
            provider_id: unless_empty(provider_id),
            taints: at.convert_field("taints", taints.and_then(unless_default), convert_taints),
        }
    }

    /// Returns the spec of a Cluster API Machine, and the object that it refers to.
    ///
    /// This must come last, since a platform's steps change what `at` and `root` point into.
    fn finish(
        self,
        form: Form,
        source: &ObjectMeta,
        target: &Target<'_>,
        root: &Location<'_>,
        at: &Location<'_>,
    ) -> Option<(capi::MachineSpec, Object)> {
        let Self { provider_spec, provider_id, taints } = self;
        let (Server { zone, user_data_secret, provider_id }, infrastructure) =
            platform::split(provider_spec, provider_id, &source.namespace, form, target, root, at)?;
        let reference = capi::ContractReference {
            api_group: Some(AwsMachine::GROUP.to_owned()),
            kind: Some(infrastructure.kind().to_owned()),
            name: infrastructure.metadata().name.clone(),
            rest: Rest::default(),
        };
        let deletion = capi::MachineDeletion::default();
        let spec = capi::MachineSpec {
            cluster_name: target.cluster.name.map(str::to_owned),
            bootstrap: Some(capi::Bootstrap {
                data_secret_name: user_data_secret,
                ..Default::default()
            }),
            infrastructure_ref: Some(reference),
            provider_id,
            failure_domain: zone,
            deletion: Some(deletion.with_node_deletion_timeout_seconds(NODE_DELETION_SECONDS)),
            taints,
            ..Default::default()
        };
        Some((spec, infrastructure))
    }
}

/// Adds a Node's labels or annotations to its Machine's. `at` points to the Node's.
///
/// Where the two differ, the Node's value wins, unless the Machine's `is_fixed`.
fn add_for_node(
    of_machine: &mut Entries,
    of_node: Option<Entries>,
    is_fixed: impl Fn(&str) -> bool,
    at: &Location<'_>,
) {
    for (key, value) in of_node.unwrap_or_default() {
        if labels::is_cluster_api_key(&key) || annotations::is_record(&key) {
            at.key(&key).warn_dropped("it would apply to the Machine, and not to its Node");
            continue;
        }
        if of_machine.get(&key).is_some_and(|own| *own != value) {
            if is_fixed(&key) {
                at.key(&key).warn_dropped("the Machine is selected by another value of this key");
                continue;
            }
            at.key(&key).warn(WarningKind::Changed, |target| {
                format!("replaces the Machine's own value, since {target} has one for both")
            });
        }
        of_machine.insert(key, value);
    }
}

fn convert_taints(taints: Vec<Taint>, at: &Location<'_>) -> Vec<capi::MachineTaint> {
    at.warn(WarningKind::Changed, |target| {
        format!("needs the feature gate MachineTaintPropagation in {target}; check that it is on")
    });
    let convert = |taint: Taint| {
        let Taint { key, value, effect, time_added: _, rest: _ } = taint;
        // OpenShift's controller also puts back a taint that was removed from the Node.
        let propagation = Some(capi::TaintPropagation::Always);
        let value = unless_empty(value);
        capi::MachineTaint { key, value, effect, propagation, rest: Rest::default() }
    };
    taints.into_iter().map(convert).collect()
}
