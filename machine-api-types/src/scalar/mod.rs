//! Values that Kubernetes lets people write in several ways.
//!
//! Each is written back as it was spelt, and compared by what it means.

mod int_or_string;
mod quantity;

pub use int_or_string::IntOrString;
pub use quantity::{ParseQuantityError, Quantity};
