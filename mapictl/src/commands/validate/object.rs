//! Adds the findings and the unchecked parts of one object to the result of its document.

use machine_api::manifest::Document;
use machine_api::types::{FieldPath, Object, PathStep};
use machine_api::validation::{Context, Report, Unchecked, check_partial};

use super::outcome::{Outcome, Verdict};
use super::unchecked::{Note, Why};
use crate::diagnostic::{Diagnostic, MAX_FINDINGS};

/// The most notes for one document.
const MAX_NOTES: usize = MAX_FINDINGS;

/// Holds the text of an object, which may stand inside another.
pub(super) struct Subject<'a> {
    pub(super) document: &'a Document,
    /// Its place in the outer object. It is empty for a document of its own.
    pub(super) field: FieldPath,
    /// The most findings that it may add.
    pub(super) max_findings: usize,
}

impl<'a> Subject<'a> {
    pub(super) fn new(document: &'a Document, max_findings: usize) -> Self {
        Self { document, field: FieldPath::default(), max_findings }
    }

    /// Adds the findings that are not allowed, and counts the object as checked.
    pub(super) fn add_report(&self, mut report: Report, outcome: &mut Outcome) {
        outcome.verdict = outcome.verdict.max(Verdict::Ok);
        // The allowed ones go first, so that they do not count towards `max_findings`.
        report.retain(|finding| {
            let line = || Diagnostic::locate(finding, self.document).line;
            let is_allowed = outcome.allowed.has(finding.code(), line);
            outcome.allowed_count += usize::from(is_allowed);
            !is_allowed
        });
        for diagnostic in Diagnostic::from_report(&report, self.document, self.max_findings) {
            outcome.add(diagnostic.inside(&self.field));
        }
    }

    /// Checks a kustomization's patch for what it sets.
    pub(super) fn check_patch(
        &self,
        object: Object,
        context: &Context,
        outcome: &mut Outcome,
    ) -> Report {
        let mut context = context.clone();
        if context.platform.is_none()
            && self.lacks_provider_kind(&object, &context)
            && let Some(platform) = outcome.source.overlay.as_ref().and_then(|it| it.platform())
        {
            context = context.with_platform(platform);
        }
        let why = "a patch is checked only for what it sets; to check the whole, run \
                   `kustomize build FOLDER | mapictl validate -`";
        self.note_fields(Why::Partial, vec![FieldPath::default()], why, outcome);
        self.note_untyped(&object, &context, outcome);

        let mut report = check_partial(object, &context);
        // With a `target`, kustomize ignores the name, and it is often `*` or `NOT_USED`.
        report.retain(|finding| *finding.field() != *super::NAME_FIELD);
        report
    }

    fn lacks_provider_kind(&self, object: &Object, context: &Context) -> bool {
        Unchecked::all_in(object, context).iter().any(|unchecked| {
            matches!(unchecked, Unchecked::ProviderSpec(field) if !self.has_kind(field))
        })
    }

    fn has_kind(&self, spec: &FieldPath) -> bool {
        let kind = spec.steps().iter().cloned().chain([PathStep::from("kind")]).collect();
        self.document.as_written(&kind).is_some()
    }

    /// Notes the parts of the object that the library has no type for.
    pub(super) fn note_untyped(&self, object: &Object, context: &Context, outcome: &mut Outcome) {
        let mut untyped = Vec::new();
        for unchecked in Unchecked::all_in(object, context) {
            let Unchecked::ProviderSpec(field) = unchecked else {
                untyped.push(unchecked.field().clone());
                continue;
            };
            let why = if self.has_kind(&field) || context.platform.is_some() {
                "mapictl has no rules for this kind of provider spec"
            } else {
                "the provider spec has no kind; set it, or give --platform"
            };
            self.note_fields(Why::ProviderSpec, vec![field], why, outcome);
        }
        self.note_fields(Why::Untyped, untyped, "mapictl has no type or rules there", outcome);
    }

    /// Notes that `fields` were not checked, if there are any.
    pub(super) fn note_fields(
        &self,
        reason: Why,
        fields: Vec<FieldPath>,
        why: &str,
        outcome: &mut Outcome,
    ) {
        let Some(first) = fields.first() else { return };
        if outcome.unchecked.len() >= MAX_NOTES {
            return;
        }
        let at = self.document.locate_without_excerpt(first);
        outcome.unchecked.push(Note::on_fields(reason, &at, &self.field, &fields, why));
    }
}
