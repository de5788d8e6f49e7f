//! Turns the paths on the command line into documents.

use std::io;
use std::path::PathBuf;

use machine_api::manifest::{Document, ReadError, ReadErrorKind, Reader};
use machine_api::types::Object;
use machine_api::validation::{Context, Report, Valid, Validate, validate};

use crate::console::{Console, Status};
use crate::diagnostic::{Diagnostic, MAX_FINDINGS};
use crate::files::{Input, NotRead, open_all};

/// Longer than any valid name. A subject is repeated in each finding.
const MAX_NAME_BYTES: usize = 256;

/// A document that could be read.
pub(crate) struct Item {
    pub(crate) document: Document,
    /// None for a kind that we do not type.
    pub(crate) object: Option<Object>,
}

/// Calls `visit` with each document that can be read. The others are reported, as is a path that
/// cannot be read.
pub(crate) fn for_each_readable(
    paths: &[PathBuf],
    console: &mut Console,
    mut visit: impl FnMut(Item, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    for opened in open_all(paths) {
        let Input { name, content } = match opened {
            Ok(input) => input,
            Err(why) => {
                why.report(console);
                continue;
            }
        };
        for document in Reader::new(content).named(&*name) {
            match item_of(&name, document) {
                Ok(Ok(item)) => visit(item, console)?,
                Ok(Err(error)) => refuse(&error, console),
                Err(why) => why.report(console),
            }
        }
    }
    Ok(())
}

/// Reports a document that cannot be read, and fails the run.
pub(crate) fn refuse(error: &ReadError, console: &mut Console) {
    console.fail(Status::Refused);
    let subject = subject(error.object_kind(), error.object_name());
    console.remark_diagnostic(&Diagnostic::of_error(error), &subject);
}

/// The outer error is a fault of the file, and the inner one of the document.
pub(crate) fn item_of(
    file: &str,
    document: Result<Document, ReadError>,
) -> Result<Result<Item, ReadError>, NotRead> {
    if let Some(ReadErrorKind::Io { message, .. }) = document.as_ref().err().map(ReadError::kind) {
        return Err(NotRead::Failed(format!("cannot read {file}: {message}")));
    }
    Ok(document.and_then(|document| Ok(Item { object: document.object()?, document })))
}

/// Validates the object of `document`, with its findings as remarks.
pub(crate) fn checked<T: Validate>(
    object: T,
    document: &Document,
    context: &Context,
    console: &mut Console,
) -> Option<Valid<T>> {
    let result = validate(object, context);
    let report: &Report = result.as_ref().map_or_else(|report| report, Valid::warnings);
    for diagnostic in Diagnostic::of_report(report, document, MAX_FINDINGS) {
        console.remark_diagnostic(&diagnostic, &subject_of(document));
    }
    result.inspect_err(|_| console.fail(Status::Refused)).ok()
}

/// An object as people call it, such as `MachineSet efa`.
pub(crate) fn subject(kind: Option<&str>, name: Option<&str>) -> String {
    let words = kind.into_iter().chain(name);
    let shortened = words.map(|word| &word[..word.floor_char_boundary(MAX_NAME_BYTES)]);
    shortened.collect::<Vec<_>>().join(" ")
}

pub(crate) fn subject_of(document: &Document) -> String {
    subject(document.kind(), document.name())
}
