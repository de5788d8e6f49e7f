//! The ways in which a provider spec names something in Prism Central.

use crate::wire::{Rest, Wire, wire_enum};

/// Names a Prism Element, an image, a subnet or a project, by its UUID or by its name.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ResourceIdentifier {
    /// Which of the other two fields is read. When it is unset, nothing is named.
    pub type_: Option<IdentifierType>,
    /// The resource's UUID. The type `uuid` needs it.
    pub uuid: Option<String>,
    /// The resource's name, which no other of its kind may have. The type `name` needs it.
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

impl ResourceIdentifier {
    /// Returns an identifier of the type `uuid`.
    pub fn by_uuid(uuid: impl Into<String>) -> Self {
        Self::default().with_type(IdentifierType::Uuid).with_uuid(uuid)
    }

    /// Returns an identifier of the type `name`.
    pub fn by_name(name: impl Into<String>) -> Self {
        Self::default().with_type(IdentifierType::Name).with_name(name)
    }
}

wire_enum! {
    /// Says how a resource is named. An Infrastructure spells these values `UUID` and `Name`, which
    /// a provider spec does not accept.
    closed enum IdentifierType {
        /// The resource is named by its UUID.
        Uuid = "uuid",
        /// The resource is named by its name.
        Name = "name",
    }
}

/// Names a model of GPU, of which the VM gets one.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Gpu {
    /// Which of the other two fields is read.
    #[wire(required)]
    pub type_: Option<GpuIdentifierType>,
    /// The GPU's device ID. The type `DeviceID` needs it.
    #[wire(name = "deviceID")]
    pub device_id: Option<i32>,
    /// The GPU's name, as Prism shows it. The type `Name` needs it.
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a GPU is named.
    closed enum GpuIdentifierType {
        /// The GPU is named by its name.
        Name = "Name",
        /// The GPU is named by its device ID.
        DeviceId = "DeviceID",
    }
}
