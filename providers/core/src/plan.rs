//! The cloud calls that would create an object's resources.

use std::fmt;

use machine_api_support::text::printable;
use serde::Serialize;
use serde_json::Value;

/// The calls that create an object's resources from nothing, worked out offline.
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
    /// What is worth knowing before they are made.
    pub notes: Vec<String>,
}

/// One cloud call.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The cloud's name for the service, such as `ec2`.
    pub service: String,
    /// The cloud's name for the call, such as `RunInstances`.
    pub operation: String,
    /// What the call is for.
    pub purpose: String,
    /// The parameters, under the cloud's own names.
    pub request: Value,
}

impl Plan {
    /// A plan with no steps yet.
    pub fn new(kind: impl Into<String>, name: impl Into<String>) -> Self {
        Self { kind: kind.into(), name: name.into(), steps: Vec::new(), notes: Vec::new() }
    }

    /// Adds a step.
    pub fn push(&mut self, service: &str, operation: &str, purpose: &str, request: Value) {
        let [service, operation, purpose] = [service, operation, purpose].map(str::to_owned);
        self.steps.push(Step { service, operation, purpose, request });
    }

    /// Stands for a value in the reply to the step that was added last.
    pub fn reply(&self, value: &str) -> String {
        format!("<step {}: {value}>", self.steps.len())
    }

    /// The first step that makes this call.
    pub fn step(&self, operation: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.operation == operation)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.kind, printable(&self.name))?;
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number:>3}. {} {}: {}", step.service, step.operation, step.purpose)?;
            write_outline(f, &step.request, 7, false)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "  note: {}", printable(note)))
    }
}

/// Writes a request as an indented outline, with what is short on one line.
fn write_outline(
    f: &mut fmt::Formatter<'_>,
    value: &Value,
    indent: usize,
    is_item: bool,
) -> fmt::Result {
    for (position, (key, value)) in value.as_object().into_iter().flatten().enumerate() {
        let mark = if is_item && position == 0 { "- " } else { "" };
        write!(f, "{mark:>indent$}{}:", printable(key))?;
        match (one_line(value), value) {
            (Some(line), _) => writeln!(f, " {line}")?,
            (None, Value::Array(items)) => {
                writeln!(f)?;
                for item in items {
                    match one_line(item) {
                        Some(line) => writeln!(f, "{:indent$}- {line}", "")?,
                        None => write_outline(f, item, indent + 2, true)?,
                    }
                }
            }
            (None, _) => {
                writeln!(f)?;
                write_outline(f, value, indent + 2, false)?;
            }
        }
    }
    Ok(())
}

fn one_line(value: &Value) -> Option<String> {
    const MOST_ENTRIES: usize = 2;
    Some(match value {
        Value::String(text) if !text.is_empty() => printable(text).into_owned(),
        Value::Array(items) if items.iter().any(Value::is_object) => return None,
        Value::Array(items) => {
            format!("[{}]", items.iter().map(one_line).collect::<Option<Vec<_>>>()?.join(", "))
        }
        Value::Object(entries) if entries.len() > MOST_ENTRIES => return None,
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| {
                Some(format!("{}: {}", printable(key), one_line(value)?))
            };
            format!("{{{}}}", entries.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
        }
        scalar => scalar.to_string(),
    })
}
