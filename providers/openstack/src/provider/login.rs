//! Logs in to Keystone.

use bytes::Bytes;
use http::{HeaderValue, Response};
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{quote, shortened};
use openstack_sdk_auth_core::types::Project;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, Request};
use serde_json::Value;

use super::catalog::{Catalog, SERVICES, http_url, interfaces};
use super::cloud::{Cloud, unusable};
use super::failure::kind_of_status;
use super::identity::{TokenRequest, token_request};
use super::limits::Intake;
use super::secrets::hide_in_refusal;
use super::transport;
use super::urls::with_version;
use crate::text;

const AUTH_TOKEN: &str = "x-auth-token";
const SUBJECT_TOKEN: &str = "x-subject-token";

/// A token with its catalog.
pub(super) struct Login {
    pub(super) client: Client,
    token: HeaderValue,
    pub(super) catalog: Catalog,
    pub(super) project: Project,
}

impl Login {
    pub(super) async fn new(cloud: &Cloud) -> Result<Self, Error> {
        let (url, token_request) = (token_url(cloud)?, token_request(cloud)?);
        // A misspelt interface is refused before any secret is sent.
        for service in SERVICES {
            interfaces(cloud, service)?;
        }
        let client = transport::client(cloud)?;
        let request = match token_request {
            TokenRequest::Issue(body) => {
                client.post(url).header(CONTENT_TYPE, "application/json").body(body.to_string())
            }
            TokenRequest::Validate(token) => {
                client.get(url).header(AUTH_TOKEN, &token).header(SUBJECT_TOKEN, &token)
            }
        };

        let doing = &format!("logging in to the cloud {}", quote(&cloud.name));
        let reply = transport::read_reply(request.send().await).await;
        let reply = reply.map_err(|fault| fault.into_error(doing, None))?;
        Intake::default().count(doing, reply.body())?;
        if !reply.status().is_success() {
            return Err(refusal(&hide_in_refusal(reply, &cloud.secrets()), doing));
        }

        // Not the SDK's types: they refuse the whole reply over one incomplete catalog entry.
        let body: Value = serde_json::from_slice(reply.body()).unwrap_or_default();
        let (Some(token), Some(details)) = (reply.headers().get(SUBJECT_TOKEN), body.get("token"))
        else {
            let message = format!("{doing} failed: the reply has no token; check auth.auth_url");
            return Err(Error::new(ErrorKind::Transient, message));
        };
        let Some(project_id) = details["project"]["id"].as_str() else {
            let cloud = quote(&cloud.name);
            return Err(unusable(format!(
                "the cloud {cloud} names no project; set auth.project_id"
            )));
        };
        let catalog = Catalog::new(&details["catalog"], cloud, project_id)?;
        let project = Project { id: Some(project_id.to_owned()), ..Project::default() };
        let mut token = token.clone();
        token.set_sensitive(true);
        Ok(Self { client, token, catalog, project })
    }

    /// Adds the token to a request.
    pub(super) fn authorize(&self, request: &mut Request) {
        request.headers_mut().insert(AUTH_TOKEN, self.token.clone());
    }

    /// Takes the token out of a refusal of such a request.
    pub(super) fn hide_token(&self, reply: Response<Bytes>) -> Response<Bytes> {
        hide_in_refusal(reply, &[&String::from_utf8_lossy(self.token.as_bytes())])
    }
}

fn token_url(cloud: &Cloud) -> Result<String, Error> {
    let url = cloud.fill_in_region(cloud.auth_setting("auth_url").unwrap_or_default());
    let url =
        http_url(&url).ok_or_else(|| cloud.lacks("auth.auth_url that begins with https://"))?;
    if url.path().trim_end_matches('/').ends_with("/v2.0") {
        return Err(cloud.lacks("auth.auth_url for Keystone's v3"));
    }
    Ok(format!("{}/auth/tokens", with_version(url, &["v3"])))
}

fn refusal(reply: &Response<Bytes>, doing: &str) -> Error {
    let status = reply.status().as_u16();
    let body: Value = serde_json::from_slice(reply.body()).unwrap_or_default();
    let mut message = shortened(text(&body["error"], "message"));
    if reply.headers().contains_key("openstack-auth-receipt") {
        message = "it asks for a second factor; use an application credential".to_owned();
    } else if message.is_empty() {
        message = "Keystone did not say why".to_owned();
    }
    let advice =
        if status == 401 { "; check its credentials and project in clouds.yaml" } else { "" };
    Error::new(kind_of_status(status), format!("{doing} failed: {message}{advice}"))
        .with_code(&status.to_string())
}
