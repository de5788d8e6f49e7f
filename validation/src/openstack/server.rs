//! Checks a server's tags, metadata and scheduler hints against what Nova demands.

use machine_api_support::text::quote;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;

use super::api_family::ApiFamily;
use crate::codes::{CONFLICT, LENGTH, REQUIRED, TOO_MANY_TAGS, error, warning};
use crate::lists::{check_set, check_unique, indexed, items};
use crate::{Reason, Report};

/// The most tags that a server or a port can have.
const MAX_TAGS: usize = 50;
const MAX_TAG_CHARS: usize = 60;
/// The length limit of most strings in Nova and Neutron.
const MAX_TEXT_CHARS: usize = 255;
/// Nova's default quota of metadata entries, which an operator can raise.
const USUAL_METADATA_QUOTA: usize = 128;

pub(super) fn check(
    spec: &hub::OpenStackMachineSpec,
    api: ApiFamily,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let at_tags = &at.field("tags");
    for (index, tag) in indexed(&spec.tags) {
        check_nova_tag(tag, &at_tags.index(index), report);
    }
    check_set(&spec.tags, at_tags, report);
    check_tag_count(items(&spec.tags).len(), "has", api, at_tags, report);
    check_metadata(&spec.server_metadata, &at.field("serverMetadata"), report);
    let hints = &spec.scheduler_hint_additional_properties;
    check_hints(hints, &at.field("schedulerHintAdditionalProperties"), report);
}

/// Returns how many tags a user can set. OpenShift adds two of its own to servers and ports.
pub(super) fn max_user_tags(api: ApiFamily) -> usize {
    if api == ApiFamily::OpenShift { MAX_TAGS - 2 } else { MAX_TAGS }
}

/// Refuses more tags than a user can set. The message begins with `verb`, followed by the count.
pub(super) fn check_tag_count(
    count: usize,
    verb: &str,
    api: ApiFamily,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let room = max_user_tags(api);
    if count > room {
        let message =
            format!("{verb} {count} tags, and there is room for {room}; remove {}", count - room);
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

/// Checks the characters and the length of a tag in Nova.
pub(super) fn check_nova_tag(tag: &str, at: &Cursor<'_>, report: &mut Report) {
    if tag.is_empty() || tag.contains(['/', ',']) {
        let message =
            format!("{} cannot be a tag in Nova; use some text without `/` and `,`", quote(tag));
        report.push(error(Reason::Invalid, "tag-syntax").at(at, message));
    } else {
        check_length(tag, MAX_TAG_CHARS, at, report);
    }
}

/// Checks the length of an optional string against the usual limit.
pub(super) fn check_text_length(text: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(text) = text {
        check_length(text, MAX_TEXT_CHARS, at, report);
    }
}

fn check_length(text: &str, max: usize, at: &Cursor<'_>, report: &mut Report) {
    let length = text.chars().count();
    if length > max {
        report.push(LENGTH.at(at, format!("must have at most {max} characters, not {length}")));
    }
}

fn check_metadata(
    entries: &Option<Vec<hub::ServerMetadata>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, entry) in indexed(entries) {
        let at = at.index(index);
        if let Some(key) = &entry.key
            && !is_metadata_key(key)
        {
            let message = format!(
                "{} cannot be a key in Nova; use letters, digits, spaces, `-`, `_`, `:` and `.`",
                quote(key)
            );
            report.push(error(Reason::Invalid, "metadata-key").at(&at.field("key"), message));
        }
        check_text_length(entry.key.as_deref(), &at.field("key"), report);
        check_text_length(entry.value.as_deref(), &at.field("value"), report);
    }
    check_unique(entries, "key", |entry| entry.key.as_deref(), at, report);
    let count = items(entries).len();
    if count > USUAL_METADATA_QUOTA {
        let message = format!(
            "has {count} entries, and Nova's usual quota is {USUAL_METADATA_QUOTA}; check yours"
        );
        report.push(warning(Reason::TooMany, "metadata-quota").at(at, message));
    }
}

fn is_metadata_key(key: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_:. ".contains(&byte);
    !key.is_empty() && key.bytes().all(is_allowed)
}

fn check_hints(hints: &Option<Vec<hub::SchedulerHint>>, at: &Cursor<'_>, report: &mut Report) {
    check_unique(hints, "name", |hint| hint.name.as_deref(), at, report);
    for (index, hint) in indexed(hints) {
        if let Some(value) = &hint.value {
            check_hint_value(value, &at.index(index).field("value"), report);
        }
    }
}

/// Checks that a hint has its value in the field of its `type`, and in no other.
fn check_hint_value(value: &hub::SchedulerHintValue, at: &Cursor<'_>, report: &mut Report) {
    // A missing or unknown type has a finding of its own.
    let Some(type_) = value.type_.as_ref().filter(|type_| type_.is_known()) else { return };
    let fields = [
        ("bool", hub::SchedulerHintType::Bool, value.bool.is_some()),
        ("number", hub::SchedulerHintType::Number, value.number.is_some()),
        ("string", hub::SchedulerHintType::String, value.string.is_some()),
    ];
    for (name, field_type, is_set) in fields {
        if field_type == *type_ && !is_set {
            let message = format!("is required for the type {type_}; set it");
            report.push(REQUIRED.at(&at.field(name), message));
        } else if field_type != *type_ && is_set {
            let message =
                format!("does not go with the type {type_}; remove it, or use {field_type}");
            report.push(CONFLICT.at(&at.field(name), message));
        }
    }
}
