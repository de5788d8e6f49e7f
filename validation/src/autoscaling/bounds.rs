//! Compares the two ends of a range.

use machine_api_types::internal::Cursor;

use crate::Report;
use crate::codes::OUT_OF_RANGE;

/// Refuses a maximum, at `at_max`, that is negative or below the minimum.
pub(super) fn check_order(
    min: Option<i32>,
    max: Option<i32>,
    at_max: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(max) = max else { return };
    if let Some(min) = min
        && max < min
    {
        let message = format!("is {max}, below the minimum of {min}; raise it, or lower that");
        report.push(OUT_OF_RANGE.at(at_max, message));
    } else if max < 0 {
        report.push(OUT_OF_RANGE.at(at_max, format!("must be at least 0, not {max}")));
    }
}
