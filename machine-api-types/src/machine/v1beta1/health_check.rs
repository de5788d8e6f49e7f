//! The MachineHealthCheck, which replaces machines whose nodes are unhealthy.

use super::status::Condition;
use crate::check::number_patterns::{COUNT_OR_PERCENTAGE, TIMEOUT, TIMEOUT_OR_ZERO};
use crate::core::v1::ObjectReference;
use crate::meta::v1::{ConditionStatus, LabelSelector, ObjectMeta};
use crate::resource::resource;
use crate::scalar::{GoDuration, IntOrString};
use crate::wire::{Rest, Wire, wire_enum};

/// Watches the nodes of some machines, and remediates each machine that stays unhealthy.
///
/// To remediate a machine is to delete it, so that its set makes another, unless the check has a
/// `remediationTemplate`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct MachineHealthCheck {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// Which machines to watch, and when they count as unhealthy.
    pub spec: Option<MachineHealthCheckSpec>,
    /// The state that the controller last observed.
    pub status: Option<MachineHealthCheckStatus>,
    pub(crate) rest: Rest,
}

resource!(MachineHealthCheck, "machine.openshift.io", "v1beta1", "machinehealthchecks");

/// Says which machines a MachineHealthCheck watches, and when it remediates one.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineHealthCheckSpec {
    /// Which machines to watch; every machine in the namespace when unset or empty.
    pub selector: Option<LabelSelector>,
    /// The node conditions of which any one makes a machine unhealthy. When unset, a machine is
    /// unhealthy only if it has failed or has no node.
    #[wire(length = 1..=usize::MAX)]
    pub unhealthy_conditions: Option<Vec<UnhealthyCondition>>,
    /// Remediation stops while more machines than this are unhealthy. It is a count, or a
    /// percentage that is rounded down; `100%` when unset. Zero stops all remediation.
    #[wire(schema = [COUNT_OR_PERCENTAGE, DefaultText("100%")])]
    pub max_unhealthy: Option<IntOrString>,
    /// How long a machine may be without a node; `10m` when unset. `"0"` turns this check off.
    #[wire(schema = [TIMEOUT_OR_ZERO, DefaultText("10m")])]
    pub node_startup_timeout: Option<GoDuration>,
    /// The template of a request for another controller to repair a machine. It is looked up in
    /// the check's own namespace. When unset, an unhealthy machine is deleted.
    pub remediation_template: Option<ObjectReference>,
    pub(crate) rest: Rest,
}

/// Describes a state of a node that is unhealthy if it lasts.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct UnhealthyCondition {
    /// The type of the node's condition. When unset, no node matches.
    #[wire(length = 1..=usize::MAX)]
    pub type_: Option<NodeConditionType>,
    /// The status of that condition which is unhealthy. When unset, no node matches.
    #[wire(length = 1..=usize::MAX)]
    pub status: Option<ConditionStatus>,
    /// How long the condition may have that status, such as `300s`; no time at all when unset.
    #[wire(schema = [TIMEOUT])]
    pub timeout: Option<GoDuration>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Names a condition of a node. Programs such as a problem detector add types of their own.
    open enum NodeConditionType {
        /// The kubelet is healthy and takes pods.
        Ready = "Ready",
        /// The node is short of memory.
        MemoryPressure = "MemoryPressure",
        /// The node is short of disk space.
        DiskPressure = "DiskPressure",
        /// The node is short of process IDs.
        PidPressure = "PIDPressure",
        /// The node's network is not set up.
        NetworkUnavailable = "NetworkUnavailable",
    }
}

/// Holds the last observed state of a MachineHealthCheck.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineHealthCheckStatus {
    /// How many machines the selector matches.
    #[wire(range = 0..=i64::MAX)]
    pub expected_machines: Option<i64>,
    /// How many of those machines are healthy.
    #[wire(range = 0..=i64::MAX)]
    pub current_healthy: Option<i64>,
    /// How many more machines can become unhealthy before `maxUnhealthy` stops remediation.
    #[wire(range = 0..=i32::MAX as i64)]
    pub remediations_allowed: Option<i32>,
    /// The check's conditions, one for each type, such as `RemediationAllowed`.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}
