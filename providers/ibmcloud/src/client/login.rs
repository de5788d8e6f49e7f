//! Exchanges the API key for IAM access tokens, and caches the current one.

use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use machine_api_provider::{Error, ErrorKind};
use machine_api_types::install::SecretText;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use url::{Url, form_urlencoded};

use super::failure::Failure;
use super::http;
use super::reply::bad_reply;

const OPERATION: &str = "get_token";
const MAX_LIFETIME_SECONDS: u64 = 3600;
/// The share of a token's lifetime after which it is renewed, as in IBM's SDKs.
const RENEW_AFTER: f64 = 0.8;

/// Holds an IAM access token.
#[derive(Clone)]
pub(super) struct Token {
    pub(super) bearer: SecretText,
    pub(super) account_id: String,
    /// The URL that gave the token out. Clusters may name different IAM endpoints.
    issuer: Url,
    requested_at: Instant,
    lifetime: Duration,
}

impl Token {
    fn needs_renewal(&self) -> bool {
        self.requested_at.elapsed() >= self.lifetime.mul_f64(RENEW_AFTER)
    }

    fn has_expired(&self) -> bool {
        self.requested_at.elapsed() >= self.lifetime
    }
}

/// Holds IAM's reply to a login.
#[derive(Deserialize)]
struct TokenReply {
    access_token: String,
    expires_in: Option<u64>,
}

/// Holds the API key, and the last token that it got.
pub(super) struct Login {
    api_key: SecretText,
    /// The cached token. The lock is held during a renewal, so that callers share one.
    token: Mutex<Option<Token>>,
}

impl Login {
    pub(super) fn new(api_key: SecretText) -> Self {
        // A key from a file or a Secret often ends in a line break.
        Self { api_key: api_key.expose().trim().into(), token: Mutex::default() }
    }

    /// Returns a token from `issuer`: the cached one, or a new one if that is due for renewal.
    pub(super) async fn token(
        &self,
        client: &reqwest::Client,
        issuer: Url,
    ) -> Result<Token, Error> {
        let mut cache = self.token.lock().await;
        let cached = cache.clone().filter(|token| token.issuer == issuer);
        if let Some(token) = &cached
            && !token.needs_renewal()
        {
            return Ok(token.clone());
        }
        match self.request_token(client, issuer).await {
            Ok(token) => {
                *cache = Some(token.clone());
                Ok(token)
            }
            Err(error) => match cached {
                // The old token still works while IAM is down.
                Some(token) if error.is_retryable() && !token.has_expired() => Ok(token),
                _ => Err(error),
            },
        }
    }

    /// Returns the forms in which a server may repeat the API key: as it is, and URL-encoded.
    pub(super) fn secrets(&self) -> Vec<SecretText> {
        let key = self.api_key.expose();
        let encoded: String = form_urlencoded::byte_serialize(key.as_bytes()).collect();
        vec![key.into(), encoded.into()]
    }

    /// Drops the cached token, so that the next call logs in again.
    pub(super) async fn forget_token(&self) {
        *self.token.lock().await = None;
    }

    async fn request_token(&self, client: &reqwest::Client, issuer: Url) -> Result<Token, Error> {
        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("grant_type", "urn:ibm:params:oauth:grant-type:apikey")
            .append_pair("apikey", self.api_key.expose())
            .append_pair("response_type", "cloud_iam")
            .finish();
        let request = client
            .post(issuer.clone())
            .header(ACCEPT, "application/json")
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(form);
        let requested_at = Instant::now();
        let mut reply = http::send(OPERATION, request, self.secrets()).await?;
        if !reply.is_success() {
            // IAM answers 400 to a key that it does not know.
            if reply.status == 400 {
                reply.status = 401;
            }
            return Err(Failure::from_reply(OPERATION, &reply).into_error());
        }

        // serde's error is dropped, since it could quote the token.
        let TokenReply { access_token, expires_in } = serde_json::from_slice(&reply.body)
            .map_err(|_| bad_reply(OPERATION, "holds no token"))?;
        let Some(account_id) = account_id_in(&access_token) else {
            let message = "the API key's token names no account; use a key that belongs to one";
            return Err(Error::new(ErrorKind::Unauthorized, message));
        };
        let seconds = expires_in.unwrap_or(MAX_LIFETIME_SECONDS).min(MAX_LIFETIME_SECONDS);
        let lifetime = Duration::from_secs(seconds);
        Ok(Token { bearer: access_token.into(), account_id, issuer, requested_at, lifetime })
    }
}

/// Returns the account ID among the claims of a token, which is a JWT.
fn account_id_in(token: &str) -> Option<String> {
    let payload = token.split('.').nth(1)?;
    let payload = BASE64_URL_SAFE_NO_PAD.decode(payload.trim_end_matches('=')).ok()?;
    let claims: Value = serde_json::from_slice(&payload).ok()?;
    claims["account"]["bss"].as_str().map(str::to_owned)
}
