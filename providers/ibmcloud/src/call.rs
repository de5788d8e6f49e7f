//! Defines one API request, which a plan shows and the client sends.

use machine_api_provider::Plan;
use serde_json::{Map, Value};

use crate::operations::Operation;

/// Holds an operation with its parameters and its body.
///
/// It has no `Debug`, since a body may hold user data.
#[derive(Clone, PartialEq)]
pub(crate) struct Call {
    pub(crate) operation: &'static Operation,
    /// The parameters. Those that the operation's path names go there, and the rest in the query.
    pub(crate) parameters: Map<String, Value>,
    pub(crate) body: Option<Value>,
}

impl Operation {
    /// Starts a call of this operation, with no parameters and no body.
    pub(crate) fn call(&'static self) -> Call {
        Call { operation: self, parameters: Map::new(), body: None }
    }

    /// Starts a call of this operation with one parameter.
    pub(crate) fn with(&'static self, name: &str, value: impl Into<Value>) -> Call {
        self.call().with(name, value)
    }

    /// Starts a call of this operation with a JSON body.
    pub(crate) fn body(&'static self, body: Value) -> Call {
        self.call().body(body)
    }
}

impl Call {
    /// Sets a parameter of the path or of the query.
    pub(crate) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.to_owned(), value.into());
        self
    }

    /// Sets the JSON body.
    pub(crate) fn body(self, body: Value) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Returns whether every value of the call is known.
    ///
    /// A `null` stands for a value, such as an ID, of a resource that does not exist yet.
    pub(crate) fn can_be_sent(&self) -> bool {
        !self.parameters.values().any(contains_null)
            && !self.body.as_ref().is_some_and(contains_null)
    }

    /// Adds the call to `plan` as a step, and returns a placeholder for the ID in its reply.
    pub(crate) fn add_to(self, plan: &mut Plan, purpose: &str) -> String {
        let mut request = self.parameters;
        if let Some(Value::Object(body)) = self.body {
            request.extend(body);
        }
        plan.push(self.operation.service.as_str(), self.operation.name, purpose, request.into());
        plan.reply("id")
    }
}

fn contains_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(contains_null),
        Value::Object(entries) => entries.values().any(contains_null),
        other => other.is_null(),
    }
}
