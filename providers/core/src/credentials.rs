//! Holds the contents of an object's credentials Secret.

use std::collections::BTreeMap;
use std::fmt;

use machine_api_support::text::quote;
use machine_api_types::Platform;

use crate::error::{Error, ErrorKind};

/// Holds the data of a credentials Secret, and the cloud that an object uses it for.
///
/// Objects whose credentials are equal can share a provider. `Debug` does not show the data.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Credentials {
    /// The object's platform, if it is one that this crate knows.
    pub platform: Option<Platform>,
    /// The `kind` of a Machine's provider spec, if that is not one of AWS, OpenStack or IBM Cloud.
    pub provider_kind: Option<String>,
    /// The name of the entry in `clouds.yaml`. Of our providers, only OpenStack uses it.
    pub cloud: Option<String>,
    /// The name of the region. Of our providers, only OpenStack uses it.
    pub region: Option<String>,
    /// The name of the Secret, if the object names one.
    pub secret_name: Option<String>,
    data: BTreeMap<String, Vec<u8>>,
}

impl Credentials {
    /// Adds one key of the Secret, with its value.
    #[must_use]
    pub fn with_data(mut self, key: impl Into<String>, value: impl Into<Vec<u8>>) -> Self {
        self.data.insert(key.into(), value.into());
        self
    }

    /// Returns the secret text under `key`, without the line break that ends a file.
    ///
    /// # Errors
    ///
    /// Fails if the key is missing, or if its value is empty or is not UTF-8.
    pub fn text(&self, key: &str) -> Result<&str, Error> {
        if let Some(bytes) = self.data.get(key)
            && let Ok(text) = str::from_utf8(bytes)
            && !text.trim_end().is_empty()
        {
            return Ok(text.trim_end());
        }
        let message = match &self.secret_name {
            Some(name) => format!("the Secret {} has no text under {key}; add it", quote(name)),
            None => {
                format!("the object has no credentials Secret; set one that has the key `{key}`")
            }
        };
        Err(Error::new(ErrorKind::Unauthorized, message))
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { platform, provider_kind, cloud, region, secret_name, data: _ } = self;
        f.debug_struct("Credentials")
            .field("platform", platform)
            .field("provider_kind", provider_kind)
            .field("cloud", cloud)
            .field("region", region)
            .field("secret_name", secret_name)
            .finish_non_exhaustive()
    }
}
