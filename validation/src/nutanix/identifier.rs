//! Checks that an identifier has the field that its `type` asks for.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1::nutanix::{IdentifierType, ResourceIdentifier};

use crate::codes::{REQUIRED, Rule, warning};
use crate::syntax::is_uuid;
use crate::{Reason, Report};

const MALFORMED_UUID: Rule = warning(Reason::Invalid, "malformed-id");

/// Checks an identifier that must name something. Upstream ignores the field of the other type.
pub(super) fn check(identifier: &ResourceIdentifier, at: &Cursor<'_>, report: &mut Report) {
    match identifier.type_ {
        Some(IdentifierType::Uuid) => check_uuid(&identifier.uuid, &at.field("uuid"), report),
        Some(IdentifierType::Name) if non_empty(&identifier.name).is_none() => {
            let message = "is required when type is `name`; set it, or use the type `uuid`";
            report.push(REQUIRED.at(&at.field("name"), message));
        }
        _ if non_empty(&identifier.type_).is_none() => {
            report.push(REQUIRED.at(&at.field("type"), "is required; set it to uuid or name"));
        }
        // An unknown type has a finding of its own.
        _ => {}
    }
}

/// Checks the `uuid` of an identifier whose type is `uuid`.
pub(super) fn check_uuid(uuid: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    let Some(uuid) = non_empty(uuid) else {
        report.push(REQUIRED.at(at, "is required when type is `uuid`; set it"));
        return;
    };
    if !is_uuid(uuid) && !is_placeholder(uuid) {
        let message = format!("{} is not a UUID; use the one that Prism shows", quote(uuid));
        report.push(MALFORMED_UUID.at(at, message));
    }
}

/// Returns the UUID or the name, whichever the identifier's type asks for.
pub(super) fn value(identifier: &ResourceIdentifier) -> Option<&str> {
    match identifier.type_ {
        Some(IdentifierType::Uuid) => non_empty(&identifier.uuid),
        Some(IdentifierType::Name) => non_empty(&identifier.name),
        _ => None,
    }
}
