//! What a key that is no field was probably meant to be.

use machine_api_support::text::suggest;

use super::misplaced::place_of;
use crate::machine::v1beta1::provider_spec::TypedPlatform;
use crate::wire::{Field, Shape};
use crate::{Cursor, PathStep};

/// A name from another API or another version, and what stands for it. Where the struct has that
/// field, it is what was meant.
const OTHER_NAMES: [(&str, &str); 20] = [
    ("key", "name"),
    ("trusted", "trustedVF"),
    ("capabilities", "ovsHWOffload"),
    ("networks", "ports"),
    ("uuid", "id"),
    ("id", "uuid"),
    ("imageUUID", "image"),
    ("serverGroupID", "serverGroup"),
    ("serverGroupName", "serverGroup"),
    ("diskSize", "sizeGiB"),
    ("sizeGiB", "diskSize"),
    ("volumeType", "type"),
    ("keyName", "sshKeyName"),
    ("sshKeyName", "keyName"),
    ("securityGroupFilters", "securityGroups"),
    ("securityGroups", "securityGroupFilters"),
    ("disablePortSecurity", "enablePortSecurity"),
    ("enablePortSecurity", "disablePortSecurity"),
    ("disablePortSecurity", "portSecurity"),
    ("portSecurity", "enablePortSecurity"),
];

/// What an API server writes into an object's `metadata`, and a template has no place for.
const SERVER_METADATA: [&str; 5] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"];

/// The advice for an unknown key: a near name, or the place where this name belongs.
pub(super) fn instead_of(
    key: &str,
    fields: &'static [Field],
    root: &'static [Field],
    at: &Cursor<'_>,
) -> String {
    if SERVER_METADATA.contains(&key) && fields.iter().any(|field| field.name == "annotations") {
        return "tools that export an object write it, and it can be removed".to_owned();
    }
    let has = |fields: &[Field], name: &str| fields.iter().any(|field| field.name == name);
    let other_name = OTHER_NAMES.iter().find(|(typed, ours)| *typed == key && has(fields, ours));

    let mut holders: Vec<_> = fields.iter().filter(|field| field.holds(key)).collect();
    if holders.first().is_some_and(|holder| holder.name == "filter") {
        holders.truncate(1);
    }
    let near = suggest(key, fields.iter().map(|field| field.name));
    match (holders.as_slice(), other_name, near) {
        (_, Some((_, ours)), _) if key.starts_with("disable") != ours.starts_with("disable") => {
            format!("did you mean `{ours}`, with the opposite value?")
        }
        (_, Some((_, ours)), _) => format!("did you mean `{ours}`?"),
        ([holder], ..) => format!("did you mean `{}.{key}`?", holder.name),
        _ if let Some(platform) = platform_with_field(key, fields, at) => {
            format!("on {platform} it belongs directly under `providerSpec.value`")
        }
        (.., Some(name)) => format!("did you mean `{name}`?"),
        _ if let Some(place) = place_of(key, root, enclosing_provider_spec(fields, at), at) => {
            format!("it belongs {place}")
        }
        _ => "check its indentation, or remove it".to_owned(),
    }
}

/// The platform of the provider spec that `fields` is part of, if that spec has the field `key`.
/// Above a provider spec, where its platform is not known, any that has.
fn platform_with_field(
    key: &str,
    fields: &'static [Field],
    at: &Cursor<'_>,
) -> Option<&'static str> {
    if matches!(key, "apiVersion" | "kind" | "metadata") {
        return None;
    }
    let is_above = |name: &str| matches!(name, "providerSpec" | "value" | "replicas");
    let is_inside = is_in_provider_spec(at);
    let fits = |spec: &'static [Field]| {
        if is_inside {
            holds(spec, fields)
        } else {
            fields.iter().any(|field| is_above(field.name) && !matches!(field.shape, Shape::Text))
        }
    };
    let has_key = |spec: &[Field]| spec.iter().any(|field| field.name == key);
    let mut specs = TypedPlatform::ALL.iter();
    let typed = specs.find(|typed| has_key(typed.fields) && fits(typed.fields))?;
    Some(typed.platform.as_str())
}

fn is_in_provider_spec(at: &Cursor<'_>) -> bool {
    let path = at.to_path();
    path.steps().windows(2).any(|pair| pair == ["providerSpec", "value"].map(PathStep::from))
}

/// The fields of the provider spec that `fields` are, or are a part of.
fn enclosing_provider_spec(fields: &[Field], at: &Cursor<'_>) -> Option<&'static [Field]> {
    if !is_in_provider_spec(at) {
        return None;
    }
    let mut specs = TypedPlatform::ALL.iter().map(|typed| typed.fields);
    specs.find(|spec| is_same_table(spec, fields) || holds(spec, fields))
}

fn is_same_table(one: &[Field], other: &[Field]) -> bool {
    one.iter().map(|field| field.name).eq(other.iter().map(|field| field.name))
}

/// Whether `inner` is the table of a struct somewhere inside `outer`.
fn holds(outer: &[Field], inner: &[Field]) -> bool {
    outer.iter().any(|field| match field.shape {
        Shape::Struct(found) | Shape::List(&Shape::Struct(found)) => {
            is_same_table(found, inner) || holds(found, inner)
        }
        _ => false,
    })
}
