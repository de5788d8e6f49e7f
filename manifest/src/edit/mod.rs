//! Changes the objects in a manifest, and leaves the rest of its text as it is.
//!
//! An object that you do not change comes out byte for byte. A changed one keeps its key order, its
//! comments and the quoting of its values, so an unquoted `${COUNT}` stays unquoted.
//!
//! ```
//! use machine_api::manifest::edit::Editor;
//!
//! let text = "\
//! kind: MachineSet
//! spec:
//!   replicas: 2 # one for each zone
//!   minReadySeconds: ${WAIT}
//! ";
//! let mut output = Vec::new();
//! for section in Editor::new(text.as_bytes()) {
//!     let edited = section?.edit(|document| {
//!         let mut set = document.to_json();
//!         set["spec"]["replicas"] = 3.into();
//!         Some(set)
//!     })?;
//!     edited.write_to(&mut output)?;
//! }
//! assert_eq!(output, text.replace('2', "3").as_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// How the files fit together:
//
// - `section` has one document of the stream. It asks `extent` where each object's text is, hands
//   that text to `object`, and puts the results in its place.
// - `object` edits one object. `outline` lists its fields before and after, and `pairing` finds
//   which became which. `comments` takes the comments out, `patch` has yaml-edit change the fields
//   that differ, with new values from `render`, and `comments` puts each back beside its field.
// - `halves` splits an object in two, merges two, or removes one, as a `change` asks.
// - `typed_list` makes a plain `List` of one whose items have changed their type.
// - `read_back` checks the text of each object, and then that of the section.
// - `references` and `template` help with converting a whole file.
mod change;
mod comments;
mod extent;
mod halves;
mod object;
mod outline;
mod pairing;
mod patch;
mod read_back;
mod references;
mod render;
mod section;
mod template;
mod typed_list;

use std::fmt;
use std::io::Read;
use std::sync::Arc;

pub use change::Change;
pub use references::{StaleReference, stale_references};
pub use section::{Edited, Section};
pub use template::convert_template;

use crate::{Location, ReadError, Reader, WriteError};

/// Iterates over the [`Section`]s of a YAML or JSON stream, and holds one in memory at a time.
///
/// Together the sections are the whole input. An error stands for a part that is not text, is too
/// large or could not be read, so discard your output if you get one.
pub struct Editor<R>(Reader<R>);

impl<R: Read> Editor<R> {
    /// Creates an editor of `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self(Reader::new(input))
    }

    /// Sets the name that errors and locations give for the input.
    #[must_use]
    pub fn named(self, file: impl Into<Arc<str>>) -> Self {
        Self(self.0.named(file))
    }
}

impl<R: Read> Iterator for Editor<R> {
    type Item = Result<Section, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next_section().transpose()
    }
}

impl<R> fmt::Debug for Editor<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Editor").field(&self.0).finish()
    }
}

/// Says why a section could not be edited.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The new object has no JSON form.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The edited text did not read back as the new object, so it was discarded.
    #[error(
        "{location}: the edited document does not read back as the new object; \
         write out its anchors and aliases, or write the object as JSON"
    )]
    #[non_exhaustive]
    ReadsBackDifferently {
        /// Where the document begins.
        location: Location,
    },
}
