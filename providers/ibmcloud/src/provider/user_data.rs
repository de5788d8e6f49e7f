//! What an instance boots with: its user data, or a pointer to it.

use machine_api_provider::{Error, UserData};
use machine_api_support::text::quote;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use super::{resolve, storage};
use crate::client::Session;
use crate::client::storage::Bucket;
use crate::in_spec;
use crate::machine::Blueprint;

const MAX_BYTES: usize = 64 << 10;

pub(super) struct BootConfig<'a>(&'a str);

impl<'a> BootConfig<'a> {
    pub(super) fn new(data: &'a UserData, may_point: bool) -> Result<Self, Error> {
        let refused = |why: &str| in_spec(&["userDataSecret"], format!("the user data {why}"));
        let text = str::from_utf8(data.expose()).map_err(|_| {
            refused("is not UTF-8, and IBM Cloud takes text alone; do not compress it")
        })?;
        if text.len() <= MAX_BYTES {
            return Ok(Self(text));
        }
        let is_ignition =
            serde_json::from_str::<Value>(text).is_ok_and(|json| json["ignition"].is_object());
        let advice = match (is_ignition, may_point) {
            (true, true) => return Ok(Self(text)),
            (true, false) => {
                "shorten it, or have a pointer Ignition config fetch it from Object Storage (`with_pointer_ignition`, or --pointer-ignition)"
            }
            (false, _) => {
                "shorten it, as only an Ignition config can be fetched from Object Storage"
            }
        };
        Err(refused(&format!(
            "has {} bytes, and IBM Cloud takes {MAX_BYTES}; {advice}",
            text.len()
        )))
    }

    /// Whether the instance boots with a pointer, and the config itself goes into Object Storage.
    pub(super) fn needs_pointer(&self) -> bool {
        self.0.len() > MAX_BYTES
    }

    /// The instance's `user_data`, or else the reason to wait.
    pub(super) async fn deliver(
        self,
        session: &Session<'_>,
        blueprint: &Blueprint<'_>,
        group: &str,
    ) -> Result<Result<String, String>, Error> {
        if !self.needs_pointer() {
            return Ok(Ok(self.0.to_owned()));
        }
        let (bucket, key) = place(session, blueprint);
        if let Err(reason) = storage::ensure_bucket(&bucket, blueprint.names, group).await? {
            return Ok(Err(reason));
        }
        bucket.put(&key, self.0.as_bytes()).await?;
        let source = json!({
            "source": bucket.url_from_vpc(&key)?.as_str(),
            "httpHeaders": [{"name": "Authorization", "value": format!("Bearer {}", session.new_token().await?.expose())}],
            "verification": {"hash": format!("sha512-{}", hex::encode(Sha512::digest(self.0)))},
        });
        Ok(Ok(json!({"ignition": {"version": "3.2.0", "config": {"replace": source}}}).to_string()))
    }
}

/// Deletes the machine's config from Object Storage. The bucket is the cluster's, and stays.
pub(super) async fn remove(session: &Session<'_>, blueprint: &Blueprint<'_>) -> Result<(), Error> {
    let (bucket, key) = place(session, blueprint);
    let left = format!(
        "the Ignition config {} in the bucket {} may be left",
        quote(&key),
        quote(&bucket.name)
    );
    if is_ours(&bucket, blueprint).await.map_err(|error| error.with_context(&left))? {
        bucket.delete_object(&key).await.map_err(|failure| failure.error.with_context(&left))?;
    }
    Ok(())
}

/// Whether the machine has a config in Object Storage.
pub(super) async fn is_stored(
    session: &Session<'_>,
    blueprint: &Blueprint<'_>,
) -> Result<bool, Error> {
    let (bucket, key) = place(session, blueprint);
    Ok(is_ours(&bucket, blueprint).await? && bucket.has(&key).await?)
}

async fn is_ours(bucket: &Bucket<'_>, blueprint: &Blueprint<'_>) -> Result<bool, Error> {
    match resolve::group(bucket.session, blueprint.group()).await? {
        Some(group) => storage::has_bucket(bucket, blueprint.names, &group.id).await,
        None => Ok(false),
    }
}

fn place<'a>(session: &'a Session<'a>, blueprint: &Blueprint<'_>) -> (Bucket<'a>, String) {
    (Bucket { session, name: blueprint.names.ignition_bucket() }, format!("{}.ign", blueprint.name))
}
