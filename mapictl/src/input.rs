//! Turns the paths on the command line into documents.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use machine_api::manifest::{Document, ReadError, ReadErrorKind, Reader};
use machine_api::types::Object;
use machine_api::validation::{Context, Report, Valid, Validate, validate};
use walkdir::{DirEntry, WalkDir};

use crate::console::{Console, Status};
use crate::diagnostic::Diagnostic;

const STDIN: &str = "-";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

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
        let (name, input) = match opened {
            Ok(opened) => opened,
            Err(message) => {
                console.error(Status::Unusable, message);
                continue;
            }
        };
        for document in Reader::new(input).named(&*name) {
            match item_of(&name, document) {
                Ok(Ok(item)) => visit(item, console)?,
                Ok(Err(error)) => {
                    console.fail(Status::Refused);
                    let subject = subject(error.object_kind(), error.object_name());
                    console.remark_diagnostic(&Diagnostic::of_error(&error), &subject);
                }
                Err(message) => console.error(Status::Unusable, message),
            }
        }
    }
    Ok(())
}

/// Each file's name and content, or why it cannot be read.
pub(crate) fn open_all(
    paths: &[PathBuf],
) -> impl Iterator<Item = Result<(String, Box<dyn Read>), String>> {
    paths.iter().flat_map(|path| files(path)).map(|file| open(&file?))
}

/// The outer error is a fault of the file, and the inner one of the document.
pub(crate) fn item_of(
    file: &str,
    document: Result<Document, ReadError>,
) -> Result<Result<Item, ReadError>, String> {
    if let Some(ReadErrorKind::Io { message, .. }) = document.as_ref().err().map(ReadError::kind) {
        return Err(format!("cannot read {file}: {message}"));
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
    for diagnostic in Diagnostic::of_report(report, document) {
        console.remark_diagnostic(&diagnostic, &subject_of(document));
    }
    result.inspect_err(|_| console.fail(Status::Refused)).ok()
}

/// An object as people call it, such as `MachineSet efa`.
pub(crate) fn subject(kind: Option<&str>, name: Option<&str>) -> String {
    kind.into_iter().chain(name).collect::<Vec<_>>().join(" ")
}

pub(crate) fn subject_of(document: &Document) -> String {
    subject(document.kind(), document.name())
}

fn files(path: &Path) -> Vec<Result<PathBuf, String>> {
    if path == STDIN || !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let is_manifest = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && !path.is_dir()
    };
    let entries = WalkDir::new(path).sort_by(|a, b| a.file_name().cmp(b.file_name()));
    let found = entries.into_iter().filter_entry(is_shown).filter_map(|entry| match entry {
        Ok(entry) => is_manifest(entry.path()).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(format!("cannot read all of {}: {error}", path.display()))),
    });
    found.collect()
}

fn open(path: &Path) -> Result<(String, Box<dyn Read>), String> {
    let name = path.display().to_string();
    if path == STDIN {
        return Ok((name, Box::new(io::stdin().lock())));
    }
    match File::open(path) {
        Ok(file) => Ok((name, Box::new(file))),
        Err(error) => Err(format!("cannot read {name}: {error}")),
    }
}
