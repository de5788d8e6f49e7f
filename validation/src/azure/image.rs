//! Checks that the image is named in one way: by its ID, or by its names in the marketplace.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{is_placeholder, unknown_value};
use machine_api_types::machine::v1beta1::azure::{AzureMachineProviderSpec as Spec, Image};

use crate::Report;
use crate::codes::{CONFLICT, MALFORMED_ID, REQUIRED, UNKNOWN_VALUE_WARNING};

/// Returns whether `image` sets nothing, and so gets a default.
pub(super) fn is_unset(image: &Image) -> bool {
    non_empty(&image.resource_id).is_none()
        && non_empty(&image.type_).is_none()
        && marketplace_fields(image).iter().all(|(_, value)| value.is_none())
}

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let Some(image) = spec.image.as_ref().filter(|image| !is_unset(image)) else { return };
    match non_empty(&image.resource_id) {
        Some(id) => check_by_id(image, id, &at.field("resourceID"), report),
        None => check_in_marketplace(image, at, report),
    }
}

/// Returns the wire name and the value of each field that names a marketplace image.
fn marketplace_fields(image: &Image) -> [(&'static str, Option<&str>); 4] {
    [
        ("publisher", non_empty(&image.publisher)),
        ("offer", non_empty(&image.offer)),
        ("sku", non_empty(&image.sku)),
        ("version", non_empty(&image.version)),
    ]
}

fn check_by_id(image: &Image, id: &str, at: &Cursor<'_>, report: &mut Report) {
    if let Some((field, _)) = marketplace_fields(image).iter().find(|(_, value)| value.is_some()) {
        let message = format!("cannot be set beside {field}; name the image in one way only");
        report.push(CONFLICT.at(at, message));
    } else if non_empty(&image.type_).is_some() {
        let message = "cannot be set beside type, even `ID`, by OpenShift's rule; remove type";
        report.push(CONFLICT.at(at, message));
    } else if !can_follow_subscription(id) && !is_placeholder(id) {
        let message = "must begin at `/resourceGroups/`, since OpenShift's provider puts the \
                       cluster's subscription before it";
        report.push(MALFORMED_ID.at(at, message));
    }
}

/// Returns whether `id` can be appended to `/subscriptions/ID`.
fn can_follow_subscription(id: &str) -> bool {
    let Some(path) = id.strip_prefix('/') else { return false };
    !path.split('/').next().is_some_and(|first| first.eq_ignore_ascii_case("subscriptions"))
}

fn check_in_marketplace(image: &Image, at: &Cursor<'_>, report: &mut Report) {
    for (field, value) in marketplace_fields(image) {
        if value.is_none() && !report.has_wrong_type(&at.field("resourceID")) {
            let message = "is required of a marketplace image; set it, or set only resourceID";
            report.push(REQUIRED.at(&at.field(field), message));
        }
    }
    // The provider buys a plan for any type that it does not know.
    const TYPES: &[&str] = &["MarketplaceNoPlan", "MarketplaceWithPlan"];
    if let Some(image_type) = non_empty(&image.type_)
        && !TYPES.contains(&image_type)
        && !is_placeholder(image_type)
    {
        report.push(UNKNOWN_VALUE_WARNING.at(&at.field("type"), unknown_value(image_type, TYPES)));
    }
}
