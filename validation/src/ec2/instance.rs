//! Checks an instance's type, placement group and tags.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use crate::codes::{Rule, error, warning};
use crate::{Reason, Report};

const INSTANCE_TYPE: Rule = warning(Reason::Invalid, "instance-type");

/// The most tags that EC2 allows on a resource.
pub(crate) const MAX_TAGS: usize = 50;

const RESERVED_PREFIX: &str = "aws:";

/// Warns of an instance type that is malformed, or too small for EFA.
///
/// These are not errors: EC2 adds types all the time, so only the provider can ask it for certain.
pub(crate) fn check_type(
    instance_type: Option<&str>,
    uses_efa: bool,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(instance_type) = instance_type else { return };
    if !has_instance_type_form(instance_type) {
        // A placeholder has its own warning.
        if !is_placeholder(instance_type) {
            let message = format!("{} is not a type like `m6i.large`", quote(instance_type));
            report.push(INSTANCE_TYPE.at(at, message));
        }
    } else if uses_efa && is_too_small_for_efa(instance_type) {
        let message = format!(
            "{} is too small to have EFA; use a type such as c5n.18xlarge",
            quote(instance_type)
        );
        report.push(INSTANCE_TYPE.at(at, message));
    }
}

fn has_instance_type_form(text: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
    text.contains('.') && text.bytes().all(is_allowed)
}

/// Returns whether a type is sure to lack EFA, which comes only with the largest sizes of a family,
/// and never with a burstable family such as `t3`.
fn is_too_small_for_efa(instance_type: &str) -> bool {
    let Some((family, size)) = instance_type.rsplit_once('.') else { return false };
    let is_burstable = matches!(family.as_bytes(), [b't', b'0'..=b'9', ..]);
    is_burstable || matches!(size, "nano" | "micro" | "small" | "medium" | "large" | "xlarge")
}

/// Checks that a partition has a placement group. Both are fields of the spec at `at`.
pub(crate) fn check_partition(
    has_partition: bool,
    group: Option<&str>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if has_partition && group.is_none() && !report.has_wrong_type(&at.field("placementGroupName")) {
        let message = "needs a placement group; set placementGroupName, or remove the partition";
        let rule = error(Reason::Invalid, "partition-without-group");
        report.push(rule.at(&at.field("placementGroupPartition"), message));
    }
}

/// Refuses a tag's name that only AWS may use.
pub(crate) fn check_tag_name(name: &str, at: &Cursor<'_>, report: &mut Report) {
    if let Some(start) = name.get(..RESERVED_PREFIX.len())
        && start.eq_ignore_ascii_case(RESERVED_PREFIX)
    {
        let message = "begins with `aws:`, which AWS keeps for itself; choose another name";
        report.push(error(Reason::Invalid, "reserved-tag").at(at, message));
    }
}
