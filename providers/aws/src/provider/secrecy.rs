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

/// Shorter text is no real secret, and hiding it would garble the message.
const MIN_SECRET_LENGTH: usize = 4;

/// The same for a part of a secret.
const MIN_PART_LENGTH: usize = 8;

/// The secrets that one request carried.
#[derive(Clone, Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    /// The secrets of the request that `reply` answers.
    pub(super) fn sent_for(reply: &HttpResponse) -> Self {
        reply.extension::<Self>().cloned().unwrap_or_default()
    }

    fn of(request: &HttpRequest) -> Self {
        let mut secrets = Self::default();
        let header = |name| request.headers().get(name).unwrap_or_default();
        secrets.add(header("x-amz-security-token"));
        for part in header("authorization").split([' ', ',']) {
            if let Some(value) =
                part.strip_prefix("Credential=").or(part.strip_prefix("Signature="))
            {
                secrets.add(value.split('/').next().unwrap_or_default());
            }
        }
        let body = String::from_utf8_lossy(request.body().bytes().unwrap_or_default());
        for parameter in body.split('&') {
            if let Some(("UserData" | "WebIdentityToken", value)) = parameter.split_once('=') {
                secrets.add(&value.replace("%2B", "+").replace("%2F", "/").replace("%3D", "="));
            }
        }
        secrets
    }

    /// Adds its runs of letters and digits too, which stay the same however an echo escapes it.
    fn add(&mut self, secret: &str) {
        if secret.len() >= MIN_SECRET_LENGTH {
            self.0.push(secret.to_owned());
        }
        let parts = secret.split(|c: char| !c.is_ascii_alphanumeric());
        self.0.extend(parts.filter(|part| part.len() >= MIN_PART_LENGTH).map(str::to_owned));
    }

    pub(super) fn hide(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.0 {
            text = text.replace(secret, HIDDEN);
        }
        text
    }

    pub(super) fn are_in(&self, reply: &HttpResponse) -> bool {
        let body = String::from_utf8_lossy(reply.body().bytes().unwrap_or_default());
        let mut texts = reply.headers().iter().map(|(_, value)| value).chain([&*body]);
        texts.any(|text| self.0.iter().any(|secret| text.contains(secret)))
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

/// Attaches the secrets of each signed request to its reply.
#[derive(Debug)]
pub(super) struct NoteSecrets;

impl Intercept for NoteSecrets {
    fn name(&self) -> &'static str {
        "NoteSecrets"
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
