//! Marks cloud resources as belonging to one object, and recognises them again.
//!
//! An object's *mark* is a hash of its cluster, namespace and name. A server or a volume has the
//! mark in its metadata, and a server group in its name. A port's description ends with
//! `machine-api.rs:MARK:DIGEST`, where the digest is a hash of the spec that it was created from.
//!
//! Resources in users' clouds carry these formats, so none of them may change.

use machine_api_support::text::non_empty;
use machine_api_types::meta::v1::ObjectMeta;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::json::{text, texts};

/// The key that holds the mark in the metadata of a server or a volume.
pub(crate) const OWNER_KEY: &str = "machine-api.rs:owner";

/// The text before the mark in a port's description.
const PORT_PREFIX: &str = "machine-api.rs:";

/// The end of a port's description from when its server is requested until that is ready.
const LAUNCH_MARKER: &str = ":launching";

/// The length limit of a name or a description.
const MAX_CHARS: usize = 255;
const MAX_NOVA_TAG_CHARS: usize = 60;

/// The name that upstream's controllers put in tags and descriptions.
const UPSTREAM_NAME: &str = "cluster-api-provider-openstack";

/// Identifies the object that a cloud resource belongs to.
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

    /// Returns the object's mark, which has 16 hex digits.
    pub(crate) fn mark(&self) -> String {
        sha256_prefix(&format!("{}/{}/{}", self.cluster, self.namespace, self.name), 8)
    }

    /// Returns the name of the object's server group.
    ///
    /// The name has the mark, because Nova's groups take no tags or metadata.
    pub(crate) fn group_name(&self) -> String {
        truncate_and_append(&self.name, &format!("-{}", self.mark()))
    }

    /// Returns a port's description: the user's text, the mark, and a digest of `spec`.
    ///
    /// The description has the mark, because Neutron drops the tags of a new port.
    pub(crate) fn port_description(&self, user_text: &str, spec: &str) -> String {
        let space = if user_text.is_empty() { "" } else { " " };
        let suffix = format!("{space}{PORT_PREFIX}{}:{}", self.mark(), spec_digest(spec));
        truncate_and_append(user_text, &suffix)
    }

    /// Returns whether a server or a volume has this object's mark.
    pub(crate) fn owns(&self, resource: &Value) -> bool {
        mark_of(resource).is_some_and(|mark| mark == self.mark())
    }

    /// Returns whether a port has this object's mark.
    pub(crate) fn owns_port(&self, port: &Value) -> bool {
        let Some((_, suffix)) = text(port, "description").rsplit_once(PORT_PREFIX) else {
            return false;
        };
        suffix.split_once(':').is_some_and(|(mark, _digest)| mark == self.mark())
    }

    /// Returns whether a port has the default description that upstream's controllers write for
    /// this cluster. Cluster API's has left the namespace out since its version 0.11.
    pub(crate) fn is_upstream_port(&self, port: &Value) -> bool {
        let prefix = format!("Created by {UPSTREAM_NAME} cluster ");
        let cluster = text(port, "description").strip_prefix(&prefix);
        cluster.is_some_and(|cluster| cluster == self.cluster || cluster == self.cluster_tag())
    }

    /// Returns whether upstream's controllers created a volume for a machine of this name. That
    /// machine may be in any cluster.
    pub(crate) fn is_upstream_volume(&self, volume: &Value) -> bool {
        let purpose = text(volume, "description").strip_suffix(&format!(" for {}", self.name));
        !has_any_mark(volume) && matches!(purpose, Some("Root volume" | "Additional block device"))
    }

    /// Returns the tags that OpenShift gives its servers and ports, except one that is too long.
    pub(crate) fn openshift_tags(&self) -> impl Iterator<Item = String> {
        let tags = [UPSTREAM_NAME.to_owned(), self.cluster_tag()];
        tags.into_iter().filter(|tag| tag.chars().count() <= MAX_NOVA_TAG_CHARS)
    }

    /// Returns whether a server has both of OpenShift's tags for this cluster.
    pub(crate) fn has_openshift_tags(&self, server: &Value) -> bool {
        let has_tag = |wanted: &str| texts(server, "tags").any(|tag| tag == wanted);
        has_tag(UPSTREAM_NAME) && has_tag(&self.cluster_tag())
    }

    fn cluster_tag(&self) -> String {
        format!("{}-{}", self.namespace, self.cluster)
    }
}

/// Returns whether a server or a volume has the mark of any object. Upstream's have none.
pub(crate) fn has_any_mark(resource: &Value) -> bool {
    mark_of(resource).is_some()
}

fn mark_of(resource: &Value) -> Option<&str> {
    resource["metadata"][OWNER_KEY].as_str()
}

/// Returns the `MARK:DIGEST` at the end of a port's description.
pub(crate) fn mark_and_digest(description: &str) -> Option<&str> {
    let (_, suffix) = without_launch_marker(description).rsplit_once(PORT_PREFIX)?;
    Some(suffix)
}

/// Appends the launch marker to the description of a marked port. If the result would be too long,
/// the user's text is cut.
pub(crate) fn with_launch_marker(description: &str) -> String {
    let (user_text, mark_and_digest) =
        description.rsplit_once(PORT_PREFIX).unwrap_or((description, ""));
    let suffix = format!("{PORT_PREFIX}{mark_and_digest}{LAUNCH_MARKER}");
    match user_text.strip_suffix(' ') {
        Some(user_text) => truncate_and_append(user_text, &format!(" {suffix}")),
        None => truncate_and_append(user_text, &suffix),
    }
}

/// Returns a port's description without the launch marker.
pub(crate) fn without_launch_marker(description: &str) -> &str {
    description.strip_suffix(LAUNCH_MARKER).unwrap_or(description)
}

/// Returns whether a port's description says that a server has been requested for it.
pub(crate) fn has_launch_marker(port: &Value) -> bool {
    text(port, "description").ends_with(LAUNCH_MARKER)
}

/// Returns the 8 hex digits by which a port or a volume records the spec it was created from.
pub(crate) fn spec_digest(spec: &str) -> String {
    sha256_prefix(spec, 4)
}

/// Returns the first `bytes` of a text's SHA-256, in hex.
fn sha256_prefix(text: &str, bytes: usize) -> String {
    hex::encode(&Sha256::digest(text)[..bytes])
}

/// Appends `suffix` to as much of `text` as fits within the length limit.
fn truncate_and_append(text: &str, suffix: &str) -> String {
    let mut result: String = text.chars().take(MAX_CHARS - suffix.len()).collect();
    result.push_str(suffix);
    result
}
