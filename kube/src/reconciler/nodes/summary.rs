//! What the controllers keep of each Node.

use std::collections::BTreeMap;

use kube::ResourceExt;
use machine_api_support::text::non_empty;
use machine_api_types::k8s_openapi::api::core::v1::{Node, NodeCondition, Taint};
use machine_api_types::meta::v1::Time;

use crate::reconciler::cache::{ObjectName, Summary};

/// The annotation on a Node that names its Machine, as `namespace/name`.
pub(super) const MACHINE_ANNOTATION: &str = "machine.openshift.io/machine";

/// Holds the parts of a Node that do not change with each heartbeat.
#[derive(PartialEq)]
pub(in crate::reconciler) struct NodeSummary {
    pub(in crate::reconciler) name: String,
    pub(super) uid: Option<String>,
    pub(super) provider_id: Option<String>,
    pub(super) internal_ips: Vec<String>,
    pub(super) labels: BTreeMap<String, String>,
    pub(super) annotations: BTreeMap<String, String>,
    pub(super) taints: Vec<Taint>,
    pub(super) is_being_deleted: bool,
    pub(in crate::reconciler) is_ready: bool,
    /// When the Node last became ready, or ceased to be.
    pub(in crate::reconciler) ready_changed: Option<Time>,
}

impl NodeSummary {
    pub(in crate::reconciler) fn of(node: &Node) -> Self {
        let addresses = node.status.iter().flat_map(|status| status.addresses.iter().flatten());
        let internal_ips = addresses.filter(|address| address.type_ == "InternalIP");
        let ready = ready_condition(node);
        Self {
            name: node.name_any(),
            uid: node.uid(),
            provider_id: provider_id_of(node).map(str::to_owned),
            internal_ips: internal_ips.map(|address| address.address.clone()).collect(),
            labels: node.labels().clone(),
            annotations: node.annotations().clone(),
            taints: node.spec.as_ref().and_then(|spec| spec.taints.clone()).unwrap_or_default(),
            is_being_deleted: node.metadata.deletion_timestamp.is_some(),
            is_ready: ready.is_some_and(|condition| condition.status == "True"),
            ready_changed: ready.and_then(|condition| condition.last_transition_time.clone()),
        }
    }

    /// Returns the name under which a cache has the Node `name`.
    pub(in crate::reconciler) fn cache_name(name: &str) -> ObjectName {
        ObjectName { namespace: String::new(), name: name.to_owned() }
    }
}

/// A Node is found by its provider ID. Only one that has none is found by its addresses, since a
/// cloud gives the address of an instance that is gone to the next one.
impl Summary for NodeSummary {
    fn index_keys(&self) -> Vec<String> {
        match &self.provider_id {
            Some(id) => vec![provider_id_key(id)],
            None => self.internal_ips.iter().map(|ip| address_key(ip)).collect(),
        }
    }
}

pub(super) fn provider_id_key(provider_id: &str) -> String {
    format!("id {provider_id}")
}

pub(super) fn address_key(ip: &str) -> String {
    format!("ip {ip}")
}

pub(super) fn provider_id_of(node: &Node) -> Option<&str> {
    non_empty(&node.spec.as_ref()?.provider_id)
}

pub(super) fn ready_condition(node: &Node) -> Option<&NodeCondition> {
    node.status.as_ref()?.conditions.as_ref()?.iter().find(|condition| condition.type_ == "Ready")
}
