//! The part of a Machine's spec that belongs to one platform.

use serde::de::MapAccess;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::PlatformConfig;
use super::aws::AwsMachineProviderConfig;
use super::ibmcloud::IbmCloudMachineProviderSpec;
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::object::Upcast;
use crate::wire::{
    self, Dialect, Field, Inexact, Inspector, Peeked, Rest, Shape, Struct, TypeInfo, Wire, exact,
    fields_of, read_struct,
};
use crate::{CloudAccess, Cursor, Platform, SecretName};

/// Holds the part of a machine's spec that belongs to one platform.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ProviderSpec {
    /// The platform's own configuration.
    pub value: Option<ProviderSpecValue>,
    pub(crate) rest: Rest,
}

/// One row of the table of typed platforms.
pub struct TypedPlatform {
    /// The platform.
    pub platform: Platform,
    /// The `kind` of its spec.
    pub kind: &'static str,
    /// The API group that only its spec has.
    pub legacy_group: Option<&'static str>,
    /// The fields of its spec.
    pub fields: &'static [Field],
}

/// Defines `ProviderSpecValue` from the rows below. All else comes from each type's `PlatformConfig`.
macro_rules! provider_specs {
    ($($(#[$doc:meta])* $platform:ident($spec:ty): $name:literal, $as_ref:ident, $as_mut:ident;)+) => {
        /// One platform's configuration of a machine, told apart by its `kind`.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum ProviderSpecValue {
            $($(#[$doc])* $platform(Box<$spec>),)+
            /// Any other kind, untouched. Read and edit it through [`PlatformConfig`].
            Other(Map<String, Value>),
        }

        impl TypedPlatform {
            /// The platforms that have a variant of [`ProviderSpecValue`].
            pub const ALL: &[Self] = &[$(Self {
                platform: <$spec as PlatformConfig>::PLATFORM,
                kind: <$spec as PlatformConfig>::KIND,
                legacy_group: <$spec as PlatformConfig>::LEGACY_GROUP,
                fields: <$spec>::FIELDS,
            }),+];
        }

        /// Returns a typed provider spec as the trait object `D`. A platform without that trait
        /// fails to compile, which a `match` in another crate would not.
        pub fn spec_as_dyn<D: ?Sized $(+ Upcast<$spec>)+>(value: &ProviderSpecValue) -> Option<&D> {
            match value {
                $(ProviderSpecValue::$platform(spec) => Some(D::upcast(&**spec)),)+
                ProviderSpecValue::Other(_) => None,
            }
        }

        /// Does the same as [`spec_as_dyn`], for a spec that is to be edited.
        pub fn spec_as_dyn_mut<D: ?Sized $(+ Upcast<$spec>)+>(
            value: &mut ProviderSpecValue,
        ) -> Option<&mut D> {
            match value {
                $(ProviderSpecValue::$platform(spec) => Some(D::upcast_mut(&mut **spec)),)+
                ProviderSpecValue::Other(_) => None,
            }
        }

        impl ProviderSpecValue {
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

            /// Returns the cloud and the Secrets that the configuration names. For a kind that we
            /// do not type, those are its `credentialsSecret` and `userDataSecret`.
            pub fn cloud_access(&self) -> CloudAccess {
                match self {
                    $(Self::$platform(spec) => CloudAccess::of(&**spec),)+
                    Self::Other(fields) => CloudAccess {
                        credentials_secret: secret_in(fields, "credentialsSecret"),
                        user_data_secret: secret_in(fields, "userDataSecret"),
                        ..CloudAccess::default()
                    },
                }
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
    /// The spec as any type of your own, whatever its `kind` is. For a type that has
    /// [`PlatformConfig`], use [`to_config`](Self::to_config), which checks the `kind`.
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
        let typed = TypedPlatform::ALL.iter().find(|typed| typed.platform == platform);
        self.reread(typed.map(|typed| typed.platform));
    }

    /// Reads the configuration as the platform that its `kind`, or else its API group, points to.
    pub(super) fn read_as_claimed(&mut self) {
        let claimed = self.kind().and_then(platform_of_kind).or_else(|| {
            let group = self.group()?;
            let typed =
                TypedPlatform::ALL.iter().find(|typed| typed.legacy_group == Some(group))?;
            Some(typed.platform)
        });
        self.reread(claimed);
    }

    fn reread(&mut self, platform: Option<Platform>) {
        if self.platform() != platform {
            let entries = MapDeserializer::<_, serde_json::Error>::new(fields_of(self).into_iter());
            if let Ok(reread) = Self::decode(platform, entries) {
                *self = reread;
            }
        }
    }

    pub(super) fn group(&self) -> Option<&str> {
        Some(self.type_meta().0?.split_once('/')?.0)
    }

    pub(super) fn typed(&self) -> Option<&'static TypedPlatform> {
        TypedPlatform::ALL.iter().find(|typed| Some(typed.platform) == self.platform())
    }
}

fn platform_of_kind(kind: &str) -> Option<Platform> {
    let typed = TypedPlatform::ALL.iter().find(|typed| typed.kind == kind)?;
    Some(typed.platform)
}

/// The platform that one entry points to: by naming its kind, or by a key that only it has.
fn told_by(key: &str, value: Option<&Value>) -> Option<Option<Platform>> {
    if let Some(value) = value {
        return (key == "kind").then(|| value.as_str().and_then(platform_of_kind));
    }
    let mut owners = TypedPlatform::ALL
        .iter()
        .filter(|typed| typed.fields.iter().any(|field| field.name == key));
    match (owners.next(), owners.next()) {
        (Some(only), None) => Some(Some(only.platform)),
        _ => None,
    }
}

/// Of several spellings the greatest counts, as in a typed spec.
fn in_any_case<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    let spellings = fields.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
    spellings.max_by_key(|(key, _)| *key).map(|(_, value)| value)
}

fn text_in_any_case<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a str> {
    in_any_case(fields, name)?.as_str()
}

fn secret_in(fields: &Map<String, Value>, field: &str) -> Option<SecretName> {
    let reference = in_any_case(fields, field)?.as_object()?;
    let text = |key| text_in_any_case(reference, key).filter(|text| !text.is_empty());
    let mut secret = SecretName::new(field, text("name")?);
    secret.namespace = text("namespace").map(str::to_owned);
    Some(secret)
}

wire::schema_and_validate!(ProviderSpecValue);

impl Wire for ProviderSpecValue {
    const SHAPE: Shape = Shape::Map(&Shape::Any);
    const TYPE_INFO: &'static TypeInfo = &TypeInfo { is_provider_spec: true, ..TypeInfo::NOTHING };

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
        spec.read_as_claimed();
        Ok(exact(slot, spec))
    }
}

impl<'de> Deserialize<'de> for ProviderSpecValue {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        wire::deserialize(input)
    }
}
