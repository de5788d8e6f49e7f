//! Turns a field table into a schema: OpenAPI for a CRD, or JSON Schema for an editor.

use machine_api_types::FeatureGates;
use machine_api_types::machine::v1beta1::ProviderSpecValue;
use machine_api_types::wire::{About, Dialect, Field, Mark, Shape};
use serde_json::{Value, json};

use crate::UnknownFields;
use crate::kinds::Type;

/// Who reads the schema.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    ApiServer,
    /// It sees a file as it was written: nothing is pruned, and no `null` is dropped.
    Editor(UnknownFields),
}

#[derive(Clone, Copy)]
pub(crate) struct Writer<'a> {
    pub(crate) reader: Reader,
    pub(crate) gates: &'a FeatureGates,
}

const PROVIDER_SPEC: About = About { dialect: Dialect::Lenient, ..About::NOTHING };

impl Writer<'_> {
    pub(crate) fn root(self, root: &Type) -> Value {
        let mut schema = self.shape(root.shape, root.about, Dialect::Strict);
        schema["description"] = plain(root.about.doc).into();
        if root.api_version.contains('/') {
            for (name, value) in [("apiVersion", root.api_version), ("kind", root.kind)] {
                schema["properties"][name] =
                    json!({"type": "string", "description": format!("`{value}`.")});
                if self.is_for_editor() {
                    schema["properties"][name]["const"] = value.into();
                    push(&mut schema["required"], name);
                }
            }
        }
        if !self.is_for_editor() {
            // An API server has its own schema for this, and takes no other.
            schema["properties"]["metadata"] = json!({"type": "object"});
        }
        schema
    }

    fn is_for_editor(self) -> bool {
        self.reader != Reader::ApiServer
    }

    /// `holder` is the dialect of the struct that the value is in.
    fn shape(self, shape: &Shape, about: &About, holder: Dialect) -> Value {
        match shape {
            Shape::Text | Shape::Secret => self.text(holder),
            Shape::Enum { values, closed, gated } => {
                let is_on = |value: &&&str| {
                    gated.iter().all(|(own, gate)| own != *value || self.gates.is_enabled(*gate))
                };
                let (mut schema, values) =
                    (self.text(holder), values.iter().filter(is_on).collect::<Vec<_>>());
                match (closed, self.is_for_editor()) {
                    (true, _) => schema["enum"] = json!(values),
                    (false, true) => schema["examples"] = json!(values),
                    (false, false) => {}
                }
                schema
            }
            Shape::Integer(fits) => {
                let mut schema = json!({"type": "integer"});
                let is_small = *fits.end() == i64::from(i32::MAX);
                if !self.is_for_editor() {
                    schema["format"] = if is_small { "int32" } else { "int64" }.into();
                } else if is_small {
                    (schema["minimum"], schema["maximum"]) = (i32::MIN.into(), i32::MAX.into());
                }
                schema
            }
            Shape::IntegerOrText if self.is_for_editor() => json!({"type": ["integer", "string"]}),
            Shape::IntegerOrText => {
                json!({"anyOf": [{"type": "integer"}, {"type": "string"}], "x-kubernetes-int-or-string": true})
            }
            Shape::Boolean => json!({"type": "boolean"}),
            Shape::Time => json!({"type": "string", "format": "date-time"}),
            Shape::List(item) => json!({"type": "array", "items": self.shape(item, about, holder)}),
            Shape::Map(Shape::Any) if about.is_provider_spec && self.is_for_editor() => {
                self.provider_spec()
            }
            Shape::Map(Shape::Any) => self.passing_through(json!({"type": "object"})),
            Shape::Map(item) | Shape::FreeFields(item) => {
                json!({"type": "object", "additionalProperties": self.shape(item, about, holder)})
            }
            Shape::Struct(fields) | Shape::Foreign(fields) => self.record(fields, about),
            Shape::Any => self.passing_through(json!({})),
        }
    }

    fn text(self, holder: Dialect) -> Value {
        match (self.reader, holder) {
            (Reader::Editor(UnknownFields::Allow), Dialect::Lenient) => {
                json!({"type": ["string", "number", "boolean"]})
            }
            _ => json!({"type": "string"}),
        }
    }

    fn passing_through(self, mut schema: Value) -> Value {
        if !self.is_for_editor() {
            schema["x-kubernetes-preserve-unknown-fields"] = true.into();
        }
        schema
    }

    fn record(self, fields: &[Field], about: &About) -> Value {
        let mut schema = json!({"type": "object", "properties": {}});
        for field in
            fields.iter().filter(|field| field.gate.is_none_or(|gate| self.gates.is_enabled(gate)))
        {
            for key in field.other_spelling().into_iter().chain([field.name]) {
                schema["properties"][key] = self.field(field, about.dialect);
            }
            if field.required {
                push(&mut schema["required"], field.name);
            }
        }
        self.mark(&mut schema, about.marks);
        if about.partial {
            return self.passing_through(schema);
        }
        if self.reader == Reader::Editor(UnknownFields::Refuse) {
            schema["additionalProperties"] = false.into();
        }
        schema
    }

    fn field(self, field: &Field, holder: Dialect) -> Value {
        let mut schema = self.shape(&field.shape, field.about, holder);
        if let Some(values) = field.one_of {
            schema["enum"] = values.into();
        }
        if let Some(range) = &field.range {
            schema["minimum"] = (*range.start()).into();
            if *range.end() < i32::MAX.into() {
                schema["maximum"] = (*range.end()).into();
            }
        }
        if let Some(length) = &field.length {
            let [least, most] = if schema["type"] == "array" {
                ["minItems", "maxItems"]
            } else {
                ["minLength", "maxLength"]
            };
            // To Go an empty string is an unset one.
            if *length.start() > 0 && holder == Dialect::Strict {
                schema[least] = (*length.start()).into();
            }
            if *length.end() < usize::MAX {
                schema[most] = (*length.end()).into();
            }
        }
        self.mark(&mut schema, field.marks);
        let description = describe(field, &schema["enum"]);
        if !description.is_empty() {
            schema["description"] = description.into();
        }
        if self.is_for_editor() && !field.required {
            allow_unset(&mut schema, holder);
        }
        schema
    }

    fn mark(self, schema: &mut Value, marks: &[Mark]) {
        for mark in marks {
            match *mark {
                Mark::Each(marks) => self.mark(&mut schema["items"], marks),
                Mark::With(gate, marks) if self.gates.is_enabled(gate) => self.mark(schema, marks),
                Mark::With(..) | Mark::AlsoSpelt(_) => {}
                Mark::DefaultText(text) => schema["default"] = text.into(),
                Mark::DefaultJson(json) => {
                    schema["default"] = serde_json::from_str(json).unwrap_or_default()
                }
                Mark::Pattern(pattern) => schema["pattern"] = pattern.into(),
                Mark::Longest(length) => schema["maxLength"] = length.into(),
                Mark::NotEmpty => schema["minProperties"] = 1.into(),
                Mark::OneField => {
                    (schema["minProperties"], schema["maxProperties"]) = (1.into(), 1.into())
                }
                Mark::Set if self.is_for_editor() => schema["uniqueItems"] = true.into(),
                // The rest only an API server knows.
                _ if self.is_for_editor() => {}
                Mark::Set => schema["x-kubernetes-list-type"] = "set".into(),
                Mark::KeyedBy(key) => {
                    schema["x-kubernetes-list-type"] = "map".into();
                    schema["x-kubernetes-list-map-keys"] = json!([key]);
                }
                Mark::Atomic => schema["x-kubernetes-map-type"] = "atomic".into(),
                Mark::Nullable => schema["nullable"] = true.into(),
                Mark::Format(format) => schema["format"] = format.into(),
                Mark::Rule(rule, message) => add_rule(schema, rule, message),
                Mark::HasEach(key, values) => {
                    for value in values {
                        let rule = format!("self.exists(item, item.{key} == '{value}')");
                        add_rule(
                            schema,
                            &rule,
                            &format!("must have an item whose {key} is {value}"),
                        );
                    }
                }
            }
        }
    }

    /// What upstream's CRD leaves opaque. Any other `kind` passes.
    fn provider_spec(self) -> Value {
        let branch = |(_, kind, fields): &(_, &str, &[Field])| {
            json!({
                "if": {"type": "object", "required": ["kind"], "properties": {"kind": {"const": kind}}},
                "then": self.record(fields, &PROVIDER_SPEC),
            })
        };
        let kinds: Vec<_> = ProviderSpecValue::TYPED.iter().map(|(_, kind, _)| kind).collect();
        json!({
            "type": "object",
            "properties": {"kind": {"description": "The platform's type of spec.", "examples": kinds}},
            "allOf": ProviderSpecValue::TYPED.iter().map(branch).collect::<Value>(),
        })
    }
}

