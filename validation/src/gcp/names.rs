//! Checks the names that Compute Engine is given: of the instance, its network tags, its networks
//! and its target pools.

use machine_api_support::names::is_dns_label;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::gcp::GcpMachineProviderSpec as Spec;

use crate::codes::{REQUIRED, TOO_MANY_TAGS, error, warning};
use crate::lists::{duplicates, indexed, items};
use crate::machine_context::MachineContext;
use crate::paths::NAME;
use crate::{Reason, Report};

const MAX_NETWORK_TAGS: usize = 64;

const NAME_FORM: &str = "at most 63 lower-case letters, digits and dashes, with a letter first \
                         and no dash last";

pub(super) fn check(
    spec: &Spec,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(name) = machine.name
        && !name.is_empty()
        && is_refused(name)
        && !report.has_error_on(&NAME)
    {
        let message = format!("cannot name an instance on Google Cloud; use {NAME_FORM}");
        report.push(error(Reason::Invalid, "resource-name").at(&NAME, message));
    }
    check_network_tags(&spec.tags, &at.field("tags"), report);
    let at_interfaces = &at.field("networkInterfaces");
    for (index, interface) in indexed(&spec.network_interfaces) {
        let at = &at_interfaces.index(index);
        check_reference(non_empty(&interface.network), &at.field("network"), report);
        check_reference(non_empty(&interface.subnetwork), &at.field("subnetwork"), report);
    }
    let at_pools = &at.field("targetPools");
    for (index, pool) in indexed(&spec.target_pools) {
        let at = &at_pools.index(index);
        if pool.is_empty() {
            report.push(REQUIRED.at(at, "is empty; name a target pool, or remove the item"));
        } else {
            check_reference(Some(pool), at, report);
        }
    }
}

fn check_network_tags(tags: &Option<Vec<String>>, at: &Cursor<'_>, report: &mut Report) {
    for (index, tag) in indexed(tags) {
        if is_refused(tag) {
            let message = format!("{} cannot be a network tag; use {NAME_FORM}", quote(tag));
            report.push(error(Reason::Invalid, "tag-syntax").at(&at.index(index), message));
        }
    }
    let count = items(tags).len() - duplicates(tags, |tag| Some(tag)).count();
    if count > MAX_NETWORK_TAGS {
        let excess = count - MAX_NETWORK_TAGS;
        let message = format!(
            "has {count} tags, and Compute Engine allows {MAX_NETWORK_TAGS}; remove {excess}"
        );
        report.push(TOO_MANY_TAGS.at(at, message));
    }
}

/// Warns of a name that no resource can have. It is no error, since Compute Engine also finds
/// some resources by their numeric ID.
fn check_reference(name: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(name) = name
        && is_refused(name)
    {
        let message = format!("{} is not a name; use the name alone: {NAME_FORM}", quote(name));
        report.push(warning(Reason::Invalid, "resource-name").at(at, message));
    }
}

/// Returns whether `name` is neither an RFC 1035 label nor a placeholder for one.
fn is_refused(name: &str) -> bool {
    let is_label = is_dns_label(name) && name.starts_with(|first: char| first.is_ascii_lowercase());
    !is_label && !is_placeholder(name)
}
