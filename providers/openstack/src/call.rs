//! One request to OpenStack, as data. A plan shows it, and the provider sends it.

use machine_api_provider::Plan;
use serde_json::{Map, Value};

/// Tags on a new server need this one, and it is from 2017.
pub(crate) const NOVA_BASE: u8 = 52;

/// Stands in a query for the project of the credentials, which only the provider knows.
pub(crate) const OWN_PROJECT: &str = "<the project of the credentials>";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Service {
    Compute,
    Network,
    Image,
    BlockStorage,
}

impl Service {
    /// Its type in Keystone's catalog.
    pub(crate) fn type_name(self) -> &'static str {
        match self {
            Self::Compute => "compute",
            Self::Network => "network",
            Self::Image => "image",
            Self::BlockStorage => "block-storage",
        }
    }

    /// Lists the resources at `path`, which the reply has under `key`.
    pub(crate) fn list(self, path: &str, key: &'static str) -> Call {
        Call { reply: Reply::List(key), ..self.call(Verb::Get, path) }
    }

    /// Gets one resource, which the reply has under `key`, or is if that is empty.
    pub(crate) fn get(self, path: &str, id: &str, key: &'static str) -> Call {
        Call { reply: Reply::One(key), ..self.call(Verb::Get, path).on(id) }
    }

    /// Creates one resource, which request and reply both have under `key`.
    pub(crate) fn create(self, path: &str, key: &'static str, fields: Value) -> Call {
        let body = Some(Value::from_iter([(key, without_nulls(fields))]));
        Call { body, reply: Reply::One(key), ..self.call(Verb::Post, path) }
    }

    pub(crate) fn update(self, path: &str, id: &str, body: Value) -> Call {
        Call { body: Some(body), ..self.call(Verb::Put, path).on(id) }
    }

    pub(crate) fn delete(self, path: &str, id: &str) -> Call {
        self.call(Verb::Delete, path).on(id)
    }

    /// Says which microversions there are.
    pub(crate) fn version_document(self) -> Call {
        Call { path: Vec::new(), ..self.call(Verb::Get, "") }
    }

    fn call(self, method: Verb, path: &str) -> Call {
        let path = path.split('/').map(str::to_owned).collect();
        Call {
            service: self,
            method,
            path,
            query: Vec::new(),
            body: None,
            reply: Reply::Nothing,
            nova_minor: NOVA_BASE,
        }
    }
}

/// An HTTP method.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verb {
    Get,
    Post,
    Put,
    Delete,
}

/// What a successful reply holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reply {
    List(&'static str),
    One(&'static str),
    Nothing,
}

/// It has no `Debug`, since its body may hold user data.
#[derive(Clone, PartialEq)]
pub(crate) struct Call {
    pub(crate) service: Service,
    pub(crate) method: Verb,
    /// Each segment is encoded alone, so a name cannot lead elsewhere.
    pub(crate) path: Vec<String>,
    pub(crate) query: Vec<(&'static str, String)>,
    pub(crate) body: Option<Value>,
    pub(crate) reply: Reply,
    /// For Nova, the microversion after the `2.`.
    pub(crate) nova_minor: u8,
}

impl Call {
    /// Adds a segment to the path.
    pub(crate) fn on(mut self, segment: &str) -> Self {
        self.path.push(segment.to_owned());
        self
    }

    /// Adds a query parameter for each value that is not empty.
    pub(crate) fn with(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let values = values.into_iter().map(|value| value.to_string());
        self.query.extend(values.filter(|value| !value.is_empty()).map(|value| (name, value)));
        self
    }

    /// As the API references write it, such as `POST /ports`.
    pub(crate) fn operation(&self) -> String {
        let method = match self.method {
            Verb::Get => "GET",
            Verb::Post => "POST",
            Verb::Put => "PUT",
            Verb::Delete => "DELETE",
        };
        format!("{method} /{}", self.path.join("/"))
    }

    pub(crate) fn add_to(&self, plan: &mut Plan, purpose: &str) {
        let request = self.body.clone().unwrap_or_else(|| self.query_as_json());
        plan.push(self.service.type_name(), &self.operation(), purpose, request);
    }

    /// A repeated parameter is a list.
    pub(crate) fn query_as_json(&self) -> Value {
        let mut all = Map::new();
        for (name, value) in &self.query {
            let value = Value::from(value.as_str());
            match all.entry(*name).or_insert(Value::Null) {
                Value::Array(values) => values.push(value),
                slot @ Value::Null => *slot = value,
                slot => *slot = vec![slot.take(), value].into(),
            }
        }
        all.into()
    }
}

/// An unset field is left out: OpenStack refuses most nulls.
pub(crate) fn without_nulls(mut fields: Value) -> Value {
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| !value.is_null());
    }
    fields
}
