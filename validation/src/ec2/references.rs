//! Checks the IDs, names and filters by which an instance refers to other resources.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;

use crate::codes::{MALFORMED_ID, REQUIRED, UNSET, warning};
use crate::{Reason, Report};

/// Checks that an ID is one word that begins with `prefix`.
pub(crate) fn check_id(id: &str, prefix: &str, at: &Cursor<'_>, report: &mut Report) {
    let is_word = |rest: &str| {
        !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    if !id.strip_prefix(prefix).is_some_and(is_word) {
        let message = format!("{} is not one ID like `{prefix}0123456789abcdef0`", quote(id));
        report.push(MALFORMED_ID.at(at, message));
    }
}

/// Returns whether an image's ID names a Systems Manager parameter, which EC2 takes too.
pub(crate) fn is_image_parameter(id: &str) -> bool {
    id.starts_with("resolve:ssm:")
}

/// Refuses an ARN in place of the name of an instance profile.
pub(crate) fn check_profile_name(name: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    if name.is_some_and(|name| name.starts_with("arn:")) {
        report.push(MALFORMED_ID.at(at, "is an ARN; use the profile's name, which ends it"));
    }
}

/// Checks the filter at `at`.
pub(crate) fn check_filter(
    name: Option<&str>,
    values: &[String],
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_filter_name(name, &at.field("name"), report);
    if values.is_empty() {
        report.push(UNSET.at(&at.field("values"), "is empty; list the values to look for"));
    }
}

fn check_filter_name(name: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    let Some(name) = name else {
        report.push(REQUIRED.at(at, "is required; use one such as tag:Name"));
        return;
    };
    // None of EC2's own filters begins with a capital.
    if name.starts_with(char::is_uppercase) {
        let tag_filter = format!("tag:{name}");
        let message = format!("is not a filter of EC2; for a tag, use {}", quote(&tag_filter));
        report.push(warning(Reason::Invalid, "filter-name").at(at, message));
    }
}
