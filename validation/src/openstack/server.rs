//! What Nova demands of tags, metadata and scheduler hints.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;

use super::{Api, hub};
use crate::finding::{CONFLICT, LENGTH, REQUIRED, TOO_MANY_TAGS, error, warning};
use crate::lists::{check_set, check_unique, indexed};
use crate::{Reason, Report};

/// On a server, and on a port.
const MAX_TAGS: usize = 50;
const MAX_TAG_CHARS: usize = 60;
/// Of most strings in Nova and Neutron.
const MAX_TEXT_CHARS: usize = 255;
/// Nova's default quota, which an operator can raise.
const USUAL_METADATA_QUOTA: usize = 128;

pub(super) fn check(
    spec: &hub::OpenStackMachineSpec,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let tags = &at.field("tags");
    for (index, tag) in indexed(&spec.tags) {
        check_nova_tag(tag, &tags.index(index), report);
    }
    check_set(&spec.tags, tags, report);
    check_tag_count(indexed(&spec.tags).count(), "has", api, tags, report);
    check_metadata(&spec.server_metadata, &at.field("serverMetadata"), report);
    check_hints(
        &spec.scheduler_hint_additional_properties,
        &at.field("schedulerHintAdditionalProperties"),
        report,
    );
}

/// OpenShift marks its servers and ports with two tags.
pub(super) fn room_for_tags(api: Api) -> usize {
    if api == Api::OpenShift { MAX_TAGS - 2 } else { MAX_TAGS }
}

pub(super) fn check_tag_count(
    count: usize,
    verb: &str,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let room = room_for_tags(api);
    if count > room {
        let message =
            format!("{verb} {count} tags, and there is room for {room}; remove {}", count - room);
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

pub(super) fn check_nova_tag(tag: &str, at: &Cursor<'_>, report: &mut Report) {
    if tag.is_empty() || tag.contains(['/', ',']) {
        let message =
            format!("{} cannot be a tag in Nova; use some text without `/` and `,`", quote(tag));
        report.push(error(Reason::Invalid, "tag-syntax").at(at, message));
    } else {
        check_length(tag, MAX_TAG_CHARS, at, report);
    }
}

pub(super) fn check_text_length(text: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    check_length(text.unwrap_or_default(), MAX_TEXT_CHARS, at, report);
}

fn check_length(text: &str, most: usize, at: &Cursor<'_>, report: &mut Report) {
    let length = text.chars().count();
    if length > most {
        report.push(LENGTH.at(at, format!("must have at most {most} characters, not {length}")));
    }
}

fn check_metadata(
    entries: &Option<Vec<hub::ServerMetadata>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let fits_in_key = |b: u8| b.is_ascii_alphanumeric() || b"-_:. ".contains(&b);
    for (index, entry) in indexed(entries) {
        let at = at.index(index);
        if let Some(key) =
            entry.key.as_deref().filter(|key| key.is_empty() || !key.bytes().all(fits_in_key))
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
    let count = indexed(entries).count();
    if count > USUAL_METADATA_QUOTA {
        let message = format!(
            "has {count} entries, and Nova's usual quota is {USUAL_METADATA_QUOTA}; check yours"
        );
        report.push(warning(Reason::TooMany, "metadata-quota").at(at, message));
    }
}

fn check_hints(hints: &Option<Vec<hub::SchedulerHint>>, at: &Cursor<'_>, report: &mut Report) {
    check_unique(hints, "name", |hint| hint.name.as_deref(), at, report);
    for (index, hint) in indexed(hints) {
        if let Some(value) = &hint.value {
            value_is_in_the_field_of_its_type(value, &at.index(index).field("value"), report);
        }
    }
}

fn value_is_in_the_field_of_its_type(
    value: &hub::SchedulerHintValue,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // A missing or unknown type has a finding of its own.
    let Some(type_) = value.type_.as_ref().filter(|type_| type_.is_known()) else { return };
    let fields = [
        ("bool", hub::SchedulerHintType::Bool, value.bool.is_some()),
        ("number", hub::SchedulerHintType::Number, value.number.is_some()),
        ("string", hub::SchedulerHintType::String, value.string.is_some()),
    ];
    for (name, holds, is_set) in fields {
        match (holds == *type_, is_set) {
            (true, false) => report.push(
                REQUIRED.at(&at.field(name), format!("is required for the type {type_}; set it")),
            ),
            (false, true) => report.push(CONFLICT.at(
                &at.field(name),
                format!("does not go with the type {type_}; remove it, or use {holds}"),
            )),
            _ => {}
        }
    }
}
