//! Checks the tags of an instance and of its dedicated host.

use std::collections::BTreeMap;

use machine_api_types::infrastructure::v1beta2::aws::AwsMachineSpec;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::aws::Tag;

use crate::codes::{EMPTY, LENGTH, Rule, TOO_MANY_TAGS, error};
use crate::ec2::instance::{MAX_TAGS, check_tag_name};
use crate::{Reason, Report};

const TAG_SYNTAX: Rule = error(Reason::Invalid, "tag-syntax");

const MAX_KEY_LENGTH: usize = 128;
const MAX_VALUE_LENGTH: usize = 256;

/// The provider tags an instance with its name, its Machine, its role, and twice with its cluster.
const PROVIDER_TAGS: usize = 5;
const PROVIDER_KEY_PREFIX: &str = "sigs.k8s.io/cluster-api-provider-aws/";

type Tags = BTreeMap<String, String>;

pub(super) fn check(spec: &AwsMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    if let Some(tags) = &spec.additional_tags {
        let at = &at.field("additionalTags");
        check_count(tags, at, report);
        check_for_ec2(tags, at, report);
        check_characters(tags, at, report);
    }
    if let Some(tags) = spec.dynamic_host_allocation.as_ref().and_then(|it| it.tags.as_ref()) {
        check_for_ec2(tags, &at.field("dynamicHostAllocation").field("tags"), report);
    }
}

fn check_count(tags: &Tags, at: &Cursor<'_>, report: &mut Report) {
    let additional = tags.keys().filter(|key| !may_be_the_providers(key)).count();
    let total = tags.len().max(additional + PROVIDER_TAGS);
    if total > MAX_TAGS {
        let message = format!(
            "makes {total} tags with the provider's own, and EC2 allows {MAX_TAGS}; remove {}",
            total - MAX_TAGS
        );
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

/// Returns whether the provider may set a tag with this key too, so that it takes no more room.
fn may_be_the_providers(key: &str) -> bool {
    matches!(key, Tag::NAME_KEY | "MachineName")
        || key.starts_with(Tag::CLUSTER_KEY_PREFIX)
        || key.starts_with(PROVIDER_KEY_PREFIX)
}

fn check_for_ec2(tags: &Tags, at: &Cursor<'_>, report: &mut Report) {
    for (key, value) in tags {
        let at = &at.key(key);
        check_tag_name(key, at, report);
        if key.is_empty() {
            report.push(EMPTY.at_key(at, "has an empty key; name the tag"));
        } else if key.chars().count() > MAX_KEY_LENGTH {
            let message = format!("must have a key of at most {MAX_KEY_LENGTH} characters");
            report.push(LENGTH.at_key(at, message));
        }
        if value.chars().count() > MAX_VALUE_LENGTH {
            report.push(LENGTH.at(at, format!("must have at most {MAX_VALUE_LENGTH} characters")));
        }
    }
}

/// EC2 takes any character, and the webhook only some.
fn check_characters(tags: &Tags, at: &Cursor<'_>, report: &mut Report) {
    const FORM: &str = "only ASCII letters, digits, spaces and `_.:/=+-@`";
    for (key, value) in tags {
        if !is_tag_text(key) {
            report.push(TAG_SYNTAX.at_key(&at.key(key), format!("must have a key of {FORM}")));
        }
        if !is_tag_text(value) {
            report.push(TAG_SYNTAX.at(&at.key(key), format!("must have {FORM}")));
        }
    }
}

fn is_tag_text(text: &str) -> bool {
    let is_allowed = |byte: u8| {
        byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b"_.:/=+-@".contains(&byte)
    };
    text.bytes().all(is_allowed) || is_placeholder(text)
}
