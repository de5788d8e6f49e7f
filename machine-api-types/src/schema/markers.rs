//! Writes the markers of a field or a struct into its schema.

use schemars::Schema;
use serde_json::{Value, json};

use super::keywords::{push, set};
use super::reader::Reader;
use crate::FeatureGates;
use crate::wire::SchemaMarker;

/// Adds to `schema` each of `markers` that applies to this reader, with these feature gates.
pub(super) fn apply_markers(
    schema: &mut Schema,
    markers: &[SchemaMarker],
    reader: Reader,
    gates: &FeatureGates,
) {
    for marker in markers {
        if applies(marker, reader, gates) {
            apply_marker(schema, marker, reader, gates);
        }
    }
}

fn applies(marker: &SchemaMarker, reader: Reader, gates: &FeatureGates) -> bool {
    use SchemaMarker::*;
    match marker {
        Rule(..) | HasEach(..) | Nullable => reader == Reader::OurCrd,
        DefaultText(_) | DefaultJson(_) => reader != Reader::UsersCrd,
        KeyedBy(_) | Atomic | Format(_) | AnyFormat(_) => !reader.is_editor(),
        With(gate, _) => gates.is_enabled(*gate),
        Without(gate, _) => !gates.is_enabled(*gate),
        IncompleteProviderSpec => reader.is_editor(),
        Integers(_) | MostItems(_) => true,
        AlsoSpelt(_) | DefaultedByWebhook | RefusesUnknownKeys => true,
        Each(_) | Longest(_) | Matches(_) | NotEmpty | OneField | Set => true,
    }
}

fn apply_marker(schema: &mut Schema, marker: &SchemaMarker, reader: Reader, gates: &FeatureGates) {
    use SchemaMarker::*;
    match *marker {
        Each(markers) => {
            if let Some(items) = schema.get_mut("items")
                && let Ok(item_schema) = <&mut Schema>::try_from(items)
            {
                apply_markers(item_schema, markers, reader, gates);
            }
        }
        With(_, markers) | Without(_, markers) => apply_markers(schema, markers, reader, gates),
        // These have no keyword. The writer reads them from the field's row.
        AlsoSpelt(_) | DefaultedByWebhook | RefusesUnknownKeys => {}
        DefaultText(text) => set(schema, "default", text),
        DefaultJson(make_value) => set(schema, "default", make_value()),
        Matches(pattern) => set(schema, "pattern", pattern.regex),
        Longest(length) => set(schema, "maxLength", length),
        NotEmpty => set(schema, "minProperties", 1),
        OneField => {
            set(schema, "minProperties", 1);
            set(schema, "maxProperties", 1);
        }
        Set if reader.is_editor() => set(schema, "uniqueItems", true),
        Set => set(schema, "x-kubernetes-list-type", "set"),
        KeyedBy(key) => {
            set(schema, "x-kubernetes-list-type", "map");
            set(schema, "x-kubernetes-list-map-keys", [key]);
        }
        Atomic => set(schema, "x-kubernetes-map-type", "atomic"),
        Nullable => set(schema, "nullable", true),
        Format(format) => set(schema, "format", format),
        AnyFormat(formats) => {
            for format in formats {
                push(schema, "anyOf", json!({"format": format}));
            }
        }
        Integers(values) => set(schema, "enum", values),
        IncompleteProviderSpec => {
            let platforms = schema.pointer_mut("/properties/providerSpec/properties/value/allOf");
            for platform in platforms.and_then(Value::as_array_mut).into_iter().flatten() {
                require_nothing(&mut platform["then"]);
            }
        }
        MostItems(count) => set(schema, "maxItems", count),
        Rule(rule, message) => add_cel_rule(schema, rule, message),
        HasEach(key, values) => {
            for value in values {
                let rule = format!("self.exists(item, item.{key} == '{value}')");
                let message = format!("must have an item whose {key} is {value}");
                add_cel_rule(schema, &rule, &message);
            }
        }
    }
}

fn add_cel_rule(schema: &mut Schema, rule: &str, message: &str) {
    push(schema, "x-kubernetes-validations", json!({"rule": rule, "message": message}));
}

/// Removes `required` from the schema of a struct or a list, and from those inside it.
fn require_nothing(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.remove("required");
    if let Some(items) = keywords.get_mut("items") {
        require_nothing(items);
    }
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(require_nothing);
    }
}
