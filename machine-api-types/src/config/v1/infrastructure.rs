//! The Infrastructure kind.

use machine_api_support::text::non_empty;

use super::platform::{PlatformSpec, PlatformStatus, PlatformType};
use super::topology::TopologyMode;
use crate::Platform;
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes the platform that a cluster runs on, and the cluster's topology. A cluster has one,
/// named `cluster`.
///
/// # Examples
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::config::v1::{Infrastructure, TopologyMode};
///
/// let yaml = "
/// apiVersion: config.openshift.io/v1
/// kind: Infrastructure
/// metadata:
///   name: cluster
/// spec: {}
/// status:
///   platformStatus:
///     type: AWS
///     aws: {region: us-east-2}
/// ";
/// let cluster: Infrastructure = manifest::from_str(yaml)?;
///
/// assert_eq!(cluster.platform(), Some(Platform::Aws));
/// assert_eq!(cluster.region(), Some("us-east-2"));
/// assert_eq!(cluster.control_plane_topology(), Some(&TopologyMode::HighlyAvailable));
/// # Ok::<(), manifest::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[wire(schema = [With(crate::FeatureGate::MutableTopology, &[Rule(
    "!has(self.spec.controlPlaneTopology) \
     || self.spec.controlPlaneTopology == oldSelf.spec.?controlPlaneTopology.orValue('') \
     || self.spec.controlPlaneTopology == self.?status.controlPlaneTopology.orValue('') \
     || (self.spec.controlPlaneTopology == 'HighlyAvailable' \
     && self.?status.controlPlaneTopology.orValue('') == 'SingleReplica')",
    "spec.controlPlaneTopology must be the topology in the status, or HighlyAvailable where that \
     is SingleReplica",
)])])]
#[non_exhaustive]
pub struct Infrastructure {
    /// The object's name, labels and annotations.
    pub metadata: ObjectMeta,
    /// The settings that an administrator may change.
    #[wire(required)]
    pub spec: Option<InfrastructureSpec>,
    /// The values that the installer chose. Operators read these.
    pub status: Option<InfrastructureStatus>,
    pub(crate) rest: Rest,
}

resource!(Infrastructure, "config.openshift.io", "v1", "infrastructures", ClusterResourceScope);

impl Infrastructure {
    /// Returns the topology of the control plane, or `None` until there is a status.
    pub fn control_plane_topology(&self) -> Option<&TopologyMode> {
        let named = self.status.as_ref()?.control_plane_topology.as_ref();
        Some(named.unwrap_or(&TopologyMode::HighlyAvailable))
    }

    /// Returns the platform in the status, or else in the spec, if it is one that this release
    /// knows.
    pub fn platform(&self) -> Option<Platform> {
        self.platform_name()?.parse().ok()
    }

    /// Returns the first name of a platform that is set, looking at the newest field first.
    fn platform_name(&self) -> Option<&str> {
        if let Some(status) = &self.status {
            if let Some(platform_status) = &status.platform_status
                && let Some(name) = non_empty(&platform_status.type_)
            {
                return Some(name);
            }
            if let Some(name) = non_empty(&status.platform) {
                return Some(name);
            }
        }
        non_empty(&self.spec.as_ref()?.platform_spec.as_ref()?.type_)
    }

    /// Returns the region, on AWS, Google Cloud, IBM Cloud and Power Virtual Server. The status of
    /// any other platform has none, not even that of Azure.
    pub fn region(&self) -> Option<&str> {
        let status = self.status.as_ref()?.platform_status.as_ref()?;
        match self.platform()? {
            Platform::Aws => non_empty(&status.aws.as_ref()?.region),
            Platform::IbmCloud => non_empty(&status.ibmcloud.as_ref()?.location),
            Platform::Gcp => non_empty(&status.gcp.as_ref()?.region),
            Platform::PowerVs => non_empty(&status.powervs.as_ref()?.region),
            _ => None,
        }
    }
}

/// Holds the settings of an Infrastructure that may change after the installation.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct InfrastructureSpec {
    /// The cloud provider's configuration file, in the `openshift-config` namespace.
    pub cloud_config: Option<ConfigMapFileReference>,
    /// The topology to move to. The one possible move is from `SingleReplica` to `HighlyAvailable`.
    #[wire(one_of = ["HighlyAvailable", "SingleReplica"], gate = MutableTopology)]
    pub control_plane_topology: Option<TopologyMode>,
    /// The settings of the platform.
    pub platform_spec: Option<PlatformSpec>,
    pub(crate) rest: Rest,
}

/// Describes one file in a ConfigMap.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ConfigMapFileReference {
    /// The ConfigMap's name.
    pub name: Option<String>,
    /// The file's key in it.
    pub key: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds the values that the installer chose for a cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct InfrastructureStatus {
    /// The cluster's ID, with which the names of its cloud resources begin.
    pub infrastructure_name: Option<String>,
    /// An older field for `platformStatus.type`.
    pub platform: Option<PlatformType>,
    /// The platform, and its status.
    pub platform_status: Option<PlatformStatus>,
    /// No longer used.
    pub etcd_discovery_domain: Option<String>,
    /// Where clients outside the cluster reach its API.
    #[wire(name = "apiServerURL")]
    pub api_server_url: Option<String>,
    /// Where the cluster's nodes reach its API.
    #[wire(name = "apiServerInternalURI")]
    pub api_server_internal_uri: Option<String>,
    /// The topology of the control plane; `HighlyAvailable` when unset. Once there is a status, it
    /// cannot change to or from `DualReplica`.
    #[wire(schema = [DefaultText("HighlyAvailable")])]
    pub control_plane_topology: Option<TopologyMode>,
    /// Whether services outside the control plane run on several nodes; `HighlyAvailable` when
    /// unset.
    #[wire(one_of = ["HighlyAvailable", "SingleReplica"])]
    #[wire(schema = [DefaultText("HighlyAvailable")])]
    pub infrastructure_topology: Option<TopologyMode>,
    /// Whether nodes keep some CPUs for the cluster's own workloads; `None` when unset.
    #[wire(schema = [DefaultText("None")])]
    pub cpu_partitioning: Option<CpuPartitioningMode>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says which nodes keep CPUs for the cluster's own workloads.
    closed enum CpuPartitioningMode {
        /// No node.
        None = "None",
        /// Every node.
        AllNodes = "AllNodes",
    }
}
