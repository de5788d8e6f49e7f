//! Validates our kinds inside an OpenShift Template, an ACM policy or a kustomization.
//!
//! They all add to the result of the outer document, with paths that begin at its root.

use std::collections::HashSet;

use machine_api::manifest::{Document, Embedded, EmbeddedContent, Location, ReadError};
use machine_api::types::{FieldPath, Object};
use machine_api::validation::{
    self, Context, KnownSets, ObjectDigest, Reason, Report, Severity, UniqueNames, check_partial,
};

use super::object::Subject;
use super::outcome::Outcome;
use super::unchecked::{Why, how_to_render};
use crate::diagnostic::Diagnostic;

/// After so many findings, each further object adds only its first.
const MAX_HELD_FINDINGS: usize = 10_000;

/// Validates the objects inside `outer`. Most documents have none, and so stay skipped.
pub(super) fn check(
    outer: &Document,
    max_findings: usize,
    context: &Context,
    outcome: &mut Outcome,
) {
    let mut siblings = Siblings::default();
    for embedded in outer.embedded() {
        let room = if outcome.findings.len() < MAX_HELD_FINDINGS { max_findings } else { 1 };
        match &embedded.content {
            EmbeddedContent::Document(document) => match document.object() {
                Ok(Some(object)) => {
                    let field = embedded.field.clone();
                    let subject = Subject { document, field, max_findings: room };
                    if !embedded.is_partial {
                        siblings.add(&object, &subject, outcome);
                    }
                    check_object(object, &subject, &embedded, context, outcome);
                }
                Ok(None) => continue,
                Err(error) => add_error(&error, outer, &embedded, outcome),
            },
            EmbeddedContent::Error(error) => add_error(error, outer, &embedded, outcome),
            EmbeddedContent::Text(outline) => {
                let kind = outline.kind.unwrap_or("object");
                let (reason, why) = match outline.template {
                    None => (Why::Unreadable, "is in a string; write that as a `|` block"),
                    Some(_) if embedded.is_patch => {
                        (Why::Template, how_to_render(outline.template))
                    }
                    Some(_) => (Why::Template, IN_POLICY_TEMPLATE),
                };
                let fields = vec![embedded.field.clone()];
                let why = format!("the {kind} here is not read: {why}");
                Subject::new(outer, 0).note_fields(reason, fields, &why, outcome);
            }
            _ => continue,
        }
        outcome.links.may_hide_set = true;
    }
    siblings.check_targets(outcome);
    limit_findings(outer, max_findings, outcome);
}

const IN_POLICY_TEMPLATE: &str =
    "render the policy, as in `policytools template-resolver FILE | mapictl validate -`";

fn check_object(
    object: Object,
    subject: &Subject<'_>,
    embedded: &Embedded,
    context: &Context,
    outcome: &mut Outcome,
) {
    let mut report = if embedded.is_patch {
        subject.check_patch(object, context, outcome)
    } else if embedded.is_partial {
        let why = "a policy's object is checked only for what it sets";
        subject.note_fields(Why::Partial, vec![FieldPath::default()], why, outcome);
        subject.note_untyped(&object, context, outcome);
        check_partial(object, context)
    } else {
        subject.note_untyped(&object, context, outcome);
        validation::check(object, context)
    };

    let mut unknown = embedded.unknown_fields.clone();
    // A Template in a chart may also hold the chart's values.
    if outcome.source.listed.is_found && (embedded.is_patch || !embedded.is_partial) {
        unknown.extend(subject.document.templated_fields());
    }
    report.ignore_values_of(&unknown);
    unknown.extend(remove_types_of_parameters(&mut report, &embedded.parameter_fields));
    unknown.sort();
    unknown.dedup();
    if embedded.is_partial {
        let why = format!("the value is a template's; {IN_POLICY_TEMPLATE}");
        subject.note_fields(Why::Template, unknown, &why, outcome);
    } else {
        let why = "the value is a parameter's; fill it in, as in \
                   `oc process --local -f FILE -p NAME=VALUE | mapictl validate -`";
        subject.note_fields(Why::Parameter, unknown, why, outcome);
    }
    subject.add_report(report, outcome);
}

/// Removes the findings on the type of a value that is only a parameter, and returns their fields.
///
/// `oc process` makes a string of `replicas: ${COUNT}`, and other tools make a number of it.
fn remove_types_of_parameters(report: &mut Report, parameters: &[FieldPath]) -> Vec<FieldPath> {
    let is_whole_object = parameters.first().is_some_and(|field| field.steps().is_empty());
    let parameters: HashSet<_> = parameters.iter().collect();
    let mut removed = Vec::new();
    report.retain(|finding| {
        let is_parameter = is_whole_object || parameters.contains(finding.field());
        if finding.reason() == Reason::TypeInvalid && is_parameter {
            removed.push(finding.field().clone());
            return false;
        }
        true
    });
    removed
}

/// Adds the error of an object that cannot be read, unless a template may yet mend it.
fn add_error(error: &ReadError, outer: &Document, embedded: &Embedded, outcome: &mut Outcome) {
    let is_unknown = embedded.unknown_fields.iter().any(|field| error.field().starts_with(field));
    if is_unknown || !outcome.add(Diagnostic::from_error(error).inside(&embedded.field)) {
        let fields = vec![embedded.field.clone()];
        let why = "the object cannot be read as it stands";
        Subject::new(outer, 0).note_fields(Why::Unreadable, fields, why, outcome);
    }
}

/// Holds the findings of all the objects together to the limit for one document.
fn limit_findings(outer: &Document, max_findings: usize, outcome: &mut Outcome) {
    let findings = &mut outcome.findings;
    // One more than the limit is the finding that counts the rest.
    if findings.len() <= max_findings + 1 {
        return Diagnostic::sort_by_position(findings);
    }
    findings.sort_by_key(|finding| finding.severity != Severity::Error);
    let omitted = findings.split_off(max_findings);
    Diagnostic::sort_by_position(findings);
    findings.push(Diagnostic::omitted(omitted.len(), omitted[0].severity, outer));
}

/// Checks the objects of one Template against each other.
#[derive(Default)]
struct Siblings {
    names: UniqueNames,
    sets: KnownSets,
    has_unknown_set: bool,
    targets: Vec<Target>,
}

/// Holds an autoscaler or a health check, until all the sets beside it are known.
struct Target {
    digest: ObjectDigest,
    object_field: FieldPath,
    location: Location,
}

impl Siblings {
    fn add(&mut self, object: &Object, subject: &Subject<'_>, outcome: &mut Outcome) {
        let digest = ObjectDigest::of(object);
        let name = subject.document.locate(&super::NAME_FIELD);
        if let Some(finding) = self.names.add(&digest, name.line) {
            outcome.add(Diagnostic::from_finding(&finding, name).inside(&subject.field));
        }
        self.sets.add(&digest);
        self.has_unknown_set |= digest.is_unknown_set();
        if let Some(field) = digest.target_field() {
            let location = subject.document.locate(&field);
            self.targets.push(Target { digest, object_field: subject.field.clone(), location });
        }
    }

    fn check_targets(self, outcome: &mut Outcome) {
        if self.has_unknown_set {
            return;
        }
        for Target { digest, object_field, location } in self.targets {
            if let Some(finding) = self.sets.check(&digest) {
                outcome.add(Diagnostic::from_finding(&finding, location).inside(&object_field));
            }
        }
    }
}
