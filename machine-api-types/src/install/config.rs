//! The root of an install-config, and the topologies that follow from its pools.

use machine_api_support::text::non_empty;

use super::fencing::{Fencing, FencingCredential};
use super::ibmcloud::{IbmCloudPool, PoolPlatform};
use super::networking::Networking;
use super::platform::InstallPlatform;
use super::redacted::SecretText;
use crate::config::v1::TopologyMode;
use crate::features::gate_setting;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire, wire_enum};
use crate::{FeatureGates, FeatureSet};

/// The size of the control plane, and of the workers' pool, when it is not stated.
const DEFAULT_REPLICAS: i64 = 3;

/// Describes a cluster for OpenShift's installer. It is the file `install-config.yaml`, and not an
/// object in an API server.
///
/// # Examples
///
/// ```
/// use machine_api::manifest;
/// use machine_api::types::config::v1::TopologyMode;
/// use machine_api::types::install::InstallConfig;
///
/// let yaml = "
/// apiVersion: v1
/// baseDomain: example.com
/// metadata:
///   name: edge
/// controlPlane: {name: master, replicas: 2}
/// compute:
/// - {name: worker, replicas: 0}
/// platform:
///   none: {}
/// ";
/// let config: InstallConfig = manifest::from_str(yaml)?;
///
/// assert_eq!(config.control_plane_topology(), TopologyMode::DualReplica);
/// assert!(config.control_plane_topology().needs_fencing());
/// # Ok::<(), manifest::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct InstallConfig {
    /// The version of the file's format, `v1`.
    #[wire(required)]
    pub api_version: Option<String>,
    /// The cluster's name.
    pub metadata: ObjectMeta,
    /// The DNS domain under which the cluster's name stands.
    #[wire(required)]
    pub base_domain: Option<String>,
    /// The control-plane nodes; three when unset.
    pub control_plane: Option<MachinePool>,
    /// The nodes that only add a vote to etcd; none when unset.
    pub arbiter: Option<MachinePool>,
    /// The workers; three when unset.
    pub compute: Option<Vec<MachinePool>>,
    /// The platform that the cluster runs on.
    #[wire(required)]
    pub platform: Option<InstallPlatform>,
    /// The cluster's feature set; the default one when unset.
    pub feature_set: Option<InstallFeatureSet>,
    /// Gates to switch, each as `Name=true` or `Name=false`. Needs the `CustomNoUpgrade` feature
    /// set.
    pub feature_gates: Option<Vec<String>>,
    /// How operators get their cloud credentials; the platform's way when unset.
    pub credentials_mode: Option<CredentialsMode>,
    /// From where the API and ingress can be reached; `External` when unset.
    pub publish: Option<Publish>,
    /// The credentials for image registries.
    pub pull_secret: Option<SecretText>,
    /// The address ranges of nodes, pods and Services, and the network plugin.
    pub networking: Option<Networking>,
    pub(crate) rest: Rest,
}

impl InstallConfig {
    /// The one version of the format.
    pub const API_VERSION: &str = "v1";
    /// The name that this crate uses as the file's kind. The file itself has no `kind`.
    pub const KIND: &str = "InstallConfig";

    /// Returns the number of control-plane nodes.
    pub fn control_plane_replicas(&self) -> i64 {
        self.control_plane.as_ref().and_then(|pool| pool.replicas).unwrap_or(DEFAULT_REPLICAS)
    }

    /// Returns the number of arbiter nodes.
    pub fn arbiter_replicas(&self) -> i64 {
        self.arbiter.as_ref().and_then(|pool| pool.replicas).unwrap_or(0)
    }

    /// Returns the number of workers in all pools.
    pub fn compute_replicas(&self) -> i64 {
        let sizes = self.compute.iter().flatten().map(MachinePool::workers);
        sizes.reduce(i64::saturating_add).unwrap_or(DEFAULT_REPLICAS)
    }

