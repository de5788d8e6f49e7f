//! Logs in to Keystone, and finds each service in the catalog.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::text::{quote, shortened};
use openstack_sdk_auth_core::{AuthError, AuthToken};
use openstack_sdk_core::catalog::{Catalog, CatalogError};
use openstack_sdk_core::config::CloudConfig;
use openstack_sdk_core::types::{ApiVersion, ServiceType};
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Client, Method, RequestBuilder};
use url::Url;

use super::cloud::{Cloud, unusable};
use super::failure::kind_of_status;
use super::identity::token_request;
use super::transport::{self, Intake};
use crate::call::Service;
use crate::text;

/// A token with its catalog.
pub(super) struct Login {
    client: Client,
    token_header: HeaderMap,
    catalog: Catalog,
    region: Option<String>,
    interface: String,
    pub(super) project_id: String,
}

impl Login {
    pub(super) async fn new(cloud: &Cloud) -> Result<Self, Error> {
        let (url, body, interface) = (token_url(cloud)?, token_request(cloud)?, interface(cloud)?);
        let client = transport::client(cloud)?;
        let doing = &format!("logging in to the cloud {}", quote(&cloud.name));
        let request =
            client.post(url).header(CONTENT_TYPE, "application/json").body(body.to_string());
        let reply = Intake::default().exchange(doing, request).await?;
        let token = AuthToken::from_reqwest_response(reply.into()).await;
        let token = token.map_err(|error| refusal(error, doing, cloud))?;

        let mut token_header = HeaderMap::new();
        token.set_header(&mut token_header).map_err(|_| nonsense(doing))?;
        let details = token.auth_info.ok_or_else(|| nonsense(doing))?.token;
        let project_id = details.project.and_then(|project| project.id).ok_or_else(|| {
            unusable(format!(
                "the cloud {} names no project; set auth.project_id",
                quote(&cloud.name)
            ))
        })?;
        let mut catalog = Catalog::default();
        catalog
            .set_project_id(Some(&project_id))
            .configure(&overrides(cloud))
            .and_then(|catalog| {
                catalog.process_catalog_endpoints(&details.catalog.unwrap_or_default())
            })
            .map_err(|error| {
                unusable(format!(
                    "{doing} gave an unusable catalog: {}",
                    shortened(&error.to_string())
                ))
            })?;
        let region = cloud.region().map(str::to_owned);
        Ok(Self { client, token_header, catalog, region, interface, project_id })
    }

    /// A request that carries the token.
    pub(super) fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.client.request(method, url).headers(self.token_header.clone())
    }

    /// `None` when the cloud has no such service. Like other clients we add the version that we speak
    /// where the catalog leaves it out, which saves discovering it.
    pub(super) fn base_url(&self, service: Service) -> Result<Option<Url>, Error> {
        let (type_, version, segments) = match service {
            Service::Compute => (ServiceType::Compute, (2, 0), vec!["v2.1"]),
            Service::Network => (ServiceType::Network, (2, 0), vec!["v2.0"]),
            Service::Image => (ServiceType::Image, (2, 0), vec!["v2"]),
            Service::BlockStorage => {
                (ServiceType::BlockStorage, (3, 0), vec!["v3", &self.project_id])
            }
        };
        let (version, region) = (ApiVersion::from(version), self.region.as_ref());
        match self.catalog.get_service_endpoint(
            type_.to_string(),
            Some(&version),
            region,
            Some(&self.interface),
        ) {
            Ok(endpoint) => {
                // An override may leave the project to be filled in.
                let mut url = endpoint.url().clone();
                url.set_path(&url.path().replace("%(project_id)s", &self.project_id));
                Ok(Some(versioned(url, &segments)))
            }
            Err(CatalogError::ServiceNotConfigured { .. }) => Ok(None),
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

fn token_url(cloud: &Cloud) -> Result<String, Error> {
    let url = cloud.settings.get("auth").and_then(|auth| Url::parse(text(auth, "auth_url")).ok());
    let url = url
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| cloud.lacks("auth.auth_url that begins with https://"))?;
    if url.path().trim_end_matches('/').ends_with("/v2.0") {
        return Err(cloud.lacks("auth.auth_url for Keystone's v3"));
    }
    Ok(format!("{}/auth/tokens", versioned(url, &["v3"])))
}

fn interface(cloud: &Cloud) -> Result<String, Error> {
    let interface =
        cloud.setting("interface").or(cloud.setting("endpoint_type")).unwrap_or("public");
    match interface.trim_end_matches("URL") {
        known @ ("public" | "internal" | "admin") => Ok(known.to_owned()),
        _ => Err(cloud.lacks("`interface` of public, internal or admin")),
    }
}

/// The endpoints that the entry gives itself.
fn overrides(cloud: &Cloud) -> CloudConfig {
    let keys = cloud.settings.keys().filter(|key| key.ends_with("_endpoint_override"));
    let options = keys.filter_map(|key| Some((key.clone(), cloud.setting(key)?.into())));
    CloudConfig { options: options.collect(), ..CloudConfig::default() }
}

fn nonsense(doing: &str) -> Error {
    Error::new(ErrorKind::Transient, format!("{doing} failed: the reply makes no sense"))
}

fn refusal(error: AuthError, doing: &str, cloud: &Cloud) -> Error {
    let (status, message) = match error {
        AuthError::Identity(refusal) => {
            (refusal.code, shortened(&cloud.without_secrets(refusal.message)))
        }
        AuthError::UnknownAuth { code, .. } => (code.into(), "Keystone did not say why".to_owned()),
        AuthError::AuthReceipt(_) => {
            (401, "it asks for a second factor; use an application credential".to_owned())
        }
        _ => return nonsense(doing),
    };
    let advice =
        if status == 401 { "; check its credentials and project in clouds.yaml" } else { "" };
    let kind = kind_of_status(status.try_into().unwrap_or(u16::MAX));
    Error::new(kind, format!("{doing} failed: {message}{advice}")).with_code(&status.to_string())
}
