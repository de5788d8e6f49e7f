//! Logs in to Keystone with the SDK, and finds each service in the catalog.

use std::io::Write;

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::text::quote;
use openstack_sdk::api::{ApiError, AsyncClient, RestClient};
use openstack_sdk::auth::authtoken::AuthTokenError;
use openstack_sdk::catalog::CatalogError;
use openstack_sdk::config::CloudConfig;
use openstack_sdk::types::{ApiVersion, ServiceType};
use openstack_sdk::{AsyncOpenStack, AuthError, OpenStackError};
// The SDK finds its ways to log in among the crates that are linked, and does not link them all.
use openstack_sdk_auth_applicationcredential as _;
use openstack_sdk_auth_password as _;
use serde_json::{Map, Value, json};
use url::Url;

use super::cloud::{Cloud, unusable};
use super::failure::{kind_of_status, unreachable};
use crate::call::Service;

const PASSWORD: &str = "v3password";
const APPLICATION_CREDENTIAL: &str = "v3applicationcredential";

/// A token with its catalog.
pub(super) struct Login {
    pub(super) sdk: AsyncOpenStack,
    pub(super) project_id: String,
}

impl Login {
    pub(super) async fn new(cloud: &Cloud) -> Result<Self, Error> {
        let mut config = sdk_config(cloud)?;
        // The SDK takes certificates only from a file, and reads it at once.
        let ca_file = cloud.ca_bundle.as_deref().map(|pem| ca_file(pem, cloud)).transpose()?;
        config.cacert = ca_file.as_ref().map(|file| file.path().to_string_lossy().into_owned());
        // We log in again ourselves: the SDK would report any failure of that as the 401 before it.
        let builder = AsyncOpenStack::builder(&config).disable_auth_cache(true).max_auth_retries(0);
        let sdk = builder.connect().await.map_err(|error| refusal(error, cloud))?;
        let project_id = sdk.get_current_project().and_then(|project| project.id);
        let project_id = project_id.ok_or_else(|| {
            unusable(format!(
                "the cloud {} names no project; set auth.project_id",
                quote(&cloud.name)
            ))
        })?;
        Ok(Self { sdk, project_id })
    }

    /// `None` when the cloud has no such service. Like other clients we add the version that we speak
    /// where the catalog leaves it out, which saves discovering it.
    pub(super) async fn base_url(&self, service: Service) -> Result<Option<Url>, Error> {
        let (type_, version, segments) = match service {
            Service::Compute => (ServiceType::Compute, (2, 0), vec!["v2.1"]),
            Service::Network => (ServiceType::Network, (2, 0), vec!["v2.0"]),
            Service::Image => (ServiceType::Image, (2, 0), vec!["v2"]),
            Service::BlockStorage => {
                (ServiceType::BlockStorage, (3, 0), vec!["v3", &self.project_id])
            }
        };
        match self.sdk.get_service_endpoint(&type_, Some(&ApiVersion::from(version))).await {
            Ok(endpoint) => {
                // An override may leave the project to be filled in.
                let mut url = endpoint.url().clone();
                url.set_path(&url.path().replace("%(project_id)s", &self.project_id));
                Ok(Some(versioned(url, &segments)))
            }
            Err(ApiError::Catalog { source: CatalogError::ServiceNotConfigured { .. } }) => {
                Ok(None)
            }
            Err(error) => Err(unusable(format!(
                "the catalog has no usable {} service: {error}",
                service.type_name()
            ))),
        }
    }
}

/// Where the version stands in a URL's path.
pub(super) fn version_position(url: &Url) -> Option<usize> {
    let is_version = |segment: &str| {
        segment
            .strip_prefix('v')
            .is_some_and(|number| number.parse::<f32>().is_ok_and(f32::is_finite))
    };
    url.path_segments()?.position(is_version)
}

/// Without a slash at its end.
fn versioned(mut url: Url, segments: &[&str]) -> Url {
    let has_version = version_position(&url).is_some();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(if has_version { &[] } else { segments });
    }
    url
}

