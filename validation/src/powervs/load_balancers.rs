//! Checks the load balancers that an instance joins.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1::powervs::{LoadBalancerReference, LoadBalancerType};

use crate::Report;
use crate::codes::{NO_EFFECT, REQUIRED};
use crate::lists::{check_unique, indexed};

pub(super) fn check(
    balancers: &Option<Vec<LoadBalancerReference>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, balancer) in indexed(balancers) {
        let at = &at.index(index);
        if balancer.type_ != Some(LoadBalancerType::Application) {
            let message = "is not Application, so OpenShift's provider skips this load balancer; \
                           set it to that";
            report.push(NO_EFFECT.at(&at.field("type"), message));
        } else if non_empty(&balancer.name).is_none() {
            let message = "is required; name the load balancer, or remove the item";
            report.push(REQUIRED.at(&at.field("name"), message));
        }
    }
    // The provider fails unless it finds as many load balancers as there are names.
    check_unique(balancers, "name", name_to_look_up, at, report);
}

fn name_to_look_up(balancer: &LoadBalancerReference) -> Option<&str> {
    match balancer.type_ {
        Some(LoadBalancerType::Application) => non_empty(&balancer.name),
        _ => None,
    }
}
