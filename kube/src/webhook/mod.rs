//! The admission and conversion webhooks, as functions from a request's body to a reply's body.
//!
//! | File | Job |
//! |---|---|
//! | `handlers.rs` | The public `Webhook`, which passes each body to one of the next two files |
//! | `admission.rs` | Answers an AdmissionReview, with defaults or with a verdict |
//! | `conversion.rs` | Answers a ConversionReview |
//! | `review.rs` | What those two share: parsing, its limits, and the error `BadReview` |
//! | `registration.rs` | The manifests that tell an API server where the webhooks are |

mod admission;
mod conversion;
mod handlers;
mod registration;
mod review;

pub use handlers::Webhook;
pub use registration::WebhookAddress;
pub use review::BadReview;
