//! One object of a manifest.

use std::fmt;
use std::sync::Arc;

use machine_api_types::install::InstallConfig;
use machine_api_types::text::{quote, suggest};
use machine_api_types::{Cursor, FieldPath, Object};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::node::{Data, Entry, Node};
use crate::source::{Source, Span};
use crate::{Location, ReadError, ReadErrorKind};

/// One object of a manifest, of any kind: a YAML document, a JSON object, or an item of a `List`.
#[derive(Clone)]
pub struct Document {
    source: Arc<Source>,
    root: Node,
    index: usize,
    warnings: Vec<ReadError>,
}

impl Document {
    pub(crate) fn new(source: Arc<Source>, root: Node, index: usize) -> Result<Self, ReadError> {
        let mut document = Self { source, root, index, warnings: Vec::new() };
        let (mut fault, mut warnings) = (None, Vec::new());
        document.root.walk(None, &Cursor::ROOT, &mut |node, entry, at| {
            if let (Data::Fault(kind), None) = (&node.data, &fault) {
                fault = Some(document.error((**kind).clone(), node.span, at.to_path()));
            } else if let Some(Entry { key_span, repeated_at: Some(again), .. }) = entry {
                let first_line = document.source.line_of(*key_span);
                warnings.push(document.error(
                    ReadErrorKind::DuplicateKey { first_line },
                    **again,
                    at.to_path(),
                ));
            }
        });
        fault.map_or(Ok(()), Err)?;
        document.warnings = warnings;
        if !matches!(document.root.data, Data::Map(_)) {
            let message = "a document must be a mapping, with an apiVersion and a kind";
            return Err(document.wrong_object(None, message));
        }
        Ok(document)
    }

    /// Its position in the input, from 0. Each item of a `List` counts, and so does each document
    /// that could not be read; empty documents do not.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Faults that lose no data, and so do not keep it from being read: a key that is repeated with
    /// the same value.
    pub fn warnings(&self) -> &[ReadError] {
        &self.warnings
    }

    /// Its `apiVersion`.
    pub fn api_version(&self) -> Option<&str> {
        self.root.text("apiVersion")
    }

    /// Its `kind`. An install-config has none, and is known by its other keys as `InstallConfig`.
    pub fn kind(&self) -> Option<&str> {
        self.root.text("kind").or_else(|| self.is_install_config().then_some(InstallConfig::KIND))
    }

    /// Helm's values may have any one of these keys too, but no `apiVersion` or `metadata`.
    fn is_install_config(&self) -> bool {
        let has = |key: &&str| self.root.get(key).is_some();
        let marks =
            ["baseDomain", "controlPlane", "pullSecret", "platform"].into_iter().filter(has);
        match self.api_version() {
            Some(version) => !version.contains('/') && marks.count() > 0,
            None => has(&"metadata") && marks.count() > 1,
        }
    }

    /// Its `metadata.name`, or else its `metadata.generateName`.
    pub fn name(&self) -> Option<&str> {
        let metadata = self.root.get("metadata")?;
        metadata.text("name").or_else(|| metadata.text("generateName"))
    }

    /// The typed object, or `None` for a kind that we do not type.
    ///
    /// # Errors
    ///
    /// When it is meant as one of our kinds, but its `apiVersion` or `kind` is missing, misspelt or
    /// of a version that we do not have. Mistakes in other fields are left to validation.
    pub fn object(&self) -> Result<Option<Object>, ReadError> {
        let api_version = self.api_version().unwrap_or_default();
        let kind = self.kind().unwrap_or_default();
        if kind == InstallConfig::KIND && !api_version.contains('/') {
            return self.decode::<InstallConfig>().map(|config| Some(config.into()));
        }
        match Object::decode_as(api_version, kind, &self.root) {
            Ok(None) => self.check_is_foreign(api_version, kind).map(|()| None),
            decoded => decoded.map_err(|error| self.wrong_object(None, error)),
        }
    }

