//! Describes the Node that a machine would give.

use machine_api_types::Architecture;

/// Holds the size of the Node that a machine would give. The cluster autoscaler needs that to scale
/// a MachineSet up from zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeCapacity {
    /// The number of virtual CPUs.
    pub cpus: u64,
    /// The memory, in MiB.
    pub memory_mib: u64,
    /// The number of GPUs.
    pub gpus: u64,
    /// The architecture of the CPUs, if it is known.
    pub architecture: Option<Architecture>,
}

impl NodeCapacity {
    /// Creates a capacity with no GPUs and no known architecture.
    pub fn new(cpus: u64, memory_mib: u64) -> Self {
        Self { cpus, memory_mib, ..Self::default() }
    }
}
