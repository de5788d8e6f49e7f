//! Converts the SDK's errors to the provider's. Only this file decides what is worth a retry.

use std::error::Error as StdError;

use aws_credential_types::provider::error::CredentialsError;
use aws_sdk_ec2::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_ec2::operation::RequestId;
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::errors::{causes, root_cause};
use machine_api_types::FieldPath;

use super::redact::Secrets;

/// Adds the conversion of errors to the result of an SDK call.
pub(super) trait SdkResult<T> {
    /// Converts the error, and names the call in it by its IAM action, such as `ec2:RunInstances`.
    fn for_action(self, action: &str) -> Result<T, Error>;
}

impl<T, E> SdkResult<T> for Result<T, SdkError<E>>
where
    E: ProvideErrorMetadata + StdError + Send + Sync + 'static,
{
    fn for_action(self, action: &str) -> Result<T, Error> {
        self.map_err(|failure| convert(failure, action))
    }
}

fn convert<E>(failure: SdkError<E>, action: &str) -> Error
where
    E: ProvideErrorMetadata + StdError + Send + Sync + 'static,
{
    // If a role could not be assumed, the call was never made, and a source says why.
    if let Some(error) = causes(&failure).find_map(|cause| cause.downcast_ref::<Error>()) {
        return error.clone();
    }
    let reply = failure.raw_response();
    let secrets = reply.map(Secrets::sent_for).unwrap_or_default();
    let kind = classify(&failure);
    let cause = secrets.hide(&cause_text(&failure));
    let message = format!("{action} failed: {}{}", cause.trim_end_matches('.'), advice(kind));
    let mut error = Error::new(kind, message);
    if let Some(code) = failure.code() {
        error = error.with_code(&secrets.hide(code));
    }
    if let Some(id) = request_id(&failure) {
        error = error.with_request_id(&secrets.hide(id));
    }
    // The SDK's error holds the whole reply, so it is not kept if that echoes a secret.
    if reply.is_some_and(|reply| secrets.are_in(reply)) {
        return error;
    }
    error.with_source(failure)
}

/// Adds ways to handle expected errors to a result that [`SdkResult`] has converted.
pub(super) trait CallResult<T> {
    /// Turns the errors with these codes into `None`.
    fn ignore_codes(self, codes: &[&str]) -> Result<Option<T>, Error>;

    /// Turns a refusal by the IAM policy into `None`. Bad credentials are still an error.
    fn ignore_denied(self) -> Result<Option<T>, Error>;

    /// Makes the errors with these codes retryable.
    fn retry_on(self, codes: &[&str]) -> Self;

    /// Names `field` as the one to change, if the error is one of configuration.
    fn blame_field(self, field: FieldPath) -> Self;
}

impl<T> CallResult<T> for Result<T, Error> {
    fn ignore_codes(self, codes: &[&str]) -> Result<Option<T>, Error> {
        match self {
            Err(error) if error.code().is_some_and(|code| codes.contains(&code)) => Ok(None),
            other => other.map(Some),
        }
    }

    fn ignore_denied(self) -> Result<Option<T>, Error> {
        self.ignore_codes(&["AccessDenied", "AccessDeniedException", "UnauthorizedOperation"])
    }

    fn retry_on(self, codes: &[&str]) -> Self {
        self.map_err(|error| match error.code() {
            Some(code) if codes.contains(&code) => error.with_kind(ErrorKind::Transient),
            _ => error,
        })
    }

    fn blame_field(self, field: FieldPath) -> Self {
        self.map_err(|error| match error.kind() {
            ErrorKind::Configuration => error.with_field(field),
            _ => error,
        })
    }
}

/// Creates the error for a successful reply that lacks something that it must have.
pub(super) fn incomplete_reply(action: &str, missing: &str) -> Error {
    Error::new(ErrorKind::Transient, format!("the reply to {action} has no {missing}; try again"))
}

/// Turns a configuration error into an empty list.
///
/// A load balancer that is gone, or could never have existed, must not hold up a deletion.
pub(super) fn empty_if_gone<T>(result: Result<Vec<T>, Error>) -> Result<Vec<T>, Error> {
    match result {
        Err(error) if error.kind() == ErrorKind::Configuration => Ok(Vec::new()),
        other => other,
    }
}

