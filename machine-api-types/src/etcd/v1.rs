//! `etcd.openshift.io/v1`, which has the fields of `v1alpha1`.

use super::v1alpha1;
pub use super::v1alpha1::{
    FencingAgentStatus, FencingMethod, PacemakerClusterStatus, PacemakerNodeAddress,
    PacemakerNodeStatus, PacemakerResourceName, PacemakerResourceStatus,
};
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire};

/// Holds what Pacemaker reports of a two-node cluster. A cluster has one, named `cluster`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[wire(schema = ONE_PACEMAKER_REPORT)]
#[non_exhaustive]
pub struct PacemakerCluster {
    /// The object's name, labels and annotations.
    pub metadata: ObjectMeta,
    /// The last report.
    pub status: Option<PacemakerClusterStatus>,
    pub(crate) rest: Rest,
}

resource!(PacemakerCluster, "etcd.openshift.io", "v1", "pacemakerclusters", ClusterResourceScope);

impl From<v1alpha1::PacemakerCluster> for PacemakerCluster {
    fn from(older: v1alpha1::PacemakerCluster) -> Self {
        let v1alpha1::PacemakerCluster { metadata, status, rest } = older;
        Self { metadata, status, rest }
    }
}

impl From<PacemakerCluster> for v1alpha1::PacemakerCluster {
    fn from(newer: PacemakerCluster) -> Self {
        let PacemakerCluster { metadata, status, rest } = newer;
        Self { metadata, status, rest }
    }
}
