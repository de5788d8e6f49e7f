//! Checks what an update through an older API version does to the version that is stored.
//!
//! The older version carries the fields that it lacks in an annotation. An update that removes the
//! annotation looks harmless in its own version, and loses those fields in the stored one.

use machine_api_support::text::quote;
use machine_api_types::conversion::{ANNOTATION, convert_to};
use machine_api_types::internal::KindInfo;
use machine_api_types::{Kind, Object, merge_patch};
use serde_json::{Value, json};

use crate::codes::IMMUTABLE;
use crate::paths::METADATA;
use crate::rules::Rules;
use crate::{Context, Report};

/// Refuses an update that would lose a field which only the stored version has.
pub(crate) fn check_nothing_is_lost(
    old: &Object,
    new: &Object,
    context: &Context,
    report: &mut Report,
) {
    let Some(kind) = Kind::of(new.api_version(), new.kind()).map(KindInfo::of) else { return };
    let stored_version = kind.stored_api_version();
    if !kind.needs_conversion_webhook || new.api_version() == stored_version {
        return;
    }
    let as_stored = |object: &Object| {
        let mut stored = convert_to(object.clone(), &stored_version).ok()?.object;
        stored.fill_defaults(context);
        Some(stored)
    };
    let Some(old_stored) = as_stored(old) else { return };
    let Some(new_stored) = as_stored(new) else { return };
    let Some(patch) = merge_patch(&spec_of(&old_stored), &spec_of(&new_stored)) else { return };

    // A field is lost if the stored version refuses its change, or if the stored spec changes
    // although the user's own spec does not.
    let mut stored_report = Report::default();
    new_stored.check_update(&old_stored, context, &mut stored_report);
    let lost_field = if let Some(error) = stored_report.errors().next() {
        error.field().to_string()
    } else if spec_of(old) == spec_of(new) {
        first_path_in(&patch)
    } else {
        return;
    };
    let message = format!(
        "no longer keeps {} of the stored version, which would be lost; leave this annotation as \
         it was, or write through {stored_version}",
        quote(&lost_field)
    );
    report.push(IMMUTABLE.at(&METADATA.field("annotations").key(ANNOTATION), message));
}

/// Returns the object as JSON, with no other field than `spec`.
fn spec_of(object: &Object) -> Value {
    let spec = json!(object)["spec"].take();
    json!({"spec": spec})
}

/// Returns the path of the first field that a merge patch changes.
fn first_path_in(mut patch: &Value) -> String {
    let mut names = Vec::new();
    while let Some(fields) = patch.as_object()
        && let Some((name, inner)) = fields.iter().next()
    {
        names.push(name.as_str());
        patch = inner;
    }
    names.join(".")
}
