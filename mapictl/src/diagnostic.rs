//! A finding or a read error, with its place in the input.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use machine_api::conversion::Warning;
use machine_api::manifest::{Document, Excerpt, Location, ReadError, ReadErrorKind};
use machine_api::types::{FieldPath, PathStep};
use machine_api::validation::{Finding, Reason, Report, Severity};
use machine_api_support::text::{acts_on_terminal, printable};
use serde::Serialize;

/// How many findings are shown for one object. Each costs far more than the text that caused it.
pub(crate) const MAX_FINDINGS: usize = 100;

#[derive(Serialize)]
pub(crate) struct Diagnostic {
    pub(crate) severity: Severity,
    code: &'static str,
    reason: Reason,
    line: usize,
    column: usize,
    field: FieldPath,
    message: String,
    #[serde(skip)]
    location: Location,
}

impl Diagnostic {
    /// A report's findings and the document's own warnings, in the order of their lines. Of more
    /// than `max`, errors are kept first, and a last one counts the rest.
    pub(crate) fn of_report(report: &Report, document: &Document, max: usize) -> Vec<Self> {
        let located = report.errors().chain(report.warnings()).map(|finding| {
            let locate =
                if finding.concerns_key() { Document::locate_key } else { Document::locate };
            Self::of_finding(finding, locate(document, finding.field()))
        });
        let as_warning = |error| Self { severity: Severity::Warning, ..Self::of_error(error) };
        let all = located.chain(document.warnings().iter().map(as_warning));
        let mut shown = Self::in_order(all.take(max).collect());
        let total = report.iter().len() + document.warnings().len();
        if total > max {
            let hides_errors = report.errors().count() > max;
            let severity = if hides_errors { Severity::Error } else { Severity::Warning };
            shown.push(Self::of_the_rest(total - max, severity, document));
        }
        shown
    }

    /// Stands for the findings that are not shown.
    fn of_the_rest(count: usize, severity: Severity, document: &Document) -> Self {
        let mut location = document.locate_key(&FieldPath::default());
        location.excerpt = None;
        Self {
            severity,
            code: "limit",
            reason: Reason::TooMany,
            line: location.line,
            column: location.column,
            field: FieldPath::default(),
            message: format!("this object has {count} more findings, which are not shown"),
            location,
        }
    }

    pub(crate) fn of_finding(finding: &Finding, location: Location) -> Self {
        Self {
            severity: finding.severity(),
            code: finding.code(),
            reason: finding.reason(),
            line: location.line,
            column: location.column,
            field: finding.field().clone(),
            message: finding.message().to_owned(),
            location,
        }
    }

    pub(crate) fn of_conversion(warnings: &[Warning], document: &Document) -> Vec<Self> {
        let located = warnings.iter().take(MAX_FINDINGS).map(|warning| {
            let location = document.locate_key(warning.field());
            Self {
                severity: Severity::Warning,
                code: warning.kind().code(),
                reason: Reason::NotSupported,
                line: location.line,
                column: location.column,
                field: warning.field().clone(),
                message: warning.message().to_owned(),
                location,
            }
        });
        let mut shown = Self::in_order(located.collect());
        if warnings.len() > MAX_FINDINGS {
            let rest = warnings.len() - MAX_FINDINGS;
            shown.push(Self::of_the_rest(rest, Severity::Warning, document));
        }
        shown
    }

    pub(crate) fn in_order(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
        all
    }

    pub(crate) fn of_error(error: &ReadError) -> Self {
        Self {
            severity: Severity::Error,
            code: error.kind().code(),
            reason: match error.kind() {
                ReadErrorKind::DuplicateKey { .. } => Reason::Duplicate,
                ReadErrorKind::TooLarge | ReadErrorKind::ObjectTooLarge { .. } => Reason::TooLong,
                ReadErrorKind::TooManyValues
                | ReadErrorKind::TooManyAliases
                | ReadErrorKind::TooManyObjects => Reason::TooMany,
                _ => Reason::Invalid,
            },
            line: error.location().line,
            column: error.location().column,
            field: error.field().clone(),
            message: printable(&error.kind().to_string()).into_owned(),
            location: error.location().clone(),
        }
    }

    /// In the manner of rustc. `subject` names the object, and may be empty.
    pub(crate) fn render(&self, subject: &str, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let steps = self.field.steps();
        let last_field = steps.iter().rposition(|step| matches!(step, PathStep::Field(_)));
        let title = match last_field {
            Some(last) => {
                format!("{}: {}", FieldPath::from_iter(steps[last..].to_vec()), self.message)
            }
            None => self.message.clone(),
        };
        let file = printable(self.location.file.as_deref().unwrap_or_default());
        let origin = Origin::path(&*file).line(self.line).char_column(self.column);
        let group = Group::with_title(level.primary_title(title).id(self.code));
        let group = match &self.location.excerpt {
            None => group.element(origin),
            Some(excerpt) => {
                let (text, marked) = defused(excerpt);
                let is_whole_line = text[..marked.start].chars().count() + 1 == self.column;
                let snippet = Snippet::source(text).line_start(self.line);
                let snippet = snippet.annotation(AnnotationKind::Primary.span(marked));
                // A snippet counts its column from the start of its text.
                if is_whole_line {
                    group.element(snippet.path(&*file))
                } else {
                    group.element(origin).element(snippet)
                }
            }
        };
        let place = match (last_field, printable(subject)) {
            (None, _) => return renderer.render(&[group]),
            (_, subject) if subject.is_empty() => format!("at {}", self.field),
            (_, subject) => format!("at {} of {subject}", self.field),
        };
        renderer.render(&[group.element(Level::NOTE.message(place))])
    }
}

/// The excerpt with nothing that a terminal would act on, and the same characters marked.
fn defused(excerpt: &Excerpt) -> (String, std::ops::Range<usize>) {
    let defuse = |text: &str| text.replace(|c| c != '\t' && acts_on_terminal(c), "\u{fffd}");
    let offset = |end: usize| defuse(&excerpt.text[..end]).len();
    (defuse(&excerpt.text), offset(excerpt.marked.start)..offset(excerpt.marked.end))
}
