//! Logs in to Keystone, and finds each service in the catalog.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::text::{quote, shortened};
use openstack_sdk_auth_core::types::Project;
use openstack_sdk_auth_core::{AuthError, AuthToken};
use openstack_sdk_core::catalog::{Catalog, CatalogError, ServiceEndpoint};
use openstack_sdk_core::config::CloudConfig;
use openstack_sdk_core::types::{ApiVersion, ServiceType};
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Client, Request};
use url::Url;

use super::cloud::{Cloud, unusable};
use super::failure::kind_of_status;
use super::identity::token_request;
use super::limits::Intake;
use super::transport;
use super::urls::with_version;
use crate::text;

/// A token with its catalog.
pub(super) struct Login {
    pub(super) client: Client,
    token_header: HeaderMap,
    catalog: Catalog,
    region: Option<String>,
    interface: String,
    pub(super) project: Project,
}

impl Login {
    pub(super) async fn new(cloud: &Cloud) -> Result<Self, Error> {
        let (url, body, interface) = (token_url(cloud)?, token_request(cloud)?, interface(cloud)?);
        let client = transport::client(cloud)?;
        let doing = &format!("logging in to the cloud {}", quote(&cloud.name));
        let request =
            client.post(url).header(CONTENT_TYPE, "application/json").body(body.to_string());
        let reply = transport::read_reply(request.send().await).await;
        let reply = reply.map_err(|fault| fault.into_error(doing))?;
        Intake::default().count(doing, reply.body())?;
        let token = AuthToken::from_reqwest_response(reply.into()).await;
        let token = token.map_err(|error| refusal(error, doing, cloud))?;

        let mut token_header = HeaderMap::new();
        token.set_header(&mut token_header).map_err(|_| nonsense(doing))?;
        let details = token.auth_info.ok_or_else(|| nonsense(doing))?.token;
        let Some(project) = details.project.filter(|project| project.id.is_some()) else {
            let cloud = quote(&cloud.name);
            return Err(unusable(format!(
                "the cloud {cloud} names no project; set auth.project_id"
            )));
        };
        let mut catalog = Catalog::default();
        catalog
            .set_project_id(project.id.as_ref())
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
        Ok(Self { client, token_header, catalog, region, interface, project })
    }

    /// Adds the token to a request.
    pub(super) fn authorize(&self, request: &mut Request) {
        request.headers_mut().extend(self.token_header.clone());
    }

    /// Finds a service in the catalog, in the cloud's region and on its interface.
    pub(super) fn find_service(
        &self,
        service: &ServiceType,
        version: Option<&ApiVersion>,
    ) -> Result<ServiceEndpoint, CatalogError> {
        let (region, interface) = (self.region.as_ref(), Some(&self.interface));
        self.catalog.get_service_endpoint(service.to_string(), version, region, interface).cloned()
    }
}

fn token_url(cloud: &Cloud) -> Result<String, Error> {
    let url = cloud.settings.get("auth").and_then(|auth| Url::parse(text(auth, "auth_url")).ok());
    let url = url
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| cloud.lacks("auth.auth_url that begins with https://"))?;
    if url.path().trim_end_matches('/').ends_with("/v2.0") {
        return Err(cloud.lacks("auth.auth_url for Keystone's v3"));
    }
    Ok(format!("{}/auth/tokens", with_version(url, &["v3"])))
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
