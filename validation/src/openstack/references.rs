//! Checks how a spec names OpenStack resources, which is by an ID or by a filter.

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::Record;
use serde_json::Value;

use super::api_family::ApiFamily;
use crate::codes::{
    ADDRESS_SYNTAX_WARNING, CONFLICT, MALFORMED_ID, NO_EFFECT, REQUIRED, UNSET, warning,
};
use crate::lists::{check_set, indexed};
use crate::syntax::{is_cidr, is_ip_address, is_uuid};
use crate::{Reason, Report};

pub(super) fn check(
    spec: &hub::OpenStackMachineSpec,
    api: ApiFamily,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_flavor(&spec.flavor, &at.field("flavor"), report);
    check_image(&spec.image, &at.field("image"), report);
    check_security_groups(&spec.security_groups, api, &at.field("securityGroups"), report);
    check_id_or_filter(&spec.server_group, &at.field("serverGroup"), report);
    check_server_group_ref(spec, &at.field("serverGroupRef"), report);
}

/// Gives access to the filter of an [`hub::IdOrFilter`], whichever resource it looks for.
pub(super) trait Filter: Record {
    /// Returns the name that the filter looks for.
    fn name(&self) -> Option<&str>;

    /// Checks the conditions that only this type of filter has.
    fn check_conditions(&self, _at: &Cursor<'_>, _report: &mut Report) {}
}

/// Checks an optional reference to a resource whose ID is a UUID.
pub(super) fn check_id_or_filter<F: Filter>(
    reference: &Option<hub::IdOrFilter<F>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(reference) = reference {
        check_reference(reference, at, report);
    }
}

/// Checks the security groups of a machine or a port.
///
/// An empty entry is an error in the betas. The other APIs accept it, so there it is a warning.
pub(super) fn check_security_groups(
    groups: &Option<Vec<hub::IdOrFilter<hub::NeutronFilter>>>,
    api: ApiFamily,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, group) in indexed(groups) {
        if api != ApiFamily::Beta && *group == Default::default() {
            let message = "has no condition, so it matches every group; name one";
            report.push(UNSET.at(&at.index(index), message));
        } else {
            check_reference(group, &at.index(index), report);
        }
    }
}

fn check_reference<F: Filter>(
    reference: &hub::IdOrFilter<F>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if check_one_of(&id_and_filter(reference), at, report) {
        check_uuid(&reference.id, at, report);
        check_filter(&reference.filter, at, report);
    }
}

/// Checks the flavor, whose ID need not be a UUID: it is any text that the cloud's operator chose.
fn check_flavor(
    flavor: &Option<hub::IdOrFilter<hub::NameFilter>>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(flavor) = flavor else {
        report.push(REQUIRED.at(at, "is required; name the flavor"));
        return;
    };
    if check_one_of(&id_and_filter(flavor), at, report) {
        if flavor.id.as_deref() == Some("") {
            report.push(REQUIRED.at(&at.field("id"), "is empty; set the flavor's ID"));
        }
        check_filter(&flavor.filter, at, report);
    }
}

fn check_image(image: &Option<hub::Image>, at: &Cursor<'_>, report: &mut Report) {
    let Some(image) = image else {
        report.push(REQUIRED.at(at, "is required; name the image to boot"));
        return;
    };
    let alternatives = [
        Alternative { field: "id", is_set: image.id.is_some() },
        Alternative { field: "filter", is_set: image.filter.is_some() },
        Alternative { field: "imageRef", is_set: image.image_ref.is_some() },
    ];
    if check_one_of(&alternatives, at, report) {
        check_uuid(&image.id, at, report);
        check_filter(&image.filter, at, report);
    }
}

fn check_server_group_ref(spec: &hub::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    let Some(reference) = &spec.server_group_ref else { return };
    if let Some(name) = &reference.name
        && !is_dns_subdomain(name)
    {
        let message = format!(
            "{} cannot be the name of an OpenStackServerGroup; use its metadata.name",
            quote(name)
        );
        report.push(MALFORMED_ID.at(&at.field("name"), message));
    } else if spec.server_group.is_some() {
        report.push(NO_EFFECT.at(at, "has no effect beside `serverGroup`; remove one"));
    }
}

