//! How a machine's resources are marked as its own, and found again.

use machine_api_types::machine::v1beta1::aws;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::text::{hex, non_empty};
use sha2::{Digest, Sha256};

use crate::plan::requests::{Filter, Tag};

const OWNED: &str = "owned";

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
        Tokens { prefix: format!("{purpose}-{}-", hex(&hash.finalize()[..TOKEN_HASH_BYTES])) }
    }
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
