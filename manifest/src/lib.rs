//! Reads and writes manifests the way kubectl does, and remembers where each field stood.
//!
//! ```
//! use machine_api::manifest::Reader;
//!
//! let text = "kind: A\n---\nkind: [\n---\n{\"kind\": \"C\"}";
//! let documents: Vec<_> = Reader::new(text.as_bytes()).named("all.yaml").collect();
//!
//! // A broken document does not hide the ones after it.
//! assert!(documents[1].as_ref().unwrap_err().to_string().starts_with("all.yaml:3:"));
//! assert_eq!(documents[2].as_ref().unwrap().kind(), Some("C"));
//! ```

// Input passes through `encoding` (bytes to UTF-8), `split` (a stream to the text of each
// document), `parse` (text to a tree of `node`s, with `scalar` and `mapping`) and `unparsed` (a
// tree to its objects). `reader` runs those steps, and the result is a `document`. `source` and
// `sensitivity` decide what an error may quote. `write` goes the other way.
//
// `embedded` finds the objects inside another, with `parameters`, `block` and `unfilled`. `outline`
// tells what a text that cannot be parsed sets out to be.
mod block;
mod document;
#[cfg(feature = "edit")]
pub mod edit;
mod embedded;
mod encoding;
mod error;
pub mod limits;
mod mapping;
mod node;
mod outline;
mod parameters;
mod parse;
mod reader;
mod scalar;
mod sensitivity;
mod source;
mod split;
mod unfilled;
mod unparsed;
mod write;

pub use document::Document;
pub use embedded::{Embedded, EmbeddedContent};
pub use error::{ReadError, ReadErrorKind, WriteError};
pub use outline::{Outline, TemplateLanguage};
pub use reader::{Reader, from_slice, from_str};
pub use source::{Excerpt, Location};
pub use unparsed::Unparsed;
pub use write::to_yaml;
