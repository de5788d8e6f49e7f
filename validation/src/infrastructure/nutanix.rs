//! Checks the Prism Elements and the failure domains of an Infrastructure on Nutanix.

use std::collections::BTreeMap;

use machine_api_types::FeatureGate;
use machine_api_types::config::v1::nutanix::{
    NutanixPlatformSpec, NutanixResourceIdentifier as Identifier,
};
use machine_api_types::internal::Cursor;

use super::paths::PLATFORM_SPEC;
use crate::codes::{DUPLICATE, GATE_OFF, error};
use crate::lists::{check_unique, indexed, items};
use crate::unions::{Member, check_union};
use crate::{Context, Reason, Report};

const NUTANIX: Cursor<'_> = PLATFORM_SPEC.field("nutanix");
const MULTI_SUBNETS: FeatureGate = FeatureGate::NutanixMultiSubnets;

/// The most failure domains of a cluster with the `NutanixMultiSubnets` gate on.
const MAX_FAILURE_DOMAINS: usize = 32;

pub(super) fn check(spec: &NutanixPlatformSpec, context: &Context, report: &mut Report) {
    let at_elements = NUTANIX.field("prismElements");
    check_unique(&spec.prism_elements, "name", |it| it.name.as_deref(), &at_elements, report);

    let has_gate = context.feature_gates.is_enabled(MULTI_SUBNETS);
    let at_domains = NUTANIX.field("failureDomains");
    check_unique(&spec.failure_domains, "name", |it| it.name.as_deref(), &at_domains, report);
    let count = items(&spec.failure_domains).len();
    if has_gate && count > MAX_FAILURE_DOMAINS {
        let message = format!("must have at most {MAX_FAILURE_DOMAINS} items, not {count}");
        report.push(error(Reason::TooMany, "length").at(&at_domains, message));
    }

    for (index, domain) in indexed(&spec.failure_domains) {
        let at = at_domains.index(index);
        if let Some(cluster) = &domain.cluster {
            check_identifier(cluster, &at.field("cluster"), report);
        }
        let at_subnets = at.field("subnets");
        for (index, subnet) in indexed(&domain.subnets) {
            check_identifier(subnet, &at_subnets.index(index), report);
        }
        if has_gate {
            check_repeated_subnets(&domain.subnets, &at_subnets, report);
        } else if items(&domain.subnets).len() > 1 {
            let message =
                format!("can have several items only with the {MULTI_SUBNETS} feature gate on");
            report.push(GATE_OFF.at(&at_subnets, message));
        }
    }
}

fn check_identifier(identifier: &Identifier, at: &Cursor<'_>, report: &mut Report) {
    let Some(type_) = identifier.type_.as_ref().filter(|it| it.is_known()) else { return };
    let members = [
        Member { picked_by: "UUID", field: "uuid", is_set: identifier.uuid.is_some() },
        Member { picked_by: "Name", field: "name", is_set: identifier.name.is_some() },
    ];
    check_union("type", type_.as_str(), &members, at, report);
}

fn check_repeated_subnets(subnets: &Option<Vec<Identifier>>, at: &Cursor<'_>, report: &mut Report) {
    let mut first_index_by_subnet = BTreeMap::new();
    for (index, subnet) in indexed(subnets) {
        let fields = (&subnet.type_, &subnet.uuid, &subnet.name);
        let first = *first_index_by_subnet.entry(fields).or_insert(index);
        if first != index {
            let message = format!("is also item {first}; remove one");
            report.push(DUPLICATE.at(&at.index(index), message));
        }
    }
}
