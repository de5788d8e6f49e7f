//! Converts tags, which are a list in OpenShift and a map in Cluster API.
//!
//! OpenShift's controller discards a few names that Cluster API's applies, and adds the tags of the
//! cluster's Infrastructure, which Cluster API's does not.

use std::collections::BTreeMap;

use machine_api_support::text::quote;

use crate::conversion::WarningKind;
use crate::conversion::cluster_api::Cluster;
use crate::conversion::openstack::fields::{unless_default, unless_empty};
use crate::conversion::trace::Location;
use crate::machine::v1beta1::aws::Tag;

type TagMap = BTreeMap<String, String>;

const CLUSTER_PREFIX: &str = "kubernetes.io/cluster/";

/// Returns whether OpenShift's controller discards a tag of this name.
fn is_reserved(name: &str) -> bool {
    name == "Name" || name.starts_with(CLUSTER_PREFIX)
}

/// Returns whether a tag is on the instance under Cluster API's controller and not under
/// OpenShift's. Both set the cluster's own tag by themselves.
fn is_only_in_cluster_api(name: &str, value: &str, cluster_name: Option<&str>) -> bool {
    match name.strip_prefix(CLUSTER_PREFIX) {
        Some(cluster) => Some(cluster) != cluster_name || value != "owned",
        None => is_reserved(name),
    }
}

/// Converts the `tags` of the provider spec at `at`.
pub(super) fn to_additional_tags(
    tags: Option<Vec<Tag>>,
    cluster: &Cluster<'_>,
    at: &Location<'_>,
) -> Option<TagMap> {
    let mut map = TagMap::new();
    at.convert_list("tags", tags, |tag, at| {
        let name = tag.name.as_deref().unwrap_or_default();
        if is_only_in_cluster_api(name, tag.value.as_deref().unwrap_or_default(), cluster.name) {
            at.warn_dropped("OpenShift's controller discards it too; remove it");
        } else {
            insert(&mut map, tag, at);
        }
    });

    let of_cluster = cluster.resource_tags.keys();
    let missing = of_cluster.filter(|name| !is_reserved(name) && !map.contains_key(*name));
    let missing: Vec<_> = missing.map(|name| quote(name).to_string()).collect();
    if !missing.is_empty() {
        at.field("tags").warn(WarningKind::Changed, |target| {
            format!(
                "no longer gets the `resourceTags` of the cluster's Infrastructure in {target}; \
                 add {}",
                missing.join(", ")
            )
        });
    }
    unless_default(map)
}

/// Converts the `additionalTags` of the spec at `at`.
pub(super) fn from_additional_tags(
    tags: Option<TagMap>,
    cluster_name: Option<&str>,
    at: &Location<'_>,
) -> Option<Vec<Tag>> {
    let mut tags = tags?;
    let tags_at = at.field("additionalTags");
    tags.retain(|name, value| {
        let is_lost = is_only_in_cluster_api(name, value, cluster_name);
        if is_lost {
            tags_at.key(name).warn_dropped("its controller sets the name and the cluster itself");
        }
        !is_lost
    });
    to_list(Some(tags))
}

/// Converts the `tags` of the struct at `at`, whatever their names.
pub(super) fn to_map(tags: Option<Vec<Tag>>, at: &Location<'_>) -> Option<TagMap> {
    let mut map = TagMap::new();
    at.convert_list("tags", tags, |tag, at| insert(&mut map, tag, at));
    unless_default(map)
}

/// Converts a map of tags, whatever their names.
pub(super) fn to_list(tags: Option<TagMap>) -> Option<Vec<Tag>> {
    unless_default(tags?.into_iter().map(|(name, value)| Tag::new(name, value)).collect())
}

/// Adds a tag to `map`. As in OpenShift, the first of a name wins.
fn insert(map: &mut TagMap, tag: Tag, at: &Location<'_>) {
    let Tag { name, value, rest: _ } = tag;
    let Some(name) = unless_empty(name) else { return at.warn_dropped("it has no name") };
    let value = value.unwrap_or_default();
    if *map.entry(name).or_insert_with(|| value.clone()) != value {
        at.warn_dropped("an earlier tag of this name takes precedence");
    }
}
