//! Refuses changes to the spec of a machine, a template or a server group.
//!
//! These specs are immutable, except for the few fields that each function here lists.

use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::{Field, Shape};

use super::api_family::ApiFamily;
use super::versions::{ParentKind, VersionedSpec};
use crate::Report;
use crate::immutable::refuse_changes;

/// Checks an update of a machine spec, in a machine or in a template.
pub(super) fn check_spec<S: VersionedSpec>(
    old: &S,
    new: &S,
    parent: ParentKind,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let may_change = |names: &[&str], was_set: bool| match (S::API, parent, names) {
        (ApiFamily::Beta, _, ["ports", "allowedAddressPairs", ..]) => true,
        (ApiFamily::Beta, ParentKind::Machine, ["providerID"]) => true,
        (ApiFamily::Beta, ParentKind::Machine, ["identityRef", rest @ ..]) => {
            // The API server compares regions only when both sides have an `identityRef`.
            rest != ["region"] || lacks_identity(old) || lacks_identity(new)
        }
        (ApiFamily::Alpha, ParentKind::Machine, ["providerID" | "instanceID"]) => !was_set,
        _ => false,
    };
    let advice = match parent {
        ParentKind::Machine => "replace the machine",
        ParentKind::Template => "create a template under a new name, and point to that",
    };
    refuse_changes(old, new, zero_is_set, may_change, advice, at, report);
}

fn lacks_identity(spec: &impl VersionedSpec) -> bool {
    spec.to_hub().identity_ref.is_none()
}

/// Checks an update of a server group, in which only `identityRef` can change, but not its region.
pub(super) fn check_server_group(
    old: &hub::OpenStackServerGroupSpec,
    new: &hub::OpenStackServerGroupSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let may_change =
        |names: &[&str], _| matches!(names, ["identityRef", rest @ ..] if rest != ["region"]);
    let advice = "create a group under a new name, and replace the machines";
    refuse_changes(old, new, zero_is_set, may_change, advice, at, report);
}

/// On a port, `false` differs from unset, which inherits the machine's setting. For the machine's
/// own flags and those of a binding profile, the two are the same.
fn zero_is_set(field: &Field, depth: usize) -> bool {
    matches!(field.shape, Shape::Boolean)
        && depth > 1
        && !matches!(field.name, "ovsHWOffload" | "trustedVF")
}
