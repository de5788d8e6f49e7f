//! Writes the schema of each shape, struct and field.
//!
//! Throughout, a `dialect` argument is that of the struct which the value is in.

use std::ops::RangeInclusive;

use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use super::descriptions::add_description;
use super::keywords::{push, set};
use super::markers::apply_markers;
use super::reader::Reader;
use crate::machine::v1beta1::typed_platform::TypedPlatform;
use crate::wire::{Dialect, Field, Shape, TypeInfo};
use crate::{FeatureGate, FeatureGates, FeatureSet};

/// Implements `JsonSchema::json_schema` for a wire type.
pub(crate) fn schema_for_users_crd(shape: &Shape, type_info: &TypeInfo) -> Schema {
    // The cluster's gates are not known, and a field that is left out would be pruned.
    let every_gate = FeatureGates::from(FeatureSet::CustomNoUpgrade);
    Writer { reader: Reader::UsersCrd, gates: &every_gate }.standalone(shape, type_info)
}

/// Writes schemas for one reader.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    /// The program that will read the schemas.
    pub reader: Reader,
    /// The feature gates that are on. A field or value whose gate is off is left out.
    pub gates: &'a FeatureGates,
}

impl Writer<'_> {
    /// Returns the schema of a type outside our structs: a root kind, or a field of a user's.
    pub fn standalone(self, shape: &Shape, type_info: &TypeInfo) -> Schema {
        let mut schema = self.shape_schema(shape, type_info, type_info.dialect);
        add_description(&mut schema, type_info.doc, shape, type_info);
        schema
    }

    fn shape_schema(self, shape: &Shape, type_info: &TypeInfo, dialect: Dialect) -> Schema {
        let is_editor = self.reader.is_editor();
        match shape {
            Shape::Text | Shape::Secret => self.string_schema(dialect),
            Shape::Enum { values, closed, gated } => {
                let values = self.enabled_values(values, gated);
                let mut schema = self.string_schema(dialect);
                if *closed {
                    set(&mut schema, "enum", values);
                } else if is_editor {
                    set(&mut schema, "examples", values);
                }
                schema
            }
            Shape::Integer(range) => self.integer_schema(range),
            Shape::IntegerOrText if is_editor => json_schema!({"type": ["integer", "string"]}),
            Shape::Quantity if is_editor => json_schema!({"type": ["number", "string"]}),
            // No CRD can say "a string or any number", and a provider spec may hold `0.5`.
            Shape::Quantity if self.must_preserve_input(dialect) => {
                self.preserve_unknown_fields(json_schema!({}))
            }
            Shape::IntegerOrText | Shape::Quantity => json_schema!({
                "anyOf": [{"type": "integer"}, {"type": "string"}],
                "x-kubernetes-int-or-string": true,
            }),
            Shape::Boolean => json_schema!({"type": "boolean"}),
            Shape::Time => json_schema!({"type": "string", "format": "date-time"}),
            Shape::List(item_shape) => {
                let mut items = self.shape_schema(item_shape, type_info, dialect);
                if self.must_preserve_input(dialect) {
                    self.allow_unset(&mut items, dialect);
                }
                json_schema!({"type": "array", "items": items})
            }
            Shape::Map(Shape::Any) if type_info.is_provider_spec && is_editor => {
                self.provider_spec_schema()
            }
            Shape::Map(Shape::Any) => self.free_form_object_schema(),
            // A provider spec's maps may hold `true` or `5` for a string, and no CRD can say that.
            Shape::Map(_) | Shape::FreeFields(_) | Shape::Foreign(_)
                if self.must_preserve_input(dialect) =>
            {
                self.free_form_object_schema()
            }
            Shape::Map(value_shape) | Shape::FreeFields(value_shape) => json_schema!({
                "type": "object",
                "additionalProperties": self.shape_schema(value_shape, type_info, dialect),
            }),
            Shape::Struct(fields) | Shape::Foreign(fields) => self.struct_schema(fields, type_info),
            Shape::Any => self.preserve_unknown_fields(json_schema!({})),
        }
    }

    /// Returns whether a struct must come back from an API server just as it was written.
    ///
    /// That is so for a provider spec in a user's CRD, since upstream's CRD stores one untouched.
    fn must_preserve_input(self, dialect: Dialect) -> bool {
        self.reader == Reader::UsersCrd && dialect == Dialect::Lenient
    }

    /// Returns the `values` of an enum, without those whose feature gate is off.
    fn enabled_values<'v>(self, values: &[&'v str], gated: &[(&str, FeatureGate)]) -> Vec<&'v str> {
        let mut enabled = values.to_vec();
        for (gated_value, gate) in gated {
            if !self.gates.is_enabled(*gate) {
                enabled.retain(|value| value != gated_value);
            }
        }
        enabled
    }

    fn string_schema(self, dialect: Dialect) -> Schema {
        let is_tolerant_editor = self.reader == Reader::Editor { refuses_unknown_fields: false };
        if is_tolerant_editor && dialect == Dialect::Lenient {
            json_schema!({"type": ["string", "number", "boolean"]})
        } else {
            json_schema!({"type": "string"})
        }
    }

    /// Returns the schema of the integer type that has this `range`.
    fn integer_schema(self, range: &RangeInclusive<i64>) -> Schema {
        let mut schema = json_schema!({"type": "integer"});
        let is_int32 = *range.end() == i64::from(i32::MAX);
        if !self.reader.is_editor() {
            set(&mut schema, "format", if is_int32 { "int32" } else { "int64" });
        } else if is_int32 {
            set(&mut schema, "minimum", i32::MIN);
            set(&mut schema, "maximum", i32::MAX);
        }
        schema
    }

    fn free_form_object_schema(self) -> Schema {
        self.preserve_unknown_fields(json_schema!({"type": "object"}))
    }

    /// Stops an API server from pruning the keys that `schema` does not list.
    fn preserve_unknown_fields(self, mut schema: Schema) -> Schema {
        if !self.reader.is_editor() {
            set(&mut schema, "x-kubernetes-preserve-unknown-fields", true);
        }
        schema
    }

    fn struct_schema(self, fields: &[Field], type_info: &TypeInfo) -> Schema {
        let mut schema = json_schema!({"type": "object"});
        let mut properties = Map::new();
        for field in fields {
            if field.gate.is_some_and(|gate| !self.gates.is_enabled(gate)) {
                continue;
            }
            let property = Value::from(self.field_schema(field, type_info.dialect));
            if let Some(other_spelling) = field.other_spelling() {
                properties.insert(other_spelling.to_owned(), property.clone());
            }
            properties.insert(field.name.to_owned(), property);
            if self.is_required(field) {
                push(&mut schema, "required", field.name);
            }
        }
        if let Some((api_version, kind)) = type_info.type_meta {
            self.add_type_meta(&mut schema, &mut properties, "apiVersion", api_version);
            self.add_type_meta(&mut schema, &mut properties, "kind", kind);
            if self.reader == Reader::OurCrd {
                // An API server has its own schema for this, and takes no other.
                properties.insert("metadata".to_owned(), json!({"type": "object"}));
            }
        }
        set(&mut schema, "properties", properties);
        apply_markers(&mut schema, type_info.markers, self.reader, self.gates);

        if type_info.partial || self.must_preserve_input(type_info.dialect) {
            return self.preserve_unknown_fields(schema);
        }
        if matches!(self.reader, Reader::Editor { refuses_unknown_fields: true }) {
            set(&mut schema, "additionalProperties", false);
        }
        schema
    }

    fn is_required(self, field: &Field) -> bool {
        // In a user's CRD nothing of ours fills a default in before the schema is checked.
        if self.reader == Reader::UsersCrd && field.has_default() {
            return false;
        }
        field.required
    }

    /// Adds the property `name`, which is `apiVersion` or `kind`, with its one `value`.
    fn add_type_meta(
        self,
        schema: &mut Schema,
        properties: &mut Map<String, Value>,
        name: &str,
        value: &str,
    ) {
        let mut property = json_schema!({"type": "string", "description": format!("`{value}`.")});
        match self.reader {
            Reader::OurCrd => {}
            // Another value would fail to decode, and so stop the user's watch.
            Reader::UsersCrd => set(&mut property, "enum", [value]),
            Reader::Editor { .. } => {
                set(&mut property, "const", value);
                push(schema, "required", name);
            }
        }
        properties.insert(name.to_owned(), property.into());
    }

    fn field_schema(self, field: &Field, dialect: Dialect) -> Schema {
        let mut schema = self.shape_schema(&field.shape, field.type_info, dialect);
        if let Some(values) = field.one_of {
            set(&mut schema, "enum", values);
        }
        add_bounds(&mut schema, field, dialect);
        apply_markers(&mut schema, field.markers, self.reader, self.gates);
        add_description(&mut schema, field.doc, &field.shape, field.type_info);
        if !field.required && (self.reader.is_editor() || self.must_preserve_input(dialect)) {
            self.allow_unset(&mut schema, dialect);
        }
        schema
    }

    /// Allows what Go programs write for an unset field: `null`, and in a provider spec also `""`.
    fn allow_unset(self, schema: &mut Schema, dialect: Dialect) {
        if let Some(Value::Array(values)) = schema.get_mut("enum") {
            let empty = Value::from("");
            if dialect == Dialect::Lenient && !values.contains(&empty) {
                values.push(empty);
            }
            // An API server refuses `null` for a nullable enum, and drops it from any other.
            if !self.reader.is_editor() {
                return;
            }
            values.push(Value::Null);
        }
        if schema.get("type").is_some() {
            push(schema, "type", "null");
        }
    }

    /// Returns an editor's schema for `providerSpec.value`, which upstream's CRD leaves opaque.
    ///
    /// It picks the fields by the `kind`. A spec of a kind that we do not type passes.
    fn provider_spec_schema(self) -> Schema {
        const LENIENT: TypeInfo = TypeInfo { dialect: Dialect::Lenient, ..TypeInfo::EMPTY };
        let mut branches = Vec::new();
        for platform in TypedPlatform::all() {
            let has_kind = json!({
                "type": "object",
                "required": ["kind"],
                "properties": {"kind": {"const": platform.kind}},
            });
            let spec = self.struct_schema(platform.fields, &LENIENT);
            branches.push(json!({"if": has_kind, "then": spec}));
        }
        let kinds: Vec<_> = TypedPlatform::all().map(|platform| platform.kind).collect();
        let kind = json!({"description": "The platform's type of spec.", "examples": kinds});
        json_schema!({"type": "object", "properties": {"kind": kind}, "allOf": branches})
    }
}

/// Adds a field's `range` and `length`. A maximum that is only the limit of its type is left out.
fn add_bounds(schema: &mut Schema, field: &Field, dialect: Dialect) {
    if let Some(range) = &field.range {
        set(schema, "minimum", *range.start());
        if *range.end() < i32::MAX.into() {
            set(schema, "maximum", *range.end());
        }
    }
    if let Some(length) = &field.length {
        let is_list = matches!(field.shape, Shape::List(_));
        // To Go an empty string is an unset one, so a lenient struct gets no minimum.
        if *length.start() > 0 && dialect == Dialect::Strict {
            set(schema, if is_list { "minItems" } else { "minLength" }, *length.start());
        }
        if *length.end() < usize::MAX {
            set(schema, if is_list { "maxItems" } else { "maxLength" }, *length.end());
        }
    }
}
