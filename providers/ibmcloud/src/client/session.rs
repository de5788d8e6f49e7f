//! Sends a [`Call`] to the right endpoint, with a token.

use machine_api_provider::Error;
use machine_api_types::install::SecretText;
use reqwest::RequestBuilder;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use url::Url;

use super::endpoints::Endpoints;
use super::failure::Failure;
use super::login::{Login, Token};
use super::reply::Reply;
use super::{http, secrets};
use crate::call::Call;
use crate::operations::{Method, Service, VPC_VERSION};

/// Holds what the calls of one provider share: the connections, the token and its own endpoints.
pub(crate) struct Client {
    http: reqwest::Client,
    login: Login,
    pub(crate) endpoints: Endpoints,
}

impl Client {
    pub(crate) fn new(api_key: SecretText, endpoints: Endpoints) -> Result<Self, Error> {
        Ok(Self { http: http::new_client(&endpoints)?, login: Login::new(api_key), endpoints })
    }

    /// Returns a session for one cluster. The client's endpoints go before `cluster_endpoints`.
    pub(crate) fn session<'a>(
        &'a self,
        region: &'a str,
        cluster_endpoints: Endpoints,
    ) -> Result<Session<'a>, Error> {
        let endpoints = self.endpoints.clone().or(cluster_endpoints);
        // The shared client would send plain HTTP, with the key in it, to a proxy.
        let http = if endpoints.has_loopback() && !self.endpoints.has_loopback() {
            http::new_client(&endpoints)?
        } else {
            self.http.clone()
        };
        Ok(Session { login: &self.login, http, region, endpoints })
    }
}

/// Sends calls in one region, to the endpoints of one cluster.
pub(crate) struct Session<'a> {
    login: &'a Login,
    pub(super) http: reqwest::Client,
    pub(crate) region: &'a str,
    pub(super) endpoints: Endpoints,
}

impl Session<'_> {
    /// Returns the ID of the API key's account.
    pub(crate) async fn account_id(&self) -> Result<String, Error> {
        Ok(self.token().await?.account_id)
    }

    /// Logs in again, and returns a token that has all of its lifetime left.
    pub(crate) async fn new_token(&self) -> Result<SecretText, Error> {
        self.login.forget_token().await;
        Ok(self.token().await?.bearer)
    }

    async fn token(&self) -> Result<Token, Error> {
        let iam = self.endpoints.base_url(Service::Iam, self.region)?;
        let issuer = http::append_path(iam, &["identity", "token"])?;
        self.login.token(&self.http, issuer).await
    }

    /// Removes the API key and the token from text of a successful reply, for use in an error.
    pub(crate) async fn redact(&self, text: &str) -> Result<String, Error> {
        let mut secrets = self.login.secrets();
        secrets.push(self.token().await?.bearer);
        Ok(secrets::redact(text, &secrets))
    }

    /// Sends a call whose reply is of no interest.
    pub(crate) async fn send(&self, call: &Call) -> Result<(), Failure> {
        self.fetch::<IgnoredAny>(call).await?;
        Ok(())
    }

    /// Sends a call, and decodes its reply.
    pub(crate) async fn fetch<T: DeserializeOwned>(&self, call: &Call) -> Result<T, Failure> {
        let reply = self.fetch_reply(call).await?;
        Ok(reply.json(call.operation.name)?)
    }

    /// Sends a call, and returns its reply undecoded.
    pub(super) async fn fetch_reply(&self, call: &Call) -> Result<Reply, Failure> {
        let url = self.url(call)?;
        let build_request = || self.request(call, url.clone());
        self.send_with_token(call.operation.name, secrets_in(call), build_request).await
    }

    /// Sends a request with the token, and fails unless its status is one of success.
    ///
    /// A token can be revoked early, so after a 401 the request is sent once more with a new token.
    /// That is safe, since the first was not carried out.
    pub(super) async fn send_with_token(
        &self,
        operation: &str,
        mut secrets: Vec<SecretText>,
        build_request: impl Fn() -> RequestBuilder,
    ) -> Result<Reply, Failure> {
        let token = self.token().await?.bearer;
        let request = build_request().bearer_auth(token.expose());
        secrets.extend(self.login.secrets());
        secrets.push(token);
        let mut reply = http::send(operation, request, secrets).await?;

        if reply.status == 401 {
            let token = self.new_token().await?;
            let request = build_request().bearer_auth(token.expose());
            let mut secrets = reply.secrets;
            secrets.push(token);
            reply = http::send(operation, request, secrets).await?;
        }
        if !reply.is_success() {
            return Err(Failure::from_reply(operation, &reply));
        }
        Ok(reply)
    }

    fn request(&self, call: &Call, url: Url) -> RequestBuilder {
        let request = match call.operation.method {
            Method::Get => self.http.get(url),
            Method::Post => self.http.post(url),
            Method::Patch => self.http.patch(url),
            Method::Delete => self.http.delete(url),
        };
        let request = request.header(ACCEPT, "application/json");
        let Some(body) = &call.body else { return request };
        let content_type = match call.operation.method {
            Method::Patch => "application/merge-patch+json",
            _ => "application/json",
        };
        request.header(CONTENT_TYPE, content_type).body(body.to_string())
    }

    /// Returns the call's URL. The parameters that its path does not name go in the query.
    fn url(&self, call: &Call) -> Result<Url, Error> {
        let mut parameters = call.parameters.clone();
        let mut segments = Vec::new();
        for segment in call.operation.path.split('/').skip(1) {
            let placeholder = segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            let text = match placeholder {
                None => segment.to_owned(),
                // A missing parameter gives an empty segment, which `append_path` refuses.
                Some(name) => parameters.remove(name).as_ref().map_or(String::new(), as_text),
            };
            segments.push(text);
        }
        let base = self.endpoints.base_url(call.operation.service, self.region)?;
        let mut url = http::append_path(base, &segments)?;
        if call.operation.service == Service::Vpc {
            url.query_pairs_mut().append_pair("version", VPC_VERSION);
            url.query_pairs_mut().append_pair("generation", "2");
        }
        for (name, value) in &parameters {
            url.query_pairs_mut().append_pair(name, &as_text(value));
        }
        Ok(url)
    }
}

/// Returns a parameter as a URL has it: a string without its quotes, and any other value as JSON.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Returns the forms in which a server may repeat the call's user data.
fn secrets_in(call: &Call) -> Vec<SecretText> {
    let Some(user_data) = call.body.as_ref().and_then(|body| body["user_data"].as_str()) else {
        return Vec::new();
    };
    // A server that repeats the whole body has it with JSON's escapes.
    let escaped = Value::from(user_data).to_string();
    vec![user_data.into(), escaped.into()]
}
