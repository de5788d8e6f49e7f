//! Defines [`Plan`], the list of cloud calls that would create an object's resources.

use std::fmt;

use machine_api_support::text::printable;
use serde::Serialize;
use serde_json::{Map, Value};

/// The column at which the parameters of a step begin.
const REQUEST_INDENT: usize = 7;

/// An object with more entries than this is written on several lines.
const MAX_INLINE_ENTRIES: usize = 2;

/// Lists the cloud calls that create an object's resources from nothing. It is worked out offline.
///
/// A value that only the cloud knows is shown as a reference to the step that finds it, such as
/// `<step 2: SubnetId>`. A plan holds no secret.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The object's kind.
    pub kind: String,
    /// The object's name.
    pub name: String,
    /// The calls, in order. The first is step 1.
    pub steps: Vec<Step>,
    /// Remarks for the user to read before the calls are made.
    pub notes: Vec<String>,
}

/// Describes one cloud call of a [`Plan`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The cloud's name for the service, such as `ec2`.
    pub service: String,
    /// The cloud's name for the call, such as `RunInstances`.
    pub operation: String,
    /// A short phrase that says what the call is for.
    pub purpose: String,
    /// The parameters, under the cloud's own names.
    pub request: Value,
}

impl Plan {
    /// Creates a plan with no steps, for the object of this kind and name.
    pub fn new(kind: impl Into<String>, name: impl Into<String>) -> Self {
        Self { kind: kind.into(), name: name.into(), steps: Vec::new(), notes: Vec::new() }
    }

    /// Adds a step at the end.
    pub fn push(&mut self, service: &str, operation: &str, purpose: &str, request: Value) {
        self.steps.push(Step {
            service: service.to_owned(),
            operation: operation.to_owned(),
            purpose: purpose.to_owned(),
            request,
        });
    }

    /// Returns a placeholder for a value in the reply to the last step: `<step 2: SubnetId>`, say.
    pub fn reply(&self, value: &str) -> String {
        format!("<step {}: {value}>", self.steps.len())
    }

    /// Returns the first step that calls `operation`.
    pub fn step(&self, operation: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.operation == operation)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.kind, printable(&self.name))?;
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number:>3}. {} {}: {}", step.service, step.operation, step.purpose)?;
            write_outline(f, &step.request, REQUEST_INDENT, false)?;
        }
        for note in &self.notes {
            writeln!(f, "  note: {}", printable(note))?;
        }
        Ok(())
    }
}

/// Writes the entries of a JSON object as an indented outline that looks like YAML.
fn write_outline(
    f: &mut fmt::Formatter<'_>,
    object: &Value,
    indent: usize,
    is_list_item: bool,
) -> fmt::Result {
    let Some(entries) = object.as_object() else { return Ok(()) };
    for (position, (key, value)) in entries.iter().enumerate() {
        let bullet = if is_list_item && position == 0 { "- " } else { "" };
        write!(f, "{bullet:>indent$}{}:", printable(key))?;
        if let Some(line) = inline(value) {
            writeln!(f, " {line}")?;
            continue;
        }
        writeln!(f)?;
        match value {
            Value::Array(items) => write_list(f, items, indent)?,
            _ => write_outline(f, value, indent + 2, false)?,
        }
    }
    Ok(())
}

fn write_list(f: &mut fmt::Formatter<'_>, items: &[Value], indent: usize) -> fmt::Result {
    for item in items {
        match inline(item) {
            Some(line) => writeln!(f, "{:indent$}- {line}", "")?,
            None => write_outline(f, item, indent + 2, true)?,
        }
    }
    Ok(())
}

/// Returns `value` written on one line, or `None` if it needs several.
fn inline(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(printable(text).into_owned()),
        Value::Array(items) => inline_list(items),
        Value::Object(entries) => inline_object(entries),
        scalar => Some(scalar.to_string()),
    }
}

fn inline_list(items: &[Value]) -> Option<String> {
    if items.iter().any(Value::is_object) {
        return None;
    }
    let mut parts = Vec::new();
    for item in items {
        parts.push(inline(item)?);
    }
    Some(format!("[{}]", parts.join(", ")))
}

fn inline_object(entries: &Map<String, Value>) -> Option<String> {
    if entries.len() > MAX_INLINE_ENTRIES {
        return None;
    }
    let mut parts = Vec::new();
    for (key, value) in entries {
        parts.push(format!("{}: {}", printable(key), inline(value)?));
    }
    Some(format!("{{{}}}", parts.join(", ")))
}
