//! The provider status of a machine on PowerVS.

use crate::meta::v1::Condition;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the provider status of a machine on PowerVS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct PowerVsMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `PowerVSMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// The machine's conditions, which say whether the creation succeeded.
    pub conditions: Option<Vec<Condition>>,
    /// The instance's ID, once it has been created.
    pub instance_id: Option<String>,
    /// The ID of the instance's workspace, once it has been looked up.
    #[wire(name = "serviceInstanceID")]
    pub service_instance_id: Option<String>,
    /// The instance's state when it was last seen.
    pub instance_state: Option<InstanceState>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes the state of an instance on PowerVS.
    open enum InstanceState {
        /// The instance is being created.
        Build = "BUILD",
        /// The instance has started.
        Active = "ACTIVE",
        /// The instance is off.
        Shutoff = "SHUTOFF",
    }
}
