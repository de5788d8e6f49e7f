//! The first provider spec of a machine on IBM Power Virtual Server (PowerVS).
//!
//! Current clusters take only [the newer spec](crate::machine::v1::powervs), of the same `kind`.

use crate::core::v1::LocalObjectReference;
use crate::machine::v1::powervs::{
    PowerVsMachineProviderStatus, ProcessorType, ResourceReference, SystemType,
};
use crate::machine::v1beta1::PlatformConfig;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire};
use crate::{Platform, SecretName};

/// Describes how an older cluster creates a machine's instance on PowerVS. Its references have no
/// `type`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct PowerVsMachineProviderConfig {
    /// The spec's API version: `powervsproviderconfig.openshift.io/v1alpha1`.
    pub api_version: Option<String>,
    /// The spec's kind: `PowerVSMachineProviderConfig`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The workspace's ID. When unset, `serviceInstance` names the workspace.
    #[wire(name = "serviceInstanceID")]
    pub service_instance_id: Option<String>,
    /// The workspace, by ID or name. The earliest providers have only `serviceInstanceID`.
    pub service_instance: Option<ResourceReference>,
    /// The image to boot, by ID or name.
    pub image: Option<ResourceReference>,
    /// The Secret whose `userData` the instance boots with.
    pub user_data_secret: Option<LocalObjectReference>,
    /// The Secret that the controller logs in with.
    pub credentials_secret: Option<LocalObjectReference>,
    /// The model of the host.
    pub sys_type: Option<SystemType>,
    /// How the instance shares its host's cores, in lower case, such as `shared`.
    pub proc_type: Option<ProcessorType>,
    /// The number of cores, such as `"0.5"`.
    pub processors: Option<String>,
    /// The memory in GiB, such as `"32"`.
    pub memory: Option<String>,
    /// The instance's network, by ID, name or regular expression.
    pub network: Option<ResourceReference>,
    /// The name of the SSH key that the instance accepts; none when unset.
    pub key_pair_name: Option<String>,
    pub(crate) rest: Rest,
}

impl PowerVsMachineProviderConfig {
    /// The spec's `apiVersion`.
    pub const API_VERSION: &str = "powervsproviderconfig.openshift.io/v1alpha1";
    /// The spec's `kind`.
    pub const KIND: &str = "PowerVSMachineProviderConfig";
}

impl PlatformConfig for PowerVsMachineProviderConfig {
    const PLATFORM: Platform = Platform::PowerVs;
    const API_VERSION: &str = Self::API_VERSION;
    const KIND: &str = Self::KIND;
    const LEGACY_GROUP: Option<&str> = Some("powervsproviderconfig.openshift.io");
    type Status = PowerVsMachineProviderStatus;

    /// Returns `None`, since the spec names only a workspace, and not where that is.
    fn region(&self) -> Option<&str> {
        None
    }

    fn zone(&self) -> Option<&str> {
        None
    }

    /// Does nothing, since the workspace decides the zone.
    fn set_zone(&mut self, _: &str) {}

    /// Returns the field that names the workspace, which lies in one zone.
    fn field_tied_to_zone(&self) -> Option<&'static str> {
        Some(if self.service_instance.is_some() { "serviceInstance" } else { "serviceInstanceID" })
    }

    fn credentials_secret(&self) -> Option<SecretName> {
        SecretName::from_local("credentialsSecret", &self.credentials_secret)
    }

    fn user_data_secret(&self) -> Option<SecretName> {
        SecretName::from_local("userDataSecret", &self.user_data_secret)
    }
}
