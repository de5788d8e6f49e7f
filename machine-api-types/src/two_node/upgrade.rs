//! Checks whether a two-node cluster can spare a node for an upgrade.

use std::time::Duration;

use machine_api_support::text::quote;

use crate::etcd::v1::{PacemakerCluster, PacemakerClusterStatus, PacemakerNodeStatus};
use crate::meta::v1::{Condition, ConditionStatus, Time};

/// The age after which a PacemakerCluster's report is too old to rely on. The etcd operator makes
/// one each minute.
pub const STALE_AFTER: Duration = Duration::from_secs(5 * 60);

/// Says why an upgrade may not begin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UpgradeBlocker {
    /// There is no report that is dated within [`STALE_AFTER`] of now.
    #[error(
        "the PacemakerCluster has no report from the last {} minutes; check the etcd operator",
        STALE_AFTER.as_secs() / 60
    )]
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
        /// The node's conditions that are not true.
        conditions: Vec<&'static str>,
    },
    /// The cluster as a whole is not healthy.
    #[error("the cluster is not {}; repair it first", .conditions.join(", "))]
    #[non_exhaustive]
    Cluster {
        /// The cluster's conditions that are not true.
        conditions: Vec<&'static str>,
    },
}

/// Checks that an upgrade may begin at `now`. An upgrade restarts each node in turn, so both must
/// be healthy and able to be fenced.
///
/// # Errors
///
/// Returns the first problem that blocks the upgrade. A condition that is missing or unknown counts
/// as not true.
pub fn check_upgrade(cluster: &PacemakerCluster, now: &Time) -> Result<(), UpgradeBlocker> {
    let status = cluster.status.as_ref().ok_or(UpgradeBlocker::Stale)?;
    let last_updated = status.last_updated.as_ref().ok_or(UpgradeBlocker::Stale)?;
    if now.0.duration_since(last_updated.0).unsigned_abs() > STALE_AFTER {
        return Err(UpgradeBlocker::Stale);
    }
    let nodes = status.nodes.as_deref().unwrap_or_default();
    if nodes.len() != 2 {
        return Err(UpgradeBlocker::NodeCount(nodes.len()));
    }
    for node in nodes {
        let conditions = unmet_conditions(PacemakerNodeStatus::CONDITIONS, &node.conditions);
        if !conditions.is_empty() {
            return Err(UpgradeBlocker::Node {
                name: node.node_name.clone().unwrap_or_default(),
                conditions,
            });
        }
    }
    let conditions = unmet_conditions(PacemakerClusterStatus::CONDITIONS, &status.conditions);
    if conditions.is_empty() { Ok(()) } else { Err(UpgradeBlocker::Cluster { conditions }) }
}

/// Returns the types in `required` for which `conditions` has no true condition.
fn unmet_conditions(
    required: &[&'static str],
    conditions: &Option<Vec<Condition>>,
) -> Vec<&'static str> {
    let is_true = |type_: &str| {
        conditions.iter().flatten().any(|found| {
            found.type_.as_deref() == Some(type_) && found.status == Some(ConditionStatus::True)
        })
    };
    required.iter().copied().filter(|type_| !is_true(type_)).collect()
}
