//! Checks each request against `contract.json`, the part of IBM's API that the fake serves.
//!
//! In that file, a `*` is one segment of a path, and a name that ends in `!` is required.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use crate::http::Call;

const VPC_VERSION: &str = "2026-10-06";

static CONTRACT: LazyLock<Map<String, Value>> =
    LazyLock::new(|| serde_json::from_str(include_str!("contract.json")).unwrap());

/// Returns the names of all operations but the login and those of Object Storage.
pub fn operations() -> impl Iterator<Item = &'static str> {
    CONTRACT.keys().map(String::as_str)
}

/// Holds a request that keeps to the contract.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The operation's name in IBM's SDKs.
    pub operation: &'static str,
    /// The HTTP method, such as `GET`.
    pub method: String,
    /// The path's segments, decoded. The first names the service.
    pub path: Vec<String>,
    /// The query's parameters.
    pub query: BTreeMap<String, String>,
    /// The JSON body, or `null` when there is none.
    pub body: Value,
}

impl Request {
    /// Parses a call, or says how it breaks the contract.
    pub(super) fn parse(call: &Call) -> Result<Self, String> {
        let (path, query) = call.target.split_once('?').unwrap_or((&call.target, ""));
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy().into_owned();
        let path: Vec<_> = path.split('/').skip(1).map(decode).collect();
        let (operation, terms) = CONTRACT
            .iter()
            .find(|(_, terms)| matches_route(terms["route"].as_str().unwrap(), &call.method, &path))
            .ok_or("no such operation")?;

        let query: BTreeMap<_, _> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        check(&query_shape(terms, &path[0]), &json!(query), "query")?;
        let body = parse_body(&terms["body"], call)?;
        Ok(Self { operation, method: call.method.clone(), path, query, body })
    }
}

/// Returns whether a route such as `GET /vpc/v1/instances/*` is for this method and path.
fn matches_route(route: &str, method: &str, path: &[String]) -> bool {
    let (route_method, pattern) = route.split_once(" /").unwrap();
    route_method == method
        && pattern.split('/').count() == path.len()
        && pattern.split('/').zip(path).all(|(part, given)| part == "*" || part == given)
}

/// Returns the shape that an operation's query must have.
fn query_shape(terms: &Value, service: &str) -> Value {
    let mut shape = json!({});
    for name in terms["query"].as_str().unwrap_or_default().split_whitespace() {
        shape[name] = "string".into();
    }
    if service == "vpc" {
        shape["version!"] = VPC_VERSION.into();
        shape["generation!"] = "2".into();
    }
    shape
}

fn parse_body(shape: &Value, call: &Call) -> Result<Value, String> {
    if shape.is_null() && call.body.is_empty() {
        return Ok(Value::Null);
    }
    let media_type = match call.method.as_str() {
        "PATCH" => "application/merge-patch+json",
        _ => "application/json",
    };
    if call.headers.get("content-type").is_none_or(|given| given != media_type) {
        return Err(format!("the body is not {media_type}"));
    }
    let body = serde_json::from_str(&call.body).map_err(|error| error.to_string())?;
    check(shape, &body, "body")?;
    Ok(body)
}

/// Checks a value against a shape of the contract. `path` says where the value is, for an error.
fn check(shape: &Value, value: &Value, path: &str) -> Result<(), String> {
    let is_valid = match (shape, value) {
        (Value::Object(shapes), Value::Object(fields)) => {
            return check_fields(shapes, fields, path);
        }
        (Value::Array(item_shape), Value::Array(items)) => {
            return items.iter().try_for_each(|item| check(&item_shape[0], item, path));
        }
        (Value::String(word), _) => match word.as_str() {
            "by id" => return check(&json!({"id!": "string"}), value, path),
            "by name" => return check(&json!({"name!": "string"}), value, path),
            "name" => value.as_str().is_some_and(is_valid_name),
            "string" => value.is_string(),
            "integer" => value.is_u64(),
            "boolean" => value.is_boolean(),
            choices => choices.split('|').any(|choice| value == choice),
        },
        _ => false,
    };
    if is_valid { Ok(()) } else { Err(format!("{path} is not {shape}")) }
}

fn check_fields(
    shapes: &Map<String, Value>,
    fields: &Map<String, Value>,
    path: &str,
) -> Result<(), String> {
    for (key, value) in fields {
        let Some(shape) = shapes.get(key).or(shapes.get(&format!("{key}!"))) else {
            return Err(format!("{path}.{key} is unknown"));
        };
        check(shape, value, &format!("{path}.{key}"))?;
    }
    for required in shapes.keys().filter_map(|key| key.strip_suffix('!')) {
        if !fields.contains_key(required) {
            return Err(format!("{path}.{required} is missing"));
        }
    }
    Ok(())
}

fn is_valid_name(text: &str) -> bool {
    text.len() <= 63
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && !text.ends_with('-')
        && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
}
