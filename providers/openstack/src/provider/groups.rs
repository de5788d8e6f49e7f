//! `ensure`, `observe` and `delete` for an OpenStackServerGroup, and OpenShift's named groups.

use std::time::Duration;

use machine_api_provider::{Error, Handle, Observed, Progress, Request};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use super::session::Session;
use super::{OpenStackProvider, POLL, pause_after_collision};
use crate::call::Service::Compute;
use crate::call::{Call, NOVA_BASE};
use crate::kinds::GroupKind;
use crate::owner::Owner;
use crate::plan::groups::{self, WITH_RULES, policy_of, preferred};
use crate::{misconfigured, text, texts};

const SPEC: Cursor<'_> = Cursor::ROOT.field("spec");

pub(super) async fn ensure<R: GroupKind>(
    provider: &OpenStackProvider,
    request: &Request<'_, R>,
) -> Result<Progress, Error> {
    let (session, handle) = (&*provider.session, &request.handle()?);
    let (name, spec) = (&name_of(provider, handle)?, &handle.object().group_spec());
    let _only_one = provider.creating_group.lock().await;
    let existing = named(session, name).await?;
    let Some(group) = preferred(&existing) else {
        return match missing(handle) {
            Progress::Absent => {
                let call = groups::create(name, spec, session.nova_minor().await?)?;
                Ok(Progress::Ready(observed(&session.create(&call).await?)))
            }
            lost => Ok(lost),
        };
    };
    check_is_as_specified(group, spec)?;
    for spare in existing.iter().filter(|other| *other != group && member_count(other) == 0) {
        remove(session, spare).await?;
    }
    Ok(Progress::Ready(observed(group)))
}

pub(super) async fn observe<R: GroupKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let existing = named(&provider.session, &name_of(provider, handle)?).await?;
    Ok(preferred(&existing)
        .map_or_else(|| missing(handle), |group| Progress::Ready(observed(group))))
}

/// Nova would delete a group that has members, and leave them without their policy.
pub(super) async fn delete<R: GroupKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<Progress, Error> {
    let mut progress = Progress::Absent;
    for group in named(&provider.session, &name_of(provider, handle)?).await? {
        if member_count(&group) == 0 {
            remove(&provider.session, &group).await?;
        } else {
            let members: Vec<_> = texts(&group, "members").take(3).collect();
            let reason = format!(
                "waiting for its members to be deleted; it has {}: {}",
                member_count(&group),
                members.join(", ")
            );
            progress = Progress::pending(POLL, reason, Some(observed(&group)));
        }
    }
    Ok(progress)
}

/// Creates OpenShift's named group. The next step finds it by its name, like any other.
///
/// Nova allows the same name twice, and cannot say which came first. But of two callers that both
/// create it, at least the later one then sees the other's. So whoever sees another takes its own
/// back, and if both do, they try again after different times.
pub(super) async fn create_named(
    provider: &OpenStackProvider,
    name: &str,
) -> Result<Progress, Error> {
    let session = &*provider.session;
    let _only_one = provider.creating_group.lock().await;
    let mut pause = Duration::ZERO;
    if named(session, name).await?.is_empty() {
        let spec = hub::OpenStackServerGroupSpec::default()
            .with_policy(hub::ServerGroupPolicy::SoftAntiAffinity);
        let own =
            session.create(&groups::create(name, &spec, session.nova_minor().await?)?).await?;
        let all = named(session, name).await?;
        if let Some(own) = all
            .iter()
            .find(|group| group["id"] == own["id"] && all.len() > 1 && member_count(group) == 0)
        {
            remove(session, own).await?;
            pause = pause_after_collision(text(own, "id"));
        }
    }
    Ok(Progress::pending(pause, format!("creating the server group {}", quote(name)), None))
}

fn name_of<R: GroupKind>(
    provider: &OpenStackProvider,
    handle: &Handle<'_, R>,
) -> Result<String, Error> {
    provider.check_region(&handle.object().group_spec().identity_ref, &SPEC)?;
    Ok(Owner::new(handle.cluster_id(), handle.object().metadata(), handle.name()).group_name())
}

/// With their rules, where Nova has those.
async fn named(session: &Session, name: &str) -> Result<Vec<Value>, Error> {
    let highest = session.nova_minor().await?;
    let nova_minor = if highest >= WITH_RULES { WITH_RULES } else { highest.min(NOVA_BASE) };
    let mut all = session.find(&Call { nova_minor, ..groups::all() }).await?;
    all.retain(|group| group["name"] == name);
    Ok(all)
}

async fn remove(session: &Session, group: &Value) -> Result<(), Error> {
    session.delete(&Compute.delete(groups::PATH, text(group, "id"))).await
}

fn missing<R: GroupKind>(handle: &Handle<'_, R>) -> Progress {
    let lost = |id| Progress::lost(format!("the server group {id} no longer exists"), None);
    handle.object().recorded_id().map_or(Progress::Absent, lost)
}

fn check_is_as_specified(group: &Value, spec: &hub::OpenStackServerGroupSpec) -> Result<(), Error> {
    let differs = |field: &Cursor<'_>, has: &dyn std::fmt::Display| {
        let message = format!(
            "differs from the existing group's, {has}, and Nova cannot change a group; use a new name"
        );
        Err(misconfigured(field, message))
    };
    let limit = group["rules"]["max_server_per_host"].as_i64().unwrap_or(1);
    if non_empty(&spec.policy) != Some(policy_of(group)) {
        differs(&SPEC.field("policy"), &quote(policy_of(group)))
    } else if spec.rules.as_ref().and_then(|rules| rules.max_server_per_host).map_or(1, i64::from)
        != limit
    {
        differs(&SPEC.field("rules").field("maxServerPerHost"), &limit)
    } else {
        Ok(())
    }
}

fn member_count(group: &Value) -> usize {
    texts(group, "members").count()
}

fn observed(group: &Value) -> Observed {
    Observed::new(text(group, "id"), policy_of(group))
}
