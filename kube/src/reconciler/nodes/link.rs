//! The public [`NodeLinker`], which finds each Machine's Node.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kube::api::Patch;
use kube::runtime::controller::Action;
use kube::runtime::events::EventType;
use kube::runtime::watcher::{self, Event};
use kube::{Api, Client, ResourceExt};
use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::core::v1::{NodeAddressType, Taint};
use machine_api_types::k8s_openapi::api::core::v1::Node;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Context;
use serde_json::json;

use super::summary::{MACHINE_ANNOTATION, NodeSummary, address_key, provider_id_key};
use crate::reconciler::api_server::{api_in, failed_call, patch_params, within_time_limit};
use crate::reconciler::cache::{Cache, ObjectName, Summary};
use crate::reconciler::control_loop::{ControlLoop, DEFAULT_CONCURRENCY};
use crate::reconciler::events::publish_event;
use crate::reconciler::managed_kind::ManagedKind;
use crate::reconciler::metrics::{ControllerMetrics, Metrics};
use crate::reconciler::pause::has_pause_annotation;
use crate::reconciler::scope::Scope;

const CONTROLLER: &str = "nodelink";

const RETRY_DELAY: Duration = Duration::from_secs(5);

/// The delay after a failure that someone has to mend. An edit of the Machine ends it.
const DELAY_UNTIL_MENDED: Duration = Duration::from_secs(300);

/// Links each Machine to its Node, and gives the Node the Machine's labels, annotations and taints.
///
/// It sets the Machine's `status.nodeRef`, upon which a [`Reconciler`](crate::Reconciler) makes the
/// Machine `Running`. Do not run it on OpenShift, where the Machine API operator does this.
///
/// ```no_run
/// use machine_api::kube::NodeLinker;
/// use machine_api::prelude::*;
///
/// # async fn run(client: kube::Client) -> Result<(), Box<dyn std::error::Error>> {
/// NodeLinker::new(client, Context::default()).with_namespace("machines").run().await?;
/// # Ok(())
/// # }
/// ```
pub struct NodeLinker {
    client: Client,
    context: Context,
    namespace: Option<String>,
    scope: Scope<Machine>,
    metrics: ControllerMetrics,
    /// Machines out of scope are here too, since one of them may claim the same Node.
    machines: Cache<MachineSummary>,
    nodes: Cache<NodeSummary>,
}

/// Holds what linking needs to know of a Machine.
#[derive(PartialEq)]
struct MachineSummary {
    name: ObjectName,
    uid: Option<String>,
    /// Whether the Machine is in scope, and neither paused nor handed over to Cluster API.
    is_ours: bool,
    /// The keys that its Node may have, of which the provider ID comes first.
    node_keys: Vec<String>,
    /// The UID in `status.nodeRef`.
    linked_uid: Option<String>,
    /// Whether it has failed or has had a Node, so that its address may be another instance's now.
    may_have_lost_address: bool,
    node_labels: BTreeMap<String, String>,
    node_annotations: BTreeMap<String, String>,
    taints: Vec<Taint>,
}

impl Summary for MachineSummary {
    fn index_keys(&self) -> Vec<String> {
        self.node_keys.clone()
    }
}

impl NodeLinker {
    /// Creates a linker for the Machines of all namespaces.
    pub fn new(client: Client, context: Context) -> Self {
        Self {
            client,
            context,
            namespace: None,
            scope: Scope::default(),
            metrics: Metrics::new().add_controller(CONTROLLER),
            machines: Cache::default(),
            nodes: Cache::default(),
        }
    }

    /// Links only the Machines of this namespace.
    ///
    /// Whoever may create a Machine that is linked can label and taint any Node that has none.
    #[must_use]
    pub fn with_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Links only the Machines in `scope`.
    #[must_use]
    pub fn with_scope(mut self, scope: Scope<Machine>) -> Self {
        self.scope = scope;
        self
    }

    /// Reports to `metrics`, as the controller `nodelink`.
    #[must_use]
    pub fn with_metrics(mut self, metrics: &Metrics) -> Self {
        self.metrics = metrics.add_controller(CONTROLLER);
        self
    }

