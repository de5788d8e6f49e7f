//! What an update through an older version does to the version that is stored.
//!
//! The older version carries the fields that it lacks in an annotation. An update that removes the
//! annotation looks harmless in its own version, and loses those fields in the stored one.

use machine_api_support::text::quote;
use machine_api_types::conversion::{ANNOTATION, convert_to};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::KindInfo;
use machine_api_types::{Kind, Object, merge_patch};
use serde_json::{Value, json};

use crate::finding::IMMUTABLE;
use crate::valid::Rules;
use crate::{Context, Report};

pub(crate) fn check_nothing_is_lost(
    old: &Object,
    new: &Object,
    context: &Context,
    report: &mut Report,
) {
    let Some(kind) = Kind::named(new.kind()).map(KindInfo::of) else { return };
    let stored_version = kind.stored_api_version();
    if !kind.needs_conversion_webhook || new.api_version() == stored_version {
        return;
    }
    let as_stored = |object: &Object| {
        let mut stored = convert_to(object.clone(), &stored_version).ok()?.object;
        stored.fill_defaults(context);
        Some(stored)
    };
    let (Some(old_stored), Some(new_stored)) = (as_stored(old), as_stored(new)) else { return };
    let Some(change) = merge_patch(&spec_of(&old_stored), &spec_of(&new_stored)) else { return };

    let mut forbidden = Report::default();
    new_stored.check_change(&old_stored, context, &mut forbidden);
    let lost = if let Some(error) = forbidden.errors().next() {
        error.field().to_string()
    } else if spec_of(old) == spec_of(new) {
        first_path_in(&change)
    } else {
        return;
    };
    let message = format!(
        "no longer keeps {} of the stored version, which would be lost; leave this annotation as it \
         was, or write through {stored_version}",
        quote(&lost)
    );
    let metadata = Cursor::ROOT.field("metadata");
    report.push(IMMUTABLE.at(&metadata.field("annotations").key(ANNOTATION), message));
}

fn spec_of(object: &Object) -> Value {
    json!({"spec": json!(object)["spec"].take()})
}

fn first_path_in(mut patch: &Value) -> String {
    let mut names = Vec::new();
    while let Some((name, inner)) = patch.as_object().and_then(|fields| fields.iter().next()) {
        names.push(name.as_str());
        patch = inner;
    }
    names.join(".")
}
