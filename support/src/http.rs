//! Reads an HTTP reply into memory, up to a limit.

use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};

/// The reason why the body of a reply could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReplyError {
    /// The body is longer than the limit, which this gives in bytes.
    #[error("the reply is larger than {0} bytes")]
    TooLarge(usize),
    /// The connection failed or timed out before the body's end.
    #[error("the reply was cut short")]
    Interrupted(#[source] Box<dyn std::error::Error + Send + Sync>),
}

/// Reads the whole of a reply, and stops as soon as its body is longer than `max_bytes`.
pub async fn read_reply(
    reply: reqwest::Response,
    max_bytes: usize,
) -> Result<http::Response<Bytes>, ReplyError> {
    let (head, body) = http::Response::from(reply).into_parts();
    match Limited::new(body, max_bytes).collect().await {
        Ok(body) => Ok(http::Response::from_parts(head, body.to_bytes())),
        Err(error) if error.is::<LengthLimitError>() => Err(ReplyError::TooLarge(max_bytes)),
        Err(error) => Err(ReplyError::Interrupted(error)),
    }
}
