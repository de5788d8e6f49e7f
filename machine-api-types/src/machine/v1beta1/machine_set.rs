//! The MachineSet and its spec.

use k8s_openapi::Resource;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;

use super::authoritative_api::AuthoritativeApi;
use super::aws::AwsMachineProviderConfig;
use super::ibmcloud::IbmCloudMachineProviderSpec;
use super::machine::{Machine, MachineSpec, TemplateMetadata};
use super::status::MachineSetStatus;
use super::{ProviderSpecValue, labels};
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::meta::v1::{LabelSelector, ObjectMeta};
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// Keeps a given number of identical machines running.
///
/// # Examples
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::machine::v1beta1::aws::AwsMachineProviderConfig;
///
/// let yaml = "
/// apiVersion: machine.openshift.io/v1beta1
/// kind: MachineSet
/// metadata:
///   name: workers-a
/// spec:
///   replicas: 3
///   template:
///     spec:
///       providerSpec:
///         value:
///           kind: AWSMachineProviderConfig
///           placement: {region: us-east-2, availabilityZone: us-east-2a}
/// ";
/// let set: MachineSet = manifest::from_str(yaml)?;
///
/// // Copy the set to another zone.
/// let copy = set.for_zone::<AwsMachineProviderConfig>("workers-b", "us-east-2b")?;
/// assert_eq!(copy.replicas(), 3);
///
/// // Make one machine from the copy's template.
/// let machine = copy.replica("workers-b-0");
/// assert!(manifest::to_yaml(&machine)?.contains("availabilityZone: us-east-2b"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct MachineSet {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the set.
    pub spec: Option<MachineSetSpec>,
    /// The state that the set's controller last observed.
    pub status: Option<MachineSetStatus>,
    pub(crate) rest: Rest,
}

resource!(MachineSet, "machine.openshift.io", "v1beta1", "machinesets");

impl MachineSet {
    /// Returns `spec.template.spec.providerSpec.value`.
    pub fn provider_spec(&self) -> Option<&ProviderSpecValue> {
        self.template()?.spec.as_ref()?.provider_value()
    }

    /// Returns the template's provider spec, if it is for AWS.
    pub fn aws(&self) -> Option<&AwsMachineProviderConfig> {
        self.provider_spec()?.as_aws()
    }

    /// Returns the template's provider spec, if it is for AWS, to edit in place.
    pub fn aws_mut(&mut self) -> Option<&mut AwsMachineProviderConfig> {
        self.provider_spec_mut()?.as_aws_mut()
    }

    /// Returns the template's provider spec, if it is for OpenStack.
    pub fn openstack(&self) -> Option<&OpenstackProviderSpec> {
        self.provider_spec()?.as_openstack()
    }

    /// Returns the template's provider spec, if it is for OpenStack, to edit in place.
    pub fn openstack_mut(&mut self) -> Option<&mut OpenstackProviderSpec> {
        self.provider_spec_mut()?.as_openstack_mut()
    }

    /// Returns the template's provider spec, if it is for IBM Cloud.
    pub fn ibmcloud(&self) -> Option<&IbmCloudMachineProviderSpec> {
        self.provider_spec()?.as_ibmcloud()
    }

    /// Returns the template's provider spec, if it is for IBM Cloud, to edit in place.
    pub fn ibmcloud_mut(&mut self) -> Option<&mut IbmCloudMachineProviderSpec> {
        self.provider_spec_mut()?.as_ibmcloud_mut()
    }

    pub(crate) fn provider_spec_mut(&mut self) -> Option<&mut ProviderSpecValue> {
        self.spec.as_mut()?.template.as_mut()?.spec.as_mut()?.provider_value_mut()
    }

    /// Returns one machine of this set, with the given name.
    ///
    /// It has the template's labels, annotations and spec, and is in the set's namespace.
    pub fn replica(&self, name: impl Into<String>) -> Machine {
        let template = self.template().cloned().unwrap_or_default();
        let TemplateMetadata { labels, annotations, .. } = template.metadata.unwrap_or_default();
        let metadata = ObjectMeta {
            name: Some(name.into()),
            namespace: self.metadata.namespace.clone(),
            labels,
            annotations,
            ..ObjectMeta::default()
        };
        Machine { metadata, spec: template.spec, ..Machine::default() }
    }

    /// Returns a [`replica`](Self::replica) that has this set as its controller, so that the
    /// machine is deleted with the set.
    ///
    /// Returns `None` until the set is stored in the API server, since an owner is named by its
    /// UID.
    pub fn owned_replica(&self, name: impl Into<String>) -> Option<Machine> {
        let owner = OwnerReference {
            api_version: Self::API_VERSION.to_owned(),
            kind: Self::KIND.to_owned(),
            name: self.metadata.name.clone()?,
            uid: self.metadata.uid.clone()?,
            controller: Some(true),
            block_owner_deletion: Some(true),
        };
        let mut machine = self.replica(name);
        machine.metadata.owner_references = Some(vec![owner]);
        Some(machine)
    }

    /// Returns how many machines the set asks for. That is one when `spec.replicas` is unset.
    pub fn replicas(&self) -> i32 {
        self.spec.as_ref().and_then(|spec| spec.replicas).unwrap_or(1)
    }

    /// Returns the role of the set's machines, such as `worker`: their label [`labels::ROLE`].
    pub fn role(&self) -> Option<&str> {
        let all = self.template()?.metadata.as_ref()?.labels.as_ref()?;
        all.get(labels::ROLE).map(String::as_str)
    }

    fn template(&self) -> Option<&MachineTemplateSpec> {
        self.spec.as_ref()?.template.as_ref()
    }
}

/// Describes the desired state of a MachineSet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineSetSpec {
    /// How many machines to keep; one when unset.
    #[wire(range = 0..=i32::MAX as i64, schema = [DefaultJson(|| 1.into())])]
    pub replicas: Option<i32>,
    /// How many seconds a machine's node must be ready before it counts as available; 0 when unset.
    pub min_ready_seconds: Option<i32>,
    /// Which machines go first when the set shrinks; `Random` when unset.
    pub delete_policy: Option<DeletePolicy>,
    /// Which machines belong to the set. It must match the template's labels, and cannot change.
    pub selector: Option<LabelSelector>,
    /// The template from which each new machine is created.
    pub template: Option<MachineTemplateSpec>,
    /// Which API's controllers should manage the set; `MachineAPI` when unset.
    #[wire(name = "authoritativeAPI", gate = MachineApiMigration)]
    #[wire(schema = [DefaultText("MachineAPI")])]
    pub authoritative_api: Option<AuthoritativeApi>,
    pub(crate) rest: Rest,
}

/// Holds the template from which a MachineSet creates machines.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct MachineTemplateSpec {
    /// Labels and annotations for each machine.
    pub metadata: Option<TemplateMetadata>,
    /// The spec of each machine.
    pub spec: Option<MachineSpec>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says which machines a shrinking set deletes first, after the failed and the marked ones.
    closed enum DeletePolicy {
        /// Any machine.
        Random = "Random",
        /// The most recently created.
        Newest = "Newest",
        /// The longest running.
        Oldest = "Oldest",
    }
}