    /// Returns the `controlPlaneTopology` that the cluster will have.
    pub fn control_plane_topology(&self) -> TopologyMode {
        let nodes = self.control_plane_replicas();
        if nodes <= 1 {
            TopologyMode::SingleReplica
        } else if self.arbiter_replicas() >= 1 {
            TopologyMode::HighlyAvailableArbiter
        } else if nodes == 2 {
            TopologyMode::DualReplica
        } else {
            TopologyMode::HighlyAvailable
        }
    }

    /// Returns the `infrastructureTopology` that the cluster will have. With no workers, the
    /// control plane's nodes do their work.
    pub fn infrastructure_topology(&self) -> TopologyMode {
        let workers = self.compute_replicas();
        let is_single_node = workers <= 0 && self.control_plane_replicas() <= 1;
        if workers == 1 || is_single_node {
            TopologyMode::SingleReplica
        } else {
            TopologyMode::HighlyAvailable
        }
    }

    /// Returns the entries of `controlPlane.fencing.credentials`.
    pub fn fencing_credentials(&self) -> &[FencingCredential] {
        let fencing = self.control_plane.as_ref().and_then(|pool| pool.fencing.as_ref());
        fencing.and_then(|fencing| fencing.credentials.as_deref()).unwrap_or_default()
    }

    /// Returns the gates that the cluster will have, among those that this release knows.
    pub fn gates(&self) -> FeatureGates {
        if self.feature_set != Some(InstallFeatureSet::CustomNoUpgrade) {
            let set = non_empty(&self.feature_set).and_then(|name| name.parse().ok());
            return set.unwrap_or(FeatureSet::Default).into();
        }
        let mut gates = FeatureGates::default();
        for setting in self.feature_gates.iter().flatten() {
            if let Some((name, is_enabled)) = gate_setting(setting)
                && let Ok(gate) = name.parse()
            {
                gates = gates.with(gate, is_enabled);
            }
        }
        gates
    }
}

/// Describes a pool of nodes that have the same role.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct MachinePool {
    /// The role: `master`, `arbiter`, `worker` or `edge`.
    pub name: Option<String>,
    /// The number of nodes; three when unset, and none for an arbiter or edge pool.
    #[wire(range = 0..=i64::MAX)]
    pub replicas: Option<i64>,
    /// How each node powers the other off. Only for a control plane of two nodes.
    pub fencing: Option<Fencing>,
    /// The pool's settings for the cluster's platform.
    pub platform: Option<PoolPlatform>,
    pub(crate) rest: Rest,
}

impl MachinePool {
    /// Returns the number of nodes in the pool, with the default for a pool of workers if
    /// `replicas` is unset.
    pub fn workers(&self) -> i64 {
        let is_edge_pool = self.name.as_deref() == Some("edge");
        let default_replicas = if is_edge_pool { 0 } else { DEFAULT_REPLICAS };
        self.replicas.unwrap_or(default_replicas)
    }

    /// Returns the pool's own settings on IBM Cloud.
    pub fn ibmcloud(&self) -> Option<&IbmCloudPool> {
        self.platform.as_ref()?.ibmcloud.as_ref()
    }
}

wire_enum! {
    /// Says how operators get their cloud credentials.
    open enum CredentialsMode {
        /// The user provides them.
        Manual = "Manual",
        /// They are created from an administrator's credentials.
        Mint = "Mint",
        /// They are copies of the installer's credentials.
        Passthrough = "Passthrough",
    }
}

wire_enum! {
    /// Says from where a cluster's API and ingress can be reached.
    closed enum Publish {
        /// From the internet.
        External = "External",
        /// From its own network alone.
        Internal = "Internal",
        /// Only one of the API and ingress can be reached from the internet.
        Mixed = "Mixed",
    }
}

wire_enum! {
    /// Describes a feature set other than the default one.
    open enum InstallFeatureSet {
        /// The feature set of OKD.
        Okd = "OKD",
        /// Adds the technology previews.
        TechPreviewNoUpgrade = "TechPreviewNoUpgrade",
        /// Adds the technology and developer previews.
        DevPreviewNoUpgrade = "DevPreviewNoUpgrade",
        /// The default gates, changed by `featureGates`.
        CustomNoUpgrade = "CustomNoUpgrade",
    }
}
