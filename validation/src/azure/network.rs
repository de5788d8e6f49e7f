//! Checks a VM's network, its public IP and its NAT rule.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::azure::AzureMachineProviderSpec as Spec;

use crate::codes::{CONFLICT, NO_EFFECT, OUT_OF_RANGE, REQUIRED};
use crate::{Context, Report};

pub(super) fn check(spec: &Spec, cluster: &Context, at: &Cursor<'_>, report: &mut Report) {
    match (non_empty(&spec.vnet), non_empty(&spec.subnet)) {
        (Some(_), None) => {
            let message = "is required beside vnet; set it, or remove both to get the cluster's";
            report.push(REQUIRED.at(&at.field("subnet"), message));
        }
        (None, Some(_)) => {
            let message = "is required beside subnet; set it, or remove both to get the cluster's";
            report.push(REQUIRED.at(&at.field("vnet"), message));
        }
        _ => {}
    }
    if spec.public_ip == Some(true) && cluster.has_public_dns_zone == Some(false) {
        let message = "is refused by OpenShift in a cluster without a public DNS zone; remove it";
        report.push(CONFLICT.at(&at.field("publicIP"), message));
    }
    if let Some(index) = spec.nat_rule {
        let at = &at.field("natRule");
        if non_empty(&spec.public_load_balancer).is_none() {
            report.push(NO_EFFECT.at(at, "is ignored without publicLoadBalancer; remove it"));
        } else if index < 0 {
            let message = format!("is the index of a rule, so it must be at least 0, not {index}");
            report.push(OUT_OF_RANGE.at(at, message));
        }
    }
}
