//! Drains the Node of a Machine that is being deleted, and deletes that Node after the instance.

use std::sync::Arc;

use futures::lock::Mutex;
use kube::api::{ListParams, Patch};
use kube::runtime::watcher::Event;
use kube::{Api, Client, ResourceExt};
use machine_api_provider::{Error, Observed};
use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::k8s_openapi::api::core::v1::Node;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::meta::v1::ConditionStatus;
use serde_json::json;

use super::evict::{FirstPods, evict_pods};
use super::summary::{MACHINE_ANNOTATION, NodeSummary, provider_id_key, provider_id_of};
use crate::reconciler::api_server::{delete_params, failed_call, is_gone, patch_params};
use crate::reconciler::cache::{Cache, ObjectName};
use crate::reconciler::managed_kind::ManagedKind;
use crate::reconciler::openshift_conditions::{DRAINED, condition_of, pre_drain_hooks};

/// A Machine with this annotation, whatever its value, is deleted without a drain.
const EXCLUDE_ANNOTATION: &str = "machine.openshift.io/exclude-node-draining";

const CONTROL_PLANE_LABELS: [&str; 2] =
    ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];

/// Says how far a drain has come.
#[derive(Clone)]
pub(in crate::reconciler) enum DrainState {
    /// The pre-drain hook of this name keeps it from beginning.
    HeldByHook(String),
    /// It is under way. The message says what it waits for.
    Waiting(String),
    /// It has ended, or was not needed. The message says which.
    Done(&'static str),
    /// The Machine's `Drained` condition is true already.
    DoneBefore,
}

pub(in crate::reconciler) struct Drainer {
    client: Client,
    /// This finds the Node of a Machine that is deleted before it was linked.
    nodes: Cache<NodeSummary>,
    /// This is held while a control-plane Node is cordoned, so that two cannot be at once.
    control_plane_turn: Mutex<()>,
    first_pods: FirstPods,
}

pub(in crate::reconciler) fn is_excluded_from_draining(machine: &Machine) -> bool {
    machine.annotations().contains_key(EXCLUDE_ANNOTATION)
}

impl Drainer {
    pub(in crate::reconciler) fn new(client: Client) -> Self {
        Self {
            client,
            nodes: Cache::default(),
            control_plane_turn: Mutex::new(()),
            first_pods: FirstPods::default(),
        }
    }

    pub(in crate::reconciler) fn on_node_event(&self, event: &Event<Node>) {
        for changed in self.nodes.apply(event, NodeSummary::of) {
            if self.nodes.get(&NodeSummary::cache_name(&changed.name)).is_none() {
                self.first_pods.forget(&changed.name);
            }
        }
    }

    /// Returns a Node that has the machine's provider ID, if nobody has linked either of them.
    pub(in crate::reconciler) fn unlinked_node(
        &self,
        machine: &Machine,
    ) -> Option<Arc<NodeSummary>> {
        if machine.has_node() {
            return None;
        }
        let node = self.node_with_provider_id(machine)?;
        if node.annotations.contains_key(MACHINE_ANNOTATION) { None } else { Some(node) }
    }

    /// Marks an unlinked Node as the machine's, if `instance` shows that the provider ID is its own.
    ///
    /// A manifest that was copied from a live Machine has that one's provider ID, and no instance.
    pub(in crate::reconciler) async fn claim(
        &self,
        node: &NodeSummary,
        machine: &Machine,
        instance: Option<&Observed>,
    ) -> Result<(), Error> {
        if instance.is_none_or(|instance| instance.provider_id != node.provider_id) {
            return Ok(());
        }
        let annotations = json!({MACHINE_ANNOTATION: ObjectName::of(machine).to_string()});
        let patch =
            Patch::Merge(json!({"metadata": {"uid": node.uid, "annotations": annotations}}));
        let reply = self.api().patch_metadata(&node.name, &patch_params(), &patch).await;
        reply.map_err(|error| failed_call("annotating the Node", error))?;
        Ok(())
    }

    /// Takes the drain of the machine's Node one step further.
    pub(in crate::reconciler) async fn drain(
        &self,
        machine: &Machine,
    ) -> Result<DrainState, Error> {
        let drained = condition_of(machine, DRAINED);
        if drained.is_some_and(|condition| condition.status == Some(ConditionStatus::True)) {
            return Ok(DrainState::DoneBefore);
        }
        if is_excluded_from_draining(machine) {
            return Ok(DrainState::Done("an annotation excludes it from draining"));
        }
        // As upstream has it, the hooks of a Machine that never had a Node hold nothing up.
        let Some(node_name) = self.node_name(machine) else {
            return Ok(DrainState::Done("it has no Node"));
        };
        if let Some(hook) = pre_drain_hooks(machine).first() {
            return Ok(DrainState::HeldByHook(hook.name.clone().unwrap_or_default()));
        }
        let Some(node) = self.read_node(machine, &node_name).await? else {
            return Ok(DrainState::Done("its Node is gone"));
        };

        if let Some(other) = self.cordon(&node).await? {
            return Ok(DrainState::Waiting(format!(
                "the control-plane Node {} is cordoned, and only one may be at a time",
                quote(&other),
            )));
        }
        match evict_pods(&self.client, &node, &self.first_pods).await? {
            Some(message) => Ok(DrainState::Waiting(message)),
            None => Ok(DrainState::Done("its Node is drained")),
        }
    }

