//! Implements `ensure`, `observe` and `delete` for an OpenStackServerGroup, and creates the group
//! that an OpenShift Machine names.

use std::time::Duration;

use machine_api_provider::{Error, Handle, Observed, Progress, Request};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use super::client::Session;
use super::openstack_provider::OpenStackProvider;
use super::requeue::{POLL_INTERVAL, delay_after_race};
use crate::call::Service::Compute;
use crate::call::{BASE_MICROVERSION, Call};
use crate::errors::misconfigured;
use crate::json::{text, texts};
use crate::kinds::GroupKind;
use crate::owner::Owner;
use crate::plan::groups::{self, RULES_MICROVERSION, member_count, policy_of, preferred};

const SPEC: Cursor<'_> = Cursor::ROOT.field("spec");

/// Creates the group if it has never existed, and deletes its empty duplicates.
pub(super) async fn ensure<R: GroupKind>(
    provider: &OpenStackProvider,
    request: &Request<'_, R>,
) -> Result<Progress, Error> {
    let session = &*provider.session;
    let handle = request.handle()?;
    let name = group_name(provider, &handle)?;
    let spec = handle.object().group_spec();

    let _guard = provider.group_creation_lock.lock().await;
    let existing = find_by_name(session, &name).await?;
    let Some(group) = preferred(&existing) else {
        if let Some(id) = handle.object().recorded_id() {
            return Ok(lost(id));
        }
        let created = create_group(session, &name, &spec).await?;
        return Ok(Progress::Ready(observed(&created)));
    };
    check_matches_spec(group, &spec)?;
    for other in &existing {
        if other != group && member_count(other) == 0 {
            delete_group(session, other).await?;
        }
    }
    Ok(Progress::Ready(observed(group)))
}

/// Reports on the group, and changes nothing.
pub(super) async fn observe<R: GroupKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let name = group_name(provider, handle)?;
    let existing = find_by_name(&provider.session, &name).await?;
    if let Some(group) = preferred(&existing) {
        return Ok(Progress::Ready(observed(group)));
    }
    match handle.object().recorded_id() {
        Some(id) => Ok(lost(id)),
        None => Ok(Progress::Absent),
    }
}

/// Deletes the group once it is empty. Nova would also delete one that has members, and leave them
/// without their policy.
pub(super) async fn delete<R: GroupKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let name = group_name(provider, handle)?;
    let mut progress = Progress::Absent;
    for group in find_by_name(&provider.session, &name).await? {
        let count = member_count(&group);
        if count == 0 {
            delete_group(&provider.session, &group).await?;
        } else {
            let some_members = texts(&group, "members").take(3).collect::<Vec<_>>().join(", ");
            let reason =
                format!("waiting for its members to be deleted; it has {count}: {some_members}");
            progress = Progress::pending(POLL_INTERVAL, reason, Some(observed(&group)));
        }
    }
    Ok(progress)
}

/// Creates the group in OpenShift's `serverGroupName`. The machine's next step finds it by name.
///
/// Nova allows two groups of the same name, and cannot say which came first. But when two callers
/// both create the group, at least the later one then sees the other's. So a caller that sees
/// another group deletes its own. If both do that, they try again after different delays.
pub(super) async fn create_for_openshift(
    provider: &OpenStackProvider,
    name: &str,
) -> Result<Progress, Error> {
    let session = &*provider.session;
    let _guard = provider.group_creation_lock.lock().await;
    let mut delay = Duration::ZERO;
    if find_by_name(session, name).await?.is_empty() {
        let spec = hub::OpenStackServerGroupSpec::default()
            .with_policy(hub::ServerGroupPolicy::SoftAntiAffinity);
        let created = create_group(session, name, &spec).await?;

        let groups = find_by_name(session, name).await?;
        let is_own_and_empty =
            |group: &Value| group["id"] == created["id"] && member_count(group) == 0;
        if groups.len() > 1 && groups.iter().any(is_own_and_empty) {
            delete_group(session, &created).await?;
            delay = delay_after_race(text(&created, "id"));
        }
    }
    Ok(Progress::pending(delay, format!("creating the server group {}", quote(name)), None))
}

/// Returns the name of an object's group in Nova. Fails if the object is for another region.
fn group_name<R: GroupKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<String, Error> {
    provider.check_region(&handle.object().group_spec().identity_ref, &SPEC)?;
    let owner = Owner::new(handle.cluster_id(), handle.object().metadata(), handle.name());
    Ok(owner.group_name())
}

/// Returns the groups of this name. They include their rules if Nova is new enough to have rules.
async fn find_by_name(session: &Session, name: &str) -> Result<Vec<Value>, Error> {
    let max_microversion = session.max_microversion().await?;
    let microversion = if max_microversion >= RULES_MICROVERSION {
        RULES_MICROVERSION
    } else {
        max_microversion.min(BASE_MICROVERSION)
    };
    let mut found = session.find(&Call { microversion, ..groups::list_all() }).await?;
    found.retain(|group| group["name"] == name);
    Ok(found)
}

async fn create_group(
    session: &Session,
    name: &str,
    spec: &hub::OpenStackServerGroupSpec,
) -> Result<Value, Error> {
    let call = groups::create(name, spec, session.max_microversion().await?)?;
    session.create(&call).await
}

async fn delete_group(session: &Session, group: &Value) -> Result<(), Error> {
    session.delete(&Compute.delete(groups::PATH, text(group, "id"))).await
}

/// Fails if an existing group has another policy or another limit than the spec.
fn check_matches_spec(group: &Value, spec: &hub::OpenStackServerGroupSpec) -> Result<(), Error> {
    let policy = policy_of(group);
    if non_empty(&spec.policy) != Some(policy) {
        return Err(immutable_field_error(&SPEC.field("policy"), &quote(policy)));
    }
    let limit = group["rules"]["max_server_per_host"].as_i64().unwrap_or(1);
    let wanted_limit = spec.rules.as_ref().and_then(|rules| rules.max_server_per_host).unwrap_or(1);
    if i64::from(wanted_limit) != limit {
        let rules = SPEC.field("rules");
        return Err(immutable_field_error(&rules.field("maxServerPerHost"), &limit.to_string()));
    }
    Ok(())
}

fn immutable_field_error(field: &Cursor<'_>, actual: &str) -> Error {
    let message = format!(
        "differs from the existing group's, {actual}, and Nova cannot change a group; use a new \
         name"
    );
    misconfigured(field, message)
}

fn lost(recorded_id: &str) -> Progress {
    Progress::lost(format!("the server group {recorded_id} no longer exists"), None)
}

fn observed(group: &Value) -> Observed {
    Observed::new(text(group, "id"), policy_of(group))
}
