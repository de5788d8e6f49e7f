//! Defaults and checks Cluster API's OpenStackMachine and OpenStackMachineTemplate, in each
//! version.

use machine_api_types::infrastructure::v1beta2::openstack::TemplateSpec;
use machine_api_types::infrastructure::{CLUSTER_NAME_LABEL, v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::internal::Cursor;

use super::versions::{ParentKind, VersionedSpec};
use super::{hub_spec, status, updates};
use crate::cluster_api::is_topology_dry_run;
use crate::codes::{CONFLICT, REQUIRED};
use crate::defaults::set_default_cluster_label;
use crate::paths::SPEC;
use crate::rules::Rules;
use crate::{Context, Reference, Report, metadata};

const TEMPLATE: Cursor<'_> = SPEC.field("template");
const TEMPLATE_SPEC: Cursor<'_> = TEMPLATE.field("spec");

/// Implements `Rules` for the machine, the bare spec and the template of one version. A version
/// whose statuses have rules also names the two functions that check them.
macro_rules! impl_rules {
    ($version:ident $(, $check_machine_status:path, $check_template_status:path)?) => {
        impl Rules for $version::OpenStackMachine {
            fn fill_defaults(&mut self, context: &Context) {
                set_default_cluster_label(self, CLUSTER_NAME_LABEL, context);
                if let Some(spec) = &mut self.spec {
                    spec.fill_defaults_in(ParentKind::Machine);
                }
            }

            fn check(&self, _: &Context, report: &mut Report) {
                metadata::check(&self.metadata, report);
                check_has_spec(&self.spec, report);
                if let Some(spec) = &self.spec {
                    check_spec(spec, ParentKind::Machine, &SPEC, report);
                }
                $($check_machine_status(self, report);)?
            }

            fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
                if let (Some(old), Some(new)) = (&old.spec, &self.spec) {
                    updates::check_spec(old, new, ParentKind::Machine, &SPEC, report);
                }
            }

            fn reference(&self) -> Option<Reference> {
                let name = self.spec.as_ref()?.server_group_ref()?;
                Some(Reference::to_server_group(name, &SPEC, &self.metadata))
            }
        }

        /// Checks a spec on its own as if it were a machine's.
        impl Rules for $version::openstack::OpenStackMachineSpec {
            fn fill_defaults(&mut self, _: &Context) {
                self.fill_defaults_in(ParentKind::Machine);
            }

            fn check(&self, _: &Context, report: &mut Report) {
                check_spec(self, ParentKind::Machine, &Cursor::ROOT, report);
            }

            fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
                updates::check_spec(old, self, ParentKind::Machine, &Cursor::ROOT, report);
            }
        }

        impl Rules for $version::OpenStackMachineTemplate {
            fn fill_defaults(&mut self, _: &Context) {
                if let Some(spec) = self.spec.as_mut().and_then(TemplateSpec::machine_spec_mut) {
                    spec.fill_defaults_in(ParentKind::Template);
                }
            }

            fn check(&self, _: &Context, report: &mut Report) {
                metadata::check_for_api_server(&self.metadata, report);
                check_has_spec(&self.spec, report);
                check_template(&self.spec, report);
                $($check_template_status(self, report);)?
            }

            fn check_update(&self, old: &Self, context: &Context, report: &mut Report) {
                if let Some(old) = machine_spec_of(&old.spec)
                    && let Some(new) = machine_spec_of(&self.spec)
                    && !is_topology_dry_run(&self.metadata, context)
                {
                    updates::check_spec(old, new, ParentKind::Template, &TEMPLATE_SPEC, report);
                }
            }

            fn reference(&self) -> Option<Reference> {
                let name = machine_spec_of(&self.spec)?.server_group_ref()?;
                Some(Reference::to_server_group(name, &TEMPLATE_SPEC, &self.metadata))
            }
        }
    };
}

impl_rules!(v1alpha6);
impl_rules!(v1alpha7);
impl_rules!(v1beta1, status::check_beta1_machine, status::check_beta1_template);
impl_rules!(v1beta2, status::check_beta2_machine, status::check_beta2_template);

fn check_has_spec<S>(spec: &Option<S>, report: &mut Report) {
    if spec.is_none() {
        report.push(REQUIRED.at(&SPEC, "is required; describe the server"));
    }
}

fn check_template<S: VersionedSpec>(template: &Option<TemplateSpec<S>>, report: &mut Report) {
    let Some(spec) = machine_spec_of(template) else { return };
    if spec.has_provider_id() {
        let message = "names one server, so it cannot be in a template; remove it";
        report.push(CONFLICT.at(&TEMPLATE_SPEC.field("providerID"), message));
    }
    check_spec(spec, ParentKind::Template, &TEMPLATE_SPEC, report);
}

fn check_spec<S: VersionedSpec>(
    spec: &S,
    parent: ParentKind,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    spec.check_before_conversion(at, report);
    let has_several_replicas = parent == ParentKind::Template;
    hub_spec::check(spec, S::API, has_several_replicas, at, report);
}

fn machine_spec_of<S>(template: &Option<TemplateSpec<S>>) -> Option<&S> {
    template.as_ref()?.machine_spec()
}
