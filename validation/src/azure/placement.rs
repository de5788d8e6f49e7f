//! Checks where a VM runs: its region, its zone or availability set, and its Spot options.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::config::v1::azure::AzureCloudEnvironment;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::azure::{AzureMachineProviderSpec as Spec, SpotVmOptions};
use machine_api_types::scalar::Quantity;

use super::cloud::{azure_status, is_stack_hub};
use crate::codes::{CONFLICT, OUT_OF_RANGE, REGION_WARNING, UNKNOWN_VALUE_WARNING, warning};
use crate::{Context, Reason, Report};

pub(super) fn check(spec: &Spec, cluster: &Context, at: &Cursor<'_>, report: &mut Report) {
    check_location(spec, cluster, &at.field("location"), report);
    if let Some(zone) = non_empty(&spec.zone)
        && !zone.bytes().all(|byte| byte.is_ascii_digit())
        && !is_placeholder(zone)
    {
        let message = format!("{} is not a zone; use its number alone, such as \"1\"", quote(zone));
        report.push(UNKNOWN_VALUE_WARNING.at(&at.field("zone"), message));
    }
    if non_empty(&spec.availability_set).is_some() {
        check_availability_set(spec, cluster, &at.field("availabilitySet"), report);
    }
    if let Some(spot) = &spec.spot_vm_options {
        check_spot(spot, cluster, &at.field("spotVMOptions"), report);
    }
}

fn check_location(spec: &Spec, cluster: &Context, at: &Cursor<'_>, report: &mut Report) {
    // Azure takes `West Europe` for `westeurope`.
    fn letters(region: &str) -> impl Iterator<Item = u8> {
        region.bytes().filter(|byte| *byte != b' ').map(|byte| byte.to_ascii_lowercase())
    }
    if let Some(location) = non_empty(&spec.location)
        && let Some(region) = non_empty(&cluster.region)
        && !letters(location).eq(letters(region))
        && !is_placeholder(location)
    {
        let message = format!("is not the cluster's region, {}", quote(region));
        report.push(REGION_WARNING.at(at, message));
    }
}

fn check_availability_set(spec: &Spec, cluster: &Context, at: &Cursor<'_>, report: &mut Report) {
    if is_stack_hub(cluster) {
        return;
    }
    if spec.spot_vm_options.is_some() {
        report.push(CONFLICT.at(at, "cannot hold a Spot VM; remove this or spotVMOptions"));
    } else if non_empty(&spec.zone).is_some() {
        // OpenShift's own example for Azure Stack Hub sets both, and an unknown cloud may be that.
        let is_cloud_known = azure_status(cluster).is_some();
        let rule = if is_cloud_known { CONFLICT } else { warning(Reason::Forbidden, "conflict") };
        report.push(rule.at(at, "cannot hold a VM that has a zone; remove this or zone"));
    }
}

fn check_spot(spot: &SpotVmOptions, cluster: &Context, at: &Cursor<'_>, report: &mut Report) {
    if azure_status(cluster).is_some_and(|it| it.cloud_name != Some(AzureCloudEnvironment::Public))
    {
        let message = "may not be supported, since the cluster's cloudName is not \
                       AzurePublicCloud; check that its cloud has Spot VMs";
        report.push(warning(Reason::Invalid, "azure-cloud").at(at, message));
    }
    if let Some(price) = &spot.max_price
        && *price <= Quantity::from(0)
        && *price != Quantity::from(-1)
        && !is_stack_hub(cluster)
    {
        let message = "must be more than 0, or -1 to pay up to the regular price";
        report.push(OUT_OF_RANGE.at(&at.field("maxPrice"), message));
    }
}