/// Describes one of several fields, of which exactly one must be set.
struct Alternative {
    field: &'static str,
    is_set: bool,
}

fn id_and_filter<F: Filter>(reference: &hub::IdOrFilter<F>) -> [Alternative; 2] {
    [
        Alternative { field: "id", is_set: reference.id.is_some() },
        Alternative { field: "filter", is_set: reference.filter.is_some() },
    ]
}

/// Checks that exactly one of the alternatives is set, and returns whether that is so.
fn check_one_of(alternatives: &[Alternative], at: &Cursor<'_>, report: &mut Report) -> bool {
    let set = || alternatives.iter().filter(|alternative| alternative.is_set);
    let quoted = |alternative: &Alternative| format!("`{}`", alternative.field);
    let count = set().count();
    if count == 0 {
        let names: Vec<_> = alternatives.iter().map(quoted).collect();
        report.push(REQUIRED.at(at, format!("names nothing; set {}", names.join(" or "))));
    } else if count > 1 {
        let names: Vec<_> = set().map(quoted).collect();
        report.push(CONFLICT.at(at, format!("has {}; keep one", names.join(" and "))));
    }
    count == 1
}

/// Checks the `id` of the reference at `at`.
fn check_uuid(id: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(id) = id
        && !is_uuid(id)
    {
        let message =
            format!("{} is not a UUID; use the resource's ID here, and not its name", quote(id));
        report.push(MALFORMED_ID.at(&at.field("id"), message));
    }
}

/// Checks the `filter` of the reference at `at`.
fn check_filter(filter: &Option<impl Filter>, at: &Cursor<'_>, report: &mut Report) {
    let Some(filter) = filter else { return };
    let at = &at.field("filter");
    let record: &dyn Record = filter;
    let field_count = record.fields().len();
    let mut conditions = (0..field_count).filter_map(|index| record.field(index)).peekable();
    if conditions.peek().is_none() {
        report.push(REQUIRED.at(at, "has no condition; set one, such as `name`"));
    } else if conditions.all(|value| is_empty_condition(&value)) {
        let message = "has only empty conditions, so it picks nothing out; fill one in";
        report.push(UNSET.at(at, message));
    }
    // This is only a warning, since some tools do name a resource with a UUID.
    if filter.name().is_some_and(is_uuid) {
        let message = "looks like an ID, and is compared only with names; give the name, or \
                       use the field for an ID, such as `id`, `uuid` or `flavorID`";
        report.push(warning(Reason::Invalid, "id-as-name").at(&at.field("name"), message));
    }
    filter.check_conditions(at, report);
}

fn is_empty_condition(value: &Value) -> bool {
    value == "" || value == 0 || value.as_array().is_some_and(Vec::is_empty)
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
        check_set(&self.tags, &at.field("tags"), report);
        check_set(&self.tags_any, &at.field("tagsAny"), report);
        check_set(&self.not_tags, &at.field("notTags"), report);
        check_set(&self.not_tags_any, &at.field("notTagsAny"), report);
    }
}

impl Filter for hub::SubnetFilter {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn check_conditions(&self, at: &Cursor<'_>, report: &mut Report) {
        check_set(&self.tags, &at.field("tags"), report);
        check_set(&self.tags_any, &at.field("tagsAny"), report);
        check_set(&self.not_tags, &at.field("notTags"), report);
        check_set(&self.not_tags_any, &at.field("notTagsAny"), report);

        let matches_nothing = |field, form: &str| {
            let message = format!("can match no subnet; it should be {form}");
            ADDRESS_SYNTAX_WARNING.at(&at.field(field), message)
        };
        if self.ip_version.is_some_and(|version| !matches!(version, 0 | 4 | 6)) {
            report.push(matches_nothing("ipVersion", "4 or 6"));
        }
        if non_empty(&self.cidr).is_some_and(|text| !is_cidr(text)) {
            report.push(matches_nothing("cidr", "a range such as 192.0.2.0/24"));
        }
        if non_empty(&self.gateway_ip).is_some_and(|text| !is_ip_address(text)) {
            report.push(matches_nothing("gatewayIP", "an IP address"));
        }
    }
}
