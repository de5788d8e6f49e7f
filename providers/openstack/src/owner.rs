//! How an object's resources are marked as its own. Resources in users' clouds depend on all of it.

use machine_api_support::text::non_empty;
use machine_api_types::meta::v1::ObjectMeta;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{text, texts};

/// In the metadata of a server or a volume.
pub(crate) const OWNER_KEY: &str = "machine-api.rs:owner";
/// Comes before the mark at the end of a port's description.
const PORT_PREFIX: &str = "machine-api.rs:";

/// Ends the description of a port for which a server has been asked for, until that is ready.
const LAUNCHING: &str = ":launching";

/// Of a name or a description.
const MAX_CHARS: usize = 255;
const MAX_NOVA_TAG_CHARS: usize = 60;
const OPENSHIFT_TAG: &str = "cluster-api-provider-openstack";

/// Whose a resource is.
#[derive(Clone)]
pub(crate) struct Owner {
    pub(crate) cluster: String,
    pub(crate) namespace: String,
    pub(crate) name: String,
}

impl Owner {
    pub(crate) fn new(cluster: &str, metadata: &ObjectMeta, name: &str) -> Self {
        let namespace = non_empty(&metadata.namespace).unwrap_or("default");
        Self { cluster: cluster.to_owned(), namespace: namespace.to_owned(), name: name.to_owned() }
    }

    /// The value under [`OWNER_KEY`].
    pub(crate) fn mark(&self) -> String {
        digest(&format!("{}/{}/{}", self.cluster, self.namespace, self.name), 8)
    }

    /// Nova's groups take no tags or metadata, so the name has the mark.
    pub(crate) fn group_name(&self) -> String {
        with_ending(&self.name, &format!("-{}", self.mark()))
    }

    /// Neutron drops the tags of a new port, so the description has the mark, and then a digest of
    /// what the port was made from.
    pub(crate) fn port_description(&self, own: &str, made_from: &str) -> String {
        let space = if own.is_empty() { "" } else { " " };
        with_ending(own, &format!("{space}{PORT_PREFIX}{}:{}", self.mark(), digest(made_from, 4)))
    }

    pub(crate) fn has_marked_port(&self, port: &Value) -> bool {
        let ending = text(port, "description").rsplit_once(PORT_PREFIX);
        ending
            .and_then(|(_, ending)| ending.split_once(':'))
            .is_some_and(|(mark, _)| mark == self.mark())
    }

    /// Whether upstream's controllers made this port for this cluster, and gave it no other text.
    /// Cluster API's has left the namespace out since its version 0.11.
    pub(crate) fn has_upstream_description(&self, port: &Value) -> bool {
        let start = format!("Created by {OPENSHIFT_TAG} cluster ");
        let cluster = text(port, "description").strip_prefix(&start);
        cluster.is_some_and(|cluster| cluster == self.cluster || cluster == self.cluster_tag())
    }

    /// Whether upstream's controllers made this volume for a machine of this name, in any cluster.
    pub(crate) fn has_upstream_volume_description(&self, volume: &Value) -> bool {
        let purpose = text(volume, "description").strip_suffix(&format!(" for {}", self.name));
        self.has_marked(volume).is_none()
            && matches!(purpose, Some("Root volume" | "Additional block device"))
    }

    /// What OpenShift tags its servers and ports with.
    pub(crate) fn openshift_tags(&self) -> impl Iterator<Item = String> {
        let tags = [OPENSHIFT_TAG.to_owned(), self.cluster_tag()];
        tags.into_iter().filter(|tag| tag.chars().count() <= MAX_NOVA_TAG_CHARS)
    }

    /// `None` for a server or volume that has no mark of anyone's.
    pub(crate) fn has_marked(&self, resource: &Value) -> Option<bool> {
        resource["metadata"][OWNER_KEY].as_str().map(|mark| mark == self.mark())
    }

    pub(crate) fn has_openshift_tags(&self, server: &Value) -> bool {
        [OPENSHIFT_TAG, &self.cluster_tag()]
            .iter()
            .all(|tag| texts(server, "tags").any(|has| has == *tag))
    }

    fn cluster_tag(&self) -> String {
        format!("{}-{}", self.namespace, self.cluster)
    }
}

/// Returns the mark and the digest at the end of a port's description.
pub(crate) fn port_stamp(description: &str) -> Option<&str> {
    let (_, stamp) = without_launching(description).rsplit_once(PORT_PREFIX)?;
    Some(stamp)
}

/// Returns a marked port's description with the sign that its server has been asked for.
pub(crate) fn with_launching(description: &str) -> String {
    let (own, stamp) = description.rsplit_once(PORT_PREFIX).unwrap_or((description, ""));
    let (own, space) = own.strip_suffix(' ').map_or((own, ""), |own| (own, " "));
    with_ending(own, &format!("{space}{PORT_PREFIX}{stamp}{LAUNCHING}"))
}

pub(crate) fn without_launching(description: &str) -> &str {
    description.strip_suffix(LAUNCHING).unwrap_or(description)
}

pub(crate) fn is_launching(port: &Value) -> bool {
    text(port, "description").ends_with(LAUNCHING)
}

/// The first `bytes` of a SHA-256, in hex.
pub(crate) fn digest(text: &str, bytes: usize) -> String {
    hex::encode(&Sha256::digest(text)[..bytes])
}

/// As much of `start` as leaves room for `ending`.
fn with_ending(start: &str, ending: &str) -> String {
    start.chars().take(MAX_CHARS - ending.len()).chain(ending.chars()).collect()
}
