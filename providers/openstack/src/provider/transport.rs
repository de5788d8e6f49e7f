//! HTTP to a cloud, bounded in time and in memory.
//!
//! Whoever writes a Secret picks the cloud, so it is not trusted with a controller's memory. The
//! SDK's own client reads any reply whole, and takes the password wherever it is redirected.

use std::time::Duration;

use bytes::Bytes;
use machine_api_provider::Error;
use machine_api_support::errors::root_cause;
use machine_api_support::pem::tidy_pem;
use machine_api_support::text::quote;
use machine_api_support::tls::{self, Roots, SetupError};
use openstack_sdk_core::catalog::ServiceEndpoint;
use reqwest::header::LOCATION;
use reqwest::redirect::{Attempt, Policy};
use reqwest::{Client, ClientBuilder, Identity};

use super::cloud::{Cloud, unusable};
use super::failure::unreachable;
use super::limits::{MAX_BYTES, too_many_bytes};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;
const MAX_REDIRECTS: usize = 5;

pub(super) fn client(cloud: &Cloud) -> Result<Client, Error> {
    let client = Client::builder()
        .user_agent(concat!("machine-api/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::custom(within_origin))
        .no_gzip()
        .no_deflate()
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(call_timeout(cloud)?);
    with_tls(client, cloud)?.build().map_err(|fault| {
        let cause = root_cause(&fault);
        unusable(format!("TLS cannot be set up: {cause}; check the certificates"))
            .with_source(fault)
    })
}

fn with_tls(mut client: ClientBuilder, cloud: &Cloud) -> Result<ClientBuilder, Error> {
    let explain =
        |error: SetupError| unusable(format!("for the cloud {}, {error}", quote(&cloud.name)));
    let mut client_pem = None;
    if let Some(certificate) = cloud.file("cert")? {
        let tidy =
            |file: &[u8]| tidy_pem(file).ok_or_else(|| explain(SetupError::ClientCertificate));
        let mut pem = tidy(certificate)?;
        // Without `key`, the key is in the certificate's file.
        if let Some(key) = cloud.file("key")? {
            pem += &tidy(key)?;
        }
        client_pem = Some(pem.into_bytes());
    }
    if cloud.verifies()
        && let Some(bundle) = cloud.ca_bundle()?
    {
        let config = tls::client_config(bundle, Roots::BundleAndSystem, client_pem.as_deref());
        return Ok(client.tls_backend_preconfigured(config.map_err(explain)?));
    }
    if let Some(pem) = client_pem {
        let identity = Identity::from_pem(&pem);
        client = client.identity(identity.map_err(|_| explain(SetupError::ClientCertificate))?);
    }
    Ok(client.tls_danger_accept_invalid_certs(!cloud.verifies()))
}

fn within_origin(attempt: Attempt<'_>) -> reqwest::redirect::Action {
    let before = attempt.previous();
    let stays = before.iter().all(|url| url.origin() == attempt.url().origin());
    if stays && before.len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

fn call_timeout(cloud: &Cloud) -> Result<Duration, Error> {
    let Some(text) = cloud.setting("api_timeout") else { return Ok(CALL_TIMEOUT) };
    let seconds = text.parse().ok().filter(|it| *it > 0.0 && *it <= MAX_TIMEOUT_SECONDS);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        let (cloud, text) = (quote(&cloud.name), quote(text));
        unusable(format!(
            "the cloud {cloud} has the api_timeout {text}; give seconds, over 0 and up to a day"
        ))
    })
}

/// Why a request has no usable reply.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("logging in failed")]
    Login(#[source] Error),
    #[error("the request is malformed")]
    Request(#[from] http::Error),
    #[error("there was no reply")]
    NoReply(#[from] reqwest::Error),
    #[error("the cloud redirects elsewhere, where credentials are not sent, or without end")]
    Redirected,
    #[error("the reply is too large")]
    TooLarge,
}

impl Fault {
    /// Returns the error for the caller. `doing` names the request, which was for `service`.
    pub(super) fn into_error(self, doing: &str, service: Option<&ServiceEndpoint>) -> Error {
        match self {
            Self::Login(error) => error,
            Self::Request(source) => unreachable(doing, None, source),
            // After a redirect the URL is the server's choice, and may repeat a secret.
            Self::NoReply(source) => unreachable(doing, service, source.without_url()),
            Self::Redirected => {
                unusable(format!("{doing} failed: {self}; give its own address in clouds.yaml"))
            }
            Self::TooLarge => too_many_bytes(doing),
        }
    }
}

/// Reads a reply, and stops as soon as it is too large.
pub(super) async fn read_reply(
    response: reqwest::Result<reqwest::Response>,
) -> Result<http::Response<Bytes>, Fault> {
    let mut response = response?;
    if response.status().is_redirection() && response.headers().contains_key(LOCATION) {
        return Err(Fault::Redirected);
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > MAX_BYTES {
            return Err(Fault::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    let mut reply = http::Response::new(Bytes::from(body));
    *reply.status_mut() = response.status();
    *reply.headers_mut() = response.headers().clone();
    Ok(reply)
}
