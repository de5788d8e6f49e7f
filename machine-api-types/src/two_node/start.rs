//! Decides how a node of a two-node cluster starts etcd.

/// Holds what is known of one node's etcd data. In the default value, nothing is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EtcdData {
    /// The ID of the etcd cluster that wrote the data.
    pub cluster_id: Option<String>,
    /// The highest Raft index in the data.
    pub revision: Option<u64>,
    /// The node's place in the member list. It never overrules a revision known to be higher.
    pub membership: Membership,
}

impl EtcdData {
    /// Returns data whose cluster ID and revision are known.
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

/// Says what place a node has in etcd's member list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Membership {
    /// Nothing is known, as after a crash, or the node has left the list.
    #[default]
    Unknown,
    /// The node is still one of two voters, so neither has a quorum without the other. It is taking
    /// over from the static pod, or restarts without having left.
    Voter,
    /// The node went on as the only voter, and its peer has not been promoted since. Pacemaker
    /// keeps this in the attribute `standalone_node`.
    Standalone,
}

/// Says what etcd is doing on the other node, the peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PeerState {
    /// The state is unknown: the node does not answer, and has not been fenced.
    Unreachable,
    /// The peer is known not to run: it was stopped, or its node was fenced.
    Stopped,
    /// The peer is starting, and making this same decision.
    Starting,
    /// The peer runs as a learner of our cluster.
    Learner,
    /// The peer runs, and takes writes.
    Running,
}

/// Says what a node should do when it starts etcd.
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
/// Give each node's [`Membership`] where it is known. If you do not, a voter that only restarts is
/// told to discard its data, and a lone survivor waits until it knows its peer's revision.
pub fn decide_start(own: &EtcdData, peer: &EtcdData, peer_state: PeerState) -> Start {
    if peer_state == PeerState::Learner {
        return Start::Normally;
    }
    let revision = match (own.revision, peer.revision) {
        (Some(own), Some(peer)) if own > peer => OwnRevision::Higher,
        (Some(own), Some(peer)) if own < peer => OwnRevision::Lower,
        (Some(_), Some(_)) => OwnRevision::Equal,
        _ => OwnRevision::Unknown,
    };
    let is_same_cluster = own.cluster_id.is_some() && own.cluster_id == peer.cluster_id;
    let is_peer_active = matches!(peer_state, PeerState::Starting | PeerState::Running);

    if own.membership == Membership::Standalone {
        decide_when_standalone(revision, peer.membership, peer_state)
    } else if peer.membership == Membership::Standalone {
        decide_when_peer_is_standalone(revision, is_peer_active)
    } else if own.membership == Membership::Voter {
        Start::Normally
    } else if peer.membership == Membership::Voter && is_peer_active {
        if is_same_cluster { Start::Normally } else { Start::WaitForPerson }
    } else {
        decide_by_revision(revision, is_same_cluster, peer_state)
    }
}

/// Says how this node's revision compares with its peer's.
#[derive(Clone, Copy, PartialEq)]
enum OwnRevision {
    Higher,
    Equal,
    Lower,
    /// At least one of the two revisions is not known.
    Unknown,
}

/// Decides for a node that went on as the only voter.
fn decide_when_standalone(
    revision: OwnRevision,
    peer_membership: Membership,
    peer_state: PeerState,
) -> Start {
    if peer_state == PeerState::Unreachable {
        return Start::WaitForPeer;
    }
    // Such a peer may have writes that this node lacks, and would discard them to rejoin.
    let peer_may_be_ahead = peer_membership == Membership::Standalone
        || peer_state == PeerState::Running
        || revision == OwnRevision::Lower;
    if peer_may_be_ahead { Start::WaitForPerson } else { Start::ForceNewCluster }
}

/// Decides for a node whose peer went on as the only voter.
fn decide_when_peer_is_standalone(revision: OwnRevision, is_peer_active: bool) -> Start {
    if !is_peer_active {
        Start::WaitForPeer
    } else if revision == OwnRevision::Higher {
        Start::WaitForPerson
    } else {
        Start::DiscardAndRejoin
    }
}

/// Decides when the nodes' memberships do not settle it.
fn decide_by_revision(
    revision: OwnRevision,
    is_same_cluster: bool,
    peer_state: PeerState,
) -> Start {
    use OwnRevision::{Equal, Higher, Lower, Unknown};

    match peer_state {
        PeerState::Unreachable => Start::WaitForPeer,
        PeerState::Stopped => match revision {
            Higher | Equal => Start::ForceNewCluster,
            Lower | Unknown => Start::WaitForPeer,
        },
        PeerState::Starting => match revision {
            Higher => Start::ForceNewCluster,
            Equal if is_same_cluster => Start::Normally,
            Equal => Start::WaitForPerson,
            Lower => Start::DiscardAndRejoin,
            Unknown => Start::WaitForPeer,
        },
        PeerState::Learner => Start::Normally,
        PeerState::Running => match revision {
            Higher => Start::WaitForPerson,
            Equal | Lower | Unknown => Start::DiscardAndRejoin,
        },
    }
}
