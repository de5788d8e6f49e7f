//! The rules of a MachineSet.

use machine_api_types::FeatureGate;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::{AuthoritativeApi, MachineSet, MachineSetSpec};
use machine_api_types::meta::v1::LabelSelector;

use super::{Surroundings, spec, status};
use crate::defaults::fill;
use crate::finding::{IMMUTABLE, error};
use crate::metadata::{LABEL_SYNTAX, Labels, check_annotations, check_labels};
use crate::valid::Rules;
use crate::{Context, Reason, Report, metadata, selector};

const SPEC: Cursor<'_> = Cursor::ROOT.field("spec");
const SELECTOR: Cursor<'_> = SPEC.field("selector");
const TEMPLATE: Cursor<'_> = SPEC.field("template");
const TEMPLATE_METADATA: Cursor<'_> = TEMPLATE.field("metadata");

impl Rules for MachineSet {
    fn fill_defaults(&mut self, context: &Context) {
        let Some(set) = &mut self.spec else { return };
        if context.feature_gates.is_enabled(FeatureGate::MachineApiMigration) {
            let machine_api = || AuthoritativeApi::MachineApi;
            fill(set, "authoritativeAPI", |set| &mut set.authoritative_api, machine_api);
        }
        if let Some(spec) = set.template.as_mut().and_then(|template| template.spec.as_mut()) {
            spec::fill_defaults(spec, context);
        }
    }

    fn fill_admission_defaults(&mut self) {
        if let Some(set) = &mut self.spec {
            fill(set, "replicas", |set| &mut set.replicas, || 1);
        }
    }

    fn check(&self, context: &Context, report: &mut Report) {
        metadata::check_for_api_server(&self.metadata, report);
        if self.ibmcloud().is_some() {
            crate::ibmcloud::check_instance_name(&self.metadata, true, report);
        }
        check_spec(self.spec.as_ref(), context, report);
        if let Some(status) = &self.status {
            status::check_conditions(&status.conditions, report);
        }
    }

    fn check_change(&self, old: &Self, context: &Context, report: &mut Report) {
        let [before, after] = [old, self].map(|set| {
            selector::meaning(set.spec.as_ref().and_then(|spec| spec.selector.as_ref()))
        });
        if before != after {
            report.push(IMMUTABLE.at(&SELECTOR, "cannot change; create a new MachineSet"));
        }
        let [old, new] = [old, self].map(|set| set.status.as_ref().map(Into::into));
        status::check_hand_over(old, new, context, report);
    }
}

fn check_spec(set: Option<&MachineSetSpec>, context: &Context, report: &mut Report) {
    let template = set.and_then(|set| set.template.as_ref());
    let metadata = template.and_then(|template| template.metadata.as_ref());
    let labels = metadata.and_then(|metadata| metadata.labels.as_ref());
    if let Some(metadata) = metadata {
        spec::check_owners(metadata, &TEMPLATE_METADATA, report);
        check_labels(&metadata.labels, LABEL_SYNTAX, &TEMPLATE_METADATA.field("labels"), report);
        check_annotations(&metadata.annotations, &TEMPLATE_METADATA.field("annotations"), report);
    }
    selector_picks_the_template(set.and_then(|set| set.selector.as_ref()), labels, report);
    let machine = template.and_then(|template| template.spec.as_ref());
    let makes_several = set.and_then(|set| set.replicas).is_some_and(|replicas| replicas > 1);
    let surroundings = Surroundings { labels, context, is_in_machine: true, makes_several };
    spec::check(machine, surroundings, &TEMPLATE, report);
}

fn selector_picks_the_template(
    selector: Option<&LabelSelector>,
    labels: Option<&Labels>,
    report: &mut Report,
) {
    let Some(selector) = selector.filter(|s| selector::meaning(Some(s)) != selector::meaning(None))
    else {
        let message = "is empty, so the set will make no machines; add matchLabels";
        return report.push(error(Reason::Required, "empty-selector").at(&SELECTOR, message));
    };
    selector::check(selector, &SELECTOR, report);
    let unmet = selector::unmet(selector, labels);
    if !unmet.is_empty() && !report.could_not_read(&SELECTOR) {
        report.push(error(Reason::Invalid, "selector-mismatch").at(
            &TEMPLATE_METADATA.field("labels"),
            format!("must match spec.selector, which asks for {}", unmet.join(" and ")),
        ));
    }
}
