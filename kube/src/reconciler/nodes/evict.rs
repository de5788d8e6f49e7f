//! Evicts the pods of a cordoned Node, as far as their disruption budgets allow.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use futures::{StreamExt, stream};
use kube::api::{EvictParams, ListParams};
use kube::core::{PartialObjectMeta, Selector, SelectorExt};
use kube::{Api, Client, ResourceExt};
use machine_api_provider::Error;
use machine_api_support::time::now;
use machine_api_types::k8s_openapi::api::core::v1::{Node, Pod};
use machine_api_types::k8s_openapi::api::policy::v1::PodDisruptionBudget;
use tokio::time::timeout;

use super::summary::ready_condition;
use crate::reconciler::api_server::{delete_params, error_message, failed_call, is_gone};
use crate::reconciler::cache::ObjectName;

/// A pod's spec can hold secrets, and is not needed here.
type PodMetadata = PartialObjectMeta<Pod>;

/// The annotation of a pod that only stands for one which the kubelet runs from a file.
const MIRROR_ANNOTATION: &str = "kubernetes.io/config.mirror";

/// The time that a pod on an unreachable Node gets to end. No kubelet will confirm that it has.
const UNREACHABLE_GRACE_SECONDS: u32 = 1;

/// The time limit of one eviction. A budget refuses with the status 429, which kube's client by
/// default retries for minutes, so that is mostly how such a call ends.
const EVICTION_TIMEOUT: Duration = Duration::from_secs(5);

const EVICTIONS_AT_ONCE: usize = 16;

/// How many pods a message names.
const MAX_NAMED_PODS: usize = 3;

/// Says what has become of one pod.
enum Eviction {
    /// The pod has been told to end.
    Ending,
    /// The API server has put the eviction off.
    Deferred,
    Failed(kube::Error),
}

/// Holds the UIDs of the pods that each Node had when its drain began, by the Node's name.
///
/// A drain waits only for those. A pod that is pinned to the Node, or that tolerates the cordon,
/// comes back as often as it is evicted.
#[derive(Default)]
pub(super) struct FirstPods(Mutex<HashMap<String, HashSet<Option<String>>>>);

impl FirstPods {
    /// Drops the pods that were not in the first list for this Node.
    fn retain_in(&self, node_name: String, pods: &mut Vec<PodMetadata>) {
        let mut nodes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first =
            nodes.entry(node_name).or_insert_with(|| pods.iter().map(ResourceExt::uid).collect());
        pods.retain(|pod| first.contains(&pod.metadata.uid));
    }

    pub(super) fn forget(&self, node_name: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(node_name);
    }
}

/// Evicts the pods that are left on `node`. Returns what it waits for, or `None` if none is left.
pub(super) async fn evict_pods(
    client: &Client,
    node: &Node,
    first_pods: &FirstPods,
) -> Result<Option<String>, Error> {
    let is_unreachable = ready_condition(node).is_some_and(|ready| ready.status == "Unknown");

    let params = ListParams::default().fields(&format!("spec.nodeName={}", node.name_any()));
    let reply = Api::<Pod>::all(client.clone()).list_metadata(&params).await;
    let mut pods = reply.map_err(|error| failed_call("listing the Node's pods", error))?.items;
    first_pods.retain_in(node.name_any(), &mut pods);
    pods.retain(|pod| has_to_go(pod, is_unreachable));
    if pods.is_empty() {
        return Ok(None);
    }

    let calls: Vec<_> = pods.iter().map(|pod| evict(client, pod, is_unreachable)).collect();
    let evictions: Vec<_> = stream::iter(calls).buffered(EVICTIONS_AT_ONCE).collect().await;

    let mut deferred = Vec::new();
    for (pod, eviction) in pods.iter().zip(evictions) {
        match eviction {
            Eviction::Ending => {}
            Eviction::Deferred => deferred.push(pod),
            Eviction::Failed(error) => {
                return Err(failed_call(&format!("evicting the pod {}", full_name(pod)), error));
            }
        }
    }

    let Some(first) = deferred.first() else {
        return Ok(Some(format!("these pods have yet to end: {}", list_names(&pods))));
    };
    let cause = match budget_of(client, first).await {
        Some(budget) => format!("the disruption budget {budget}"),
        None => "a disruption budget, or a busy API server,".to_owned(),
    };
    Ok(Some(format!("{cause} holds up the eviction of {}", list_names(deferred))))
}

