//! Keeps a request's secrets out of its error. A proxy or a server may echo what it was sent.

use std::fmt;

use aws_sdk_ec2::config::http::{HttpRequest, HttpResponse};
use aws_sdk_ec2::config::interceptors::{
    BeforeDeserializationInterceptorContextMut, BeforeTransmitInterceptorContextRef,
};
use aws_sdk_ec2::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_sdk_ec2::error::BoxError;
use aws_smithy_types::config_bag::{Storable, StoreReplace};

const HIDDEN: &str = "<hidden>";

/// The length of the shortest secret to hide. Shorter text is no real secret, and hiding it would
/// garble the message.
const MIN_SECRET_LENGTH: usize = 4;

/// The shortest run of letters and digits within a secret that is also hidden on its own.
const MIN_PART_LENGTH: usize = 8;

/// Holds the secrets that one request carried.
#[derive(Clone, Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    /// Returns the secrets of the request that `reply` answers.
    pub(super) fn sent_for(reply: &HttpResponse) -> Self {
        reply.extension::<Self>().cloned().unwrap_or_default()
    }

    /// Collects a signed request's session token, key ID, signature, user data and identity token.
    fn of(request: &HttpRequest) -> Self {
        let mut secrets = Self::default();
        if let Some(session_token) = request.headers().get("x-amz-security-token") {
            secrets.add(session_token);
        }
        let authorization = request.headers().get("authorization").unwrap_or_default();
        for part in authorization.split([' ', ',']) {
            if let Some(("Credential" | "Signature", value)) = part.split_once('=') {
                // After the key's ID come a slash and the date, region and service.
                secrets.add(value.split('/').next().unwrap_or(value));
            }
        }
        let body = String::from_utf8_lossy(request.body().bytes().unwrap_or_default());
        for parameter in body.split('&') {
            if let Some(("UserData" | "WebIdentityToken", value)) = parameter.split_once('=') {
                // These are the characters of base64 that a form escapes.
                secrets.add(&value.replace("%2B", "+").replace("%2F", "/").replace("%3D", "="));
            }
        }
        secrets
    }

    /// Adds a secret, and its runs of letters and digits, which no escaping in an echo changes.
    fn add(&mut self, secret: &str) {
        if secret.len() >= MIN_SECRET_LENGTH {
            self.0.push(secret.to_owned());
        }
        let parts = secret.split(|c: char| !c.is_ascii_alphanumeric());
        self.0.extend(parts.filter(|part| part.len() >= MIN_PART_LENGTH).map(str::to_owned));
    }

    /// Returns `text` with each secret replaced by `<hidden>`.
    pub(super) fn hide(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.0 {
            text = text.replace(secret, HIDDEN);
        }
        text
    }

    /// Returns whether the reply's body or one of its headers repeats a secret.
    pub(super) fn are_in(&self, reply: &HttpResponse) -> bool {
        let has_secret = |text: &str| self.0.iter().any(|secret| text.contains(secret));
        let body = String::from_utf8_lossy(reply.body().bytes().unwrap_or_default());
        has_secret(&body) || reply.headers().iter().any(|(_, value)| has_secret(value))
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}

impl Storable for Secrets {
    type Storer = StoreReplace<Self>;
}

/// Intercepts each signed request, and attaches its secrets to its reply.
#[derive(Debug)]
pub(super) struct CaptureSecrets;

impl Intercept for CaptureSecrets {
    fn name(&self) -> &'static str {
        "CaptureSecrets"
    }

    fn read_before_transmit(
        &self,
        context: &BeforeTransmitInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        state: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        state.interceptor_state().store_put(Secrets::of(context.request()));
        Ok(())
    }

    fn modify_before_deserialization(
        &self,
        context: &mut BeforeDeserializationInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        state: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        if let Some(secrets) = state.load::<Secrets>() {
            context.response_mut().add_extension(secrets.clone());
        }
        Ok(())
    }
}
