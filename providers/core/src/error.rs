//! Defines the error of a provider call, which says whether the call is worth a retry.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use machine_api_support::text::printable;
use machine_api_types::FieldPath;
use machine_api_types::internal::record::State;

use crate::observed::Observed;
use crate::record::{Recordable, record};

/// Classifies a failure by what the caller should do about it.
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

/// Describes why a provider call failed.
///
/// It has a [kind](ErrorKind) and a message. Where they are known, it also has the field at fault,
/// and the cloud's error code and request ID.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// Holds the parts of an [`Error`], which boxes them to keep a `Result` small.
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
    /// Creates an error. Its message should name the resource, and say what to do.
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

    /// Creates an error that is fixed only by changing `field`, or the resource that it names.
    pub fn misconfigured(field: FieldPath, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Configuration, message).with_field(field)
    }

    /// Replaces the error's kind.
    #[must_use]
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Puts `context` and a colon before the message, to say what the failure means for the user.
    #[must_use]
    pub fn with_context(mut self, context: &str) -> Self {
        self.0.message = format!("{}: {}", printable(context), self.0.message);
        self
    }

    /// Sets the field that the user has to change.
    #[must_use]
    pub fn with_field(mut self, field: FieldPath) -> Self {
        self.0.field = Some(field);
        self
    }

    /// Sets the cloud's error code.
    #[must_use]
    pub fn with_code(mut self, code: &str) -> Self {
        self.0.code = Some(printable(code).into_owned());
        self
    }

    /// Sets the cloud's ID of the failed request.
    #[must_use]
    pub fn with_request_id(mut self, request_id: &str) -> Self {
        self.0.request_id = Some(printable(request_id).into_owned());
        self
    }

    /// Sets how long the cloud asked the caller to wait.
    #[must_use]
    pub fn with_retry_after(mut self, pause: Duration) -> Self {
        self.0.retry_after = Some(pause);
        self
    }

    /// Attaches a resource that exists, but has failed permanently.
    #[must_use]
    pub fn with_observed(mut self, observed: Observed) -> Self {
        self.0.observed = Some(observed);
        self
    }

    /// Sets the underlying error.
    #[must_use]
    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// Returns the resource, if the error is that it has failed permanently.
    pub fn observed(&self) -> Option<&Observed> {
        self.0.observed.as_ref()
    }

    /// Writes a permanently failed resource, and the cause, into the status of `object`.
    ///
    /// Any other error is about one call only, and leaves the object as it is.
    pub fn record(&self, object: &mut impl Recordable) {
        let Some(observed) = self.observed() else { return };
        let reason = match self.kind() {
            ErrorKind::Capacity => "InsufficientResources",
            _ => "CreateError",
        };
        record(object, Some(observed), State::Failed { reason, message: &self.to_string() });
    }

    /// Returns what went wrong and what to do, without the field, the code and the request ID.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Returns the class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns whether the same call may succeed later, with nothing changed on your side.
    pub fn is_retryable(&self) -> bool {
        matches!(self.kind(), ErrorKind::Capacity | ErrorKind::Throttled | ErrorKind::Transient)
    }

    /// Returns the least time to wait before the next call, if the cloud gave one.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    /// Returns the field to change, if one is at fault.
    pub fn field(&self) -> Option<&FieldPath> {
        self.0.field.as_ref()
    }

    /// Returns the cloud's error code, such as `InsufficientInstanceCapacity`.
    pub fn code(&self) -> Option<&str> {
        self.0.code.as_deref()
    }

    /// Returns the cloud's ID of the request, which its support will ask for.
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
