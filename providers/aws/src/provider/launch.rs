//! Launches the instance, at most once.

use aws_sdk_ec2::types::Instance;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::{Error, Progress, UserData};

use super::failure::{CallResult, SdkResult, incomplete};
use super::find::{has_ended, id, next_generation, state};
use super::hosts::{HostStep, Release};
use super::lifecycle::summary;
use super::spent_tokens::{MAX_SPENT_TOKENS, MISMATCH};
use super::unlisted_hosts::HOST_IS_GONE;
use super::{POLL, Scope, to_sdk};
use crate::misconfigured;
use crate::owner::{ALLOCATED_HOST_KEY, Tokens};
use crate::plan::launch::{run_instances, tag_warnings};
use crate::plan::lookups::Found;
use crate::plan::requests::{Filter, Tag};

/// EC2's limit, before base64.
const MAX_USER_DATA_BYTES: usize = 16 << 10;

const OPERATION: &str = "ec2:RunInstances";
const TERMINATED: &str = "IdempotentInstanceTerminated";

impl Scope<'_> {
    /// `earlier` has the terminated instances of machines with the same name.
    pub(super) async fn launch(
        &self,
        user_data: Option<&UserData>,
        earlier: &[Instance],
    ) -> Result<Progress, Error> {
        let user_data = user_data.map(encode).transpose()?.filter(|encoded| !encoded.is_empty());
        let (mut found, mut warnings) = self.resolve().await?;
        warnings.extend(tag_warnings(&self.config, self.owner, self.facts));
        let used = earlier.iter().map(Instance::client_token);
        let first = next_generation(&self.tokens(Tokens::INSTANCE), used);

        let mut is_host_unlisted = false;
        match self.ensure_host(&found).await? {
            HostStep::NotNeeded => {}
            HostStep::Wait(progress) => return Ok(*progress),
            HostStep::Use(id) => found.allocated_host_id = Some(id),
            HostStep::Unlisted => is_host_unlisted = true,
        }
        for generation in first..first + MAX_SPENT_TOKENS {
            let outcome = if is_host_unlisted {
                self.run_on_unlisted_host(&mut found, generation, &user_data, &warnings).await?
            } else {
                self.run_instance(&found, generation, &user_data, &warnings).await?
            };
            if let Some(progress) = outcome {
                return Ok(progress);
            }
        }
        Err(self.out_of_tokens())
    }

    /// Like `run_instance`, on the host that this generation's client token gives.
    async fn run_on_unlisted_host(
        &self,
        found: &mut Found,
        generation: u64,
        user_data: &Option<String>,
        warnings: &[String],
    ) -> Result<Option<Progress>, Error> {
        let host = self.unlisted_host(found, generation).await?;
        found.allocated_host_id = Some(host.clone());
        let outcome = self.run_instance(found, generation, user_data, warnings).await;
        let billed = format!("the dedicated host {host} is billed until the machine is deleted");
        let outcome = outcome.map_err(|error| error.with_context(&billed));
        if self.has_uid() {
            return outcome;
        }
        if let Some(progress) = outcome.unless(HOST_IS_GONE)?.flatten() {
            return Ok(Some(progress));
        }
        // The next generation has another host, and a deletion would not find both.
        Ok(match self.release_host(&host).await? {
            Release::Wait(progress) => Some(*progress),
            Release::Done | Release::AlreadyGone => None,
        })
    }

    /// Launches with the client token of this generation. Returns nothing if that token is spent.
    async fn run_instance(
        &self,
        found: &Found,
        generation: u64,
        user_data: &Option<String>,
        warnings: &[String],
    ) -> Result<Option<Progress>, Error> {
        let token = self.tokens(Tokens::INSTANCE).generation(generation);
        let request = run_instances(&self.config, self.owner, self.facts, found, token.clone());
        let call = to_sdk::run_instances(&self.clients.ec2, request);
        let reply = call.set_user_data(user_data.clone()).send().await.during(OPERATION);
        let is_spent = self.is_spent(&token, &reply);
        // The search by tags misses an instance whose tags were changed.
        if matches!(&reply, Err(error) if error.code() == Some(MISMATCH))
            && let Some(instance) = self.launched_with(&token).await?
        {
            return Ok(self.after_launch(&instance, None, warnings));
        }
        if is_spent {
            return Ok(None);
        }
        let reply = reply.map_err(|error| self.explain_mismatch(error, "instance"));
        let Some(reply) = reply.unless(&[TERMINATED])? else {
            let reason = "its instance was launched, and has been terminated";
            return Ok(self.has_uid().then(|| Progress::lost(reason, None)));
        };
        let mut instances = reply.instances.into_iter().flatten();
        let instance = instances
            .find(|instance| !id(instance).is_empty())
            .ok_or_else(|| incomplete(OPERATION, "instance"))?;
        Ok(self.after_launch(&instance, found.allocated_host_id.as_deref(), warnings))
    }

    /// The instance that has this client token. One that has not ended comes first.
    async fn launched_with(&self, token: &str) -> Result<Option<Instance>, Error> {
        let mut found =
            self.clients.instances(Vec::new(), vec![Filter::exact("client-token", token)]).await?;
        found.retain(|instance| instance.client_token() == Some(token));
        Ok(found.into_iter().min_by_key(has_ended))
    }

    /// Returns nothing if the instance is that of an earlier life.
    fn after_launch(
        &self,
        instance: &Instance,
        allocated_host: Option<&str>,
        warnings: &[String],
    ) -> Option<Progress> {
        if has_ended(instance) {
            return self.has_uid().then(|| self.lost(instance, &[]));
        }
        let mut instance = instance.clone();
        if let Some(host) = allocated_host {
            // The status must record the host, even if the reply lacks the tag that names it.
            instance.tags.get_or_insert_default().push(Tag::new(ALLOCATED_HOST_KEY, host).into());
        }
        let mut observed = self.observed(&instance, &state(&instance), &[]);
        observed.warnings = warnings.to_vec();
        Some(Progress::pending(POLL, summary(&observed), Some(observed)))
    }
}

fn encode(user_data: &UserData) -> Result<String, Error> {
    let bytes = user_data.expose();
    if bytes.len() > MAX_USER_DATA_BYTES {
        let message = format!(
            "holds {} bytes, and EC2 takes at most {MAX_USER_DATA_BYTES}; use a short config that \
             fetches the rest",
            bytes.len()
        );
        return Err(misconfigured(&["userDataSecret"], message));
    }
    Ok(BASE64_STANDARD.encode(bytes))
}
