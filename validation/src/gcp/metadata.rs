//! Checks the entries of `gcpMetadata`.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::MetadataItem;

use crate::codes::{LENGTH, error};
use crate::lists::{check_unique, indexed};
use crate::{Reason, Report};

const MAX_KEY_BYTES: usize = 128;
const MAX_VALUE_BYTES: usize = 256 * 1024;

/// The keys of the user data on Linux and on Windows. Upstream's provider sends only the last such
/// entry, so a repeated one is not refused.
const USER_DATA_KEYS: &[&str] = &["user-data", "sysprep-specialize-script-ps1"];

pub(super) fn check(entries: &Option<Vec<MetadataItem>>, at: &Cursor<'_>, report: &mut Report) {
    for (index, entry) in indexed(entries) {
        let at = &at.index(index);
        if let Some(key) = non_empty(&entry.key)
            && !is_key(key)
            && !is_placeholder(key)
        {
            let message = format!(
                "{} cannot be a key; use at most {MAX_KEY_BYTES} letters, digits, `-` and `_`",
                quote(key)
            );
            report.push(error(Reason::Invalid, "metadata-key").at(&at.field("key"), message));
        }
        if let Some(value) = &entry.value
            && value.len() > MAX_VALUE_BYTES
        {
            let message = format!("has {} bytes; shorten it to {MAX_VALUE_BYTES}", value.len());
            report.push(LENGTH.at(&at.field("value"), message));
        }
    }
    check_unique(entries, "key", key_that_must_be_unique, at, report);
}

fn key_that_must_be_unique(entry: &MetadataItem) -> Option<&str> {
    non_empty(&entry.key).filter(|key| !USER_DATA_KEYS.contains(key))
}

fn is_key(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    text.len() <= MAX_KEY_BYTES && text.bytes().all(is_allowed)
}
