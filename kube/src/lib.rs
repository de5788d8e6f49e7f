//! CRDs, JSON Schemas, webhook handlers and a reconciler, all from the Rust types.
//!
//! Everything here is pure, but for `Reconciler`, which the `controller` feature adds.

mod crd;
mod json_schema;
#[cfg(feature = "controller")]
mod reconciler;
mod webhook;

pub use crd::crd;
pub use json_schema::{JsonSchema, UnknownFields, json_schemas};
#[doc(inline)]
pub use machine_api_types::Kind;
#[cfg(feature = "controller")]
pub use reconciler::{FINALIZER, Managed, Reconciler, USER_DATA_ANNOTATION};
pub use webhook::{BadReview, Webhook, WebhookAddress};
