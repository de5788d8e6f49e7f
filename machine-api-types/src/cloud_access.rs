//! Holds what an object says of the cloud that it runs in, and of the Secrets that it needs there.

use crate::machine::v1beta1::PlatformConfig;
use crate::{PathStep, Platform, SecretName};

/// What an object says of its cloud and its Secrets. An empty string counts as unset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CloudAccess {
    /// The platform. It is unset for a provider spec of a kind that we do not type.
    pub platform: Option<Platform>,
    /// The name of the entry in `clouds.yaml`, on OpenStack.
    pub cloud: Option<String>,
    /// The region.
    pub region: Option<String>,
    /// The Secret that a controller logs in to the cloud with.
    pub credentials_secret: Option<SecretName>,
    /// The Secret that a machine boots with.
    pub user_data_secret: Option<SecretName>,
}

impl CloudAccess {
    /// Returns what a provider spec says. The paths of its Secrets start at that spec.
    pub fn of<P: PlatformConfig>(config: &P) -> Self {
        Self {
            platform: Some(P::PLATFORM),
            cloud: config.cloud().map(str::to_owned),
            region: config.region().map(str::to_owned),
            credentials_secret: config.credentials_secret(),
            user_data_secret: config.user_data_secret(),
        }
    }

    /// Returns a value that states only the platform.
    pub(crate) fn on(platform: Platform) -> Self {
        Self { platform: Some(platform), ..Self::default() }
    }

    /// Puts the field names `parent` in front of the path of each Secret.
    pub(crate) fn under(mut self, parent: &[&str]) -> Self {
        if let Some(secret) = &mut self.credentials_secret {
            prefix_path(secret, parent);
        }
        if let Some(secret) = &mut self.user_data_secret {
            prefix_path(secret, parent);
        }
        self
    }
}

fn prefix_path(secret: &mut SecretName, parent: &[&str]) {
    let parent_steps = parent.iter().map(|name| PathStep::from(*name));
    let own_steps = secret.field.steps().iter().cloned();
    secret.field = parent_steps.chain(own_steps).collect();
}
