//! The groups that machines share. They are made and removed only by explicit calls.

mod placement;
mod security;
mod security_changes;

use aws_sdk_ec2::types as sdk;
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use machine_api_validation::ClusterFacts;

pub use self::placement::{PlacementGroup, PlacementStrategy};
pub use self::security::EfaSecurityGroup;
use super::find::has_tag;
use crate::owner::{Owner, add_cluster_tags};
use crate::plan::requests::{Tag, TagSpecification};

/// The installer's own groups have the cluster's marks too. This third tag keeps us from opening or
/// deleting one of those.
const CREATOR: (&str, &str) = ("machine-api/created-by", "machine-api");

fn marks(owner: Owner<'_>) -> Vec<Tag> {
    owner.marks().into_iter().chain([Tag::new(CREATOR.0, CREATOR.1)]).collect()
}

/// The tags of a new group: `tags`, and the cluster's.
fn tag_specification(
    resource_type: &'static str,
    mut tags: Vec<Tag>,
    facts: &ClusterFacts,
) -> sdk::TagSpecification {
    add_cluster_tags(&mut tags, facts);
    TagSpecification { resource_type, tags }.into()
}

fn is_ours(tags: &[sdk::Tag], owner: Owner<'_>) -> bool {
    marks(owner).iter().all(|mark| has_tag(tags, mark))
}

fn name_is_taken(what: &str, owner: Owner<'_>) -> Error {
    let message = format!(
        "the {what} {} exists, but was not made by this call for cluster {}, so it was left \
         alone; choose another name",
        quote(owner.name),
        quote(owner.cluster_id)
    );
    Error::new(ErrorKind::Configuration, message)
}