/// Only what we mean to support reaches the SDK, some of whose other ways open a browser.
fn sdk_config(cloud: &Cloud) -> Result<CloudConfig, Error> {
    let lacks = |what: &str| {
        unusable(format!("the cloud {} has no {what}; set it in clouds.yaml", quote(&cloud.name)))
    };
    let mut auth =
        cloud.settings.get("auth").and_then(Value::as_object).cloned().unwrap_or_default();
    auth.retain(|_, value| value.as_str().is_some_and(|text| !text.is_empty()));
    let url = auth.get("auth_url").and_then(Value::as_str).and_then(|url| Url::parse(url).ok());
    let url = url
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| lacks("auth.auth_url that begins with https://"))?;

    let auth_type = auth_type(cloud, &auth)?;
    let secret = if auth_type == PASSWORD { "password" } else { "application_credential_secret" };
    if !auth.contains_key(secret) {
        return Err(lacks(&format!("auth.{secret}")));
    }
    fill_domains(&mut auth);
    // An application credential brings its own project, and Keystone refuses to be told one.
    auth.retain(|key, _| auth_type == PASSWORD || !key.starts_with("project_"));

    let interface =
        cloud.setting("interface").or(cloud.setting("endpoint_type")).unwrap_or("public");
    let interface = interface.trim_end_matches("URL");
    if !["public", "internal", "admin"].contains(&interface) {
        return Err(lacks("`interface` of public, internal or admin"));
    }
    if url.path().trim_end_matches('/').ends_with("/v2.0") {
        return Err(lacks("auth.auth_url for Keystone's v3"));
    }
    let mut config = json!({
        "auth": auth,
        "auth_type": auth_type,
        "region_name": cloud.region(),
        "interface": interface,
        "verify": cloud.verifies(),
        // The SDK's discovery would hide why Keystone cannot be reached.
        "identity_endpoint_override": format!("{}/", versioned(url, &["v3"])),
        "identity_skip_discovery": true,
    });
    for (key, value) in cloud.settings.iter().filter(|(_, value)| value.is_string()) {
        if key == "api_timeout"
            || (key.ends_with("_endpoint_override") && !key.starts_with("identity"))
        {
            config[key] = value.clone();
        }
    }
    // The decoder's own message could quote a password.
    serde_json::from_value(config).map_err(|_| lacks("usable `auth`"))
}

fn auth_type(cloud: &Cloud, auth: &Map<String, Value>) -> Result<&'static str, Error> {
    match cloud.setting("auth_type") {
        None if auth.contains_key("application_credential_secret") => Ok(APPLICATION_CREDENTIAL),
        None | Some("password" | PASSWORD) => Ok(PASSWORD),
        Some("applicationcredential" | APPLICATION_CREDENTIAL) => Ok(APPLICATION_CREDENTIAL),
        Some(other) => Err(unusable(format!(
            "the cloud {} has the auth_type {}; use password or {APPLICATION_CREDENTIAL}",
            quote(&cloud.name),
            quote(other)
        ))),
    }
}

/// To other clients one domain stands for the user's and the project's, where those are unset.
fn fill_domains(auth: &mut Map<String, Value>) {
    let general = ["domain_id", "domain_name", "default_domain"].map(|key| auth.remove(key));
    let [id, name, default] = general;
    let own = |auth: &Map<String, Value>, key: &str| auth.get(key).cloned();
    let fallback = [id.or(default), name];
    let of_user = [own(auth, "user_domain_id"), own(auth, "user_domain_name")];
    let for_project = if fallback.iter().any(Option::is_some) { fallback.clone() } else { of_user };
    for (whose, domain) in [("user", fallback), ("project", for_project)] {
        let keys = ["id", "name"].map(|form| format!("{whose}_domain_{form}"));
        if !keys.iter().any(|key| auth.contains_key(key)) {
            auth.extend(keys.into_iter().zip(domain).find_map(|(key, value)| Some((key, value?))));
        }
    }
    for form in ["id", "name"] {
        if let Some(tenant) = auth.remove(&format!("tenant_{form}")) {
            auth.entry(format!("project_{form}")).or_insert(tenant);
        }
    }
}

fn ca_file(pem: &[u8], cloud: &Cloud) -> Result<tempfile::NamedTempFile, Error> {
    if !String::from_utf8_lossy(pem).contains("-----BEGIN CERTIFICATE-----") {
        return Err(unusable(format!(
            "the CA bundle of the cloud {} has no certificate; give it in PEM",
            quote(&cloud.name)
        )));
    }
    let file =
        tempfile::NamedTempFile::new().and_then(|mut file| file.write_all(pem).map(|()| file));
    file.map_err(|error| {
        unusable(format!("cannot write the CA bundle to the temporary folder: {error}"))
    })
}

fn refusal(error: OpenStackError, cloud: &Cloud) -> Error {
    let doing = format!("logging in to the cloud {}", quote(&cloud.name));
    let (status, message) = match error {
        OpenStackError::AuthError { source: AuthError::Identity(refusal) } => {
            (refusal.code, refusal.message)
        }
        OpenStackError::AuthError { source: AuthError::UnknownAuth { code, .. } } => {
            (code.into(), "Keystone did not say why".to_owned())
        }
        OpenStackError::AuthError { source: AuthError::Reqwest { source } } => {
            return unreachable(&doing, source);
        }
        OpenStackError::AuthError { source: AuthError::AuthReceipt(_) } => {
            (401, "it asks for a second factor; use an application credential".to_owned())
        }
        OpenStackError::AuthError {
            source:
                AuthError::Serde { .. }
                | AuthError::AuthToken { source: AuthTokenError::AuthTokenNotInResponse },
        } => {
            return Error::new(
                ErrorKind::Transient,
                format!("{doing} failed: the reply makes no sense"),
            );
        }
        other => {
            return unusable(format!("{doing} failed: {other}; check its entry in clouds.yaml"));
        }
    };
    let advice =
        if status == 401 { " Check its credentials and project in clouds.yaml." } else { "" };
    let kind = kind_of_status(status.try_into().unwrap_or(u16::MAX));
    Error::new(kind, format!("{doing} failed: {message}{advice}")).with_code(&status.to_string())
}
