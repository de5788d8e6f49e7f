//! Implements `PlatformConfig` for the vSphere provider spec, to reach its vCenter and Secrets.

use machine_api_support::text::non_empty;

use super::spec::VSphereMachineProviderSpec;
use super::status::VSphereMachineProviderStatus;
use crate::machine::v1beta1::PlatformConfig;
use crate::{Platform, SecretName};

impl PlatformConfig for VSphereMachineProviderSpec {
    const PLATFORM: Platform = Platform::VSphere;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("vsphereprovider.openshift.io");
    type Status = VSphereMachineProviderStatus;

    /// Returns the vCenter, `workspace.server`, which is where the VM is looked for.
    fn region(&self) -> Option<&str> {
        non_empty(&self.workspace.as_ref()?.server)
    }

    /// Returns `None`. The spec names no zone: that follows from the tags in vCenter on what its
    /// workspace names.
    fn zone(&self) -> Option<&str> {
        None
    }

    /// Changes nothing, since a workspace cannot be derived from the name of a zone.
    fn set_zone(&mut self, _: &str) {}

    fn field_tied_to_zone(&self) -> Option<&'static str> {
        Some("workspace")
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_local("credentialsSecret", &self.credentials_secret)
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_local("userDataSecret", &self.user_data_secret)
    }
}
