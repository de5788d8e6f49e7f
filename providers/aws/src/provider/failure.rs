//! Turns the SDK's errors into ours. This is the one place that decides what is worth a retry.

use std::error::Error as StdError;

use aws_credential_types::provider::error::CredentialsError;
use aws_sdk_ec2::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_ec2::operation::RequestId;
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::errors::{causes, root_cause};
use machine_api_types::FieldPath;

use super::secrecy::Secrets;

/// For the result of an SDK call.
pub(super) trait SdkResult<T> {
    /// `operation` is the call's IAM action, such as `ec2:RunInstances`.
    fn during(self, operation: &str) -> Result<T, Error>;
}

impl<T, E> SdkResult<T> for Result<T, SdkError<E>>
where
    E: ProvideErrorMetadata + StdError + Send + Sync + 'static,
{
    fn during(self, operation: &str) -> Result<T, Error> {
        self.map_err(|failure| {
            // The call was never made, since the role could not be assumed.
            if let Some(error) = causes(&failure).find_map(|cause| cause.downcast_ref::<Error>()) {
                return error.clone();
            }
            let reply = failure.raw_response();
            let secrets = reply.map(Secrets::sent_for).unwrap_or_default();
            let kind = classify(&failure);
            let cause = secrets.hide(&cause(&failure));
            let message =
                format!("{operation} failed: {}{}", cause.trim_end_matches('.'), advice(kind));
            let mut error = Error::new(kind, message);
            if let Some(code) = failure.code() {
                error = error.with_code(&secrets.hide(code));
            }
            if let Some(id) = request_id(&failure) {
                error = error.with_request_id(&secrets.hide(id));
            }
            // The SDK's error holds the whole reply.
            if reply.is_some_and(|reply| secrets.are_in(reply)) {
                return error;
            }
            error.with_source(failure)
        })
    }
}

/// For the result of a call, once its error is ours.
pub(super) trait CallResult<T> {
    /// Turns the errors with these codes into `None`.
    fn unless(self, codes: &[&str]) -> Result<Option<T>, Error>;

    /// Turns a refusal by the IAM policy into `None`. Bad credentials are still an error.
    fn unless_denied(self) -> Result<Option<T>, Error>;

    /// Makes the errors with these codes ones to retry.
    fn retry_on(self, codes: &[&str]) -> Self;

    /// Blames `field`, if the error is one that a change of configuration mends.
    fn blame(self, field: FieldPath) -> Self;
}

impl<T> CallResult<T> for Result<T, Error> {
    fn unless(self, codes: &[&str]) -> Result<Option<T>, Error> {
        match self {
            Err(error) if error.code().is_some_and(|code| codes.contains(&code)) => Ok(None),
            other => other.map(Some),
        }
    }

    fn unless_denied(self) -> Result<Option<T>, Error> {
        self.unless(&["AccessDenied", "AccessDeniedException", "UnauthorizedOperation"])
    }

    fn retry_on(self, codes: &[&str]) -> Self {
        self.map_err(|error| match error.code() {
            Some(code) if codes.contains(&code) => error.with_kind(ErrorKind::Transient),
            _ => error,
        })
    }

    fn blame(self, field: FieldPath) -> Self {
        self.map_err(|error| match error.kind() {
            ErrorKind::Configuration => error.with_field(field),
            _ => error,
        })
    }
}

/// A successful reply that lacks what it must have.
pub(super) fn incomplete(operation: &str, missing: &str) -> Error {
    Error::new(
        ErrorKind::Transient,
        format!("the reply to {operation} has no {missing}; try again"),
    )
}

fn classify<E: ProvideErrorMetadata + StdError + 'static>(failure: &SdkError<E>) -> ErrorKind {
    match failure {
        SdkError::ServiceError(reply) => by_code(failure.code(), reply.raw().status().as_u16()),
        _ if causes(failure).any(|cause| cause.is::<CredentialsError>()) => ErrorKind::Unauthorized,
        SdkError::ConstructionFailure(_) => ErrorKind::Configuration,
        _ => ErrorKind::Transient,
    }
}

/// The status alone misleads: EC2 answers 503 when it throttles, 500 when it has no capacity, and
/// 400 when a quota is used up.
fn by_code(code: Option<&str>, status: u16) -> ErrorKind {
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

fn cause<E: ProvideErrorMetadata + StdError + 'static>(failure: &SdkError<E>) -> String {
    match (failure.message(), failure) {
        (Some(message), _) => message.to_owned(),
        (None, SdkError::ServiceError(reply)) => format!("HTTP status {}", reply.raw().status()),
        (None, _) => match causes(failure).find(|cause| cause.is::<CredentialsError>()) {
            Some(_) => "no AWS credentials could be loaded".to_owned(),
            None => root_cause(failure),
        },
    }
}

/// The SDK looks only in the headers, which a proxy may drop. EC2 has it in the body too.
fn request_id<E>(failure: &SdkError<E>) -> Option<&str> {
    failure.request_id().or_else(|| {
        let body = str::from_utf8(failure.raw_response()?.body().bytes()?).ok()?;
        let (_, rest) =
            body.split_once("<RequestID>").or_else(|| body.split_once("<RequestId>"))?;
        Some(rest.split_once('<')?.0)
    })
}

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
