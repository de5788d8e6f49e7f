//! The provider spec of a machine on OpenStack.

use std::collections::BTreeMap;

use super::filter::SecurityGroup;
use super::network::{Network, Port};
use super::volume::{AdditionalBlockDevice, RootVolume};
use crate::core::v1::SecretReference;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire};

/// Describes how to create a machine's OpenStack server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct OpenstackProviderSpec {
    /// The spec's API version: `machine.openshift.io/v1alpha1`, or the older
    /// `openstackproviderconfig.openshift.io/v1alpha1`.
    pub api_version: Option<String>,
    /// The spec's kind: `OpenstackProviderSpec`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The Secret with a `clouds.yaml`.
    pub clouds_secret: Option<SecretReference>,
    /// The entry of the Secret's `clouds.yaml` to use.
    pub cloud_name: Option<String>,
    /// The Secret whose `userData` the server boots with.
    pub user_data_secret: Option<SecretReference>,
    /// The name of the flavor.
    #[wire(required)]
    pub flavor: Option<String>,
    /// The name of the image to boot. `rootVolume.sourceUUID` takes precedence.
    pub image: Option<String>,
    /// The server's zone; Nova picks one when unset.
    pub availability_zone: Option<String>,
    /// The Nova key pair for SSH; none when unset.
    pub key_name: Option<String>,
    /// Networks to attach, ahead of `ports`.
    pub networks: Option<Vec<Network>>,
    /// Additional network interfaces, in order.
    pub ports: Option<Vec<Port>>,
    /// A floating IP for the server. Only one machine can have it.
    #[wire(name = "floatingIP")]
    pub floating_ip: Option<String>,
    /// The security groups of each port that names none of its own.
    pub security_groups: Option<Vec<SecurityGroup>>,
    /// Whether each port is the parent of a trunk, unless the port sets its own `trunk`; false when
    /// unset.
    pub trunk: Option<bool>,
    /// Tags for the server and its ports: at most 48, each of up to 60 characters without `/` or
    /// `,`.
    pub tags: Option<Vec<String>>,
    /// Whether metadata and user data are also provided on a config drive; false when unset.
    pub config_drive: Option<bool>,
    /// A volume to boot from; the flavor's own disk when unset.
    pub root_volume: Option<RootVolume>,
    /// Additional disks. Each must have a unique name.
    pub additional_block_devices: Option<Vec<AdditionalBlockDevice>>,
    /// Metadata for the server. Keys and values have up to 255 characters.
    pub server_metadata: Option<BTreeMap<String, String>>,
    /// The ID of a server group to join. It takes precedence over `serverGroupName`.
    #[wire(name = "serverGroupID")]
    pub server_group_id: Option<String>,
    /// The name of a server group to join, which is created if it is missing.
    pub server_group_name: Option<String>,
    /// Has no effect.
    #[wire(ignored)]
    pub primary_subnet: Option<String>,
    /// Has no effect.
    #[wire(ignored)]
    pub ssh_user_name: Option<String>,
    pub(crate) rest: Rest,
}

impl OpenstackProviderSpec {
    /// The `apiVersion` that is written today.
    pub const API_VERSION: &str = "machine.openshift.io/v1alpha1";
    /// The `apiVersion` of older clusters, which means the same.
    pub const OLD_API_VERSION: &str = "openstackproviderconfig.openshift.io/v1alpha1";
    /// The `kind`.
    pub const KIND: &str = "OpenstackProviderSpec";
}
