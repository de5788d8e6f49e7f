//! Finds a machine's user data in the Secrets among the inputs.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api::manifest::{Document, ReadError};
use machine_api::provider::UserData;
use machine_api::types::{Object, RunsInCloud, SecretName};

/// The key of the user data in a Secret.
const KEY: &str = "userData";

/// Says why a machine's Secret gives no user data.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("Secret {0} has no {KEY}, in data or in stringData; add it")]
    MissingKey(String),
    #[error("data.{KEY} of Secret {0} is not base64; encode it, or move it to stringData")]
    NotBase64(String),
}

#[derive(PartialEq, Eq, Hash)]
struct SecretKey {
    namespace: Option<String>,
    name: String,
}

/// Holds the values of [`KEY`] in one Secret.
struct SecretValues {
    /// The value in `data`, which is in base64.
    data: Option<String>,
    /// The value in `stringData`, which wins.
    string_data: Option<String>,
}

/// Holds the user data of the Secrets among the inputs.
#[derive(Default)]
pub(crate) struct Secrets(HashMap<SecretKey, SecretValues>);

impl Secrets {
    /// Keeps the document's user data, if the document is a Secret.
    pub(crate) fn add(&mut self, document: &Document) -> Result<(), ReadError> {
        if document.api_version() != Some("v1") || document.kind() != Some("Secret") {
            return Ok(());
        }
        let Some(name) = document.name() else { return Ok(()) };
        let secret = document.try_to_json()?;
        let namespace = document.namespace().map(str::to_owned);
        let values = SecretValues {
            data: secret["data"][KEY].as_str().map(str::to_owned),
            string_data: secret["stringData"][KEY].as_str().map(str::to_owned),
        };
        self.0.insert(SecretKey { namespace, name: name.to_owned() }, values);
        Ok(())
    }

    /// Returns the machine's user data, if its Secret is among the inputs.
    ///
    /// If no Secret of that name is in the right namespace, one without a namespace is used.
    pub(crate) fn user_data(&self, machine: &Object) -> Result<Option<UserData>, Error> {
        let Some(wanted) = secret_of(machine) else { return Ok(None) };
        let namespace = wanted.namespace.or(machine.metadata().namespace.clone());
        let name = wanted.name;
        let find = |namespace| self.0.get(&SecretKey { namespace, name: name.clone() });
        let Some(secret) = find(namespace).or_else(|| find(None)) else { return Ok(None) };

        if let Some(text) = &secret.string_data {
            return Ok(Some(text.as_str().into()));
        }
        let Some(encoded) = &secret.data else { return Err(Error::MissingKey(name)) };
        match BASE64_STANDARD.decode(encoded.replace(['\r', '\n'], "")) {
            Ok(bytes) => Ok(Some(bytes.into())),
            // The decoder's own error would quote a byte of the secret.
            Err(_) => Err(Error::NotBase64(name)),
        }
    }
}

/// Returns the Secret that an OpenShift Machine boots with.
pub(crate) fn secret_of(machine: &Object) -> Option<SecretName> {
    machine.cloud_access()?.user_data_secret
}
