//! What a starting node does with its etcd.

use std::cmp::Ordering;

/// What is known of one node's etcd data. The default knows nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EtcdData {
    /// The ID of the etcd cluster that wrote it.
    pub cluster_id: Option<String>,
    /// The highest Raft index in it.
    pub revision: Option<u64>,
}

impl EtcdData {
    /// Data of which both are known.
    pub fn new(cluster_id: impl Into<String>, revision: u64) -> Self {
        Self { cluster_id: Some(cluster_id.into()), revision: Some(revision) }
    }
}

/// What the other node's etcd is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PeerState {
    /// Nobody knows: the node does not answer, and has not been fenced.
    Unreachable,
    /// It is known not to run: it was stopped, or its node was fenced.
    Stopped,
    /// It is starting, and making this same decision.
    Starting,
    /// It runs as a learner of our cluster.
    Learner,
    /// It runs, and takes writes.
    Running,
}

/// What a starting node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Start {
    /// Start with the data and the members that it has.
    Normally,
    /// Start from its own data as the only member, and add the peer as a learner.
    ForceNewCluster,
    /// Put its own data aside, and join the peer as a learner.
    DiscardAndRejoin,
    /// Do nothing yet, and decide again when more is known of the peer.
    WaitForPeer,
    /// Do nothing: each node may have writes that the other lacks, and a person must choose.
    WaitForPerson,
}

/// Decides how a node with the data `own` starts. For a running peer, pass its present revision.
///
/// Two nodes that start together never both force a new cluster, and the one with the higher
/// revision never discards its data.
pub fn decide_start(own: &EtcdData, peer: &EtcdData, peer_state: PeerState) -> Start {
    let ours_is = own.revision.zip(peer.revision).map(|(own, peer)| own.cmp(&peer));
    let is_same_cluster = own.cluster_id.is_some() && own.cluster_id == peer.cluster_id;
    match (peer_state, ours_is) {
        (PeerState::Learner, _) => Start::Normally,
        (PeerState::Running, Some(Ordering::Greater)) => Start::WaitForPerson,
        (PeerState::Running, _) | (PeerState::Starting, Some(Ordering::Less)) => {
            Start::DiscardAndRejoin
        }
        (PeerState::Unreachable, _) | (_, None) | (PeerState::Stopped, Some(Ordering::Less)) => {
            Start::WaitForPeer
        }
        (PeerState::Stopped, _) | (PeerState::Starting, Some(Ordering::Greater)) => {
            Start::ForceNewCluster
        }
        (PeerState::Starting, _) if is_same_cluster => Start::Normally,
        (PeerState::Starting, _) => Start::WaitForPerson,
    }
}
