//! Tells a value that a script has yet to fill in from a wrong one.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use crate::codes::{Rule, warning};
use crate::metadata::is_placeholder_name;
use crate::{Reason, Report};

/// Reports that the string field `at` has a malformed value, and says what is `expected`.
///
/// Most install-configs in a repository are templates, so a placeholder is only a warning.
pub(super) fn report_malformed(
    rule: Rule,
    text: &str,
    expected: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if !is_placeholder_name(text) {
        report.push(rule.at(at, format!("{} is not {expected}", quote(text))));
    } else if !is_placeholder(text) {
        // The check of every string field has already reported `${NAME}` and `<name>`.
        report_placeholder(text, at, report);
    }
}

pub(super) fn report_placeholder(text: &str, at: &Cursor<'_>, report: &mut Report) {
    let message = format!("{} looks like a placeholder; fill it in before installing", quote(text));
    report.push(warning(Reason::Invalid, "placeholder").at(at, message));
}
