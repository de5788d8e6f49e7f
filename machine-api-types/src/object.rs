//! An object of any kind that we type.

use k8s_openapi::Resource;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Deserializer, Serialize};

use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::machine::v1beta1::{Machine, MachineSet, ProviderSpecValue};
use crate::wire::{About, Inspector, Shape, Wire};
use crate::{Cursor, config, etcd, install, operator};

/// Lists each root kind once.
macro_rules! objects {
    ($($(#[$doc:meta])* $variant:ident($kind:ty),)+) => {
        /// An object of any kind that we type, for code that takes whatever a file holds.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Object { $($(#[$doc])* $variant(Box<$kind>),)+ }

        impl Object {
            /// The `apiVersion` and `kind` of everything that this can hold.
            pub const TYPES: &[(&str, &str)] = &[$((<$kind>::API_VERSION, <$kind>::KIND)),+];

            /// For each of [`Self::TYPES`], what its schema is made from.
            #[doc(hidden)]
            pub const SHAPES: &[(Shape, &About)] = &[$((<$kind>::SHAPE, <$kind>::ABOUT)),+];

            /// The object that `json` is, if we type its `apiVersion` and `kind`.
            pub fn from_json(json: &serde_json::Value) -> Option<Self> {
                Self::decode_as(json["apiVersion"].as_str()?, json["kind"].as_str()?, json).ok()?
            }

            /// Decodes `input` as the type with this `apiVersion` and `kind`, if we have one.
            #[doc(hidden)]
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
                match self { $(Self::$variant(object) => object.inspect(&Cursor::ROOT, inspector),)+ }
            }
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

objects! {
    /// An OpenShift Machine.
    Machine(Machine),
    /// An OpenShift MachineSet.
    MachineSet(MachineSet),
    /// An OpenStackMachine of `v1alpha6`.
    OpenStackMachineV1Alpha6(v1alpha6::OpenStackMachine),
    /// An OpenStackMachine of `v1alpha7`.
    OpenStackMachineV1Alpha7(v1alpha7::OpenStackMachine),
    /// An OpenStackMachine of `v1beta1`.
    OpenStackMachineV1Beta1(v1beta1::OpenStackMachine),
    /// An OpenStackMachine of `v1beta2`.
    OpenStackMachineV1Beta2(v1beta2::OpenStackMachine),
    /// An OpenStackMachineTemplate of `v1alpha6`.
    OpenStackMachineTemplateV1Alpha6(v1alpha6::OpenStackMachineTemplate),
    /// An OpenStackMachineTemplate of `v1alpha7`.
    OpenStackMachineTemplateV1Alpha7(v1alpha7::OpenStackMachineTemplate),
    /// An OpenStackMachineTemplate of `v1beta1`.
    OpenStackMachineTemplateV1Beta1(v1beta1::OpenStackMachineTemplate),
    /// An OpenStackMachineTemplate of `v1beta2`.
    OpenStackMachineTemplateV1Beta2(v1beta2::OpenStackMachineTemplate),
    /// An OpenStackServerGroup of `v1beta1`.
    OpenStackServerGroupV1Beta1(v1beta1::OpenStackServerGroup),
    /// An OpenStackServerGroup of `v1beta2`.
    OpenStackServerGroupV1Beta2(v1beta2::OpenStackServerGroup),
    /// OpenShift's Infrastructure.
    Infrastructure(config::v1::Infrastructure),
    /// The etcd operator's Etcd.
    Etcd(operator::v1::Etcd),
    /// A PacemakerCluster of `v1alpha1`.
    PacemakerClusterV1Alpha1(etcd::v1alpha1::PacemakerCluster),
    /// A PacemakerCluster of `v1`.
    PacemakerClusterV1(etcd::v1::PacemakerCluster),
    /// The installer's `install-config.yaml`.
    InstallConfig(install::InstallConfig),
}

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

/// Makes a root kind usable with `kube::Api`. It is namespaced, unless it names another scope.
macro_rules! resource {
    ($kind:ident, $group:literal, $version:literal, $plural:literal) => {
        $crate::object::resource!($kind, $group, $version, $plural, NamespaceResourceScope);
    };
    ($kind:ident, $group:literal, $version:literal, $plural:literal, $scope:ident) => {
        impl k8s_openapi::Resource for $kind {
            const API_VERSION: &'static str = concat!($group, "/", $version);
            const GROUP: &'static str = $group;
            const KIND: &'static str = stringify!($kind);
            const VERSION: &'static str = $version;
            const URL_PATH_SEGMENT: &'static str = $plural;
            type Scope = k8s_openapi::$scope;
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

/// Gives a Cluster API template its `replica`.
macro_rules! replica {
    ($template:ident, $machine:ident) => {
        impl $template {
            /// One machine from this template: its spec and labels under the given name, in its
            /// namespace.
            pub fn replica(&self, name: impl Into<String>) -> $machine {
                let ObjectMeta { namespace, labels, .. } = self.metadata.clone();
                let metadata =
                    ObjectMeta { name: Some(name.into()), namespace, labels, ..Default::default() };
                let spec = self.spec.as_ref().and_then(|spec| spec.machine_spec()).cloned();
                $machine { metadata, spec, ..Default::default() }
            }
        }
    };
}
pub(crate) use replica;
