//! Where an AWS provider spec keeps its region, zone and Secrets.

use super::{AwsMachineProviderConfig, AwsMachineProviderStatus};
use crate::machine::v1beta1::{PlatformConfig, rename_for_zone};
use crate::text::non_empty;
use crate::{Platform, SecretName};

impl PlatformConfig for AwsMachineProviderConfig {
    const PLATFORM: Platform = Platform::Aws;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("awsproviderconfig.openshift.io");
    type Status = AwsMachineProviderStatus;

    fn region(&self) -> Option<&str> {
        non_empty(&self.placement.as_ref()?.region)
    }

    fn zone(&self) -> Option<&str> {
        non_empty(&self.placement.as_ref()?.availability_zone)
    }

    /// Also renames each value of the subnet's filters that ends in the old zone, as the
    /// installer's do. A subnet that is given by its ID is in one zone, so set another yourself.
    fn set_zone(&mut self, zone: &str) {
        if let Some(old_zone) = self.zone().map(str::to_owned)
            && let Some(subnet) = &mut self.subnet
        {
            for filter in subnet.filters.iter_mut().flatten() {
                for value in filter.values.iter_mut().flatten() {
                    rename_for_zone(value, &old_zone, zone);
                }
            }
        }
        self.placement.get_or_insert_default().availability_zone = Some(zone.to_owned());
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_local("credentialsSecret", &self.credentials_secret)
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_local("userDataSecret", &self.user_data_secret)
    }
}
