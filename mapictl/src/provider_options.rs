//! Defines the settings that a command passes to the cloud providers.

#![cfg_attr(
    not(all(feature = "aws", feature = "ibmcloud", feature = "openstack")),
    allow(dead_code, reason = "a build may lack a cloud")
)]

use std::path::Path;

use machine_api::prelude::Object;

/// Holds the settings of one run that only some clouds use.
#[derive(Default)]
pub(crate) struct ProviderOptions<'a> {
    /// On OpenStack, the entry of `clouds.yaml` for every object, instead of each one's own.
    pub(crate) openstack_cloud: Option<&'a str>,
    /// On IBM Cloud, the install-config of the run, whose endpoints serve its machines too.
    pub(crate) install_config: Option<Object>,
    /// On IBM Cloud, whether large user data is kept in Object Storage.
    pub(crate) pointer_ignition: bool,
    /// On IBM Cloud, the file to upload as the cluster's boot image.
    pub(crate) image: Option<&'a Path>,
    /// The checksum that `image` must have.
    pub(crate) image_sha256: Option<&'a str>,
}
