//! Defines [`Document`], which decodes one parsed object and locates its fields.

use std::fmt;
use std::sync::Arc;

use machine_api_support::text::{quote, suggest};
use machine_api_types::install::InstallConfig;
use machine_api_types::internal::Cursor;
use machine_api_types::{FieldPath, Kind, Object};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{ReadError, ReadErrorKind};
use crate::limits::{MAX_JSON_VALUES, MAX_OBJECT_BYTES, MAX_OBJECT_VALUES};
use crate::node::{Data, Entry, Node};
use crate::sensitivity::Sensitivity;
use crate::source::{Location, Source, Span};

/// The most warnings that are kept for one object.
const MAX_WARNINGS: usize = 100;

/// The top-level keys by which an install-config is recognised, since it has no `kind`.
pub(crate) const INSTALL_CONFIG_KEYS: [&str; 4] =
    ["baseDomain", "controlPlane", "pullSecret", "platform"];

/// How the messages begin in which serde quotes the offending value.
const SERDE_MESSAGES_WITH_VALUE: [&str; 3] = ["invalid type", "invalid value", "unknown variant"];

/// Holds one object of any kind: a YAML document, a JSON object, or an item of a `List`.
#[derive(Clone)]
pub struct Document {
    pub(crate) source: Arc<Source>,
    pub(crate) root: Node,
    index: usize,
    warnings: Vec<ReadError>,
}

impl Document {
    /// Creates a document, unless `root` holds an invalid value or is not a mapping.
    ///
    /// The size of each warning is taken from `warning_budget`, in bytes. Once that is used up, a
    /// document keeps only its first warning.
    pub(crate) fn new(
        source: Arc<Source>,
        root: Node,
        index: usize,
        warning_budget: &mut usize,
    ) -> Result<Self, ReadError> {
        let mut document = Self { source, root, index, warnings: Vec::new() };
        document.warnings = document.check_nodes(warning_budget)?;
        if !matches!(document.root.data, Data::Map(_)) {
            let message = "a document must be a mapping, with an apiVersion and a kind";
            return Err(document.wrong_object(None, message));
        }
        Ok(document)
    }

    /// Fails at the first invalid value, and otherwise returns a warning for each repeated key.
    fn check_nodes(&self, warning_budget: &mut usize) -> Result<Vec<ReadError>, ReadError> {
        let mut first_error = None;
        let mut warnings = Vec::new();
        self.root.walk(None, &Cursor::ROOT, &mut |node, entry, path| {
            if let Data::Invalid(kind) = &node.data
                && first_error.is_none()
            {
                first_error = Some(self.error((**kind).clone(), node.span, path.to_path()));
                return;
            }
            let Some(Entry { key_span, repeated_at: Some(repeat), .. }) = entry else { return };
            let is_within_limits = warnings.len() < MAX_WARNINGS && *warning_budget > 0;
            if warnings.is_empty() || is_within_limits {
                let first_line = self.source.stream_line(key_span.line);
                let kind = ReadErrorKind::DuplicateKey { first_line };
                let warning = self.error(kind, **repeat, path.to_path());
                *warning_budget = warning_budget.saturating_sub(warning.size());
                warnings.push(warning);
            }
        });
        match first_error {
            Some(error) => Err(error),
            None => Ok(warnings),
        }
    }

    /// Returns the document's position in the input, counted from 0.
    ///
    /// Each item of a `List` counts, and so does each document that could not be read. Empty
    /// documents do not.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns a warning for each key that is repeated with the same value.
    ///
    /// Such a key loses no data, so the document can still be read. If there are very many, only
    /// the first are kept.
    pub fn warnings(&self) -> &[ReadError] {
        &self.warnings
    }

    /// Returns the object's `apiVersion`.
    pub fn api_version(&self) -> Option<&str> {
        self.root.get_str("apiVersion")
    }

    /// Returns the object's `kind`.
    ///
    /// An install-config has no such field. It is recognised by its other keys, and its kind is
    /// given as `InstallConfig`.
    pub fn kind(&self) -> Option<&str> {
        let kind = self.root.get_str("kind");
        if kind.is_none() && self.is_install_config() {
            return Some(InstallConfig::KIND);
        }
        kind
    }

    /// Returns whether the document has the keys of an install-config.
    ///
    /// A Helm values file may have one of those keys too, but it has no `apiVersion` or `metadata`.
    fn is_install_config(&self) -> bool {
        let has_key = |key: &str| self.root.get(key).is_some();
        let known_keys = INSTALL_CONFIG_KEYS.iter().filter(|key| has_key(key)).count();
        match self.api_version() {
            Some(version) => !version.contains('/') && known_keys > 0,
            None => has_key("metadata") && known_keys > 1,
        }
    }

