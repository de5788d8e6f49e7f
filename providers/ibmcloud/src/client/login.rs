//! Trades the API key for tokens.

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

use super::failure::{refusal, unreadable};
use super::http::exchange;

const OPERATION: &str = "get_token";
const LONGEST_LIFE: u64 = 3600;
/// A token is renewed once this much of its life is gone, as in IBM's SDKs.
const RENEWAL_SHARE: f64 = 0.8;

#[derive(Clone)]
pub(super) struct Token {
    pub(super) bearer: SecretText,
    pub(super) account: String,
    issuer: Url,
    asked_at: Instant,
    life: Duration,
}

pub(super) struct Login {
    api_key: SecretText,
    /// Held during a renewal, so that callers share one.
    token: Mutex<Option<Token>>,
}

impl Login {
    pub(super) fn new(api_key: SecretText) -> Self {
        // A key from a file or a Secret often ends in a line break.
        Self { api_key: api_key.expose().trim().into(), token: Mutex::default() }
    }

    pub(super) async fn token(&self, http: &reqwest::Client, issuer: Url) -> Result<Token, Error> {
        let mut held = self.token.lock().await;
        let younger_than = |share: f64| {
            held.clone().filter(|token| {
                token.issuer == issuer && token.asked_at.elapsed() < token.life.mul_f64(share)
            })
        };
        if let Some(token) = younger_than(RENEWAL_SHARE) {
            return Ok(token);
        }
        match self.log_in(http, issuer.clone()).await {
            Ok(token) => Ok(held.insert(token).clone()),
            // The old one still serves while IAM is down.
            Err(error) => younger_than(1.0).filter(|_| error.is_retryable()).ok_or(error),
        }
    }

    /// The API key, as it is and as the login's form has it.
    pub(super) fn secrets(&self) -> Vec<SecretText> {
        let key = self.api_key.expose();
        let encoded: String = form_urlencoded::byte_serialize(key.as_bytes()).collect();
        vec![key.into(), encoded.into()]
    }

    pub(super) async fn forget(&self) {
        *self.token.lock().await = None;
    }

    async fn log_in(&self, http: &reqwest::Client, issuer: Url) -> Result<Token, Error> {
        #[derive(Deserialize)]
        struct Granted {
            access_token: String,
            expires_in: Option<u64>,
        }

        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("grant_type", "urn:ibm:params:oauth:grant-type:apikey")
            .append_pair("apikey", self.api_key.expose())
            .append_pair("response_type", "cloud_iam")
            .finish();
        let request = http.post(issuer.clone()).header(ACCEPT, "application/json");
        let request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let asked_at = Instant::now();
        let mut reply = exchange(OPERATION, request.body(form), self.secrets()).await?;
        if !reply.is_success() {
            // That is how IAM says that it does not know a key.
            if reply.status == 400 {
                reply.status = 401;
            }
            return Err(refusal(OPERATION, &reply).error);
        }
        // serde's own message could quote the token.
        let granted: Granted = serde_json::from_slice(&reply.body)
            .map_err(|_| unreadable(OPERATION, "holds no token"))?;
        let account = account_in(&granted.access_token).ok_or_else(|| {
            let message = "the API key's token names no account; use a key that belongs to one";
            Error::new(ErrorKind::Unauthorized, message)
        })?;
        let life =
            Duration::from_secs(granted.expires_in.unwrap_or(LONGEST_LIFE).min(LONGEST_LIFE));
        Ok(Token { bearer: granted.access_token.into(), account, issuer, asked_at, life })
    }
}

fn account_in(token: &str) -> Option<String> {
    let claims =
        BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    Some(serde_json::from_slice::<Value>(&claims).ok()?["account"]["bss"].as_str()?.to_owned())
}
