//! A machine's dedicated host where hosts may not be listed, as under OpenShift's policy.
//!
//! Once a launch has succeeded, the status and a tag of the instance name the host. Until then,
//! only its client token leads to it: a repeated allocation returns the same host.

use aws_sdk_ec2::types::Instance;
use machine_api_provider::{Error, ErrorKind, Progress};
use machine_api_support::text::non_empty;

use super::Scope;
use super::failure::CallResult;
use super::find::{generation, id, next_generation};
use super::hosts::{Release, host_allocated_for};
use super::spent_tokens::{MAX_SPENT_TOKENS, MISMATCH};
use crate::owner::Tokens;
use crate::plan::lookups::{self, Found};

/// How EC2 refuses a launch on a host that has been released.
pub(super) const HOST_IS_GONE: &[&str] =
    &["InvalidHostID.NotFound", "InvalidHostId", "InvalidHostState"];

impl Scope<'_> {
    /// The host for the instance of this generation. A machine from a file has a host for each,
    /// since a token goes on giving its host after that has been released.
    pub(super) async fn unlisted_host(
        &self,
        found: &Found,
        generation: u64,
    ) -> Result<String, Error> {
        let generation = if self.has_uid() { 0 } else { generation };
        self.allocate(found, &self.tokens(Tokens::HOST).generation(generation)).await
    }

    /// Returns what to wait for, if a host cannot be released yet.
    pub(super) async fn release_unlisted_hosts(
        &self,
        ended: &[Instance],
    ) -> Result<Option<Progress>, Error> {
        let recorded = self.recorded.status.dedicated_host.as_ref().and_then(|h| non_empty(&h.id));
        let tagged = ended.iter().filter_map(host_allocated_for);
        let mut named: Vec<_> = recorded.into_iter().chain(tagged).map(str::to_owned).collect();
        named.dedup();
        if let Some(waiting) = self.release_hosts(named).await? {
            return Ok(Some(waiting));
        }
        if recorded.is_some() || lookups::dynamic_host(&self.config).is_none() {
            return Ok(None);
        }
        match self.generation_with_unnamed_host(ended) {
            Some(first) => self.release_by_token(first).await,
            None => Ok(None),
        }
    }

    /// The first generation that may have allocated a host which no tag names.
    fn generation_with_unnamed_host(&self, ended: &[Instance]) -> Option<u64> {
        let tokens = self.tokens(Tokens::INSTANCE);
        let own = match &self.recorded.instance_id {
            Some(recorded) => Some(ended.iter().find(|instance| id(instance) == recorded)?),
            None => ended.iter().find(|instance| self.has_uid() && self.bears_our_token(instance)),
        };
        match own {
            Some(instance) if host_allocated_for(instance).is_some() => None,
            Some(instance) => generation(&tokens, instance.client_token()),
            None => Some(next_generation(&tokens, ended.iter().map(Instance::client_token))),
        }
    }

    /// Repeats the allocation, and releases the host that it returns. If none had been allocated,
    /// that is a new one.
    async fn release_by_token(&self, first: u64) -> Result<Option<Progress>, Error> {
        let mut found = Found::default();
        match self.find_subnet(&mut found, &mut Vec::new()).await {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Configuration => {
                // With neither a subnet nor a zone, a launch stops before it allocates.
                let Some(zone) = lookups::zone(&self.config) else { return Ok(None) };
                found.zone = zone.to_owned();
            }
            Err(error) => return Err(error),
        }
        for generation in first..first + MAX_SPENT_TOKENS {
            let host = match self.unlisted_host(&found, generation).await.unless_denied() {
                Ok(Some(host)) => host,
                Ok(None) => break,
                Err(error) if error.code() == Some(MISMATCH) => return Err(out_of_reach(error)),
                // EC2 would have returned the token's host, if it had one.
                Err(e) if matches!(e.kind(), ErrorKind::Capacity | ErrorKind::Configuration) => {
                    break;
                }
                Err(error) => return Err(error),
            };
            match self.release_host(&host).await? {
                Release::Wait(progress) => return Ok(Some(*progress)),
                // That was the host of an earlier life.
                Release::AlreadyGone if !self.has_uid() => {}
                Release::AlreadyGone | Release::Done => break,
            }
        }
        Ok(None)
    }
}

fn out_of_reach(mismatch: Error) -> Error {
    let message = "a dedicated host was requested for this machine with another type, zone or \
                   tags, and may still be billed; restore those, or allow ec2:DescribeHosts, or \
                   release the host yourself and remove placement.host from the spec";
    Error::new(ErrorKind::Configuration, message).with_code(MISMATCH).with_source(mismatch)
}
