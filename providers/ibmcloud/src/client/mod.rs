//! Sends calls to IBM Cloud, and reads the replies into types. It decides nothing.

mod endpoints;
pub(crate) mod failure;
mod http;
mod login;
mod paging;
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
    pub(crate) fn session<'a>(&'a self, region: &'a str, fallback: Endpoints) -> Session<'a> {
        Session { client: self, region, endpoints: self.endpoints.clone().or(fallback) }
    }
}

/// The client, in one region.
pub(crate) struct Session<'a> {
    client: &'a Client,
    pub(crate) region: &'a str,
    endpoints: Endpoints,
}

impl Session<'_> {
    pub(crate) async fn account(&self) -> Result<String, Error> {
        Ok(self.token().await?.account)
    }

    /// A token with all of its life before it.
    pub(crate) async fn new_token(&self) -> Result<SecretText, Error> {
        self.client.login.forget().await;
        Ok(self.token().await?.bearer)
    }

    async fn token(&self) -> Result<Token, Error> {
        let issuer =
            joined(self.endpoints.base(Service::Iam, self.region)?, ["identity", "token"])?;
        self.client.login.token(&self.client.http, issuer).await
    }

    /// For a call whose reply is of no interest.
    pub(crate) async fn send(&self, call: &Call) -> Result<(), Failure> {
        self.read::<IgnoredAny>(call).await.map(drop)
    }

    pub(crate) async fn read<T: DeserializeOwned>(&self, call: &Call) -> Result<T, Failure> {
        let operation = call.operation;
        let url = self.url(call)?;
        let method = Method::from_bytes(operation.method.as_bytes()).unwrap_or_default();
        let media = if method == Method::PATCH {
            "application/merge-patch+json"
        } else {
            "application/json"
        };
        let request = || {
            let request = self.client.http.request(method.clone(), url.clone());
            let request = request.header(ACCEPT, "application/json");
            call.body.iter().fold(request, |request, body| {
                request.header(CONTENT_TYPE, media).body(body.to_string())
            })
        };
        let user_data = call.body.as_ref().and_then(|body| body["user_data"].as_str());
        let reply = self.authorized(operation.name, user_data.unwrap_or_default(), request).await?;
        let body = if reply.body.is_empty() { b"null" } else { &reply.body[..] };
        Ok(serde_json::from_slice(body)
            .map_err(|_| unreadable(operation.name, "is not as documented"))?)
    }

    /// A token can end early, so a 401 gets one new one. The call was not carried out.
    async fn authorized(
        &self,
        operation: &str,
        secret: &str,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Reply, Failure> {
        let mut token = self.token().await?.bearer;
        let mut reply = exchange(operation, request().bearer_auth(token.expose())).await?;
        if reply.status == 401 {
            token = self.new_token().await?;
            reply = exchange(operation, request().bearer_auth(token.expose())).await?;
        }
        if reply.is_success() {
            Ok(reply)
        } else {
            Err(refusal(operation, &reply, &[token.expose(), secret]))
        }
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
