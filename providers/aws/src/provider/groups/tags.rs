//! Builds and checks the tags which show that this library created a group.

use aws_sdk_ec2::types as sdk;
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use machine_api_validation::ClusterFacts;

use crate::owner::{Owner, add_cluster_tags};
use crate::provider::instance::has_tag;
use crate::requests::{Tag, TagSpecification};

/// Returns the tag that sets our groups apart from the installer's.
///
/// The installer's groups have the ownership tags too, and we must not open or delete one of those.
pub(super) fn created_by_tag() -> Tag {
    Tag::new("machine-api/created-by", "machine-api")
}

/// Returns the ownership tags, and the tag which says that we created the group.
pub(super) fn group_tags(owner: Owner<'_>) -> Vec<Tag> {
    let mut tags = owner.ownership_tags().to_vec();
    tags.push(created_by_tag());
    tags
}

/// Returns whether `tags` include all of [`group_tags`].
pub(super) fn has_group_tags(tags: &[sdk::Tag], owner: Owner<'_>) -> bool {
    group_tags(owner).iter().all(|wanted| has_tag(tags, wanted))
}

/// Returns the tags to create a group with: `tags`, and the cluster's resource tags.
pub(super) fn tag_specification(
    resource_type: &'static str,
    mut tags: Vec<Tag>,
    facts: &ClusterFacts,
) -> sdk::TagSpecification {
    add_cluster_tags(&mut tags, facts);
    TagSpecification { resource_type, tags }.into()
}

/// Creates the error for a group that has the wanted name, but not our tags.
pub(super) fn name_is_taken(group_kind: &str, owner: Owner<'_>) -> Error {
    let message = format!(
        "the {group_kind} {} exists, but was not made by this call for cluster {}, so it was left \
         alone; choose another name",
        quote(owner.name),
        quote(owner.cluster_id)
    );
    Error::new(ErrorKind::Configuration, message)
}
