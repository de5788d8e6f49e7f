//! Defines the provider spec: the part of a Machine's spec that belongs to one platform.
//!
//! Each row of `provider_specs!` is a platform that has a variant of `ProviderSpecValue`. Any other
//! platform's spec stays JSON in `Other`, and `other_specs.rs` lists the structs for those. This
//! file also decides, in decoding, which variant a spec gets.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::aws::AwsMachineProviderConfig;
use super::ibmcloud::IbmCloudMachineProviderSpec;
use super::other_specs::OtherSpec;
use super::typed_platform::TypedPlatform;
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::upcast::Upcast;
use crate::wire::{
    self, Contents, Dialect, Input, Inspector, MapInput, RawInput, Rest, Shape, TypeInfo, Wire,
    fields_of, read_json_struct, store_exact,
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

/// Defines `ProviderSpecValue`, from a row for each platform that has a variant.
///
/// A row has the variant, which is named as in `Platform`, and its struct; the platform's name for
/// the docs; and the names of the two accessors. All else comes from the struct's `PlatformConfig`.
macro_rules! provider_specs {
    ($(
        $(#[$doc:meta])*
        $platform:ident($spec:ty): $name:literal, $as_ref:ident, $as_mut:ident;
    )+) => {
        /// The configuration of a machine on one platform, which is a Machine's
        /// `spec.providerSpec.value`.
        ///
        /// Its `kind` decides the variant. A kind without a variant of its own is kept as JSON.
        ///
        /// ```
        /// use machine_api::types::Platform;
        /// use machine_api::types::machine::v1beta1::ProviderSpecValue;
        /// use serde_json::json;
        ///
        /// let aws = json!({"kind": "AWSMachineProviderConfig", "instanceType": "m6i.large"});
        /// let spec: ProviderSpecValue = serde_json::from_value(aws)?;
        /// assert_eq!(spec.platform(), Some(Platform::Aws));
        /// let instance_type = spec.as_aws().and_then(|config| config.instance_type.as_deref());
        /// assert_eq!(instance_type, Some("m6i.large"));
        ///
        /// let gcp = json!({"kind": "GCPMachineProviderSpec", "machineType": "n2-standard-4"});
        /// let spec: ProviderSpecValue = serde_json::from_value(gcp.clone())?;
        /// assert!(matches!(spec, ProviderSpecValue::Other(_)));
        /// assert_eq!(serde_json::to_value(&spec)?, gcp);
        /// # Ok::<(), serde_json::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum ProviderSpecValue {
            $($(#[$doc])* $platform(Box<$spec>),)+
            /// Any other kind, as JSON. Azure, GCP, vSphere, Nutanix, PowerVS and bare metal are
            /// here too. Read and edit it through [`PlatformConfig`](super::PlatformConfig).
            Other(Map<String, Value>),
        }

        /// The platforms that have a variant of [`ProviderSpecValue`].
        const WITH_VARIANT: &[TypedPlatform] = &[$(TypedPlatform::of::<$spec>()),+];

        /// Returns a typed provider spec as the trait object `D`. A platform without that trait
        /// fails to compile, which a `match` in another crate would not.
        pub fn spec_as_dyn<D: ?Sized $(+ Upcast<$spec>)+>(value: &ProviderSpecValue) -> Option<&D> {
            match value {
                $(ProviderSpecValue::$platform(spec) => Some(D::upcast(&**spec)),)+
                ProviderSpecValue::Other(_) => None,
            }
        }

        /// Returns a typed provider spec as the trait object `D`, for editing. See [`spec_as_dyn`].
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
                #[doc = concat!("Returns the configuration, if it is for ", $name, ".")]
                pub fn $as_ref(&self) -> Option<&$spec> {
                    if let Self::$platform(spec) = self { Some(spec) } else { None }
                }

                #[doc = concat!("Returns the configuration for editing, if it is for ", $name, ".")]
                pub fn $as_mut(&mut self) -> Option<&mut $spec> {
                    if let Self::$platform(spec) = self { Some(spec) } else { None }
                }
            )+

            /// Returns the platform that the configuration is read as, unless it is `Other`.
            pub fn platform(&self) -> Option<Platform> {
                match self {
                    $(Self::$platform(_) => Some(Platform::$platform),)+
                    Self::Other(_) => None,
                }
            }

            /// Returns the `kind` that the configuration states.
            pub fn kind(&self) -> Option<&str> {
                match self {
                    $(Self::$platform(spec) => spec.kind.as_deref(),)+
                    Self::Other(fields) => text_in_any_case(fields, "kind"),
                }
            }

            /// Returns the cloud and the Secrets that the configuration names. For `Other`,
            /// those are its `credentialsSecret` and `userDataSecret`.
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

            fn api_version(&self) -> Option<&str> {
                match self {
                    $(Self::$platform(spec) => spec.api_version.as_deref(),)+
                    Self::Other(fields) => text_in_any_case(fields, "apiVersion"),
                }
            }

            /// Decodes `map` as the spec of `platform`, or as `Other` if that is not a typed one.
            fn decode(platform: Option<Platform>, map: &mut dyn MapInput) -> Self {
                match platform {
                    $(Some(Platform::$platform) => {
                        let mut spec = Box::<$spec>::default();
                        map.read_record(&mut *spec, <$spec>::TYPE_INFO);
                        Self::$platform(spec)
                    })+
                    _ => Self::Other(map.read_json_object()),
                }
            }

            /// Does the same as [`Self::decode`], for a spec that is already JSON.
            fn from_json(platform: Option<Platform>, fields: Map<String, Value>) -> Self {
                match platform {
                    $(Some(Platform::$platform) => Self::$platform(read_json_struct(&fields)),)+
                    _ => Self::Other(fields),
                }
            }

            fn spec_contents(&self) -> Contents<'_> {
                match self {
                    $(Self::$platform(spec) => Contents::Record(&**spec),)+
                    Self::Other(fields) => Contents::JsonObject(fields),
                }
            }

            fn inspect_spec(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
                match self {
                    $(Self::$platform(spec) => spec.inspect(at, inspector),)+
                    Self::Other(_) => {
                        if let Some(spec) = OtherSpec::decode(self, inspector.cluster_platform()) {
                            spec.inspect(at, inspector);
                        }
                    }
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
    /// Returns a copy of the spec as any type of your own, whatever its `kind` is.
    ///
    /// For a type that has [`PlatformConfig`](super::PlatformConfig), use
    /// [`to_config`](Self::to_config), which checks the `kind`.
    ///
    /// # Errors
    ///
    /// Fails when `T` refuses the data.
    pub fn to_custom<T: serde::de::DeserializeOwned>(&self) -> Result<T, serde_json::Error> {
        serde_json::from_value(fields_of(self).into())
    }

    /// Reads the configuration as a cluster on `platform` does, whatever its `kind` says. What it
    /// encodes to stays the same.
    pub fn read_as(&mut self, platform: Platform) {
        let is_typed = variant_of(platform).is_some();
        self.decode_again_as(if is_typed { Some(platform) } else { None });
    }

    /// Reads the configuration as the platform that its `kind`, or else its API group, points to.
    pub(super) fn read_as_stated_platform(&mut self) {
        let by_kind = self.kind().and_then(platform_of_kind);
        let platform = by_kind.or_else(|| self.api_group().and_then(platform_of_group));
        self.decode_again_as(platform);
    }

    /// Changes to the variant of `platform`, or to `Other` for `None`, by encoding and decoding.
    fn decode_again_as(&mut self, platform: Option<Platform>) {
        if self.platform() == platform {
            return;
        }
        *self = Self::from_json(platform, fields_of(self));
    }

    /// Returns the group of the `apiVersion` that the configuration states.
    pub(super) fn api_group(&self) -> Option<&str> {
        let (group, _version) = self.api_version()?.split_once('/')?;
        Some(group)
    }

    /// Returns the row of the configuration's platform, unless it is `Other`.
    pub(super) fn typed_platform(&self) -> Option<&'static TypedPlatform> {
        variant_of(self.platform()?)
    }
}

impl TypedPlatform {
    /// Returns every platform that we have a struct for.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        WITH_VARIANT.iter().chain(OtherSpec::PLATFORMS)
    }
}

fn variant_of(platform: Platform) -> Option<&'static TypedPlatform> {
    WITH_VARIANT.iter().find(|typed| typed.platform == platform)
}

fn platform_of_kind(kind: &str) -> Option<Platform> {
    let typed = WITH_VARIANT.iter().find(|typed| typed.kind == kind)?;
    Some(typed.platform)
}

fn platform_of_group(group: &str) -> Option<Platform> {
    let typed = WITH_VARIANT.iter().find(|typed| typed.legacy_group == Some(group))?;
    Some(typed.platform)
}

/// What the first entries of a provider spec suggest that it is.
struct Guess {
    /// The typed platform, or `None` if the `kind` is some other.
    platform: Option<Platform>,
}

/// Guesses the platform from one entry, or returns `None` if that entry gives no hint.
///
/// A key is a hint if only one platform has it. A value is a hint if its key is `kind`.
fn guess_platform(key: &str, value: Option<&Value>) -> Option<Guess> {
    match value {
        Some(kind) if key == "kind" => {
            Some(Guess { platform: kind.as_str().and_then(platform_of_kind) })
        }
        Some(_) => None,
        None => Some(Guess { platform: Some(only_platform_with_field(key)?) }),
    }
}

fn only_platform_with_field(name: &str) -> Option<Platform> {
    let has_field = |typed: &&TypedPlatform| typed.fields.iter().any(|field| field.name == name);
    let mut platforms = WITH_VARIANT.iter().filter(has_field);
    match (platforms.next(), platforms.next()) {
        (Some(only), None) => Some(only.platform),
        _ => None,
    }
}

/// Looks a key up in any case. Of several spellings the last in order counts, as in a typed spec.
fn value_in_any_case<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    let spellings = fields.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
    spellings.max_by_key(|(key, _)| *key).map(|(_, value)| value)
}

