//! Launches a machine's instance, at most once.
//!
//! Each launch has a client token, so EC2 answers a repeated launch with the same instance. If the
//! token is spent, or belongs to an earlier machine of the same name, the next generation is tried.

use aws_sdk_ec2::types::Instance;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::{Error, Progress, UserData};

use super::errors::{CallResult, SdkResult, incomplete_reply};
use super::hosts::{HostChoice, Release};
use super::instance::{has_ended, id, state};
use super::scope::MachineScope;
use super::spent_tokens::{MAX_SPENT_TOKENS, is_mismatch};
use super::status::summary;
use super::timing::POLL_INTERVAL;
use super::to_sdk;
use crate::owner::{ALLOCATED_HOST_KEY, ClientTokens};
use crate::plan::launch::{run_instances, tag_warnings};
use crate::plan::lookups::Resolved;
use crate::requests::{Filter, Tag};
use crate::spec::misconfigured;

/// The most user data that EC2 takes, before base64.
const MAX_USER_DATA_BYTES: usize = 16 << 10;

const RUN_INSTANCES: &str = "ec2:RunInstances";

/// The error codes with which EC2 refuses a launch on a host that has been released.
const HOST_IS_GONE: &[&str] = &["InvalidHostID.NotFound", "InvalidHostId", "InvalidHostState"];

/// Holds what goes into a launch, besides the spec and the client token.
struct LaunchInput {
    resolved: Resolved,
    /// The user data in base64.
    user_data: Option<String>,
    /// The warnings to report with the new instance.
    warnings: Vec<String>,
}

/// Says how a launch with one client token ended.
#[expect(clippy::large_enum_variant, reason = "it is matched at once, and never stored")]
enum Attempt {
    /// `ensure` returns this result.
    Finished(Progress),
    /// The token cannot give this machine an instance.
    TryNextToken,
}

