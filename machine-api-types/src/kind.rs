//! Describes a kind of custom resource: its names, its versions and what its CRD needs.
//!
//! `kinds.rs` has the values for each kind.

use std::fmt;

use k8s_openapi::{ClusterResourceScope, NamespaceResourceScope};

use crate::conversion::Step;
use crate::wire::{Shape, TypeInfo};

/// A kind of custom resource, in all of its versions, for which we have a CRD and webhooks.
///
/// Use a constant such as [`Kind::MACHINE`], or look a kind up by a name that a user typed:
///
/// ```
/// use machine_api::types::Kind;
///
/// assert_eq!(Kind::named("osm"), Some(Kind::OPENSTACK_MACHINE));
/// assert_eq!(Kind::MACHINE_SET.crd_name(), "machinesets.machine.openshift.io");
/// assert_eq!(Kind::MACHINE_SET.api_versions(), ["machine.openshift.io/v1beta1"]);
/// ```
#[derive(Clone, Copy)]
pub struct Kind {
    pub(crate) info: &'static KindInfo,
}

impl Kind {
    /// The kinds that `mapictl crd` and `mapictl webhook manifests` print when none is named.
    ///
    /// Unlike [`Kind::ALL`], this list never grows. So a program that applies the CRDs or webhooks
    /// of these kinds touches no further kind of a cluster after an upgrade.
    pub const DEFAULT: &'static [Self] = &[
        Self::MACHINE,
        Self::MACHINE_SET,
        Self::OPENSTACK_MACHINE,
        Self::OPENSTACK_MACHINE_TEMPLATE,
        Self::OPENSTACK_SERVER_GROUP,
        Self::INFRASTRUCTURE,
        Self::ETCD,
        Self::PACEMAKER_CLUSTER,
    ];

    /// Returns the kind that kubectl would take `name` for.
    ///
    /// That can be its name, its plural, a short name or the name of its CRD, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let is_name = |candidate: &str| candidate.eq_ignore_ascii_case(name);
        Self::ALL.iter().copied().find(|kind| {
            is_name(kind.name())
                || is_name(kind.info.plural)
                || kind.info.short_names.iter().copied().any(is_name)
                || is_name(&kind.crd_name())
        })
    }

    /// Returns the kind of an object with this `apiVersion` and `kind`.
    ///
    /// Unlike [`Kind::named`], it does not take Cluster API's Machine for OpenShift's.
    pub fn of(api_version: &str, name: &str) -> Option<Self> {
        let is_it = |kind: &Self| kind.name() == name && kind.api_versions().contains(&api_version);
        Self::ALL.iter().copied().find(is_it)
    }

    /// Returns the name as an object's `kind` spells it, such as `MachineSet`.
    pub fn name(self) -> &'static str {
        self.info.name
    }

    /// Returns the `apiVersion` of each of its versions, oldest first.
    pub const fn api_versions(self) -> &'static [&'static str] {
        self.info.api_versions
    }

    /// Returns the name of its CRD, such as `machines.machine.openshift.io`.
    pub fn crd_name(self) -> String {
        format!("{}.{}", self.info.plural, self.info.group)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.info.group == other.info.group && self.info.name == other.info.name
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
    /// The plural name, as a URL has it.
    pub plural: &'static str,
    /// Whether its objects are in a namespace.
    pub is_namespaced: bool,
    /// The kind's versions, oldest first.
    pub versions: &'static [Version],
    /// The `apiVersion` of each version, oldest first.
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
    /// The short names in kubectl, such as `osm`.
    pub short_names: &'static [&'static str],
    /// The columns that `kubectl get` shows beside the name and the age.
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
    /// The shape of the version's struct, which has its field table.
    pub shape: &'static Shape,
    /// What the schema says of that struct, beyond its shape.
    pub type_info: &'static TypeInfo,
}

impl Version {
    /// Returns the `apiVersion` without its group, such as `v1beta1`.
    pub fn name(&self) -> &'static str {
        match self.api_version.split_once('/') {
            Some((_group, version)) => version,
            None => self.api_version,
        }
    }
}

/// A column of `kubectl get`.
pub struct Column {
    /// The heading.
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

    /// Makes a column of strings that is always shown.
    pub(crate) const fn text(heading: &'static str, path: &'static str) -> Self {
        Self::new(heading, "string", path)
    }

    /// Makes a column of strings that only `-o wide` shows.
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
