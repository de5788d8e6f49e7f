//! Checks the references to an instance's workspace, image and network.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1::powervs::{
    PowerVsMachineProviderConfig as Config, ResourceReference, ResourceReferenceType,
};

use super::go_regex::find_fault;
use crate::codes::{CONFLICT, NO_EFFECT, REQUIRED, error};
use crate::{Reason, Report};

pub(super) fn check(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    check_by_id_or_name(&config.service_instance, &at.field("serviceInstance"), report);
    check_by_id_or_name(&config.image, &at.field("image"), report);

    let at = &at.field("network");
    if let Some(network) = &config.network
        && network.type_ == Some(ResourceReferenceType::Regex)
    {
        check_regex(network, at, report);
    } else {
        check_by_id_or_name(&config.network, at, report);
    }
}

fn check_by_id_or_name(
    reference: &Option<ResourceReference>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(reference) = reference else {
        report.push(REQUIRED.at(at, "is required; set it, as in `{type: Name, name: NAME}`"));
        return;
    };
    let (field, value) = match reference.type_ {
        Some(ResourceReferenceType::Id) => ("id", &reference.id),
        Some(ResourceReferenceType::Name) => ("name", &reference.name),
        Some(ResourceReferenceType::Regex) => {
            let message = "can be used only for a network; use the type ID or Name, not RegEx";
            report.push(CONFLICT.at(&at.field("regex"), message));
            return;
        }
        _ => {
            // An unknown type has its finding already.
            if non_empty(&reference.type_).is_none() {
                let message = "is required; set it to ID, Name or, for a network, RegEx";
                report.push(REQUIRED.at(&at.field("type"), message));
            }
            return;
        }
    };
    // The webhook admits an empty value, by which the provider then finds nothing.
    if non_empty(value).is_none() {
        report.push(REQUIRED.at(&at.field(field), "is required by type; set it, or change that"));
    } else {
        warn_of_unread_fields(reference, field, at, report);
    }
}

fn check_regex(network: &ResourceReference, at: &Cursor<'_>, report: &mut Report) {
    let at_regex = &at.field("regex");
    // An empty expression will do, since it matches the first network.
    let Some(regex) = &network.regex else {
        report.push(REQUIRED.at(at_regex, "is required by type; set it, or change that"));
        return;
    };
    if let Some(fault) = find_fault(regex) {
        let message = format!("is not a regular expression in Go's syntax: {fault}");
        report.push(error(Reason::Invalid, "regex-syntax").at(at_regex, message));
    }
    warn_of_unread_fields(network, "regex", at, report);
}

fn warn_of_unread_fields(
    reference: &ResourceReference,
    read_field: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let fields = [("id", &reference.id), ("name", &reference.name), ("regex", &reference.regex)];
    for (field, value) in fields {
        if field != read_field && non_empty(value).is_some() {
            let message = format!("is ignored, since type chooses {read_field}; remove it");
            report.push(NO_EFFECT.at(&at.field(field), message));
        }
    }
}
