//! Defaults and checks a ControlPlaneMachineSet.
//!
//! This file has the rules of the set's own fields. The others check its template:
//!
//! - `template` checks the labels, and the parts of a Machine's spec outside its provider spec.
//! - `failure_domains` checks the list of failure domains as it is written.
//! - `machines` checks the Machine of each failure domain, and `blame` moves each of those findings
//!   to the field of the set that caused it.
//! - `platforms` has what upstream demands of a control plane's provider spec, and not of others.

mod blame;
mod failure_domains;
mod machines;
mod paths;
mod platforms;
mod template;

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1::control_plane_machine_set::{
    ControlPlaneMachineSet, ControlPlaneState, UpdateStrategy, UpdateStrategyType,
};
use machine_api_types::meta::v1::{LabelSelector, ObjectMeta};

use crate::codes::{IMMUTABLE, error};
use crate::defaults::set_default;
use crate::lists::items;
use crate::metadata::SINGLETON_NAME;
use crate::paths::{NAME, SPEC, STATUS};
use crate::rules::Rules;
use crate::{Context, Reason, Report, conditions, metadata, selector};

const REPLICAS: Cursor<'_> = SPEC.field("replicas");
const STATE: Cursor<'_> = SPEC.field("state");

impl Rules for ControlPlaneMachineSet {
    // Nothing in the template is defaulted, since a change there replaces the control plane.
    fn fill_defaults(&mut self, context: &Context) {
        if let Some(platform) = context.platform
            && let Some(spec) = self.provider_spec_mut()
        {
            spec.read_as(platform);
        }
    }

    // In a copy that is applied later, these could turn a stored `OnDelete` into a rolling update.
    fn fill_admission_defaults(&mut self) {
        let replicas = self.replicas();
        let Some(spec) = &mut self.spec else { return };
        set_default(spec, "replicas", |it| &mut it.replicas, || replicas);
        set_default(spec, "state", |it| &mut it.state, || ControlPlaneState::Inactive);
        set_default(spec, "strategy", |it| &mut it.strategy, UpdateStrategy::default);
        if let Some(strategy) = &mut spec.strategy {
            set_default(strategy, "type", |it| &mut it.type_, || UpdateStrategyType::RollingUpdate);
        }
    }

    fn check(&self, context: &Context, report: &mut Report) {
        check_metadata(&self.metadata, report);
        check_replicas(self.replicas(), report);
        template::check(self, context, report);
        if let Some(domains) = self.machine_template().and_then(|it| it.failure_domains.as_ref()) {
            failure_domains::check(domains, report);
        }
        machines::check(self, context, report);
        if let Some(status) = &self.status {
            conditions::check(&status.conditions, &STATUS, report);
        }
    }

    fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
        let is_deleting = self.metadata.deletion_timestamp.is_some();
        let loses_last_finalizer = items(&self.metadata.finalizers).is_empty()
            && !items(&old.metadata.finalizers).is_empty();
        if is_deleting && loses_last_finalizer {
            // Upstream checks nothing here, so that a set which is no longer valid can go.
            report.downgrade_errors(|_| true);
        }

        if self.replicas() != old.replicas() && !report.has_error_on(&REPLICAS) {
            let message = format!("cannot change; keep it at {}", old.replicas());
            report.push(IMMUTABLE.at(&REPLICAS, message));
        }
        if !selector::is_same(selector_of(old), selector_of(self)) {
            let message = "cannot change; delete the set, which keeps its machines, and create it \
                           again";
            report.push(IMMUTABLE.at(&SPEC.field("selector"), message));
        }
        if old.is_active() && !self.is_active() && !report.has_error_on(&STATE) {
            let message = "must stay Active; to stop the operator, delete the set, which keeps its \
                           machines";
            report.push(IMMUTABLE.at(&STATE, message));
        }
        if is_deleting && self.is_active() && !old.is_active() {
            let message = "cannot become Active while the set is being deleted; wait until it has \
                           gone, and activate the next one";
            report.push(IMMUTABLE.at(&STATE, message));
        }
    }
}

fn selector_of(set: &ControlPlaneMachineSet) -> Option<&LabelSelector> {
    set.spec.as_ref()?.selector.as_ref()
}

fn check_metadata(metadata: &ObjectMeta, report: &mut Report) {
    let name = non_empty(&metadata.name);
    if name == Some(SINGLETON_NAME) || name.is_some_and(is_placeholder) {
        metadata::check_singleton(metadata, report);
        return;
    }
    let message = format!("must be `{SINGLETON_NAME}`, since a cluster has only one such set");
    report.push(error(Reason::Invalid, "singleton-name").at(&NAME, message));
    metadata::check_all_but_name(metadata, report);
}

fn check_replicas(replicas: i32, report: &mut Report) {
    let message = match replicas {
        3 | 5 => return,
        2 => "must be 3 or 5; a control plane of two nodes uses the `DualReplica` topology, which \
              is chosen at installation and has no ControlPlaneMachineSet"
            .to_owned(),
        _ => format!("must be 3 or 5, not {replicas}"),
    };
    report.push(error(Reason::NotSupported, "control-plane-replicas").at(&REPLICAS, message));
}
