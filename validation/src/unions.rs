//! Checks a union: a struct in which one field, the discriminator, says which other field is set.

use machine_api_types::internal::Cursor;

use crate::Report;
use crate::codes::{CONFLICT, REQUIRED};

/// Describes one of the fields that a discriminator can pick.
pub(crate) struct Member<'a> {
    /// The value of the discriminator that picks this field.
    pub(crate) picked_by: &'a str,
    pub(crate) field: &'a str,
    pub(crate) is_set: bool,
}

/// Checks that the union at `at` has the member that `value` picks, and no other.
pub(crate) fn check_union(
    discriminator: &str,
    value: &str,
    members: &[Member<'_>],
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut has_other = false;
    for Member { picked_by, field, is_set } in members {
        if *is_set && *picked_by != value {
            let message =
                format!("needs `{discriminator}: {picked_by}`; set that, or remove {field}");
            report.push(CONFLICT.at(&at.field(field), message));
            has_other = true;
        }
    }
    // Another member in the place of the picked one is a single mistake.
    if let Some(picked) = members.iter().find(|member| member.picked_by == value)
        && !picked.is_set
        && !has_other
    {
        let message = format!("is required with `{discriminator}: {value}`; set it");
        report.push(REQUIRED.at(&at.field(picked.field), message));
    }
}
