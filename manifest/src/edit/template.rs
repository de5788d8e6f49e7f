//! Converts an object that has placeholders where its type has numbers or booleans.

use machine_api_types::conversion::{ConvertError, Converted, WarningKind, convert_to};
use machine_api_types::{FieldPath, Object, PathStep};
use serde_json::Value;

/// The most placeholders of one object that are followed. Each takes up to four conversions.
const MAX_PLACEHOLDERS: usize = 32;

/// Holds a placeholder whose field is carried over by the conversion.
struct Placeholder {
    text: Value,
    /// A value of the right type, which takes its place during the conversion.
    stand_in: Value,
    /// JSON pointers to its field in the source, and to each field that it becomes.
    source: String,
    targets: Vec<String>,
}

/// Converts an object of a clusterctl template, in which a number or a boolean may be a `${NAME}`.
///
/// [`convert_to`] drops such a value, since it has the wrong type. This function puts it in the
/// field that any real value would be copied to. If the result depends on the value in another way,
/// as `enablePortSecurity` does on `disablePortSecurity`, it is still dropped with a warning.
///
/// # Errors
///
/// Fails as [`convert_to`] does.
pub fn convert_template(
    source: Object,
    api_version: &str,
) -> Result<Converted<Object>, ConvertError> {
    let plain = convert_to(source.clone(), api_version)?;
    Ok(with_placeholders(&source, &plain, api_version).unwrap_or(plain))
}

/// Converts `source` again, with the placeholders that the `plain` conversion has dropped.
fn with_placeholders(
    source: &Object,
    plain: &Converted<Object>,
    to: &str,
) -> Option<Converted<Object>> {
    let mut dropped =
        plain.warnings.iter().filter(|it| it.kind() == WarningKind::Dropped).peekable();
    dropped.peek()?;
    let mut data = serde_json::to_value(source).ok()?;
    let convert = |data: &Value| convert_to(decode_like(source, data)?, to).ok();

    let is_placeholder = |value: &Value| value.as_str().is_some_and(|text| text.contains("${"));
    let fields: Vec<_> = dropped
        .map(|warning| pointer(warning.field()))
        .filter(|field| data.pointer(field).is_some_and(is_placeholder))
        .take(MAX_PLACEHOLDERS)
        .collect();
    let placeholders: Vec<_> =
        fields.into_iter().filter_map(|field| follow(&data, field, convert)).collect();
    if placeholders.is_empty() {
        return None;
    }

    for placeholder in &placeholders {
        *data.pointer_mut(&placeholder.source)? = placeholder.stand_in.clone();
    }
    let mut converted = convert(&data)?;
    let mut result = serde_json::to_value(&converted.object).ok()?;
    for Placeholder { text, stand_in, targets, .. } in &placeholders {
        for target in targets {
            *result.pointer_mut(target).filter(|value| *value == stand_in)? = text.clone();
        }
    }
    converted.object = decode_like(&converted.object, &result)?;
    Some(converted)
}

/// Finds where the value of `field` goes, by converting `data` with two different values there.
fn follow(
    data: &Value,
    field: String,
    convert: impl Fn(&Value) -> Option<Converted<Object>>,
) -> Option<Placeholder> {
    let result_with = |value: &Value| {
        let mut data = data.clone();
        *data.pointer_mut(&field)? = value.clone();
        serde_json::to_value(convert(&data)?.object).ok()
    };
    let stand_ins: [[Value; 2]; 2] = [[1.into(), 2.into()], [true.into(), false.into()]];
    for values in stand_ins {
        let results = [&result_with(&values[0])?, &result_with(&values[1])?];
        let mut targets = Vec::new();
        if differ_only_by(results, &values, "", &mut targets) && !targets.is_empty() {
            let [stand_in, _] = values;
            let text = data.pointer(&field)?.clone();
            return Some(Placeholder { text, stand_in, source: field, targets });
        }
    }
    None
}

/// Returns whether two results are the same except where each has its own one of `values`, and adds
/// those places to `targets`.
fn differ_only_by(
    results: [&Value; 2],
    values: &[Value; 2],
    at: &str,
    targets: &mut Vec<String>,
) -> bool {
    match results {
        [a, b] if a == b => true,
        [Value::Object(a), Value::Object(b)] if a.len() == b.len() => a.iter().all(|(key, a)| {
            let at = format!("{at}/{}", escape(key));
            b.get(key).is_some_and(|b| differ_only_by([a, b], values, &at, targets))
        }),
        [Value::Array(a), Value::Array(b)] if a.len() == b.len() => {
            let mut items = a.iter().zip(b).enumerate();
            items.all(|(index, (a, b))| {
                differ_only_by([a, b], values, &format!("{at}/{index}"), targets)
            })
        }
        _ => {
            targets.push(at.to_owned());
            results == values.each_ref()
        }
    }
}

/// Decodes `data` as the type that `like` has.
fn decode_like(like: &Object, data: &Value) -> Option<Object> {
    Object::decode_as(like.api_version(), like.kind(), data).ok()?
}

fn pointer(field: &FieldPath) -> String {
    let step = |step: &PathStep| match step {
        PathStep::Field(name) | PathStep::Key(name) => format!("/{}", escape(name)),
        PathStep::Index(index) => format!("/{index}"),
    };
    field.steps().iter().map(step).collect()
}

fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
