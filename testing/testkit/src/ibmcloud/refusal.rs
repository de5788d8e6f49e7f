//! Defines the fake's error replies.

use serde_json::{Value, json};

use crate::http::Reply;

/// Says why the fake refuses a request.
#[derive(Clone, Debug)]
pub(super) struct Refusal {
    status: u16,
    /// IBM's code for the error.
    code: &'static str,
    message: String,
}

impl Refusal {
    pub(super) fn new(status: u16, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }

    pub(super) fn bad_field(message: impl Into<String>) -> Self {
        Self::new(400, "bad_field", message)
    }

    pub(super) fn into_reply(self) -> Reply {
        let error = json!({"code": self.code, "message": self.message});
        json_reply(self.status, &json!({"errors": [error], "trace": "trace-1"}))
    }
}

pub(super) fn json_reply(status: u16, body: &Value) -> Reply {
    Reply::WithHeaders(status, vec!["Content-Type: application/json".into()], body.to_string())
}
