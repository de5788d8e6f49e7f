//! Checks the tags of an instance or of a dedicated host.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::Tag;

use crate::codes::{DUPLICATE_WARNING, NO_EFFECT, TOO_MANY_TAGS};
use crate::lists::{Duplicate, duplicates, indexed};
use crate::machine_context::MachineContext;
use crate::{Report, ec2};

/// The most tags that a user can set. The provider adds two that say which machine and which
/// cluster own the instance.
const MAX_USER_TAGS: usize = ec2::instance::MAX_TAGS - 2;

pub(super) fn check(
    tags: &Option<Vec<Tag>>,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut sent = 0;
    for (index, tag) in indexed(tags) {
        check_name(tag, machine, &at.index(index).field("name"), report);
        if name_if_sent(tag).is_some() {
            sent += 1;
        }
    }
    for Duplicate { index, first, key } in duplicates(tags, name_if_sent) {
        sent -= 1;
        let message = format!("repeats {}, so only item {first} counts; remove one", quote(key));
        report.push(DUPLICATE_WARNING.at(&at.index(index).field("name"), message));
    }
    if sent > MAX_USER_TAGS && !report.has_error_on(at) {
        let excess = sent - MAX_USER_TAGS;
        let message = format!(
            "has {sent} tags, and EC2 leaves room for {MAX_USER_TAGS} beside the machine's name \
             and cluster; remove {excess}"
        );
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

/// Returns a tag's name, unless it is an ownership tag, which the provider leaves out.
fn name_if_sent(tag: &Tag) -> Option<&str> {
    if tag.is_ownership_mark() { None } else { non_empty(&tag.name) }
}

fn check_name(tag: &Tag, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
    let Some(name) = non_empty(&tag.name) else { return };
    ec2::instance::check_tag_name(name, at, report);
    // The installer writes the cluster's own tag here, and the provider sets the same one.
    if tag.is_ownership_mark() && !is_own_cluster_tag(name, machine) {
        let message = "is left out, since the provider marks ownership with such tags; remove it";
        report.push(NO_EFFECT.at(at, message));
    }
}

/// Returns whether `name` is the ownership tag of the machine's cluster. If the cluster is not
/// known, any cluster's tag may be that.
fn is_own_cluster_tag(name: &str, machine: MachineContext<'_>) -> bool {
    let Some(tagged_cluster) = name.strip_prefix(Tag::CLUSTER_KEY_PREFIX) else { return false };
    machine.cluster_id().is_none_or(|cluster_id| cluster_id == tagged_cluster)
}
