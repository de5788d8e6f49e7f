//! Which pools, platforms and fencing go together.

use machine_api_support::text::quote;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::TopologyMode;
use machine_api_types::install::{InstallConfig, MachinePool};
use machine_api_types::internal::Cursor;

use super::{COMPUTE, CONTROL_PLANE, CREDENTIALS, FENCING, PLATFORM};
use crate::finding::{GATE_OFF, NO_EFFECT, OUT_OF_RANGE, Rule, error, warning};
use crate::lists::indexed;
use crate::{Context, Reason, Report};

const ARBITER: Cursor<'_> = Cursor::ROOT.field("arbiter");
const ENTRY_COUNT: Rule = error(Reason::Forbidden, "fencing-count");
const ELSEWHERE: &str = "belongs only to the control plane; remove it";

pub(super) fn check(config: &InstallConfig, context: &Context, report: &mut Report) {
    let replicas = &CONTROL_PLANE.field("replicas");
    if config.control_plane_replicas() == 0 {
        report.push(OUT_OF_RANGE.at(replicas, "must be at least 1, not 0"));
    } else if config.control_plane_replicas() > 0
        && !report.could_not_read(replicas)
        && !report.could_not_read(&ARBITER)
    {
        only_two_nodes_have_entries(config, report);
    }
    if config.control_plane.as_ref().is_some_and(|pool| pool.fencing.is_some()) {
        fencing_is_available(config, context, report);
    }
    for (index, _) in indexed(&config.compute).filter(|(_, pool)| pool.fencing.is_some()) {
        report.push(
            error(Reason::Invalid, "fencing-pool")
                .at(&COMPUTE.index(index).field("fencing"), ELSEWHERE),
        );
    }
    if let Some(arbiter) = &config.arbiter {
        check_arbiter(arbiter, config, report);
    }
    if config.control_plane_topology().needs_fencing() && config.compute_replicas() > 0 {
        let message = format!(
            "comes to {} workers, which a two-node cluster does not support; add or change the pool `worker` to have `replicas: 0`",
            config.compute_replicas()
        );
        report.push(warning(Reason::Invalid, "two-node-workers").at(&COMPUTE, message));
    }
}

fn only_two_nodes_have_entries(config: &InstallConfig, report: &mut Report) {
    match (config.control_plane_topology(), config.fencing_credentials().len()) {
        (TopologyMode::DualReplica, 2) => {}
        (TopologyMode::DualReplica, entries) => {
            report.push(ENTRY_COUNT.at(
                &CREDENTIALS,
                format!(
                    "must have two entries, one for each node, not {entries}; or add an arbiter"
                ),
            ));
        }
        (_, 0) => {}
        // The installer lets this one pass.
        _ if config.arbiter_replicas() > 0 => {
            report.push(
                NO_EFFECT.at(
                    &FENCING,
                    "is not used in a cluster with an arbiter; remove one of the two",
                ),
            );
        }
        _ => {
            let message = format!(
                "is only for a control plane of two nodes, not {}; remove it, or set `replicas: 2`",
                config.control_plane_replicas()
            );
            report.push(ENTRY_COUNT.at(&CREDENTIALS, message));
        }
    }
}

fn fencing_is_available(config: &InstallConfig, context: &Context, report: &mut Report) {
    if let Some(platform) = platform_of_a_cloud(config) {
        let message = format!(
            "is not available on {}; use the platform none, baremetal or external",
            quote(&platform)
        );
        report.push(error(Reason::Forbidden, "two-node-platform").at(&FENCING, message));
    }
    if [&context.feature_gates, &config.gates()]
        .iter()
        .any(|gates| !gates.is_enabled(FeatureGate::DualReplica))
    {
        report.push(GATE_OFF.at(&FENCING, "needs the DualReplica feature gate; turn that on"));
    }
}

fn check_arbiter(arbiter: &MachinePool, config: &InstallConfig, report: &mut Report) {
    const SHAPE: Rule = error(Reason::Invalid, "arbiter");
    if let Some(platform) = platform_of_a_cloud(config) {
        let message = format!(
            "cannot be {} with an arbiter; use none, baremetal or external",
            quote(&platform)
        );
        report.push(error(Reason::NotSupported, "two-node-platform").at(&PLATFORM, message));
    }
    if config.arbiter_replicas() == 0 {
        report.push(
            SHAPE.at(
                &ARBITER.field("replicas"),
                "must be at least 1; set it, or remove the arbiter",
            ),
        );
    }
    if config.control_plane_replicas() == 1 {
        report
            .push(SHAPE.at(&CONTROL_PLANE.field("replicas"), "must be at least 2 with an arbiter"));
    }
    if arbiter.fencing.is_some() {
        report.push(NO_EFFECT.at(&ARBITER.field("fencing"), ELSEWHERE));
    }
}

/// The one platform that is set, unless the user has the servers there.
fn platform_of_a_cloud(config: &InstallConfig) -> Option<String> {
    let [name] = config.platform.as_ref()?.names().try_into().ok()?;
    Some(name).filter(|name| !["none", "baremetal", "external"].contains(&name.as_str()))
}
