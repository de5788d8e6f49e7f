//! Checks the IDs of the vCenter tags that a VM gets.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use crate::Report;
use crate::codes::{DUPLICATE_WARNING, MALFORMED_ID};
use crate::lists::{Duplicate, duplicates, indexed};
use crate::syntax::is_uuid;

const TAG_ID_PREFIX: &str = "urn:vmomi:InventoryServiceTag:";
/// The length of a UUID that has all of its dashes.
const UUID_LENGTH: usize = 36;

pub(super) fn check(ids: &Option<Vec<String>>, at: &Cursor<'_>, report: &mut Report) {
    for (index, id) in indexed(ids) {
        if !is_tag_id(id) && !is_placeholder(id) {
            let message = format!(
                "{} is not a tag's ID, which OpenShift's webhook demands; \
                 use the form {TAG_ID_PREFIX}<UUID>:GLOBAL",
                quote(id)
            );
            report.push(MALFORMED_ID.at(&at.index(index), message));
        }
    }
    for Duplicate { index, first, .. } in duplicates(ids, |id| Some(id)) {
        let message = format!("is also item {first}; remove one");
        report.push(DUPLICATE_WARNING.at(&at.index(index), message));
    }
}

/// Returns whether `text` is the prefix, a UUID, a colon and a scope. Upstream takes any scope.
fn is_tag_id(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(TAG_ID_PREFIX) else { return false };
    let Some((uuid, scope)) = rest.split_once(':') else { return false };
    uuid.len() == UUID_LENGTH && is_uuid(uuid) && !scope.is_empty() && !scope.contains(':')
}
