//! The macros that turn the rows of `kinds.rs` into `Object` and the constants of `Kind`.

/// Defines `Object` and the constants of `Kind`.
///
/// It takes a row for each kind, then in brackets the types that get only an `Object` variant.
macro_rules! kinds {
    (
        $($(#[$doc:meta])* $name:ident {
            versions: [$($variant:ident($version:ty)),+ $(,)?],
            stored: $stored:ty,
            $($field:ident: $value:expr,)+
        })+
        [$($file_variant:ident($file:ty)),* $(,)?]
    ) => {
        $crate::kinds_macro::object_enum! {
            $($($variant($version),)+)+
            $($file_variant($file),)*
        }

        impl $crate::Kind {
            $(
                $(#[$doc])*
                pub const $name: Self = Self { info: &$crate::kind::KindInfo {
                    name: <$stored>::KIND,
                    group: <$stored>::GROUP,
                    plural: <$stored>::URL_PATH_SEGMENT,
                    is_namespaced:
                        <<$stored as Resource>::Scope as $crate::kind::Scope>::IS_NAMESPACED,
                    versions: &[$($crate::kinds_macro::version!($version)),+],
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

/// Makes the `Version` that describes the struct of a root kind.
macro_rules! version {
    ($kind:ty) => {
        $crate::kind::Version {
            api_version: <$kind>::API_VERSION,
            kind: <$kind>::KIND,
            shape: &<$kind>::SHAPE,
            type_info: <$kind>::TYPE_INFO,
        }
    };
}
pub(crate) use version;

/// Defines `Object`, with a variant for each version of each kind.
macro_rules! object_enum {
    ($($variant:ident($kind:ty),)+) => {
        use k8s_openapi::Resource;
        use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
        use serde::{Deserialize, Deserializer, Serialize};
        use $crate::upcast::Upcast;
        use $crate::wire::{Inspector, Wire};

        /// An object of any kind that has a struct here, for code that takes whatever a file holds.
        ///
        /// It has a variant for each version of each kind. Match on it, or use `try_into`.
        ///
        /// ```
        /// use machine_api::types::Object;
        /// use serde_json::json;
        ///
        /// let object = Object::from_json(&json!({
        ///     "apiVersion": "machine.openshift.io/v1beta1",
        ///     "kind": "MachineSet",
        ///     "metadata": {"name": "workers"},
        ///     "spec": {"replicas": 3},
        /// }));
        /// let Some(Object::MachineSet(set)) = object else { panic!("not a MachineSet") };
        /// assert_eq!(set.replicas(), 3);
        ///
        /// let config_map = json!({"apiVersion": "v1", "kind": "ConfigMap"});
        /// assert_eq!(Object::from_json(&config_map), None);
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Object {
            $(#[doc = concat!("A [`", stringify!($kind), "`].")] $variant(Box<$kind>),)+
        }

        impl Object {
            /// The `apiVersion` and `kind` of everything that this can hold.
            pub const TYPES: &[(&str, &str)] = &[$((<$kind>::API_VERSION, <$kind>::KIND)),+];

            /// Decodes `json`, or returns `None` if its `apiVersion` and `kind` have no type here.
            pub fn from_json(json: &serde_json::Value) -> Option<Self> {
                let api_version = json["apiVersion"].as_str()?;
                let kind = json["kind"].as_str()?;
                // Decoding fails only on broken syntax or another kind, and neither is possible.
                Self::decode_as(api_version, kind, json).ok()?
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

            /// Returns the object's `apiVersion`.
            pub fn api_version(&self) -> &'static str {
                match self { $(Self::$variant(_) => <$kind>::API_VERSION,)+ }
            }

            /// Returns the object's `kind`.
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$variant(_) => <$kind>::KIND,)+ }
            }

            /// Returns the object's `metadata`.
            pub fn metadata(&self) -> &ObjectMeta {
                match self { $(Self::$variant(object) => &object.metadata,)+ }
            }

            /// Shows `inspector` the fields of the object inside.
            pub(crate) fn inspect(&self, inspector: &mut dyn Inspector) {
                let root = $crate::Cursor::ROOT;
                match self { $(Self::$variant(object) => object.inspect(&root, inspector),)+ }
            }
        }

        impl $crate::kind::Version {
            /// The description of each of [`Object::TYPES`], from which its schema is written.
            pub const ALL: &[Self] = &[$($crate::kinds_macro::version!($kind)),+];
        }

        /// Returns an object as the trait object `D`. A kind without that trait fails to compile,
        /// which a `match` in another crate would not.
        pub fn object_as_dyn<D: ?Sized $(+ Upcast<$kind>)+>(object: &Object) -> &D {
            match object { $(Object::$variant(object) => D::upcast(&**object),)+ }
        }

        /// Returns an object as the trait object `D`, for editing. See [`object_as_dyn`].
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
pub(crate) use object_enum;
