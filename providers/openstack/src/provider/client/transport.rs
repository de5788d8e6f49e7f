//! Sets up HTTP to a cloud, with limits on time, memory and redirects.
//!
//! Whoever writes a Secret picks the cloud, so the cloud is not trusted with a controller's memory.
//! The SDK's own client reads a reply of any size, and sends the password wherever it is
//! redirected.

use std::time::Duration;

use bytes::Bytes;
use machine_api_provider::Error;
use machine_api_support::errors::root_cause;
use machine_api_support::http::{ReplyError, read_reply};
use machine_api_support::pem::tidy_pem;
use machine_api_support::text::quote;
use machine_api_support::tls::{self, Roots, SetupError};
use openstack_sdk_core::catalog::ServiceEndpoint;
use reqwest::header::LOCATION;
use reqwest::redirect::{Action, Attempt, Policy};
use reqwest::{Client, ClientBuilder, Identity};

use super::cloud::Cloud;
use super::errors::no_reply;
use super::limits::{MAX_BYTES, too_many_bytes};
use crate::errors::configuration_error;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const DEFAULT_CALL_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;
const MAX_REDIRECTS: usize = 5;

/// Builds the HTTP client for a cloud.
pub(super) fn http_client(cloud: &Cloud) -> Result<Client, Error> {
    let builder = Client::builder()
        .user_agent(concat!("machine-api/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::custom(follow_within_origin))
        .no_gzip()
        .no_deflate()
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(call_timeout(cloud)?);
    with_tls(builder, cloud)?.build().map_err(|source| {
        let cause = root_cause(&source);
        let message = format!("TLS cannot be set up: {cause}; check the certificates");
        configuration_error(message).with_source(source)
    })
}

fn with_tls(mut builder: ClientBuilder, cloud: &Cloud) -> Result<ClientBuilder, Error> {
    let client_pem = client_certificate_and_key(cloud)?;
    if cloud.verifies_certificates()
        && let Some(bundle) = cloud.ca_bundle()?
    {
        let config = tls::client_config(bundle, Roots::BundleAndSystem, client_pem.as_deref())
            .map_err(|error| tls_setup_error(cloud, &error))?;
        return Ok(builder.tls_backend_preconfigured(config));
    }
    if let Some(pem) = client_pem {
        // The parser's error is dropped, because it could quote part of the private key.
        let identity = Identity::from_pem(&pem)
            .map_err(|_| tls_setup_error(cloud, &SetupError::ClientCertificate))?;
        builder = builder.identity(identity);
    }
    Ok(builder.tls_danger_accept_invalid_certs(!cloud.verifies_certificates()))
}

/// Returns the files in `cert` and `key` as one PEM text, if the entry has a client certificate.
fn client_certificate_and_key(cloud: &Cloud) -> Result<Option<Vec<u8>>, Error> {
    let Some(certificate) = cloud.file("cert")? else { return Ok(None) };
    let not_pem = || tls_setup_error(cloud, &SetupError::ClientCertificate);
    let mut pem = tidy_pem(certificate).ok_or_else(not_pem)?;
    // If there is no `key`, the key is in the certificate's file.
    if let Some(key) = cloud.file("key")? {
        pem += &tidy_pem(key).ok_or_else(not_pem)?;
    }
    Ok(Some(pem.into_bytes()))
}

fn tls_setup_error(cloud: &Cloud, error: &SetupError) -> Error {
    configuration_error(format!("for the cloud {}, {error}", quote(&cloud.name)))
}

/// Follows a few redirects, as long as they keep the scheme, host and port.
fn follow_within_origin(attempt: Attempt<'_>) -> Action {
    let previous = attempt.previous();
    let has_same_origin = previous.iter().all(|url| url.origin() == attempt.url().origin());
    if has_same_origin && previous.len() <= MAX_REDIRECTS {
        attempt.follow()
    } else {
        attempt.stop()
    }
}

/// Returns the entry's `api_timeout`, or the default.
fn call_timeout(cloud: &Cloud) -> Result<Duration, Error> {
    let Some(setting) = cloud.setting("api_timeout") else { return Ok(DEFAULT_CALL_TIMEOUT) };
    if let Ok(seconds) = setting.parse::<f64>()
        && seconds > 0.0
        && seconds <= MAX_TIMEOUT_SECONDS
    {
        return Ok(Duration::from_secs_f64(seconds));
    }
    Err(configuration_error(format!(
        "the cloud {} has the api_timeout {}; give seconds, over 0 and up to a day",
        quote(&cloud.name),
        quote(setting)
    )))
}

/// Says why a request has no usable reply.
#[derive(Debug, thiserror::Error)]
pub(super) enum TransportError {
    #[error("logging in failed")]
    Login(#[source] Error),
    #[error("the request is malformed")]
    Request(#[from] http::Error),
    #[error("there was no reply")]
    NoReply(#[from] reqwest::Error),
    #[error("the cloud redirects elsewhere, where credentials are not sent, or without end")]
    Redirected,
    #[error("the reply's body could not be read")]
    Body(#[from] ReplyError),
}

impl TransportError {
    /// Returns the error for the caller. `operation` names the request, which went to `endpoint`.
    pub(super) fn into_error(self, operation: &str, endpoint: Option<&ServiceEndpoint>) -> Error {
        match self {
            Self::Login(error) => error,
            Self::Request(source) => no_reply(operation, None, source),
            // After a redirect the URL is the server's choice, and may repeat a secret.
            Self::NoReply(source) => no_reply(operation, endpoint, source.without_url()),
            Self::Redirected => configuration_error(format!(
                "{operation} failed: {self}; give its own address in clouds.yaml"
            )),
            Self::Body(ReplyError::TooLarge(_)) => too_many_bytes(operation),
            Self::Body(source) => no_reply(operation, endpoint, source),
        }
    }
}

/// Reads the reply to a request into memory. Fails on a redirect that was not followed, and as soon
/// as the body is too large.
pub(super) async fn receive(
    response: reqwest::Result<reqwest::Response>,
) -> Result<http::Response<Bytes>, TransportError> {
    let response = response?;
    if response.status().is_redirection() && response.headers().contains_key(LOCATION) {
        return Err(TransportError::Redirected);
    }
    Ok(read_reply(response, MAX_BYTES).await?)
}
