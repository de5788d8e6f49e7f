//! Writes the schema of each shape, struct and field.

use std::ops::RangeInclusive;

use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use super::descriptions::describe;
use super::{Reader, Writer, push, set};
use crate::machine::v1beta1::provider_spec::TypedPlatform;
use crate::wire::{Dialect, Field, Shape, TypeInfo};

impl Writer<'_> {
    /// Writes the schema of a type that is no field of ours: a root kind, or a user's field.
    pub fn standalone(self, shape: &Shape, about: &TypeInfo) -> Schema {
        let mut schema = self.shape(shape, about, about.dialect);
        describe(&mut schema, about.doc, shape, about);
        schema
    }

    pub(super) fn is_for_editor(self) -> bool {
        matches!(self.reader, Reader::Editor { .. })
    }

    /// Whether a struct of this dialect must come back from an API server just as it was written.
    fn keeps_everything(self, dialect: Dialect) -> bool {
        self.reader == Reader::UsersCrd && dialect == Dialect::Lenient
    }

    /// `holder` is the dialect of the struct that the value is in.
    fn shape(self, shape: &Shape, about: &TypeInfo, holder: Dialect) -> Schema {
        match shape {
            Shape::Text | Shape::Secret => self.text(holder),
            Shape::Enum { values, closed, gated } => {
                let is_on = |value: &&&str| {
                    gated.iter().all(|(own, gate)| own != *value || self.gates.is_enabled(*gate))
                };
                let values: Vec<&str> = values.iter().filter(is_on).copied().collect();
                let mut schema = self.text(holder);
                if *closed {
                    set(&mut schema, "enum", values);
                } else if self.is_for_editor() {
                    set(&mut schema, "examples", values);
                }
                schema
            }
            Shape::Integer(fits) => self.integer(fits),
            Shape::IntegerOrText if self.is_for_editor() => {
                json_schema!({"type": ["integer", "string"]})
            }
            Shape::IntegerOrText => json_schema!({
                "anyOf": [{"type": "integer"}, {"type": "string"}],
                "x-kubernetes-int-or-string": true,
            }),
            Shape::Boolean => json_schema!({"type": "boolean"}),
            Shape::Time => json_schema!({"type": "string", "format": "date-time"}),
            Shape::List(item) => {
                let mut items = self.shape(item, about, holder);
                if self.keeps_everything(holder) {
                    self.allow_unset(&mut items, holder);
                }
                json_schema!({"type": "array", "items": items})
            }
            Shape::Map(Shape::Any) if about.is_provider_spec && self.is_for_editor() => {
                self.provider_spec()
            }
            Shape::Map(Shape::Any) => self.passing_through(json_schema!({"type": "object"})),
            // A provider spec's maps may hold `true` or `5` for a string, and no CRD can say that.
            Shape::Map(_) | Shape::FreeFields(_) | Shape::Foreign(_)
                if self.keeps_everything(holder) =>
            {
                self.passing_through(json_schema!({"type": "object"}))
            }
            Shape::Map(item) | Shape::FreeFields(item) => json_schema!({
                "type": "object",
                "additionalProperties": self.shape(item, about, holder),
            }),
            Shape::Struct(fields) | Shape::Foreign(fields) => self.record(fields, about),
            Shape::Any => self.passing_through(json_schema!({})),
        }
    }

    fn text(self, holder: Dialect) -> Schema {
        let is_lax_editor = self.reader == Reader::Editor { refuses_unknown_fields: false };
        if is_lax_editor && holder == Dialect::Lenient {
            json_schema!({"type": ["string", "number", "boolean"]})
        } else {
            json_schema!({"type": "string"})
        }
    }

    fn integer(self, fits: &RangeInclusive<i64>) -> Schema {
        let mut schema = json_schema!({"type": "integer"});
        let is_small = *fits.end() == i64::from(i32::MAX);
        if !self.is_for_editor() {
            set(&mut schema, "format", if is_small { "int32" } else { "int64" });
        } else if is_small {
            set(&mut schema, "minimum", i32::MIN);
            set(&mut schema, "maximum", i32::MAX);
        }
        schema
    }

    fn passing_through(self, mut schema: Schema) -> Schema {
        if !self.is_for_editor() {
            set(&mut schema, "x-kubernetes-preserve-unknown-fields", true);
        }
        schema
    }

    fn record(self, fields: &[Field], about: &TypeInfo) -> Schema {
        let mut schema = json_schema!({"type": "object"});
        let mut properties = Map::new();
        for field in fields {
            if field.gate.is_some_and(|gate| !self.gates.is_enabled(gate)) {
                continue;
            }
            for key in field.other_spelling().into_iter().chain([field.name]) {
                properties.insert(key.to_owned(), self.field(field, about.dialect).into());
            }
            if self.requires(field) {
                push(&mut schema, "required", field.name);
            }
        }
        if let Some((api_version, kind)) = about.type_meta {
            self.add_type_meta(&mut schema, &mut properties, "apiVersion", api_version);
            self.add_type_meta(&mut schema, &mut properties, "kind", kind);
            if self.reader == Reader::OurCrd {
                // An API server has its own schema for this, and takes no other.
                properties.insert("metadata".to_owned(), json!({"type": "object"}));
            }
        }
        set(&mut schema, "properties", properties);
        self.apply_marks(&mut schema, about.marks);
        if about.partial || self.keeps_everything(about.dialect) {
            return self.passing_through(schema);
        }
        if self.reader == (Reader::Editor { refuses_unknown_fields: true }) {
            set(&mut schema, "additionalProperties", false);
        }
        schema
    }

    /// In a user's CRD no webhook of ours fills a default in before the schema is checked.
    fn requires(self, field: &Field) -> bool {
        field.required && !(self.reader == Reader::UsersCrd && field.has_default())
    }

    fn add_type_meta(
        self,
        schema: &mut Schema,
        properties: &mut Map<String, Value>,
        name: &str,
        value: &str,
    ) {
        let mut property = json_schema!({"type": "string", "description": format!("`{value}`.")});
        if self.is_for_editor() {
            set(&mut property, "const", value);
            push(schema, "required", name);
        } else if self.reader == Reader::UsersCrd {
            // Another value would fail to decode, and so stop the user's watch.
            set(&mut property, "enum", [value]);
        }
        properties.insert(name.to_owned(), property.into());
    }

    fn field(self, field: &Field, holder: Dialect) -> Schema {
        let mut schema = self.shape(&field.shape, field.about, holder);
        if let Some(values) = field.one_of {
            set(&mut schema, "enum", values);
        }
        add_bounds(&mut schema, field, holder);
        self.apply_marks(&mut schema, field.marks);
        describe(&mut schema, field.doc, &field.shape, field.about);
        if !field.required && (self.is_for_editor() || self.keeps_everything(holder)) {
            self.allow_unset(&mut schema, holder);
        }
        schema
    }

    /// Go programs write `null`, and in a provider spec `""`, for what they leave unset.
    fn allow_unset(self, schema: &mut Schema, holder: Dialect) {
        if let Some(values) = schema.get_mut("enum").and_then(Value::as_array_mut) {
            if holder == Dialect::Lenient && !values.contains(&"".into()) {
                values.push("".into());
            }
            // An API server refuses `null` for a nullable enum, and drops it from any other.
            if !self.is_for_editor() {
                return;
            }
            values.push(Value::Null);
        }
        if schema.get("type").is_some() {
            push(schema, "type", "null");
        }
    }

    /// Types what upstream's CRD leaves opaque. A spec of any other `kind` passes.
    fn provider_spec(self) -> Schema {
        const TYPE_INFO: TypeInfo = TypeInfo { dialect: Dialect::Lenient, ..TypeInfo::NOTHING };
        let mut branches = Vec::new();
        for typed in TypedPlatform::ALL {
            let has_kind = json!({
                "type": "object",
                "required": ["kind"],
                "properties": {"kind": {"const": typed.kind}},
            });
            branches.push(json!({"if": has_kind, "then": self.record(typed.fields, &TYPE_INFO)}));
        }
        let kinds: Vec<_> = TypedPlatform::ALL.iter().map(|typed| typed.kind).collect();
        let kind = json!({"description": "The platform's type of spec.", "examples": kinds});
        json_schema!({"type": "object", "properties": {"kind": kind}, "allOf": branches})
    }
}

fn add_bounds(schema: &mut Schema, field: &Field, holder: Dialect) {
    if let Some(range) = &field.range {
        set(schema, "minimum", *range.start());
        if *range.end() < i32::MAX.into() {
            set(schema, "maximum", *range.end());
        }
    }
    if let Some(length) = &field.length {
        let is_list = matches!(field.shape, Shape::List(_));
        // To Go an empty string is an unset one.
        if *length.start() > 0 && holder == Dialect::Strict {
            set(schema, if is_list { "minItems" } else { "minLength" }, *length.start());
        }
        if *length.end() < usize::MAX {
            set(schema, if is_list { "maxItems" } else { "maxLength" }, *length.end());
        }
    }
}
