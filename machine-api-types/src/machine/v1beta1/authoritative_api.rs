//! The values that say whether OpenShift's Machine API or Cluster API manages a machine.

use crate::wire::wire_enum;

wire_enum! {
    /// Describes an API whose controllers can manage a machine.
    closed enum AuthoritativeApi {
        /// OpenShift's Machine API.
        MachineApi = "MachineAPI",
        /// Cluster API.
        ClusterApi = "ClusterAPI",
    }
}

wire_enum! {
    /// Says which API's controllers manage an object. Every change passes through `Migrating`.
    closed enum AuthoritativeApiStatus {
        /// OpenShift's Machine API.
        MachineApi = "MachineAPI",
        /// Cluster API.
        ClusterApi = "ClusterAPI",
        /// Neither API, while the object moves from one to the other.
        Migrating = "Migrating",
    }
}
