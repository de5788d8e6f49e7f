//! The steps between neighbouring versions of OpenStack machines.
//!
//! - `objects` implements `ConvertsTo` for each whole object, and calls the files below.
//! - A file named for two versions, such as `alpha6_to_alpha7`, converts a spec and a status in
//!   that one direction.
//! - `from_openshift` (with `openshift_ports`) and `to_openshift` convert OpenShift's provider
//!   spec, and `openshift_objects` converts the Machine or MachineSet around it.
//! - `hub` gives validation and the provider any version's spec as a `v1beta2` one.
//! - `fields` has the small helpers that all of them share.
//!
//! Each converter destructures its source without `..`, so that a new field fails to compile until
//! it is converted. No converter restores anything: it says only what its source means in the other
//! version.
//!
//! Stored annotations hold fingerprints of what the converters return. After a change to a
//! converter's result, the entries at that place no longer match.

mod alpha6_to_alpha7;
mod alpha7_to_alpha6;
mod alpha7_to_beta1;
mod beta1_to_alpha7;
mod beta1_to_beta2;
mod beta2_to_beta1;
pub(super) mod fields;
mod from_openshift;
mod hub;
mod objects;
pub(super) mod openshift_objects;
mod openshift_ports;
mod to_openshift;

pub use hub::ToHubSpec;
