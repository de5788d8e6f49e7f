//! Why a BMC could not be read or switched.

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The entry or the CA bundle cannot be used.
    Configuration,
    /// The BMC does not answer.
    Unreachable,
    /// Its certificate is not trusted.
    UntrustedCertificate,
    /// It refuses the login, or the account may not do this.
    Unauthorized,
    /// It has no system at the address's path.
    UnknownSystem,
    /// The system does not offer this change of power.
    Unsupported,
    /// The BMC points to another host.
    ForeignLink,
    /// Its reply cannot be understood.
    BadReply,
    /// It is busy, or failed for the moment.
    Busy,
    /// It refused the change, or its task failed.
    Refused,
    /// It did not report the wanted state in time. After `power_off`, the node is **not** fenced.
    Timeout,
    /// Two entries lead to one machine.
    SameMachine,
}

/// A failed call. The message names the BMC, says what to do, and has no password.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// An error, for your own implementation of [`PowerControl`](super::PowerControl).
    pub fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self { kind, message: machine_api_support::text::printable(message.as_ref()).into_owned() }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the same call may succeed later, with nothing changed on your side.
    pub fn is_retryable(&self) -> bool {
        matches!(self.kind, ErrorKind::Unreachable | ErrorKind::Busy | ErrorKind::Timeout)
    }
}
