//! Defaults and checks a MachineSet, and the machine template in it.

use machine_api_types::FeatureGate;
use machine_api_types::internal::{Cursor, OtherSpec};
use machine_api_types::machine::v1beta1::{AuthoritativeApi, MachineSet, MachineSetSpec};
use machine_api_types::meta::v1::LabelSelector;

use super::status::MigrationStatus;
use super::{spec, status};
use crate::codes::{IMMUTABLE, error};
use crate::defaults::set_default;
use crate::machine_context::MachineContext;
use crate::metadata::{LABEL_SYNTAX, Labels, check_annotations, check_labels};
use crate::paths::SPEC;
use crate::rules::Rules;
use crate::{Context, Reason, Report, ibmcloud, metadata, selector};

const SELECTOR: Cursor<'_> = SPEC.field("selector");
const TEMPLATE: Cursor<'_> = SPEC.field("template");
const TEMPLATE_METADATA: Cursor<'_> = TEMPLATE.field("metadata");

impl Rules for MachineSet {
    fn fill_defaults(&mut self, context: &Context) {
        self.fill_defaults_and_decode(context);
    }

    fn fill_defaults_and_decode(&mut self, context: &Context) -> Option<OtherSpec> {
        let set = self.spec.as_mut()?;
        if context.feature_gates.is_enabled(FeatureGate::MachineApiMigration) {
            let machine_api = || AuthoritativeApi::MachineApi;
            set_default(set, "authoritativeAPI", |it| &mut it.authoritative_api, machine_api);
        }
        spec::fill_defaults(set.template.as_mut()?.spec.as_mut()?, context)
    }

    fn fill_admission_defaults(&mut self) {
        if let Some(set) = &mut self.spec {
            set_default(set, "replicas", |it| &mut it.replicas, || 1);
        }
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
        metadata::check_for_api_server(&self.metadata, report);
        if self.ibmcloud().is_some() {
            ibmcloud::check_machine_set_name(&self.metadata, report);
        }
        check_spec(self.spec.as_ref(), self.metadata.name.as_deref(), other_spec, context, report);
        if let Some(status) = &self.status {
            status::check_conditions(&status.conditions, report);
        }
    }

    fn check_update(&self, old: &Self, context: &Context, report: &mut Report) {
        if !selector::is_same(selector_of(old), selector_of(self)) {
            report.push(IMMUTABLE.at(&SELECTOR, "cannot change; create a new MachineSet"));
        }
        if let Some(old) = &old.status
            && let Some(new) = &self.status
        {
            let old = MigrationStatus::of_machine_set(old);
            let new = MigrationStatus::of_machine_set(new);
            status::check_migration(&old, &new, context, report);
        }
    }
}

fn selector_of(set: &MachineSet) -> Option<&LabelSelector> {
    set.spec.as_ref()?.selector.as_ref()
}

fn check_spec(
    set: Option<&MachineSetSpec>,
    name: Option<&str>,
    other_spec: Option<&OtherSpec>,
    context: &Context,
    report: &mut Report,
) {
    let template = set.and_then(|set| set.template.as_ref());
    let metadata = template.and_then(|template| template.metadata.as_ref());
    let labels = metadata.and_then(|metadata| metadata.labels.as_ref());
    if let Some(metadata) = metadata {
        spec::check_owners(metadata, &TEMPLATE_METADATA, report);
        check_labels(&metadata.labels, LABEL_SYNTAX, &TEMPLATE_METADATA.field("labels"), report);
        check_annotations(&metadata.annotations, &TEMPLATE_METADATA.field("annotations"), report);
    }
    check_selector(set.and_then(|set| set.selector.as_ref()), labels, report);

    let replicas = set.and_then(|set| set.replicas);
    let machine = MachineContext {
        name: None,
        set_name: name,
        other_spec,
        labels,
        cluster: context,
        is_bare_spec: false,
        has_several_replicas: replicas.is_some_and(|replicas| replicas > 1),
    };
    let machine_spec = template.and_then(|template| template.spec.as_ref());
    spec::check(machine_spec, machine, &TEMPLATE, report);
}

/// Checks that the selector is well formed, is not empty, and matches the template's labels.
fn check_selector(
    selector: Option<&LabelSelector>,
    template_labels: Option<&Labels>,
    report: &mut Report,
) {
    let Some(selector) = selector.filter(|selector| !selector::is_empty(selector)) else {
        let message = "is empty, so the set will make no machines; add matchLabels";
        report.push(error(Reason::Required, "empty-selector").at(&SELECTOR, message));
        return;
    };
    selector::check_against_template(selector, template_labels, report);
}
