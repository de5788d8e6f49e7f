//! Answers one HTTP request: routes it, reads its body, and runs the review.

use std::sync::Arc;

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::{Method, Request, StatusCode};
use machine_api::kube::{BadReview, Webhook};
use machine_api::prelude::Context;
use tokio::sync::Semaphore;

use super::budget::{BodyBudget, Reservation, SMALL_BODY_BYTES};
use super::reply::Reply;

/// The most reviews that run at once, which bounds the memory that parsed objects take.
const MAX_REVIEWS: usize = 4;
/// How many of those may have a large body, so that a small one never waits behind them.
const MAX_LARGE_REVIEWS: usize = 2;

/// Holds the webhook and the limits that all connections share.
pub(super) struct Handler {
    webhook: Webhook,
    body_budget: BodyBudget,
    review_slots: Arc<Semaphore>,
    large_review_slots: Arc<Semaphore>,
}

/// Holds a request's body, and its part of the budget.
struct RequestBody {
    bytes: Vec<u8>,
    reservation: Reservation,
}

impl Handler {
    pub(super) fn new(context: Context) -> Self {
        Self {
            webhook: Webhook::new(context),
            body_budget: BodyBudget::new(),
            review_slots: Arc::new(Semaphore::new(MAX_REVIEWS)),
            large_review_slots: Arc::new(Semaphore::new(MAX_LARGE_REVIEWS)),
        }
    }

    pub(super) async fn handle(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        let review = match request.uri().path() {
            "/healthz" | "/readyz" => return Reply::text(StatusCode::OK, "ok"),
            Webhook::MUTATE_PATH => Webhook::mutate,
            Webhook::VALIDATE_PATH => Webhook::validate,
            Webhook::CONVERT_PATH => Webhook::convert,
            _ => return Reply::text(StatusCode::NOT_FOUND, "use /mutate, /validate or /convert"),
        };
        if request.method() != Method::POST {
            return Reply::text(StatusCode::METHOD_NOT_ALLOWED, "use POST");
        }
        let RequestBody { bytes, reservation } = match self.read_body(request.into_body()).await {
            Ok(body) => body,
            Err(refusal) => return refusal,
        };

        let mut large_slot = None;
        if bytes.len() > SMALL_BODY_BYTES {
            large_slot = Some(self.large_review_slots.clone().acquire_owned().await);
        }
        let slot = self.review_slots.clone().acquire_owned().await;
        let task = tokio::task::spawn_blocking(move || {
            // The slots are held until the review ends, even if its request times out first.
            let _slots = (slot, large_slot);
            match review(&self.webhook, &bytes) {
                Ok(json) => Reply::review(json, reservation),
                Err(error) => Reply::text(StatusCode::BAD_REQUEST, error),
            }
        });
        match task.await {
            Ok(reply) => reply,
            Err(_) => Reply::text(StatusCode::INTERNAL_SERVER_ERROR, "the review was broken off"),
        }
    }

    /// Reads a body, and reserves its bytes as they arrive. An error is the reply to send instead.
    async fn read_body(&self, mut body: Incoming) -> Result<RequestBody, Reply> {
        check_size(body.size_hint().lower())?;
        let mut reservation = self.body_budget.empty_reservation()?;
        let mut bytes = Vec::new();
        while let Some(frame) = body.frame().await {
            let Ok(frame) = frame else {
                return Err(Reply::text(StatusCode::BAD_REQUEST, "the body broke off"));
            };
            // A frame without data holds trailers.
            let Ok(data) = frame.into_data() else { continue };
            let length = bytes.len() + data.len();
            check_size(length as u64)?;
            reservation.resize(length)?;
            bytes.extend_from_slice(&data);
        }
        Ok(RequestBody { bytes, reservation })
    }
}

fn check_size(bytes: u64) -> Result<(), Reply> {
    if bytes > Webhook::MAX_BODY_BYTES as u64 {
        return Err(Reply::text(StatusCode::PAYLOAD_TOO_LARGE, BadReview::TooLarge));
    }
    Ok(())
}
