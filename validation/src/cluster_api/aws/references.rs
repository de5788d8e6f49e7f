//! Checks how a spec names its image, instance profile, subnet, security groups and interfaces.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::aws::{AwsMachineSpec, ResourceReference};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use super::Parent;
use crate::Report;
use crate::codes::{CONFLICT, UNSET};
use crate::ec2::references::{self, check_filter, check_profile_name, is_image_parameter};
use crate::lists::{indexed, items};

pub(super) fn check(spec: &AwsMachineSpec, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    check_ami(spec, parent, &at.field("ami").field("id"), report);
    let profile = non_empty(&spec.iam_instance_profile);
    check_profile_name(profile, &at.field("iamInstanceProfile"), report);
    // A subnet may have both an ID and filters, and must then meet all of them.
    if let Some(subnet) = &spec.subnet {
        check_reference(subnet, "subnet-", parent, &at.field("subnet"), report);
    }
    for (index, group) in indexed(&spec.additional_security_groups) {
        check_group(group, parent, &at.field("additionalSecurityGroups").index(index), report);
    }
    for (role, id) in spec.security_group_overrides.iter().flatten() {
        check_id(id, "sg-", parent, &at.field("securityGroupOverrides").key(role), report);
    }
    for (index, id) in indexed(&spec.network_interfaces) {
        check_id(id, "eni-", parent, &at.field("networkInterfaces").index(index), report);
    }
}

fn check_ami(spec: &AwsMachineSpec, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    let Some(id) = spec.ami.as_ref().and_then(|ami| ami.id.as_deref()) else { return };
    if !is_image_parameter(id) {
        check_id(id, "ami-", parent, at, report);
    } else if spec.root_volume.is_some() {
        let message = "does not tell the root device's name; use an image's ID beside rootVolume";
        report.push(CONFLICT.at(at, message));
    }
}

fn check_group(group: &ResourceReference, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    let has_filters = !items(&group.filters).is_empty();
    if group.id.is_some() && has_filters {
        report.push(CONFLICT.at(at, "has both id and filters; keep one of them"));
    } else if group.id.is_none() && !has_filters {
        report.push(UNSET.at(at, "names no group; set id or filters"));
    }
    check_reference(group, "sg-", parent, at, report);
}

fn check_reference(
    reference: &ResourceReference,
    id_prefix: &str,
    parent: Parent,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(id) = &reference.id {
        check_id(id, id_prefix, parent, &at.field("id"), report);
    }
    for (index, filter) in indexed(&reference.filters) {
        // A filter without a name has a finding of its own.
        if filter.name.is_some() {
            let at_filters = at.field("filters");
            let values = items(&filter.values);
            check_filter(non_empty(&filter.name), values, &at_filters.index(index), report);
        }
    }
}

fn check_id(id: &str, prefix: &str, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    // A placeholder has its own warning.
    if is_placeholder(id) {
        return;
    }
    let mut findings = Report::default();
    references::check_id(id, prefix, at, &mut findings);
    // A ClusterClass patches its templates, which hold some stand-in for an ID until then.
    findings.downgrade_errors(|_| parent == Parent::Template);
    report.findings.append(&mut findings.findings);
}
