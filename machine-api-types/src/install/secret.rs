//! The Secret in which the etcd operator finds a node's fencing entry.

use std::collections::BTreeMap;
use std::fmt;

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use machine_api_support::text::non_empty;
use serde::Serialize;

use super::fencing::{CertificateVerification, FencingCredential};
use super::mac::mac_digest;
use crate::meta::v1::ObjectMeta;

/// The start of every fencing Secret's name.
const NAME_PREFIX: &str = "fencing-credentials-";
/// The annotation that says whether the name ends in a host name or a MAC address's digest.
const NAMED_BY_ANNOTATION: &str = "openshift.io/fencing-credentials";

/// Holds the Secret of one fencing entry. It serializes as a Secret, and `Debug` shows only its
/// name.
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct FencingSecret(Secret);

impl FencingSecret {
    /// The namespace in which the etcd operator looks for fencing Secrets.
    pub const NAMESPACE: &str = "openshift-etcd";

    /// Returns the Secret's name.
    pub fn name(&self) -> &str {
        // `to_secret`, the only constructor, always sets a name.
        self.0.metadata.name.as_deref().unwrap_or_default()
    }

    /// Returns whether a Secret of this name holds a fencing entry.
    pub fn is_name(name: &str) -> bool {
        name.starts_with(NAME_PREFIX)
    }

    /// Returns the Secret, to send to an API server. Its `Debug` shows its data.
    pub fn into_inner(self) -> Secret {
        self.0
    }
}

impl fmt::Debug for FencingSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FencingSecret").field("name", &self.name()).finish_non_exhaustive()
    }
}

impl FencingCredential {
    /// Returns the Secret that the etcd operator reads. It is named for the host, or else for a
    /// digest of the MAC address.
    ///
    /// Returns `None` if the entry lacks a required field, which validation refuses.
    pub fn to_secret(&self) -> Option<FencingSecret> {
        let (node, named_by) = match non_empty(&self.host_name) {
            Some(name) => (name.to_owned(), "hostname"),
            None => (mac_digest(self.mac()?), "mac-address"),
        };
        // The operator refuses a Secret that leaves this to its default.
        let verification = if self.verifies_certificate() {
            CertificateVerification::Enabled
        } else {
            CertificateVerification::Disabled
        };
        let data = [
            ("address", self.address.as_ref()?.expose()),
            ("username", self.username.as_ref()?),
            ("password", self.password.as_ref()?.expose()),
            ("certificateVerification", verification.as_str()),
        ];
        Some(FencingSecret(Secret {
            metadata: ObjectMeta {
                name: Some(format!("{NAME_PREFIX}{node}")),
                namespace: Some(FencingSecret::NAMESPACE.to_owned()),
                annotations: Some(BTreeMap::from([(
                    NAMED_BY_ANNOTATION.to_owned(),
                    named_by.to_owned(),
                )])),
                ..ObjectMeta::default()
            },
            data: Some(data.map(|(key, text)| (key.to_owned(), ByteString(text.into()))).into()),
            ..Secret::default()
        }))
    }

    /// Returns the entry in a Secret, or `None` if the Secret's name is not that of a fencing
    /// Secret. Its `hostName` is the end of that name, which is a digest where the node was named
    /// by MAC address.
    pub fn from_secret(secret: &Secret) -> Option<Self> {
        let node = secret.metadata.name.as_ref()?.strip_prefix(NAME_PREFIX)?;
        let text = |key: &str| secret_value(secret, key);
        Some(Self {
            address: text("address").map(Into::into),
            username: text("username").map(Into::into),
            password: text("password").map(Into::into),
            certificate_verification: text("certificateVerification").map(Into::into),
            ..Self::default().with_host_name(node)
        })
    }
}

/// Returns the value of `key` from a Secret's `stringData`, or else from its `data`.
fn secret_value<'a>(secret: &'a Secret, key: &str) -> Option<&'a str> {
    if let Some(string_data) = &secret.string_data
        && let Some(text) = string_data.get(key)
    {
        return Some(text);
    }
    let ByteString(bytes) = secret.data.as_ref()?.get(key)?;
    str::from_utf8(bytes).ok()
}
