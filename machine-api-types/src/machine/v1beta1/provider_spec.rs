//! The parts of a Machine that belong to one platform.

use serde::de::MapAccess;
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::aws::{AwsMachineProviderConfig, AwsMachineProviderStatus};
use crate::wire::{
    self, Dialect, Inexact, Inspector, Rest, Shape, Wire, exact, read_struct, to_json,
};
use crate::{Cursor, Platform};

/// Holds the part of a machine's spec that belongs to one platform.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ProviderSpec {
    /// The platform's own configuration.
    pub value: Option<ProviderSpecValue>,
    pub(crate) rest: Rest,
}

impl From<AwsMachineProviderConfig> for ProviderSpec {
    fn from(config: AwsMachineProviderConfig) -> Self {
        Self::default().with_value(config)
    }
}

/// One platform's configuration of a machine, told apart by its `kind`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ProviderSpecValue {
    /// An `AWSMachineProviderConfig`.
    Aws(Box<AwsMachineProviderConfig>),
    /// Any other kind, untouched. A later release may give such a kind a variant of its own.
    Other(Map<String, Value>),
}

impl ProviderSpecValue {
    /// The configuration, if it is for AWS.
    pub fn as_aws(&self) -> Option<&AwsMachineProviderConfig> {
        match self {
            Self::Aws(config) => Some(config),
            Self::Other(_) => None,
        }
    }

    /// The configuration, if it is for AWS, to edit in place.
    pub fn as_aws_mut(&mut self) -> Option<&mut AwsMachineProviderConfig> {
        match self {
            Self::Aws(config) => Some(config),
            Self::Other(_) => None,
        }
    }

    /// The `kind` that the configuration states.
    pub fn kind(&self) -> Option<&str> {
        match self {
            Self::Aws(config) => config.kind.as_deref(),
            Self::Other(fields) => fields.get("kind")?.as_str(),
        }
    }

    /// Reads the configuration as a cluster on `platform` does, whatever its `kind` says. What it
    /// encodes to stays the same.
    pub fn read_as(&mut self, platform: Platform) {
        match (&*self, platform) {
            (Self::Other(fields), Platform::Aws) => {
                if let Ok(config) = AwsMachineProviderConfig::deserialize(fields) {
                    *self = Self::Aws(Box::new(config));
                }
            }
            (Self::Aws(_), Platform::Aws) | (Self::Other(_), _) => {}
            (Self::Aws(config), _) => *self = Self::Other(fields_of(config)),
        }
    }
}

/// Fills in `apiVersion` and `kind` where they are unset.
impl From<AwsMachineProviderConfig> for ProviderSpecValue {
    fn from(mut config: AwsMachineProviderConfig) -> Self {
        config.api_version.get_or_insert_with(|| AwsMachineProviderConfig::API_VERSION.to_owned());
        config.kind.get_or_insert_with(|| AwsMachineProviderConfig::KIND.to_owned());
        Self::Aws(Box::new(config))
    }
}

impl Wire for ProviderSpecValue {
    const SHAPE: Shape = Shape::Map(&Shape::Any);

    fn inspect(&self, at: &Cursor<'_>, inspector: &mut impl Inspector) {
        if let Self::Aws(config) = self {
            config.inspect(at, inspector);
        }
    }

    // `kind` may stand anywhere. Rather than buffer the keys before it, read the whole as AWS:
    // that loses nothing, so a wrong guess can be undone.
    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        let mut config = Box::<AwsMachineProviderConfig>::default();
        read_struct(&mut *config, map)?;
        let is_aws = config.claims_to_be_aws();
        Ok(exact(slot, if is_aws { Self::Aws(config) } else { Self::Other(fields_of(&config)) }))
    }
}

impl<'de> Deserialize<'de> for ProviderSpecValue {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        wire::deserialize(input)
    }
}

/// What a provider remembers about a machine.
///
/// Upstream's controllers often write it without a `kind`, so it cannot say whose it is: read it
/// as the platform that the provider spec names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ProviderStatus(Map<String, Value>);

impl ProviderStatus {
    /// The status as the AWS provider's. Converting that back loses nothing.
    pub fn to_aws(&self) -> AwsMachineProviderStatus {
        AwsMachineProviderStatus::deserialize(&self.0).unwrap_or_default()
    }

    /// The status as JSON, for any platform.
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

impl Wire for ProviderStatus {
    const SHAPE: Shape = Shape::Map(&Shape::Any);

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        Self::deserialize(MapAccessDeserializer::new(map)).map(|value| exact(slot, value))
    }
}

fn fields_of(record: &impl Serialize) -> Map<String, Value> {
    match to_json(record) {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}
