//! The provider spec of a machine on PowerVS.

use crate::core::v1::LocalObjectReference;
use crate::meta::v1::ObjectMeta;
use crate::scalar::IntOrString;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes how to create a machine's instance on IBM Power Virtual Server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct PowerVsMachineProviderConfig {
    /// The spec's API version: `machine.openshift.io/v1`.
    pub api_version: Option<String>,
    /// The spec's kind: `PowerVSMachineProviderConfig`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The Secret whose `userData` the instance boots with; `worker-user-data` when unset.
    pub user_data_secret: Option<LocalObjectReference>,
    /// The Secret that the controller logs in with; `powervs-credentials` when unset.
    pub credentials_secret: Option<LocalObjectReference>,
    /// The workspace, by ID or name. It decides the instance's region and zone, and must be set.
    pub service_instance: Option<ResourceReference>,
    /// The image to boot, by ID or name. It must be set.
    pub image: Option<ResourceReference>,
    /// The instance's network, by ID, name or regular expression. It must be set.
    pub network: Option<ResourceReference>,
    /// The name of the SSH key that the instance accepts.
    #[wire(required)]
    pub key_pair_name: Option<String>,
    /// The model of the host, which limits the memory and the processors; `s922` when unset.
    pub system_type: Option<SystemType>,
    /// How the instance shares its host's cores; `Shared` when unset.
    pub processor_type: Option<ProcessorType>,
    /// The number of cores. Write a fraction as a string, such as `"0.5"`. When unset or 0, it is
    /// 1 for `Dedicated` processors, and `"0.5"` for others.
    pub processors: Option<IntOrString>,
    /// The memory in GiB; 32 when unset or 0.
    #[wire(name = "memoryGiB", range = 0..=2_147_483_647)]
    pub memory_gib: Option<i32>,
    /// The load balancers whose pools a control-plane machine joins; none when unset.
    pub load_balancers: Option<Vec<LoadBalancerReference>>,
    pub(crate) rest: Rest,
}

impl PowerVsMachineProviderConfig {
    /// The spec's `apiVersion`.
    pub const API_VERSION: &str = "machine.openshift.io/v1";
    /// The spec's `kind`.
    pub const KIND: &str = "PowerVSMachineProviderConfig";
}

/// Points to a workspace, an image or a network.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ResourceReference {
    /// Which of the other fields is read. Only the `v1alpha1` spec leaves it unset.
    pub type_: Option<ResourceReferenceType>,
    /// The resource's ID, for the type `ID`.
    pub id: Option<String>,
    /// The resource's name, for the type `Name`.
    pub name: Option<String>,
    /// A regular expression in Go's syntax, for the type `RegEx`. The first network whose name
    /// matches is used.
    pub regex: Option<String>,
    pub(crate) rest: Rest,
}

impl ResourceReference {
    /// Points to the resource with this ID.
    pub fn by_id(id: impl Into<String>) -> Self {
        Self::default().with_type(ResourceReferenceType::Id).with_id(id)
    }

    /// Points to the resource with this name.
    pub fn by_name(name: impl Into<String>) -> Self {
        Self::default().with_type(ResourceReferenceType::Name).with_name(name)
    }

    /// Points to the first network whose name matches `regex`.
    pub fn by_regex(regex: impl Into<String>) -> Self {
        Self::default().with_type(ResourceReferenceType::Regex).with_regex(regex)
    }
}

/// Points to a load balancer in IBM Cloud VPC.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct LoadBalancerReference {
    /// The name of an existing load balancer.
    pub name: Option<String>,
    /// The load balancer's type. The provider skips an entry that is not `Application`.
    pub type_: Option<LoadBalancerType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a resource is found.
    closed enum ResourceReferenceType {
        /// It is found by its ID.
        Id = "ID",
        /// It is found by its name.
        Name = "Name",
        /// It is found by a regular expression for its name. Only a network can be.
        Regex = "RegEx",
    }
}

wire_enum! {
    /// Names a model of host. These are the ones whose limits OpenShift knows, and IBM has more.
    open enum SystemType {
        /// A Power System S922, for up to 15 cores and 942 GiB.
        S922 = "s922",
        /// A Power System E880, for up to 143 cores and 7,463 GiB.
        E880 = "e880",
        /// A Power System E980, for up to 143 cores and 15,307 GiB.
        E980 = "e980",
    }
}

wire_enum! {
    /// Says how an instance shares its host's cores. The provider takes these values in any case.
    open enum ProcessorType {
        /// The instance has whole cores to itself.
        Dedicated = "Dedicated",
        /// The instance shares cores, and may use more than its share while they are idle.
        Shared = "Shared",
        /// The instance shares cores, and never uses more than its share.
        Capped = "Capped",
    }
}

wire_enum! {
    /// Describes the type of a load balancer in IBM Cloud VPC.
    open enum LoadBalancerType {
        /// An application load balancer.
        Application = "Application",
    }
}
