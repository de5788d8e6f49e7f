//! Guesses what an unknown key was meant to be, and words the advice for it.

use machine_api_support::text::suggest;

use super::misplaced_key::find_place_for_key;
use crate::machine::v1beta1::typed_platform::TypedPlatform;
use crate::wire::{Field, Shape};
use crate::{Cursor, PathStep, Platform};

/// A field's name in another API or version, which users carry over by mistake.
struct Synonym {
    /// The key that the user wrote.
    written: &'static str,
    /// The field that was meant, provided that the struct has it.
    meant: &'static str,
}

const SYNONYMS: &[Synonym] = &[
    Synonym { written: "key", meant: "name" },
    Synonym { written: "trusted", meant: "trustedVF" },
    Synonym { written: "capabilities", meant: "ovsHWOffload" },
    Synonym { written: "networks", meant: "ports" },
    Synonym { written: "uuid", meant: "id" },
    Synonym { written: "id", meant: "uuid" },
    Synonym { written: "imageUUID", meant: "image" },
    Synonym { written: "serverGroupID", meant: "serverGroup" },
    Synonym { written: "serverGroupName", meant: "serverGroup" },
    Synonym { written: "diskSize", meant: "sizeGiB" },
    Synonym { written: "sizeGiB", meant: "diskSize" },
    Synonym { written: "volumeType", meant: "type" },
    Synonym { written: "keyName", meant: "sshKeyName" },
    Synonym { written: "sshKeyName", meant: "keyName" },
    Synonym { written: "securityGroupFilters", meant: "securityGroups" },
    Synonym { written: "securityGroups", meant: "securityGroupFilters" },
    Synonym { written: "disablePortSecurity", meant: "enablePortSecurity" },
    Synonym { written: "enablePortSecurity", meant: "disablePortSecurity" },
    Synonym { written: "disablePortSecurity", meant: "portSecurity" },
    Synonym { written: "portSecurity", meant: "enablePortSecurity" },
];

/// The keys that an API server writes into an object's `metadata`, and a template has no place for.
const SERVER_METADATA: [&str; 5] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"];

/// Returns the advice for `key`, which was found at `at` in a struct that has only `fields`.
///
/// The guesses are tried from the most certain to the least. `root_fields` is the table of the
/// whole value.
pub(super) fn advice_for_unknown_key(
    key: &str,
    fields: &'static [Field],
    root_fields: &'static [Field],
    at: &Cursor<'_>,
) -> String {
    if SERVER_METADATA.contains(&key) && has_field(fields, "annotations") {
        return "tools that export an object write it, and it can be removed".to_owned();
    }
    if let Some(meant) = synonym_of(key, fields) {
        if key.starts_with("disable") != meant.starts_with("disable") {
            return format!("did you mean `{meant}`, with the opposite value?");
        }
        return format!("did you mean `{meant}`?");
    }
    if let Some(parent) = field_with_child(key, fields) {
        return format!("did you mean `{}.{key}`?", parent.name);
    }
    if let Some(platform) = platform_with_field(key, fields, at) {
        return format!("on {platform} it belongs directly under `providerSpec.value`");
    }
    if let Some(similar) = suggest(key, fields.iter().map(|field| field.name)) {
        return format!("did you mean `{similar}`?");
    }
    let provider_spec_fields = enclosing_provider_spec(fields, at);
    if let Some(place) = find_place_for_key(key, root_fields, provider_spec_fields, at) {
        return format!("it belongs {place}");
    }
    "check its indentation, or remove it".to_owned()
}

/// Returns the one of `fields` that another API calls `key`.
fn synonym_of(key: &str, fields: &[Field]) -> Option<&'static str> {
    let fits = |synonym: &&Synonym| synonym.written == key && has_field(fields, synonym.meant);
    SYNONYMS.iter().find(fits).map(|synonym| synonym.meant)
}

/// Returns the one of `fields` in which `key` is a field.
///
/// Where there are several it returns `None`, unless the first is a `filter`.
fn field_with_child<'a>(key: &str, fields: &'a [Field]) -> Option<&'a Field> {
    let mut parents = fields.iter().filter(|field| field.has_child(key));
    let first = parents.next()?;
    if first.name == "filter" || parents.next().is_none() { Some(first) } else { None }
}

/// Returns a platform whose provider spec has `key` at its top level.
///
/// Inside a provider spec, only the platform of that spec counts. In the structs above one, where
/// the platform is not known, any does.
fn platform_with_field(key: &str, fields: &'static [Field], at: &Cursor<'_>) -> Option<Platform> {
    if matches!(key, "apiVersion" | "kind" | "metadata") {
        return None;
    }
    let mut candidates = TypedPlatform::all().filter(|typed| has_field(typed.fields, key));
    let found = if is_in_provider_spec(at) {
        candidates.find(|typed| contains_struct(typed.fields, fields))
    } else if is_above_provider_spec(fields) && key != "labels" {
        // GCP has labels too, but those of the object's metadata are far more likely to be meant.
        candidates.next()
    } else {
        None
    };
    found.map(|typed| typed.platform)
}

fn is_in_provider_spec(at: &Cursor<'_>) -> bool {
    let provider_spec_value = ["providerSpec", "value"].map(PathStep::from);
    at.to_path().steps().windows(2).any(|pair| pair == provider_spec_value)
}

/// Returns whether `fields` are those of a Machine's or MachineSet's spec, or of `providerSpec`.
fn is_above_provider_spec(fields: &[Field]) -> bool {
    fields.iter().any(|field| {
        // A `value` that is a string is that of a tag or a taint.
        matches!(field.name, "providerSpec" | "value" | "replicas")
            && !matches!(field.shape, Shape::Text)
    })
}

/// Returns the table of the provider spec that is, or contains, the struct with these `fields`.
fn enclosing_provider_spec(fields: &[Field], at: &Cursor<'_>) -> Option<&'static [Field]> {
    if !is_in_provider_spec(at) {
        return None;
    }
    let mut specs = TypedPlatform::all().map(|typed| typed.fields);
    specs.find(|spec| is_same_struct(spec, fields) || contains_struct(spec, fields))
}

fn has_field(fields: &[Field], name: &str) -> bool {
    fields.iter().any(|field| field.name == name)
}

/// Compares two tables by their field names, since a constant has no fixed address to compare.
fn is_same_struct(one: &[Field], other: &[Field]) -> bool {
    one.iter().map(|field| field.name).eq(other.iter().map(|field| field.name))
}

/// Returns whether `inner` is the table of a struct somewhere inside `outer`.
fn contains_struct(outer: &[Field], inner: &[Field]) -> bool {
    outer.iter().any(|field| match field.shape {
        Shape::Struct(children) | Shape::List(&Shape::Struct(children)) => {
            is_same_struct(children, inner) || contains_struct(children, inner)
        }
        _ => false,
    })
}
