//! The platform of an Infrastructure.

use super::{
    AwsPlatformSpec, AwsPlatformStatus, BareMetalPlatformStatus, IbmCloudPlatformSpec,
    IbmCloudPlatformStatus, OnPremisesPlatformSpec, OpenStackPlatformStatus,
};
use crate::wire::{Rest, Wire, wire_enum};

/// The settings of a platform. Those of platforms that are not listed pass through.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[non_exhaustive]
pub struct PlatformSpec {
    /// The platform, whose field holds its settings.
    pub type_: Option<PlatformType>,
    /// The settings on AWS.
    pub aws: Option<AwsPlatformSpec>,
    /// The settings on bare metal.
    pub baremetal: Option<OnPremisesPlatformSpec>,
    /// The settings on an external platform.
    pub external: Option<ExternalPlatformSpec>,
    /// The settings on IBM Cloud.
    pub ibmcloud: Option<IbmCloudPlatformSpec>,
    /// The settings on OpenStack.
    pub openstack: Option<OnPremisesPlatformSpec>,
    pub(crate) rest: Rest,
}

/// What is known of a platform. That of platforms that are not listed passes through.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[non_exhaustive]
pub struct PlatformStatus {
    /// The platform, whose field holds what is known of it. `None` has no field.
    pub type_: Option<PlatformType>,
    /// What is known on AWS.
    pub aws: Option<AwsPlatformStatus>,
    /// What is known on bare metal.
    pub baremetal: Option<BareMetalPlatformStatus>,
    /// What is known on an external platform.
    pub external: Option<ExternalPlatformStatus>,
    /// What is known on IBM Cloud.
    pub ibmcloud: Option<IbmCloudPlatformStatus>,
    /// What is known on OpenStack.
    pub openstack: Option<OpenStackPlatformStatus>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// A platform, as an Infrastructure names it.
    closed enum PlatformType {
        /// Amazon Web Services.
        Aws = "AWS",
        /// Microsoft Azure.
        Azure = "Azure",
        /// Servers managed through their BMCs.
        BareMetal = "BareMetal",
        /// Google Cloud.
        Gcp = "GCP",
        /// Virtual machines under libvirt.
        Libvirt = "Libvirt",
        /// OpenStack.
        OpenStack = "OpenStack",
        /// No integration with the infrastructure.
        None = "None",
        /// VMware vSphere.
        VSphere = "VSphere",
        /// oVirt.
        Ovirt = "oVirt",
        /// IBM Cloud.
        IbmCloud = "IBMCloud",
        /// KubeVirt.
        KubeVirt = "KubeVirt",
        /// Equinix Metal.
        EquinixMetal = "EquinixMetal",
        /// IBM Power Virtual Server.
        PowerVs = "PowerVS",
        /// Alibaba Cloud.
        AlibabaCloud = "AlibabaCloud",
        /// Nutanix.
        Nutanix = "Nutanix",
        /// Infrastructure whose integration the user brings.
        External = "External",
        /// Not stated.
        Unset = "",
    }
}

/// A platform whose integration the user brings.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ExternalPlatformSpec {
    /// Its name, for reports alone; `Unknown` when unset. Any other name cannot change.
    #[wire(schema = [
        DefaultText("Unknown"),
        Rule(
            "oldSelf in [self, 'Unknown']",
            "cannot change once it is set",
        ),
    ])]
    pub platform_name: Option<String>,
    pub(crate) rest: Rest,
}

/// What is known of an external platform.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.cloudControllerManager) == has(oldSelf.cloudControllerManager)",
        "cloudControllerManager cannot be added or removed after the installation",
    ),
])]
#[non_exhaustive]
pub struct ExternalPlatformStatus {
    /// Whether nodes wait for a cloud controller manager. It cannot be added, removed or changed.
    pub cloud_controller_manager: Option<CloudControllerManagerStatus>,
    pub(crate) rest: Rest,
}

/// Whether an external platform has a cloud controller manager.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(oldSelf.state) ? has(self.state) && self.state == oldSelf.state : self.?state.orValue('') != 'External'",
        "state cannot change after the installation",
    ),
])]
#[non_exhaustive]
pub struct CloudControllerManagerStatus {
    /// Whether there is one; there is none when unset.
    pub state: Option<CloudControllerManagerState>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Whether new nodes wait for a cloud controller manager.
    closed enum CloudControllerManagerState {
        /// They stay tainted until it has initialised them.
        External = "External",
        /// They do not.
        None = "None",
        /// The same as `None`.
        Unset = "",
    }
}
