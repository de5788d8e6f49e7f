//! Sends calls to IBM Cloud, and reads the replies into types. It decides nothing.

mod endpoints;
pub(crate) mod failure;
mod http;
mod login;
mod paging;
mod secrets;
pub(crate) mod storage;

pub use endpoints::Endpoints;
use machine_api_provider::Error;
use machine_api_types::install::SecretText;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, RequestBuilder};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use url::Url;

use self::failure::{Failure, refusal, unreadable};
use self::http::{Reply, exchange, joined};
use self::login::{Login, Token};
use crate::call::Call;
use crate::operations::{Service, VPC_VERSION};

pub(crate) struct Client {
    http: reqwest::Client,
    login: Login,
    pub(crate) endpoints: Endpoints,
}

impl Client {
    pub(crate) fn new(api_key: SecretText, endpoints: Endpoints) -> Result<Self, Error> {
        Ok(Self { http: http::client(&endpoints)?, login: Login::new(api_key), endpoints })
    }

    /// `fallback` has endpoints for the services that the client has none for.
    pub(crate) fn session<'a>(
        &'a self,
        region: &'a str,
        fallback: Endpoints,
    ) -> Result<Session<'a>, Error> {
        let endpoints = self.endpoints.clone().or(fallback);
        // The shared client would send plain HTTP, with the key in it, to a proxy.
        let http = if endpoints.include_loopback() && !self.endpoints.include_loopback() {
            http::client(&endpoints)?
        } else {
            self.http.clone()
        };
        Ok(Session { login: &self.login, http, region, endpoints })
    }
}

/// The client, in one region.
pub(crate) struct Session<'a> {
    login: &'a Login,
    http: reqwest::Client,
    pub(crate) region: &'a str,
    endpoints: Endpoints,
}

impl Session<'_> {
    pub(crate) async fn account(&self) -> Result<String, Error> {
        Ok(self.token().await?.account)
    }

    /// A token with all of its life before it.
    pub(crate) async fn new_token(&self) -> Result<SecretText, Error> {
        self.login.forget().await;
        Ok(self.token().await?.bearer)
    }

    async fn token(&self) -> Result<Token, Error> {
        let issuer =
            joined(self.endpoints.base(Service::Iam, self.region)?, ["identity", "token"])?;
        self.login.token(&self.http, issuer).await
    }

    /// Returns text from a successful reply as an error may show it.
    pub(crate) async fn safe_to_show(&self, text: &str) -> Result<String, Error> {
        let mut secrets = self.login.secrets();
        secrets.push(self.token().await?.bearer);
        Ok(secrets::safe_to_show(text, &secrets))
    }

    /// For a call whose reply is of no interest.
    pub(crate) async fn send(&self, call: &Call) -> Result<(), Failure> {
        self.read::<IgnoredAny>(call).await.map(drop)
    }

    pub(crate) async fn read<T: DeserializeOwned>(&self, call: &Call) -> Result<T, Failure> {
        Ok(decode(call, &self.reply_to(call).await?)?)
    }

    async fn reply_to(&self, call: &Call) -> Result<Reply, Failure> {
        let operation = call.operation;
        let url = self.url(call)?;
        let method = Method::from_bytes(operation.method.as_bytes()).unwrap_or_default();
        let media = if method == Method::PATCH {
            "application/merge-patch+json"
        } else {
            "application/json"
        };
        let request = || {
            let request = self.http.request(method.clone(), url.clone());
            let request = request.header(ACCEPT, "application/json");
            match &call.body {
                Some(body) => request.header(CONTENT_TYPE, media).body(body.to_string()),
                None => request,
            }
        };
        let mut secrets = Vec::new();
        if let Some(user_data) = call.body.as_ref().and_then(|body| body["user_data"].as_str()) {
            // A server that repeats the whole body has it with JSON's escapes.
            secrets = vec![user_data.into(), Value::from(user_data).to_string().into()];
        }
        self.authorized(operation.name, secrets, request).await
    }

    /// A token can end early, so a 401 gets one new one. The call was not carried out.
    async fn authorized(
        &self,
        operation: &str,
        mut secrets: Vec<SecretText>,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Reply, Failure> {
        let token = self.token().await?.bearer;
        secrets.extend(self.login.secrets());
        secrets.push(token.clone());
        let mut reply = exchange(operation, request().bearer_auth(token.expose()), secrets).await?;
        if reply.status == 401 {
            let token = self.new_token().await?;
            let mut secrets = reply.secrets;
            secrets.push(token.clone());
            reply = exchange(operation, request().bearer_auth(token.expose()), secrets).await?;
        }
        if reply.is_success() { Ok(reply) } else { Err(refusal(operation, &reply)) }
    }

    fn url(&self, call: &Call) -> Result<Url, Error> {
        let as_text =
            |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut parameters = call.parameters.clone();
        let segments = call.operation.path.split('/').skip(1).map(|segment| {
            match segment.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
                Some(name) => parameters.remove(name).as_ref().map(as_text).unwrap_or_default(),
                None => segment.to_owned(),
            }
        });
        let segments: Vec<_> = segments.collect();
        let base = self.endpoints.base(call.operation.service, self.region)?;
        let mut url = joined(base, segments.iter().map(String::as_str))?;
        if call.operation.service == Service::Vpc {
            url.query_pairs_mut()
                .append_pair("version", VPC_VERSION)
                .append_pair("generation", "2");
        }
        for (name, value) in &parameters {
            url.query_pairs_mut().append_pair(name, &as_text(value));
        }
        Ok(url)
    }
}

fn decode<T: DeserializeOwned>(call: &Call, reply: &Reply) -> Result<T, Error> {
    let body = if reply.body.is_empty() { b"null" } else { &reply.body[..] };
    // serde's own message could quote a secret.
    serde_json::from_slice(body)
        .map_err(|_| unreadable(call.operation.name, "is not as documented"))
}
