//! Logs in to Keystone.

use bytes::Bytes;
use http::{HeaderValue, Response};
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{quote, shortened};
use openstack_sdk_auth_core::types::Project;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, Request};
use serde_json::Value;

use super::catalog::{Catalog, SERVICES, interfaces};
use super::cloud::Cloud;
use super::errors::kind_of_status;
use super::limits::ReadBudget;
use super::redact::redact_error_reply;
use super::token_request::{TokenRequest, token_request};
use super::transport;
use super::urls::{parse_http_url, with_version};
use crate::errors::configuration_error;
use crate::json::text;

const AUTH_TOKEN_HEADER: &str = "x-auth-token";
const SUBJECT_TOKEN_HEADER: &str = "x-subject-token";

/// Holds the result of one login: a token, with its project and its catalog.
pub(super) struct Login {
    pub(super) client: Client,
    token: HeaderValue,
    pub(super) catalog: Catalog,
    pub(super) project: Project,
}

impl Login {
    /// Logs in to a cloud.
    pub(super) async fn new(cloud: &Cloud) -> Result<Self, Error> {
        let url = token_url(cloud)?;
        let token_request = token_request(cloud)?;
        // A misspelt interface is refused before any secret is sent.
        for service in SERVICES {
            interfaces(cloud, service)?;
        }
        let client = transport::http_client(cloud)?;
        let request = match token_request {
            TokenRequest::Issue(body) => {
                client.post(url).header(CONTENT_TYPE, "application/json").body(body.to_string())
            }
            TokenRequest::Validate(token) => client
                .get(url)
                .header(AUTH_TOKEN_HEADER, &token)
                .header(SUBJECT_TOKEN_HEADER, &token),
        };

        let operation = &format!("logging in to the cloud {}", quote(&cloud.name));
        let reply = transport::receive(request.send().await).await;
        let reply = reply.map_err(|error| error.into_error(operation, None))?;
        ReadBudget::default().count_page(operation, reply.body())?;
        if !reply.status().is_success() {
            let reply = redact_error_reply(reply, &cloud.secrets());
            return Err(login_refused(&reply, operation));
        }
        Self::from_reply(client, &reply, cloud, operation)
    }

    fn from_reply(
        client: Client,
        reply: &Response<Bytes>,
        cloud: &Cloud,
        operation: &str,
    ) -> Result<Self, Error> {
        let no_token = || {
            let message =
                format!("{operation} failed: the reply has no token; check auth.auth_url");
            Error::new(ErrorKind::Transient, message)
        };
        // The SDK's types are not used, because they refuse the whole reply over one incomplete
        // entry in the catalog.
        let body: Value = serde_json::from_slice(reply.body())
            .map_err(|source| no_token().with_source(source))?;
        let details = body.get("token").ok_or_else(no_token)?;
        let mut token = reply.headers().get(SUBJECT_TOKEN_HEADER).ok_or_else(no_token)?.clone();
        token.set_sensitive(true);

        let Some(project_id) = details["project"]["id"].as_str() else {
            let name = quote(&cloud.name);
            let message = format!("the cloud {name} names no project; set auth.project_id");
            return Err(configuration_error(message));
        };
        let catalog = Catalog::new(details, cloud, project_id)?;
        let project = Project { id: Some(project_id.to_owned()), ..Project::default() };
        Ok(Self { client, token, catalog, project })
    }

    /// Adds the token to a request.
    pub(super) fn authorize(&self, request: &mut Request) {
        request.headers_mut().insert(AUTH_TOKEN_HEADER, self.token.clone());
    }

    /// Removes the token from an error reply that repeats it.
    pub(super) fn redact_token(&self, reply: Response<Bytes>) -> Response<Bytes> {
        redact_error_reply(reply, &[&String::from_utf8_lossy(self.token.as_bytes())])
    }
}

/// Returns the URL of Keystone's `/v3/auth/tokens`.
fn token_url(cloud: &Cloud) -> Result<String, Error> {
    let auth_url = cloud.auth_setting("auth_url");
    let Some(url) = auth_url.and_then(|url| parse_http_url(&cloud.fill_in_region(url))) else {
        return Err(cloud.missing_setting("auth.auth_url that begins with https://"));
    };
    if url.path().trim_end_matches('/').ends_with("/v2.0") {
        return Err(cloud.missing_setting("auth.auth_url for Keystone's v3"));
    }
    Ok(format!("{}/auth/tokens", with_version(url, &["v3"])))
}

/// Returns the error for a login that Keystone refused.
fn login_refused(reply: &Response<Bytes>, operation: &str) -> Error {
    // A body that is not JSON gives no reason, just as one without a message.
    let body: Value = serde_json::from_slice(reply.body()).unwrap_or(Value::Null);
    let keystone_message = shortened(text(&body["error"], "message"));
    let cause = if reply.headers().contains_key("openstack-auth-receipt") {
        "it asks for a second factor; use an application credential"
    } else if keystone_message.is_empty() {
        "Keystone did not say why"
    } else {
        &keystone_message
    };

    let status = reply.status().as_u16();
    let mut message = format!("{operation} failed: {cause}");
    if status == 401 {
        message += "; check its credentials and project in clouds.yaml";
    }
    Error::new(kind_of_status(status), message).with_code(&status.to_string())
}
