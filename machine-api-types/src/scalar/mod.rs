//! Values that Kubernetes lets people write in several ways.
//!
//! Each is written back as it was spelt, and compared by what it means.

pub(crate) mod go_duration;
mod int_or_string;
mod quantity;

pub use go_duration::GoDuration;
pub use int_or_string::IntOrString;
pub use quantity::{ParseQuantityError, Quantity};