    /// Deletes the machine's Node, if it has one.
    pub(in crate::reconciler) async fn delete_node(&self, machine: &Machine) -> Result<(), Error> {
        let Some(name) = self.node_name(machine) else { return Ok(()) };
        let Some(node) = self.read_node(machine, &name).await? else { return Ok(()) };
        match self.api().delete(&name, &delete_params(&node)).await {
            Err(error) if !is_gone(&error) => Err(failed_call("deleting the Node", error)),
            _ => Ok(()),
        }
    }

    /// Returns the name in `status.nodeRef`, or else that of the Node with the machine's provider
    /// ID.
    fn node_name(&self, machine: &Machine) -> Option<String> {
        if let Some(node_ref) = machine.status.as_ref().and_then(|status| status.node_ref.as_ref())
        {
            return node_ref.name.clone().filter(|name| is_dns_subdomain(name));
        }
        Some(self.node_with_provider_id(machine)?.name.clone())
    }

    fn node_with_provider_id(&self, machine: &Machine) -> Option<Arc<NodeSummary>> {
        let provider_id = non_empty(&machine.spec.as_ref()?.provider_id)?;
        self.nodes.find(&provider_id_key(provider_id)).pop()
    }

    /// Reads the Node `name`, and returns it only if it is the machine's.
    async fn read_node(&self, machine: &Machine, name: &str) -> Result<Option<Node>, Error> {
        let reply = self.api().get_opt(name).await;
        let node = reply.map_err(|error| failed_call("reading the Node", error))?;
        Ok(node.filter(|node| is_node_of(machine, node)))
    }

    /// Cordons the Node, or returns the name of the control-plane Node that it has to wait for.
    async fn cordon(&self, node: &Node) -> Result<Option<String>, Error> {
        if node.spec.as_ref().is_some_and(|spec| spec.unschedulable == Some(true)) {
            return Ok(None);
        }
        // Whatever came while it was not cordoned has to go too.
        self.first_pods.forget(&node.name_any());
        let mut _turn = None;
        if CONTROL_PLANE_LABELS.iter().any(|label| node.labels().contains_key(*label)) {
            _turn = Some(self.control_plane_turn.lock().await);
            if let Some(other) = self.cordoned_control_plane_node().await? {
                return Ok(Some(other));
            }
        }
        let patch = json!({"metadata": {"uid": node.uid()}, "spec": {"unschedulable": true}});
        let api = self.api();
        let reply =
            api.patch_metadata(&node.name_any(), &patch_params(), &Patch::Merge(patch)).await;
        reply.map_err(|error| failed_call("cordoning the Node", error))?;
        Ok(None)
    }

    /// Asks the API server, since the watch may not show a cordon that we have only just made.
    async fn cordoned_control_plane_node(&self) -> Result<Option<String>, Error> {
        for label in CONTROL_PLANE_LABELS {
            let params = ListParams::default().labels(label).fields("spec.unschedulable=true");
            let reply = self.api().list_metadata(&params).await;
            let nodes = reply.map_err(|error| failed_call("listing the Nodes", error))?;
            if let Some(node) = nodes.items.first() {
                return Ok(Some(node.name_any()));
            }
        }
        Ok(None)
    }

    fn api(&self) -> Api<Node> {
        Api::all(self.client.clone())
    }
}

/// Returns whether `node` is the machine's. Its name alone proves nothing, since clouds name a Node
/// after an address that they give out again.
fn is_node_of(machine: &Machine, node: &Node) -> bool {
    let Some(node_ref) = machine.status.as_ref().and_then(|status| status.node_ref.as_ref()) else {
        let owner = node.annotations().get(MACHINE_ANNOTATION);
        return owner == Some(&ObjectName::of(machine).to_string());
    };
    if node_ref.uid == node.metadata.uid {
        return true;
    }
    let machine_id = machine.spec.as_ref().and_then(|spec| non_empty(&spec.provider_id));
    match provider_id_of(node) {
        Some(node_id) => machine_id == Some(node_id),
        // A reference without a UID was set by hand, and its name is all that there is to go by.
        None => node_ref.uid.is_none(),
    }
}
