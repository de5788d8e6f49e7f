//! The part of a Machine's spec that belongs to one platform.

use serde::de::MapAccess;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::aws::AwsMachineProviderConfig;
use super::ibmcloud::IbmCloudMachineProviderSpec;
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::wire::{
    self, About, Dialect, Field, Inexact, Inspector, Peeked, Rest, Shape, Struct, Wire, exact,
    fields_of, read_struct,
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

/// Lists each typed platform once.
macro_rules! provider_specs {
    ($($(#[$doc:meta])* $platform:ident($spec:ty): $name:literal, $as_ref:ident, $as_mut:ident;)+) => {
        /// One platform's configuration of a machine, told apart by its `kind`.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum ProviderSpecValue {
            $($(#[$doc])* $platform(Box<$spec>),)+
            /// Any other kind, untouched. A later release may give such a kind a variant of its own.
            Other(Map<String, Value>),
        }

        impl ProviderSpecValue {
            /// Each typed platform, with the `kind` and the fields of its spec.
            #[doc(hidden)]
            pub const TYPED: &[(Platform, &str, &[Field])] =
                &[$((Platform::$platform, <$spec>::KIND, <$spec>::FIELDS)),+];

            $(
                #[doc = concat!("The configuration, if it is for ", $name, ".")]
                pub fn $as_ref(&self) -> Option<&$spec> {
                    if let Self::$platform(spec) = self { Some(spec) } else { None }
                }

                #[doc = concat!("The configuration, if it is for ", $name, ", to edit in place.")]
                pub fn $as_mut(&mut self) -> Option<&mut $spec> {
                    if let Self::$platform(spec) = self { Some(spec) } else { None }
                }
            )+

            /// The platform that the configuration is read as, if we type it.
            pub fn platform(&self) -> Option<Platform> {
                match self {
                    $(Self::$platform(_) => Some(Platform::$platform),)+
                    Self::Other(_) => None,
                }
            }

            /// The `kind` that the configuration states.
            pub fn kind(&self) -> Option<&str> {
                self.type_meta().1
            }

            fn type_meta(&self) -> (Option<&str>, Option<&str>) {
                match self {
                    $(Self::$platform(spec) => (spec.api_version.as_deref(), spec.kind.as_deref()),)+
                    Self::Other(fields) => {
                        (text_in_any_case(fields, "apiVersion"), text_in_any_case(fields, "kind"))
                    }
                }
            }

            fn decode<'de, A: MapAccess<'de>>(
                platform: Option<Platform>,
                map: A,
            ) -> Result<Self, A::Error> {
                match platform {
                    $(Some(Platform::$platform) => {
                        let mut spec = Box::<$spec>::default();
                        read_struct(&mut *spec, map).map(|()| Self::$platform(spec))
                    })+
                    _ => Map::deserialize(MapAccessDeserializer::new(map)).map(Self::Other),
                }
            }

            fn inspect_spec(&self, at: &Cursor<'_>, inspector: &mut impl Inspector) {
                match self {
                    $(Self::$platform(spec) => spec.inspect(at, inspector),)+
                    Self::Other(_) => {}
                }
            }
        }

        $(
            /// Fills in `apiVersion` and `kind` where they are unset.
            impl From<$spec> for ProviderSpecValue {
                fn from(mut spec: $spec) -> Self {
                    spec.api_version.get_or_insert_with(|| <$spec>::API_VERSION.to_owned());
                    spec.kind.get_or_insert_with(|| <$spec>::KIND.to_owned());
                    Self::$platform(Box::new(spec))
                }
            }

            impl From<$spec> for ProviderSpec {
                fn from(spec: $spec) -> Self {
                    Self::default().with_value(spec)
                }
            }
        )+
    };
}

provider_specs! {
    /// An `AWSMachineProviderConfig`.
    Aws(AwsMachineProviderConfig): "AWS", as_aws, as_aws_mut;
    /// An `OpenstackProviderSpec`.
    OpenStack(OpenstackProviderSpec): "OpenStack", as_openstack, as_openstack_mut;
    /// An `IBMCloudMachineProviderSpec`.
    IbmCloud(IbmCloudMachineProviderSpec): "IBM Cloud", as_ibmcloud, as_ibmcloud_mut;
}

impl ProviderSpecValue {
    /// The spec as a type of your own. Unlike a match on [`Other`](Self::Other), this goes on working
    /// when a later release types that platform.
    ///
    /// # Errors
    ///
    /// When `T` refuses the data.
    pub fn to_custom<T: serde::de::DeserializeOwned>(&self) -> Result<T, serde_json::Error> {
        serde_json::from_value(fields_of(self).into())
    }

    /// Reads the configuration as a cluster on `platform` does, whatever its `kind` says. What it
    /// encodes to stays the same.
    pub fn read_as(&mut self, platform: Platform) {
        self.reread(Some(platform).filter(|_| Self::TYPED.iter().any(|row| row.0 == platform)));
    }

    fn reread(&mut self, platform: Option<Platform>) {
        if self.platform() != platform {
            let entries = MapDeserializer::<_, serde_json::Error>::new(fields_of(self).into_iter());
            if let Ok(reread) = Self::decode(platform, entries) {
                *self = reread;
            }
        }
    }

    fn claimed_platform(&self) -> Option<Platform> {
        let (api_version, kind) = self.type_meta();
        kind.and_then(platform_of_kind).or_else(|| match api_version?.split_once('/')?.0 {
            "awsproviderconfig.openshift.io" => Some(Platform::Aws),
            "openstackproviderconfig.openshift.io" => Some(Platform::OpenStack),
            "ibmcloudproviderconfig.openshift.io" => Some(Platform::IbmCloud),
            _ => None,
        })
    }
}

fn platform_of_kind(kind: &str) -> Option<Platform> {
    ProviderSpecValue::TYPED.iter().find(|(_, ours, _)| *ours == kind).map(|row| row.0)
}

/// The platform that one entry points to: by naming its kind, or by a key that only it has.
fn told_by(key: &str, value: Option<&Value>) -> Option<Option<Platform>> {
    if let Some(value) = value {
        return (key == "kind").then(|| value.as_str().and_then(platform_of_kind));
    }
    let mut owners = ProviderSpecValue::TYPED
        .iter()
        .filter(|(.., fields)| fields.iter().any(|field| field.name == key));
    owners.next().filter(|_| owners.next().is_none()).map(|row| Some(row.0))
}

/// Of several spellings the greatest counts, as in a typed spec.
fn text_in_any_case<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a str> {
    let spellings = fields.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
    spellings.max_by_key(|(key, _)| *key)?.1.as_str()
}

impl Wire for ProviderSpecValue {
    const SHAPE: Shape = Shape::Map(&Shape::Any);
    const ABOUT: &'static About = &About { is_provider_spec: true, ..About::NOTHING };

    fn inspect(&self, at: &Cursor<'_>, inspector: &mut impl Inspector) {
        self.inspect_spec(at, inspector);
    }

    // `kind` may stand anywhere. Rather than buffer all the keys before it, go by the first one
    // that tells: decoding loses nothing, so a wrong guess can be undone.
    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        let (guess, map) = Peeked::until(map, told_by)?;
        let mut spec = Self::decode(guess.flatten(), map)?;
        spec.reread(spec.claimed_platform());
        Ok(exact(slot, spec))
    }
}

impl<'de> Deserialize<'de> for ProviderSpecValue {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        wire::deserialize(input)
    }
}
