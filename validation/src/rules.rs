//! Declares the trait through which each kind supplies its defaults and rules.

use std::any::Any;

use machine_api_types::internal::OtherSpec;
use machine_api_types::internal::check::CheckFields;
use serde::Serialize;

use crate::{Context, Reference, Report};

/// Marks a type that can be defaulted and validated.
///
/// Those are `Object` and each kind that it holds, a provider spec of any platform, each version of
/// `OpenStackMachineSpec`, and `Fencing`. Only this crate implements it.
pub trait Validate: Rules {}

impl<T: Rules> Validate for T {}

/// Supplies the defaults and rules of one kind. This module is private, which seals [`Validate`].
pub trait Rules: CheckFields + Clone + Serialize + 'static {
    /// Fills in the fields that are unset, and removes nothing.
    fn fill_defaults(&mut self, context: &Context);

    /// Does what `fill_defaults` does, and returns the provider spec if it had to decode one from
    /// `Other`. Passing that on to `check_decoded` saves decoding it twice more.
    fn fill_defaults_and_decode(&mut self, context: &Context) -> Option<OtherSpec> {
        self.fill_defaults(context);
        None
    }

    /// Fills in the defaults that only an object which is being stored should get.
    ///
    /// In a copy that is applied later, these fields would overwrite what another controller has
    /// set.
    fn fill_admission_defaults(&mut self) {}

    /// Checks a defaulted object. The types and bounds that its fields declare are already checked.
    fn check(&self, context: &Context, report: &mut Report);

    /// Does what `check` does, given what `fill_defaults_and_decode` returned.
    fn check_decoded(&self, _spec: Option<&OtherSpec>, context: &Context, report: &mut Report) {
        self.check(context, report);
    }

    /// Checks that the update from `old` is allowed. Both objects are defaulted.
    fn check_update(&self, old: &Self, context: &Context, report: &mut Report);

    /// Checks that the update from `old` loses nothing of the version that the API server stores.
    ///
    /// Both objects are as they were written, without defaults.
    fn check_stored_version(&self, _old: &Self, _context: &Context, _report: &mut Report) {}

    /// Returns the field that names another object, if one is set.
    fn reference(&self) -> Option<Reference> {
        None
    }

    /// Returns the value that a user's own rules are given.
    fn as_any(&self) -> &dyn Any {
        self
    }

    /// Returns a copy in the API version of `new`, as an API server would show it to a webhook.
    fn in_version_of(&self, _new: &Self) -> Self {
        self.clone()
    }
}
