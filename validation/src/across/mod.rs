//! Checks objects against the others that are applied with them.
//!
//! `digest` reduces an object to a few hashes, so that a long stream can be remembered. `names`
//! finds two objects of one name, and `sets` an autoscaler or health check that matches no set.

mod digest;
mod names;
mod sets;

pub use digest::ObjectDigest;
pub use names::UniqueNames;
pub use sets::KnownSets;
