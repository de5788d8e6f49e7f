//! `operator.openshift.io/v1`: the part of the etcd operator's object that hands etcd over.

use crate::config::v1::TopologyMode;
use crate::meta::v1::{ConditionStatus, ObjectMeta, Time};
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// The etcd operator's settings and state. A cluster has one, named `cluster`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct Etcd {
    /// The object's name, labels and annotations.
    pub metadata: ObjectMeta,
    /// The operator's settings.
    #[wire(required)]
    pub spec: Option<EtcdSpec>,
    /// The operator's state.
    pub status: Option<EtcdStatus>,
    pub(crate) rest: Rest,
}

resource!(Etcd, "operator.openshift.io", "v1", "etcds", ClusterResourceScope);

impl Etcd {
    /// The condition that says that another manager may take etcd over.
    pub const READY_FOR_TRANSITION: &str = "ExternalEtcdReadyForTransition";
    /// The condition that says that it has.
    pub const COMPLETED_TRANSITION: &str = "ExternalEtcdHasCompletedTransition";

    /// The `managedEtcdKind` that counts under a control plane's `topology`.
    pub fn managed_etcd_kind(&self, topology: &TopologyMode) -> ManagedEtcdKind {
        match (self.spec.as_ref().and_then(|spec| spec.managed_etcd_kind.as_ref()), topology) {
            (Some(ManagedEtcdKind::External), TopologyMode::DualReplica) => {
                ManagedEtcdKind::External
            }
            _ => ManagedEtcdKind::Cluster,
        }
    }

    /// How far the hand-over to Pacemaker is, by the two conditions.
    pub fn hand_over(&self) -> HandOver {
        let holds = |type_: &str| {
            self.status.iter().flat_map(|status| status.conditions.iter().flatten()).any(
                |condition| {
                    condition.type_.as_deref() == Some(type_)
                        && condition.status == Some(ConditionStatus::True)
                },
            )
        };
        match (holds(Self::READY_FOR_TRANSITION), holds(Self::COMPLETED_TRANSITION)) {
            (_, true) => HandOver::Completed,
            (true, false) => HandOver::Ready,
            (false, false) => HandOver::NotReady,
        }
    }
}

/// How far the etcd operator is with handing etcd over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HandOver {
    /// The operator runs etcd, and nothing else may.
    NotReady,
    /// The operator runs etcd, and Pacemaker may take it over.
    Ready,
    /// Pacemaker runs etcd.
    Completed,
}

/// The etcd operator's settings. Those that are not listed pass through.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[non_exhaustive]
pub struct EtcdSpec {
    /// Who is to run etcd; `Cluster` when unset. `External` counts only under the `DualReplica`
    /// topology. Upstream does not have this field.
    pub managed_etcd_kind: Option<ManagedEtcdKind>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Who is to run etcd.
    closed enum ManagedEtcdKind {
        /// The etcd operator.
        Cluster = "Cluster",
        /// Something outside the cluster's API, such as Pacemaker.
        External = "External",
    }
}

/// The etcd operator's state. What is not listed passes through.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[non_exhaustive]
pub struct EtcdStatus {
    /// The aspects of its state.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<OperatorCondition>>,
    pub(crate) rest: Rest,
}

/// One aspect of an operator's state.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OperatorCondition {
    /// The aspect.
    #[wire(required)]
    pub type_: Option<String>,
    /// Whether it holds.
    #[wire(required)]
    pub status: Option<ConditionStatus>,
    /// When `status` last changed.
    pub last_transition_time: Option<Time>,
    /// The cause, as one word for programs.
    pub reason: Option<String>,
    /// The cause, for people.
    pub message: Option<String>,
    pub(crate) rest: Rest,
}
