//! How a machine's resources are marked as its own, and found again.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::machine::v1beta1::aws;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_validation::ClusterFacts;
use sha2::{Digest, Sha256};

use crate::plan::requests::{Filter, Tag};

pub(crate) const OWNED: &str = "owned";

/// The tag of an instance whose dedicated host was allocated for it. Its value is the host's ID.
pub(crate) const ALLOCATED_HOST_KEY: &str = "machine-api/allocated-host";

/// EC2's limit for one resource.
pub(crate) const MAX_TAGS: usize = 50;

/// Tags that begin with this are AWS's own. They cannot be set, and do not count towards the limit.
pub(crate) const RESERVED_TAG_PREFIX: &str = "aws:";

/// With a purpose and a generation after it, this stays within EC2's 64 characters.
const TOKEN_HASH_BYTES: usize = 20;

/// Whose a resource is. The marks are upstream's, so its controller and ours see the same machines.
#[derive(Clone, Copy)]
pub(crate) struct Owner<'a> {
    pub(crate) cluster_id: &'a str,
    pub(crate) name: &'a str,
}

impl Owner<'_> {
    pub(crate) fn marks(self) -> [Tag; 2] {
        [Tag::new(self.cluster_key(), OWNED), Tag::new(aws::Tag::NAME_KEY, self.name)]
    }

    pub(crate) fn cluster_key(self) -> String {
        format!("{}{}", aws::Tag::CLUSTER_KEY_PREFIX, self.cluster_id)
    }

    pub(crate) fn filters(self) -> Vec<Filter> {
        self.marks()
            .iter()
            .map(|tag| Filter::exact(format!("tag:{}", tag.key), &tag.value))
            .collect()
    }

    /// The spec's tags and then the marks. Of two tags with one key, the first counts.
    pub(crate) fn tags(self, from_spec: &Option<Vec<aws::Tag>>) -> Vec<Tag> {
        let mut tags: Vec<Tag> = Vec::new();
        for tag in from_spec.iter().flatten().filter(|tag| !tag.is_ownership_mark()) {
            if let Some(key) = non_empty(&tag.name).filter(|key| tags.iter().all(|t| t.key != *key))
            {
                tags.push(Tag::new(key, tag.value.as_deref().unwrap_or_default()));
            }
        }
        tags.extend(self.marks());
        tags
    }

    /// The client tokens for one kind of resource of this owner.
    pub(crate) fn tokens(self, metadata: &ObjectMeta, purpose: &str) -> Tokens {
        let [namespace, uid] = [&metadata.namespace, &metadata.uid].map(non_empty);
        let mut hash = Sha256::new();
        for part in [self.cluster_id, namespace.unwrap_or(""), self.name, uid.unwrap_or("")] {
            hash.update(part);
            hash.update([0]);
        }
        Tokens {
            prefix: format!("{purpose}-{}-", hex::encode(&hash.finalize()[..TOKEN_HASH_BYTES])),
        }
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

/// The client tokens with which EC2 recognises a repeated request.
///
/// They depend on nothing but the machine's identity, so they survive a crash. A machine that has
/// no UID, because it comes from a file, can be deleted and applied again under the same identity;
/// each such life has the next generation.
pub(crate) struct Tokens {
    pub(crate) prefix: String,
}

impl Tokens {
    pub(crate) const INSTANCE: &str = "instance";
    pub(crate) const HOST: &str = "host";

    pub(crate) fn generation(&self, generation: u64) -> String {
        format!("{}{generation}", self.prefix)
    }
}
