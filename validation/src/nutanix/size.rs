//! Checks the size of the memory or of a disk.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::scalar::Quantity;

use crate::Report;
use crate::codes::OUT_OF_RANGE;

const GIBIBYTE: i64 = 1 << 30;

/// Refuses a size below `minimum_gib`. Upstream rounds a size up to whole bytes first.
pub(super) fn check(
    size: &Option<Quantity>,
    minimum_gib: i64,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(size) = size else { return };
    if size.to_i64() < minimum_gib * GIBIBYTE {
        let text = size.to_string();
        let mut message = format!("must be at least {minimum_gib}Gi, not {}", quote(&text));
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            message.push_str("; a size without a unit is in bytes");
        } else if text.ends_with('G') {
            message.push_str("; `G` is less than `Gi`");
        }
        report.push(OUT_OF_RANGE.at(at, message));
    }
}
