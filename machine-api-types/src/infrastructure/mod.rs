//! `infrastructure.cluster.x-k8s.io`: Cluster API's machines on each platform.
//!
//! A struct is defined in the oldest version that has its shape, and the later ones re-export it.

pub mod v1alpha6;
pub mod v1alpha7;
pub mod v1beta1;
pub mod v1beta2;

/// The label with which Cluster API says which cluster an object belongs to.
pub const CLUSTER_NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";
