//! Hands an object of any kind to the rules of its kind.

use std::any::Any;

use machine_api_types::conversion::convert_to;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::{object_as_dyn, object_as_dyn_mut};
use machine_api_types::{Object, upcast_to};

use crate::finding::IMMUTABLE;
use crate::valid::Rules;
use crate::{Context, Reference, Report};

/// [`Rules`] as a trait object. A kind in `Object` that has no `Rules` fails to compile below.
trait KindRules: Any {
    fn fill_defaults(&mut self, context: &Context);
    fn fill_admission_defaults(&mut self);
    fn check(&self, context: &Context, report: &mut Report);
    fn check_change(&self, old: &Object, context: &Context, report: &mut Report);
    fn reference(&self) -> Option<Reference>;
}

upcast_to!(KindRules);

impl<T: Rules + 'static> KindRules for T {
    fn fill_defaults(&mut self, context: &Context) {
        Rules::fill_defaults(self, context);
    }

    fn fill_admission_defaults(&mut self) {
        Rules::fill_admission_defaults(self);
    }

    fn check(&self, context: &Context, report: &mut Report) {
        Rules::check(self, context, report);
    }

    fn check_change(&self, old: &Object, context: &Context, report: &mut Report) {
        let held: &dyn Any = object_as_dyn::<dyn KindRules>(old);
        if let Some(old) = held.downcast_ref::<T>() {
            Rules::check_change(self, old, context, report);
        } else {
            let message = format!("cannot change from {}; create a new object", old.kind());
            report.push(IMMUTABLE.at(&Cursor::ROOT.field("kind"), message));
        }
    }

    fn reference(&self) -> Option<Reference> {
        Rules::reference(self)
    }
}

impl Rules for Object {
    fn fill_defaults(&mut self, context: &Context) {
        object_as_dyn_mut::<dyn KindRules>(self).fill_defaults(context);
    }

    fn fill_admission_defaults(&mut self) {
        object_as_dyn_mut::<dyn KindRules>(self).fill_admission_defaults();
    }

    fn check(&self, context: &Context, report: &mut Report) {
        object_as_dyn::<dyn KindRules>(self).check(context, report);
    }

    fn check_change(&self, old: &Self, context: &Context, report: &mut Report) {
        object_as_dyn::<dyn KindRules>(self).check_change(old, context, report);
    }

    fn check_stored_change(&self, old: &Self, context: &Context, report: &mut Report) {
        crate::stored_version::check_nothing_is_lost(old, self, context, report);
    }

    fn reference(&self) -> Option<Reference> {
        object_as_dyn::<dyn KindRules>(self).reference()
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
