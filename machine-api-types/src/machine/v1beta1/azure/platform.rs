//! Implements `PlatformConfig` for the Azure provider spec, to reach its region, zone and Secrets.

use machine_api_support::text::non_empty;

use super::spec::AzureMachineProviderSpec;
use super::status::AzureMachineProviderStatus;
use crate::machine::v1beta1::PlatformConfig;
use crate::{Platform, SecretName};

impl PlatformConfig for AzureMachineProviderSpec {
    const PLATFORM: Platform = Platform::Azure;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("azureproviderconfig.openshift.io");
    type Status = AzureMachineProviderStatus;

    fn region(&self) -> Option<&str> {
        non_empty(&self.location)
    }

    fn zone(&self) -> Option<&str> {
        non_empty(&self.zone)
    }

    /// Sets the zone, such as `2`. A subnet spans all zones, so it stays.
    fn set_zone(&mut self, zone: &str) {
        self.zone = Some(zone.to_owned());
    }

    /// Returns `availabilitySet` if that is set, since a VM in such a set cannot have a zone.
    fn field_tied_to_zone(&self) -> Option<&'static str> {
        non_empty(&self.availability_set).map(|_| "availabilitySet")
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_reference("credentialsSecret", &self.credentials_secret)
    }

    /// Returns the Secret without its namespace, since the provider always looks in the machine's.
    fn user_data_secret(&self) -> Option<SecretName> {
        let name = non_empty(&self.user_data_secret.as_ref()?.name)?;
        Some(SecretName::new("userDataSecret", name))
    }
}
