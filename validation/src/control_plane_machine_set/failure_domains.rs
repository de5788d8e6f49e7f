//! Checks a set's failure domains as they are written, without the template.

use machine_api_types::config::v1::PlatformType;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::control_plane::listed_domains;
use machine_api_types::machine::v1::control_plane_machine_set::{
    AwsFailureDomain, AwsReferenceType, FailureDomains, OpenStackFailureDomain,
};

use super::paths::FAILURE_DOMAINS;
use crate::Report;
use crate::codes::{EMPTY, REQUIRED, UNKNOWN_VALUE};
use crate::lists::{check_unique, indexed};
use crate::unions::{Member, check_union};

pub(super) fn check(domains: &FailureDomains, report: &mut Report) {
    check_platform(domains, report);
    for (index, domain) in indexed(&domains.aws) {
        check_aws(domain, &FAILURE_DOMAINS.field("aws").index(index), report);
    }
    for (index, domain) in indexed(&domains.openstack) {
        check_openstack(domain, &FAILURE_DOMAINS.field("openstack").index(index), report);
    }
    let at_vsphere = FAILURE_DOMAINS.field("vsphere");
    check_unique(&domains.vsphere, "name", |it| it.name.as_deref(), &at_vsphere, report);
    let at_nutanix = FAILURE_DOMAINS.field("nutanix");
    check_unique(&domains.nutanix, "name", |it| it.name.as_deref(), &at_nutanix, report);
}

/// Checks that `platform` has failure domains, and that its list is the only one.
fn check_platform(domains: &FailureDomains, report: &mut Report) {
    let Some(platform) = domains.platform.as_ref().filter(|it| it.is_known()) else { return };
    let lists = [
        Member { picked_by: "AWS", field: "aws", is_set: domains.aws.is_some() },
        Member { picked_by: "Azure", field: "azure", is_set: domains.azure.is_some() },
        Member { picked_by: "GCP", field: "gcp", is_set: domains.gcp.is_some() },
        Member { picked_by: "Nutanix", field: "nutanix", is_set: domains.nutanix.is_some() },
        Member { picked_by: "OpenStack", field: "openstack", is_set: domains.openstack.is_some() },
        Member { picked_by: "VSphere", field: "vsphere", is_set: domains.vsphere.is_some() },
    ];
    let picked = lists.iter().find(|list| list.picked_by == platform.as_str());
    if picked.is_none() && *platform != PlatformType::Unset {
        let message = format!(
            "is {platform}, which has no failure domains; \
             use AWS, Azure, GCP, Nutanix, OpenStack or VSphere, or remove failureDomains"
        );
        report.push(UNKNOWN_VALUE.at(&FAILURE_DOMAINS.field("platform"), message));
        return;
    }
    check_union("platform", platform.as_str(), &lists, &FAILURE_DOMAINS, report);
    if let Some(list) = picked
        && list.is_set
        && listed_domains(domains).is_none()
    {
        let message = "must not be empty; list a failure domain, or remove failureDomains";
        report.push(EMPTY.at(&FAILURE_DOMAINS.field(list.field), message));
    }
}

fn check_aws(domain: &AwsFailureDomain, at: &Cursor<'_>, report: &mut Report) {
    if domain.subnet.is_none() && domain.placement.is_none() {
        report.push(REQUIRED.at(at, "is empty; set placement or subnet"));
    }
    let Some(subnet) = &domain.subnet else { return };
    if let Some(type_) = &subnet.type_
        && !matches!(type_, AwsReferenceType::Unknown(_))
    {
        let members = [
            Member { picked_by: "ID", field: "id", is_set: subnet.id.is_some() },
            Member { picked_by: "ARN", field: "arn", is_set: subnet.arn.is_some() },
            Member { picked_by: "Filters", field: "filters", is_set: subnet.filters.is_some() },
        ];
        check_union("type", type_.as_str(), &members, &at.field("subnet"), report);
    }
}

fn check_openstack(domain: &OpenStackFailureDomain, at: &Cursor<'_>, report: &mut Report) {
    match (&domain.availability_zone, &domain.root_volume) {
        (None, None) => {
            report.push(REQUIRED.at(at, "is empty; set availabilityZone or rootVolume"));
        }
        (Some(_), Some(volume)) if volume.availability_zone.is_none() => {
            let message = "is required when the server has a zone; name the zone in Cinder";
            report.push(REQUIRED.at(&at.field("rootVolume").field("availabilityZone"), message));
        }
        _ => {}
    }
}
