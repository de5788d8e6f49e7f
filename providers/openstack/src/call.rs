//! Describes one request to OpenStack as data, which a plan shows and the provider sends.

use machine_api_provider::Plan;
use serde_json::{Map, Value};

use crate::json::without_nulls;

/// Nova's microversion 2.52, which calls use unless they need another. It dates from 2017, and is
/// the first that takes tags on a new server.
pub(crate) const BASE_MICROVERSION: u8 = 52;

/// A placeholder in a query for the project of the credentials, which only the provider knows.
pub(crate) const OWN_PROJECT: &str = "<the project of the credentials>";

/// Names one of the OpenStack services that the provider calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Service {
    /// Nova.
    Compute,
    /// Neutron.
    Network,
    /// Glance.
    Image,
    /// Cinder.
    BlockStorage,
}

impl Service {
    /// Returns the service's type in Keystone's catalog.
    pub(crate) fn type_name(self) -> &'static str {
        match self {
            Self::Compute => "compute",
            Self::Network => "network",
            Self::Image => "image",
            Self::BlockStorage => "block-storage",
        }
    }

    /// Returns a call that lists the resources at `path`. The reply has them under `key`.
    pub(crate) fn list(self, path: &str, key: &'static str) -> Call {
        Call { reply: Reply::List(key), ..self.call(Verb::Get, path) }
    }

    /// Returns a call that gets one resource. The reply has it under `key`. An empty `key` means
    /// that the whole reply is the resource, as with Glance.
    pub(crate) fn get(self, path: &str, id: &str, key: &'static str) -> Call {
        Call { reply: Reply::One(key), ..self.call(Verb::Get, path).join(id) }
    }

    /// Returns a call that creates one resource. The request and the reply have it under `key`.
    pub(crate) fn create(self, path: &str, key: &'static str, fields: Value) -> Call {
        let body = Value::from_iter([(key, without_nulls(fields))]);
        Call { body: Some(body), reply: Reply::One(key), ..self.call(Verb::Post, path) }
    }

    /// Returns a call that updates one resource.
    pub(crate) fn update(self, path: &str, id: &str, body: Value) -> Call {
        Call { body: Some(body), ..self.call(Verb::Put, path).join(id) }
    }

    /// Returns a call that deletes one resource.
    pub(crate) fn delete(self, path: &str, id: &str) -> Call {
        self.call(Verb::Delete, path).join(id)
    }

    /// Returns a call that gets the document which lists the service's microversions.
    pub(crate) fn version_document(self) -> Call {
        Call { path: Vec::new(), ..self.call(Verb::Get, "") }
    }

    fn call(self, method: Verb, path: &str) -> Call {
        Call {
            service: self,
            method,
            path: path.split('/').map(str::to_owned).collect(),
            query: Vec::new(),
            body: None,
            reply: Reply::Nothing,
            microversion: BASE_MICROVERSION,
        }
    }
}

/// Names an HTTP method.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verb {
    Get,
    Post,
    Put,
    Delete,
}

/// Says what a successful reply holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reply {
    /// A list of resources, under this key.
    List(&'static str),
    /// One resource, under this key.
    One(&'static str),
    /// No resource.
    Nothing,
}

/// Describes one request. It has no `Debug`, because its body may hold user data.
#[derive(Clone, PartialEq)]
pub(crate) struct Call {
    pub(crate) service: Service,
    pub(crate) method: Verb,
    /// The segments of the path. Each is escaped on its own, so a name cannot change the path.
    pub(crate) path: Vec<String>,
    pub(crate) query: Vec<(&'static str, String)>,
    pub(crate) body: Option<Value>,
    pub(crate) reply: Reply,
    /// The part of Nova's microversion after the `2.`. Other services do not use it.
    pub(crate) microversion: u8,
}

impl Call {
    /// Adds a segment to the path.
    pub(crate) fn join(mut self, segment: &str) -> Self {
        self.path.push(segment.to_owned());
        self
    }

    /// Adds the query parameter `name` once for each value that is not empty.
    pub(crate) fn with_query(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        for value in values {
            let value = value.to_string();
            if !value.is_empty() {
                self.query.push((name, value));
            }
        }
        self
    }

    /// Returns the body, or null if the call has none.
    pub(crate) fn body_or_null(&self) -> &Value {
        self.body.as_ref().unwrap_or(&Value::Null)
    }

    /// Returns the method and path as the API references write them, such as `POST /ports`.
    pub(crate) fn operation(&self) -> String {
        let method = match self.method {
            Verb::Get => "GET",
            Verb::Post => "POST",
            Verb::Put => "PUT",
            Verb::Delete => "DELETE",
        };
        format!("{method} /{}", self.path.join("/"))
    }

    /// Returns the call's name in error messages, such as `network POST /ports`.
    pub(crate) fn name(&self) -> String {
        format!("{} {}", self.service.type_name(), self.operation())
    }

    /// Appends the call to a plan, as a step with this purpose.
    pub(crate) fn add_to(&self, plan: &mut Plan, purpose: &str) {
        let request = match &self.body {
            Some(body) => body.clone(),
            None => self.query_as_json(),
        };
        plan.push(self.service.type_name(), &self.operation(), purpose, request);
    }

    /// Returns the query as an object, in which a repeated parameter is a list.
    fn query_as_json(&self) -> Value {
        let mut parameters = Map::new();
        for (name, value) in &self.query {
            let value = Value::from(value.as_str());
            match parameters.get_mut(*name) {
                None => {
                    parameters.insert((*name).to_owned(), value);
                }
                Some(Value::Array(values)) => values.push(value),
                Some(first) => *first = Value::Array(vec![first.take(), value]),
            }
        }
        parameters.into()
    }
}
