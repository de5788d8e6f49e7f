//! Attaches a Machine's tags to its instance.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use serde::Deserialize;

use super::scope::MachineScope;
use crate::client::failure::Failure;
use crate::machine::{InstanceTags, attach_tags};
use crate::operations as op;
use crate::resource::{Instance, Reference, Resource};

/// Holds the reply to `attach_tag`, which has a status of success even if a resource failed.
#[derive(Deserialize)]
struct AttachReply {
    results: Vec<AttachResult>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AttachResult {
    is_error: bool,
    message: String,
}

impl MachineScope<'_> {
    /// Attaches the tags that the instance lacks, and returns warnings.
    ///
    /// A lasting refusal is only a warning. Upstream's credentials may not be allowed to tag, and
    /// ownership does not depend on tags.
    pub(super) async fn ensure_tags(
        &self,
        instance: &Resource<Instance>,
    ) -> Result<Vec<String>, Error> {
        let InstanceTags { tags, mut warnings } = self.config.tags();
        if let Err(error) = self.attach_missing_tags(tags, &instance.crn).await {
            if error.is_retryable() {
                return Err(error);
            }
            warnings.push(format!("{} is not tagged: {error}", quote(&instance.name)));
        }
        Ok(warnings)
    }

    async fn attach_missing_tags(&self, mut tags: Vec<String>, crn: &str) -> Result<(), Error> {
        let list = op::LIST_TAGS.with("attached_to", crn).with("tag_type", "user");
        let attached: Vec<Reference> = self.session.list_items(list).await?;
        tags.retain(|tag| !attached.iter().any(|other| other.name == *tag));
        if tags.is_empty() {
            return Ok(());
        }

        let call = attach_tags(&tags, crn);
        let reply: AttachReply = self.session.fetch(&call).await.map_err(Failure::into_error)?;
        if let Some(result) = reply.results.iter().find(|result| result.is_error) {
            let reason = self.session.redact(&result.message).await?;
            let message = format!("attach_tag failed: {reason}; check the access to tags");
            return Err(Error::new(ErrorKind::Configuration, message));
        }
        Ok(())
    }
}
