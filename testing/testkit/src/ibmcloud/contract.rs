//! Holds each request to `contract.json`: the part of IBM's API that the fake serves.
//!
//! There a `*` is one segment of a path, and a name that ends in `!` is required.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use crate::http::Call;

const VPC_VERSION: &str = "2026-10-06";

static CONTRACT: LazyLock<Map<String, Value>> =
    LazyLock::new(|| serde_json::from_str(include_str!("contract.json")).unwrap());

/// The names of all operations but the login and Object Storage's.
pub fn operations() -> impl Iterator<Item = &'static str> {
    CONTRACT.keys().map(String::as_str)
}

/// A request that keeps to the contract.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// As IBM's SDKs name it.
    pub operation: &'static str,
    /// Such as `GET`.
    pub method: String,
    /// The path's segments, decoded. The first names the service.
    pub path: Vec<String>,
    /// The query's parameters.
    pub query: BTreeMap<String, String>,
    /// `null` when there is none.
    pub body: Value,
}

impl Request {
    pub(super) fn parse(call: &Call) -> Result<Self, String> {
        let (path, query) = call.target.split_once('?').unwrap_or((&call.target, ""));
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy().into_owned();
        let path: Vec<_> = path.split('/').skip(1).map(decode).collect();
        let fits = |route: &str| {
            let (method, pattern) = route.split_once(" /").unwrap();
            method == call.method
                && pattern.split('/').count() == path.len()
                && pattern
                    .split('/')
                    .zip(&path)
                    .all(|(wanted, given)| wanted == "*" || wanted == given)
        };
        let (operation, terms) = CONTRACT
            .iter()
            .find(|(_, terms)| fits(terms["route"].as_str().unwrap()))
            .ok_or("no such operation")?;

        let query: BTreeMap<_, _> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let mut allowed: Map<_, _> =
            (terms["query"].as_str().unwrap_or_default().split_whitespace())
                .map(|name| (name.to_owned(), "string".into()))
                .collect();
        if path[0] == "vpc" {
            allowed.insert("version!".into(), VPC_VERSION.into());
            allowed.insert("generation!".into(), "2".into());
        }
        check(&allowed.into(), &json!(query), "query")?;

        let mut body = Value::Null;
        if !terms["body"].is_null() || !call.body.is_empty() {
            let media = if call.method == "PATCH" {
                "application/merge-patch+json"
            } else {
                "application/json"
            };
            if call.headers.get("content-type").is_none_or(|given| given != media) {
                return Err(format!("the body is not {media}"));
            }
            body = serde_json::from_str(&call.body).map_err(|error| error.to_string())?;
            check(&terms["body"], &body, "body")?;
        }
        Ok(Self { operation, method: call.method.clone(), path, query, body })
    }
}

fn check(shape: &Value, value: &Value, at: &str) -> Result<(), String> {
    let fits = match (shape, value) {
        (Value::Object(fields), Value::Object(given)) => {
            for (key, value) in given {
                let shape = fields.get(key).or(fields.get(&format!("{key}!")));
                check(
                    shape.ok_or(format!("{at}.{key} is unknown"))?,
                    value,
                    &format!("{at}.{key}"),
                )?;
            }
            let mut required = fields.keys().filter_map(|key| key.strip_suffix('!'));
            return required
                .find(|key| !given.contains_key(*key))
                .map_or(Ok(()), |key| Err(format!("{at}.{key} is missing")));
        }
        (Value::Array(item), Value::Array(given)) => {
            return given.iter().try_for_each(|value| check(&item[0], value, at));
        }
        (Value::String(word), _) => match word.as_str() {
            "by id" => return check(&json!({"id!": "string"}), value, at),
            "by name" => return check(&json!({"name!": "string"}), value, at),
            "name" => value.as_str().is_some_and(is_name),
            "string" => value.is_string(),
            "integer" => value.is_u64(),
            "boolean" => value.is_boolean(),
            choices => choices.split('|').any(|choice| value == choice),
        },
        _ => false,
    };
    if fits { Ok(()) } else { Err(format!("{at} is not {shape}")) }
}

fn is_name(text: &str) -> bool {
    text.len() <= 63
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && !text.ends_with('-')
        && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
}
