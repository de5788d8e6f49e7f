//! Builds the requests for Nova's server groups, and finds the group that a machine joins.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Value, json};

use super::desired::DesiredServer;
use super::lookups::{Found, Lookups};
use crate::call::Call;
use crate::call::Service::Compute;
use crate::errors::misconfigured;
use crate::json::{text, texts};
use crate::owner::Owner;

/// The path of server groups in Nova's API.
pub(crate) const PATH: &str = "os-server-groups";

/// The microversion from which a group has `rules`, and one `policy` in place of `policies`.
pub(crate) const RULES_MICROVERSION: u8 = 64;

/// The microversion from which a group can have a soft policy.
const SOFT_POLICY_MICROVERSION: u8 = 15;

const SERVER_GROUP: Cursor<'_> = Cursor::ROOT.field("serverGroup");

/// Says what a machine has to do about its server group.
pub(crate) enum Membership {
    /// The machine names no group.
    None,
    /// The machine joins this group.
    Join(Found),
    /// The machine waits until the OpenStackServerGroup of this name has a group in Nova.
    Wait(String),
    /// The group in OpenShift's `serverGroupName` is missing, and has to be created first.
    Create(String),
}

/// Returns the call that lists every server group. Nova cannot filter them.
pub(crate) fn list_all() -> Call {
    Compute.list(PATH, "server_groups")
}

/// Returns the call that creates a group on a cloud whose Nova goes up to `max_microversion`.
pub(crate) fn create(
    name: &str,
    spec: &hub::OpenStackServerGroupSpec,
    max_microversion: u8,
) -> Result<Call, Error> {
    let max_per_host = spec.rules.as_ref().and_then(|rules| rules.max_server_per_host);
    if max_microversion >= RULES_MICROVERSION {
        let rules = max_per_host.map(|max| json!({"max_server_per_host": max}));
        let fields = json!({"name": name, "policy": spec.policy, "rules": rules});
        let call = Compute.create(PATH, "server_group", fields);
        return Ok(Call { microversion: RULES_MICROVERSION, ..call });
    }

    // One server on each host is Nova's default, so only another limit needs a rule.
    if max_per_host.is_some_and(|max| max != 1) {
        return Err(misconfigured(
            &Cursor::ROOT.field("spec").field("rules").field("maxServerPerHost"),
            format!(
                "needs Nova's microversion 2.{RULES_MICROVERSION}, and this cloud has \
                 2.{max_microversion}; remove it"
            ),
        ));
    }
    let fields = json!({"name": name, "policies": [spec.policy]});
    let call = Compute.create(PATH, "server_group", fields);
    Ok(Call { microversion: SOFT_POLICY_MICROVERSION, ..call })
}

/// Returns a group's policy, from a reply of any microversion.
pub(crate) fn policy_of(group: &Value) -> &str {
    match group["policy"].as_str() {
        Some(policy) => policy,
        None => texts(group, "policies").next().unwrap_or_default(),
    }
}

/// Returns whether Nova would rather leave a server without a host than break the group's policy.
pub(crate) fn has_strict_policy(group: &Value) -> bool {
    !policy_of(group).starts_with("soft-")
}

/// Returns the number of servers in a group.
pub(crate) fn member_count(group: &Value) -> usize {
    texts(group, "members").count()
}

/// Returns whether a server is in a group.
pub(crate) fn has_member(group: &Value, server_id: &str) -> bool {
    texts(group, "members").any(|member| member == server_id)
}

/// Picks the group to use among those of one OpenStackServerGroup: one with members if there is
/// any, and then the one with the lowest ID.
///
/// There are several only if two callers created it at once, and they must all pick the same.
pub(crate) fn preferred<'a>(groups: impl IntoIterator<Item = &'a Value>) -> Option<&'a Value> {
    groups.into_iter().min_by_key(|group| {
        let is_empty = member_count(group) == 0;
        (is_empty, text(group, "id"))
    })
}

/// Finds the group that a machine names, by its ID, its name or its OpenStackServerGroup.
pub(super) fn membership(
    desired: &DesiredServer,
    lookups: &mut Lookups,
) -> Result<Membership, Error> {
    if let Some(group) = &desired.spec.server_group {
        if let Some(id) = &group.id {
            return find_by_id(id, desired, lookups);
        }
        let name = group.filter.as_ref().and_then(|filter| non_empty(&filter.name));
        return find_by_name(name.unwrap_or_default(), desired, lookups);
    }
    if let Some(reference) = &desired.spec.server_group_ref
        && let Some(name) = &reference.name
    {
        return Ok(find_by_reference(name, &desired.owner, lookups));
    }
    Ok(Membership::None)
}

fn find_by_id(
    id: &str,
    desired: &DesiredServer,
    lookups: &mut Lookups,
) -> Result<Membership, Error> {
    let matches = lookups.find(Compute.get(PATH, id, "server_group"), "server group");
    let found = matches.exactly_one(&SERVER_GROUP.field("id"))?;
    if let Some(group) = found.resource()
        && let Some(expected_name) = &desired.server_group_name
        && text(group, "name") != expected_name
    {
        let message = format!(
            "is not the name of the group in `serverGroupID`, which is {}; remove one",
            quote(text(group, "name"))
        );
        return Err(misconfigured(&Cursor::ROOT.field("serverGroupName"), message));
    }
    Ok(Membership::Join(found))
}

fn find_by_name(
    name: &str,
    desired: &DesiredServer,
    lookups: &mut Lookups,
) -> Result<Membership, Error> {
    let matches = lookups.list_to_find(list_all(), "server group", name).named(name, &["name"]);
    if desired.creates_missing_group() {
        if matches.found.is_empty() {
            return Ok(Membership::Create(name.to_owned()));
        }
        // Machines that have just raced to create the group are about to delete their duplicates.
        if matches.found.len() > 1 {
            let message = format!(
                "{}; if that lasts, delete all but one, or use `serverGroupID`",
                matches.describe()
            );
            let error = Error::new(ErrorKind::Transient, message);
            return Err(error.with_field(SERVER_GROUP.to_path()));
        }
    }
    Ok(Membership::Join(matches.exactly_one(&SERVER_GROUP)?))
}

/// Finds the group of the OpenStackServerGroup `name` in the machine's namespace. That object is
/// either in the machine's own cluster, which is tried first, or in no cluster.
fn find_by_reference(name: &str, machine: &Owner, lookups: &mut Lookups) -> Membership {
    let groups = lookups.list_to_find(list_all(), "server group", name).found;
    if let Some(placeholder @ Found::Placeholder { .. }) = groups.first() {
        return Membership::Join(placeholder.clone());
    }
    for cluster in [machine.cluster.as_str(), ""] {
        let owner = Owner {
            cluster: cluster.to_owned(),
            namespace: machine.namespace.clone(),
            name: name.to_owned(),
        };
        let group_name = owner.group_name();
        let resources = groups.iter().filter_map(Found::resource);
        if let Some(group) = preferred(resources.filter(|group| group["name"] == *group_name)) {
            return Membership::Join(Found::Resource(group.clone()));
        }
    }
    Membership::Wait(name.to_owned())
}
