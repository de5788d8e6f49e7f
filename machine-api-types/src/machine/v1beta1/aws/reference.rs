//! References to other AWS resources, and tags.

use machine_api_support::text::non_empty;

use crate::wire::{Rest, Wire, wire_enum};

/// Names an AWS resource. Each field of this type says which of `id`, `arn` and `filters` it
/// supports.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ResourceReference {
    /// The resource's ID. It takes precedence over the other two.
    pub id: Option<String>,
    /// The resource's ARN.
    pub arn: Option<String>,
    /// Conditions that the resource must all meet.
    pub filters: Option<Vec<Filter>>,
    pub(crate) rest: Rest,
}

impl ResourceReference {
    /// Returns a reference to the resource with this ID.
    pub fn by_id(id: impl Into<String>) -> Self {
        Self::default().with_id(id)
    }

    /// Returns a reference to the resources that have this tag.
    pub fn by_tag(name: &str, value: impl Into<String>) -> Self {
        let filter = Filter::default().with_name(format!("tag:{name}")).with_values([value]);
        Self::default().with_filters([filter])
    }

    /// Returns the filters that take effect, which are none if `id` is set.
    pub fn effective_filters(&self) -> &[Filter] {
        match non_empty(&self.id) {
            Some(_) => &[],
            None => self.filters.as_deref().unwrap_or_default(),
        }
    }
}

/// Holds one condition of an EC2 `Describe…` call.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Filter {
    /// The attribute to test, such as `vpc-id` or `tag:Name`.
    pub name: Option<String>,
    /// Values of which one must match. `*` and `?` are wildcards.
    pub values: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Describes an AWS tag.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Tag {
    /// The tag's key. It cannot begin with `aws:`.
    #[wire(required, length = 1..=128)]
    pub name: Option<String>,
    /// The tag's value; empty when unset.
    #[wire(length = 0..=256)]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

impl Tag {
    /// The key of the tag that holds a machine's name.
    pub const NAME_KEY: &str = "Name";
    /// The start of the key of the tag that marks a resource as a cluster's. The cluster's ID
    /// follows.
    pub const CLUSTER_KEY_PREFIX: &str = "kubernetes.io/cluster/";

    /// Returns a tag with this key and value.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self::default().with_name(name).with_value(value)
    }

    /// Returns whether the key is one of those that mark ownership. The provider sets those itself,
    /// and leaves out the spec's.
    pub fn is_ownership_mark(&self) -> bool {
        let Some(key) = &self.name else { return false };
        key == Self::NAME_KEY || key.starts_with(Self::CLUSTER_KEY_PREFIX)
    }
}

/// Describes a load balancer that an instance is registered with.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct LoadBalancerReference {
    /// The load balancer's name.
    #[wire(required)]
    pub name: Option<String>,
    /// The load balancer's type. An entry of any other type, or of none, is ignored.
    pub type_: Option<LoadBalancerType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a type of load balancer.
    open enum LoadBalancerType {
        /// A Classic Load Balancer.
        Classic = "classic",
        /// A Network Load Balancer; the instance joins each of its target groups.
        Network = "network",
    }
}
