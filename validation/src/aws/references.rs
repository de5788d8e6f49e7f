//! Checks how a spec names its image, instance profile, subnet, security groups and load balancers.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::unknown_value;
use machine_api_types::machine::v1beta1::aws::{
    AwsMachineProviderConfig as Config, BlockDeviceMapping, LoadBalancerType, ResourceReference,
};

use crate::Report;
use crate::codes::{CONFLICT, NO_EFFECT, REQUIRED, UNSET};
use crate::ec2::references::{check_filter, check_id, check_profile_name, is_image_parameter};
use crate::lists::{indexed, items};

pub(super) fn check(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    check_ami(config, &at.field("ami"), report);
    check_instance_profile(config, &at.field("iamInstanceProfile"), report);
    check_subnet(config, &at.field("subnet"), report);
    check_security_groups(config, &at.field("securityGroups"), report);
    for (index, balancer) in indexed(&config.load_balancers) {
        check_load_balancer_type(&balancer.type_, &at.field("loadBalancers").index(index), report);
    }
}

fn check_ami(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if let Some(ami) = &config.ami
        && let Some(id) = non_empty(&ami.id)
    {
        if !is_image_parameter(id) {
            check_id(id, "ami-", &at.field("id"), report);
        } else if items(&config.block_devices).iter().any(BlockDeviceMapping::is_root) {
            let message = "does not tell the root device's name; give the root volume a deviceName";
            report.push(CONFLICT.at(&at.field("id"), message));
        }
        warn_of_arn_and_filters(ami, at, report);
    } else {
        let message = "needs an id such as ami-0123456789abcdef0; an ARN or filters will not do";
        report.push(REQUIRED.at(at, message));
    }
}

fn check_instance_profile(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if let Some(profile) = &config.iam_instance_profile
        && !is_empty(profile)
    {
        check_profile_name(non_empty(&profile.id), &at.field("id"), report);
        warn_of_arn_and_filters(profile, at, report);
    } else {
        report.push(UNSET.at(at, "names no profile, so the node may not join; set its id"));
    }
}

/// Warns of `arn` and `filters` in a reference of which only the `id` is used.
fn warn_of_arn_and_filters(reference: &ResourceReference, at: &Cursor<'_>, report: &mut Report) {
    let message = "has no effect here; only id does";
    if non_empty(&reference.arn).is_some() {
        report.push(NO_EFFECT.at_key(&at.field("arn"), message));
    }
    if has_filters(reference) {
        report.push(NO_EFFECT.at_key(&at.field("filters"), message));
    }
}

fn check_subnet(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if let Some(subnet) = &config.subnet
        && !is_empty(subnet)
    {
        check_id_or_filters(subnet, "subnet-", at, report);
    } else {
        let message = "names no subnet, so the instance may land in any; set id or filters";
        report.push(UNSET.at(at, message));
    }
}

fn check_security_groups(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if items(&config.security_groups).is_empty() {
        report.push(UNSET.at(at, "is empty, so the node may not reach its cluster; add groups"));
    }
    for (index, group) in indexed(&config.security_groups) {
        if is_empty(group) {
            report.push(UNSET.at(&at.index(index), "names no group; set id or filters"));
        } else {
            check_id_or_filters(group, "sg-", &at.index(index), report);
        }
    }
}

/// Checks a subnet or a security group, which is found by its ID or else by its filters.
fn check_id_or_filters(
    reference: &ResourceReference,
    id_prefix: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if non_empty(&reference.arn).is_some() {
        report.push(NO_EFFECT.at_key(&at.field("arn"), "has no effect; use id or filters"));
    }
    let at_filters = &at.field("filters");
    if let Some(id) = non_empty(&reference.id) {
        check_id(id, id_prefix, &at.field("id"), report);
        if has_filters(reference) {
            report.push(NO_EFFECT.at(at_filters, "has no effect beside id; keep one of them"));
        }
    }
    for (index, filter) in reference.effective_filters().iter().enumerate() {
        check_filter(
            non_empty(&filter.name),
            items(&filter.values),
            &at_filters.index(index),
            report,
        );
    }
}

/// Returns whether a reference has no ID, no ARN and no filter.
fn is_empty(reference: &ResourceReference) -> bool {
    non_empty(&reference.id).is_none()
        && non_empty(&reference.arn).is_none()
        && !has_filters(reference)
}

fn has_filters(reference: &ResourceReference) -> bool {
    !items(&reference.filters).is_empty()
}

fn check_load_balancer_type(
    type_: &Option<LoadBalancerType>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if type_.as_ref().is_some_and(LoadBalancerType::is_known) {
        return;
    }
    let advice = match non_empty(type_) {
        Some(found) => unknown_value(found, &["classic", "network"]),
        None => "set it to classic or network".to_owned(),
    };
    let message = format!("leaves the instance unregistered: {advice}");
    report.push(NO_EFFECT.at(&at.field("type"), message));
}
