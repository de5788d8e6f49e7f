//! A kind of custom resource, and what is known of it beside its schema.

use std::fmt;

use k8s_openapi::{ClusterResourceScope, NamespaceResourceScope};

use crate::conversion::Step;
use crate::wire::{Shape, TypeInfo};

/// A kind of custom resource, in all of its versions.
#[derive(Clone, Copy)]
pub struct Kind {
    pub(crate) info: &'static KindInfo,
}

impl Kind {
    /// The kind that kubectl would take `name` for: its name, plural, short name or CRD's name, in
    /// any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| {
            let crd_name = kind.crd_name();
            let names = [kind.name(), kind.info.plural, &crd_name];
            names.into_iter().chain(kind.info.short_name).any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// The kind that an object's `kind` field names.
    pub(crate) fn of(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// As an object's `kind` spells it.
    pub fn name(self) -> &'static str {
        self.info.name
    }

    /// Returns the `apiVersion` of each of its versions, oldest first.
    pub const fn api_versions(self) -> &'static [&'static str] {
        self.info.api_versions
    }

    /// Such as `machines.machine.openshift.io`.
    pub fn crd_name(self) -> String {
        format!("{}.{}", self.info.plural, self.info.group)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        (self.info.group, self.info.name) == (other.info.group, other.info.name)
    }
}

impl Eq for Kind {}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kind").field(&self.name()).finish()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One row of the table of kinds.
pub struct KindInfo {
    /// The `kind`.
    pub name: &'static str,
    /// The API group.
    pub group: &'static str,
    /// The name in a URL.
    pub plural: &'static str,
    /// Whether its objects are in a namespace.
    pub is_namespaced: bool,
    /// Its versions, oldest first.
    pub versions: &'static [Version],
    /// The `apiVersion` of each of those.
    pub(crate) api_versions: &'static [&'static str],
    /// The version that an API server stores, such as `v1beta2`.
    pub stored_version: &'static str,
    /// The conversions between its neighbouring versions, oldest first.
    pub(crate) steps: &'static [Step],
    /// Whether its versions differ in their fields, so that an API server needs our webhook.
    pub needs_conversion_webhook: bool,
    /// Whether others act on its status, so that a fault in the status is an error.
    pub status_is_checked: bool,
    /// Whether `kubectl scale` works on it.
    pub is_scalable: bool,
    /// Its short name in kubectl.
    pub short_name: Option<&'static str>,
    /// What `kubectl get` shows beside the name and the age.
    pub columns: &'static [Column],
}

impl KindInfo {
    /// Returns the row of `kind`.
    pub const fn of(kind: Kind) -> &'static Self {
        kind.info
    }

    /// Returns the `apiVersion` that an API server stores.
    pub fn stored_api_version(&self) -> String {
        format!("{}/{}", self.group, self.stored_version)
    }
}

/// One version of a kind.
pub struct Version {
    /// The `apiVersion`.
    pub api_version: &'static str,
    /// The `kind`.
    pub kind: &'static str,
    /// Its fields.
    pub shape: &'static Shape,
    /// What else its schema says.
    pub about: &'static TypeInfo,
}

impl Version {
    /// The `apiVersion` without its group, such as `v1beta1`.
    pub fn name(&self) -> &'static str {
        self.api_version.split_once('/').map_or(self.api_version, |(_, version)| version)
    }
}

/// A column of `kubectl get`.
pub struct Column {
    /// Its heading.
    pub heading: &'static str,
    /// The OpenAPI type of its values.
    pub type_: &'static str,
    /// The JSONPath of its values.
    pub path: &'static str,
    /// Whether only `-o wide` shows it.
    pub is_wide: bool,
}

impl Column {
    /// Makes a column that is always shown.
    pub const fn new(heading: &'static str, type_: &'static str, path: &'static str) -> Self {
        Self { heading, type_, path, is_wide: false }
    }

    pub(crate) const fn text(heading: &'static str, path: &'static str) -> Self {
        Self::new(heading, "string", path)
    }

    pub(crate) const fn wide(heading: &'static str, path: &'static str) -> Self {
        Self { is_wide: true, ..Self::text(heading, path) }
    }
}

/// Tells k8s-openapi's two scopes apart in a constant.
pub(crate) trait Scope {
    const IS_NAMESPACED: bool;
}

impl Scope for NamespaceResourceScope {
    const IS_NAMESPACED: bool = true;
}

impl Scope for ClusterResourceScope {
    const IS_NAMESPACED: bool = false;
}
