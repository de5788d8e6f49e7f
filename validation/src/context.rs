//! Holds what the caller knows of the cluster that an object is meant for.

use std::sync::Arc;

use machine_api_support::text::non_empty;
use machine_api_types::config::v1::{Infrastructure, TopologyMode};
use machine_api_types::{Architecture, FeatureGates, Platform};

use crate::cluster_facts::{ClusterFacts, NO_FACTS};
use crate::own_rules::OwnRules;

/// Holds the facts about the target cluster that defaulting, validation and providers use.
///
/// Every fact is optional. A rule that needs a missing one is skipped: without a region, a
/// machine's zone is not compared with the cluster's region.
///
/// ```
/// use machine_api::prelude::*;
///
/// let cluster = Context::default()
///     .with_platform(Platform::Aws)
///     .with_region("us-east-2")
///     .with_cluster_id("demo-x7k2p");
///
/// let machine: Machine = manifest::from_str(
///     "
///     metadata: {name: worker-0}
///     spec:
///       providerSpec:
///         value:
///           ami: {id: ami-0123456789abcdef0}
///           placement: {availabilityZone: us-west-2a}
///     ",
/// )?;
/// let report = validate(machine, &cluster).unwrap_err();
/// assert_eq!(report.errors().next().unwrap().code(), "zone-outside-region");
/// # Ok::<(), manifest::ReadError>(())
/// ```
///
/// If you have the cluster's Infrastructure, `Context::from(&infrastructure)` reads everything but
/// the feature gates from it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Context {
    /// The cluster's platform. When set, it decides how a provider spec is read, whatever the
    /// spec's `kind` says.
    pub platform: Option<Platform>,
    /// The cluster's region.
    pub region: Option<String>,
    /// The cluster's infrastructure name, such as `demo-x7k2p`.
    pub cluster_id: Option<String>,
    /// The topology of the cluster's control plane.
    pub control_plane_topology: Option<TopologyMode>,
    /// The cluster's feature gates.
    pub feature_gates: FeatureGates,
    /// The architecture of the cluster's control plane, on which some default sizes and images
    /// depend.
    pub architecture: Option<Architecture>,
    /// Whether the cluster's DNS config has a public zone. On Azure, a public IP needs one.
    pub has_public_dns_zone: Option<bool>,
    /// Whether the request is a dry run. Cluster API tries changes to its templates that way.
    pub dry_run: bool,
    /// The settings that providers apply. They are shared, since each valid object keeps them.
    pub(crate) facts: Option<Arc<ClusterFacts>>,
    /// The cluster's Infrastructure, on the platforms whose rules look into it.
    infrastructure: Option<Arc<Infrastructure>>,
    /// The rules that the user has added.
    pub(crate) own_rules: OwnRules,
}

impl Context {
    /// Returns the settings that providers apply to every machine of the cluster.
    pub fn facts(&self) -> &ClusterFacts {
        self.facts.as_deref().unwrap_or(&NO_FACTS)
    }

    /// Sets [`facts`](Self::facts).
    #[must_use]
    pub fn with_facts(mut self, facts: ClusterFacts) -> Self {
        self.facts = if facts == NO_FACTS { None } else { Some(Arc::new(facts)) };
        self
    }

    /// Sets [`platform`](Self::platform).
    #[must_use]
    pub fn with_platform(mut self, platform: Platform) -> Self {
        self.platform = Some(platform);
        self
    }

    /// Sets [`region`](Self::region).
    #[must_use]
    pub fn with_region(mut self, region: impl Into<String>) -> Self {
        self.region = Some(region.into());
        self
    }

    /// Sets [`cluster_id`](Self::cluster_id).
    #[must_use]
    pub fn with_cluster_id(mut self, cluster_id: impl Into<String>) -> Self {
        self.cluster_id = Some(cluster_id.into());
        self
    }

    /// Sets [`control_plane_topology`](Self::control_plane_topology).
    #[must_use]
    pub fn with_control_plane_topology(mut self, topology: TopologyMode) -> Self {
        self.control_plane_topology = Some(topology);
        self
    }

    /// Sets [`feature_gates`](Self::feature_gates). You can also pass a `FeatureSet`.
    #[must_use]
    pub fn with_feature_gates(mut self, gates: impl Into<FeatureGates>) -> Self {
        self.feature_gates = gates.into();
        self
    }

    /// Sets [`architecture`](Self::architecture).
    #[must_use]
    pub fn with_architecture(mut self, architecture: Architecture) -> Self {
        self.architecture = Some(architecture);
        self
    }

    /// Sets [`has_public_dns_zone`](Self::has_public_dns_zone).
    #[must_use]
    pub fn with_public_dns_zone(mut self, has_public_zone: bool) -> Self {
        self.has_public_dns_zone = Some(has_public_zone);
        self
    }

    /// Returns the Infrastructure that this context was made from, if the cluster is on Azure, GCP,
    /// Nutanix or vSphere.
    pub(crate) fn infrastructure(&self) -> Option<&Infrastructure> {
        self.infrastructure.as_deref()
    }

    /// Sets [`dry_run`](Self::dry_run).
    #[must_use]
    pub fn with_dry_run(mut self, dry_run: bool) -> Self {
        self.dry_run = dry_run;
        self
    }
}

/// Reads all that an Infrastructure says of its cluster, which does not include the feature gates.
impl From<&Infrastructure> for Context {
    fn from(infrastructure: &Infrastructure) -> Self {
        let status = infrastructure.status.as_ref();
        let name = status.and_then(|status| non_empty(&status.infrastructure_name));
        let mut context = Self {
            platform: infrastructure.platform(),
            region: infrastructure.region().map(str::to_owned),
            cluster_id: name.map(str::to_owned),
            control_plane_topology: infrastructure.control_plane_topology().cloned(),
            ..Self::default()
        };
        if let Some(Platform::Azure | Platform::Gcp | Platform::Nutanix | Platform::VSphere) =
            context.platform
        {
            context.infrastructure = Some(Arc::new(infrastructure.clone()));
        }
        context.with_facts(ClusterFacts::from_infrastructure(infrastructure))
    }
}