/// Returns whether the drain has to wait until this pod is gone.
fn has_to_go(pod: &PodMetadata, is_unreachable: bool) -> bool {
    // Both of these would come back at once, whether or not the Node is cordoned.
    let is_of_daemon_set = pod.owner_references().iter().any(|owner| {
        owner.controller == Some(true)
            && owner.api_version == "apps/v1"
            && owner.kind == "DaemonSet"
    });
    if is_of_daemon_set || pod.annotations().contains_key(MIRROR_ANNOTATION) {
        return false;
    }
    // A deletion timestamp is the time at which the pod's grace period ends.
    let is_overdue = pod.metadata.deletion_timestamp.as_ref().is_some_and(|due| *due < now());
    !(is_unreachable && is_overdue)
}

async fn evict(client: &Client, pod: &PodMetadata, is_unreachable: bool) -> Eviction {
    let mut options = delete_params(pod);
    if is_unreachable {
        // This also shortens the grace period of a pod that is ending already.
        options.grace_period_seconds = Some(UNREACHABLE_GRACE_SECONDS);
    } else if pod.metadata.deletion_timestamp.is_some() {
        return Eviction::Ending;
    }

    let ObjectName { namespace, name } = ObjectName::of(pod);
    let api = Api::<Pod>::namespaced(client.clone(), &namespace);
    let params = EvictParams { delete_options: Some(options), ..EvictParams::default() };
    match timeout(EVICTION_TIMEOUT, api.evict(&name, &params)).await {
        Ok(Ok(_)) => Eviction::Ending,
        Ok(Err(error)) if is_gone(&error) || is_in_ending_namespace(&error) => Eviction::Ending,
        Ok(Err(kube::Error::Api(status))) if status.code == 429 => Eviction::Deferred,
        Ok(Err(error)) => Eviction::Failed(error),
        Err(_) => Eviction::Deferred,
    }
}

/// Returns whether the eviction was refused because the pod is about to go with its namespace.
fn is_in_ending_namespace(error: &kube::Error) -> bool {
    let kube::Error::Api(status) = error else { return false };
    let mut causes = status.details.iter().flat_map(|details| &details.causes);
    causes.any(|cause| cause.reason == "NamespaceTerminating")
}

/// Returns the name of the disruption budget that covers `pod`, for a message.
async fn budget_of(client: &Client, pod: &PodMetadata) -> Option<String> {
    let api = Api::<PodDisruptionBudget>::namespaced(client.clone(), &pod.namespace()?);
    let budgets = match api.list(&ListParams::default()).await {
        Ok(budgets) => budgets,
        Err(error) => {
            tracing::warn!(error = error_message(&error), "disruption budgets cannot be listed");
            return None;
        }
    };
    for budget in budgets {
        if let Some(selector) = budget.spec.as_ref().and_then(|spec| spec.selector.clone())
            && let Ok(selector) = Selector::try_from(selector)
            && selector.matches(pod.labels())
        {
            return Some(full_name(&budget));
        }
    }
    None
}

fn list_names<'a>(pods: impl IntoIterator<Item = &'a PodMetadata>) -> String {
    let mut pods = pods.into_iter();
    let named: Vec<_> = pods.by_ref().take(MAX_NAMED_PODS).map(full_name).collect();
    match pods.count() {
        0 => named.join(", "),
        others => format!("{} and {others} more", named.join(", ")),
    }
}

fn full_name(object: &impl kube::Resource) -> String {
    ObjectName::of(object).to_string()
}
