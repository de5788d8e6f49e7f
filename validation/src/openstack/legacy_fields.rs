//! Checks the fields that OpenShift's spec shares with the older versions of Cluster API's. The
//! hub version has them in another form, or not at all.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;

use crate::Report;
use crate::codes::{NO_EFFECT, UNSET};

/// Warns if a spec that names a Secret has no `cloudName`.
pub(super) fn check_cloud_name(name: &Option<String>, at_spec: &Cursor<'_>, report: &mut Report) {
    if non_empty(name).is_none() {
        let message = "is unset, so the Secret cannot be used; name an entry of its clouds.yaml";
        report.push(UNSET.at(&at_spec.field("cloudName"), message));
    }
}

/// Warns if the field at `at` has no effect, because the field `overriding_name` has another value.
pub(super) fn check_not_overridden(
    value: &Option<String>,
    overriding_value: &Option<String>,
    overriding_name: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(value) = non_empty(value)
        && let Some(overriding_value) = non_empty(overriding_value)
        && value != overriding_value
    {
        let message = format!("has no effect beside `{overriding_name}`; remove one");
        report.push(NO_EFFECT.at(at, message));
    }
}

/// Warns if a root volume's size is negative, or is missing although its type or zone is set.
pub(super) fn check_root_volume_size(
    size: Option<i32>,
    volume_type: &Option<String>,
    zone: &Option<String>,
    at_spec: &Cursor<'_>,
    report: &mut Report,
) {
    let size = size.unwrap_or(0);
    let has_other_settings = non_empty(volume_type).is_some() || non_empty(zone).is_some();
    if size < 0 || (size == 0 && has_other_settings) {
        let message = "is not above 0, so the server boots without a volume; set the size in GiB";
        report.push(UNSET.at(&at_spec.field("rootVolume").field("diskSize"), message));
    }
}
