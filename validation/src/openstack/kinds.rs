//! The rules of OpenStackMachine and OpenStackMachineTemplate, in each version.

use machine_api_types::infrastructure::v1beta2::openstack::TemplateSpec;
use machine_api_types::infrastructure::{CLUSTER_NAME_LABEL, v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::ObjectMeta;

use super::versions::{Holder, Version};
use super::{check_as_hub, status, updates};
use crate::defaults::fill_cluster_label;
use crate::finding::{CONFLICT, REQUIRED};
use crate::valid::Rules;
use crate::{Context, Reference, Report, metadata};

pub(super) const SPEC: Cursor<'_> = Cursor::ROOT.field("spec");
const TEMPLATE: Cursor<'_> = SPEC.field("template");
const TEMPLATE_SPEC: Cursor<'_> = TEMPLATE.field("spec");

/// Marks the dry runs with which Cluster API finds out what a change to a template would do.
const TOPOLOGY_DRY_RUN: &str = "topology.cluster.x-k8s.io/dry-run";

macro_rules! rules {
    ($($version:ident $(with $check_machine:path, $check_template:path)?;)+) => {$(
        impl Rules for $version::OpenStackMachine {
            fn fill_defaults(&mut self, context: &Context) {
                fill_cluster_label(self, CLUSTER_NAME_LABEL, context);
                self.spec.iter_mut().for_each(|spec| spec.fill_defaults_in(Holder::Machine));
            }

            fn check(&self, _: &Context, report: &mut Report) {
                metadata::check(&self.metadata, report);
                has_spec(&self.spec, report);
                if let Some(spec) = &self.spec {
                    check_spec(spec, Holder::Machine, &SPEC, report);
                }
                $($check_machine(self, report);)?
            }

            fn check_change(&self, old: &Self, _: &Context, report: &mut Report) {
                if let (Some(old), Some(new)) = (&old.spec, &self.spec) {
                    updates::check_spec(old, new, Holder::Machine, &SPEC, report);
                }
            }

            fn reference(&self) -> Option<Reference> {
                let name = self.spec.as_ref()?.server_group_ref()?;
                Some(Reference::to_server_group(name, &SPEC, &self.metadata))
            }
        }

        /// A spec that stands in no object is checked as a machine's.
        impl Rules for $version::openstack::OpenStackMachineSpec {
            fn fill_defaults(&mut self, _: &Context) {
                self.fill_defaults_in(Holder::Machine);
            }

            fn check(&self, _: &Context, report: &mut Report) {
                check_spec(self, Holder::Machine, &Cursor::ROOT, report);
            }

            fn check_change(&self, old: &Self, _: &Context, report: &mut Report) {
                updates::check_spec(old, self, Holder::Machine, &Cursor::ROOT, report);
            }
        }

        impl Rules for $version::OpenStackMachineTemplate {
            fn fill_defaults(&mut self, _: &Context) {
                if let Some(spec) = self.spec.as_mut().and_then(TemplateSpec::machine_spec_mut) {
                    spec.fill_defaults_in(Holder::Template);
                }
            }

            fn check(&self, _: &Context, report: &mut Report) {
                metadata::check_for_api_server(&self.metadata, report);
                has_spec(&self.spec, report);
                check_template(&self.spec, report);
                $($check_template(self, report);)?
            }

            fn check_change(&self, old: &Self, context: &Context, report: &mut Report) {
                if let (Some(old), Some(new)) = (inside(&old.spec), inside(&self.spec))
                    && !is_topology_dry_run(&self.metadata, context)
                {
                    updates::check_spec(old, new, Holder::Template, &TEMPLATE_SPEC, report);
                }
            }

            fn reference(&self) -> Option<Reference> {
                let name = inside(&self.spec)?.server_group_ref()?;
                Some(Reference::to_server_group(name, &TEMPLATE_SPEC, &self.metadata))
            }
        }
    )+};
}

rules! {
    v1alpha6;
    v1alpha7;
    v1beta1 with status::check_beta1_machine, status::check_beta1_template;
    v1beta2 with status::check_hub_machine, status::check_hub_template;
}

fn has_spec<S>(spec: &Option<S>, report: &mut Report) {
    if spec.is_none() {
        report.push(REQUIRED.at(&SPEC, "is required; describe the server"));
    }
}

fn check_template<S: Version>(template: &Option<TemplateSpec<S>>, report: &mut Report) {
    let Some(spec) = inside(template) else { return };
    if spec.has_provider_id() {
        let message = "names one server, so it cannot be in a template; remove it";
        report.push(CONFLICT.at(&TEMPLATE_SPEC.field("providerID"), message));
    }
    check_spec(spec, Holder::Template, &TEMPLATE_SPEC, report);
}

fn check_spec<S: Version>(spec: &S, holder: Holder, at: &Cursor<'_>, report: &mut Report) {
    spec.check_own_rules(at, report);
    check_as_hub(spec, S::API, holder == Holder::Template, at, report);
}

fn inside<S>(template: &Option<TemplateSpec<S>>) -> Option<&S> {
    template.as_ref()?.machine_spec()
}

fn is_topology_dry_run(metadata: &ObjectMeta, context: &Context) -> bool {
    context.dry_run
        && metadata.annotations.as_ref().is_some_and(|all| all.contains_key(TOPOLOGY_DRY_RUN))
}
