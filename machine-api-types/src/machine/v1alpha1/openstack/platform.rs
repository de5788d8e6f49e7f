//! Implements `PlatformConfig` for the OpenStack provider spec, to reach its cloud, zone and
//! Secrets.

use machine_api_support::text::non_empty;

use super::spec::OpenstackProviderSpec;
use crate::machine::v1beta1::{PlatformConfig, ProviderStatus, rename_for_zone};
use crate::{Platform, SecretName};

impl PlatformConfig for OpenstackProviderSpec {
    const PLATFORM: Platform = Platform::OpenStack;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("openstackproviderconfig.openshift.io");
    /// OpenShift defines no provider status for OpenStack.
    type Status = ProviderStatus;

    /// Returns `None`: the region is in `clouds.yaml`, and not in the spec.
    fn region(&self) -> Option<&str> {
        None
    }

    fn zone(&self) -> Option<&str> {
        non_empty(&self.availability_zone)
    }

    /// Sets the server's zone, and moves each volume whose zone had the same name as the server's.
    ///
    /// It also renames a `serverGroupName` that ends in the old zone, as the names from the
    /// installer do.
    fn set_zone(&mut self, zone: &str) {
        let old_zone = self.availability_zone.replace(zone.to_owned());
        let Some(old_zone) = non_empty(&old_zone) else { return };
        let move_volume = |volume_zone: &mut Option<String>| {
            if volume_zone.as_deref() == Some(old_zone) {
                *volume_zone = Some(zone.to_owned());
            }
        };
        if let Some(volume) = &mut self.root_volume {
            move_volume(&mut volume.availability_zone);
        }
        for device in self.additional_block_devices.iter_mut().flatten() {
            if let Some(storage) = &mut device.storage
                && let Some(volume) = &mut storage.volume
            {
                move_volume(&mut volume.availability_zone);
            }
        }
        // If an ID is set too, the name must remain the name of the group with that ID.
        if let Some(group) = &mut self.server_group_name
            && non_empty(&self.server_group_id).is_none()
        {
            rename_for_zone(group, old_zone, zone);
        }
    }

    fn cloud(&self) -> Option<&str> {
        non_empty(&self.cloud_name)
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_reference("cloudsSecret", &self.clouds_secret)
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_reference("userDataSecret", &self.user_data_secret)
    }
}
