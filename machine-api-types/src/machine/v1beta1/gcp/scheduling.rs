//! The choices of when Compute Engine may stop, move or restart an instance.

use crate::wire::wire_enum;

wire_enum! {
    /// Says how an instance is paid for, if not on demand.
    open enum ProvisioningModel {
        /// The instance uses spare capacity, which Compute Engine may take back.
        Spot = "Spot",
    }
}

wire_enum! {
    /// Says what happens to an instance when its host needs maintenance.
    closed enum HostMaintenance {
        /// The instance moves to another host while it runs.
        Migrate = "Migrate",
        /// The instance is stopped. GPUs and confidential computing need this.
        Terminate = "Terminate",
    }
}

wire_enum! {
    /// Says whether an instance starts again after it crashed or Compute Engine stopped it.
    closed enum RestartPolicy {
        /// The instance starts again. A preemptible or Spot instance cannot.
        Always = "Always",
        /// The instance stays off.
        Never = "Never",
    }
}
