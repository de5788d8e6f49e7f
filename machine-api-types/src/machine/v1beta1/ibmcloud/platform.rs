//! Implements `PlatformConfig` for the IBM Cloud provider spec, to reach its region, zone and
//! Secrets.

use machine_api_support::text::non_empty;

use super::spec::IbmCloudMachineProviderSpec;
use super::status::IbmCloudMachineProviderStatus;
use crate::machine::v1beta1::{PlatformConfig, is_named_for_zone, rename_for_zone};
use crate::{Platform, SecretName};

impl PlatformConfig for IbmCloudMachineProviderSpec {
    const PLATFORM: Platform = Platform::IbmCloud;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("ibmcloudproviderconfig.openshift.io");
    type Status = IbmCloudMachineProviderStatus;

    fn region(&self) -> Option<&str> {
        non_empty(&self.region)
    }

    fn zone(&self) -> Option<&str> {
        non_empty(&self.zone)
    }

    /// Sets the zone, and renames the subnet and the dedicated host if their names end in the old
    /// zone, as the names from the installer do.
    fn set_zone(&mut self, zone: &str) {
        if let Some(old_zone) = self.zone().map(str::to_owned) {
            let interface = self.primary_network_interface.as_mut();
            if let Some(subnet) = interface.and_then(|interface| interface.subnet.as_mut()) {
                rename_for_zone(subnet, &old_zone, zone);
            }
            if let Some(host) = &mut self.dedicated_host {
                rename_for_zone(host, &old_zone, zone);
            }
        }
        self.zone = Some(zone.to_owned());
    }

    fn field_tied_to_zone(&self) -> Option<&'static str> {
        // `set_zone` can rename only a name that ends in the current zone.
        let cannot_be_renamed =
            |name: &str| !self.zone().is_some_and(|zone| is_named_for_zone(name, zone));
        let interface = self.primary_network_interface.as_ref();
        if interface
            .and_then(|interface| non_empty(&interface.subnet))
            .is_some_and(cannot_be_renamed)
        {
            Some("primaryNetworkInterface.subnet")
        } else if non_empty(&self.dedicated_host).is_some_and(cannot_be_renamed) {
            Some("dedicatedHost")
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
