//! Reads the documents in the paths on the command line, and reports what is wrong with them.

use std::io;
use std::path::PathBuf;

use machine_api::manifest::{Document, ReadError, ReadErrorKind};
use machine_api::types::{Kind, Object};
use machine_api::validation::{Context, Valid, Validate, validate};
use machine_api_support::text::suggest;

use crate::console::{Console, ExitStatus};
use crate::diagnostic::{Diagnostic, MAX_FINDINGS};
use crate::files::{Input, PathError, open_all};
use crate::found::{Text, Unreadable, texts_of};
use crate::upstream_kind::UpstreamKind;

/// The most bytes of a kind or name in a message. Each finding repeats them, and no valid name is
/// this long.
const MAX_NAME_BYTES: usize = 256;

/// Holds a document that could be read, and its typed object.
pub(crate) struct Decoded {
    pub(crate) document: Document,
    /// The object, or `None` for a kind that the library has no type for or that is passed over.
    pub(crate) object: Option<Object>,
}

/// Calls `visit` with each document that can be read. The others are reported, as is a path that
/// cannot be read. What is found in a folder and is not meant as one of our kinds is passed over.
///
/// A ControlPlaneMachineSet, a health check, an autoscaler or an [`UpstreamKind`] is given no
/// object. No command makes anything of it in a cloud, so a fault in one must not stop the work on
/// the machines beside it.
pub(crate) fn for_each_document(
    paths: &[PathBuf],
    console: &mut Console,
    mut visit: impl FnMut(Decoded, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    for opened in open_all(paths) {
        match opened {
            Ok(input) => for_each_document_in(input, console, &mut visit)?,
            Err(error) => error.report(console),
        }
    }
    Ok(())
}

/// Works like [`for_each_document`], on one open file.
pub(crate) fn for_each_document_in(
    input: Input,
    console: &mut Console,
    mut visit: impl FnMut(Decoded, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    let name = input.name.clone();
    for Text { unparsed, outline } in texts_of(input) {
        for document in unparsed.parse() {
            if let Some(error) = io_failure(&name, &document) {
                error.report(console);
                continue;
            }
            match document.and_then(decode) {
                Ok(decoded) => visit(decoded, console)?,
                // A template of ours fails, since leaving it out would do half a job.
                Err(_) if Unreadable::of(outline) == Unreadable::Foreign => {}
                Err(_) if outline.as_ref().is_some_and(UpstreamKind::is_outline) => {}
                Err(error) => report_read_error(&error, console),
            }
        }
    }
    Ok(())
}

/// Returns whether the document is meant as one of these kinds, even with a wrong `apiVersion`, or
/// with a misspelt `kind`.
pub(crate) fn only_manages_machines(document: &Document) -> bool {
    let kinds = [
        Kind::CONTROL_PLANE_MACHINE_SET,
        Kind::MACHINE_HEALTH_CHECK,
        Kind::MACHINE_AUTOSCALER,
        Kind::CLUSTER_AUTOSCALER,
    ];
    let written = document.kind().unwrap_or_default();
    // `Machine` would pass for the start of a longer name.
    let is_similar_in_length = |name: &&str| name.len().abs_diff(written.len()) <= 2;
    suggest(written, kinds.into_iter().map(Kind::name).filter(is_similar_in_length)).is_some()
}

/// Returns an error for the whole file if reading it failed, as opposed to parsing one document.
pub(crate) fn io_failure(file: &str, document: &Result<Document, ReadError>) -> Option<PathError> {
    let Err(error) = document else { return None };
    let ReadErrorKind::Io { message, .. } = error.kind() else { return None };
    Some(PathError::Unreadable(format!("cannot read {file}: {message}")))
}

fn decode(document: Document) -> Result<Decoded, ReadError> {
    let is_passed_over = only_manages_machines(&document) || UpstreamKind::is_document(&document);
    let object = if is_passed_over { None } else { document.object()? };
    Ok(Decoded { document, object })
}

/// Reports a document that cannot be read, and fails the run.
pub(crate) fn report_read_error(error: &ReadError, console: &mut Console) {
    console.fail(ExitStatus::Failure);
    let name = display_name(error.object_kind(), error.object_name());
    console.note_diagnostic(&Diagnostic::from_error(error), &name);
}

/// Validates the object of `document`, and prints its findings to standard error. If it is not
/// valid, this fails the run and returns `None`.
pub(crate) fn validate_and_report<T: Validate>(
    object: T,
    document: &Document,
    context: &Context,
    console: &mut Console,
) -> Option<Valid<T>> {
    let result = validate(object, context);
    let report = match &result {
        Ok(valid) => valid.warnings(),
        Err(report) => {
            console.fail(ExitStatus::Failure);
            report
        }
    };
    for diagnostic in Diagnostic::from_report(report, document, MAX_FINDINGS) {
        console.note_diagnostic(&diagnostic, &display_name_of(document));
    }
    result.ok()
}

/// Returns what messages call an object, such as `MachineSet efa`. Either part may be missing.
pub(crate) fn display_name(kind: Option<&str>, name: Option<&str>) -> String {
    match (kind.map(truncate), name.map(truncate)) {
        (Some(kind), Some(name)) => format!("{kind} {name}"),
        (Some(word), None) | (None, Some(word)) => word.to_owned(),
        (None, None) => String::new(),
    }
}

/// Returns what messages call the object of `document`.
pub(crate) fn display_name_of(document: &Document) -> String {
    display_name(document.kind(), document.name())
}

fn truncate(word: &str) -> &str {
    &word[..word.floor_char_boundary(MAX_NAME_BYTES)]
}
