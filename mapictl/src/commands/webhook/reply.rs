//! Defines the server's replies, and notices a client that does not read one in time.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Response, StatusCode};
use tokio::sync::{Notify, oneshot};
use tokio::time::{Instant, timeout_at};

use super::budget::{BudgetExhausted, Reservation};

/// The least time for sending a reply, so that the reply to a request that timed out is sent too.
const MIN_REPLY_TIME: Duration = Duration::from_secs(1);

/// Holds the answer to one request.
pub(super) struct Reply {
    status: StatusCode,
    media_type: &'static str,
    body: Vec<u8>,
    /// The body's part of the budget. A line of text takes none.
    _reservation: Option<Reservation>,
}

impl Reply {
    /// Returns a reply of one line of text.
    pub(super) fn text(status: StatusCode, line: impl Display) -> Self {
        let body = format!("{line}\n").into_bytes();
        Self { status, media_type: "text/plain", body, _reservation: None }
    }

    /// Returns a reply with a review in JSON, which takes over the reservation of its request.
    pub(super) fn review(mut body: Vec<u8>, mut reservation: Reservation) -> Self {
        body.shrink_to_fit();
        if let Err(exhausted) = reservation.resize(body.len()) {
            return exhausted.into();
        }
        Self {
            status: StatusCode::OK,
            media_type: "application/json",
            body,
            _reservation: Some(reservation),
        }
    }

    /// Builds the response, and notifies `overdue` unless the client has read it by `deadline`.
    pub(super) fn into_response(
        self,
        deadline: Instant,
        overdue: Arc<Notify>,
    ) -> Response<Full<Bytes>> {
        let (on_drop, dropped) = oneshot::channel();
        tokio::spawn(async move {
            let deadline = deadline.max(Instant::now() + MIN_REPLY_TIME);
            if timeout_at(deadline, dropped).await.is_err() {
                overdue.notify_one();
            }
        });
        let status = self.status;
        let media_type = HeaderValue::from_static(self.media_type);
        let body = Bytes::from_owner(InFlight { reply: self, _on_drop: on_drop });
        let mut response = Response::new(Full::new(body));
        *response.status_mut() = status;
        response.headers_mut().insert(CONTENT_TYPE, media_type);
        response
    }
}

impl From<BudgetExhausted> for Reply {
    fn from(_: BudgetExhausted) -> Self {
        Self::text(StatusCode::SERVICE_UNAVAILABLE, "too much is under way; try again")
    }
}

/// Holds a reply while hyper sends it. hyper drops this once it has written the last byte.
struct InFlight {
    reply: Reply,
    _on_drop: oneshot::Sender<()>,
}

impl AsRef<[u8]> for InFlight {
    fn as_ref(&self) -> &[u8] {
        &self.reply.body
    }
}

#[cfg(test)]
mod tests {
    use http_body_util::BodyExt;

    use super::super::budget::BodyBudget;
    use super::*;

    const MIB: usize = 1 << 20;

    #[tokio::test]
    async fn a_reply_counts_against_the_budget_until_its_last_byte_is_sent() {
        let budget = BodyBudget::new();
        let reserve = |bytes| {
            let mut reservation = budget.empty_reservation().ok()?;
            reservation.resize(bytes).ok()?;
            Some(reservation)
        };
        // Large bodies share 240 MiB.
        let _others = reserve(210 * MIB).unwrap();
        let reply = Reply::review(vec![0; 16 * MIB], reserve(0).unwrap());
        let response = reply.into_response(Instant::now(), Arc::default());
        let mut unsent = response.into_body().collect().await.unwrap().to_bytes();

        let last_byte = unsent.split_off(16 * MIB - 1);
        drop(unsent);
        assert!(reserve(29 * MIB).is_none());
        assert!(reserve(1000).is_some());

        drop(last_byte);
        assert!(reserve(29 * MIB).is_some());
    }
}
