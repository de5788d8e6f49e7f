//! Generates values from a CRD's schema, to compare an API server's verdicts with ours.

use serde_json::{Value, json};

const TEXTS: [&str; 7] = [
    "",
    "Not, a-word!",
    "192.0.2.1",
    "2001:DB8::1",
    "192.0.2.0/24",
    "https://a.example/v1",
    "https://a.example/x",
];

/// The keywords by which a schema restricts a string.
const STRING_CONSTRAINTS: [&str; 6] =
    ["enum", "pattern", "format", "minLength", "maxLength", "x-kubernetes-validations"];

/// Returns the smallest value that satisfies the schema, as far as that is simple.
pub fn minimal(schema: &Value) -> Value {
    if let Some(values) = schema["enum"].as_array() {
        return values.last().unwrap().clone();
    }
    match schema["type"].as_str() {
        Some("object") => {
            let fields = &schema["properties"];
            let mut names = Vec::new();
            if let Some(required) = schema["required"].as_array() {
                names.extend(required.iter().filter_map(Value::as_str));
            }
            if schema["minProperties"] == 1 {
                names.push(if fields["id"].is_null() { "name" } else { "id" });
            }
            names.into_iter().map(|name| (name, minimal(&fields[name]))).collect()
        }
        Some("array") => json!([minimal(&schema["items"])]),
        Some("integer") => 1.into(),
        Some("boolean") => true.into(),
        _ if schema["format"] == "date-time" => "2026-01-01T00:00:00Z".into(),
        _ => "6f1c2a4e-8b7d-4c3a-9e5f-0a1b2c3d4e5f".into(),
    }
}

/// Returns values for this schema, each with one thing varied somewhere in it.
pub fn variants(schema: &Value) -> Vec<Value> {
    let base = minimal(schema);
    let wrong_type = if base.is_boolean() { json!("yes") } else { json!(true) };
    let mut all = vec![base.clone(), wrong_type];
    match schema["type"].as_str() {
        Some("object") => all.extend(object_variants(schema, &base)),
        Some("array") => all.extend(array_variants(schema, &base[0])),
        Some("integer") => all.extend([json!(-1), json!(0), json!(1.5), json!(1i64 << 40)]),
        Some("string") => all.extend(string_variants(schema)),
        _ => {}
    }
    all
}

fn object_variants(schema: &Value, base: &Value) -> Vec<Value> {
    let mut all = vec![json!({})];
    let mut vary = |name: &str, field: &Value| {
        let mut object = if schema["maxProperties"] == 1 { json!({}) } else { base.clone() };
        for value in variants(field) {
            object[name] = value;
            all.push(object.clone());
        }
    };
    let fields = schema["properties"].as_object();
    if let Some(fields) = fields {
        for (name, field) in fields {
            vary(name, field);
        }
    }
    if let Some(map_value) = schema.get("additionalProperties") {
        vary("cpu", map_value);
    }

    let Some(fields) = fields else {
        return all;
    };
    let with_every_field = fields.iter().map(|(name, field)| (name, minimal(field))).collect();
    all.push(with_every_field);

    // A rule may be about two fields, where a third's fault would hide that it is missed.
    if schema["x-kubernetes-validations"].is_array() {
        for (index, (first_name, first)) in fields.iter().enumerate() {
            for (second_name, second) in fields.iter().take(index) {
                let mut object = base.clone();
                object[first_name] = minimal(first);
                object[second_name] = minimal(second);
                all.push(object);
            }
        }
    }
    all
}

fn array_variants(schema: &Value, item: &Value) -> Vec<Value> {
    let mut all = vec![json!([]), json!([item, item])];
    if let Some(max_items) = schema["maxItems"].as_u64() {
        all.push(json!(vec![item; max_items as usize + 1]));
    }
    if schema["items"]["type"] == "string" {
        all.push(json!(["192.0.2.1", "192.0.2.2"]));
    }
    for variant in variants(&schema["items"]) {
        all.push(json!([variant]));
    }
    all
}

fn string_variants(schema: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    if STRING_CONSTRAINTS.iter().any(|key| !schema[key].is_null()) {
        all.extend(TEXTS.map(Value::from));
    }
    if let Some(values) = schema["enum"].as_array() {
        all.extend(values.iter().cloned());
    }
    if let Some(max_length) = schema["maxLength"].as_u64() {
        all.push("a".repeat(max_length as usize + 1).into());
    }
    all
}

/// Writes a path with a dot after each step, so that one path can be a prefix of another.
pub fn dotted(path: &str) -> String {
    path.replace(['[', ']'], ".").replace("..", ".").trim_matches('.').to_owned() + "."
}
