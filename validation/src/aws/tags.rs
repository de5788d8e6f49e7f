//! Tags, of an instance or of a dedicated host.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::Tag;

use crate::finding::{NO_EFFECT, TOO_MANY_TAGS, error, warning};
use crate::lists::{Repeat, indexed, repeats};
use crate::machine::Surroundings;
use crate::{Reason, Report};

/// EC2 allows 50 on a resource, and two are the ownership marks.
const MAX_OWN_TAGS: usize = 48;

const RESERVED_PREFIX: &str = "aws:";

pub(super) fn check(
    tags: &Option<Vec<Tag>>,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut sent = 0;
    for (index, tag) in indexed(tags) {
        check_name(tag, machine, &at.index(index).field("name"), report);
        sent += usize::from(sent_name(tag).is_some());
    }
    for Repeat { index, first, key } in repeats(tags, sent_name) {
        sent -= 1;
        let message = format!("repeats {}, so only item {first} counts; remove one", quote(key));
        report.push(
            warning(Reason::Duplicate, "duplicate").at(&at.index(index).field("name"), message),
        );
    }
    if sent > MAX_OWN_TAGS && !report.has_error_on(at) {
        let message = format!(
            "has {sent} tags, and EC2 leaves room for {MAX_OWN_TAGS} beside the machine's name and \
             cluster; remove {}",
            sent - MAX_OWN_TAGS
        );
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

fn sent_name(tag: &Tag) -> Option<&str> {
    non_empty(&tag.name).filter(|_| !tag.is_ownership_mark())
}

fn check_name(tag: &Tag, machine: Surroundings<'_>, at: &Cursor<'_>, report: &mut Report) {
    let Some(name) = non_empty(&tag.name) else { return };
    if name.get(..RESERVED_PREFIX.len()).is_some_and(|s| s.eq_ignore_ascii_case(RESERVED_PREFIX)) {
        let message = "begins with `aws:`, which AWS keeps for itself; choose another name";
        report.push(error(Reason::Invalid, "reserved-tag").at(at, message));
    }
    // The installer writes the cluster's own mark here, and the provider sets the same one.
    let is_own_mark = (name.strip_prefix(Tag::CLUSTER_KEY_PREFIX))
        .is_some_and(|cluster| machine.cluster_id().is_none_or(|own| own == cluster));
    if tag.is_ownership_mark() && !is_own_mark {
        let message = "is left out, since the provider marks ownership with such tags; remove it";
        report.push(NO_EFFECT.at(at, message));
    }
}
