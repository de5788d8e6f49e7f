//! The image, subnet, security groups, instance profile and load balancers that a spec names.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::{
    BlockDeviceMapping, LoadBalancerType, ResourceReference,
};

use super::Config;
use crate::finding::{CONFLICT, MALFORMED_ID, NO_EFFECT, REQUIRED, UNSET, warning};
use crate::lists::indexed;
use crate::{Reason, Report};
use machine_api_types::internal::check::unknown_value;

pub(super) fn check(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    image_is_named_by_id(config, &at.field("ami"), report);
    profile_is_named_by_id(
        config.iam_instance_profile.as_ref(),
        &at.field("iamInstanceProfile"),
        report,
    );

    let if_unset = "names no subnet, so the instance may land in any; set id or filters";
    check_lookup(config.subnet.as_ref(), "subnet-", if_unset, &at.field("subnet"), report);

    let groups = &at.field("securityGroups");
    if config.security_groups.as_ref().is_none_or(Vec::is_empty) {
        report
            .push(UNSET.at(groups, "is empty, so the node may not reach its cluster; add groups"));
    }
    for (index, group) in indexed(&config.security_groups) {
        let if_unset = "names no group; set id or filters";
        check_lookup(Some(group), "sg-", if_unset, &groups.index(index), report);
    }

    for (index, balancer) in indexed(&config.load_balancers) {
        load_balancer_has_a_known_type(
            &balancer.type_,
            &at.field("loadBalancers").index(index),
            report,
        );
    }
}

fn image_is_named_by_id(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let Some((ami, id)) = config.ami.as_ref().and_then(|ami| Some((ami, non_empty(&ami.id)?)))
    else {
        let message = "needs an id such as ami-0123456789abcdef0; an ARN or filters will not do";
        return report.push(REQUIRED.at(at, message));
    };
    // EC2 also takes the name of a Systems Manager parameter.
    if !id.starts_with("resolve:ssm:") {
        check_id(id, "ami-", at, report);
    } else if config.block_devices.iter().flatten().any(BlockDeviceMapping::is_root) {
        let message = "does not tell the root device's name; give the root volume a deviceName";
        report.push(CONFLICT.at(&at.field("id"), message));
    }
    only_the_id_counts(ami, at, report);
}

fn profile_is_named_by_id(
    profile: Option<&ResourceReference>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let is_named = |profile: &&ResourceReference| {
        non_empty(&profile.id).or(non_empty(&profile.arn)).is_some() || has_filters(profile)
    };
    if profile.and_then(|profile| non_empty(&profile.id)).is_some_and(|id| id.starts_with("arn:")) {
        report.push(
            MALFORMED_ID.at(&at.field("id"), "is an ARN; use the profile's name, which ends it"),
        );
    }
    match profile.filter(is_named) {
        Some(profile) => only_the_id_counts(profile, at, report),
        None => report.push(UNSET.at(at, "names no profile, so the node may not join; set its id")),
    }
}

fn only_the_id_counts(reference: &ResourceReference, at: &Cursor<'_>, report: &mut Report) {
    for (field, is_set) in
        [("arn", non_empty(&reference.arn).is_some()), ("filters", has_filters(reference))]
    {
        if is_set {
            report.push(NO_EFFECT.at_key(&at.field(field), "has no effect here; only id does"));
        }
    }
}

/// A subnet or security group, which is found by its ID or else by filters.
fn check_lookup(
    reference: Option<&ResourceReference>,
    id_prefix: &str,
    if_unset: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(reference) = reference else { return report.push(UNSET.at(at, if_unset)) };
    let id = non_empty(&reference.id);
    if non_empty(&reference.arn).is_some() {
        report.push(NO_EFFECT.at_key(&at.field("arn"), "has no effect; use id or filters"));
    } else if id.is_none() && !has_filters(reference) {
        report.push(UNSET.at(at, if_unset));
    }
    let filters = &at.field("filters");
    if let Some(id) = id {
        check_id(id, id_prefix, at, report);
        if has_filters(reference) {
            report.push(NO_EFFECT.at(filters, "has no effect beside id; keep one of them"));
        }
    }
    for (index, filter) in reference.effective_filters().iter().enumerate() {
        let at = &filters.index(index);
        match non_empty(&filter.name) {
            None => {
                report.push(REQUIRED.at(&at.field("name"), "is required; use one such as tag:Name"))
            }
            // None of EC2's own begins with a capital.
            Some(name) if name.starts_with(char::is_uppercase) => {
                let message = format!(
                    "is not a filter of EC2; for a tag, use {}",
                    quote(&format!("tag:{name}"))
                );
                report.push(warning(Reason::Invalid, "filter-name").at(&at.field("name"), message));
            }
            Some(_) => {}
        }
        if filter.values.as_ref().is_none_or(Vec::is_empty) {
            report.push(UNSET.at(&at.field("values"), "is empty; list the values to look for"));
        }
    }
}

fn check_id(id: &str, prefix: &str, at: &Cursor<'_>, report: &mut Report) {
    let is_word = |rest: &str| {
        !rest.is_empty() && rest.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    if !id.strip_prefix(prefix).is_some_and(is_word) {
        let message = format!("{} is not one ID like `{prefix}0123456789abcdef0`", quote(id));
        report.push(MALFORMED_ID.at(&at.field("id"), message));
    }
}

fn has_filters(reference: &ResourceReference) -> bool {
    reference.filters.as_ref().is_some_and(|filters| !filters.is_empty())
}

fn load_balancer_has_a_known_type(
    type_: &Option<LoadBalancerType>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if !type_.as_ref().is_some_and(LoadBalancerType::is_known) {
        let why = match non_empty(type_) {
            Some(found) => unknown_value(found, &["classic", "network"]),
            None => "set it to classic or network".to_owned(),
        };
        report.push(
            NO_EFFECT.at(&at.field("type"), format!("leaves the instance unregistered: {why}")),
        );
    }
}
