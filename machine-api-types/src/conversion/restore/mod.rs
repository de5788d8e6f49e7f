//! Saves what a step loses, and restores it where nothing was edited in between.
//!
//! After a step, the opposite step is run on its result. Wherever this *round-tripped* object
//! differs from the original, an [`Entry`] saves the original value, with a fingerprint of the
//! round-tripped one. On the way back, the entry is restored only if that fingerprint still
//! matches. So no converter has to list what it loses, and unknown fields and spellings are saved
//! like anything else.
//!
//! `entry` defines the stored form, `save` finds the differences, and `apply` restores them. Both
//! use the hashes in `fingerprint`.

mod apply;
mod entry;
mod fingerprint;
mod save;

pub(super) use apply::{Restorer, get};
pub(super) use entry::{Entry, deserialize_keeping_null};
pub(super) use fingerprint::of_value as fingerprint_of;
pub(super) use save::entries_to_save;
