//! `autoscaling.openshift.io/v1`: the ClusterAutoscaler.

use crate::check::number_patterns::{DELAY, FRACTION, TIMEOUT};
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::scalar::GoDuration;
use crate::wire::{Rest, Wire, wire_enum};

/// Runs the cluster autoscaler, which adds nodes for pending pods and removes idle ones.
///
/// A cluster has at most one, which is named `default`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct ClusterAutoscaler {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The autoscaler's settings.
    pub spec: Option<ClusterAutoscalerSpec>,
    /// The state that the operator last observed.
    pub status: Option<ClusterAutoscalerStatus>,
    pub(crate) rest: Rest,
}

resource!(
    ClusterAutoscaler,
    "autoscaling.openshift.io",
    "v1",
    "clusterautoscalers",
    ClusterResourceScope
);

/// Holds the settings of the cluster autoscaler.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ClusterAutoscalerSpec {
    /// Bounds on the size of the whole cluster; the autoscaler's own when unset.
    pub resource_limits: Option<ResourceLimits>,
    /// Whether and when to remove nodes; the autoscaler's own defaults when unset.
    pub scale_down: Option<ScaleDownConfig>,
    /// When to add nodes; as soon as a pod is pending when unset.
    pub scale_up: Option<ScaleUpConfig>,
    /// How many seconds pods get to stop before their node is removed; the autoscaler's own
    /// default when unset.
    pub max_pod_grace_period: Option<i32>,
    /// How long to wait for a new node, such as `15m`; the autoscaler's own default when unset.
    #[wire(schema = [TIMEOUT])]
    pub max_node_provision_time: Option<GoDuration>,
    /// A pod with a priority below this gets no new node, and keeps none from being removed. When
    /// unset, the autoscaler's own default applies.
    pub pod_priority_threshold: Option<i32>,
    /// Whether to keep sets with the same instance type and labels at similar sizes; false when
    /// unset.
    pub balance_similar_node_groups: Option<bool>,
    /// The keys of further labels in which similar sets may differ; none when unset.
    pub balancing_ignored_labels: Option<Vec<String>>,
    /// Whether to leave the pods of DaemonSets out of a node's utilization; false when unset.
    pub ignore_daemonsets_utilization: Option<bool>,
    /// Whether to keep each node that has a pod with local storage; true when unset.
    pub skip_nodes_with_local_storage: Option<bool>,
    /// How much the autoscaler logs, where 4 suits debugging; the operator's setting when unset.
    #[wire(range = 0..=i32::MAX as i64)]
    pub log_verbosity: Option<i32>,
    /// How to choose the set that grows. Each expander breaks the ties of the one before it. When
    /// unset, the choice is random.
    #[wire(length = 0..=3, schema = [Set])]
    pub expanders: Option<Vec<Expander>>,
    /// Whether to grow a set that is below its `minReplicas`, even if no pod is pending;
    /// `Disabled` when unset.
    #[wire(schema = [DefaultText("Disabled")])]
    pub enforce_node_group_min_size: Option<FeatureMode>,
    /// The keys of the taints that a node has only while it starts; none when unset.
    #[wire(schema = [Set])]
    pub startup_taints: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Bounds the resources of a whole cluster, including nodes that are not autoscaled.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResourceLimits {
    /// The most nodes; no limit when unset.
    #[wire(range = 0..=i32::MAX as i64)]
    pub max_nodes_total: Option<i32>,
    /// The bounds on CPU cores; the autoscaler's own when unset.
    pub cores: Option<ResourceRange>,
    /// The bounds on memory, in GiB; the autoscaler's own when unset.
    pub memory: Option<ResourceRange>,
    /// The bounds on each type of GPU; none when unset.
    pub gpus: Option<Vec<GpuLimit>>,
    pub(crate) rest: Rest,
}

/// Bounds the amount of one resource in a cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResourceRange {
    /// The autoscaler removes no node that would take the cluster below this.
    #[wire(required, range = 0..=i32::MAX as i64)]
    pub min: Option<i32>,
    /// The autoscaler adds no node that would take the cluster above this.
    #[wire(required)]
    pub max: Option<i32>,
    pub(crate) rest: Rest,
}

/// Bounds the number of GPUs of one type in a cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct GpuLimit {
    /// The value of the label `cluster-api/accelerator` on the nodes that have this GPU.
    #[wire(required, length = 1..=usize::MAX)]
    pub type_: Option<String>,
    /// The autoscaler removes no node that would take the cluster below this.
    #[wire(required, range = 0..=i32::MAX as i64)]
    pub min: Option<i32>,
    /// The autoscaler adds no node that would take the cluster above this.
    #[wire(required, range = 1..=i32::MAX as i64)]
    pub max: Option<i32>,
    pub(crate) rest: Rest,
}

/// Says whether and when the autoscaler removes nodes.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ScaleDownConfig {
    /// Whether to remove nodes at all. If it is false, the other fields are not used.
    #[wire(required)]
    pub enabled: Option<bool>,
    /// How long to remove nothing after a node is added; the autoscaler's own default when unset.
    #[wire(schema = [DELAY])]
    pub delay_after_add: Option<GoDuration>,
    /// How long to wait after removing a node; the autoscaler's own default when unset.
    #[wire(schema = [DELAY])]
    pub delay_after_delete: Option<GoDuration>,
    /// How long to wait after a removal fails; the autoscaler's own default when unset.
    #[wire(schema = [DELAY])]
    pub delay_after_failure: Option<GoDuration>,
    /// How long a node must be idle before it is removed; the autoscaler's own default when unset.
    #[wire(schema = [DELAY])]
    pub unneeded_time: Option<GoDuration>,
    /// A node is idle while its pods request less than this share of it. It is a string, above 0
    /// and below 1; `"0.5"` when unset.
    #[wire(schema = [FRACTION])]
    pub utilization_threshold: Option<String>,
    /// Whether to cordon a node before removing it; the autoscaler's own default when unset.
    pub cordon_node_before_terminating: Option<FeatureMode>,
    pub(crate) rest: Rest,
}

/// Says when the autoscaler adds nodes.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ScaleUpConfig {
    /// How old a pending pod must be before a node is added for it; `0s` when unset.
    #[wire(schema = [DELAY])]
    pub new_pod_scale_up_delay: Option<GoDuration>,
    pub(crate) rest: Rest,
}

/// Holds the status of a ClusterAutoscaler, in which the operator reports nothing.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ClusterAutoscalerStatus {
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Names a way to choose which MachineSet grows.
    #[derive(Default)]
    closed enum Expander {
        /// The set that leaves the least CPU idle, and then the least memory.
        LeastWaste = "LeastWaste",
        /// The set that you have given the highest priority.
        Priority = "Priority",
        /// Any set.
        #[default]
        Random = "Random",
    }
}

wire_enum! {
    /// Turns a feature of the autoscaler on or off.
    closed enum FeatureMode {
        /// The feature is on.
        Enabled = "Enabled",
        /// The feature is off.
        Disabled = "Disabled",
    }
}
