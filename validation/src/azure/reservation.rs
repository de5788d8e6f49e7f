//! Checks the ID of a VM's capacity reservation group.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::azure::AzureMachineProviderSpec as Spec;

use crate::codes::{MALFORMED_ID, warning};
use crate::{Reason, Report};

const GROUP_TYPE: &str = "capacityReservationGroups";
const MESSAGE: &str = "is not a group's whole ID; write it as `/subscriptions/ID/resourceGroups/\
                       GROUP/providers/Microsoft.Compute/capacityReservationGroups/NAME`";

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let Some(id) = non_empty(&spec.capacity_reservation_group_id) else { return };
    if is_placeholder(id) {
        return;
    }
    // The webhook overlooks this prefix, and the provider sends it on to Azure.
    if !is_resource_id(id.strip_prefix("azure://").unwrap_or(id)) {
        report.push(MALFORMED_ID.at(at, MESSAGE));
    } else if !id.starts_with('/') || !id.split('/').any(|part| is_key(part, GROUP_TYPE)) {
        report.push(warning(Reason::Invalid, "malformed-id").at(at, MESSAGE));
    }
}

/// Returns whether upstream's webhook takes `id` for the ID of a resource of any type.
///
/// Such an ID is a path of keys, each followed by its value. The value of `providers` is followed
/// in turn by a type and a name.
fn is_resource_id(id: &str) -> bool {
    let mut parts = id.split('/').filter(|part| !part.is_empty()).peekable();
    let has_root =
        parts.peek().is_some_and(|key| is_key(key, "subscriptions") || is_key(key, "providers"));
    if !id.starts_with('/') || !has_root || parts.clone().nth(1).is_none() {
        return false;
    }
    while let Some(key) = parts.next() {
        if parts.next().is_none() {
            return !is_key(key, "subscriptions") && !is_key(key, "resourceGroups");
        }
        if is_key(key, "providers") {
            let has_type = parts.next_if(|next| !is_key(next, "providers")).is_some();
            if has_type && parts.next().is_none() {
                return false;
            }
        }
    }
    true
}

fn is_key(part: &str, key: &str) -> bool {
    part.eq_ignore_ascii_case(key)
}
