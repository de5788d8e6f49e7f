//! Fills an OpenShift Template's default parameters into its objects, as `oc process` does.

use std::collections::HashMap;

use serde_json::Value;

use crate::limits::MAX_ALIAS_BYTES;
use crate::node::{Data, Node, sort_if_large};

/// Holds the parameters that have a default.
pub(crate) struct Parameters<'a> {
    defaults: HashMap<&'a str, String>,
    /// How many more bytes may be filled in. A default is copied to each use, as an alias is.
    budget: usize,
}

impl<'a> Parameters<'a> {
    /// Reads the `parameters` of a Template. Any other document has none.
    pub(crate) fn of(template: &'a Node) -> Self {
        let mut defaults = HashMap::new();
        for parameter in template.get("parameters").map(Node::items).unwrap_or_default() {
            let Some(name) = parameter.get_str("name") else { continue };
            let default = match parameter.get("value").map(|value| &value.data) {
                // An empty default stands for a value that the user is to give.
                Some(Data::String(text)) if !text.is_empty() => text.clone(),
                Some(Data::Number(number)) => number.to_string(),
                Some(Data::Bool(value)) => value.to_string(),
                _ => continue,
            };
            defaults.insert(name, default);
        }
        Self { defaults, budget: MAX_ALIAS_BYTES }
    }

    /// Fills in each key and string of `node`. A parameter with no default stays as it is written.
    pub(crate) fn fill(&mut self, node: &mut Node) {
        if self.defaults.is_empty() {
            return;
        }
        match &mut node.data {
            Data::String(text) => {
                if let Some(data) = self.typed_value(text) {
                    node.data = data;
                } else {
                    self.fill_text(text);
                }
            }
            Data::List(items) => {
                for item in items {
                    self.fill(item);
                }
            }
            Data::Map(entries) => {
                for entry in entries.iter_mut() {
                    self.fill_text(&mut entry.key);
                    self.fill(&mut entry.value);
                }
                sort_if_large(entries);
            }
            _ => {}
        }
    }

    /// Returns the value of a string that is just `${{NAME}}`, whose default is read as JSON.
    fn typed_value(&mut self, text: &str) -> Option<Data> {
        let default = self.use_default(text.strip_prefix("${{")?.strip_suffix("}}")?)?;
        match serde_json::from_str(default) {
            Ok(Value::Null) => Some(Data::Null),
            Ok(Value::Bool(value)) => Some(Data::Bool(value)),
            Ok(Value::Number(number)) => Some(Data::Number(number)),
            Ok(Value::String(text)) => Some(Data::String(text)),
            // The fields of a list or mapping would have no line, so it counts as unknown.
            Ok(Value::Array(_) | Value::Object(_)) => None,
            Err(_) => Some(Data::String(default.to_owned())),
        }
    }

    /// Replaces each `${NAME}` in `text`.
    fn fill_text(&mut self, text: &mut String) {
        let Some((start, rest)) = text.split_once("${") else { return };
        let mut filled = start.to_owned();
        for part in rest.split("${") {
            if let Some((name, after)) = part.split_once('}')
                && let Some(default) = self.use_default(name)
            {
                filled += default;
                filled += after;
            } else {
                filled += "${";
                filled += part;
            }
        }
        *text = filled;
    }

    /// Returns a parameter's default, unless it is a secret's or the budget is used up.
    fn use_default(&mut self, name: &str) -> Option<&str> {
        let default = self.defaults.get(name)?;
        // A finding may quote the value that it is about.
        if name.to_ascii_lowercase().contains("password") {
            return None;
        }
        self.budget = self.budget.checked_sub(default.len())?;
        Some(default)
    }
}

/// Returns whether `text` is one `${NAME}` and nothing else.
pub(crate) fn is_one_parameter(text: &str) -> bool {
    let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    name.is_some_and(|name| !name.contains(['{', '}']))
}