    /// Runs the controller until the future is dropped, which is safe at any point.
    ///
    /// # Errors
    ///
    /// Fails if Machines or Nodes cannot be listed at the start.
    pub async fn run(self) -> Result<(), Error> {
        let machines = api_in(&self.client, self.namespace.as_deref());
        let nodes = Api::all(self.client.clone());
        let metrics = self.metrics.clone();
        let linker = Arc::new(self);

        let for_machines = linker.clone();
        let on_machine = move |event: &mut _| for_machines.on_machine_event(event);
        let mut control_loop =
            ControlLoop::new(machines, watcher::Config::default(), metrics, on_machine).await?;
        let for_nodes = linker.clone();
        let on_node = move |event: Event<Node>| {
            for_nodes.machines_sharing_keys(&for_nodes.nodes.apply(&event, NodeSummary::of))
        };
        control_loop.watch(nodes, watcher::Config::default(), on_node).await?;

        let reconcile = move |machine: Arc<Machine>| linker.clone().reconcile(machine);
        control_loop.run(DEFAULT_CONCURRENCY, reconcile, |_| {}).await;
        Ok(())
    }

    fn on_machine_event(&self, event: &mut Event<Machine>) -> Vec<ObjectName> {
        let changed = self.machines.apply(event, |machine| self.summarise(machine));
        // The summary has all that we need, so the store gets only what an event refers to.
        if let Event::Apply(machine) | Event::InitApply(machine) = event {
            let whole = std::mem::take(machine);
            machine.metadata.name = whole.metadata.name;
            machine.metadata.namespace = whole.metadata.namespace;
            machine.metadata.uid = whole.metadata.uid;
        }
        self.machines_sharing_keys(&changed)
    }

    fn machines_sharing_keys(&self, changed: &[Arc<impl Summary>]) -> Vec<ObjectName> {
        let keys = changed.iter().flat_map(|summary| summary.index_keys());
        let machines = keys.flat_map(|key| self.machines.find(&key));
        machines.map(|machine| machine.name.clone()).collect()
    }

    fn summarise(&self, machine: &Machine) -> MachineSummary {
        let spec = machine.spec.as_ref();
        let status = machine.status.as_ref();
        let node_metadata = spec.and_then(|spec| spec.metadata.clone()).unwrap_or_default();

        let provider_id = spec.and_then(|spec| non_empty(&spec.provider_id));
        let mut node_keys = Vec::from_iter(provider_id.map(provider_id_key));
        for address in status.iter().flat_map(|status| status.addresses.iter().flatten()) {
            if address.type_ == Some(NodeAddressType::InternalIp) {
                node_keys.extend(non_empty(&address.address).map(address_key));
            }
        }

        MachineSummary {
            name: ObjectName::of(machine),
            uid: machine.uid(),
            is_ours: self.scope.contains(machine, &self.context)
                && !machine.is_managed_elsewhere()
                && !has_pause_annotation(machine),
            node_keys,
            linked_uid: status.and_then(|status| status.node_ref.as_ref()?.uid.clone()),
            may_have_lost_address: machine.has_node() || machine.has_failed(),
            node_labels: node_metadata.labels.unwrap_or_default(),
            node_annotations: node_metadata.annotations.unwrap_or_default(),
            taints: spec.and_then(|spec| spec.taints.clone()).unwrap_or_default(),
        }
    }

    async fn reconcile(self: Arc<Self>, object: Arc<Machine>) -> Action {
        let Some(machine) = self.machines.get(&ObjectName::of(&*object)) else {
            return Action::await_change();
        };
        if !machine.is_ours {
            return Action::await_change();
        }
        let Some(node) = self.node_of(&machine) else { return Action::await_change() };

        let start = Instant::now();
        let result = within_time_limit(self.link(&machine, &node)).await;
        self.metrics.count_reconcile(start.elapsed(), result.as_ref().err());
        match result {
            Ok(()) => Action::await_change(),
            Err(error) if error.is_retryable() => {
                tracing::info!(node = node.name, %error, "trying again");
                Action::requeue(RETRY_DELAY)
            }
            Err(error) => {
                let note = error.to_string();
                publish_event(&self.client, &*object, EventType::Warning, "FailedUpdate", &note)
                    .await;
                Action::requeue(DELAY_UNTIL_MENDED)
            }
        }
    }

