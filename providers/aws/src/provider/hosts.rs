//! The dedicated host that is allocated for one machine.

use aws_sdk_ec2::types::Host;
use machine_api_provider::{Error, ErrorKind, Progress};

use super::failure::{SdkResult, incomplete};
use super::find::next_generation;
use super::to_sdk::{self, list};
use super::{POLL, Scope};
use crate::owner::Tokens;
use crate::plan::launch::allocate_hosts;
use crate::plan::lookups::{self, Found};

impl Scope<'_> {
    /// The ID of the machine's own host, if its spec asks for one.
    pub(super) async fn ensure_host(&self, found: &Found) -> Result<Option<String>, Error> {
        const OPERATION: &str = "ec2:AllocateHosts";
        if lookups::dynamic_host(&self.config).is_none() {
            return Ok(None);
        }
        let hosts = self.own_hosts().await?;
        if let Some(id) = held(&hosts).next() {
            return Ok(Some(id.to_owned()));
        }
        let tokens = self.tokens(Tokens::HOST);
        let token =
            tokens.generation(next_generation(&tokens, hosts.iter().map(Host::client_token)));
        let request = allocate_hosts(&self.config, self.owner, found, token);
        let reply =
            to_sdk::allocate_hosts(&self.clients.ec2, request).send().await.during(OPERATION)?;
        reply.host_ids().first().cloned().map(Some).ok_or_else(|| incomplete(OPERATION, "host ID"))
    }

    /// The last step of a deletion.
    pub(super) async fn release_hosts(&self) -> Result<Progress, Error> {
        // Machines without such a host need no permission to look for one.
        if lookups::dynamic_host(&self.config).is_none()
            && self.recorded.status.dedicated_host.is_none()
        {
            return Ok(Progress::Absent);
        }
        let ids = held(&self.own_hosts().await?).map(str::to_owned).collect();
        let Some(ids) = list::<String, _>(ids) else { return Ok(Progress::Absent) };
        let request = self.clients.ec2.release_hosts().set_host_ids(Some(ids));
        let reply = request.send().await.during("ec2:ReleaseHosts")?;
        let Some(refusal) = reply.unsuccessful().first() else { return Ok(Progress::Absent) };

        let host = refusal.resource_id().unwrap_or("the dedicated host");
        let code = refusal.error().and_then(|error| error.code()).unwrap_or_default();
        let why = refusal.error().and_then(|error| error.message()).unwrap_or(code);
        let message = format!("{host} cannot be released yet: {why}");
        // A host counts as occupied for a while after its instance has ended.
        if code.ends_with("Occupied") {
            return Ok(Progress::pending(POLL, message, None));
        }
        Err(Error::new(ErrorKind::Transient, message).with_code(code))
    }

    async fn own_hosts(&self) -> Result<Vec<Host>, Error> {
        let request =
            self.clients.ec2.describe_hosts().set_filter(list(lookups::hosts(self.owner).filter));
        let pages = request.into_paginator().items().send();
        let mut hosts = pages.try_collect().await.during("ec2:DescribeHosts")?;
        hosts.retain(|host| self.bears_marks(host.tags()));
        Ok(hosts)
    }
}

/// The IDs of the hosts that have not been released.
fn held(hosts: &[Host]) -> impl Iterator<Item = &str> {
    let is_released =
        |host: &Host| host.state().is_some_and(|s| s.as_str().starts_with("released"));
    hosts.iter().filter(move |host| !is_released(host)).filter_map(Host::host_id)
}
