//! Checks the values that OpenShift passes on to Azure unread, for OS disks and data disks alike.
//!
//! Azure reads such a value in any case, so `premium_lrs` is as good as `Premium_LRS`.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{is_placeholder, unknown_value};
use machine_api_types::machine::v1beta1::azure::StorageAccountType;

use crate::Report;
use crate::codes::{Rule, UNKNOWN_VALUE_WARNING};

/// Reports `value` under `rule` if it is set, and is none of `known` in any case.
pub(super) fn check_known<T: AsRef<str>>(
    value: Option<&T>,
    known: &'static [T],
    rule: Rule,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(text) = non_empty(&value)
        && !known.iter().any(|known| known.as_ref().eq_ignore_ascii_case(text))
        && !is_placeholder(text)
    {
        let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        report.push(rule.at(at, unknown_value(text, &names)));
    }
}

/// Warns of an unknown class of storage. It is no error, since Azure adds classes.
pub(super) fn check_storage_type(
    storage: &Option<StorageAccountType>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_known(storage.as_ref(), StorageAccountType::ALL, UNKNOWN_VALUE_WARNING, at, report);
}