    /// Returns the machine's Node, unless there is any doubt that it is this machine's.
    fn node_of(&self, machine: &MachineSummary) -> Option<Arc<NodeSummary>> {
        for key in &machine.node_keys {
            let mut nodes = self.nodes.find(key);
            nodes.retain(|node| !node.is_being_deleted);
            let Some(node) = nodes.pop() else { continue };
            if !nodes.is_empty() || self.machines.find(key).len() > 1 {
                tracing::warn!(
                    ?key,
                    "it is not linked, as several Nodes or Machines have this key"
                );
                return None;
            }
            let is_by_address = node.provider_id.is_none();
            if is_by_address && machine.may_have_lost_address && machine.linked_uid != node.uid {
                return None;
            }
            // That Machine may be one that we do not watch, of which this one is a copy.
            if let Some(owner) = node.annotations.get(MACHINE_ANNOTATION)
                && !owner.starts_with(&format!("{}/", machine.name.namespace))
            {
                tracing::warn!(
                    node = node.name,
                    ?owner,
                    "the Node has a Machine in another namespace"
                );
                return None;
            }
            return Some(node);
        }
        None
    }

    async fn link(&self, machine: &MachineSummary, node: &NodeSummary) -> Result<(), Error> {
        // The Node comes first, so that a Machine is not `Running` before its Node has its taints.
        // These are separate writes, so that a label which the Node refuses costs it no taint.
        let tainted = self.add_taints(machine, node).await;
        let labelled = self.add_metadata(machine, node).await;
        if machine.linked_uid != node.uid {
            let api = Api::<Machine>::namespaced(self.client.clone(), &machine.name.namespace);
            let patch = Patch::Merge(json!({
                "metadata": {"uid": machine.uid},
                "status": {"nodeRef": {"kind": "Node", "name": node.name, "uid": node.uid}},
            }));
            let reply = api.patch_status(&machine.name.name, &patch_params(), &patch).await;
            reply.map_err(|error| failed_call("setting status.nodeRef", error))?;
            tracing::info!(node = node.name, "linked");
        }
        tainted.and(labelled)
    }

    async fn add_taints(&self, machine: &MachineSummary, node: &NodeSummary) -> Result<(), Error> {
        if missing_taints(machine, node).is_empty() {
            return Ok(());
        }
        // Taints can only be written as a whole list, so the patch needs the latest one.
        let api = Api::<Node>::all(self.client.clone());
        let reply = api.get_opt(&node.name).await;
        let latest = reply.map_err(|error| failed_call("reading the Node", error))?;
        let Some(latest) = latest.filter(|latest| latest.uid() == node.uid) else { return Ok(()) };
        let node = NodeSummary::of(&latest);
        let mut taints: Vec<_> = node.taints.iter().map(|taint| json!(taint)).collect();
        taints.extend(missing_taints(machine, &node).iter().map(|taint| json!(taint)));

        let patch = Patch::Merge(json!({
            "metadata": {"resourceVersion": latest.resource_version()},
            "spec": {"taints": taints},
        }));
        let reply = api.patch_metadata(&node.name, &patch_params(), &patch).await;
        reply.map_err(|error| failed_call("copying spec.taints to the Node", error))?;
        Ok(())
    }

    async fn add_metadata(
        &self,
        machine: &MachineSummary,
        node: &NodeSummary,
    ) -> Result<(), Error> {
        let labels = &machine.node_labels;
        let mut annotations = machine.node_annotations.clone();
        annotations.insert(MACHINE_ANNOTATION.to_owned(), machine.name.to_string());
        if contains_all(&node.labels, labels) && contains_all(&node.annotations, &annotations) {
            return Ok(());
        }
        let metadata = json!({"uid": node.uid, "labels": labels, "annotations": annotations});
        let patch = Patch::Merge(json!({"metadata": metadata}));
        let api = Api::<Node>::all(self.client.clone());
        let reply = api.patch_metadata(&node.name, &patch_params(), &patch).await;
        reply.map_err(|error| failed_call("copying spec.metadata to the Node", error))?;
        Ok(())
    }
}

impl fmt::Debug for NodeLinker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeLinker")
            .field("namespace", &self.namespace)
            .field("scope", &self.scope)
            .finish_non_exhaustive()
    }
}

fn contains_all(actual: &BTreeMap<String, String>, wanted: &BTreeMap<String, String>) -> bool {
    wanted.iter().all(|(key, value)| actual.get(key) == Some(value))
}

/// Returns the machine's taints whose key and effect the Node lacks. The value is not compared.
fn missing_taints<'a>(machine: &'a MachineSummary, node: &NodeSummary) -> Vec<&'a Taint> {
    let mut present: Vec<_> =
        node.taints.iter().map(|taint| (Some(&*taint.key), Some(&*taint.effect))).collect();
    let mut missing = Vec::new();
    for taint in &machine.taints {
        let identity = (non_empty(&taint.key), non_empty(&taint.effect));
        if !present.contains(&identity) {
            present.push(identity);
            missing.push(taint);
        }
    }
    missing
}
