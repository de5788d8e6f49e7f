//! Defines an HTTP reply that has been read in full.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::install::SecretText;
use reqwest::header::HeaderMap;
use serde::de::DeserializeOwned;

/// Holds a reply, whatever its status.
pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
    /// The secrets that the server was sent, and that its reply may repeat.
    pub(super) secrets: Vec<SecretText>,
}

impl Reply {
    pub(super) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Decodes the body as JSON. An empty body counts as `null`.
    pub(super) fn json<T: DeserializeOwned>(&self, operation: &str) -> Result<T, Error> {
        let body = if self.body.is_empty() { b"null" } else { self.body.as_slice() };
        // serde's error is dropped, since it could quote a secret.
        serde_json::from_slice(body).map_err(|_| bad_reply(operation, "is not as documented"))
    }
}

/// Returns the error for a reply that we cannot use. `problem` goes on from "the reply".
pub(super) fn bad_reply(operation: &str, problem: &str) -> Error {
    let message =
        format!("the reply to {operation} {problem}; check the service's endpoint, and try again");
    Error::new(ErrorKind::Transient, message)
}
