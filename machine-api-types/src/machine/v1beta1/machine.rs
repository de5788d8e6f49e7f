//! The Machine and its spec.

use std::collections::BTreeMap;

use super::authoritative_api::AuthoritativeApi;
use super::aws::AwsMachineProviderConfig;
use super::ibmcloud::IbmCloudMachineProviderSpec;
use super::status::MachineStatus;
use super::{ProviderSpec, ProviderSpecValue, labels};
use crate::core::v1::Taint;
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::meta::v1::{ObjectMeta, OwnerReference};
use crate::resource::resource;
use crate::wire::{Rest, Wire};

/// Describes one host, such as a cloud instance, that is to become a node of the cluster.
///
/// # Examples
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::machine::v1beta1::aws::NetworkInterfaceType;
///
/// let yaml = "
/// apiVersion: machine.openshift.io/v1beta1
/// kind: Machine
/// metadata:
///   name: gpu-0
/// spec:
///   providerSpec:
///     value:
///       kind: AWSMachineProviderConfig
///       instanceType: p5.48xlarge
/// ";
/// let mut machine: Machine = manifest::from_str(yaml)?;
///
/// // The provider spec, which is the part for one platform, is typed too.
/// if let Some(aws) = machine.aws_mut() {
///     aws.network_interface_type = Some(NetworkInterfaceType::Efa);
/// }
/// assert!(manifest::to_yaml(&machine)?.contains("networkInterfaceType: EFA"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct Machine {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the machine.
    pub spec: Option<MachineSpec>,
    /// The state that the controllers last observed.
    pub status: Option<MachineStatus>,
    pub(crate) rest: Rest,
}

resource!(Machine, "machine.openshift.io", "v1beta1", "machines");

impl Machine {
    /// Returns `spec.providerSpec.value`.
    pub fn provider_spec(&self) -> Option<&ProviderSpecValue> {
        self.spec.as_ref()?.provider_value()
    }

    /// Returns the provider spec, if it is for AWS.
    pub fn aws(&self) -> Option<&AwsMachineProviderConfig> {
        self.provider_spec()?.as_aws()
    }

    /// Returns the provider spec, if it is for AWS, to edit in place.
    pub fn aws_mut(&mut self) -> Option<&mut AwsMachineProviderConfig> {
        self.provider_spec_mut()?.as_aws_mut()
    }

    /// Returns the provider spec, if it is for OpenStack.
    pub fn openstack(&self) -> Option<&OpenstackProviderSpec> {
        self.provider_spec()?.as_openstack()
    }

    /// Returns the provider spec, if it is for OpenStack, to edit in place.
    pub fn openstack_mut(&mut self) -> Option<&mut OpenstackProviderSpec> {
        self.provider_spec_mut()?.as_openstack_mut()
    }

    /// Returns the provider spec, if it is for IBM Cloud.
    pub fn ibmcloud(&self) -> Option<&IbmCloudMachineProviderSpec> {
        self.provider_spec()?.as_ibmcloud()
    }

    /// Returns the provider spec, if it is for IBM Cloud, to edit in place.
    pub fn ibmcloud_mut(&mut self) -> Option<&mut IbmCloudMachineProviderSpec> {
        self.provider_spec_mut()?.as_ibmcloud_mut()
    }

    pub(crate) fn provider_spec_mut(&mut self) -> Option<&mut ProviderSpecValue> {
        self.spec.as_mut()?.provider_value_mut()
    }

    /// Returns the machine's role, such as `master` or `worker`: its label [`labels::ROLE`].
    pub fn role(&self) -> Option<&str> {
        self.metadata.labels.as_ref()?.get(labels::ROLE).map(String::as_str)
    }

    /// Returns whether the machine is marked for deletion.
    pub fn is_deleting(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }
}

/// Describes the desired state of a machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineSpec {
    /// Labels and annotations for the machine's node.
    pub metadata: Option<TemplateMetadata>,
    /// Hooks with which other controllers make the machine's deletion wait.
    pub lifecycle_hooks: Option<LifecycleHooks>,
    /// Taints for the machine's node. They are added to the node, and never removed from it.
    pub taints: Option<Vec<Taint>>,
    /// The part of the spec that belongs to one platform.
    pub provider_spec: Option<ProviderSpec>,
    /// The instance's identity, equal to its node's `providerID`. The provider sets it.
    #[wire(name = "providerID")]
    pub provider_id: Option<String>,
    /// Which API's controllers should manage the machine; `MachineAPI` when unset.
    #[wire(name = "authoritativeAPI", gate = MachineApiMigration)]
    #[wire(schema = [DefaultText("MachineAPI")])]
    pub authoritative_api: Option<AuthoritativeApi>,
    pub(crate) rest: Rest,
}

impl MachineSpec {
    /// Returns `providerSpec.value`.
    pub fn provider_value(&self) -> Option<&ProviderSpecValue> {
        self.provider_spec.as_ref()?.value.as_ref()
    }

    /// Returns `providerSpec.value`, to edit in place.
    pub fn provider_value_mut(&mut self) -> Option<&mut ProviderSpecValue> {
        self.provider_spec.as_mut()?.value.as_mut()
    }
}

/// Holds metadata for an object that a controller makes: a machine's node, or a set's machines.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct TemplateMetadata {
    /// A name for the object.
    pub name: Option<String>,
    /// A prefix for a generated name.
    pub generate_name: Option<String>,
    /// A namespace for the object.
    pub namespace: Option<String>,
    /// Labels to put on the object.
    pub labels: Option<BTreeMap<String, String>>,
    /// Annotations to put on the object.
    pub annotations: Option<BTreeMap<String, String>>,
    /// Owners for the object.
    #[wire(schema = [KeyedBy("uid")])]
    pub owner_references: Option<Vec<OwnerReference>>,
    pub(crate) rest: Rest,
}

/// Lists the hooks that make a machine's deletion wait. Once deletion has begun, hooks can only be
/// removed.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct LifecycleHooks {
    /// The node is not drained while any of these is present.
    #[wire(schema = [KeyedBy("name")])]
    pub pre_drain: Option<Vec<LifecycleHook>>,
    /// The instance is not terminated while any of these is present.
    #[wire(schema = [KeyedBy("name")])]
    pub pre_terminate: Option<Vec<LifecycleHook>>,
    pub(crate) rest: Rest,
}

/// Describes one hook that makes a machine's deletion wait.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct LifecycleHook {
    /// The hook's name, which is unique within its list: a word such as `MigrateDatabase`, which
    /// may follow a prefix such as `example.com/`.
    #[wire(required, length = 3..=256, schema = [HOOK_NAME])]
    pub name: Option<String>,
    /// The controller or person that will remove the hook.
    #[wire(required, length = 3..=512)]
    pub owner: Option<String>,
    pub(crate) rest: Rest,
}
