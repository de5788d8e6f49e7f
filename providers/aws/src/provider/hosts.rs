//! Allocates and releases the dedicated host of a machine whose `allocationStrategy` is `Dynamic`.
//!
//! This file finds the host by its tags. If the IAM policy denies listing hosts,
//! `unlisted_hosts.rs` takes over.

use aws_sdk_ec2::types::{AllocationState, Host, Instance};
use machine_api_provider::{Error, ErrorKind, Progress};

use super::errors::{CallResult, SdkResult, incomplete_reply};
use super::limits::all_pages;
use super::scope::MachineScope;
use super::spent_tokens::MAX_SPENT_TOKENS;
use super::timing::POLL_INTERVAL;
use super::to_sdk::{self, list};
use crate::owner::ClientTokens;
use crate::plan::launch::allocate_hosts;
use crate::plan::lookups::{self, Resolved};

/// Says which dedicated host a launch is to use.
pub(super) enum HostChoice {
    /// The spec does not ask for a host to be allocated.
    NotNeeded,
    /// The host with this ID is ready for the instance.
    Use(String),
    /// The policy denies listing hosts, so the launch has to get one by its client token.
    Unlisted,
    /// No host is ready yet, and `ensure` returns this pending result.
    Wait(Box<Progress>),
}

/// Says how a request to release a host ended.
pub(super) enum Release {
    /// This request released the host.
    Done,
    /// EC2 does not have the host any more.
    AlreadyGone,
    /// The host is still occupied, and the caller returns this pending result.
    Wait(Box<Progress>),
}

