//! Fills in a field without overwriting anything that the user wrote.

use machine_api_types::wire::{Record, is_malformed};

/// Sets an unset field of `record`. One that holds a value of the wrong type looks unset too, and
/// is left for validation to report.
pub(crate) fn fill<R: Record, T>(
    record: &mut R,
    wire_name: &str,
    field: impl Fn(&mut R) -> &mut Option<T>,
    default: impl FnOnce() -> T,
) {
    if field(record).is_none() && !is_malformed(record, &[wire_name]) {
        *field(record) = Some(default());
    }
}

/// Like [`fill`], for a string that Go reads as unset when it is empty.
pub(crate) fn fill_text<R: Record>(
    record: &mut R,
    wire_name: &str,
    field: impl Fn(&mut R) -> &mut Option<String>,
    default: &str,
) {
    field(record).take_if(|text| text.is_empty());
    fill(record, wire_name, field, || default.to_owned());
}
