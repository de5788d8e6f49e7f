//! One request, which a plan shows and the client sends.

use machine_api_provider::Plan;
use serde_json::{Map, Value};

use crate::operations::Operation;

/// It has no `Debug`, since a body may hold user data.
#[derive(Clone, PartialEq)]
pub(crate) struct Call {
    pub(crate) operation: &'static Operation,
    /// What the path names goes there, and the rest into the query.
    pub(crate) parameters: Map<String, Value>,
    pub(crate) body: Option<Value>,
}

impl Operation {
    pub(crate) fn call(&'static self) -> Call {
        Call { operation: self, parameters: Map::new(), body: None }
    }

    pub(crate) fn with(&'static self, name: &str, value: impl Into<Value>) -> Call {
        self.call().with(name, value)
    }

    pub(crate) fn body(&'static self, body: Value) -> Call {
        self.call().body(body)
    }
}

impl Call {
    pub(crate) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.to_owned(), value.into());
        self
    }

    pub(crate) fn body(self, body: Value) -> Self {
        Self { body: Some(body), ..self }
    }

    /// A `null` stands for a value of a resource that does not exist yet.
    pub(crate) fn can_be_sent(&self) -> bool {
        fn has_null(value: &Value) -> bool {
            match value {
                Value::Array(items) => items.iter().any(has_null),
                Value::Object(entries) => entries.values().any(has_null),
                other => other.is_null(),
            }
        }
        !self.parameters.values().chain(&self.body).any(has_null)
    }

    /// Adds it to `plan`, and stands for the ID in its reply.
    pub(crate) fn add_to(self, plan: &mut Plan, purpose: &str) -> String {
        let mut request = self.parameters;
        if let Some(Value::Object(body)) = self.body {
            request.extend(body);
        }
        plan.push(self.operation.service.as_str(), self.operation.name, purpose, request.into());
        plan.reply("id")
    }
}
