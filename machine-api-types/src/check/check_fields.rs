//! Lets one function check either a wire type or an `Object`, which holds one of several.

use super::checker::Checker;
use super::finding::Finding;
use crate::wire::{Inspector, Wire};
use crate::{Cursor, Kind, Object, PathStep};

/// A value whose fields can be checked: any of our wire types, or an [`Object`].
pub trait CheckFields {
    /// Shows `checker` every field.
    fn check_fields(&self, checker: &mut Checker<'_>);

    /// Returns the value's `apiVersion` and `kind`, if it is a whole object.
    fn type_meta(&self) -> Option<(&'static str, &'static str)>;
}

impl<T: Wire> CheckFields for T {
    fn check_fields(&self, checker: &mut Checker<'_>) {
        checker.item(self, &Cursor::ROOT);
    }

    fn type_meta(&self) -> Option<(&'static str, &'static str)> {
        T::TYPE_INFO.type_meta
    }
}

impl CheckFields for Object {
    fn check_fields(&self, checker: &mut Checker<'_>) {
        self.inspect(checker);
    }

    fn type_meta(&self) -> Option<(&'static str, &'static str)> {
        Some((self.api_version(), self.kind()))
    }
}

/// Returns whether `finding` is in the status of a kind whose status nothing is created from.
///
/// Such a finding is only a warning.
pub fn is_in_unchecked_status(finding: &Finding, object: &dyn CheckFields) -> bool {
    let first_step = finding.field().steps().first();
    let is_in_status = matches!(first_step, Some(PathStep::Field(name)) if name == "status");
    let Some((api_version, kind)) = object.type_meta() else { return false };
    is_in_status && !Kind::of(api_version, kind).is_some_and(|kind| kind.info.status_is_checked)
}
