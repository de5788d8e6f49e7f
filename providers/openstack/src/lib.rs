//! Plans and runs machines and server groups on OpenStack.
//!
//! [`plan`] is pure and needs no SDK. The `openstack` feature adds `OpenStackProvider`, which sends the
//! same requests. Both take OpenShift's Machine, and OpenStackMachine and OpenStackServerGroup in
//! each of their versions.

// Without the SDK, what only the provider reads of the requests is unused.
#![cfg_attr(not(feature = "sdk"), allow(dead_code))]

mod call;
mod kinds;
mod owner;
mod plan;
#[cfg(feature = "sdk")]
mod provider;

use machine_api_provider::Error;
use machine_api_types::internal::Cursor;
pub use plan::{Plannable, plan};
#[cfg(feature = "sdk")]
pub use provider::{Cloud, OpenStackProvider};
use serde_json::Value;

/// An error that only a change to that field, or to what it names, will mend. The field is one of
/// the hub's spec, until the kind of the object says where that is.
fn misconfigured(field: &Cursor<'_>, message: impl Into<String>) -> Error {
    Error::misconfigured(field.to_path(), message)
}

/// A string of a reply; empty when it is missing or of another type.
fn text<'a>(resource: &'a Value, key: &str) -> &'a str {
    resource[key].as_str().unwrap_or_default()
}

/// The strings in a list of a reply.
fn texts<'a>(resource: &'a Value, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    resource[key].as_array().into_iter().flatten().filter_map(Value::as_str)
}
