//! The requests for server groups, and which one a machine joins.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::{Value, json};

use super::lookups::{Found, Lookups};
use super::server::Blueprint;
use crate::call::Call;
use crate::call::Service::Compute;
use crate::owner::Owner;
use crate::{misconfigured, text, texts};

pub(crate) const PATH: &str = "os-server-groups";

/// The microversion from which a group has one `policy`, and `rules`.
pub(crate) const WITH_RULES: u8 = 64;
/// The one from which it can have a soft policy.
const WITH_SOFT_POLICIES: u8 = 15;

const SERVER_GROUP: Cursor<'_> = Cursor::ROOT.field("serverGroup");

pub(crate) enum Membership {
    None,
    Join(Found),
    /// For the OpenStackServerGroup of this name.
    Wait(String),
    /// OpenShift's named group is missing.
    Create(String),
}

/// Nova cannot filter them.
pub(crate) fn all() -> Call {
    Compute.list(PATH, "server_groups")
}

/// `nova_minor` is the highest microversion that the cloud has.
pub(crate) fn create(
    name: &str,
    spec: &hub::OpenStackServerGroupSpec,
    nova_minor: u8,
) -> Result<Call, Error> {
    let limit = spec.rules.as_ref().and_then(|rules| rules.max_server_per_host);
    let (fields, nova_minor) = if nova_minor >= WITH_RULES {
        let rules = limit.map(|limit| json!({"max_server_per_host": limit}));
        (json!({"name": name, "policy": spec.policy, "rules": rules}), WITH_RULES)
    } else if limit.is_none_or(|limit| limit == 1) {
        (json!({"name": name, "policies": [spec.policy]}), WITH_SOFT_POLICIES)
    } else {
        let message = format!(
            "needs Nova's microversion 2.{WITH_RULES}, and this cloud has 2.{nova_minor}; remove it"
        );
        return Err(misconfigured(
            &Cursor::ROOT.field("spec").field("rules").field("maxServerPerHost"),
            message,
        ));
    };
    Ok(Call { nova_minor, ..Compute.create(PATH, "server_group", fields) })
}

/// In the reply of any microversion.
pub(crate) fn policy_of(group: &Value) -> &str {
    group["policy"].as_str().or_else(|| texts(group, "policies").next()).unwrap_or_default()
}

/// Whether the policy leaves a server without a host rather than be broken.
pub(crate) fn is_strict(group: &Value) -> bool {
    !policy_of(group).starts_with("soft-")
}

/// Of the groups of one OpenStackServerGroup, the one that counts. There are several only if two
/// callers made it at once, and then everyone picks the same.
pub(crate) fn preferred<'a>(groups: impl IntoIterator<Item = &'a Value>) -> Option<&'a Value> {
    groups
        .into_iter()
        .min_by_key(|group| (texts(group, "members").next().is_none(), text(group, "id")))
}

pub(super) fn membership(
    blueprint: &Blueprint,
    lookups: &mut Lookups,
) -> Result<Membership, Error> {
    let spec = &blueprint.spec;
    match (&spec.server_group, spec.server_group_ref.as_ref().and_then(|to| to.name.as_deref())) {
        (Some(hub::IdOrFilter { id: Some(id), .. }), _) => by_id(id, blueprint, lookups),
        (Some(group), _) => {
            let name = group.filter.as_ref().and_then(|filter| non_empty(&filter.name));
            by_name(name.unwrap_or_default(), blueprint, lookups)
        }
        (None, Some(name)) => Ok(by_reference(name, &blueprint.owner, lookups)),
        (None, None) => Ok(Membership::None),
    }
}

fn by_id(id: &str, blueprint: &Blueprint, lookups: &mut Lookups) -> Result<Membership, Error> {
    let found = lookups
        .ask(Compute.get(PATH, id, "server_group"), "server group")
        .one(&SERVER_GROUP.field("id"))?;
    match (found.resource().map(|group| text(group, "name")), &blueprint.group_name) {
        (Some(name), Some(expected)) if name != expected => {
            let message = format!(
                "is not the name of the group in `serverGroupID`, which is {}; remove one",
                quote(name)
            );
            Err(misconfigured(&Cursor::ROOT.field("serverGroupName"), message))
        }
        _ => Ok(Membership::Join(found)),
    }
}

fn by_name(name: &str, blueprint: &Blueprint, lookups: &mut Lookups) -> Result<Membership, Error> {
    let named = lookups.ask_for(all(), "server group", Some(name)).named(name, &["name"]);
    match named.found.len() {
        0 if blueprint.creates_group() => Ok(Membership::Create(name.to_owned())),
        // Machines that have just raced for it are about to take theirs back.
        2.. if blueprint.creates_group() => {
            let message = format!(
                "{}; if that lasts, delete all but one, or use `serverGroupID`",
                named.several()
            );
            Err(Error::new(ErrorKind::Transient, message).with_field(SERVER_GROUP.to_path()))
        }
        _ => named.one(&SERVER_GROUP).map(Membership::Join),
    }
}

/// The group of the machine's own cluster, or else one that belongs to no cluster.
fn by_reference(name: &str, machine: &Owner, lookups: &mut Lookups) -> Membership {
    let all = lookups.ask_for(all(), "server group", Some(name)).found;
    let own = [machine.cluster.clone(), String::new()].into_iter().find_map(|cluster| {
        let wanted = Owner { cluster, name: name.to_owned(), ..machine.clone() }.group_name();
        preferred(
            all.iter().filter_map(Found::resource).filter(|group| text(group, "name") == wanted),
        )
    });
    let planned = all.first().filter(|found| found.resource().is_none()).cloned();
    own.cloned()
        .map(Found::Resource)
        .or(planned)
        .map_or_else(|| Membership::Wait(name.to_owned()), Membership::Join)
}
