//! Implements `PlatformConfig` for the AWS provider spec, to reach its region, zone and Secrets.

use machine_api_support::text::non_empty;

use super::config::AwsMachineProviderConfig;
use super::status::AwsMachineProviderStatus;
use crate::machine::v1beta1::{PlatformConfig, rename_for_zone};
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

    /// Sets the zone, and renames each value of the subnet's filters that ends in the old zone, as
    /// the values from the installer do.
    ///
    /// If the spec had no zone, any zone of the new zone's region counts as the old one.
    fn set_zone(&mut self, zone: &str) {
        let region = zone.trim_end_matches(|last: char| last.is_ascii_lowercase());
        let old_zones: Vec<String> = match self.zone() {
            Some(old_zone) => vec![old_zone.to_owned()],
            None => ('a'..='z').map(|letter| format!("{region}{letter}")).collect(),
        };
        let filters = self.subnet.as_mut().and_then(|subnet| subnet.filters.as_mut());
        for filter in filters.into_iter().flatten() {
            for value in filter.values.iter_mut().flatten() {
                for old_zone in &old_zones {
                    rename_for_zone(value, old_zone, zone);
                }
            }
        }
        self.placement.get_or_insert_default().availability_zone = Some(zone.to_owned());
    }

    fn field_tied_to_zone(&self) -> Option<&'static str> {
        let host = self.placement.as_ref().and_then(|placement| placement.dedicated_host());
        if self.subnet.as_ref().is_some_and(|subnet| non_empty(&subnet.id).is_some()) {
            Some("subnet.id")
        } else if host.is_some_and(|host| non_empty(&host.id).is_some()) {
            Some("placement.host.dedicatedHost.id")
        } else if non_empty(&self.capacity_reservation_id).is_some() {
            Some("capacityReservationId")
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
