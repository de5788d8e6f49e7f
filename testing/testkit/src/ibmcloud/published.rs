//! Checks each request against the contract extracted from IBM's SDKs, where `shared/` has it.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::contract::Request;

/// The contract of each service, or `null` if the file is missing.
static SERVICES: LazyLock<Value> = LazyLock::new(|| {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/facts/ibm-vpc-contract.json");
    let Ok(text) = std::fs::read_to_string(path) else { return Value::Null };
    serde_json::from_str::<Value>(&text).unwrap()["services"].take()
});

/// Checks a request against IBM's published contract.
///
/// Returns `None` when that contract is missing, or does not have the operation.
pub fn check_published(request: &Request) -> Option<Result<(), String>> {
    for service in SERVICES.as_object()?.values() {
        if let Some(operation) = service["operations"].get(request.operation) {
            let path_pattern = operation["path"].as_str()?;
            if operation["method"] != request.method || !matches_path(path_pattern, request) {
                return Some(Err("the method or the path is not the published one".into()));
            }
            return Some(check_query_and_body(&service["schemas"], operation, request));
        }
    }
    None
}

fn matches_path(pattern: &str, request: &Request) -> bool {
    let expected: Vec<_> = pattern.split('/').skip(1).collect();
    // The pattern leaves out the fake's prefix. The VPC service has its version in that too.
    let prefix_length = if request.path[0] == "vpc" { 2 } else { 1 };
    let actual = &request.path[prefix_length..];
    expected.len() == actual.len()
        && expected.iter().zip(actual).all(|(part, given)| part.starts_with('{') || part == given)
}

fn check_query_and_body(
    schemas: &Value,
    operation: &Value,
    request: &Request,
) -> Result<(), String> {
    let mut query = Map::new();
    for (name, text) in &request.query {
        let mut value = Value::from(text.as_str());
        if matches!(field_type(&operation["query"], name), Some("integer" | "boolean"))
            && let Ok(parsed) = serde_json::from_str(text)
        {
            value = parsed;
        }
        query.insert(name.clone(), value);
    }
    check_schema(schemas, &operation["query"], &query.into())?;

    let body_schema = &operation["body"];
    match body_schema["schema"].as_str() {
        Some(type_name) => check_type(schemas, type_name, &request.body),
        None if request.body.is_null() && body_schema.is_null() => Ok(()),
        None => check_schema(schemas, body_schema, &request.body),
    }
}

fn field_type<'a>(schema: &'a Value, field: &str) -> Option<&'a str> {
    schema["required"][field].as_str().or(schema["optional"][field].as_str())
}

/// Checks a value against a type: a scalar, a list such as `string[]`, or one of `schemas`.
fn check_type(schemas: &Value, type_name: &str, value: &Value) -> Result<(), String> {
    if let Some(item_type) = type_name.strip_suffix("[]")
        && let Value::Array(items) = value
    {
        return items.iter().try_for_each(|item| check_type(schemas, item_type, item));
    }
    let is_valid = match type_name {
        "string" | "date-time" => value.is_string(),
        "integer" => value.is_i64(),
        "boolean" => value.is_boolean(),
        "any" => true,
        _ => match schemas.get(type_name) {
            Some(schema) => return check_schema(schemas, schema, value),
            None => false,
        },
    };
    if is_valid { Ok(()) } else { Err(format!("{value} is no {type_name}")) }
}

/// Checks a value against the schema of an object, or of a choice of types.
fn check_schema(schemas: &Value, schema: &Value, value: &Value) -> Result<(), String> {
    if let Some(choices) = schema["oneOf"].as_array() {
        for type_name in choices {
            if check_type(schemas, type_name.as_str().unwrap(), value).is_ok() {
                return Ok(());
            }
        }
        return Err(format!("{value} is none of {choices:?}"));
    }
    let fields = value.as_object().ok_or(format!("{value} is no object"))?;
    for (field, value) in fields {
        let type_name = field_type(schema, field).ok_or(format!("{field} is not published"))?;
        check_type(schemas, type_name, value)?;
        if schema["enum"][field].as_array().is_some_and(|allowed| !allowed.contains(value)) {
            return Err(format!("{field} cannot be {value}"));
        }
    }
    if let Some(required) = schema["required"].as_object()
        && let Some(field) = required.keys().find(|field| !fields.contains_key(*field))
    {
        return Err(format!("{field} is missing"));
    }
    Ok(())
}
