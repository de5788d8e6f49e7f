//! Launches the instance, at most once.

use aws_sdk_ec2::types::Instance;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use machine_api_provider::{Error, ErrorKind, Progress, UserData};

use super::failure::{CallResult, SdkResult, incomplete};
use super::find::{has_ended, id, next_generation, state};
use super::lifecycle::summary;
use super::{POLL, Scope, to_sdk};
use crate::misconfigured;
use crate::owner::Tokens;
use crate::plan::launch::run_instances;
use crate::plan::requests::RunInstances;

/// EC2's limit, before base64.
const MAX_USER_DATA_BYTES: usize = 16 << 10;

/// How many tokens of earlier lives, whose instances EC2 no longer lists, one call steps over.
const MAX_SPENT_TOKENS: u64 = 32;

const OPERATION: &str = "ec2:RunInstances";
const USE_A_UID: &str = "set metadata.uid to any new value";

impl Scope<'_> {
    /// `earlier` has the terminated instances of machines with the same name.
    pub(super) async fn launch(
        &self,
        user_data: Option<&UserData>,
        earlier: &[Instance],
    ) -> Result<Progress, Error> {
        let user_data = user_data.map(encode).transpose()?.filter(|encoded| !encoded.is_empty());
        let (mut found, warnings) = self.resolve().await?;
        found.allocated_host_id = self.ensure_host(&found).await?;

        let tokens = self.tokens(Tokens::INSTANCE);
        let first = next_generation(&tokens, earlier.iter().map(Instance::client_token));
        for generation in first..first + MAX_SPENT_TOKENS {
            let request =
                run_instances(&self.config, self.owner, &found, tokens.generation(generation));
            match self.send(request, user_data.clone()).await? {
                Some(instance) if !has_ended(&instance) => {
                    let mut observed = self.observed(&instance, &state(&instance), &[]);
                    observed.warnings = warnings;
                    return Ok(Progress::pending(POLL, summary(&observed), Some(observed)));
                }
                Some(instance) if self.has_uid() => return Ok(self.lost(&instance, &[])),
                None if self.has_uid() => {
                    return Ok(Progress::lost(
                        "its instance was launched, and has been terminated",
                        None,
                    ));
                }
                _ => {}
            }
        }
        let message = format!("a machine of this name was launched too often of late; {USE_A_UID}");
        Err(Error::new(ErrorKind::Configuration, message))
    }

    /// The instance of the request's token, new or not; none if that one is terminated.
    async fn send(
        &self,
        request: RunInstances,
        user_data: Option<String>,
    ) -> Result<Option<Instance>, Error> {
        let call = to_sdk::run_instances(&self.clients.ec2, request).set_user_data(user_data);
        let reply = call.send().await.during(OPERATION).map_err(explain_mismatch);
        let Some(reply) = reply.unless(&["IdempotentInstanceTerminated"])? else { return Ok(None) };
        let instance =
            reply.instances.into_iter().flatten().find(|instance| !id(instance).is_empty());
        instance.map(Some).ok_or_else(|| incomplete(OPERATION, "instance"))
    }
}

/// The token's instance may be too new to be listed, so another token could make a second one.
fn explain_mismatch(error: Error) -> Error {
    const CODE: &str = "IdempotentParameterMismatch";
    if error.code() != Some(CODE) {
        return error;
    }
    let message = format!(
        "this machine was already launched with other settings, and EC2 does not list that \
         instance; try again if that was moments ago, and if it has since been deleted, {USE_A_UID}"
    );
    let explained = Error::new(ErrorKind::Transient, message).with_code(CODE);
    match error.request_id() {
        Some(id) => explained.with_request_id(id),
        None => explained,
    }
    .with_source(error)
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
