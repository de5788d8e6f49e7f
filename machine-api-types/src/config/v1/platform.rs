//! The platform of an Infrastructure.

use super::aws::{AwsPlatformSpec, AwsPlatformStatus};
use super::azure::{AzurePlatformSpec, AzurePlatformStatus};
use super::gcp::{GcpPlatformSpec, GcpPlatformStatus};
use super::ibm_cloud::{IbmCloudPlatformSpec, IbmCloudPlatformStatus};
use super::nutanix::{NutanixPlatformSpec, NutanixPlatformStatus};
use super::on_premises::{
    BareMetalPlatformStatus, OnPremisesPlatformSpec, OpenStackPlatformStatus,
};
use super::ovirt::OvirtPlatformStatus;
use super::powervs::{PowerVsPlatformSpec, PowerVsPlatformStatus};
use super::vsphere::{VSpherePlatformSpec, VSpherePlatformStatus};
use crate::FeatureGate;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a platform. The settings of a platform that is not listed here are kept
/// unchanged.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[wire(schema = [
    Without(FeatureGate::VSphereMultiVCenterDay2, &[Rule(
        "has(oldSelf.vsphere) || !has(self.vsphere) \
         || (has(self.vsphere.vcenters) && size(self.vsphere.vcenters) <= 1)",
        "vsphere must have one vCenter when it is added after the installation",
    )]),
    With(FeatureGate::VSphereMultiVCenterDay2, &[Rule(
        "self.?vsphere.vcenters.hasValue() || !oldSelf.?vsphere.vcenters.hasValue()",
        "vsphere.vcenters cannot be removed once it is set",
    )]),
])]
#[non_exhaustive]
pub struct PlatformSpec {
    /// The platform, which says which field holds the settings.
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
    /// The settings on Azure.
    pub azure: Option<AzurePlatformSpec>,
    /// The settings on Google Cloud.
    pub gcp: Option<GcpPlatformSpec>,
    /// The settings on Nutanix.
    pub nutanix: Option<NutanixPlatformSpec>,
    /// The settings on IBM Power Virtual Server.
    pub powervs: Option<PowerVsPlatformSpec>,
    /// The settings on vSphere.
    pub vsphere: Option<VSpherePlatformSpec>,
    pub(crate) rest: Rest,
}

/// Holds the status of the cluster's platform. The status of a platform that is not listed here is
/// kept unchanged.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(partial)]
#[non_exhaustive]
pub struct PlatformStatus {
    /// The platform, which says which field holds the status. `None` has no such field.
    pub type_: Option<PlatformType>,
    /// The status on AWS.
    pub aws: Option<AwsPlatformStatus>,
    /// The status on bare metal.
    pub baremetal: Option<BareMetalPlatformStatus>,
    /// The status on an external platform.
    pub external: Option<ExternalPlatformStatus>,
    /// The status on IBM Cloud.
    pub ibmcloud: Option<IbmCloudPlatformStatus>,
    /// The status on OpenStack.
    pub openstack: Option<OpenStackPlatformStatus>,
    /// The status on Azure.
    pub azure: Option<AzurePlatformStatus>,
    /// The status on Google Cloud.
    pub gcp: Option<GcpPlatformStatus>,
    /// The status on Nutanix.
    pub nutanix: Option<NutanixPlatformStatus>,
    /// The status on oVirt.
    pub ovirt: Option<OvirtPlatformStatus>,
    /// The status on IBM Power Virtual Server.
    pub powervs: Option<PowerVsPlatformStatus>,
    /// The status on vSphere.
    pub vsphere: Option<VSpherePlatformStatus>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a platform, as an Infrastructure names it.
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

/// Describes a platform whose integration the user brings.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ExternalPlatformSpec {
    /// The platform's name, which is used only in reports; `Unknown` when unset. Once it is set to
    /// another name, it cannot change.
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

/// Holds the status of an external platform.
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

/// Says whether an external platform has a cloud controller manager.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(oldSelf.state) ? has(self.state) && self.state == oldSelf.state \
         : self.?state.orValue('') != 'External'",
        "state cannot change after the installation",
    ),
])]
#[non_exhaustive]
pub struct CloudControllerManagerStatus {
    /// Whether the platform has a cloud controller manager; it has none when unset.
    pub state: Option<CloudControllerManagerState>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whether new nodes wait for a cloud controller manager.
    closed enum CloudControllerManagerState {
        /// New nodes stay tainted until the cloud controller manager has initialised them.
        External = "External",
        /// New nodes do not wait for a cloud controller manager.
        None = "None",
        /// The same as `None`.
        Unset = "",
    }
}
