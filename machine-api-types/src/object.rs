//! An object of any kind that we type, and the macros that make it from the table of kinds.

use crate::Object;
use crate::machine::v1beta1::ProviderSpecValue;

/// Turns a `T` into a trait object. Another crate implements it for `dyn` of its own trait, and so
/// reaches whatever an [`Object`] or a provider spec holds without listing the variants.
pub trait Upcast<T> {
    /// Returns `value` as the trait object.
    fn upcast(value: &T) -> &Self;
    /// The same, to edit the value.
    fn upcast_mut(value: &mut T) -> &mut Self;
}

/// Implements [`Upcast`] for `dyn $trait`, from every type that has the trait.
#[doc(hidden)]
#[macro_export]
macro_rules! upcast_to {
    ($trait:ident) => {
        impl<T: $trait + 'static> $crate::internal::Upcast<T> for dyn $trait {
            fn upcast(value: &T) -> &Self {
                value
            }

            fn upcast_mut(value: &mut T) -> &mut Self {
                value
            }
        }
    };
}

/// Defines `Object` and the constants of `Kind`. `kinds.rs` has the rows.
macro_rules! kinds {
    (
        $($(#[$doc:meta])* $name:ident {
            versions: [$($variant:ident($version:ty)),+ $(,)?],
            stored: $stored:ty,
            $($field:ident: $value:expr,)+
        })+
        [$($file_variant:ident($file:ty)),* $(,)?]
    ) => {
        $crate::object::objects! { $($($variant($version),)+)+ $($file_variant($file),)* }

        impl $crate::Kind {
            $(
                $(#[$doc])*
                pub const $name: Self = Self { info: &$crate::kind::KindInfo {
                    name: <$stored>::KIND,
                    group: <$stored>::GROUP,
                    plural: <$stored>::URL_PATH_SEGMENT,
                    is_namespaced:
                        <<$stored as Resource>::Scope as $crate::kind::Scope>::IS_NAMESPACED,
                    versions: &[$($crate::object::version!($version)),+],
                    api_versions: &[$(<$version>::API_VERSION),+],
                    stored_version: <$stored>::VERSION,
                    steps: $crate::conversion::steps_between!([] $($version),+),
                    $($field: $value,)+
                } };
            )+

            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}
pub(crate) use kinds;

macro_rules! version {
    ($kind:ty) => {
        $crate::kind::Version {
            api_version: <$kind>::API_VERSION,
            kind: <$kind>::KIND,
            shape: &<$kind>::SHAPE,
            about: <$kind>::TYPE_INFO,
        }
    };
}
pub(crate) use version;

/// Defines `Object`, with a variant for each version of each kind.
macro_rules! objects {
    ($($variant:ident($kind:ty),)+) => {
        use k8s_openapi::Resource;
        use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
        use serde::{Deserialize, Deserializer, Serialize};
        use $crate::object::Upcast;
        use $crate::wire::{Inspector, Wire};

        /// An object of any kind that we type, for code that takes whatever a file holds.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Object {
            $(#[doc = concat!("A [`", stringify!($kind), "`].")] $variant(Box<$kind>),)+
        }

        impl Object {
            /// The `apiVersion` and `kind` of everything that this can hold.
            pub const TYPES: &[(&str, &str)] = &[$((<$kind>::API_VERSION, <$kind>::KIND)),+];

            /// The object that `json` is, if we type its `apiVersion` and `kind`.
            pub fn from_json(json: &serde_json::Value) -> Option<Self> {
                Self::decode_as(json["apiVersion"].as_str()?, json["kind"].as_str()?, json).ok()?
            }

            /// Decodes `input`, from any serde format, as the type with this `apiVersion` and
            /// `kind`. It returns `None` if we have no such type.
            pub fn decode_as<'de, D: Deserializer<'de>>(
                api_version: &str,
                kind: &str,
                input: D,
            ) -> Result<Option<Self>, D::Error> {
                match (api_version, kind) {
                    $((<$kind>::API_VERSION, <$kind>::KIND) => {
                        Ok(Some(<$kind>::deserialize(input)?.into()))
                    })+
                    _ => Ok(None),
                }
            }

            /// The object's `apiVersion`.
            pub fn api_version(&self) -> &'static str {
                match self { $(Self::$variant(_) => <$kind>::API_VERSION,)+ }
            }

            /// The object's `kind`.
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$variant(_) => <$kind>::KIND,)+ }
            }

            /// The object's `metadata`.
            pub fn metadata(&self) -> &ObjectMeta {
                match self { $(Self::$variant(object) => &object.metadata,)+ }
            }

            pub(crate) fn inspect(&self, inspector: &mut impl Inspector) {
                match self { $(Self::$variant(object) => object.inspect(&$crate::Cursor::ROOT, inspector),)+ }
            }
        }

        impl $crate::kind::Version {
            /// What the schema of each of [`Object::TYPES`] is made from.
            pub const ALL: &[Self] = &[$($crate::object::version!($kind)),+];
        }

        /// Returns an object as the trait object `D`. A kind without that trait fails to compile,
        /// which a `match` in another crate would not.
        pub fn object_as_dyn<D: ?Sized $(+ Upcast<$kind>)+>(object: &Object) -> &D {
            match object { $(Object::$variant(object) => D::upcast(&**object),)+ }
        }

        /// Does the same as [`object_as_dyn`], for an object that is to be edited.
        pub fn object_as_dyn_mut<D: ?Sized $(+ Upcast<$kind>)+>(object: &mut Object) -> &mut D {
            match object { $(Object::$variant(object) => D::upcast_mut(&mut **object),)+ }
        }

        $(
            impl From<$kind> for Object {
                fn from(object: $kind) -> Self {
                    Self::$variant(Box::new(object))
                }
            }

            /// Gives the object back when it is of another kind or version.
            impl TryFrom<Object> for $kind {
                type Error = Object;

                fn try_from(object: Object) -> Result<Self, Object> {
                    match object {
                        Object::$variant(object) => Ok(*object),
                        other => Err(other),
                    }
                }
            }
        )+
    };
}
pub(crate) use objects;

impl Object {
    /// The provider spec of a Machine, or of a MachineSet's template.
    pub fn provider_spec(&self) -> Option<&ProviderSpecValue> {
        match self {
            Self::Machine(machine) => machine.provider_spec(),
            Self::MachineSet(set) => set.provider_spec(),
            _ => None,
        }
    }

    /// The provider spec of a Machine, or of a MachineSet's template, to edit in place.
    pub fn provider_spec_mut(&mut self) -> Option<&mut ProviderSpecValue> {
        match self {
            Self::Machine(machine) => machine.provider_spec_mut(),
            Self::MachineSet(set) => set.provider_spec_mut(),
            _ => None,
        }
    }
}

/// Any object passes: a CRD cannot choose a schema by `kind`.
impl schemars::JsonSchema for Object {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Object".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
    }
}

/// Reports what the kind that it holds reports.
impl garde::Validate for Object {
    type Context = ();

    fn validate_into(
        &self,
        (): &(),
        parent: &mut dyn FnMut() -> garde::Path,
        report: &mut garde::Report,
    ) {
        crate::check::validate_fields(self, parent, report);
    }
}
