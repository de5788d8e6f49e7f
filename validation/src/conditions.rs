//! What an API server demands of a list of standard conditions.

use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::Condition;

use crate::Report;
use crate::lists::check_unique;

/// Checks the field `conditions` of the struct at `holder`.
pub(crate) fn check(conditions: &Option<Vec<Condition>>, holder: &Cursor<'_>, report: &mut Report) {
    let at = &holder.field("conditions");
    check_unique(conditions, "type", |condition| condition.type_.as_deref(), at, report);
}
