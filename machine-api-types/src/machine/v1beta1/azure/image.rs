//! The image that an Azure VM boots.

use crate::wire::{Rest, Wire, wire_enum};

/// Names an image, either by `resourceID` alone or by its four names in the Azure Marketplace.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Image {
    /// The publisher of a marketplace image, such as `redhat`.
    pub publisher: Option<String>,
    /// The publisher's product, such as `rh-ocp-worker`.
    pub offer: Option<String>,
    /// The edition of that product.
    pub sku: Option<String>,
    /// The version of that edition, or `latest`.
    pub version: Option<String>,
    /// The ID of an image in the cluster's subscription, from `/resourceGroups/` on.
    #[wire(name = "resourceID")]
    pub resource_id: Option<String>,
    /// Whether a marketplace image needs a purchase plan; it needs none when unset.
    pub type_: Option<ImageType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says where an image comes from.
    open enum ImageType {
        /// The image is given by its ID. OpenShift refuses this value beside `resourceID`, so leave
        /// the type unset instead.
        Id = "ID",
        /// The image is in the marketplace, and needs no purchase plan.
        MarketplaceNoPlan = "MarketplaceNoPlan",
        /// The image is in the marketplace, and needs a purchase plan.
        MarketplaceWithPlan = "MarketplaceWithPlan",
    }
}
