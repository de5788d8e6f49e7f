//! Checks a list of standard Kubernetes conditions as an API server does.

use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::Condition;

use crate::Report;
use crate::lists::check_unique;

/// Checks that no two `conditions` of the struct at `at_parent` have the same type.
pub(crate) fn check(
    conditions: &Option<Vec<Condition>>,
    at_parent: &Cursor<'_>,
    report: &mut Report,
) {
    let at = &at_parent.field("conditions");
    check_unique(conditions, "type", |condition| condition.type_.as_deref(), at, report);
}
