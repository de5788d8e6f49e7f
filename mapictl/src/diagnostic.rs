//! Locates findings, conversion warnings and read errors in the input, and renders them as text.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use machine_api::conversion::{Warning, WarningKind};
use machine_api::manifest::edit::StaleReference;
use machine_api::manifest::{Document, Excerpt, Location, ReadError, ReadErrorKind};
use machine_api::types::{FieldPath, PathStep};
use machine_api::validation::{Finding, Reason, Report, Severity};
use machine_api_support::text::{acts_on_terminal, printable};
use serde::Serialize;

/// How many findings are shown for one object. Each costs far more than the text that caused it.
pub(crate) const MAX_FINDINGS: usize = 100;

/// Holds one message about a place in the input. Its fields are the keys of the JSON output.
#[derive(Serialize)]
pub(crate) struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: &'static str,
    reason: Reason,
    pub(crate) line: usize,
    pub(crate) column: usize,
    field: FieldPath,
    message: String,
    #[serde(skip)]
    location: Location,
}

impl Diagnostic {
    /// Returns a report's findings and the document's own warnings, in the order of their lines.
    ///
    /// If there are more than `max`, errors are kept first, and a last diagnostic counts the rest.
    pub(crate) fn from_report(report: &Report, document: &Document, max: usize) -> Vec<Self> {
        let mut shown = Vec::new();
        for finding in report.errors().chain(report.warnings()).take(max) {
            shown.push(Self::from_finding(finding, Self::locate(finding, document)));
        }
        for warning in document.warnings().iter().take(max - shown.len()) {
            shown.push(Self { severity: Severity::Warning, ..Self::from_error(warning) });
        }
        Self::sort_by_position(&mut shown);

        let total = report.iter().len() + document.warnings().len();
        if total > max {
            let hides_errors = report.errors().count() > max;
            let severity = if hides_errors { Severity::Error } else { Severity::Warning };
            shown.push(Self::omitted(total - max, severity, document));
        }
        shown
    }

    /// Returns the place of the key or value that a finding is about.
    pub(crate) fn locate(finding: &Finding, document: &Document) -> Location {
        if finding.concerns_key() {
            document.locate_key(finding.field())
        } else {
            document.locate(finding.field())
        }
    }

    /// Makes the path begin at an outer object, in which this one is at `outer`.
    pub(crate) fn inside(mut self, outer: &FieldPath) -> Self {
        if !outer.steps().is_empty() {
            self.field = outer.steps().iter().chain(self.field.steps()).cloned().collect();
        }
        self
    }

    /// Returns the message after the whole path of its field.
    pub(crate) fn with_field(&self) -> String {
        if self.field.steps().is_empty() {
            return self.message.clone();
        }
        format!("{}: {}", self.field, self.message)
    }

    /// Returns a diagnostic that counts the findings that are not shown.
    pub(crate) fn omitted(count: usize, severity: Severity, document: &Document) -> Self {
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

    pub(crate) fn from_finding(finding: &Finding, location: Location) -> Self {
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

    /// Returns the warnings of a conversion, in the order of their lines.
    ///
    /// A misspelt key or value gets its message from `report`, on the source, which has a suggestion.
    pub(crate) fn from_conversion(
        warnings: &[Warning],
        report: &Report,
        document: &Document,
    ) -> Vec<Self> {
        let mut shown = Vec::new();
        for warning in warnings.iter().take(MAX_FINDINGS) {
            let misspelling = report.iter().find(|finding| {
                warning.kind() == WarningKind::Dropped
                    && matches!(finding.code(), "unknown-value" | "unknown-field")
                    && finding.field() == warning.field()
            });
            let location = document.locate_key(warning.field());
            shown.push(Self {
                severity: Severity::Warning,
                code: warning.kind().code(),
                reason: Reason::NotSupported,
                line: location.line,
                column: location.column,
                field: warning.field().clone(),
                message: misspelling.map_or(warning.message(), Finding::message).to_owned(),
                location,
            });
        }
        Self::sort_by_position(&mut shown);
        if warnings.len() > MAX_FINDINGS {
            shown.push(Self::omitted(warnings.len() - MAX_FINDINGS, Severity::Warning, document));
        }
        shown
    }

    /// Returns the warning for a reference that still names an old version.
    pub(crate) fn from_reference(reference: &StaleReference, document: &Document) -> Self {
        Self::stale(reference.field().clone(), reference.to_string(), document)
    }

    /// Returns the warning for a field that stops working when other objects are converted.
    pub(crate) fn stale(field: FieldPath, message: String, document: &Document) -> Self {
        let location = document.locate(&field);
        Self {
            severity: Severity::Warning,
            code: StaleReference::CODE,
            reason: Reason::NotSupported,
            line: location.line,
            column: location.column,
            field,
            message,
            location,
        }
    }

    pub(crate) fn sort_by_position(diagnostics: &mut [Self]) {
        diagnostics.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
    }

    pub(crate) fn from_error(error: &ReadError) -> Self {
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

    /// Renders the diagnostic in the manner of rustc. `object_name` may be empty.
    pub(crate) fn render(&self, object_name: &str, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let short_field = self.short_field();
        let title = match &short_field {
            Some(field) => format!("{field}: {}", self.message),
            None => self.message.clone(),
        };
        let file = printable(self.location.file.as_deref().unwrap_or_default());
        let mut group = Group::with_title(level.primary_title(title).id(self.code));
        group = self.add_source(group, &file);
        if short_field.is_some() {
            let note = if object_name.is_empty() {
                format!("at {}", self.field)
            } else {
                format!("at {} of {}", self.field, printable(object_name))
            };
            group = group.element(Level::NOTE.message(note));
        }
        renderer.render(&[group])
    }

    /// Returns the path from its last field name on, such as `tags[2]` for `spec.tags[2]`.
    fn short_field(&self) -> Option<FieldPath> {
        let steps = self.field.steps();
        let last_name = steps.iter().rposition(|step| matches!(step, PathStep::Field(_)))?;
        Some(steps[last_name..].iter().cloned().collect())
    }

    /// Adds the file, line and column to `group`, and the excerpt if there is one.
    fn add_source<'a>(&self, group: Group<'a>, file: &'a str) -> Group<'a> {
        let origin = Origin::path(file).line(self.line).char_column(self.column);
        let Some(excerpt) = &self.location.excerpt else { return group.element(origin) };

        let text = replace_control_characters(&excerpt.text);
        let marked = marked_after_replacing(excerpt);
        let starts_at_first_column = text[..marked.start].chars().count() + 1 == self.column;
        let snippet = Snippet::source(text)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(marked));
        // A snippet counts its column from the start of its text, so a partial line needs `origin`.
        if starts_at_first_column {
            group.element(snippet.path(file))
        } else {
            group.element(origin).element(snippet)
        }
    }
}

/// Replaces each character that a terminal would act on, except a tab.
fn replace_control_characters(text: &str) -> String {
    text.replace(|c| c != '\t' && acts_on_terminal(c), "\u{fffd}")
}

/// Returns the bytes to mark once control characters are replaced, which changes their length.
fn marked_after_replacing(excerpt: &Excerpt) -> Range<usize> {
    let new_offset = |offset: usize| replace_control_characters(&excerpt.text[..offset]).len();
    new_offset(excerpt.marked.start)..new_offset(excerpt.marked.end)
}
