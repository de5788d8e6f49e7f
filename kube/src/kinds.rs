//! The kinds that have a CRD, and what a CRD says of each beside its schema.

use std::fmt;

use machine_api_types::Object;
use machine_api_types::config::v1::Infrastructure;
use machine_api_types::etcd::v1::PacemakerCluster;
use machine_api_types::infrastructure::v1beta2::{
    OpenStackMachine, OpenStackMachineTemplate, OpenStackServerGroup,
};
use machine_api_types::k8s_openapi::Resource;
use machine_api_types::machine::v1beta1::{Machine, MachineSet};
use machine_api_types::operator::v1::Etcd;
use machine_api_types::wire::{About, Shape};

/// A kind of custom resource, in all of its versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    name: &'static str,
    pub(crate) group: &'static str,
    pub(crate) plural: &'static str,
    pub(crate) stored_version: &'static str,
    pub(crate) is_namespaced: bool,
    /// Whether its versions differ in their fields.
    pub(crate) needs_conversion: bool,
    pub(crate) short_name: Option<&'static str>,
    pub(crate) columns: &'static [Column],
}

/// A heading, a type, a JSON path, and whether only `-o wide` shows it.
pub(crate) type Column = (&'static str, &'static str, &'static str, bool);

const fn text(heading: &'static str, path: &'static str) -> Column {
    (heading, "string", path, false)
}

const fn wide(heading: &'static str, path: &'static str) -> Column {
    (heading, "string", path, true)
}

const fn count(heading: &'static str, path: &'static str) -> Column {
    (heading, "integer", path, false)
}

const CLUSTER: Column = text("Cluster", r".metadata.labels['cluster\.x-k8s\.io/cluster-name']");

impl Kind {
    /// OpenShift's Machine.
    pub const MACHINE: Self = Self::stored_as::<Machine>(&[
        text("Phase", ".status.phase"),
        text("Type", r".metadata.labels['machine\.openshift\.io/instance-type']"),
        text("Region", r".metadata.labels['machine\.openshift\.io/region']"),
        text("Zone", r".metadata.labels['machine\.openshift\.io/zone']"),
        wide("Node", ".status.nodeRef.name"),
        wide("ProviderID", ".spec.providerID"),
        wide("State", r".metadata.annotations['machine\.openshift\.io/instance-state']"),
    ]);
    /// OpenShift's MachineSet.
    pub const MACHINE_SET: Self = Self::stored_as::<MachineSet>(&[
        count("Desired", ".spec.replicas"),
        count("Current", ".status.replicas"),
        count("Ready", ".status.readyReplicas"),
        count("Available", ".status.availableReplicas"),
    ]);
    /// Cluster API's OpenStackMachine.
    pub const OPENSTACK_MACHINE: Self = Self {
        needs_conversion: true,
        short_name: Some("osm"),
        ..Self::stored_as::<OpenStackMachine>(&[
            CLUSTER,
            text("InstanceState", ".status.instanceState"),
            text("ProviderID", ".spec.providerID"),
            text("Machine", r#".metadata.ownerReferences[?(@.kind=="Machine")].name"#),
        ])
    };
    /// Cluster API's OpenStackMachineTemplate.
    pub const OPENSTACK_MACHINE_TEMPLATE: Self = Self {
        needs_conversion: true,
        short_name: Some("osmt"),
        ..Self::stored_as::<OpenStackMachineTemplate>(&[])
    };
    /// Our OpenStackServerGroup.
    pub const OPENSTACK_SERVER_GROUP: Self = Self::stored_as::<OpenStackServerGroup>(&[
        CLUSTER,
        text("Policy", ".spec.policy"),
        ("Ready", "boolean", ".status.ready", false),
        wide("ID", ".status.id"),
    ]);
    /// OpenShift's Infrastructure.
    pub const INFRASTRUCTURE: Self = Self::stored_as::<Infrastructure>(&[
        text("Platform", ".status.platformStatus.type"),
        text("Topology", ".status.controlPlaneTopology"),
    ])
    .cluster_wide();
    /// The etcd operator's Etcd.
    pub const ETCD: Self = Self::stored_as::<Etcd>(&[]).cluster_wide();
    /// The etcd operator's PacemakerCluster.
    pub const PACEMAKER_CLUSTER: Self = Self::stored_as::<PacemakerCluster>(&[text(
        "Healthy",
        r#".status.conditions[?(@.type=="Healthy")].status"#,
    )])
    .cluster_wide();

    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::MACHINE,
        Self::MACHINE_SET,
        Self::OPENSTACK_MACHINE,
        Self::OPENSTACK_MACHINE_TEMPLATE,
        Self::OPENSTACK_SERVER_GROUP,
        Self::INFRASTRUCTURE,
        Self::ETCD,
        Self::PACEMAKER_CLUSTER,
    ];

    const fn stored_as<R: Resource>(columns: &'static [Column]) -> Self {
        Self {
            name: R::KIND,
            group: R::GROUP,
            plural: R::URL_PATH_SEGMENT,
            stored_version: R::VERSION,
            is_namespaced: true,
            needs_conversion: false,
            short_name: None,
            columns,
        }
    }

    const fn cluster_wide(self) -> Self {
        Self { is_namespaced: false, ..self }
    }

    /// The kind that kubectl would take `name` for: its name, plural, short name or CRD's name, in
    /// any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| {
            let crd_name = kind.crd_name();
            let mut names = [kind.name, kind.plural, &crd_name].into_iter().chain(kind.short_name);
            names.any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// As an object's `kind` spells it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Such as `machines.machine.openshift.io`.
    pub fn crd_name(self) -> String {
        format!("{}.{}", self.plural, self.group)
    }

    /// Oldest first.
    pub(crate) fn versions(self) -> impl Iterator<Item = Type> {
        types().filter(move |one| one.kind == self.name)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// One version of a kind.
pub(crate) struct Type {
    pub(crate) api_version: &'static str,
    pub(crate) kind: &'static str,
    pub(crate) shape: &'static Shape,
    pub(crate) about: &'static About,
}

impl Type {
    pub(crate) fn version(&self) -> &'static str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }
}

pub(crate) fn types() -> impl Iterator<Item = Type> {
    let rows = Object::TYPES.iter().zip(Object::SHAPES);
    rows.map(|(&(api_version, kind), (shape, about))| Type { api_version, kind, shape, about })
}
