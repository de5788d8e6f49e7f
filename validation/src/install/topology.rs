//! Checks that an install-config's pools, platform and fencing make a topology that OpenShift has.
//!
//! A control plane of two nodes needs either fencing, with which one node powers the other off, or
//! an arbiter, which is a small third member of etcd.

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::TopologyMode;
use machine_api_types::install::{InstallConfig, MachinePool};
use machine_api_types::internal::Cursor;

use super::paths::{COMPUTE, CONTROL_PLANE, CREDENTIALS, FENCING, PLATFORM};
use crate::codes::{GATE_OFF, NO_EFFECT, OUT_OF_RANGE, Rule, error, warning};
use crate::lists::indexed;
use crate::{Context, Reason, Report};

const ARBITER: Cursor<'_> = Cursor::ROOT.field("arbiter");
const CONTROL_PLANE_REPLICAS: Cursor<'_> = CONTROL_PLANE.field("replicas");

const ARBITER_REPLICAS: Rule = error(Reason::Invalid, "arbiter");
const FENCING_COUNT: Rule = error(Reason::Forbidden, "fencing-count");
const MISPLACED_FENCING: &str = "belongs only to the control plane; remove it";

/// The platforms on which users bring their own servers, and so can have two nodes.
const TWO_NODE_PLATFORMS: [&str; 3] = ["none", "baremetal", "external"];

pub(super) fn check(config: &InstallConfig, context: &Context, report: &mut Report) {
    if config.control_plane_replicas() == 0 {
        report.push(OUT_OF_RANGE.at(&CONTROL_PLANE_REPLICAS, "must be at least 1, not 0"));
    } else if config.control_plane_replicas() > 0
        && !report.has_wrong_type(&CONTROL_PLANE_REPLICAS)
        && !report.has_wrong_type(&ARBITER)
    {
        check_fencing_entry_count(config, report);
    }
    if config.control_plane.as_ref().is_some_and(|pool| pool.fencing.is_some()) {
        check_fencing_is_available(config, context, report);
    }
    for (index, pool) in indexed(&config.compute) {
        if pool.fencing.is_some() {
            let rule = error(Reason::Invalid, "fencing-pool");
            report.push(rule.at(&COMPUTE.index(index).field("fencing"), MISPLACED_FENCING));
        }
    }
    if let Some(arbiter) = &config.arbiter {
        check_arbiter(arbiter, config, report);
    }
    let workers = config.compute_replicas();
    if config.control_plane_topology().needs_fencing() && workers > 0 {
        let message = format!(
            "comes to {workers} workers, which a two-node cluster does not support; add or change \
             the pool `worker` to have `replicas: 0`"
        );
        report.push(warning(Reason::Invalid, "two-node-workers").at(&COMPUTE, message));
    }
}

/// Checks that a `DualReplica` control plane has two fencing entries, and any other has none.
fn check_fencing_entry_count(config: &InstallConfig, report: &mut Report) {
    let entries = config.fencing_credentials().len();
    if config.control_plane_topology() == TopologyMode::DualReplica {
        if entries != 2 {
            let message = format!(
                "must have two entries, one for each node, not {entries}; or add an arbiter"
            );
            report.push(FENCING_COUNT.at(&CREDENTIALS, message));
        }
    } else if entries > 0 && config.arbiter_replicas() > 0 {
        // This is only a warning, since the installer lets it pass.
        let message = "is not used in a cluster with an arbiter; remove one of the two";
        report.push(NO_EFFECT.at(&FENCING, message));
    } else if entries > 0 {
        let message = format!(
            "is only for a control plane of two nodes, not {}; remove it, or set `replicas: 2`",
            config.control_plane_replicas()
        );
        report.push(FENCING_COUNT.at(&CREDENTIALS, message));
    }
}

fn check_fencing_is_available(config: &InstallConfig, context: &Context, report: &mut Report) {
    if let Some(platform) = cloud_platform(config) {
        let message = format!(
            "is not available on {}; use the platform none, baremetal or external",
            quote(&platform)
        );
        report.push(error(Reason::Forbidden, "two-node-platform").at(&FENCING, message));
    }
    if !context.feature_gates.is_enabled(FeatureGate::DualReplica)
        || !config.gates().is_enabled(FeatureGate::DualReplica)
    {
        report.push(GATE_OFF.at(&FENCING, "needs the DualReplica feature gate; turn that on"));
    }
}

fn check_arbiter(arbiter: &MachinePool, config: &InstallConfig, report: &mut Report) {
    if let Some(platform) = cloud_platform(config) {
        let message = format!(
            "cannot be {} with an arbiter; use none, baremetal or external",
            quote(&platform)
        );
        report.push(error(Reason::NotSupported, "two-node-platform").at(&PLATFORM, message));
    }
    if config.arbiter_replicas() == 0 {
        let message = "must be at least 1; set it, or remove the arbiter";
        report.push(ARBITER_REPLICAS.at(&ARBITER.field("replicas"), message));
    }
    if config.control_plane_replicas() == 1 {
        let message = "must be at least 2 with an arbiter";
        report.push(ARBITER_REPLICAS.at(&CONTROL_PLANE_REPLICAS, message));
    }
    if arbiter.fencing.is_some() {
        report.push(NO_EFFECT.at(&ARBITER.field("fencing"), MISPLACED_FENCING));
    }
}

/// Returns the platform's name, if exactly one is set and it is none of [`TWO_NODE_PLATFORMS`].
fn cloud_platform(config: &InstallConfig) -> Option<String> {
    let name = super::platform_name(config)?;
    if TWO_NODE_PLATFORMS.contains(&name.as_str()) { None } else { Some(name) }
}
