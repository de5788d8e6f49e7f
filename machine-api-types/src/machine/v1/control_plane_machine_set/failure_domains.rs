//! The failure domains of each platform, which say where a control plane's machines run.

use crate::config::v1::PlatformType;
use crate::wire::{Rest, SchemaMarker, Wire, wire_enum};

/// Makes the CEL rule that a union has `$field` if, and only if, its `$selector` is `$value`.
macro_rules! member_of_union {
    ($selector:literal, $value:literal, $field:literal) => {
        SchemaMarker::Rule(
            concat!("(self.", $selector, " == '", $value, "') == has(self.", $field, ")"),
            concat!("must have ", $field, " if, and only if, ", $selector, " is ", $value),
        )
    };
}

/// Lists the places over which a control plane is spread. Only the list of `platform` is set.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    member_of_union!("platform", "AWS", "aws"),
    member_of_union!("platform", "Azure", "azure"),
    member_of_union!("platform", "GCP", "gcp"),
    member_of_union!("platform", "VSphere", "vsphere"),
    member_of_union!("platform", "OpenStack", "openstack"),
    member_of_union!("platform", "Nutanix", "nutanix"),
])]
#[non_exhaustive]
pub struct FailureDomains {
    /// The platform whose list is set. The empty string means that there are no failure domains.
    #[wire(required)]
    pub platform: Option<PlatformType>,
    /// The failure domains on AWS.
    pub aws: Option<Vec<AwsFailureDomain>>,
    /// The failure domains on Azure.
    pub azure: Option<Vec<AzureFailureDomain>>,
    /// The failure domains on Google Cloud.
    pub gcp: Option<Vec<GcpFailureDomain>>,
    /// The failure domains on vSphere.
    #[wire(schema = [KeyedBy("name")])]
    pub vsphere: Option<Vec<VSphereFailureDomainReference>>,
    /// The failure domains on OpenStack.
    pub openstack: Option<Vec<OpenStackFailureDomain>>,
    /// The failure domains on Nutanix.
    #[wire(schema = [KeyedBy("name")])]
    pub nutanix: Option<Vec<NutanixFailureDomainReference>>,
    pub(crate) rest: Rest,
}

/// Describes a failure domain on AWS. It sets at least one of its fields.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [NotEmpty])]
#[non_exhaustive]
pub struct AwsFailureDomain {
    /// The machine's subnet; the template's when unset.
    pub subnet: Option<AwsSubnet>,
    /// The machine's zone; the template's when unset.
    pub placement: Option<AwsPlacement>,
    pub(crate) rest: Rest,
}

/// Names the zone of a failure domain on AWS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsPlacement {
    /// The zone, such as `us-east-2a`; the template's when empty.
    #[wire(required)]
    pub availability_zone: Option<String>,
    pub(crate) rest: Rest,
}

/// Names the subnet of a failure domain on AWS, by the one field that `type` picks.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    member_of_union!("type", "ID", "id"),
    member_of_union!("type", "ARN", "arn"),
    member_of_union!("type", "Filters", "filters"),
])]
#[non_exhaustive]
pub struct AwsSubnet {
    /// Which of the other fields is set.
    #[wire(required)]
    pub type_: Option<AwsReferenceType>,
    /// The subnet's ID.
    pub id: Option<String>,
    /// The subnet's ARN.
    pub arn: Option<String>,
    /// Conditions that the subnet must all meet.
    pub filters: Option<Vec<AwsFilter>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how an AWS resource is named.
    closed enum AwsReferenceType {
        /// By `id`.
        Id = "ID",
        /// By `arn`.
        Arn = "ARN",
        /// By `filters`.
        Filters = "Filters",
    }
}

/// Holds one condition on a subnet.
// A provider spec's `Filter` has the same fields, but is read leniently and requires none of them.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsFilter {
    /// The attribute to test, such as `tag:Name`.
    #[wire(required)]
    pub name: Option<String>,
    /// Values of which one must match.
    pub values: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Describes a failure domain on Azure.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AzureFailureDomain {
    /// The machine's zone, such as `"1"`; the template's when empty.
    #[wire(required)]
    pub zone: Option<String>,
    /// The name of the machine's subnet; the template's when unset.
    #[wire(length = 0..=80, schema = [AZURE_SUBNET_NAME])]
    pub subnet: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes a failure domain on Google Cloud.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct GcpFailureDomain {
    /// The machine's zone, such as `us-central1-a`; the template's when empty.
    #[wire(required)]
    pub zone: Option<String>,
    pub(crate) rest: Rest,
}

/// Names a failure domain on vSphere, which gives a machine its workspace, networks and template.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct VSphereFailureDomainReference {
    /// The name of a failure domain in the cluster's Infrastructure.
    #[wire(required)]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes a failure domain on OpenStack. It sets at least one of its fields.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    NotEmpty,
    Rule(
        "has(self.availabilityZone) && has(self.rootVolume) \
         ? has(self.rootVolume.availabilityZone) : true",
        "must have rootVolume.availabilityZone if it has availabilityZone and rootVolume",
    ),
])]
#[non_exhaustive]
pub struct OpenStackFailureDomain {
    /// The server's zone in Nova; the template's when unset.
    #[wire(length = 1..=63, schema = [SERVER_ZONE])]
    pub availability_zone: Option<String>,
    /// The zone and type of the root volume; the template's when unset. It has an effect only if
    /// the template has a `rootVolume`.
    pub root_volume: Option<OpenStackRootVolume>,
    pub(crate) rest: Rest,
}

/// Says where the root volume of a failure domain on OpenStack is stored.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackRootVolume {
    /// The volume's zone in Cinder; the template's when unset. It is required if the failure domain
    /// sets the server's zone.
    #[wire(length = 1..=63, schema = [VOLUME_ZONE])]
    pub availability_zone: Option<String>,
    /// The volume's type.
    #[wire(required, length = 1..=255)]
    pub volume_type: Option<String>,
    pub(crate) rest: Rest,
}

/// Names a failure domain on Nutanix, which gives a machine its Prism Element and its subnets.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NutanixFailureDomainReference {
    /// The name of a failure domain in the cluster's Infrastructure.
    #[wire(required, length = 1..=64, schema = [NUTANIX_FAILURE_DOMAIN_NAME])]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}
