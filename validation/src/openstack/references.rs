//! Everything that is named by an ID or a filter.

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::Record;

use super::{Api, hub};
use crate::finding::{CONFLICT, MALFORMED_ID, NO_EFFECT, REQUIRED, UNSET, warning};
use crate::lists::{check_set, indexed};
use crate::syntax::{is_ip_address, is_ip_range, is_uuid};
use crate::{Reason, Report};

pub(super) fn check(
    spec: &hub::OpenStackMachineSpec,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_flavor(&spec.flavor, &at.field("flavor"), report);
    check_image(&spec.image, &at.field("image"), report);
    check_security_groups(&spec.security_groups, api, &at.field("securityGroups"), report);
    check_id_or_filter(&spec.server_group, &at.field("serverGroup"), report);
    check_server_group_ref(spec, &at.field("serverGroupRef"), report);
}

/// The conditions of an [`hub::IdOrFilter`].
pub(super) trait Filter: Record {
    fn name(&self) -> Option<&str>;

    fn check_conditions(&self, _: &Cursor<'_>, _: &mut Report) {}
}

pub(super) fn check_id_or_filter<F: Filter>(
    reference: &Option<hub::IdOrFilter<F>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(reference) = reference {
        check_one(reference, at, report);
    }
}

pub(super) fn check_security_groups(
    groups: &Option<Vec<hub::IdOrFilter<hub::NeutronFilter>>>,
    api: Api,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, group) in indexed(groups) {
        if api != Api::Beta && *group == Default::default() {
            report.push(
                UNSET.at(&at.index(index), "has no condition, so it matches every group; name one"),
            );
        } else {
            check_one(group, &at.index(index), report);
        }
    }
}

fn check_one<F: Filter>(reference: &hub::IdOrFilter<F>, at: &Cursor<'_>, report: &mut Report) {
    if has_exactly_one(
        &[("id", reference.id.is_some()), ("filter", reference.filter.is_some())],
        at,
        report,
    ) {
        check_uuid(&reference.id, at, report);
        check_filter(&reference.filter, at, report);
    }
}

/// Its ID is any text that the operator chose.
fn check_flavor(
    flavor: &Option<hub::IdOrFilter<hub::NameFilter>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(flavor) = flavor else {
        return report.push(REQUIRED.at(at, "is required; name the flavor"));
    };
    if has_exactly_one(
        &[("id", flavor.id.is_some()), ("filter", flavor.filter.is_some())],
        at,
        report,
    ) {
        if flavor.id.as_deref() == Some("") {
            report.push(REQUIRED.at(&at.field("id"), "is empty; set the flavor's ID"));
        }
        check_filter(&flavor.filter, at, report);
    }
}

fn check_image(image: &Option<hub::Image>, at: &Cursor<'_>, report: &mut Report) {
    let Some(image) = image else {
        return report.push(REQUIRED.at(at, "is required; name the image to boot"));
    };
    let ways = [
        ("id", image.id.is_some()),
        ("filter", image.filter.is_some()),
        ("imageRef", image.image_ref.is_some()),
    ];
    if has_exactly_one(&ways, at, report) {
        check_uuid(&image.id, at, report);
        check_filter(&image.filter, at, report);
    }
}

fn check_server_group_ref(spec: &hub::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    let Some(reference) = &spec.server_group_ref else { return };
    if let Some(name) = reference.name.as_deref().filter(|name| !is_dns_subdomain(name)) {
        let message = format!(
            "{} cannot be the name of an OpenStackServerGroup; use its metadata.name",
            quote(name)
        );
        report.push(MALFORMED_ID.at(&at.field("name"), message));
    } else if spec.server_group.is_some() {
        report.push(NO_EFFECT.at(at, "has no effect beside `serverGroup`; remove one"));
    }
}

fn has_exactly_one(ways: &[(&str, bool)], at: &Cursor<'_>, report: &mut Report) -> bool {
    let names = |only_set: bool, joint: &str| {
        let chosen = ways.iter().filter(|(_, is_set)| *is_set || !only_set);
        chosen.map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(joint)
    };
    match ways.iter().filter(|(_, is_set)| *is_set).count() {
        0 => report.push(REQUIRED.at(at, format!("names nothing; set {}", names(false, " or ")))),
        1 => return true,
        _ => report.push(CONFLICT.at(at, format!("has {}; keep one", names(true, " and ")))),
    }
    false
}

fn check_uuid(id: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(id) = id.as_deref().filter(|id| !is_uuid(id)) {
        let message =
            format!("{} is not a UUID; use the resource's ID here, and not its name", quote(id));
        report.push(MALFORMED_ID.at(&at.field("id"), message));
    }
}

fn check_filter(filter: &Option<impl Filter>, at: &Cursor<'_>, report: &mut Report) {
    let (Some(filter), at) = (filter, &at.field("filter")) else { return };
    let mut conditions =
        (0..filter.fields().len()).filter_map(|index| filter.field(index)).peekable();
    if conditions.peek().is_none() {
        report.push(REQUIRED.at(at, "has no condition; set one, such as `name`"));
    } else if conditions
        .all(|value| value == "" || value == 0 || value.as_array().is_some_and(Vec::is_empty))
    {
        report
            .push(UNSET.at(at, "has only empty conditions, so it picks nothing out; fill one in"));
    }
    // Some tools do name a resource with a UUID, so this is not certain.
    if filter.name().is_some_and(is_uuid) {
        let message = "looks like an ID, and is compared only with names; give the name, or \
                       use the field for an ID, such as `id`, `uuid` or `flavorID`";
        report.push(warning(Reason::Invalid, "id-as-name").at(&at.field("name"), message));
    }
    filter.check_conditions(at, report);
}

impl Filter for hub::NameFilter {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

impl Filter for hub::ImageFilter {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn check_conditions(&self, at: &Cursor<'_>, report: &mut Report) {
        check_set(&self.tags, &at.field("tags"), report);
    }
}

impl Filter for hub::NeutronFilter {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn check_conditions(&self, at: &Cursor<'_>, report: &mut Report) {
        check_tag_lists(
            [&self.tags, &self.tags_any, &self.not_tags, &self.not_tags_any],
            at,
            report,
        );
    }
}

impl Filter for hub::SubnetFilter {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn check_conditions(&self, at: &Cursor<'_>, report: &mut Report) {
        check_tag_lists(
            [&self.tags, &self.tags_any, &self.not_tags, &self.not_tags_any],
            at,
            report,
        );
        let unmatchable = [
            (
                "ipVersion",
                self.ip_version.is_some_and(|version| ![0, 4, 6].contains(&version)),
                "4 or 6",
            ),
            (
                "cidr",
                non_empty(&self.cidr).is_some_and(|text| !is_ip_range(text)),
                "a range such as 192.0.2.0/24",
            ),
            (
                "gatewayIP",
                non_empty(&self.gateway_ip).is_some_and(|text| !is_ip_address(text)),
                "an IP address",
            ),
        ];
        for (name, _, form) in unmatchable.iter().filter(|(_, is_odd, _)| *is_odd) {
            let message = format!("can match no subnet; it should be {form}");
            report.push(warning(Reason::Invalid, "address-syntax").at(&at.field(name), message));
        }
    }
}

fn check_tag_lists(lists: [&Option<Vec<String>>; 4], at: &Cursor<'_>, report: &mut Report) {
    for (name, list) in ["tags", "tagsAny", "notTags", "notTagsAny"].into_iter().zip(lists) {
        let at = &at.field(name);
        check_set(list, at, report);
    }
}
