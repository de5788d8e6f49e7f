//! Implements `PlatformConfig` for the Nutanix provider spec, to reach its failure domain and
//! Secrets.

use machine_api_support::text::non_empty;

use super::config::NutanixMachineProviderConfig;
use super::disk::DataDisk;
use super::status::NutanixMachineProviderStatus;
use crate::machine::v1beta1::PlatformConfig;
use crate::{Platform, SecretName};

impl PlatformConfig for NutanixMachineProviderConfig {
    const PLATFORM: Platform = Platform::Nutanix;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("nutanixproviderconfig.openshift.io");
    type Status = NutanixMachineProviderStatus;

    /// Returns `None`. A cluster has one Prism Central, which its Infrastructure names.
    fn region(&self) -> Option<&str> {
        None
    }

    /// Returns the name of the failure domain.
    fn zone(&self) -> Option<&str> {
        non_empty(&self.failure_domain.as_ref()?.name)
    }

    /// Sets the name of the failure domain. `cluster` and `subnets` stay as they are, since the
    /// controller uses those of the failure domain in their place.
    fn set_zone(&mut self, zone: &str) {
        self.failure_domain.get_or_insert_default().name = Some(zone.to_owned());
    }

    fn field_tied_to_zone(&self) -> Option<&'static str> {
        // A storage container belongs to one Prism Element.
        let names_container = |disk: &DataDisk| {
            disk.storage_config.as_ref().is_some_and(|config| config.storage_container.is_some())
        };
        if self.data_disks.iter().flatten().any(names_container) {
            Some("dataDisks[].storageConfig.storageContainer")
        } else {
            None
        }
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_local("credentialsSecret", &self.credentials_secret)
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_local("userDataSecret", &self.user_data_secret)
    }
}