    /// Returns the object's `metadata.name`, or else its `metadata.generateName`.
    pub fn name(&self) -> Option<&str> {
        let metadata = self.root.get("metadata")?;
        metadata.get_str("name").or_else(|| metadata.get_str("generateName"))
    }

    /// Returns the object's `metadata.namespace`.
    pub fn namespace(&self) -> Option<&str> {
        self.root.get("metadata")?.get_str("namespace")
    }

    /// Returns the typed object, or `None` for a kind that this library has no type for.
    ///
    /// # Errors
    ///
    /// Fails in three cases. Mistakes in other fields are left to validation.
    ///
    /// - The object is meant as a known kind, but its `apiVersion` or `kind` is missing, misspelt
    ///   or of an unknown version.
    /// - The object is over the [limits](crate::limits) of one object.
    /// - The document is a `List` that was cut short.
    pub fn object(&self) -> Result<Option<Object>, ReadError> {
        let api_version = self.api_version().unwrap_or_default();
        let kind = self.kind().unwrap_or_default();
        if kind == InstallConfig::KIND && !api_version.contains('/') {
            return self.decode::<InstallConfig>().map(|config| Some(config.into()));
        }
        self.check_size_if_known_kind()?;
        let object = Object::decode_as(api_version, kind, &self.root)
            .map_err(|error| self.wrong_object(None, error))?;
        if object.is_none() {
            self.check_not_truncated_list(api_version, kind)?;
            // Skipping a Machine because of a typo in its first two lines would hide all its other
            // mistakes, so only what is clearly another project's kind is skipped.
            self.check_api_version_typo(api_version, kind)?;
            self.check_kind_typo(api_version, kind)?;
        }
        Ok(object)
    }

    /// Decodes the object as a `T`, which may be a type of any crate.
    ///
    /// # Errors
    ///
    /// Fails if `T` refuses the data. This library's kinds refuse only another `apiVersion` or
    /// `kind`, and an object that is over the [limits](crate::limits).
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, ReadError> {
        self.check_size_if_known_kind()?;
        T::deserialize(&self.root).map_err(|error| self.decode_error(&error))
    }

    /// Converts serde's error, and leaves out the value that it quotes if that may be a secret.
    fn decode_error(&self, error: &serde_json::Error) -> ReadError {
        let message = error.to_string();
        let quotes_value = SERDE_MESSAGES_WITH_VALUE.iter().any(|start| message.starts_with(start));
        if !quotes_value || self.source.sensitivity() == Sensitivity::Public {
            return self.wrong_object(None, message);
        }
        let expected = match message.rsplit_once(", expected ") {
            Some((_, expected)) => expected,
            None => "another",
        };
        self.wrong_object(None, format!("has an invalid value; expected {expected}"))
    }

    /// Returns the object as JSON, with aliases and merge keys resolved.
    ///
    /// That can take hundreds of times the memory of its text. For input that you do not trust, use
    /// [`try_to_json`](Self::try_to_json).
    pub fn to_json(&self) -> Value {
        self.root.to_json()
    }

    /// Returns the object as JSON, unless that would take too much memory.
    ///
    /// # Errors
    ///
    /// Fails if the object has more than 400,000 keys and values, or is over [`MAX_OBJECT_BYTES`].
    pub fn try_to_json(&self) -> Result<Value, ReadError> {
        self.check_size(MAX_JSON_VALUES)?;
        Ok(self.to_json())
    }

    /// Returns the place of a field's value, or of its key if the value is a list or mapping.
    ///
    /// A field that is absent is located at its nearest parent that is present.
    pub fn locate(&self, field: &FieldPath) -> Location {
        self.source.locate(self.root.spans(field).value_or_key())
    }

    /// Returns the place of a field's key, or of its nearest parent's if the field is absent.
    pub fn locate_key(&self, field: &FieldPath) -> Location {
        self.source.locate(self.root.spans(field).key)
    }

    /// Returns what [`locate`](Self::locate) does, without the excerpt, which takes far less time.
    pub fn locate_without_excerpt(&self, field: &FieldPath) -> Location {
        self.source.location(self.root.spans(field).value_or_key(), None)
    }

    /// Returns a scalar's text as it stands in the input, such as `007` for the number 7.
    ///
    /// It does so for a secret too, so keep the result out of logs.
    pub fn as_written(&self, field: &FieldPath) -> Option<&str> {
        let span = self.root.spans(field).scalar?;
        self.source.text.get(span.start as usize..span.end as usize)
    }

