//! The shapes of a cluster, and what follows from each.

use crate::wire::wire_enum;

wire_enum! {
    /// How many nodes carry a part of the cluster, and so what its operators can rely on.
    closed enum TopologyMode {
        /// Enough nodes to lose one.
        HighlyAvailable = "HighlyAvailable",
        /// Two or more control-plane nodes, and a small one that only adds a vote to etcd.
        HighlyAvailableArbiter = "HighlyAvailableArbiter",
        /// One node.
        SingleReplica = "SingleReplica",
        /// Two control-plane nodes, of which the survivor powers the other off before it goes on
        /// alone.
        DualReplica = "DualReplica" if DualReplica,
        /// The control plane runs outside the cluster.
        External = "External",
    }
}

/// What starts, stops and repairs etcd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EtcdManager {
    /// The cluster's etcd operator.
    Operator,
    /// Pacemaker, once the operator has [handed it over](crate::operator::v1::Etcd::hand_over).
    Pacemaker,
    /// Whatever hosts the control plane.
    Host,
}

/// What follows from the topology of a control plane.
impl TopologyMode {
    /// The fewest control-plane nodes that it has, not counting an arbiter. `None` for a topology
    /// that this release does not know.
    pub fn control_plane_nodes(&self) -> Option<u32> {
        match self {
            Self::HighlyAvailable => Some(3),
            Self::HighlyAvailableArbiter | Self::DualReplica => Some(2),
            Self::SingleReplica => Some(1),
            Self::External => Some(0),
            Self::Unknown(_) => None,
        }
    }

    /// Whether a node must power its peer off before it goes on alone.
    pub fn needs_fencing(&self) -> bool {
        *self == Self::DualReplica
    }

    /// What manages etcd. `None` for a topology that this release does not know.
    pub fn etcd_manager(&self) -> Option<EtcdManager> {
        match self {
            Self::HighlyAvailable | Self::HighlyAvailableArbiter | Self::SingleReplica => {
                Some(EtcdManager::Operator)
            }
            Self::DualReplica => Some(EtcdManager::Pacemaker),
            Self::External => Some(EtcdManager::Host),
            Self::Unknown(_) => None,
        }
    }

    /// Whether the Machine API manages the control plane's machines, where the platform has a
    /// ControlPlaneMachineSet. That replaces one machine at a time, and so needs three.
    pub fn uses_control_plane_machine_set(&self) -> bool {
        *self == Self::HighlyAvailable
    }
}
