//! Why a provider call failed, and whether to try again.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use machine_api_support::text::printable;
use machine_api_types::FieldPath;
use machine_api_types::internal::record::State;

use crate::record::record;
use crate::{Observed, Recordable};

/// The classes of failure that call for different responses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The spec, or something that it names, is wrong. Someone has to change it.
    Configuration,
    /// A quota or the cloud's capacity is used up. Try again in some minutes, or elsewhere.
    Capacity,
    /// The cloud asks for fewer calls. Back off, and try again.
    Throttled,
    /// The cloud or the network failed. Try again.
    Transient,
    /// The credentials are missing, wrong, or lack a permission. Someone has to change them.
    Unauthorized,
}

/// A failed provider call.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    field: Option<FieldPath>,
    code: Option<String>,
    request_id: Option<String>,
    retry_after: Option<Duration>,
    observed: Option<Observed>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error whose message names the resource, and says what to do.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = printable(&message.into()).into_owned();
        Self(Box::new(Details {
            kind,
            message,
            field: None,
            code: None,
            request_id: None,
            retry_after: None,
            observed: None,
            source: None,
        }))
    }

    /// An error that only a change to `field`, or to what it names, will mend.
    pub fn misconfigured(field: FieldPath, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Configuration, message).with_field(field)
    }

    /// Puts it in another class.
    #[must_use]
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Puts what the message means for the user before it.
    #[must_use]
    pub fn with_context(mut self, context: &str) -> Self {
        self.0.message = format!("{}: {}", printable(context), self.0.message);
        self
    }

    /// Names the field to change.
    #[must_use]
    pub fn with_field(mut self, field: FieldPath) -> Self {
        self.0.field = Some(field);
        self
    }

    /// Keeps the cloud's error code.
    #[must_use]
    pub fn with_code(mut self, code: &str) -> Self {
        self.0.code = Some(printable(code).into_owned());
        self
    }

    /// Keeps the cloud's ID for the request.
    #[must_use]
    pub fn with_request_id(mut self, request_id: &str) -> Self {
        self.0.request_id = Some(printable(request_id).into_owned());
        self
    }

    /// Keeps how long the cloud asked to be left alone.
    #[must_use]
    pub fn with_retry_after(mut self, pause: Duration) -> Self {
        self.0.retry_after = Some(pause);
        self
    }

    /// Says that the resource exists, and has failed for good.
    #[must_use]
    pub fn with_observed(mut self, observed: Observed) -> Self {
        self.0.observed = Some(observed);
        self
    }

    /// Keeps the underlying error.
    #[must_use]
    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// The resource, when the error is that it has failed for good.
    pub fn observed(&self) -> Option<&Observed> {
        self.0.observed.as_ref()
    }

    /// Writes a resource that has failed for good, and the cause, into its object's status. Any
    /// other error is about one call, and leaves the object as it is.
    pub fn record(&self, object: &mut impl Recordable) {
        if let Some(observed) = self.observed() {
            let is_full = self.kind() == ErrorKind::Capacity;
            let reason = if is_full { "InsufficientResources" } else { "CreateError" };
            record(object, Some(observed), State::Failed { reason, message: &self.to_string() });
        }
    }

    /// What went wrong and what to do, without the field, the code and the request's ID.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the same call may succeed later, with nothing changed on your side.
    pub fn is_retryable(&self) -> bool {
        matches!(self.kind(), ErrorKind::Capacity | ErrorKind::Throttled | ErrorKind::Transient)
    }

    /// The least time to wait before the next call, where the cloud has said so.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    /// The field to change, where one is at fault.
    pub fn field(&self) -> Option<&FieldPath> {
        self.0.field.as_ref()
    }

    /// The cloud's error code, such as `InsufficientInstanceCapacity`.
    pub fn code(&self) -> Option<&str> {
        self.0.code.as_deref()
    }

    /// The cloud's ID for the request, which its support will ask for.
    pub fn request_id(&self) -> Option<&str> {
        self.0.request_id.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field() {
            write!(f, "{field}: ")?;
        }
        f.write_str(&self.0.message)?;
        match (self.code(), self.request_id()) {
            (Some(code), Some(id)) => write!(f, " ({code}, request {id})"),
            (Some(code), None) => write!(f, " ({code})"),
            (None, Some(id)) => write!(f, " (request {id})"),
            (None, None) => Ok(()),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
