//! CRDs, JSON Schemas, webhook handlers and a reconciler, all made from the Rust types.
//!
//! | To | Start from |
//! |---|---|
//! | Install a kind in a cluster | [`crd()`] |
//! | Check manifests in an editor or in CI | [`json_schemas`] |
//! | Default, validate and convert objects for an API server | [`Webhook`] and [`WebhookAddress`] |
//! | Run a controller | `Reconciler`, `MachineSetReconciler` and `NodeLinker` |
//!
//! Only the controllers need a Kubernetes client or an async runtime. The `controller` feature adds
//! them.

#![cfg_attr(docsrs, feature(doc_cfg))]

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
pub use reconciler::{
    FINALIZER, MachineSetReconciler, Managed, Metrics, NodeLinker, Reconciler, Scope,
    USER_DATA_ANNOTATION,
};
pub use webhook::{BadReview, Webhook, WebhookAddress};
