//! An object of any kind that we type.

use k8s_openapi::Resource;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Deserializer, Serialize};

use crate::machine::v1beta1::{Machine, MachineSet};

/// Lists each root kind once.
macro_rules! objects {
    ($($(#[$doc:meta])* $kind:ident,)+) => {
        /// An object of any kind that we type, for code that takes whatever a file holds.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Object { $($(#[$doc])* $kind(Box<$kind>),)+ }

        impl Object {
            /// The `apiVersion` and `kind` of everything that this can hold.
            pub const TYPES: &[(&str, &str)] = &[$(($kind::API_VERSION, $kind::KIND)),+];

            /// Decodes `input` as the type with this `apiVersion` and `kind`, if we have one.
            #[doc(hidden)]
            pub fn decode_as<'de, D: Deserializer<'de>>(
                api_version: &str,
                kind: &str,
                input: D,
            ) -> Result<Option<Self>, D::Error> {
                match (api_version, kind) {
                    $(($kind::API_VERSION, $kind::KIND) => {
                        Ok(Some($kind::deserialize(input)?.into()))
                    })+
                    _ => Ok(None),
                }
            }

            /// The object's `kind`.
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$kind(_) => $kind::KIND,)+ }
            }

            /// The object's `metadata`.
            pub fn metadata(&self) -> &ObjectMeta {
                match self { $(Self::$kind(object) => &object.metadata,)+ }
            }
        }

        $(impl From<$kind> for Object {
            fn from(object: $kind) -> Self {
                Self::$kind(Box::new(object))
            }
        })+
    };
}

objects! {
    /// An OpenShift Machine.
    Machine,
    /// An OpenShift MachineSet.
    MachineSet,
}

/// Makes a namespaced root kind usable with `kube::Api`.
macro_rules! resource {
    ($kind:ident, $group:literal, $version:literal, $plural:literal) => {
        impl k8s_openapi::Resource for $kind {
            const API_VERSION: &'static str = concat!($group, "/", $version);
            const GROUP: &'static str = $group;
            const KIND: &'static str = stringify!($kind);
            const VERSION: &'static str = $version;
            const URL_PATH_SEGMENT: &'static str = $plural;
            type Scope = k8s_openapi::NamespaceResourceScope;
        }

        impl k8s_openapi::ListableResource for $kind {
            const LIST_KIND: &'static str = concat!(stringify!($kind), "List");
        }

        impl k8s_openapi::Metadata for $kind {
            type Ty = ObjectMeta;

            fn metadata(&self) -> &ObjectMeta {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut ObjectMeta {
                &mut self.metadata
            }
        }
    };
}
pub(crate) use resource;
