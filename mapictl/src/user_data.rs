//! Finds what a machine boots with.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api::manifest::{Document, ReadError};
use machine_api::provider::UserData;
use machine_api::types::{Object, RunsInCloud, SecretName};
use serde_json::{Value, json};

const KEY: &str = "userData";

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("Secret {0} has no {KEY}, in data or in stringData; add it")]
    MissingKey(String),
    #[error("data.{KEY} of Secret {0} is not base64; encode it, or move it to stringData")]
    NotBase64(String),
}

/// The user data of the Secrets among the inputs, by namespace and name.
#[derive(Default)]
pub(crate) struct Secrets(HashMap<(Option<String>, String), Value>);

impl Secrets {
    pub(crate) fn collect(&mut self, document: &Document) -> Result<(), ReadError> {
        if let (Some("v1"), Some("Secret"), Some(name)) =
            (document.api_version(), document.kind(), document.name())
        {
            let secret = document.try_to_json()?;
            let kept = json!({
                "data": {KEY: secret["data"][KEY].as_str()},
                "stringData": {KEY: secret["stringData"][KEY].as_str()},
            });
            self.0.insert((document.namespace().map(str::to_owned), name.to_owned()), kept);
        }
        Ok(())
    }

    /// From the machine's Secret in the namespace that it is meant in, or else from one that names no namespace.
    pub(crate) fn user_data(&self, machine: &Object) -> Result<Option<UserData>, Error> {
        let Some(wanted) = secret_of(machine) else { return Ok(None) };
        let namespace = wanted.namespace.or(machine.metadata().namespace.clone());
        let name = wanted.name.as_str();
        let find = |namespace| self.0.get(&(namespace, name.to_owned()));
        let Some(secret) = find(namespace).or_else(|| find(None)) else {
            return Ok(None);
        };
        if let Some(text) = secret["stringData"][KEY].as_str() {
            return Ok(Some(text.into()));
        }
        let encoded = secret["data"][KEY].as_str().ok_or_else(|| Error::MissingKey(name.into()))?;
        // The decoder's own error would quote a byte of the secret.
        let decoded = BASE64_STANDARD.decode(encoded.replace(['\r', '\n'], ""));
        decoded.map(|bytes| Some(bytes.into())).map_err(|_| Error::NotBase64(name.into()))
    }
}

/// Returns the Secret that an OpenShift Machine boots with.
pub(crate) fn secret_of(machine: &Object) -> Option<SecretName> {
    machine.cloud_access()?.user_data_secret
}
