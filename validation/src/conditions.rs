//! What an API server demands of a list of standard conditions.

use machine_api_types::Cursor;
use machine_api_types::meta::v1::Condition;
use machine_api_types::text::non_empty;

use crate::Report;
use crate::finding::{STATUS_SYNTAX, UNKNOWN_VALUE};
use crate::lists::{check_unique, indexed};
use crate::structure::unknown_value;
use crate::syntax::is_hook_name;

/// Checks the field `conditions` of the struct at `holder`.
pub(crate) fn check(conditions: &Option<Vec<Condition>>, holder: &Cursor<'_>, report: &mut Report) {
    let all = &holder.field("conditions");
    check_unique(conditions, "type", |condition| condition.type_.as_deref(), all, report);
    for (index, condition) in indexed(conditions) {
        let at = all.index(index);
        if non_empty(&condition.type_).is_some_and(|text| !is_hook_name(text)) {
            report.push(STATUS_SYNTAX.at(
                &at.field("type"),
                "must be one word, which may follow a prefix such as `example.com/`",
            ));
        }
        if non_empty(&condition.reason).is_some_and(|text| !is_reason(text)) {
            report.push(STATUS_SYNTAX.at(
                &at.field("reason"),
                "must be one word that begins with a letter; put sentences in `message`",
            ));
        }
        if let Some(status) = condition.status.as_ref().filter(|status| !status.is_known()) {
            let message = unknown_value(status.as_str(), &["True", "False", "Unknown"]);
            report.push(UNKNOWN_VALUE.at(&at.field("status"), message));
        }
    }
}

fn is_reason(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with([',', ':'])
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"_,:".contains(&b))
}