impl MachineScope<'_> {
    /// Finds or allocates the machine's own host, if its spec asks for one.
    pub(super) async fn ensure_host(&self, resolved: &Resolved) -> Result<HostChoice, Error> {
        if lookups::dynamic_host(&self.config).is_none() {
            return Ok(HostChoice::NotNeeded);
        }
        let Some(hosts) = self.describe_own_hosts().await.ignore_denied()? else {
            return Ok(HostChoice::Unlisted);
        };
        let mut usable = Vec::new();
        let mut unusable_ids = Vec::new();
        for host in hosts.iter().filter(|host| !is_released(host)) {
            if self.can_use(host, resolved) {
                usable.push(host);
            } else {
                unusable_ids.push(host_id(host));
            }
        }
        if let Some(pending) = self.release_hosts(unusable_ids).await? {
            return Ok(HostChoice::Wait(Box::new(pending)));
        }

        let Some(host) = usable.first() else {
            let new_id = self.allocate_new_host(resolved, &hosts).await?;
            return Ok(HostChoice::Use(new_id));
        };
        match host.state() {
            Some(AllocationState::Available) | None => Ok(HostChoice::Use(host_id(host))),
            Some(state) => {
                let reason = format!("the dedicated host {} is {state}", host_id(host));
                Ok(HostChoice::Wait(Box::new(Progress::pending(POLL_INTERVAL, reason, None))))
            }
        }
    }

    /// Returns false if the host has failed permanently, or the spec now has another type or zone.
    fn can_use(&self, host: &Host, resolved: &Resolved) -> bool {
        let instance_type = host.host_properties().and_then(|host| host.instance_type());
        host.state() != Some(&AllocationState::PermanentFailure)
            && instance_type.is_none_or(|name| name == lookups::instance_type(&self.config))
            && host.availability_zone().is_none_or(|zone| zone == resolved.zone)
    }

    /// Allocates a host that is none of the `earlier` ones, and returns its ID.
    async fn allocate_new_host(
        &self,
        resolved: &Resolved,
        earlier: &[Host],
    ) -> Result<String, Error> {
        let tokens = self.tokens(ClientTokens::HOST);
        let first = tokens.next_generation(earlier.iter().map(Host::client_token));
        for generation in first..first + MAX_SPENT_TOKENS {
            let token = tokens.generation(generation);
            let reply = self.allocate_host(resolved, &token).await;
            if self.is_spent(&token, &reply) {
                continue;
            }
            let new_id = reply.map_err(|error| self.explain_mismatch(error, "dedicated host"))?;
            // EC2 goes on answering a token with its host after that host has been released.
            if earlier.iter().all(|host| host_id(host) != new_id) {
                return Ok(new_id);
            }
        }
        Err(self.out_of_tokens())
    }

    /// Calls `AllocateHosts` with this client token, and returns the host's ID.
    pub(super) async fn allocate_host(
        &self,
        resolved: &Resolved,
        token: &str,
    ) -> Result<String, Error> {
        const ACTION: &str = "ec2:AllocateHosts";
        let request =
            allocate_hosts(&self.config, self.owner, self.facts, resolved, token.to_owned());
        let call = to_sdk::allocate_hosts(&self.clients.ec2, request);
        let reply = call.send().await.for_action(ACTION)?;
        reply.host_ids().first().cloned().ok_or_else(|| incomplete_reply(ACTION, "host ID"))
    }

    /// Returns the IDs of the machine's unreleased hosts, or `None` if hosts cannot be listed.
    ///
    /// It looks for them whatever the spec says, because the spec may have been edited.
    pub(super) async fn listed_hosts(&self) -> Result<Option<Vec<String>>, Error> {
        let hosts = match self.describe_own_hosts().await.ignore_denied() {
            Ok(Some(hosts)) => hosts,
            Ok(None) => return Ok(None),
            // This endpoint does not have the call.
            Err(error) if error.kind() == ErrorKind::Configuration => return Ok(None),
            Err(error) => return Err(error),
        };
        Ok(Some(hosts.iter().filter(|host| !is_released(host)).map(host_id).collect()))
    }

    /// Releases the machine's hosts, as the last step of a deletion.
    ///
    /// Returns a pending result if a host cannot be released yet.
    pub(super) async fn release_own_hosts(
        &self,
        ended: &[Instance],
    ) -> Result<Option<Progress>, Error> {
        match self.listed_hosts().await? {
            Some(ids) => self.release_hosts(ids).await,
            None => self.release_unlisted_hosts(ended).await,
        }
    }

    /// Releases these hosts. Returns a pending result if one cannot be released yet.
    pub(super) async fn release_hosts(&self, ids: Vec<String>) -> Result<Option<Progress>, Error> {
        for id in ids {
            if let Release::Wait(pending) = self.release_host(&id).await? {
                return Ok(Some(*pending));
            }
        }
        Ok(None)
    }

    pub(super) async fn release_host(&self, id: &str) -> Result<Release, Error> {
        let request = self.clients.ec2.release_hosts().host_ids(id);
        let reply = request.send().await.for_action("ec2:ReleaseHosts");
        let Some(reply) = reply.ignore_codes(&["InvalidHostID.NotFound"])? else {
            return Ok(Release::AlreadyGone);
        };
        // EC2 reports a failure for one host inside a successful reply.
        let Some(failure) = reply.unsuccessful().first() else { return Ok(Release::Done) };
        let code = failure.error().and_then(|error| error.code()).unwrap_or_default();
        if code.ends_with("NotFound") {
            return Ok(Release::AlreadyGone);
        }
        let cause = failure.error().and_then(|error| error.message()).unwrap_or(code);
        let message = format!("{id} cannot be released yet: {cause}");
        // A host counts as occupied for a while after its instance has ended.
        if code.ends_with("Occupied") {
            return Ok(Release::Wait(Box::new(Progress::pending(POLL_INTERVAL, message, None))));
        }
        Err(Error::new(ErrorKind::Transient, message).with_code(code))
    }

    /// Lists the hosts that have the machine's tags, including released ones.
    async fn describe_own_hosts(&self) -> Result<Vec<Host>, Error> {
        let filters = lookups::hosts(self.owner).filter;
        let request = self.clients.ec2.describe_hosts().set_filter(list(filters));
        let mut hosts = all_pages!("ec2:DescribeHosts", request, hosts)?;
        hosts.retain(|host| host.host_id.is_some() && self.has_ownership_tags(host.tags()));
        Ok(hosts)
    }
}

/// Returns the host's ID. Hosts that have none are dropped when they are listed.
fn host_id(host: &Host) -> String {
    host.host_id.clone().unwrap_or_default()
}

fn is_released(host: &Host) -> bool {
    host.state().is_some_and(|state| state.as_str().starts_with("released"))
}