fn push(list: &mut Value, item: impl Into<Value>) {
    match list {
        Value::Array(items) => items.push(item.into()),
        Value::Null => *list = json!([item.into()]),
        only => *only = json!([only, item.into()]),
    }
}

fn add_rule(schema: &mut Value, rule: &str, message: &str) {
    push(&mut schema["x-kubernetes-validations"], json!({"rule": rule, "message": message}));
}

/// Go programs write `null`, and in a provider spec `""`, for what they leave unset.
fn allow_unset(schema: &mut Value, holder: Dialect) {
    if let Some(types) = schema.get_mut("type") {
        push(types, "null");
    }
    if let Some(values) = schema.get_mut("enum").and_then(Value::as_array_mut) {
        let empty = (holder == Dialect::Lenient && !values.contains(&"".into())).then(|| "".into());
        values.extend(empty.into_iter().chain([Value::Null]));
    }
}

/// The field's doc comment, and a line for each value that it takes.
fn describe(field: &Field, allowed: &Value) -> String {
    let mut lines = vec![plain(field.doc)];
    if let Shape::Enum { values, .. } = field.shape {
        let is_taken =
            |value: &str| allowed.as_array().is_none_or(|all| all.contains(&value.into()));
        let documented = values
            .iter()
            .zip(field.about.value_docs)
            .filter(|(value, _)| !value.is_empty() && is_taken(value));
        lines.extend(documented.map(|(value, doc)| format!("- {value}: {}", plain(doc))));
    }
    lines.join("\n")
}

/// Without the brackets of rustdoc's links.
fn plain(doc: &str) -> String {
    doc.trim().replace("[`", "`").replace("`]", "`")
}
