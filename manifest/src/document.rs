//! One object of a manifest.

use std::fmt;
use std::sync::Arc;

use machine_api_support::text::{quote, suggest};
use machine_api_types::install::InstallConfig;
use machine_api_types::internal::Cursor;
use machine_api_types::{FieldPath, Object};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::limits::{MAX_JSON_VALUES, MAX_OBJECT_BYTES, MAX_OBJECT_VALUES};
use crate::node::{Data, Entry, Node};
use crate::secrecy::Secrecy;
use crate::source::{Source, Span};
use crate::{Location, ReadError, ReadErrorKind};

const MAX_WARNINGS: usize = 100;

/// One object of a manifest, of any kind: a YAML document, a JSON object, or an item of a `List`.
#[derive(Clone)]
pub struct Document {
    source: Arc<Source>,
    root: Node,
    index: usize,
    warnings: Vec<ReadError>,
}

impl Document {
    /// Its warnings are charged to `warning_bytes`. Once that is used up, it keeps only the first.
    pub(crate) fn new(
        source: Arc<Source>,
        root: Node,
        index: usize,
        warning_bytes: &mut usize,
    ) -> Result<Self, ReadError> {
        let mut document = Self { source, root, index, warnings: Vec::new() };
        let (mut fault, mut warnings) = (None, Vec::new());
        document.root.walk(None, &Cursor::ROOT, &mut |node, entry, at| {
            if let (Data::Fault(kind), None) = (&node.data, &fault) {
                fault = Some(document.error((**kind).clone(), node.span, at.to_path()));
            } else if let Some(Entry { key_span, repeated_at: Some(again), .. }) = entry
                && (warnings.is_empty() || (warnings.len() < MAX_WARNINGS && *warning_bytes > 0))
            {
                let first_line = document.source.line_of(key_span.line);
                let kind = ReadErrorKind::DuplicateKey { first_line };
                let warning = document.error(kind, **again, at.to_path());
                *warning_bytes = warning_bytes.saturating_sub(warning.size());
                warnings.push(warning);
            }
        });
        if let Some(fault) = fault {
            return Err(fault);
        }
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
    /// the same value. Of very many, only the first are kept.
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

    /// Its `metadata.namespace`.
    pub fn namespace(&self) -> Option<&str> {
        self.root.get("metadata")?.text("namespace")
    }

    /// The typed object, or `None` for a kind that we do not type.
    ///
    /// # Errors
    ///
    /// When it is meant as one of our kinds, but its `apiVersion` or `kind` is missing, misspelt or
    /// of a version that we do not have; when it is over the [limits](crate::limits) of one object;
    /// and when it is a `List` that was cut short. Mistakes in other fields are left to validation.
    pub fn object(&self) -> Result<Option<Object>, ReadError> {
        let api_version = self.api_version().unwrap_or_default();
        let kind = self.kind().unwrap_or_default();
        if kind == InstallConfig::KIND && !api_version.contains('/') {
            return self.decode::<InstallConfig>().map(|config| Some(config.into()));
        }
        self.check_size_if_ours()?;
        match Object::decode_as(api_version, kind, &self.root) {
            Ok(None) => self.check_is_foreign(api_version, kind).map(|()| None),
            decoded => decoded.map_err(|error| self.wrong_object(None, error)),
        }
    }

    /// Decodes it as `T`, which may be a type of any crate.
    ///
    /// # Errors
    ///
    /// When `T` refuses the data. Our own kinds refuse only another `apiVersion` or `kind`, and an
    /// object that is over the [limits](crate::limits).
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, ReadError> {
        self.check_size_if_ours()?;
        T::deserialize(&self.root).map_err(|error| {
            let message = error.to_string();
            // These are the messages in which serde quotes the value.
            let quotes_value = ["invalid type", "invalid value", "unknown variant"]
                .iter()
                .any(|start| message.starts_with(start));
            if quotes_value && self.source.secrecy() != Secrecy::None {
                let expected = message.rsplit_once(", expected ").map_or("another", |it| it.1);
                return self
                    .wrong_object(None, format!("has an invalid value; expected {expected}"));
            }
            self.wrong_object(None, message)
        })
    }

    /// Its data, with aliases and merge keys resolved.
    ///
    /// That can take hundreds of times the memory of its text. For input that you do not trust, use
    /// [`try_to_json`](Self::try_to_json).
    pub fn to_json(&self) -> Value {
        self.root.to_json()
    }

    /// Like [`to_json`](Self::to_json), in bounded memory.
    ///
    /// # Errors
    ///
    /// When it has more than 400,000 keys and values, or is over [`MAX_OBJECT_BYTES`].
    pub fn try_to_json(&self) -> Result<Value, ReadError> {
        self.check_size(MAX_JSON_VALUES)?;
        Ok(self.to_json())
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

    /// Returns a scalar's text as it stands in the input, such as `007` for the number 7.
    ///
    /// It does so for a secret too, so keep the result out of logs.
    pub fn as_written(&self, field: &FieldPath) -> Option<&str> {
        let span = self.root.spans(field).1?;
        self.source.text.get(span.start as usize..span.end as usize)
    }

    fn check_size_if_ours(&self) -> Result<(), ReadError> {
        let own_type = (self.api_version().unwrap_or_default(), self.kind().unwrap_or_default());
        if own_type.1 == InstallConfig::KIND || Object::TYPES.contains(&own_type) {
            self.check_size(MAX_OBJECT_VALUES)?;
        }
        Ok(())
    }

    fn check_size(&self, max_values: usize) -> Result<(), ReadError> {
        let size = self.root.size();
        if size.values > max_values || size.text_bytes > MAX_OBJECT_BYTES {
            let kind = ReadErrorKind::ObjectTooLarge { max_values };
            return Err(self.error(kind, self.root.span, FieldPath::default()));
        }
        Ok(())
    }

    /// A whole `List` was unpacked before it became a document. kubectl writes `kind` after
    /// `items`, so one that was cut short has no kind, or only the start of it.
    fn check_is_no_broken_list(&self, api_version: &str, kind: &str) -> Result<(), ReadError> {
        let Some(items) = self.root.get("items") else { return Ok(()) };
        let holds_objects = match &items.data {
            Data::List(items) => items.iter().any(|item| item.get("apiVersion").is_some()),
            _ => false,
        };
        if api_version.is_empty() && !holds_objects {
            return Ok(());
        }
        if kind == "List" {
            return Err(self.wrong_object(Some("items"), "must be a list of objects"));
        }
        if "List".starts_with(kind) {
            let message = "must be `List` beside `items`; check that the input was not cut short";
            return Err(self.wrong_object(Some("kind"), message));
        }
        Ok(())
    }

    /// Passing over a Machine because of a typo in its first two lines would hide all its other
    /// mistakes, so only what is clearly someone else's kind is passed over.
    fn check_is_foreign(&self, api_version: &str, kind: &str) -> Result<(), ReadError> {
        self.check_is_no_broken_list(api_version, kind)?;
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
        let mut error = ReadError::new(kind, self.source.locate_fault(span), field);
        error.0.index = self.index;
        error.0.object_kind = self.kind().map(str::to_owned);
        error.0.object_namespace = self.namespace().map(str::to_owned);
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
