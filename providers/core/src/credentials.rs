//! The Secret with which an object's cloud is reached.

use std::collections::BTreeMap;
use std::fmt;

use machine_api_support::text::quote;
use machine_api_types::Platform;

use crate::{Error, ErrorKind};

/// A Secret's data, and what an object says of its cloud. Objects whose credentials are equal can
/// share a provider. `Debug` shows no data.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Credentials {
    /// The object's platform, if it is one that we know.
    pub platform: Option<Platform>,
    /// On OpenStack, the entry of `clouds.yaml`.
    pub cloud: Option<String>,
    /// On OpenStack, the region.
    pub region: Option<String>,
    /// The name of the Secret, if the object names one.
    pub secret_name: Option<String>,
    data: BTreeMap<String, Vec<u8>>,
}

impl Credentials {
    /// Adds a key of the Secret.
    #[must_use]
    pub fn with_data(mut self, key: impl Into<String>, value: impl Into<Vec<u8>>) -> Self {
        self.data.insert(key.into(), value.into());
        self
    }

    /// The secret text under `key`, without the line break that ends a file.
    ///
    /// # Errors
    ///
    /// When the key is missing, empty or not text.
    pub fn text(&self, key: &str) -> Result<&str, Error> {
        let text =
            self.data.get(key).and_then(|bytes| str::from_utf8(bytes).ok()).map(str::trim_end);
        text.filter(|text| !text.is_empty()).ok_or_else(|| {
            let message = match &self.secret_name {
                Some(name) => format!("the Secret {} has no text under {key}; add it", quote(name)),
                None => {
                    format!(
                        "the object has no credentials Secret; set one that has the key `{key}`"
                    )
                }
            };
            Error::new(ErrorKind::Unauthorized, message)
        })
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { platform, cloud, region, secret_name, data: _ } = self;
        let mut shown = f.debug_struct("Credentials");
        shown.field("platform", platform).field("cloud", cloud).field("region", region);
        shown.field("secret_name", secret_name).finish_non_exhaustive()
    }
}