    fn check_size_if_known_kind(&self) -> Result<(), ReadError> {
        let api_version = self.api_version().unwrap_or_default();
        let kind = self.kind().unwrap_or_default();
        if kind == InstallConfig::KIND || Object::TYPES.contains(&(api_version, kind)) {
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

    /// Fails if the document is what remains of a `List`.
    ///
    /// A complete `List` never gets here, since it is unpacked into its items. kubectl writes
    /// `kind` after `items`, so a list that was cut short has no kind, or only the start of it.
    fn check_not_truncated_list(&self, api_version: &str, kind: &str) -> Result<(), ReadError> {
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

    /// Fails if the kind is known, and the `apiVersion` is missing or resembles that kind's.
    fn check_api_version_typo(&self, api_version: &str, kind: &str) -> Result<(), ReadError> {
        let mut versions = Vec::new();
        for (known_version, known_kind) in types_with_crd() {
            if known_kind == kind && may_mean_group_of(api_version, known_version) {
                versions.push(known_version);
            }
        }
        if versions.is_empty() {
            return Ok(());
        }
        let found = if api_version.is_empty() { "missing".into() } else { quote(api_version) };
        let message = format!("is {found}, and {kind} exists only in {}", versions.join(", "));
        Err(self.wrong_object(Some("apiVersion"), message))
    }

    /// Fails if the `kind` is missing, or is a misspelling of a known kind of its API group.
    fn check_kind_typo(&self, api_version: &str, kind: &str) -> Result<(), ReadError> {
        let is_known_group = kinds_in_group(api_version).next().is_some();
        let is_spec_without_version = api_version.is_empty() && self.root.get("spec").is_some();
        if kind.is_empty() && (is_known_group || is_spec_without_version) {
            return Err(self.wrong_object(Some("kind"), "is required; say what the object is"));
        }
        // A longer name that begins like a known one, such as MachinePool, is another kind.
        let of_similar_length =
            kinds_in_group(api_version).filter(|known| known.len().abs_diff(kind.len()) <= 2);
        let in_other_case = kind_in_any_case(api_version, kind);
        if let Some(known) = in_other_case.or_else(|| suggest(kind, of_similar_length)) {
            let message = format!("{} is not a kind; did you mean `{known}`?", quote(kind));
            return Err(self.wrong_object(Some("kind"), message));
        }
        if is_known_group && !kind.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let message = "must be one word of ASCII letters and digits";
            return Err(self.wrong_object(Some("kind"), message));
        }
        Ok(())
    }

    /// Builds a `WrongObject` error at a top-level key, or at the whole document if there is none.
    pub(crate) fn wrong_object(&self, key: Option<&str>, message: impl ToString) -> ReadError {
        let field: FieldPath = key.into_iter().collect();
        let span = self.root.spans(&field).value_or_key();
        let kind = ReadErrorKind::WrongObject { message: message.to_string() };
        self.error(kind, span, field)
    }

    /// Builds an error that names this object.
    fn error(&self, kind: ReadErrorKind, span: Span, field: FieldPath) -> ReadError {
        let mut error = ReadError::new(kind, self.source.locate_error(span), field);
        error.0.index = self.index;
        error.0.object_kind = self.kind().map(str::to_owned);
        error.0.object_namespace = self.namespace().map(str::to_owned);
        error.0.object_name = self.name().map(str::to_owned);
        error
    }
}

/// Returns the `apiVersion` and `kind` of each type that has a CRD of ours.
///
/// Only these are searched for what a typo means. Cluster API's Machine has versions that we lack,
/// and its AWSMachine has neighbours such as GCPMachine, none of which is a mistake.
fn types_with_crd() -> impl Iterator<Item = (&'static str, &'static str)> {
    Kind::ALL
        .iter()
        .flat_map(|kind| kind.api_versions().iter().map(|version| (*version, kind.name())))
}

/// Returns the known kinds in the API group of `api_version`.
pub(crate) fn kinds_in_group(api_version: &str) -> impl Iterator<Item = &'static str> {
    types_with_crd()
        .filter(move |(known_version, _)| api_group(known_version) == api_group(api_version))
        .map(|(_, kind)| kind)
}

/// Returns the known kind of exactly this `apiVersion` that differs from `kind` only in case.
pub(crate) fn kind_in_any_case(api_version: &str, kind: &str) -> Option<&'static str> {
    let (_, known) = Object::TYPES.iter().find(|(version, known)| {
        *version == api_version && version.contains('/') && known.eq_ignore_ascii_case(kind)
    })?;
    Some(known)
}

fn api_group(api_version: &str) -> &str {
    match api_version.split_once('/') {
        Some((group, _)) => group,
        None => api_version,
    }
}

/// Returns whether `written` is missing, or has the API group of `known` or a misspelling of it.
pub(crate) fn may_mean_group_of(written: &str, known: &str) -> bool {
    written.is_empty() || suggest(api_group(written), [api_group(known)]).is_some()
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
