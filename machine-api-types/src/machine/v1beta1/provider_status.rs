//! Defines the provider status: the part of a Machine's status that belongs to one platform.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::aws::AwsMachineProviderStatus;
use super::ibmcloud::IbmCloudMachineProviderStatus;
use crate::wire::{
    Contents, Dialect, Input, RawInput, Shape, Wire, fields_of, schema_and_validate, store_exact,
};

/// What a provider remembers about a machine, which is a Machine's `status.providerStatus`.
///
/// Upstream's controllers often write it without a `kind`, so it cannot say whose it is: read it
/// as the platform that the provider spec names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ProviderStatus(Map<String, Value>);

impl ProviderStatus {
    /// Returns the status as the AWS provider's. Converting that back loses nothing.
    pub fn to_aws(&self) -> AwsMachineProviderStatus {
        // Any JSON object decodes as a wire struct, so the default is never used.
        AwsMachineProviderStatus::deserialize(&self.0).unwrap_or_default()
    }

    /// Returns the status as the IBM Cloud provider's. Converting that back loses nothing.
    pub fn to_ibmcloud(&self) -> IbmCloudMachineProviderStatus {
        // Any JSON object decodes as a wire struct, so the default is never used.
        IbmCloudMachineProviderStatus::deserialize(&self.0).unwrap_or_default()
    }

    /// Returns the status as JSON, for any platform.
    pub fn as_json(&self) -> &Map<String, Value> {
        &self.0
    }
}

impl From<Map<String, Value>> for ProviderStatus {
    fn from(fields: Map<String, Value>) -> Self {
        Self(fields)
    }
}

impl From<AwsMachineProviderStatus> for ProviderStatus {
    fn from(status: AwsMachineProviderStatus) -> Self {
        Self(fields_of(&status))
    }
}

impl From<IbmCloudMachineProviderStatus> for ProviderStatus {
    fn from(status: IbmCloudMachineProviderStatus) -> Self {
        Self(fields_of(&status))
    }
}

schema_and_validate!(ProviderStatus);

impl Wire for ProviderStatus {
    const SHAPE: Shape = Shape::Map(&Shape::Any);

    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Map(map) = input else { return input.keep() };
        store_exact(slot, Self(map.read_json_object()))
    }

    fn contents(&self) -> Contents<'_> {
        Contents::JsonObject(&self.0)
    }
}
