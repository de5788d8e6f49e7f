//! Whether a two-node cluster can spare a node.

use std::time::Duration;

use machine_api_support::text::quote;

use crate::etcd::v1::{PacemakerCluster, PacemakerClusterStatus, PacemakerNodeStatus};
use crate::meta::v1::{Condition, ConditionStatus, Time};

/// How old a report may be. The etcd operator makes one each minute.
pub const STALE_AFTER: Duration = Duration::from_secs(5 * 60);

/// Why an upgrade may not begin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UpgradeBlocker {
    /// There is no report that is dated within [`STALE_AFTER`] of now.
    #[error("the PacemakerCluster has no report from the last {} minutes; check the etcd operator", STALE_AFTER.as_secs() / 60)]
    Stale,
    /// The report does not have two nodes.
    #[error("the cluster needs two nodes, and Pacemaker reports {0}; restore it first")]
    NodeCount(usize),
    /// A node is not healthy.
    #[error("the node {} is not {}; repair it first", quote(.name), .conditions.join(", "))]
    #[non_exhaustive]
    Node {
        /// The node's name.
        name: String,
        /// Its conditions that are not true.
        conditions: Vec<&'static str>,
    },
    /// The cluster as a whole is not healthy.
    #[error("the cluster is not {}; repair it first", .conditions.join(", "))]
    #[non_exhaustive]
    Cluster {
        /// Its conditions that are not true.
        conditions: Vec<&'static str>,
    },
}

/// Checks that an upgrade may begin at `now`. It restarts each node in turn, so both must be
/// healthy and able to be fenced.
///
/// # Errors
///
/// With the first thing in the way. A condition that is missing or unknown is not true.
pub fn check_upgrade(cluster: &PacemakerCluster, now: &Time) -> Result<(), UpgradeBlocker> {
    let is_fresh = |made: &Time| now.0.duration_since(made.0).unsigned_abs() <= STALE_AFTER;
    let status =
        cluster.status.as_ref().filter(|status| status.last_updated.as_ref().is_some_and(is_fresh));
    let status = status.ok_or(UpgradeBlocker::Stale)?;
    let nodes = status.nodes.as_deref().unwrap_or_default();
    if nodes.len() != 2 {
        return Err(UpgradeBlocker::NodeCount(nodes.len()));
    }
    for node in nodes {
        let conditions = not_true(PacemakerNodeStatus::CONDITIONS, &node.conditions);
        if !conditions.is_empty() {
            return Err(UpgradeBlocker::Node {
                name: node.node_name.clone().unwrap_or_default(),
                conditions,
            });
        }
    }
    let conditions = not_true(PacemakerClusterStatus::CONDITIONS, &status.conditions);
    if conditions.is_empty() { Ok(()) } else { Err(UpgradeBlocker::Cluster { conditions }) }
}

fn not_true(wanted: &[&'static str], conditions: &Option<Vec<Condition>>) -> Vec<&'static str> {
    let holds = |type_: &str| {
        conditions.iter().flatten().any(|found| {
            found.type_.as_deref() == Some(type_) && found.status == Some(ConditionStatus::True)
        })
    };
    wanted.iter().copied().filter(|type_| !holds(type_)).collect()
}
