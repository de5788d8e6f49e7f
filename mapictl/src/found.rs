//! Decides whether a document that was found in a folder, and cannot be read, is at fault.
//!
//! A repository holds many YAML files that are no manifests. Only one that sets out to be one of
//! our kinds may fail a run.

use std::cell::LazyCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use machine_api::manifest::{Outline, Reader, Unparsed};

use crate::files::Input;

/// How much of a file is searched for its kind when it cannot be read as text.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;

/// Says what to make of a document that cannot be read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unreadable {
    /// It is a broken manifest of ours, or its file was named on the command line.
    Broken,
    /// It holds one of our kinds, and must be rendered first.
    Template,
    /// It is none of our business.
    Foreign,
}

impl Unreadable {
    /// Judges a document by its outline, which only one that was found in a folder has.
    pub(crate) fn of(outline: Option<Outline>) -> Self {
        let Some(outline) = outline else { return Self::Broken };
        if outline.kind.is_none() {
            Self::Foreign
        } else if outline.needs_rendering {
            Self::Template
        } else if outline.is_manifest {
            Self::Broken
        } else {
            Self::Foreign
        }
    }
}

/// Holds the text of one document, and its outline if its file was found in a folder.
pub(crate) struct Text {
    pub(crate) unparsed: Unparsed,
    pub(crate) outline: Option<Outline>,
}

/// Splits a file into the texts of its documents.
pub(crate) fn texts_of(input: Input) -> impl Iterator<Item = Text> {
    let Input { name, content, found_at } = input;
    let is_found = found_at.is_some();
    let path: PathBuf = found_at.unwrap_or_default();
    let of_whole_file = LazyCell::new(move || outline_of_bytes(&path));
    Reader::new(content).named(name).unparsed().map(move |unparsed| {
        let outline = match unparsed.text_and_line() {
            _ if !is_found => None,
            Some((text, _)) => Some(Outline::of(text)),
            None => *of_whole_file,
        };
        Text { unparsed, outline }
    })
}

/// Returns the outline of a file that is too large, or is not in UTF-8.
fn outline_of_bytes(path: &Path) -> Option<Outline> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes).ok()?;
    // Without its zero bytes, UTF-16 shows its keys as well.
    let text = String::from_utf8_lossy(&bytes).replace(['\0', '\u{fffd}', '\u{feff}'], "");
    let mut outlines = text.split("\n---").map(Outline::of);
    Some(outlines.find(|outline| outline.is_manifest).unwrap_or_default())
}