fn classify<E: ProvideErrorMetadata + StdError + 'static>(failure: &SdkError<E>) -> ErrorKind {
    match failure {
        SdkError::ServiceError(reply) => {
            classify_reply(failure.code(), reply.raw().status().as_u16())
        }
        _ if lacks_credentials(failure) => ErrorKind::Unauthorized,
        SdkError::ConstructionFailure(_) => ErrorKind::Configuration,
        _ => ErrorKind::Transient,
    }
}

/// Classifies an error reply, by its code first.
///
/// The status alone misleads: EC2 answers 503 when it throttles, 500 when it has no capacity, and
/// 400 when a quota is used up.
fn classify_reply(code: Option<&str>, status: u16) -> ErrorKind {
    let code = code.unwrap_or_default();
    match code {
        "BandwidthLimitExceeded"
        | "PriorRequestNotComplete"
        | "RequestLimitExceeded"
        | "RequestResourceCountExceeded"
        | "SlowDown" => ErrorKind::Throttled,
        _ if code.contains("Throttl") || status == 429 => ErrorKind::Throttled,
        // The spec goes past these limits, and no other zone or later time helps.
        "FilterLimitExceeded"
        | "SecurityGroupsPerInstanceLimitExceeded"
        | "SecurityGroupsPerInterfaceLimitExceeded"
        | "TagLimitExceeded" => ErrorKind::Configuration,
        "MaxSpotInstanceCountExceeded"
        | "ReservationCapacityExceeded"
        | "SpotMaxPriceTooLow"
        | "TooManyTargets"
        | "UnfulfillableCapacity" => ErrorKind::Capacity,
        _ if code.starts_with("Insufficient") || code.ends_with("LimitExceeded") => {
            ErrorKind::Capacity
        }
        "AccessDenied"
        | "Blocked"
        | "ExpiredToken"
        | "OptInRequired"
        | "PendingVerification"
        | "RequestExpired"
        | "UnauthorizedOperation" => ErrorKind::Unauthorized,
        _ if code.starts_with("AuthFailure") || matches!(status, 401 | 403) => {
            ErrorKind::Unauthorized
        }
        "IDPCommunicationError"
        | "IncorrectInstanceState"
        | "IncorrectState"
        | "InvalidInstanceID.NotFound"
        | "RequestTimeout"
        | "RequestTimeoutException" => ErrorKind::Transient,
        _ if (400..500).contains(&status) && status != 408 => ErrorKind::Configuration,
        _ => ErrorKind::Transient,
    }
}

fn lacks_credentials<E: StdError + 'static>(failure: &SdkError<E>) -> bool {
    causes(failure).any(|cause| cause.is::<CredentialsError>())
}

/// Returns AWS's own message, or else the best description of the failure that there is.
fn cause_text<E: ProvideErrorMetadata + StdError + 'static>(failure: &SdkError<E>) -> String {
    if let Some(message) = failure.message() {
        return message.to_owned();
    }
    if let SdkError::ServiceError(reply) = failure {
        return format!("HTTP status {}", reply.raw().status());
    }
    if lacks_credentials(failure) {
        return "no AWS credentials could be loaded".to_owned();
    }
    root_cause(failure)
}

/// Returns the ID of the failed request.
fn request_id<E>(failure: &SdkError<E>) -> Option<&str> {
    if let Some(id) = failure.request_id() {
        return Some(id);
    }
    // The SDK looks only in the headers, which a proxy may drop. EC2 has the ID in the body too.
    let body = failure.raw_response()?.body().bytes()?;
    let body = str::from_utf8(body).ok()?;
    let (_, rest) = body.split_once("<RequestID>").or_else(|| body.split_once("<RequestId>"))?;
    let (id, _) = rest.split_once('<')?;
    Some(id)
}

/// Returns the end of an error's message, which says what to do.
fn advice(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Capacity => {
            "; try later, in another zone or with another type, or raise the quota"
        }
        ErrorKind::Throttled | ErrorKind::Transient => "; try again",
        ErrorKind::Unauthorized => "; check the credentials, and that they may make this call",
        _ => "",
    }
}
