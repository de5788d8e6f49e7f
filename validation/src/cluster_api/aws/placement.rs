//! Checks how an instance is paid for, and its placement group and dedicated host.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::aws::CapacityReservationPreference as Preference;
use machine_api_types::infrastructure::v1beta2::aws::{AwsMachineSpec, HostAffinity, Tenancy};
use machine_api_types::internal::Cursor;

use super::Parent;
use crate::codes::{CONFLICT, NO_EFFECT, warning};
use crate::ec2::market::{self, MARKET, Purchase};
use crate::{Reason, Report, ec2};

pub(super) fn check(spec: &AwsMachineSpec, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    let spot = spec.spot_market_options.as_ref();
    let purchase = Purchase {
        market_type: spec.market_type.as_ref(),
        has_spot_options: spot.is_some(),
        max_price: spot.and_then(|spot| non_empty(&spot.max_price)),
        // Upstream takes even an empty ID for a reservation.
        reservation_id: spec.capacity_reservation_id.as_deref(),
    };
    market::check(&purchase, at, report);
    market::check_tenancy(&purchase, spec.tenancy.as_ref(), &at.field("tenancy"), report);
    check_preference(spec, &purchase, &at.field("capacityReservationPreference"), report);

    let group = non_empty(&spec.placement_group_name);
    ec2::instance::check_partition(spec.placement_group_partition.is_some(), group, at, report);
    check_host_tenancy(spec, at, report);
    check_host(spec, parent, at, report);
}

fn check_preference(
    spec: &AwsMachineSpec,
    purchase: &Purchase<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let message = match spec.capacity_reservation_preference {
        Some(Preference::None | Preference::Open) if purchase.reservation_id.is_some() => {
            "cannot go with capacityReservationId; remove it, or use CapacityReservationsOnly"
        }
        Some(Preference::CapacityReservationsOnly) if purchase.is_spot() => {
            "asks for a reservation, which a Spot instance cannot use; choose one of the two"
        }
        _ => return,
    };
    report.push(MARKET.at(at, message));
}

/// Refuses each field of a dedicated host unless the tenancy is `host`.
fn check_host_tenancy(spec: &AwsMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    // An unknown tenancy has a finding of its own.
    if matches!(spec.tenancy, Some(Tenancy::Host | Tenancy::Unknown(_)))
        || report.has_wrong_type(&at.field("tenancy"))
    {
        return;
    }
    let has_id = non_empty(&spec.host_id).is_some();
    if has_id && spec.tenancy.is_none() && spec.dynamic_host_allocation.is_none() {
        // The controller supplies the tenancy itself, and upstream's own example relies on that.
        let message = "needs `tenancy: host` from release 2.10.2 of the AWS provider on; set that";
        report.push(warning(Reason::Forbidden, "conflict").at(&at.field("hostID"), message));
        return;
    }
    if !has_id && spec.dynamic_host_allocation.is_none() {
        if spec.host_affinity == Some(HostAffinity::Host) {
            // Release 2.10.0 gave this to every object, and the controller ignores it.
            let message = "has no effect without a host, and newer releases of the AWS provider \
                           refuse it in a new object; remove it";
            let finding = warning(Reason::Forbidden, "conflict");
            report.push(finding.at(&at.field("hostAffinity"), message));
        }
        return;
    }
    let fields = [
        ("hostID", has_id),
        ("hostAffinity", spec.host_affinity == Some(HostAffinity::Host)),
        ("dynamicHostAllocation", spec.dynamic_host_allocation.is_some()),
    ];
    for (name, is_set) in fields {
        if is_set {
            let message = "needs `tenancy: host`; set that, or remove this";
            report.push(CONFLICT.at(&at.field(name), message));
        }
    }
}

fn check_host(spec: &AwsMachineSpec, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    let has_id = non_empty(&spec.host_id).is_some();
    let is_dynamic = spec.dynamic_host_allocation.is_some();
    let at_id = &at.field("hostID");
    let at_allocation = &at.field("dynamicHostAllocation");
    if has_id && is_dynamic {
        report.push(CONFLICT.at(at_id, "cannot go with dynamicHostAllocation; keep one of them"));
    }
    if is_dynamic && spec.host_affinity == Some(HostAffinity::Default) {
        let message =
            "needs `hostAffinity: host`, so that the instance stays on its host; set that";
        report.push(CONFLICT.at(at_allocation, message));
    }
    if has_id || is_dynamic {
        if non_empty(&spec.placement_group_name).is_some() {
            let message = "has no effect on a dedicated host; remove it";
            report.push(NO_EFFECT.at(&at.field("placementGroupName"), message));
        }
    } else if parent == Parent::Template
        && spec.host_affinity == Some(HostAffinity::Host)
        && spec.tenancy == Some(Tenancy::Host)
        && !report.has_wrong_type(at_allocation)
    {
        // Upstream demands this only of a template, and did not in release 2.10.0.
        let message = "is required with `hostAffinity: host` by newer releases of the AWS \
                       provider; set it, or remove the affinity";
        report.push(warning(Reason::Required, "required").at(at_id, message));
    }
}