fn text_in_any_case<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a str> {
    value_in_any_case(fields, name)?.as_str()
}

/// Returns the Secret that `field` names in the spec of a platform that we do not type.
fn secret_in(fields: &Map<String, Value>, field: &str) -> Option<SecretName> {
    let reference = value_in_any_case(fields, field)?.as_object()?;
    let text = |key| text_in_any_case(reference, key).filter(|text| !text.is_empty());
    let mut secret = SecretName::new(field, text("name")?);
    secret.namespace = text("namespace").map(str::to_owned);
    Some(secret)
}

wire::schema_and_validate!(ProviderSpecValue);

impl Wire for ProviderSpecValue {
    const SHAPE: Shape = Shape::Map(&Shape::Any);
    const TYPE_INFO: &'static TypeInfo = &TypeInfo { is_provider_spec: true, ..TypeInfo::EMPTY };

    fn inspect(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
        self.inspect_spec(at, inspector);
    }

    // `kind` may come after any number of keys. Rather than buffer them all, we guess the platform
    // from the first entry that gives a hint. Decoding loses nothing, so a wrong guess is undone
    // once the `kind` is known.
    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Map(map) = input else { return input.keep() };
        let mut guess = None;
        map.look_ahead(&mut |key, value| {
            guess = guess_platform(key, value);
            guess.is_some()
        });
        let mut spec = Self::decode(guess.and_then(|guess| guess.platform), map);
        spec.read_as_stated_platform();
        store_exact(slot, spec)
    }

    fn contents(&self) -> Contents<'_> {
        self.spec_contents()
    }
}

impl<'de> Deserialize<'de> for ProviderSpecValue {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        wire::deserialize(input)
    }
}