impl MachineScope<'_> {
    /// Launches the instance. `earlier` has the terminated instances of machines of the same name.
    pub(super) async fn launch(
        &self,
        user_data: Option<&UserData>,
        earlier: &[Instance],
    ) -> Result<Progress, Error> {
        let user_data = encode_user_data(user_data)?;
        let mut warnings = Vec::new();
        let resolved = self.resolve(&mut warnings).await?;
        warnings.extend(tag_warnings(&self.config, self.owner, self.facts));
        let mut input = LaunchInput { resolved, user_data, warnings };

        let mut is_host_unlisted = false;
        match self.ensure_host(&input.resolved).await? {
            HostChoice::NotNeeded => {}
            HostChoice::Wait(pending) => return Ok(*pending),
            HostChoice::Use(host_id) => input.resolved.allocated_host_id = Some(host_id),
            HostChoice::Unlisted => is_host_unlisted = true,
        }

        let used_tokens = earlier.iter().map(Instance::client_token);
        let first = self.tokens(ClientTokens::INSTANCE).next_generation(used_tokens);
        for generation in first..first + MAX_SPENT_TOKENS {
            let attempt = if is_host_unlisted {
                self.run_on_unlisted_host(&mut input, generation).await?
            } else {
                self.run_instance(&input, generation).await?
            };
            if let Attempt::Finished(progress) = attempt {
                return Ok(progress);
            }
        }
        Err(self.out_of_tokens())
    }

    /// Gets the dedicated host of this generation by its client token, and launches on that host.
    async fn run_on_unlisted_host(
        &self,
        input: &mut LaunchInput,
        generation: u64,
    ) -> Result<Attempt, Error> {
        let host = self.unlisted_host(&input.resolved, generation).await?;
        input.resolved.allocated_host_id = Some(host.clone());
        let billed = format!("the dedicated host {host} is billed until the machine is deleted");
        let attempt = self.run_instance(input, generation).await;
        let attempt = attempt.map_err(|error| error.with_context(&billed));
        // A machine with a UID has one host for all generations.
        if self.has_uid() {
            return attempt;
        }
        if let Some(Attempt::Finished(progress)) = attempt.ignore_codes(HOST_IS_GONE)? {
            return Ok(Attempt::Finished(progress));
        }
        // The next generation has another host, and a deletion would not find both.
        match self.release_host(&host).await? {
            Release::Wait(pending) => Ok(Attempt::Finished(*pending)),
            Release::Done | Release::AlreadyGone => Ok(Attempt::TryNextToken),
        }
    }

    /// Calls `RunInstances` with the client token of this generation.
    async fn run_instance(&self, input: &LaunchInput, generation: u64) -> Result<Attempt, Error> {
        let LaunchInput { resolved, user_data, warnings } = input;
        let token = self.tokens(ClientTokens::INSTANCE).generation(generation);
        let request = run_instances(&self.config, self.owner, self.facts, resolved, token.clone());
        let call = to_sdk::run_instances(&self.clients.ec2, request);
        let reply = call.set_user_data(user_data.clone()).send().await.for_action(RUN_INSTANCES);

        let is_spent = self.is_spent(&token, &reply);
        // The search by tags misses an instance whose tags were changed, so search by token too.
        if reply.as_ref().is_err_and(is_mismatch)
            && let Some(instance) = self.find_by_token(&token).await?
        {
            return Ok(self.after_launch(instance, None, warnings));
        }
        if is_spent {
            return Ok(Attempt::TryNextToken);
        }

        let reply = reply.map_err(|error| self.explain_mismatch(error, "instance"));
        let Some(reply) = reply.ignore_codes(&["IdempotentInstanceTerminated"])? else {
            let reason = "its instance was launched, and has been terminated";
            return Ok(self.after_termination(Progress::lost(reason, None)));
        };
        let mut instances = reply.instances.into_iter().flatten();
        let Some(instance) = instances.find(|instance| !id(instance).is_empty()) else {
            return Err(incomplete_reply(RUN_INSTANCES, "instance"));
        };
        Ok(self.after_launch(instance, resolved.allocated_host_id.as_deref(), warnings))
    }

    /// Finds the instance that has this client token. Of several, it prefers a live one.
    async fn find_by_token(&self, token: &str) -> Result<Option<Instance>, Error> {
        let filters = vec![Filter::exact("client-token", token)];
        let mut instances = self.clients.find_instances(filters).await?;
        instances.retain(|instance| instance.client_token() == Some(token));
        Ok(instances.into_iter().min_by_key(has_ended))
    }

    /// Reports on the instance that a client token led to.
    fn after_launch(
        &self,
        mut instance: Instance,
        allocated_host: Option<&str>,
        warnings: &[String],
    ) -> Attempt {
        if has_ended(&instance) {
            return self.after_termination(self.lost(&instance, &[]));
        }
        if let Some(host) = allocated_host {
            // The status must record the host, even if the reply lacks the tag that names it.
            instance.tags.get_or_insert_default().push(Tag::new(ALLOCATED_HOST_KEY, host).into());
        }
        let mut observed = self.observed(&instance, &state(&instance), &[]);
        observed.warnings = warnings.to_vec();
        Attempt::Finished(Progress::pending(POLL_INTERVAL, summary(&observed), Some(observed)))
    }

    /// Decides what it means that a token's instance has ended.
    ///
    /// With a UID, that was this machine's instance, so the machine is `lost`. Without one, it
    /// belonged to an earlier machine of the same name.
    fn after_termination(&self, lost: Progress) -> Attempt {
        if self.has_uid() { Attempt::Finished(lost) } else { Attempt::TryNextToken }
    }
}

/// Returns the user data in base64, or `None` if it is missing or empty.
fn encode_user_data(user_data: Option<&UserData>) -> Result<Option<String>, Error> {
    let Some(user_data) = user_data else { return Ok(None) };
    let bytes = user_data.expose();
    if bytes.is_empty() {
        return Ok(None);
    }
    if bytes.len() > MAX_USER_DATA_BYTES {
        let message = format!(
            "holds {} bytes, and EC2 takes at most {MAX_USER_DATA_BYTES}; use a short config that \
             fetches the rest",
            bytes.len()
        );
        return Err(misconfigured(&["userDataSecret"], message));
    }
    Ok(Some(BASE64_STANDARD.encode(bytes)))
}
