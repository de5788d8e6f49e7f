//! Implements `PlatformConfig` for the PowerVS provider spec.

use super::config::PowerVsMachineProviderConfig;
use super::status::PowerVsMachineProviderStatus;
use crate::machine::v1beta1::PlatformConfig;
use crate::{Platform, SecretName};

impl PlatformConfig for PowerVsMachineProviderConfig {
    const PLATFORM: Platform = Platform::PowerVs;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("powervsproviderconfig.openshift.io");
    type Status = PowerVsMachineProviderStatus;

    /// Returns `None`, since the spec names only a workspace, and not where that is.
    fn region(&self) -> Option<&str> {
        None
    }

    fn zone(&self) -> Option<&str> {
        None
    }

    /// Does nothing, since the workspace decides the zone.
    fn set_zone(&mut self, _: &str) {}

    /// Returns `serviceInstance`, since a workspace lies in one zone.
    fn field_tied_to_zone(&self) -> Option<&'static str> {
        Some("serviceInstance")
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_local("credentialsSecret", &self.credentials_secret)
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_local("userDataSecret", &self.user_data_secret)
    }
}
