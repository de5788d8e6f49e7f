//! Defines the errors of reading and writing manifests.

use std::{fmt, io};

use machine_api_support::text::printable;
use machine_api_types::{FieldPath, PathStep};

use crate::limits::{
    MAX_ALIAS_BYTES, MAX_ALIAS_RATIO, MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_OBJECT_BYTES, MAX_OBJECTS,
    MAX_VALUES,
};
use crate::source::Location;

/// Describes why a document could not be read, and where in the input.
///
/// It quotes no source line but that of an `apiVersion` or a `kind`: in a document that cannot be
/// read, any other line may hold a secret.
#[derive(Clone, Debug)]
pub struct ReadError(pub(crate) Box<Details>);

/// Holds the fields of a [`ReadError`], which boxes them to keep a `Result` small.
#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub(crate) kind: ReadErrorKind,
    pub(crate) location: Location,
    pub(crate) field: FieldPath,
    pub(crate) index: usize,
    pub(crate) object_kind: Option<String>,
    pub(crate) object_namespace: Option<String>,
    pub(crate) object_name: Option<String>,
}

/// Says what is wrong with a document.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The input failed. Nothing more is read from it.
    #[error("cannot read: {message}")]
    #[non_exhaustive]
    Io {
        /// The class of failure.
        kind: io::ErrorKind,
        /// The text of the I/O error.
        message: String,
    },
    /// The bytes are neither valid UTF-8 nor valid UTF-16.
    #[error("is not valid UTF-8 or UTF-16; save the file as UTF-8")]
    Encoding,
    /// The text is not YAML or JSON.
    #[error("invalid YAML or JSON: {message}")]
    #[non_exhaustive]
    Syntax {
        /// What the parser expected, or the likely cause.
        message: String,
    },
    /// A mapping has the same key twice. With the same value both times, this is only a warning.
    #[error("is already set on line {first_line}; remove one of the two")]
    #[non_exhaustive]
    DuplicateKey {
        /// The line on which the key first appears.
        first_line: usize,
    },
    /// The YAML has no equivalent in JSON.
    #[error("{message}")]
    #[non_exhaustive]
    NotJson {
        /// What it is, and what to write instead.
        message: String,
    },
    /// The document is not the Kubernetes object that it should be.
    #[error("{message}")]
    #[non_exhaustive]
    WrongObject {
        /// What was expected.
        message: String,
    },
    /// The document is over [`MAX_DOCUMENT_BYTES`]. Nothing more is read from the input.
    #[error(
        "the document is larger than {} MiB; split it into several. \
         The rest of the input was not read",
        MAX_DOCUMENT_BYTES >> 20
    )]
    TooLarge,
    /// The document is over [`MAX_VALUES`].
    #[error("the document has more than {MAX_VALUES} keys and values; split it into several")]
    TooManyValues,
    /// The document is over [`MAX_DEPTH`].
    #[error("lists and mappings are nested more than {MAX_DEPTH} deep; flatten them")]
    TooDeep,
    /// The document is over [`MAX_ALIAS_BYTES`], or is almost wholly made of copies.
    #[error(
        "aliases expand to more than {} MiB, or to {MAX_ALIAS_RATIO} times what is written; \
         use fewer of them",
        MAX_ALIAS_BYTES >> 20
    )]
    TooManyAliases,
    /// The document is over [`MAX_OBJECTS`].
    #[error("the document holds more than {MAX_OBJECTS} objects; split it into several")]
    TooManyObjects,
    /// One object is over [`MAX_OBJECT_BYTES`], or has too many keys and values.
    #[error(
        "the object has more than {max_values} keys and values, or {} MiB of text; trim it",
        MAX_OBJECT_BYTES >> 20
    )]
    #[non_exhaustive]
    ObjectTooLarge {
        /// The most keys and values that it may have.
        max_values: usize,
    },
}

impl ReadErrorKind {
    pub(crate) fn from_io(error: &io::Error) -> Self {
        Self::Io { kind: error.kind(), message: error.to_string() }
    }

    /// Returns a name for this kind of error that stays the same between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io { .. } => "io",
            Self::Encoding => "encoding",
            Self::Syntax { .. } | Self::NotJson { .. } => "syntax",
            Self::DuplicateKey { .. } => "duplicate-key",
            Self::WrongObject { .. } => "wrong-object",
            Self::TooLarge
            | Self::TooManyValues
            | Self::TooDeep
            | Self::TooManyAliases
            | Self::TooManyObjects
            | Self::ObjectTooLarge { .. } => "limit",
        }
    }
}

impl ReadError {
    pub(crate) fn new(kind: ReadErrorKind, location: Location, field: FieldPath) -> Self {
        Self(Box::new(Details {
            kind,
            location,
            field,
            index: 0,
            object_kind: None,
            object_namespace: None,
            object_name: None,
        }))
    }

    /// Returns roughly how many bytes of memory the error takes.
    pub(crate) fn size(&self) -> usize {
        let mut bytes = size_of::<Details>();
        for step in self.field().steps() {
            bytes += size_of::<PathStep>();
            if let PathStep::Field(name) | PathStep::Key(name) = step {
                bytes += name.len();
            }
        }
        bytes += self.object_kind().map_or(0, str::len);
        bytes += self.object_namespace().map_or(0, str::len);
        bytes += self.object_name().map_or(0, str::len);
        bytes
    }

    /// Returns what is wrong.
    pub fn kind(&self) -> &ReadErrorKind {
        &self.0.kind
    }

    /// Returns the place of the error in the input.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// Returns the field at fault. For a syntax error, that is the field that was being read.
    pub fn field(&self) -> &FieldPath {
        &self.0.field
    }

    /// Returns the document's position in its input, counted as
    /// [`Document::index`](crate::Document::index) does.
    pub fn index(&self) -> usize {
        self.0.index
    }

    /// Returns the document's `kind`, if that much could be read.
    pub fn object_kind(&self) -> Option<&str> {
        self.0.object_kind.as_deref()
    }

    /// Returns the document's namespace, if it has one and that much could be read.
    pub fn object_namespace(&self) -> Option<&str> {
        self.0.object_namespace.as_deref()
    }

    /// Returns the document's name, if that much could be read.
    pub fn object_name(&self) -> Option<&str> {
        self.0.object_name.as_deref()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.location())?;
        if !self.field().steps().is_empty() {
            write!(f, "{}: ", self.field())?;
        }
        f.write_str(&printable(&self.kind().to_string()))
    }
}

impl std::error::Error for ReadError {}

/// Reports that a value has no JSON form, such as a map whose keys are not strings.
#[derive(Debug, thiserror::Error)]
#[error("cannot be written as a manifest: {0}")]
pub struct WriteError(pub(crate) serde_json::Error);
