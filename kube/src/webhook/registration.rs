//! How an API server is told of the webhooks.

use machine_api_types::internal::KindInfo;
use machine_api_types::k8s_openapi::ByteString;
use machine_api_types::k8s_openapi::api::admissionregistration::v1::{
    MutatingWebhookConfiguration, ValidatingWebhookConfiguration,
};
use serde_json::{Value, json};

use super::{Webhook, typed};
use crate::Kind;

/// Where an API server reaches the webhooks. The default is port 443 of the Service
/// `machine-api-webhook` in the namespace `machine-api`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WebhookAddress {
    place: Place,
    ca_bundle: Option<Vec<u8>>,
    fails_open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Place {
    Service { namespace: String, name: String },
    Url(String),
}

impl Default for WebhookAddress {
    fn default() -> Self {
        Self::service("machine-api", "machine-api-webhook")
    }
}

impl WebhookAddress {
    /// Port 443 of a Service in the cluster.
    pub fn service(namespace: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            place: Place::Service { namespace: namespace.into(), name: name.into() },
            ca_bundle: None,
            fails_open: false,
        }
    }

    /// A server outside the cluster, such as `https://192.0.2.7:9443`.
    pub fn url(url: impl Into<String>) -> Self {
        Self { place: Place::Url(url.into()), ca_bundle: None, fails_open: false }
    }

    /// Sets the certificates, in PEM, by which the API server trusts the webhooks.
    #[must_use]
    pub fn with_ca_bundle(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.ca_bundle = Some(pem.into());
        self
    }

    /// Sets whether the API server admits objects unchecked while the admission webhooks are down.
    ///
    /// It does not by default. Turn this on where the webhooks run on machines that they admit: no
    /// Machine could otherwise be made to give their Pod a node. OpenShift's own webhooks fail open.
    #[must_use]
    pub fn with_fail_open(mut self, fails_open: bool) -> Self {
        self.fails_open = fails_open;
        self
    }

    /// Registers [`Webhook::mutate`] for these kinds.
    pub fn mutating(&self, kinds: &[Kind]) -> MutatingWebhookConfiguration {
        self.configuration(Webhook::MUTATE_PATH, kinds.iter().map(|kind| rule(*kind, false)))
    }

    /// Registers [`Webhook::validate`] for these kinds, and for the status of those that are about
    /// their status.
    pub fn validating(&self, kinds: &[Kind]) -> ValidatingWebhookConfiguration {
        let rules = kinds.iter().map(|kind| rule(*kind, KindInfo::of(*kind).status_is_checked));
        self.configuration(Webhook::VALIDATE_PATH, rules)
    }

    fn configuration<T: serde::de::DeserializeOwned + Default>(
        &self,
        path: &str,
        rules: impl Iterator<Item = Value>,
    ) -> T {
        let webhook = json!({
            "name": format!("{}.machine-api.rs", path.trim_start_matches('/')),
            "clientConfig": self.client_config(path),
            "rules": rules.collect::<Value>(),
            "admissionReviewVersions": ["v1"],
            "failurePolicy": if self.fails_open { "Ignore" } else { "Fail" },
            "sideEffects": "None",
        });
        typed(json!({"metadata": {"name": "machine-api-rs"}, "webhooks": [webhook]}))
    }

    pub(crate) fn client_config(&self, path: &str) -> Value {
        let mut config = match &self.place {
            Place::Service { namespace, name } => {
                json!({"service": {"namespace": namespace, "name": name, "path": path}})
            }
            Place::Url(url) => json!({"url": format!("{}{path}", url.trim_end_matches('/'))}),
        };
        config["caBundle"] = json!(self.ca_bundle.clone().map(ByteString));
        config
    }
}

fn rule(kind: Kind, with_status: bool) -> Value {
    let kind = KindInfo::of(kind);
    let status = with_status.then(|| format!("{}/status", kind.plural));
    json!({
        "apiGroups": [kind.group],
        "apiVersions": kind.versions.iter().map(|version| version.name()).collect::<Value>(),
        "resources": std::iter::once(kind.plural.to_owned()).chain(status).collect::<Value>(),
        "operations": ["CREATE", "UPDATE"],
    })
}
