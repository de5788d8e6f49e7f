//! Implements `PlatformConfig` for the bare-metal provider spec.

use super::spec::{BareMetalMachineProviderSpec, BareMetalMachineProviderStatus};
use crate::machine::v1beta1::PlatformConfig;
use crate::{Platform, SecretName};

impl PlatformConfig for BareMetalMachineProviderSpec {
    const PLATFORM: Platform = Platform::BareMetal;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("baremetal.cluster.k8s.io");
    type Status = BareMetalMachineProviderStatus;

    fn region(&self) -> Option<&str> {
        None
    }

    fn zone(&self) -> Option<&str> {
        None
    }

    /// Does nothing, since bare metal has no zones.
    fn set_zone(&mut self, _: &str) {}

    /// Returns `hostSelector`, which alone decides where a machine runs.
    fn field_tied_to_zone(&self) -> Option<&'static str> {
        Some("hostSelector")
    }

    /// Returns `None`, since each BareMetalHost has the credentials of its own BMC.
    fn credentials_secret(&self) -> Option<SecretName> {
        None
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_reference("userData", &self.user_data)
    }
}
