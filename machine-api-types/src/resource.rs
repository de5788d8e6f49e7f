//! The macros that give a root kind its k8s-openapi traits, and a template its `replica` method.

/// Implements the traits that `kube::Api` needs of a root kind.
///
/// The kind is namespaced, unless a last argument names another of k8s-openapi's scopes. Its `kind`
/// is the struct's name, unless `as "Name"` follows that.
macro_rules! resource {
    ($kind:ident as $name:literal, $group:literal, $version:literal, $plural:literal) => {
        $crate::resource::resource!(@impl
            $kind, $name, $group, $version, $plural, NamespaceResourceScope);
    };
    ($kind:ident, $group:literal, $version:literal, $plural:literal) => {
        $crate::resource::resource!($kind, $group, $version, $plural, NamespaceResourceScope);
    };
    ($kind:ident, $group:literal, $version:literal, $plural:literal, $scope:ident) => {
        $crate::resource::resource!(@impl
            $kind, stringify!($kind), $group, $version, $plural, $scope);
    };
    (@impl
        $kind:ident, $name:expr, $group:literal, $version:literal, $plural:literal, $scope:ident
    ) => {
        impl k8s_openapi::Resource for $kind {
            const API_VERSION: &'static str = concat!($group, "/", $version);
            const GROUP: &'static str = $group;
            const KIND: &'static str = $name;
            const VERSION: &'static str = $version;
            const URL_PATH_SEGMENT: &'static str = $plural;
            type Scope = k8s_openapi::$scope;
        }

        impl k8s_openapi::ListableResource for $kind {
            const LIST_KIND: &'static str = concat!($name, "List");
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

/// Gives a Cluster API template the method `replica`, which makes a `$machine` from it.
macro_rules! replica {
    ($template:ident, $machine:ident) => {
        impl $template {
            /// Returns a machine called `name`, with this template's spec, labels and namespace.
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
