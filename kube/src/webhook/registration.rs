//! Builds the manifests that tell an API server where the webhooks are, and when to call them.

use machine_api_types::Kind;
use machine_api_types::internal::KindInfo;
use machine_api_types::k8s_openapi::ByteString;
use machine_api_types::k8s_openapi::api::admissionregistration::v1::{
    MutatingWebhook, MutatingWebhookConfiguration, RuleWithOperations, ServiceReference,
    ValidatingWebhook, ValidatingWebhookConfiguration, WebhookClientConfig,
};
use machine_api_types::k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions;
use machine_api_types::meta::v1::ObjectMeta;

use super::handlers::Webhook;

/// Says where an API server reaches the webhooks, and builds the manifests that register them.
///
/// The default is port 443 of the Service `machine-api-webhook` in the namespace `machine-api`.
///
/// ```
/// use machine_api::kube::{Kind, WebhookAddress};
///
/// let address = WebhookAddress::service("ops", "webhook").with_fail_open(true);
/// let configuration = address.validating(&[Kind::MACHINE, Kind::MACHINE_SET]);
///
/// let webhooks = configuration.webhooks.unwrap();
/// assert_eq!(webhooks[0].failure_policy.as_deref(), Some("Ignore"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WebhookAddress {
    endpoint: Endpoint,
    ca_bundle: Option<Vec<u8>>,
    fails_open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Endpoint {
    Service { namespace: String, name: String },
    Url(String),
}

impl Default for WebhookAddress {
    fn default() -> Self {
        Self::service("machine-api", "machine-api-webhook")
    }
}

impl WebhookAddress {
    /// Returns the address of port 443 of a Service in the cluster.
    pub fn service(namespace: impl Into<String>, name: impl Into<String>) -> Self {
        let endpoint = Endpoint::Service { namespace: namespace.into(), name: name.into() };
        Self { endpoint, ca_bundle: None, fails_open: false }
    }

    /// Returns the address of a server outside the cluster, such as `https://192.0.2.7:9443`.
    pub fn url(url: impl Into<String>) -> Self {
        Self { endpoint: Endpoint::Url(url.into()), ca_bundle: None, fails_open: false }
    }

    /// Sets the certificates, in PEM, by which the API server trusts the webhooks.
    #[must_use]
    pub fn with_ca_bundle(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.ca_bundle = Some(pem.into());
        self
    }

    /// Sets whether the API server admits objects unchecked while the admission webhooks are down.
    ///
    /// By default it does not. Turn this on if the webhooks run on machines that they admit:
    /// otherwise no Machine could be made to give their Pod a node. OpenShift's own webhooks fail
    /// open.
    #[must_use]
    pub fn with_fail_open(mut self, fails_open: bool) -> Self {
        self.fails_open = fails_open;
        self
    }

    /// Returns the manifest that registers [`Webhook::mutate`] for these kinds.
    pub fn mutating(&self, kinds: &[Kind]) -> MutatingWebhookConfiguration {
        let rules = kinds.iter().copied().map(mutating_rule).collect();
        let webhook = MutatingWebhook {
            name: "mutate.machine-api.rs".to_owned(),
            client_config: self.client_config(Webhook::MUTATE_PATH),
            rules: Some(rules),
            admission_review_versions: vec!["v1".to_owned()],
            failure_policy: Some(self.failure_policy().to_owned()),
            side_effects: "None".to_owned(),
            ..Default::default()
        };
        MutatingWebhookConfiguration { metadata: metadata(), webhooks: Some(vec![webhook]) }
    }

    /// Returns the manifest that registers [`Webhook::validate`] for these kinds.
    ///
    /// For a kind whose status others act on, it covers the `status` subresource too.
    pub fn validating(&self, kinds: &[Kind]) -> ValidatingWebhookConfiguration {
        let rules = kinds.iter().copied().map(validating_rule).collect();
        let webhook = ValidatingWebhook {
            name: "validate.machine-api.rs".to_owned(),
            client_config: self.client_config(Webhook::VALIDATE_PATH),
            rules: Some(rules),
            admission_review_versions: vec!["v1".to_owned()],
            failure_policy: Some(self.failure_policy().to_owned()),
            side_effects: "None".to_owned(),
            ..Default::default()
        };
        ValidatingWebhookConfiguration { metadata: metadata(), webhooks: Some(vec![webhook]) }
    }

    fn failure_policy(&self) -> &'static str {
        if self.fails_open { "Ignore" } else { "Fail" }
    }

    /// Returns the `clientConfig` by which an API server calls `path`.
    fn client_config(&self, path: &str) -> WebhookClientConfig {
        let ca_bundle = self.ca_bundle.clone().map(ByteString);
        match &self.endpoint {
            Endpoint::Service { namespace, name } => {
                let service = ServiceReference {
                    namespace: namespace.clone(),
                    name: name.clone(),
                    path: Some(path.to_owned()),
                    port: None,
                };
                WebhookClientConfig { ca_bundle, service: Some(service), url: None }
            }
            Endpoint::Url(base) => {
                let url = format!("{}{path}", base.trim_end_matches('/'));
                WebhookClientConfig { ca_bundle, service: None, url: Some(url) }
            }
        }
    }

    /// Returns the `clientConfig` for a CRD, whose API group has its own copy of that type.
    pub(crate) fn conversion_client_config(&self) -> apiextensions::v1::WebhookClientConfig {
        let WebhookClientConfig { ca_bundle, service, url } =
            self.client_config(Webhook::CONVERT_PATH);
        let service = service.map(|service| apiextensions::v1::ServiceReference {
            namespace: service.namespace,
            name: service.name,
            path: service.path,
            port: service.port,
        });
        apiextensions::v1::WebhookClientConfig { ca_bundle, service, url }
    }
}

/// Returns the metadata of both webhook configurations.
fn metadata() -> ObjectMeta {
    ObjectMeta { name: Some("machine-api-rs".to_owned()), ..Default::default() }
}

fn mutating_rule(kind: Kind) -> RuleWithOperations {
    let kind = KindInfo::of(kind);
    rule(kind, vec![kind.plural.to_owned()])
}

fn validating_rule(kind: Kind) -> RuleWithOperations {
    let kind = KindInfo::of(kind);
    let mut resources = vec![kind.plural.to_owned()];
    if kind.status_is_checked {
        resources.push(format!("{}/status", kind.plural));
    }
    rule(kind, resources)
}

/// Returns a rule that matches the creation and update of `resources`, in every version of `kind`.
fn rule(kind: &KindInfo, resources: Vec<String>) -> RuleWithOperations {
    let versions = kind.versions.iter().map(|version| version.name().to_owned()).collect();
    RuleWithOperations {
        api_groups: Some(vec![kind.group.to_owned()]),
        api_versions: Some(versions),
        resources: Some(resources),
        operations: Some(vec!["CREATE".to_owned(), "UPDATE".to_owned()]),
        ..Default::default()
    }
}
