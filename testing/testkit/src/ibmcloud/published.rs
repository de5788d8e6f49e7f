//! Holds each request to the contract extracted from IBM's SDKs, where `shared/` has it.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;

use super::Request;

static SERVICES: LazyLock<Value> = LazyLock::new(|| {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/facts/ibm-vpc-contract.json");
    let text = std::fs::read_to_string(path).unwrap_or("{}".into());
    serde_json::from_str::<Value>(&text).unwrap()["services"].take()
});

/// `None` when that contract is missing, or does not have the operation.
pub fn check_published(request: &Request) -> Option<Result<(), String>> {
    let mut services = SERVICES.as_object()?.values();
    let (terms, schemas) = services.find_map(|service| {
        Some((service["operations"].get(request.operation)?, &service["schemas"]))
    })?;
    let pattern: Vec<_> = terms["path"].as_str()?.split('/').skip(1).collect();
    // The VPC service has its version in its base.
    let path = &request.path[if request.path[0] == "vpc" { 2 } else { 1 }..];
    let is_same_path = pattern.len() == path.len()
        && pattern
            .iter()
            .zip(path)
            .all(|(wanted, given)| wanted.starts_with('{') || wanted == given);
    if terms["method"] != request.method || !is_same_path {
        return Some(Err("the method or the path is not the published one".into()));
    }
    let as_typed = |(name, text): (&String, &String)| {
        let typed = match type_of(&terms["query"], name) {
            Some("integer" | "boolean") => serde_json::from_str(text).ok(),
            _ => None,
        };
        (name.clone(), typed.unwrap_or(Value::from(text.as_str())))
    };
    let query = Value::Object(request.query.iter().map(as_typed).collect());
    Some(fits(schemas, &terms["query"], &query).and_then(
        |()| match terms["body"]["schema"].as_str() {
            Some(name) => is_of_type(schemas, name, &request.body),
            None if request.body.is_null() && terms["body"].is_null() => Ok(()),
            None => fits(schemas, &terms["body"], &request.body),
        },
    ))
}

fn type_of<'a>(schema: &'a Value, field: &str) -> Option<&'a str> {
    schema["required"][field].as_str().or(schema["optional"][field].as_str())
}

fn is_of_type(schemas: &Value, name: &str, value: &Value) -> Result<(), String> {
    let is_right = match (name, name.strip_suffix("[]"), value) {
        (_, Some(item), Value::Array(items)) => {
            return items.iter().try_for_each(|one| is_of_type(schemas, item, one));
        }
        ("string" | "date-time", ..) => value.is_string(),
        ("integer", ..) => value.is_i64(),
        ("boolean", ..) => value.is_boolean(),
        ("any", ..) => true,
        _ => {
            return fits(schemas, schemas.get(name).ok_or(format!("{value} is no {name}"))?, value);
        }
    };
    if is_right { Ok(()) } else { Err(format!("{value} is no {name}")) }
}

fn fits(schemas: &Value, schema: &Value, value: &Value) -> Result<(), String> {
    if let Some(choices) = schema["oneOf"].as_array() {
        let mut results =
            choices.iter().map(|name| is_of_type(schemas, name.as_str().unwrap(), value));
        return results
            .find(Result::is_ok)
            .unwrap_or(Err(format!("{value} is none of {choices:?}")));
    }
    let given = value.as_object().ok_or(format!("{value} is no object"))?;
    for (field, value) in given {
        is_of_type(
            schemas,
            type_of(schema, field).ok_or(format!("{field} is not published"))?,
            value,
        )?;
        if schema["enum"][field].as_array().is_some_and(|allowed| !allowed.contains(value)) {
            return Err(format!("{field} cannot be {value}"));
        }
    }
    let mut required = schema["required"].as_object().into_iter().flatten();
    required
        .find(|(field, _)| !given.contains_key(*field))
        .map_or(Ok(()), |(field, _)| Err(format!("{field} is missing")))
}
