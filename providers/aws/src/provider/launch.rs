//! Launches the instance, at most once.

use aws_sdk_ec2::types::{Instance, Placement};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::{Error, Progress, UserData};

use super::failure::{CallResult, SdkResult, incomplete};
use super::find::{has_ended, id, next_generation, state};
use super::hosts::HostStep;
use super::lifecycle::summary;
use super::spent_tokens::MAX_SPENT_TOKENS;
use super::{POLL, Scope, to_sdk};
use crate::misconfigured;
use crate::owner::Tokens;
use crate::plan::launch::{run_instances, tag_warnings};
use crate::plan::lookups::Found;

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

        let mut if_it_fails = None;
        match self.ensure_host(&found, first).await? {
            HostStep::NotNeeded => {}
            HostStep::Wait(progress) => return Ok(*progress),
            HostStep::Use(id) => found.allocated_host_id = Some(id),
            HostStep::UseUnlisted(id) => {
                if_it_fails = Some(format!(
                    "the dedicated host {id} is billed, and without ec2:DescribeHosts a deletion \
                     finds it only once the launch has succeeded"
                ));
                found.allocated_host_id = Some(id);
            }
        }
        match (self.run_instance(&found, first, user_data, warnings).await, if_it_fails) {
            (Err(error), Some(context)) => Err(error.with_context(&context)),
            (result, _) => result,
        }
    }

    /// Launches with the first client token, from generation `first` on, that is not spent.
    async fn run_instance(
        &self,
        found: &Found,
        first: u64,
        user_data: Option<String>,
        warnings: Vec<String>,
    ) -> Result<Progress, Error> {
        let tokens = self.tokens(Tokens::INSTANCE);
        for generation in first..first + MAX_SPENT_TOKENS {
            let token = tokens.generation(generation);
            let request = run_instances(&self.config, self.owner, self.facts, found, token.clone());
            let call = to_sdk::run_instances(&self.clients.ec2, request);
            let reply = call.set_user_data(user_data.clone()).send().await.during(OPERATION);
            if self.is_spent(&token, &reply) {
                continue;
            }
            let reply = reply.map_err(|error| self.explain_mismatch(error, "instance"));
            let Some(reply) = reply.unless(&[TERMINATED])? else {
                if self.has_uid() {
                    let reason = "its instance was launched, and has been terminated";
                    return Ok(Progress::lost(reason, None));
                }
                continue;
            };
            let mut instances = reply.instances.into_iter().flatten();
            let mut instance = instances
                .find(|instance| !id(instance).is_empty())
                .ok_or_else(|| incomplete(OPERATION, "instance"))?;
            if let Some(host) = &found.allocated_host_id {
                // The status must record the host, even if the reply does not name it yet.
                let placement = instance.placement.get_or_insert(Placement::builder().build());
                placement.host_id = Some(host.clone());
            }
            if !has_ended(&instance) {
                let mut observed = self.observed(&instance, &state(&instance), &[]);
                observed.warnings = warnings;
                return Ok(Progress::pending(POLL, summary(&observed), Some(observed)));
            }
            if self.has_uid() {
                return Ok(self.lost(&instance, &[]));
            }
        }
        Err(self.out_of_tokens())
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
