//! Defaults and checks Cluster API's AWSMachine and AWSMachineTemplate.
//!
//! Upstream checks less of a template than of a machine. We give a template the machine's rules
//! too, since every machine that is made from it would be refused.

mod bootstrap;
mod defaults;
mod instance;
mod placement;
mod references;
mod tags;
mod updates;
mod volumes;

use machine_api_types::infrastructure::v1beta2::aws::{
    AwsMachine, AwsMachineSpec, AwsMachineTemplate,
};
use machine_api_types::internal::Cursor;

use super::status::{check_addresses, check_capacity};
use super::{TEMPLATE_METADATA, TEMPLATE_SPEC, is_topology_dry_run};
use crate::codes::{CONFLICT, REQUIRED, UNSET};
use crate::metadata::{LABEL_SYNTAX, check_annotations, check_labels};
use crate::paths::SPEC;
use crate::rules::Rules;
use crate::{Context, Report, metadata};

/// Names the kind that holds a spec.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Machine,
    Template,
}

impl Rules for AwsMachine {
    fn fill_defaults(&mut self, _: &Context) {
        if let Some(spec) = &mut self.spec {
            defaults::fill_defaults(spec, Parent::Machine);
        }
    }

    fn check(&self, _: &Context, report: &mut Report) {
        metadata::check_for_api_server(&self.metadata, report);
        match &self.spec {
            Some(spec) => check_spec(spec, Parent::Machine, &SPEC, report),
            None => report.push(REQUIRED.at(&SPEC, "is required; describe the instance")),
        }
        if let Some(status) = &self.status {
            check_addresses(&status.addresses, report);
        }
    }

    fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
        if let (Some(old), Some(new)) = (&old.spec, &self.spec) {
            updates::check_machine(old, new, &SPEC, report);
        }
    }
}

impl Rules for AwsMachineTemplate {
    fn fill_defaults(&mut self, _: &Context) {
        if let Some(spec) = self.spec.as_mut().and_then(|spec| spec.machine_spec_mut()) {
            defaults::fill_defaults(spec, Parent::Template);
        }
    }

    fn check(&self, _: &Context, report: &mut Report) {
        metadata::check_for_api_server(&self.metadata, report);
        if let Some(status) = &self.status {
            check_capacity(&status.capacity, report);
        }
        let Some(spec) = &self.spec else {
            report.push(UNSET.at(&SPEC, "is unset, so no machine can be made; add a template"));
            return;
        };
        if let Some(metadata) = spec.template.as_ref().and_then(|it| it.metadata.as_ref()) {
            let at = &TEMPLATE_METADATA;
            check_labels(&metadata.labels, LABEL_SYNTAX, &at.field("labels"), report);
            check_annotations(&metadata.annotations, &at.field("annotations"), report);
        }
        let Some(spec) = spec.machine_spec() else { return };
        if spec.provider_id.is_some() {
            let message = "names one instance, so it cannot be in a template; remove it";
            report.push(CONFLICT.at(&TEMPLATE_SPEC.field("providerID"), message));
        }
        check_spec(spec, Parent::Template, &TEMPLATE_SPEC, report);
    }

    fn check_update(&self, old: &Self, context: &Context, report: &mut Report) {
        if let Some(old) = machine_spec_of(old)
            && let Some(new) = machine_spec_of(self)
            && !is_topology_dry_run(&self.metadata, context)
        {
            updates::check_template(old, new, &TEMPLATE_SPEC, report);
        }
    }
}

fn machine_spec_of(template: &AwsMachineTemplate) -> Option<&AwsMachineSpec> {
    template.spec.as_ref()?.machine_spec()
}

fn check_spec(spec: &AwsMachineSpec, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    instance::check(spec, at, report);
    references::check(spec, parent, at, report);
    placement::check(spec, parent, at, report);
    volumes::check(spec, at, report);
    bootstrap::check(spec, parent, at, report);
    tags::check(spec, at, report);
}
