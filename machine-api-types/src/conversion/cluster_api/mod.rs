//! Converts an OpenShift Machine or MachineSet to a pair of Cluster API objects, and back.
//!
//! This is one more step, whose newer side is two objects. The facade's `migration` module is its
//! public face.
//!
//! - `pair` has the two objects, and the key by which one finds the other.
//! - `split` and `join` are the step's two directions, and restore nothing. They leave the metadata
//!   to `labels` and `annotations`, and the provider spec to `platform`.
//! - `round_trip` runs them, and restores and saves as `chain` does for the other steps.
//!   `entries` and `guards` have the few rules of its own for that.
//! - `infrastructure_name` names the second object.
//!
//! Stored annotations hold fingerprints of what `split` and `join` return. After a change to their
//! results, the entries at that place no longer match.

mod annotations;
mod entries;
mod error;
mod guards;
mod infrastructure_name;
mod join;
mod labels;
mod pair;
mod platform;
mod round_trip;
mod split;

pub use error::MigrateError;
pub use pair::{Pair, PairKey};
pub use round_trip::{invalid_result, to_cluster_api, to_machine_api};
pub use split::Cluster;

/// The name that messages and the annotation use for a pair.
pub(super) const CLUSTER_API: &str = "Cluster API";

/// The namespaces in which OpenShift runs the controllers of the two APIs.
const MACHINE_API_NAMESPACE: &str = "openshift-machine-api";
const CLUSTER_API_NAMESPACE: &str = "openshift-cluster-api";

/// The annotation with the fewest machines that the autoscaler gives a Cluster API MachineSet.
pub const AUTOSCALER_MIN_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";

/// The annotation with the most. The two count only together.
pub const AUTOSCALER_MAX_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";

/// The seconds that Cluster API tries to delete a Node for, unless a Machine says otherwise.
const NODE_DELETION_SECONDS: i32 = 10;
