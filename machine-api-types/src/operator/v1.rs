//! `operator.openshift.io/v1`: the part of the etcd operator's object that hands etcd over.

use crate::config::v1::TopologyMode;
use crate::meta::v1::{ConditionStatus, ObjectMeta, Time};
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the etcd operator's settings and state. A cluster has one, named `cluster`.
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
    /// The condition that says that another manager has taken etcd over.
    pub const COMPLETED_TRANSITION: &str = "ExternalEtcdHasCompletedTransition";

    /// Returns the `managedEtcdKind` that is in effect for a control plane with this `topology`.
    pub fn managed_etcd_kind(&self, topology: &TopologyMode) -> ManagedEtcdKind {
        let requested = self.spec.as_ref().and_then(|spec| spec.managed_etcd_kind.as_ref());
        if requested == Some(&ManagedEtcdKind::External) && *topology == TopologyMode::DualReplica {
            ManagedEtcdKind::External
        } else {
            ManagedEtcdKind::Cluster
        }
    }

    /// Returns how far the hand-over to Pacemaker has come, according to the conditions
    /// [`READY_FOR_TRANSITION`](Self::READY_FOR_TRANSITION) and
    /// [`COMPLETED_TRANSITION`](Self::COMPLETED_TRANSITION).
    pub fn hand_over(&self) -> HandOver {
        if self.is_condition_true(Self::COMPLETED_TRANSITION) {
            HandOver::Completed
        } else if self.is_condition_true(Self::READY_FOR_TRANSITION) {
            HandOver::Ready
        } else {
            HandOver::NotReady
        }
    }

    fn is_condition_true(&self, type_: &str) -> bool {
        let Some(status) = &self.status else { return false };
        status.conditions.iter().flatten().any(|condition| {
            condition.type_.as_deref() == Some(type_)
                && condition.status == Some(ConditionStatus::True)
        })
    }
}

/// Says how far the etcd operator is with handing etcd over.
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

/// Holds the etcd operator's settings. Settings that are not listed here are kept unchanged.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[non_exhaustive]
pub struct EtcdSpec {
    /// Who should run etcd; `Cluster` when unset. `External` takes effect only with the
    /// `DualReplica` topology. Upstream does not have this field.
    pub managed_etcd_kind: Option<ManagedEtcdKind>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says who should run etcd.
    closed enum ManagedEtcdKind {
        /// The etcd operator.
        Cluster = "Cluster",
        /// Something outside the cluster's API, such as Pacemaker.
        External = "External",
    }
}

/// Holds the etcd operator's state. Fields that are not listed here are kept unchanged.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[non_exhaustive]
pub struct EtcdStatus {
    /// The operator's conditions.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<OperatorCondition>>,
    pub(crate) rest: Rest,
}

/// Holds one condition of an operator.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OperatorCondition {
    /// The type of the condition.
    #[wire(required)]
    pub type_: Option<String>,
    /// Whether the condition holds.
    #[wire(required)]
    pub status: Option<ConditionStatus>,
    /// When `status` last changed.
    pub last_transition_time: Option<Time>,
    /// The reason for the condition's status, as one machine-readable word.
    pub reason: Option<String>,
    /// A human-readable message about the condition's status.
    pub message: Option<String>,
    pub(crate) rest: Rest,
}
