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
    /// The node's place in the member list. It never overrules a revision known to be higher.
    pub membership: Membership,
}

impl EtcdData {
    /// Data of which the cluster and the revision are known.
    pub fn new(cluster_id: impl Into<String>, revision: u64) -> Self {
        Self { cluster_id: Some(cluster_id.into()), revision: Some(revision), ..Self::default() }
    }

    /// Sets the node's place in the member list.
    #[must_use]
    pub fn with_membership(mut self, membership: Membership) -> Self {
        self.membership = membership;
        self
    }
}

/// A node's place in etcd's member list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Membership {
    /// Nothing is known, as after a crash, or the node has left the list.
    #[default]
    Unknown,
    /// It is still one of two voters, so neither has a quorum without the other. It is taking over
    /// from the static pod, or restarts without having left.
    Voter,
    /// It went on as the only voter, and its peer has not been promoted since. Pacemaker keeps this
    /// in the attribute `standalone_node`.
    Standalone,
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
    /// Wait until the peer has added this node as a learner. Only then put its own data aside, and
    /// join: a peer that still counts it as a voter has no quorum to add it back.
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
///
/// Give each node's [`Membership`] where it is known. Without it, a voter that only restarts is
/// told to discard its data, and a lone survivor waits until it knows its peer's revision.
pub fn decide_start(own: &EtcdData, peer: &EtcdData, peer_state: PeerState) -> Start {
    use Membership::{Standalone, Voter};
    use PeerState::{Learner, Running, Starting, Stopped, Unreachable};

    let ours_is = own.revision.zip(peer.revision).map(|(own, peer)| own.cmp(&peer));
    let is_same_cluster = own.cluster_id.is_some() && own.cluster_id == peer.cluster_id;
    match (own.membership, peer.membership, peer_state) {
        (_, _, Learner) => Start::Normally,
        (Standalone, _, Unreachable) => Start::WaitForPeer,
        (Standalone, Standalone, _) | (Standalone, _, Running) => Start::WaitForPerson,
        // A peer that is ahead may have writes that we lack, and would discard them to rejoin.
        (Standalone, _, Starting | Stopped) if ours_is == Some(Ordering::Less) => {
            Start::WaitForPerson
        }
        (Standalone, _, Starting | Stopped) => Start::ForceNewCluster,
        (_, Standalone, Unreachable | Stopped) => Start::WaitForPeer,
        (_, Standalone, _) if ours_is == Some(Ordering::Greater) => Start::WaitForPerson,
        (_, Standalone, _) => Start::DiscardAndRejoin,
        (Voter, _, _) => Start::Normally,
        (_, Voter, Starting | Running) if is_same_cluster => Start::Normally,
        (_, Voter, Starting | Running) => Start::WaitForPerson,
        _ => decide_by_revision(ours_is, is_same_cluster, peer_state),
    }
}

fn decide_by_revision(
    ours_is: Option<Ordering>,
    is_same_cluster: bool,
    peer_state: PeerState,
) -> Start {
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
