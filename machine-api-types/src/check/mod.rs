//! Checks what is declared on a struct's fields. Both `garde::Validate` and the validation crate
//! go through here, so they cannot disagree.
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod consequences;
mod fields;
mod finding;
mod garde_report;
mod messages;
mod misplaced;
pub mod rules;
mod unknown_key;

pub use consequences::drop_consequences;
pub use fields::Checker;
pub use finding::{Finding, Reason, Rule, Severity, error, make_warning, move_to, warning};
pub use garde_report::append_to_garde;
pub(crate) use garde_report::validate_fields;
pub use messages::{between, is_placeholder, unknown_value};

use crate::wire::{Inspector, Wire};
use crate::{Cursor, Kind, Object, PathStep};

/// A value whose fields can be checked: any of our wire types, or an [`Object`].
pub trait CheckFields {
    /// Shows `checker` every field.
    fn check_fields(&self, checker: &mut Checker<'_>);

    /// Returns its kind, if it is a whole custom resource.
    fn resource_kind(&self) -> Option<Kind>;
}

impl<T: Wire> CheckFields for T {
    fn check_fields(&self, checker: &mut Checker<'_>) {
        checker.item(self, &Cursor::ROOT);
    }

    fn resource_kind(&self) -> Option<Kind> {
        Kind::of(T::TYPE_INFO.type_meta?.1)
    }
}

impl CheckFields for Object {
    fn check_fields(&self, checker: &mut Checker<'_>) {
        self.inspect(checker);
    }

    fn resource_kind(&self) -> Option<Kind> {
        Kind::of(self.kind())
    }
}

/// Whether `finding` is in a status from which nothing is created. It is then only a warning.
pub fn is_in_unchecked_status(finding: &Finding, object: &impl CheckFields) -> bool {
    matches!(finding.field().steps(), [PathStep::Field(top), ..] if top == "status")
        && object.resource_kind().is_some_and(|kind| !kind.info.status_is_checked)
}
