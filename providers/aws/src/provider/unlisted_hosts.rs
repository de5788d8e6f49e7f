//! Finds a machine's dedicated host when `ec2:DescribeHosts` is denied, as by OpenShift's policy.
//!
//! Once a launch has succeeded, the status and a tag of the instance name the host. Until then,
//! only its client token leads to it: a repeated allocation returns the same host.

use aws_sdk_ec2::types::Instance;
use machine_api_provider::{Error, ErrorKind, Progress};
use machine_api_support::text::non_empty;

use super::errors::CallResult;
use super::hosts::Release;
use super::instance::{host_allocated_for, id};
use super::scope::MachineScope;
use super::spent_tokens::{MAX_SPENT_TOKENS, PARAMETER_MISMATCH, is_mismatch};
use crate::owner::ClientTokens;
use crate::plan::lookups::{self, Resolved};

impl MachineScope<'_> {
    /// Returns the ID of the host for the instance of this generation, and allocates it if need be.
    ///
    /// A machine without a UID has a host for each generation, because EC2 goes on answering a
    /// token with its host after that host has been released.
    pub(super) async fn unlisted_host(
        &self,
        resolved: &Resolved,
        generation: u64,
    ) -> Result<String, Error> {
        let generation = if self.has_uid() { 0 } else { generation };
        let token = self.tokens(ClientTokens::HOST).generation(generation);
        self.allocate_host(resolved, &token).await
    }

    /// Releases the hosts that the status, the tags of `ended` or a client token lead to.
    ///
    /// Returns a pending result if a host cannot be released yet.
    pub(super) async fn release_unlisted_hosts(
        &self,
        ended: &[Instance],
    ) -> Result<Option<Progress>, Error> {
        let recorded_host = self.recorded.status.dedicated_host.as_ref();
        let recorded_id = recorded_host.and_then(|host| non_empty(&host.id));
        let mut host_ids = Vec::new();
        if let Some(host_id) = recorded_id {
            host_ids.push(host_id.to_owned());
        }
        for host_id in ended.iter().filter_map(host_allocated_for) {
            host_ids.push(host_id.to_owned());
        }
        host_ids.dedup();
        if let Some(pending) = self.release_hosts(host_ids).await? {
            return Ok(Some(pending));
        }

        if recorded_id.is_some() || lookups::dynamic_host(&self.config).is_none() {
            return Ok(None);
        }
        match self.generation_with_untagged_host(ended) {
            Some(first) => self.release_by_token(first).await,
            None => Ok(None),
        }
    }

    /// Returns the first generation that may have allocated a host which no instance's tag names.
    fn generation_with_untagged_host(&self, ended: &[Instance]) -> Option<u64> {
        let own_instance = if let Some(recorded_id) = &self.recorded.instance_id {
            // If EC2 no longer lists the recorded instance, its generation is unknown.
            Some(ended.iter().find(|instance| id(instance) == recorded_id)?)
        } else if self.has_uid() {
            ended.iter().find(|instance| self.has_own_token(instance))
        } else {
            None
        };
        let tokens = self.tokens(ClientTokens::INSTANCE);
        match own_instance {
            Some(instance) if host_allocated_for(instance).is_some() => None,
            Some(instance) => tokens.generation_of(instance.client_token()),
            None => Some(tokens.next_generation(ended.iter().map(Instance::client_token))),
        }
    }

    /// Repeats the allocation, from generation `first` on, and releases the host that it returns.
    ///
    /// If no host had been allocated, this allocates one and releases it at once.
    async fn release_by_token(&self, first: u64) -> Result<Option<Progress>, Error> {
        // With neither a subnet nor a zone, a launch stops before it allocates.
        let Some(zone) = self.allocation_zone().await? else { return Ok(None) };
        let resolved = Resolved { zone, ..Resolved::default() };

        for generation in first..first + MAX_SPENT_TOKENS {
            let host_id = match self.unlisted_host(&resolved, generation).await.ignore_denied() {
                Ok(Some(host_id)) => host_id,
                Ok(None) => break,
                Err(error) if is_mismatch(&error) => return Err(host_settings_changed(error)),
                Err(error) => match error.kind() {
                    // EC2 would have returned the token's host, if it had one.
                    ErrorKind::Capacity | ErrorKind::Configuration => break,
                    _ => return Err(error),
                },
            };
            match self.release_host(&host_id).await? {
                Release::Wait(pending) => return Ok(Some(*pending)),
                // That host belonged to an earlier machine of this name.
                Release::AlreadyGone if !self.has_uid() => continue,
                Release::AlreadyGone | Release::Done => break,
            }
        }
        Ok(None)
    }

    /// Returns the zone of the machine's subnet, or the spec's zone if no subnet is found.
    async fn allocation_zone(&self) -> Result<Option<String>, Error> {
        match self.find_subnet(&mut Vec::new()).await {
            Ok(subnet) => Ok(Some(subnet.zone)),
            Err(error) if error.kind() == ErrorKind::Configuration => {
                Ok(lookups::zone(&self.config).map(str::to_owned))
            }
            Err(error) => Err(error),
        }
    }
}

/// Explains that the allocation cannot be repeated, because the spec has changed since.
fn host_settings_changed(mismatch: Error) -> Error {
    let message = "a dedicated host was requested for this machine with another type, zone or \
                   tags, and may still be billed; restore those, or allow ec2:DescribeHosts, or \
                   release the host yourself and remove placement.host from the spec";
    Error::new(ErrorKind::Configuration, message)
        .with_code(PARAMETER_MISMATCH)
        .with_source(mismatch)
}
