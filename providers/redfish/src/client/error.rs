//! Defines the error of a call to a BMC.

/// Classifies why a BMC could not be read, or its power could not be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The entry or the CA bundle cannot be used.
    Configuration,
    /// The BMC does not answer.
    Unreachable,
    /// The BMC's certificate is not trusted.
    UntrustedCertificate,
    /// The BMC refuses the login, or the account may not do this.
    Unauthorized,
    /// The BMC has no system at the address's path.
    UnknownSystem,
    /// The system does not offer this change of power.
    Unsupported,
    /// The BMC points to another host.
    ForeignLink,
    /// The BMC's reply cannot be understood.
    BadReply,
    /// The BMC is busy, or failed for the moment.
    Busy,
    /// The BMC refused the change, or its task failed.
    Refused,
    /// The BMC did not report the wanted state in time. After `power_off`, the node is **not**
    /// fenced.
    Timeout,
    /// Two entries lead to one machine.
    SameMachine,
}

/// Describes a failed call. Its message names the BMC, says what to do, and has no password.
///
/// It keeps no source error, because a source could repeat the password. The cause is in the
/// message instead, with the password hidden.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// Creates an error, for your own implementation of [`PowerControl`](crate::PowerControl).
    pub fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self { kind, message: machine_api_support::text::printable(message.as_ref()).into_owned() }
    }

    /// Returns the class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns whether the same call may succeed later, with nothing changed on your side.
    pub fn is_retryable(&self) -> bool {
        matches!(self.kind, ErrorKind::Unreachable | ErrorKind::Busy | ErrorKind::Timeout)
    }
}
