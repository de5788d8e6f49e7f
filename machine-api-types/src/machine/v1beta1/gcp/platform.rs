//! Implements `PlatformConfig` for the GCP provider spec, to reach its region, zone and Secrets.

use machine_api_support::text::non_empty;

use super::spec::GcpMachineProviderSpec;
use super::status::GcpMachineProviderStatus;
use crate::machine::v1beta1::PlatformConfig;
use crate::{Platform, SecretName};

impl PlatformConfig for GcpMachineProviderSpec {
    const PLATFORM: Platform = Platform::Gcp;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("gcpprovider.openshift.io");
    type Status = GcpMachineProviderStatus;

    fn region(&self) -> Option<&str> {
        non_empty(&self.region)
    }

    fn zone(&self) -> Option<&str> {
        non_empty(&self.zone)
    }

    /// Sets the zone and nothing else, since subnets and target pools span their whole region.
    fn set_zone(&mut self, zone: &str) {
        self.zone = Some(zone.to_owned());
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_local("credentialsSecret", &self.credentials_secret)
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_local("userDataSecret", &self.user_data_secret)
    }
}
