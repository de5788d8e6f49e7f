//! Counts a set's replicas for its status. Nothing here calls the API server.

use std::sync::Arc;
use std::time::Duration;

use machine_api_support::time::now;
use machine_api_types::machine::v1beta1::{MachineSet, MachineSetStatus};

use super::members::{MachineSummary, template_labels};
use crate::reconciler::cache::Cache;
use crate::reconciler::nodes::NodeSummary;

/// Writes the counts of `members` into `status`.
///
/// Returns the time after which one more will be available, since no watch tells of that.
pub(super) fn count_replicas(
    set: &MachineSet,
    members: &[Arc<MachineSummary>],
    nodes: &Cache<NodeSummary>,
    status: &mut MachineSetStatus,
) -> Option<Duration> {
    let wanted_labels = template_labels(set);
    let min_ready_seconds = set.spec.as_ref().and_then(|spec| spec.min_ready_seconds).unwrap_or(0);
    let (mut replicas, mut fully_labeled, mut ready, mut available) = (0, 0, 0, 0);
    let mut waits = Vec::new();

    for machine in members {
        replicas += 1;
        if wanted_labels.iter().all(|(key, value)| machine.labels.get(key) == Some(value)) {
            fully_labeled += 1;
        }
        let Some(name) = &machine.node_name else { continue };
        let Some(node) = nodes.get(&NodeSummary::cache_name(name)) else { continue };
        if !node.is_ready {
            continue;
        }
        ready += 1;
        if min_ready_seconds <= 0 {
            available += 1;
        } else if let Some(ready_since) = &node.ready_changed {
            let seconds_ready = now().0.as_second() - ready_since.0.as_second();
            match u64::try_from(i64::from(min_ready_seconds) - seconds_ready) {
                Ok(seconds_left) if seconds_left > 0 => {
                    waits.push(Duration::from_secs(seconds_left))
                }
                _ => available += 1,
            }
        }
    }

    status.replicas = Some(replicas);
    set_count(&mut status.fully_labeled_replicas, fully_labeled);
    set_count(&mut status.ready_replicas, ready);
    set_count(&mut status.available_replicas, available);
    waits.into_iter().min()
}

/// Leaves a count of 0 out, as upstream does.
fn set_count(field: &mut Option<i32>, count: i32) {
    *field = if count == 0 { None } else { Some(count) };
}
