//! The dedicated host that is allocated for one machine.

use aws_sdk_ec2::types::{AllocationState, Host, Instance};
use machine_api_provider::{Error, ErrorKind, Progress};

use super::failure::{CallResult, SdkResult, incomplete};
use super::find::next_generation;
use super::limits::all_pages;
use super::spent_tokens::MAX_SPENT_TOKENS;
use super::to_sdk::{self, list};
use super::{POLL, Scope};
use crate::owner::{ALLOCATED_HOST_KEY, Tokens};
use crate::plan::launch::allocate_hosts;
use crate::plan::lookups::{self, Found};

const ALLOCATE: &str = "ec2:AllocateHosts";

/// What a launch is to do about its host.
pub(super) enum HostStep {
    NotNeeded,
    Use(String),
    /// The policy denies listing hosts, so the launch has to get one by its client token.
    Unlisted,
    Wait(Box<Progress>),
}

/// What came of releasing a host.
pub(super) enum Release {
    Done,
    AlreadyGone,
    Wait(Box<Progress>),
}

impl Scope<'_> {
    /// Finds or allocates the machine's own host, if its spec asks for one.
    pub(super) async fn ensure_host(&self, found: &Found) -> Result<HostStep, Error> {
        if lookups::dynamic_host(&self.config).is_none() {
            return Ok(HostStep::NotNeeded);
        }
        let tokens = self.tokens(Tokens::HOST);
        let Some(hosts) = self.own_hosts().await.unless_denied()? else {
            return Ok(HostStep::Unlisted);
        };
        let (usable, useless): (Vec<_>, Vec<_>) =
            hosts.iter().filter(|host| is_held(host)).partition(|host| self.can_use(host, found));
        if let Some(waiting) = self.release_hosts(useless.into_iter().map(id).collect()).await? {
            return Ok(HostStep::Wait(Box::new(waiting)));
        }
        if let Some(host) = usable.first() {
            return Ok(match host.state() {
                Some(AllocationState::Available) | None => HostStep::Use(id(host)),
                Some(state) => {
                    let reason = format!("the dedicated host {} is {state}", id(host));
                    HostStep::Wait(Box::new(Progress::pending(POLL, reason, None)))
                }
            });
        }
        let first = next_generation(&tokens, hosts.iter().map(Host::client_token));
        for generation in first..first + MAX_SPENT_TOKENS {
            let token = tokens.generation(generation);
            let reply = self.allocate(found, &token).await;
            if self.is_spent(&token, &reply) {
                continue;
            }
            let new = reply.map_err(|error| self.explain_mismatch(error, "dedicated host"))?;
            // A token goes on giving its host after that has been released.
            if hosts.iter().all(|old| id(old) != new) {
                return Ok(HostStep::Use(new));
            }
        }
        Err(self.out_of_tokens())
    }

    /// A host is of no use if it has failed for good, or the spec now has another type or zone.
    fn can_use(&self, host: &Host, found: &Found) -> bool {
        let instance_type = host.host_properties().and_then(|host| host.instance_type());
        host.state() != Some(&AllocationState::PermanentFailure)
            && instance_type.is_none_or(|name| name == lookups::instance_type(&self.config))
            && host.availability_zone().is_none_or(|zone| zone == found.zone)
    }

    pub(super) async fn allocate(&self, found: &Found, token: &str) -> Result<String, Error> {
        let request = allocate_hosts(&self.config, self.owner, self.facts, found, token.to_owned());
        let reply = to_sdk::allocate_hosts(&self.clients.ec2, request).send().await;
        let ids = reply.during(ALLOCATE)?.host_ids;
        ids.into_iter().flatten().next().ok_or_else(|| incomplete(ALLOCATE, "host ID"))
    }

    /// The machine's hosts, if they can be listed. They are looked for whatever the spec says, as
    /// it may have been edited.
    pub(super) async fn listed_hosts(&self) -> Result<Option<Vec<String>>, Error> {
        match self.own_hosts().await.unless_denied() {
            Ok(Some(hosts)) => Ok(Some(hosts.iter().filter(|h| is_held(h)).map(id).collect())),
            Ok(None) => Ok(None),
            // This endpoint does not have the call.
            Err(error) if error.kind() == ErrorKind::Configuration => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The last step of a deletion. Returns what to wait for, if a host cannot be released yet.
    pub(super) async fn release_own_hosts(
        &self,
        ended: &[Instance],
    ) -> Result<Option<Progress>, Error> {
        match self.listed_hosts().await? {
            Some(listed) => self.release_hosts(listed).await,
            None => self.release_unlisted_hosts(ended).await,
        }
    }

    /// Returns what to wait for, if a host cannot be released yet.
    pub(super) async fn release_hosts(&self, ids: Vec<String>) -> Result<Option<Progress>, Error> {
        for host in ids {
            if let Release::Wait(progress) = self.release_host(&host).await? {
                return Ok(Some(*progress));
            }
        }
        Ok(None)
    }

    pub(super) async fn release_host(&self, host: &str) -> Result<Release, Error> {
        let reply = self.clients.ec2.release_hosts().host_ids(host).send().await;
        let reply = reply.during("ec2:ReleaseHosts").unless(&["InvalidHostID.NotFound"])?;
        let Some(reply) = reply else { return Ok(Release::AlreadyGone) };
        let Some(refusal) = reply.unsuccessful().first() else { return Ok(Release::Done) };
        let code = refusal.error().and_then(|error| error.code()).unwrap_or_default();
        if code.ends_with("NotFound") {
            return Ok(Release::AlreadyGone);
        }
        let why = refusal.error().and_then(|error| error.message()).unwrap_or(code);
        let message = format!("{host} cannot be released yet: {why}");
        // A host counts as occupied for a while after its instance has ended.
        if code.ends_with("Occupied") {
            return Ok(Release::Wait(Box::new(Progress::pending(POLL, message, None))));
        }
        Err(Error::new(ErrorKind::Transient, message).with_code(code))
    }

    async fn own_hosts(&self) -> Result<Vec<Host>, Error> {
        let request =
            self.clients.ec2.describe_hosts().set_filter(list(lookups::hosts(self.owner).filter));
        let mut hosts = all_pages!("ec2:DescribeHosts", request, hosts)?;
        hosts.retain(|host| host.host_id.is_some() && self.bears_marks(host.tags()));
        Ok(hosts)
    }
}

/// The host that the instance's launch allocated. The spec and the placement prove nothing: the
/// spec may have been edited, and the instance may be on the user's own host.
pub(super) fn host_allocated_for(instance: &Instance) -> Option<&str> {
    let tag = instance.tags().iter().find(|tag| tag.key() == Some(ALLOCATED_HOST_KEY))?;
    tag.value().filter(|id| !id.is_empty())
}

fn id(host: &Host) -> String {
    host.host_id.clone().unwrap_or_default()
}

fn is_held(host: &Host) -> bool {
    !host.state().is_some_and(|state| state.as_str().starts_with("released"))
}
