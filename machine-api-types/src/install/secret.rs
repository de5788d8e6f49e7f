//! The Secret in which the etcd operator finds a node's fencing entry.

use std::collections::BTreeMap;
use std::fmt;

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use machine_api_support::text::non_empty;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{CertificateVerification, FencingCredential};
use crate::meta::v1::ObjectMeta;

const PREFIX: &str = "fencing-credentials-";
const NAMED_BY: &str = "openshift.io/fencing-credentials";

/// The Secret of one fencing entry. It serializes as a Secret, and `Debug` shows only its name.
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct FencingSecret(Secret);

impl FencingSecret {
    /// Where the etcd operator looks for them.
    pub const NAMESPACE: &str = "openshift-etcd";

    /// The Secret's name.
    pub fn name(&self) -> &str {
        self.0.metadata.name.as_deref().unwrap_or_default()
    }

    /// Whether a Secret of this name holds a fencing entry.
    pub fn is_name(name: &str) -> bool {
        name.starts_with(PREFIX)
    }

    /// The Secret, to send to an API server. Its `Debug` shows its data.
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
    /// The Secret that the etcd operator reads: named for the host, or else for a digest of the MAC
    /// address. `None` when the entry lacks a part, which validation refuses.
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
                name: Some(format!("{PREFIX}{node}")),
                namespace: Some(FencingSecret::NAMESPACE.to_owned()),
                annotations: Some(BTreeMap::from([(NAMED_BY.to_owned(), named_by.to_owned())])),
                ..ObjectMeta::default()
            },
            data: Some(data.map(|(key, text)| (key.to_owned(), ByteString(text.into()))).into()),
            ..Secret::default()
        }))
    }

    /// The entry in a Secret, or `None` if the Secret's name is not that of a fencing Secret. Its
    /// `hostName` is the end of that name, which is a digest where the node was named by MAC address.
    pub fn from_secret(secret: &Secret) -> Option<Self> {
        let node = secret.metadata.name.as_ref()?.strip_prefix(PREFIX)?;
        let text = |key: &str| {
            let plain =
                secret.string_data.as_ref().and_then(|data| data.get(key)).map(String::as_str);
            plain.or_else(|| str::from_utf8(&secret.data.as_ref()?.get(key)?.0).ok())
        };
        Some(Self {
            address: text("address").map(Into::into),
            username: text("username").map(Into::into),
            password: text("password").map(Into::into),
            certificate_verification: text("certificateVerification").map(Into::into),
            ..Self::default().with_host_name(node)
        })
    }
}

/// What a Secret is named for, where its node has no name.
pub(super) fn mac_digest(mac: [u8; 6]) -> String {
    hex::encode(Sha256::digest(hex::encode(mac)))
}
