//! Builds the tags and client tokens that tie cloud resources to one machine.
//!
//! The tags are how a resource is found again. The tokens keep a repeated request from creating a
//! second one.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::machine::v1beta1::aws;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_validation::ClusterFacts;
use sha2::{Digest, Sha256};

use crate::requests::{Filter, Tag};

/// The value of the cluster's tag on a resource that is deleted with the cluster.
pub(crate) const OWNED: &str = "owned";

/// The tag of an instance whose dedicated host was allocated for it. Its value is the host's ID.
pub(crate) const ALLOCATED_HOST_KEY: &str = "machine-api/allocated-host";

/// The most tags that EC2 allows on one resource.
pub(crate) const MAX_TAGS: usize = 50;

/// Tags that begin with this are AWS's own. They cannot be set, and do not count towards the limit.
pub(crate) const RESERVED_TAG_PREFIX: &str = "aws:";

/// The length of a token's hash. With its purpose and generation, it fits EC2's 64 characters.
const TOKEN_HASH_BYTES: usize = 20;

/// Identifies the machine or group that a resource belongs to.
///
/// Its tags are those of OpenShift's machine controller, so both recognise the same instances.
#[derive(Clone, Copy)]
pub(crate) struct Owner<'a> {
    pub(crate) cluster_id: &'a str,
    pub(crate) name: &'a str,
}

impl Owner<'_> {
    /// Returns the cluster's tag and the `Name` tag, which together show who owns a resource.
    pub(crate) fn ownership_tags(self) -> [Tag; 2] {
        [Tag::new(self.cluster_key(), OWNED), Tag::new(aws::Tag::NAME_KEY, self.name)]
    }

    /// Returns the key `kubernetes.io/cluster/<cluster ID>`.
    pub(crate) fn cluster_key(self) -> String {
        format!("{}{}", aws::Tag::CLUSTER_KEY_PREFIX, self.cluster_id)
    }

    /// Returns the filters that match resources with both ownership tags.
    pub(crate) fn filters(self) -> Vec<Filter> {
        let mut filters = Vec::new();
        for tag in self.ownership_tags() {
            filters.push(Filter::exact(format!("tag:{}", tag.key), &tag.value));
        }
        filters
    }

    /// Returns the spec's tags, followed by the ownership tags, which the spec cannot override.
    ///
    /// If the spec has a key twice, the first one counts.
    pub(crate) fn tags(self, from_spec: &Option<Vec<aws::Tag>>) -> Vec<Tag> {
        let mut tags: Vec<Tag> = Vec::new();
        for tag in from_spec.iter().flatten() {
            let Some(key) = non_empty(&tag.name) else { continue };
            let is_duplicate = tags.iter().any(|earlier| earlier.key == key);
            if !is_duplicate && !tag.is_ownership_mark() {
                tags.push(Tag::new(key, tag.value.as_deref().unwrap_or_default()));
            }
        }
        tags.extend(self.ownership_tags());
        tags
    }

    /// Returns the client tokens for one kind of resource, such as [`ClientTokens::INSTANCE`].
    pub(crate) fn tokens(self, metadata: &ObjectMeta, purpose: &str) -> ClientTokens {
        let namespace = metadata.namespace.as_deref().unwrap_or("");
        let uid = metadata.uid.as_deref().unwrap_or("");
        let mut hasher = Sha256::new();
        for part in [self.cluster_id, namespace, self.name, uid] {
            hasher.update(part);
            hasher.update([0]);
        }
        let hash = hex::encode(&hasher.finalize()[..TOKEN_HASH_BYTES]);
        ClientTokens { prefix: format!("{purpose}-{hash}-") }
    }
}

/// Adds the cluster's tags whose keys `tags` lacks, as far as EC2's limit allows. Returns a warning
/// if some did not fit.
pub(crate) fn add_cluster_tags(tags: &mut Vec<Tag>, facts: &ClusterFacts) -> Option<String> {
    let mut left_out = Vec::new();
    for (key, value) in &facts.resource_tags {
        if aws::Tag::new(key, value).is_ownership_mark()
            || key.starts_with(RESERVED_TAG_PREFIX)
            || tags.iter().any(|tag| tag.key == *key)
        {
            continue;
        }
        if tags.len() < MAX_TAGS {
            tags.push(Tag::new(key, value));
        } else {
            left_out.push(quote(key));
        }
    }
    if left_out.is_empty() {
        return None;
    }
    Some(format!(
        "EC2 allows {MAX_TAGS} tags on a resource, so these of the cluster's are left out: {}",
        left_out.join(", ")
    ))
}

/// Generates the client tokens with which EC2 recognises a repeated request.
///
/// A token is `<purpose>-<hash>-<generation>`. The hash depends only on the machine's identity, so
/// the token is the same after a crash. A machine that comes from a file has no UID, and can be
/// deleted and applied again under the same identity. It then uses the next generation.
pub(crate) struct ClientTokens {
    prefix: String,
}

impl ClientTokens {
    pub(crate) const INSTANCE: &str = "instance";
    pub(crate) const HOST: &str = "host";

    /// Returns the token of this generation. The first generation is 0.
    pub(crate) fn generation(&self, generation: u64) -> String {
        format!("{}{generation}", self.prefix)
    }

    /// Returns the generation of `token`, if it is one of these tokens.
    #[cfg(feature = "sdk")]
    pub(crate) fn generation_of(&self, token: Option<&str>) -> Option<u64> {
        let number = token?.strip_prefix(&self.prefix)?;
        // Reading only 32 bits leaves room to count on without an overflow.
        number.parse::<u32>().ok().map(u64::from)
    }

    /// Returns the generation after the highest one among the `used` tokens, or 0 if there is none.
    #[cfg(feature = "sdk")]
    pub(crate) fn next_generation<'a>(&self, used: impl Iterator<Item = Option<&'a str>>) -> u64 {
        match used.filter_map(|token| self.generation_of(token)).max() {
            Some(last) => last + 1,
            None => 0,
        }
    }
}
