//! Reads a `clouds.yaml`, and brings the many ways to write an entry into one form.

use std::io::Read;
use std::path::Path;

use machine_api_manifest::{Document, Reader};
use machine_api_provider::Error;
use machine_api_types::{FieldPath, PathStep};
use serde_json::{Map, Value};

use super::cloud::unusable;

/// What a Secret can hold.
const MAX_BYTES: usize = 1 << 20;

/// The keys of `auth` that we read.
pub(super) const AUTH_KEYS: [&str; 19] = [
    "application_credential_id",
    "application_credential_name",
    "application_credential_secret",
    "auth_url",
    "default_domain",
    "domain_id",
    "domain_name",
    "password",
    "project_domain_id",
    "project_domain_name",
    "project_id",
    "project_name",
    "tenant_id",
    "tenant_name",
    "token",
    "user_domain_id",
    "user_domain_name",
    "user_id",
    "username",
];

/// A mapping of the file, with every scalar as a string.
pub(super) type Settings = Map<String, Value>;

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    match file.and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => check_size(&bytes, &path.display().to_string()).map(|()| bytes),
        Err(error) => Err(unusable(format!("cannot read {}: {error}", path.display()))),
    }
}

fn check_size(bytes: &[u8], source: &str) -> Result<(), Error> {
    if bytes.len() > MAX_BYTES {
        return Err(unusable(format!(
            "{source} is larger than 1 MiB; check that it is the right file"
        )));
    }
    Ok(())
}

/// Returns the entries by their names. `source` names the file in errors.
pub(super) fn clouds_in(bytes: &[u8], source: &str) -> Result<Settings, Error> {
    check_size(bytes, source)?;
    let Some(document) = Reader::new(bytes).next() else { return Ok(Settings::new()) };
    // The reader's own message could quote a password.
    let document = document.map_err(|error| {
        let (code, place) = (error.kind().code(), error.location());
        unusable(format!(
            "{source} cannot be read at line {}, column {} ({code}); mend it",
            place.line, place.column
        ))
    })?;
    let mut clouds = document.to_json()["clouds"].take();
    keep_as_written(&mut clouds, &mut vec!["clouds".into()], &document);
    match clouds {
        Value::Object(clouds) => Ok(clouds),
        _ => Ok(Settings::new()),
    }
}

/// Makes each number and boolean the text that stands in the file: a password may well be `0123`.
fn keep_as_written(value: &mut Value, path: &mut Vec<PathStep>, document: &Document) {
    match value {
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            for (key, value) in entries {
                path.push(key.as_str().into());
                keep_as_written(value, path, document);
                path.pop();
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                path.push(PathStep::Index(index));
                keep_as_written(item, path, document);
                path.pop();
            }
        }
        Value::Bool(_) | Value::Number(_) => {
            *value = match document.as_written(&FieldPath::from_iter(path.iter().cloned())) {
                Some(text) if !text.starts_with('*') => text.into(),
                _ => value.to_string().into(),
            };
        }
        Value::Null | Value::String(_) => {}
    }
}

/// OpenStack's own client also takes keys with dashes, the keys of `auth` beside it, and
/// `endpoint_type` for `interface`.
pub(super) fn in_one_form(settings: Settings) -> Settings {
    let mut settings = with_underscores(settings);
    settings.retain(|_, value| *value != "");
    let mut auth = match settings.remove("auth") {
        Some(Value::Object(auth)) => with_underscores(auth),
        _ => Settings::new(),
    };
    for key in AUTH_KEYS {
        if let Some(value) = settings.remove(key) {
            auth.entry(key).or_insert(value);
        }
    }
    settings.insert("auth".to_owned(), auth.into());
    for (key, value) in settings.clone() {
        if let Some(service) = key.strip_suffix("endpoint_type") {
            settings.remove(&key);
            settings.entry(format!("{service}interface")).or_insert(value);
        }
    }
    settings
}

fn with_underscores(settings: Settings) -> Settings {
    settings.into_iter().map(|(key, value)| (key.replace('-', "_"), value)).collect()
}

/// The items of an entry's `regions`, each a name or a mapping with `name` and `values`.
pub(super) fn regions(entry: &Settings) -> &[Value] {
    match entry.get("regions") {
        Some(Value::Array(regions)) => regions,
        _ => &[],
    }
}

/// Returns the entry as it holds in its region: the one that it names, or else the first listed.
pub(super) fn for_its_region(entry: &Settings) -> Settings {
    let name_of = |region: &Value| region.get("name").unwrap_or(region).clone();
    let mut settings = entry.clone();
    let Some(name) = entry.get("region_name").cloned().or(regions(entry).first().map(name_of))
    else {
        return settings;
    };
    if let Some(region) = regions(entry).iter().find(|region| name_of(region) == name)
        && let Some(values) = region["values"].as_object()
    {
        merge(&mut settings, in_one_form(values.clone()));
    }
    settings.insert("region_name".to_owned(), name);
    settings
}

pub(super) fn merge(into: &mut Settings, from: Settings) {
    for (key, value) in from {
        match (into.entry(key).or_insert(Value::Null), value) {
            (Value::Object(into), Value::Object(from)) => merge(into, from),
            (slot, value) => *slot = value,
        }
    }
}
