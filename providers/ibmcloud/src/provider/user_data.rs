//! Prepares the user data that an instance boots with.
//!
//! IBM Cloud takes 64 KiB. A larger Ignition config can go into Object Storage, and the instance
//! then boots with a small "pointer" config that fetches it.

use machine_api_provider::{Error, UserData};
use machine_api_support::text::quote;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use super::progress::Readiness;
use super::{lookup, storage};
use crate::client::Session;
use crate::client::storage::Bucket;
use crate::errors::spec_error;
use crate::machine::MachineConfig;

const MAX_USER_DATA_BYTES: usize = 64 << 10;

/// Holds user data that an instance can boot with, directly or through a pointer config.
pub(super) struct CheckedUserData<'a> {
    text: &'a str,
}

impl<'a> CheckedUserData<'a> {
    pub(super) fn new(data: &'a UserData, allows_pointer: bool) -> Result<Self, Error> {
        let text = str::from_utf8(data.expose()).map_err(|source| {
            user_data_error("is not UTF-8, and IBM Cloud takes text alone; do not compress it")
                .with_source(source)
        })?;
        if text.len() <= MAX_USER_DATA_BYTES {
            return Ok(Self { text });
        }
        let is_ignition =
            serde_json::from_str::<Value>(text).is_ok_and(|json| json["ignition"].is_object());
        if is_ignition && allows_pointer {
            return Ok(Self { text });
        }
        let advice = if is_ignition {
            "shorten it, or have a pointer Ignition config fetch it from Object Storage \
             (`with_pointer_ignition`, or --pointer-ignition)"
        } else {
            "shorten it, as only an Ignition config can be fetched from Object Storage"
        };
        let size = text.len();
        let problem =
            format!("has {size} bytes, and IBM Cloud takes {MAX_USER_DATA_BYTES}; {advice}");
        Err(user_data_error(&problem))
    }

    /// Returns whether the data goes into Object Storage, and the instance gets a pointer config.
    pub(super) fn needs_pointer(&self) -> bool {
        self.text.len() > MAX_USER_DATA_BYTES
    }

    /// Returns the instance's `user_data`. If that is a pointer config, the data is uploaded first.
    pub(super) async fn prepare(
        &self,
        session: &Session<'_>,
        config: &MachineConfig<'_>,
        group_id: &str,
    ) -> Result<Readiness<String>, Error> {
        if !self.needs_pointer() {
            return Ok(Readiness::Ready(self.text.to_owned()));
        }
        let bucket = ignition_bucket(session, config);
        let storage = storage::ensure_bucket(&bucket, config.names, group_id).await?;
        if let Readiness::Pending(reason) = storage {
            return Ok(Readiness::Pending(reason));
        }
        let key = object_key(config);
        bucket.put_object(&key, self.text.as_bytes()).await?;

        let url = bucket.object_url_from_vpc(&key)?;
        let authorization = format!("Bearer {}", session.new_token().await?.expose());
        let hash = format!("sha512-{}", hex::encode(Sha512::digest(self.text)));
        let replace = json!({
            "source": url.as_str(),
            "httpHeaders": [{"name": "Authorization", "value": authorization}],
            "verification": {"hash": hash},
        });
        let pointer = json!({"ignition": {"version": "3.2.0", "config": {"replace": replace}}});
        Ok(Readiness::Ready(pointer.to_string()))
    }
}

fn user_data_error(problem: &str) -> Error {
    spec_error(&["userDataSecret"], format!("the user data {problem}"))
}

/// Deletes the Machine's Ignition config from Object Storage. The cluster's bucket stays.
pub(super) async fn delete_stored(
    session: &Session<'_>,
    config: &MachineConfig<'_>,
) -> Result<(), Error> {
    let bucket = ignition_bucket(session, config);
    let key = object_key(config);
    let context = format!(
        "the Ignition config {} in the bucket {} may be left",
        quote(&key),
        quote(&bucket.name)
    );
    let is_owned = is_owned(&bucket, config).await.map_err(|error| error.with_context(&context))?;
    if is_owned && let Err(failure) = bucket.delete_object(&key).await {
        return Err(failure.into_error().with_context(&context));
    }
    Ok(())
}

/// Returns whether the Machine has an Ignition config in Object Storage.
pub(super) async fn is_stored(
    session: &Session<'_>,
    config: &MachineConfig<'_>,
) -> Result<bool, Error> {
    let bucket = ignition_bucket(session, config);
    Ok(is_owned(&bucket, config).await? && bucket.has_object(&object_key(config)).await?)
}

/// Returns whether the bucket is in the cluster's Object Storage, in the Machine's resource group.
async fn is_owned(bucket: &Bucket<'_>, config: &MachineConfig<'_>) -> Result<bool, Error> {
    match lookup::find_group(bucket.session, config.resource_group()).await? {
        Some(group) => storage::has_bucket(bucket, config.names, &group.id).await,
        None => Ok(false),
    }
}

fn ignition_bucket<'a>(session: &'a Session<'a>, config: &MachineConfig<'_>) -> Bucket<'a> {
    Bucket { session, name: config.names.ignition_bucket() }
}

fn object_key(config: &MachineConfig<'_>) -> String {
    format!("{}.ign", config.name)
}
