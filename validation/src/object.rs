//! Forwards an [`Object`], which holds any kind, to the rules of that kind.

use std::any::Any;

use machine_api_types::conversion::convert_to;
use machine_api_types::internal::{OtherSpec, object_as_dyn, object_as_dyn_mut};
use machine_api_types::{Object, upcast_to};

use crate::codes::IMMUTABLE;
use crate::paths::KIND;
use crate::rules::Rules;
use crate::{Context, Reference, Report, stored_version};

/// Offers the methods of [`Rules`] on a trait object, which `Rules` itself cannot be.
///
/// If a kind in `Object` has no `Rules`, this file fails to compile.
trait DynRules: Any {
    fn fill_defaults_and_decode(&mut self, context: &Context) -> Option<OtherSpec>;
    fn fill_admission_defaults(&mut self);
    fn check_decoded(&self, spec: Option<&OtherSpec>, context: &Context, report: &mut Report);
    fn check_update(&self, old: &Object, context: &Context, report: &mut Report);
    fn reference(&self) -> Option<Reference>;
}

upcast_to!(DynRules);

impl<T: Rules> DynRules for T {
    fn fill_defaults_and_decode(&mut self, context: &Context) -> Option<OtherSpec> {
        Rules::fill_defaults_and_decode(self, context)
    }

    fn fill_admission_defaults(&mut self) {
        Rules::fill_admission_defaults(self);
    }

    fn check_decoded(&self, spec: Option<&OtherSpec>, context: &Context, report: &mut Report) {
        Rules::check_decoded(self, spec, context, report);
    }

    fn check_update(&self, old: &Object, context: &Context, report: &mut Report) {
        let old_inner: &dyn Any = object_as_dyn::<dyn DynRules>(old);
        if let Some(old) = old_inner.downcast_ref::<T>() {
            Rules::check_update(self, old, context, report);
        } else {
            let message = format!("cannot change from {}; create a new object", old.kind());
            report.push(IMMUTABLE.at(&KIND, message));
        }
    }

    fn reference(&self) -> Option<Reference> {
        Rules::reference(self)
    }
}

impl Rules for Object {
    fn fill_defaults(&mut self, context: &Context) {
        Rules::fill_defaults_and_decode(self, context);
    }

    fn fill_defaults_and_decode(&mut self, context: &Context) -> Option<OtherSpec> {
        object_as_dyn_mut::<dyn DynRules>(self).fill_defaults_and_decode(context)
    }

    fn fill_admission_defaults(&mut self) {
        object_as_dyn_mut::<dyn DynRules>(self).fill_admission_defaults();
    }

    fn check(&self, context: &Context, report: &mut Report) {
        Rules::check_decoded(self, None, context, report);
    }

    fn check_decoded(&self, spec: Option<&OtherSpec>, context: &Context, report: &mut Report) {
        object_as_dyn::<dyn DynRules>(self).check_decoded(spec, context, report);
    }

    fn check_update(&self, old: &Self, context: &Context, report: &mut Report) {
        object_as_dyn::<dyn DynRules>(self).check_update(old, context, report);
    }

    fn check_stored_version(&self, old: &Self, context: &Context, report: &mut Report) {
        stored_version::check_nothing_is_lost(old, self, context, report);
    }

    fn reference(&self) -> Option<Reference> {
        object_as_dyn::<dyn DynRules>(self).reference()
    }

    fn as_any(&self) -> &dyn Any {
        object_as_dyn::<dyn DynRules>(self)
    }

    fn in_version_of(&self, new: &Self) -> Self {
        if self.kind() == new.kind()
            && let Ok(converted) = convert_to(self.clone(), new.api_version())
        {
            return converted.object;
        }
        self.clone()
    }
}
