//! Reads and edits a provider spec as JSON, in which a key counts in any case.
//!
//! A failure domain is written into the JSON rather than into a struct, so that one piece of code
//! serves the platforms that have a variant of `ProviderSpecValue` and those that do not.

use serde_json::{Map, Value};

/// The path of a field within a provider spec, such as `["placement", "availabilityZone"]`.
pub type SpecField = &'static [&'static str];

/// A provider spec, or a mapping inside one.
pub type Fields = Map<String, Value>;

/// Returns the value at `path`, unless it is unset or `null`.
pub fn get<'a>(fields: &'a Fields, path: &[&str]) -> Option<&'a Value> {
    let (name, rest) = path.split_first()?;
    let value = fields.get(effective_key(fields, name)?)?;
    if !rest.is_empty() {
        return get(value.as_object()?, rest);
    }
    if value.is_null() { None } else { Some(value) }
}

/// Sets the value at `path`, and adds the mappings on the way to it that are missing.
pub fn set(fields: &mut Fields, path: &[&str], value: Value) {
    let Some((name, rest)) = path.split_first() else { return };
    if rest.is_empty() {
        fields.retain(|key, _| !key.eq_ignore_ascii_case(name));
        fields.insert((*name).to_owned(), value);
        return;
    }
    let key = effective_key(fields, name).unwrap_or(name).to_owned();
    match fields.entry(key).or_insert(Value::Null) {
        Value::Object(inner) => set(inner, rest, value),
        other => {
            let mut inner = Fields::new();
            set(&mut inner, rest, value);
            *other = inner.into();
        }
    }
}

/// Returns the spelling of `name` that Go reads, which is the one that sorts last.
fn effective_key<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    fields.keys().map(String::as_str).filter(|key| key.eq_ignore_ascii_case(name)).max()
}
