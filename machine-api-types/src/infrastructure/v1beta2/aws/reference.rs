//! References to other AWS resources.

use crate::wire::{Rest, Wire, wire_enum};

/// Names an AWS resource, by `id` or by `filters`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ResourceReference {
    /// The resource's ID.
    pub id: Option<String>,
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
}

/// Holds one condition of an EC2 `Describe…` call.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Filter {
    /// The attribute to test, such as `vpc-id` or `tag:Name`.
    #[wire(required)]
    pub name: Option<String>,
    /// Values of which one must match. `*` and `?` are wildcards.
    #[wire(required)]
    pub values: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Names the image to boot.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AmiReference {
    /// The image's ID. It takes precedence over every lookup.
    pub id: Option<String>,
    /// Which of the images for EKS to look up.
    pub eks_lookup_type: Option<EksLookupType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a family of the images that AWS publishes for EKS.
    closed enum EksLookupType {
        /// Amazon Linux 2.
        AmazonLinux = "AmazonLinux",
        /// Amazon Linux 2 with GPU drivers.
        AmazonLinuxGpu = "AmazonLinuxGPU",
        /// Amazon Linux 2023.
        AmazonLinux2023 = "AmazonLinux2023",
        /// Amazon Linux 2023 with GPU drivers.
        AmazonLinux2023Gpu = "AmazonLinux2023GPU",
    }
}
