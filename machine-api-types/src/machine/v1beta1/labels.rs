//! The labels and annotations that OpenShift gives a meaning on a Machine.

/// The cluster's infrastructure name, with which cloud resources are marked as the cluster's.
pub const CLUSTER_ID: &str = "machine.openshift.io/cluster-api-cluster";
/// The machine's role: `master` for the control plane, and otherwise `worker`, `infra` or the like.
pub const ROLE: &str = "machine.openshift.io/cluster-api-machine-role";
/// A second label for the role, normally equal to [`ROLE`].
pub const TYPE: &str = "machine.openshift.io/cluster-api-machine-type";
/// The name of the MachineSet that the machine belongs to.
pub const MACHINE_SET: &str = "machine.openshift.io/cluster-api-machineset";
/// The region that the instance runs in. Set by the provider.
pub const REGION: &str = "machine.openshift.io/region";
/// The zone that the instance runs in. Set by the provider.
pub const ZONE: &str = "machine.openshift.io/zone";
/// The instance's type. Set by the provider.
pub const INSTANCE_TYPE: &str = "machine.openshift.io/instance-type";
/// A label that is present, and empty, when the cloud may take the instance back. Set by the
/// provider.
pub const INTERRUPTIBLE: &str = "machine.openshift.io/interruptible-instance";
/// The annotation with the cloud's word for the instance's state. Set by the provider.
pub const INSTANCE_STATE_ANNOTATION: &str = "machine.openshift.io/instance-state";
