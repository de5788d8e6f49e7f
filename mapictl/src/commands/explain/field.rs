//! Describes a field from its JSON Schema, as text or as JSON.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::lookup::Place;
use super::wrap;

/// The keywords of a schema that are shown, each with its label in text.
const CONSTRAINTS: [(&str, &str); 9] = [
    ("enum", "Values"),
    ("default", "Default"),
    ("minimum", "Minimum"),
    ("maximum", "Maximum"),
    ("minLength", "Min length"),
    ("maxLength", "Max length"),
    ("minItems", "Min items"),
    ("maxItems", "Max items"),
    ("pattern", "Pattern"),
];

/// Describes a field or, if its path is empty, a kind.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Field<'a> {
    kind: &'a str,
    api_version: Option<&'a str>,
    provider_spec: Option<&'a str>,
    path: String,
    #[serde(rename = "type")]
    type_: String,
    required: bool,
    feature_gate_off: bool,
    description: &'a str,
    constraints: Map<String, Value>,
    fields: Vec<Child<'a>>,
    /// The kinds of provider spec that the field can hold.
    provider_specs: Vec<&'a str>,
}

/// Describes one of the fields inside a [`Field`].
#[derive(Serialize)]
struct Child<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    type_: String,
    required: bool,
    description: &'a str,
}

/// Holds one property of an object's schema.
pub(super) struct Property<'a> {
    pub(super) name: &'a str,
    pub(super) schema: &'a Value,
    pub(super) is_required: bool,
}

/// Returns the properties of an object or, for a list, those of its items.
pub(super) fn properties(schema: &Value) -> impl Iterator<Item = Property<'_>> {
    let object = schema.get("items").unwrap_or(schema);
    object["properties"].as_object().into_iter().flatten().map(|(name, schema)| Property {
        name,
        schema,
        is_required: list(&object["required"]).iter().any(|required| required == name),
    })
}

/// Returns the kind and schema of each platform's spec, if `schema` is of a `providerSpec.value`.
pub(super) fn provider_specs(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    list(&schema["allOf"]).iter().filter_map(|branch| {
        Some((branch.pointer("/if/properties/kind/const")?.as_str()?, branch.get("then")?))
    })
}

/// Returns the items of a list. Any other value has none.
fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// Returns the type as `kubectl explain` writes it, such as `[]string` or `map[string]string`.
fn type_name(schema: &Value) -> String {
    if let Some(items) = schema.get("items") {
        return format!("[]{}", type_name(items));
    }
    if schema["additionalProperties"].is_object() {
        return format!("map[string]{}", type_name(&schema["additionalProperties"]));
    }
    if let Some(name) = schema["type"].as_str() {
        return name.to_owned();
    }
    let mut names: Vec<_> = list(&schema["type"]).iter().filter_map(Value::as_str).collect();
    names.retain(|name| *name != "null");
    if names.is_empty() { "any".to_owned() } else { names.join(" or ") }
}

fn constraints(schema: &Value) -> Map<String, Value> {
    let mut constraints = Map::new();
    for (keyword, _) in CONSTRAINTS {
        let Some(mut value) = schema.get(keyword).cloned() else { continue };
        if let ("enum", Value::Array(values)) = (keyword, &mut value) {
            // These two only say that the field may be unset.
            values.retain(|value| !value.is_null() && value != "");
        }
        // The limits of the integer type say nothing about the field.
        if value != i32::MIN && value != i32::MAX {
            constraints.insert(keyword.to_owned(), value);
        }
    }
    constraints
}

impl<'a> Field<'a> {
    pub(super) fn new(place: &Place<'a>, feature_gate_off: bool) -> Self {
        let fields = properties(place.schema).map(|property| Child {
            name: property.name,
            type_: type_name(property.schema),
            required: property.is_required,
            description: description(property.schema),
        });
        Self {
            kind: place.kind,
            api_version: place.api_version,
            provider_spec: place.provider_spec,
            path: place.keys.join("."),
            type_: type_name(place.schema),
            required: place.is_required,
            feature_gate_off,
            description: description(place.schema),
            constraints: constraints(place.schema),
            fields: fields.collect(),
            provider_specs: provider_specs(place.schema).map(|(kind, _)| kind).collect(),
        }
    }
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |label: &str, text: &str| writeln!(f, "{:<12}{text}", format!("{label}:"));
        row("Kind", self.kind)?;
        if let Some(api_version) = self.api_version {
            row("Version", api_version)?;
        }
        if let Some(provider_spec) = self.provider_spec {
            row("Provider", provider_spec)?;
        }
        if !self.path.is_empty() {
            row("Field", &heading(&self.path, &self.type_, self.required))?;
        }
        for (keyword, label) in CONSTRAINTS {
            if let Some(value) = self.constraints.get(keyword) {
                row(label, &plain(value))?;
            }
        }
        if self.feature_gate_off {
            row("Needs", "a feature gate that is off; see --feature-set")?;
        }

        if !self.description.is_empty() {
            writeln!(f, "\n{}", wrap(self.description, "  "))?;
        }
        if !self.fields.is_empty() {
            writeln!(f, "\nFields:")?;
        }
        for child in &self.fields {
            writeln!(f, "  {}", heading(child.name, &child.type_, child.required))?;
            if !child.description.is_empty() {
                writeln!(f, "{}", wrap(child.description, "      "))?;
            }
        }
        if !self.provider_specs.is_empty() {
            writeln!(f, "\nThe other fields depend on `kind`. Explain one of these to see them:")?;
            writeln!(f, "{}", wrap(&self.provider_specs.join(", "), "  "))?;
        }
        Ok(())
    }
}

fn heading(name: &str, type_name: &str, is_required: bool) -> String {
    let suffix = if is_required { ", required" } else { "" };
    format!("{name} <{type_name}>{suffix}")
}

/// Writes a value without JSON's quotes and brackets.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}
