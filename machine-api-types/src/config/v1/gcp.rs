//! The part of an Infrastructure that is specific to Google Cloud.

use serde_json::json;

use super::aws::CloudLoadBalancerConfig;
use crate::wire::{Rest, Wire};

/// Holds the settings of a cluster on Google Cloud. There are none so far.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct GcpPlatformSpec {
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on Google Cloud.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.resourceLabels) == has(oldSelf.resourceLabels)",
        "resourceLabels cannot be added or removed after the installation",
    ),
    SAME_PRESENCE_OF_TAGS,
])]
#[non_exhaustive]
pub struct GcpPlatformStatus {
    /// The project in which the cluster's resources are created.
    #[wire(name = "projectID")]
    pub project_id: Option<String>,
    /// The region in which the cluster's resources are created.
    pub region: Option<String>,
    /// Labels for every resource of the cluster. They cannot change after the installation.
    #[wire(length = 0..=32, schema = [KeyedBy("key"), SAME_ITEMS])]
    pub resource_labels: Option<Vec<GcpResourceLabel>>,
    /// Resource Manager tags for every resource of the cluster. They cannot change after the
    /// installation.
    #[wire(length = 0..=50, schema = [KeyedBy("key"), SAME_ITEMS])]
    pub resource_tags: Option<Vec<GcpResourceTag>>,
    /// Who answers DNS queries for the load balancers; the platform when unset.
    #[wire(schema = [DefaultJson(|| json!({"dnsType": "PlatformDefault"})), Nullable])]
    pub cloud_load_balancer_config: Option<CloudLoadBalancerConfig>,
    /// The domain under which a sovereign cloud has its APIs; `googleapis.com` when unset.
    #[wire(length = 1..=253, gate = GcpSovereignCloudInstall, schema = [UNIVERSE_DOMAIN])]
    pub universe_domain: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes a label on the resources of a cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct GcpResourceLabel {
    /// The label's name, which cannot begin with `openshift-io` or `kubernetes-io`.
    #[wire(required, length = 1..=63)]
    #[wire(schema = [
        GCP_CLUSTER_LABEL_KEY,
        Rule(
            "!(self.startsWith('kubernetes-io') || self.startsWith('openshift-io'))",
            "must not begin with kubernetes-io or openshift-io",
        ),
    ])]
    pub key: Option<String>,
    /// The label's value.
    #[wire(required, length = 1..=63, schema = [GCP_CLUSTER_LABEL_VALUE])]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes a Resource Manager tag on the resources of a cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct GcpResourceTag {
    /// The number of the organisation, or the ID of the project, that defines the tag.
    #[wire(name = "parentID", required, length = 1..=32, schema = [GCP_CLUSTER_TAG_PARENT])]
    pub parent_id: Option<String>,
    /// The tag's short name.
    #[wire(required, length = 1..=63, schema = [GCP_CLUSTER_TAG_KEY])]
    pub key: Option<String>,
    /// The short name of the tag's value.
    #[wire(required, length = 1..=63, schema = [GCP_CLUSTER_TAG_VALUE])]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}
