//! Defaults and checks OpenShift's Machine and MachineSet.
//!
//! This file has the rules of a Machine, and `set` those of a MachineSet. Both call `spec` and
//! `status` for the parts that they share. `spec` in turn checks the lifecycle hooks with `hooks`,
//! and reaches the platform's own rules through `provider_spec`. `existing` is more lenient with a
//! Machine that has its instance already.

mod existing;
mod hooks;
mod provider_spec;
mod set;
pub(crate) mod spec;
mod status;

use machine_api_types::internal::{Cursor, OtherSpec};
use machine_api_types::machine::v1beta1::{Machine, labels};

use self::status::MigrationStatus;
use crate::defaults::set_default_cluster_label;
use crate::machine_context::MachineContext;
use crate::rules::Rules;
use crate::{Context, Report, ibmcloud, metadata};

impl Rules for Machine {
    fn fill_defaults(&mut self, context: &Context) {
        self.fill_defaults_and_decode(context);
    }

    fn fill_defaults_and_decode(&mut self, context: &Context) -> Option<OtherSpec> {
        set_default_cluster_label(self, labels::CLUSTER_ID, context);
        spec::fill_defaults(self.spec.as_mut()?, context)
    }

    fn check(&self, context: &Context, report: &mut Report) {
        self.check_decoded(None, context, report);
    }

    fn check_decoded(
        &self,
        other_spec: Option<&OtherSpec>,
        context: &Context,
        report: &mut Report,
    ) {
        metadata::check(&self.metadata, report);
        if self.ibmcloud().is_some() {
            ibmcloud::check_machine_name(&self.metadata, report);
        }
        let machine = MachineContext {
            name: self.metadata.name.as_deref(),
            set_name: None,
            other_spec,
            labels: self.metadata.labels.as_ref(),
            cluster: context,
            is_bare_spec: false,
            has_several_replicas: false,
        };
        spec::check(self.spec.as_ref(), machine, &Cursor::ROOT, report);
        existing::tolerate_creation_errors(self, context, report);
        if let Some(status) = &self.status {
            status::check_conditions(&status.conditions, report);
        }
    }

    fn check_update(&self, old: &Self, context: &Context, report: &mut Report) {
        hooks::check_update(old, self, report);
        if let Some(old) = &old.status
            && let Some(new) = &self.status
        {
            let old = MigrationStatus::of_machine(old);
            let new = MigrationStatus::of_machine(new);
            status::check_migration(&old, &new, context, report);
        }
    }
}
