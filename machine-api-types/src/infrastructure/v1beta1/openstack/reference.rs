//! References to other resources, in OpenStack and in Kubernetes.

use crate::wire::{Rest, Wire, wire_enum};

/// Names an OpenStack resource. Exactly one of `id` and `filter` must be set.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [OneField])]
#[non_exhaustive]
pub struct IdOrFilter<F> {
    /// The resource's ID.
    pub id: Option<String>,
    /// A filter that the resource must match in full. At least one of its fields must be set.
    pub filter: Option<F>,
    pub(crate) rest: Rest,
}

impl<F> IdOrFilter<F> {
    /// Returns a reference to the resource with this ID.
    pub fn by_id(id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), filter: None, rest: Rest::default() }
    }

    /// Returns a reference to the resource that `filter` selects. A string stands for a filter on
    /// the name.
    pub fn by_filter(filter: impl Into<F>) -> Self {
        Self { id: None, filter: Some(filter.into()), rest: Rest::default() }
    }
}

/// Names an image. Exactly one of `id`, `filter` and `imageRef` must be set.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [OneField])]
#[non_exhaustive]
pub struct Image {
    /// The image's ID.
    #[wire(schema = [Format("uuid")])]
    pub id: Option<String>,
    /// A filter that the image must match in full. At least one of its fields must be set.
    pub filter: Option<ImageFilter>,
    /// An `Image` of the OpenStack Resource Controller, in the machine's namespace.
    pub image_ref: Option<ResourceReference>,
    pub(crate) rest: Rest,
}

impl From<IdOrFilter<ImageFilter>> for Image {
    fn from(IdOrFilter { id, filter, rest: _ }: IdOrFilter<ImageFilter>) -> Self {
        Self { id, filter, ..Self::default() }
    }
}

/// Selects a flavor or a server group.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [NotEmpty])]
#[non_exhaustive]
pub struct NameFilter {
    /// The resource's name.
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

/// Selects an image.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [NotEmpty])]
#[non_exhaustive]
pub struct ImageFilter {
    /// The image's name.
    pub name: Option<String>,
    /// Tags that the image must all have.
    #[wire(schema = [Set])]
    pub tags: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Selects a network, or security groups.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [NotEmpty])]
#[non_exhaustive]
pub struct NeutronFilter {
    /// The resource's name.
    pub name: Option<String>,
    /// The resource's description.
    pub description: Option<String>,
    /// The ID of the resource's project.
    #[wire(name = "projectID")]
    pub project_id: Option<String>,
    /// Tags that the resource must all have.
    #[wire(schema = NEUTRON_TAGS)]
    pub tags: Option<Vec<String>>,
    /// Tags of which the resource must have at least one.
    #[wire(schema = NEUTRON_TAGS)]
    pub tags_any: Option<Vec<String>>,
    /// Tags that the resource must not have all of. It may have some of them.
    #[wire(schema = NEUTRON_TAGS)]
    pub not_tags: Option<Vec<String>>,
    /// Tags of which the resource must have none.
    #[wire(schema = NEUTRON_TAGS)]
    pub not_tags_any: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Selects a subnet.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [NotEmpty])]
#[non_exhaustive]
pub struct SubnetFilter {
    /// The subnet's name.
    pub name: Option<String>,
    /// The subnet's description.
    pub description: Option<String>,
    /// The ID of the subnet's project.
    #[wire(name = "projectID")]
    pub project_id: Option<String>,
    /// The subnet's IP version: 4 or 6.
    pub ip_version: Option<i32>,
    /// The address of the subnet's gateway.
    #[wire(name = "gatewayIP")]
    pub gateway_ip: Option<String>,
    /// The subnet's range of addresses, such as `192.0.2.0/24`.
    pub cidr: Option<String>,
    /// How the subnet assigns IPv6 addresses, such as `slaac`.
    pub ipv6_address_mode: Option<String>,
    /// How the subnet's router advertises IPv6 addresses.
    #[wire(name = "ipv6RAMode")]
    pub ipv6_ra_mode: Option<String>,
    /// Tags that the subnet must all have.
    #[wire(schema = NEUTRON_TAGS)]
    pub tags: Option<Vec<String>>,
    /// Tags of which the subnet must have at least one.
    #[wire(schema = NEUTRON_TAGS)]
    pub tags_any: Option<Vec<String>>,
    /// Tags that the subnet must not have all of. It may have some of them.
    #[wire(schema = NEUTRON_TAGS)]
    pub not_tags: Option<Vec<String>>,
    /// Tags of which the subnet must have none.
    #[wire(schema = NEUTRON_TAGS)]
    pub not_tags_any: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Points to an object in the same namespace.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResourceReference {
    /// The object's name.
    #[wire(required)]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

macro_rules! from_name {
    ($($named:ty),+) => {$(
        impl From<&str> for $named {
            fn from(name: &str) -> Self {
                Self::default().with_name(name)
            }
        }
    )+};
}
from_name!(NameFilter, ImageFilter, NeutronFilter, SubnetFilter, ResourceReference);

/// Points to credentials.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [Rule(
    "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region \
     : !has(oldSelf.region)",
    "region cannot change",
)])]
#[non_exhaustive]
pub struct IdentityReference {
    /// The kind of object that `name` refers to; `Secret` when unset.
    #[wire(schema = [DefaultText("Secret")])]
    pub type_: Option<IdentityType>,
    /// The name of the Secret or the identity.
    #[wire(required, length = 1..=usize::MAX)]
    pub name: Option<String>,
    /// The entry of the credentials' `clouds.yaml` to use.
    #[wire(required, length = 1..=usize::MAX)]
    pub cloud_name: Option<String>,
    /// The region to use; the region of the `clouds.yaml` entry when unset. It cannot change.
    pub region: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says where credentials are kept.
    closed enum IdentityType {
        /// In a Secret in the same namespace, under the key `clouds.yaml`.
        Secret = "Secret",
        /// In the Secret that an OpenStackClusterIdentity refers to.
        ClusterIdentity = "ClusterIdentity",
    }
}