    /// Decodes it as `T`, which may be a type of any crate.
    ///
    /// # Errors
    ///
    /// When `T` refuses the data. Our own kinds refuse only another `apiVersion` or `kind`.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, ReadError> {
        T::deserialize(&self.root).map_err(|error| self.wrong_object(None, error))
    }

    /// Its data, with aliases and merge keys resolved.
    pub fn to_json(&self) -> Value {
        self.root.to_json()
    }

    /// Where a field's value stands; for a list or mapping, where its key stands. A field that is
    /// absent is located at the nearest one that would hold it.
    pub fn locate(&self, field: &FieldPath) -> Location {
        let (key, value) = self.root.spans(field);
        self.source.locate(value.unwrap_or(key))
    }

    /// Like [`locate`](Self::locate), but always at the key.
    pub fn locate_key(&self, field: &FieldPath) -> Location {
        self.source.locate(self.root.spans(field).0)
    }

    /// A scalar's text as it stands in the input, even in a document whose lines are not quoted.
    #[doc(hidden)]
    pub fn as_written(&self, field: &FieldPath) -> Option<&str> {
        let span = self.root.spans(field).1?;
        self.source.text.get(span.start as usize..span.end as usize)
    }

    /// Passing over a Machine because of a typo in its first two lines would hide all its other
    /// mistakes, so only what is clearly someone else's kind is passed over.
    fn check_is_foreign(&self, api_version: &str, kind: &str) -> Result<(), ReadError> {
        let grouped = || Object::TYPES.iter().filter(|(ours, _)| ours.contains('/'));
        let versions: Vec<_> = grouped()
            .filter(|(ours, our_kind)| *our_kind == kind && is_meant_as(api_version, ours))
            .map(|(ours, _)| *ours)
            .collect();
        if !versions.is_empty() {
            let found = if api_version.is_empty() { "missing".into() } else { quote(api_version) };
            let message = format!("is {found}, and {kind} exists only in {}", versions.join(", "));
            return Err(self.wrong_object(Some("apiVersion"), message));
        }
        let siblings = || {
            let in_group = grouped().filter(|(ours, _)| group(ours) == group(api_version));
            in_group.map(|(_, kind)| *kind)
        };
        let lacks_both = api_version.is_empty() && self.root.get("spec").is_some();
        if kind.is_empty() && (lacks_both || siblings().next().is_some()) {
            return Err(self.wrong_object(Some("kind"), "is required; say what the object is"));
        }
        // A longer name that begins like ours, such as MachineHealthCheck, is a kind of its own.
        match suggest(kind, siblings().filter(|ours| ours.len().abs_diff(kind.len()) <= 2)) {
            Some(ours) => {
                let message = format!("{} is not a kind; did you mean `{ours}`?", quote(kind));
                Err(self.wrong_object(Some("kind"), message))
            }
            None if siblings().next().is_some()
                && !kind.bytes().all(|b| b.is_ascii_alphanumeric()) =>
            {
                Err(self.wrong_object(Some("kind"), "must be one word of ASCII letters and digits"))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn wrong_object(&self, key: Option<&str>, message: impl ToString) -> ReadError {
        let field: FieldPath = key.into_iter().collect();
        let (key, value) = self.root.spans(&field);
        self.error(
            ReadErrorKind::WrongObject { message: message.to_string() },
            value.unwrap_or(key),
            field,
        )
    }

    fn error(&self, kind: ReadErrorKind, span: Span, field: FieldPath) -> ReadError {
        let mut error = ReadError::new(kind, self.source.locate(span), field);
        error.0.index = self.index;
        error.0.object_kind = self.kind().map(str::to_owned);
        error.0.object_name = self.name().map(str::to_owned);
        error
    }
}

fn group(api_version: &str) -> &str {
    api_version.split('/').next().unwrap_or_default()
}

fn is_meant_as(api_version: &str, ours: &str) -> bool {
    api_version.is_empty() || suggest(group(api_version), [group(ours)]).is_some()
}

/// Leaves out the data, since the document may be a Secret.
impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("index", &self.index)
            .field("kind", &self.kind())
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
