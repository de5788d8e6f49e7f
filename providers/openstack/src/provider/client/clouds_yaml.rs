//! Reads a `clouds.yaml`, and normalizes the many ways in which an entry can be written.

use std::io::Read;
use std::path::Path;

use machine_api_manifest::{Document, Reader};
use machine_api_provider::Error;
use machine_api_types::{FieldPath, PathStep};
use serde_json::{Map, Value};

use crate::errors::configuration_error;

/// The size limit of a file, which is that of a Kubernetes Secret.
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

/// Holds a YAML mapping of the file, with every scalar as a string.
pub(super) type Settings = Map<String, Value>;

/// Reads a file of at most 1 MiB.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let name = path.display().to_string();
    let cannot_read = |source: std::io::Error| {
        configuration_error(format!("cannot read {name}: {source}")).with_source(source)
    };
    let file = std::fs::File::open(path).map_err(cannot_read)?;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    check_size(&bytes, &name)?;
    Ok(bytes)
}

fn check_size(bytes: &[u8], file_name: &str) -> Result<(), Error> {
    if bytes.len() > MAX_BYTES {
        return Err(configuration_error(format!(
            "{file_name} is larger than 1 MiB; check that it is the right file"
        )));
    }
    Ok(())
}

/// Parses a `clouds.yaml`, and returns its entries by name. `file_name` is used in errors.
pub(super) fn parse_clouds(bytes: &[u8], file_name: &str) -> Result<Settings, Error> {
    check_size(bytes, file_name)?;
    let Some(document) = Reader::new(bytes).next() else { return Ok(Settings::new()) };
    // The reader's error is not kept as the source, because it could quote a password.
    let document = document.map_err(|error| {
        let code = error.kind().code();
        let location = error.location();
        configuration_error(format!(
            "{file_name} cannot be read at line {}, column {} ({code}); mend it",
            location.line, location.column
        ))
    })?;
    let mut clouds = document.to_json()["clouds"].take();
    scalars_to_strings(&mut clouds, &mut vec!["clouds".into()], &document);
    match clouds {
        Value::Object(clouds) => Ok(clouds),
        _ => Ok(Settings::new()),
    }
}

/// Replaces each number and boolean with its text in the file, since a password may well be `0123`.
/// It also removes the keys whose value is null.
fn scalars_to_strings(value: &mut Value, path: &mut Vec<PathStep>, document: &Document) {
    match value {
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            for (key, value) in entries {
                path.push(key.as_str().into());
                scalars_to_strings(value, path, document);
                path.pop();
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                path.push(PathStep::Index(index));
                scalars_to_strings(item, path, document);
                path.pop();
            }
        }
        Value::Bool(_) | Value::Number(_) => {
            let field = FieldPath::from_iter(path.iter().cloned());
            *value = match document.as_written(&field) {
                // A text that starts with `*` is a YAML alias, and not the value itself.
                Some(text) if !text.starts_with('*') => text.into(),
                _ => value.to_string().into(),
            };
        }
        Value::Null | Value::String(_) => {}
    }
}

/// Rewrites an entry so that each setting has one spelling and one place.
///
/// OpenStack's own client also takes keys with dashes, the keys of `auth` beside it, and
/// `endpoint_type` for `interface`.
pub(super) fn normalize(settings: Settings) -> Settings {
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

/// Returns the items of an entry's `regions`. Each is a name, or has a `name` and `values`.
pub(super) fn regions(entry: &Settings) -> &[Value] {
    match entry.get("regions") {
        Some(Value::Array(regions)) => regions,
        _ => &[],
    }
}

/// Returns the entry with the `values` of its region merged in. The region is the one in
/// `region_name`, or else the first in `regions`.
pub(super) fn with_region_values(entry: &Settings) -> Settings {
    let name_of = |region: &Value| region.get("name").unwrap_or(region).clone();
    let mut settings = entry.clone();
    let name = match (entry.get("region_name"), regions(entry).first()) {
        (Some(name), _) => name.clone(),
        (None, Some(first_region)) => name_of(first_region),
        (None, None) => return settings,
    };
    if let Some(region) = regions(entry).iter().find(|region| name_of(region) == name)
        && let Some(values) = region["values"].as_object()
    {
        merge(&mut settings, normalize(values.clone()));
    }
    settings.insert("region_name".to_owned(), name);
    settings
}

/// Merges mappings recursively. For any other value, the one in `from` wins.
pub(super) fn merge(into: &mut Settings, from: Settings) {
    for (key, value) in from {
        match (into.entry(key).or_insert(Value::Null), value) {
            (Value::Object(into), Value::Object(from)) => merge(into, from),
            (slot, value) => *slot = value,
        }
    }
}
