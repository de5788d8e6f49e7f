//! Gives the names and the tag by which a cluster's resources are found again.
//!
//! Changing one of them orphans the resources that exist.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;

/// The longest cluster ID that the installer allows. It leaves room for our longest suffix.
const MAX_CLUSTER_ID_CHARS: usize = 27;
const OWNER_PREFIX: &str = "owned-by-";

/// The name of the network interface of an instance whose Ignition config is in Object Storage.
///
/// It tells any later `delete` that there is an object to remove.
pub(crate) const POINTER_IGNITION_INTERFACE: &str = "ignition-in-object-storage";

/// Says which nodes a subnet or a dedicated host is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    ControlPlane,
    Compute,
}

impl Role {
    pub(crate) const ALL: [Self; 2] = [Self::ControlPlane, Self::Compute];

    fn as_str(self) -> &'static str {
        match self {
            Self::ControlPlane => "control-plane",
            Self::Compute => "compute",
        }
    }
}

/// Says whether a load balancer or a DNS zone faces the internet or only the VPC.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Visibility {
    Public,
    Private,
}

/// Returns whether the VPC service takes `text` as a name. Such text is also safe in a host name.
pub(crate) fn is_valid_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && !text.ends_with('-')
        && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
}

/// Names the resources of one cluster, as the OpenShift installer does.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub(crate) cluster_id: &'a str,
}

impl Names<'_> {
    /// Fails unless IBM Cloud takes the names that begin with the cluster's ID.
    pub(crate) fn check(self) -> Result<(), Error> {
        if is_valid_name(self.cluster_id) && self.cluster_id.len() <= MAX_CLUSTER_ID_CHARS {
            return Ok(());
        }
        let message = format!(
            "the cluster ID {} cannot begin names on IBM Cloud; use a letter and then lower-case \
             letters, digits and `-`, {MAX_CLUSTER_ID_CHARS} in all at most",
            quote(self.cluster_id)
        );
        Err(Error::new(ErrorKind::Configuration, message))
    }

    /// Returns the cluster's ID, a `-` and `suffix`.
    fn with_suffix(self, suffix: &str) -> String {
        format!("{}-{suffix}", self.cluster_id)
    }

    /// Returns whether `name` begins with the cluster's ID and a `-`.
    pub(crate) fn has_cluster_prefix(self, name: &str) -> bool {
        name.starts_with(&self.with_suffix(""))
    }

    pub(crate) fn vpc(self) -> String {
        self.with_suffix("vpc")
    }

    pub(crate) fn subnet(self, role: Role, zone: &str) -> String {
        self.with_suffix(&format!("subnet-{}-{zone}", role.as_str()))
    }

    /// Returns whether `name` is that of one of the cluster's subnets, in any zone.
    pub(crate) fn is_subnet(self, name: &str) -> bool {
        name.starts_with(&self.with_suffix("subnet-"))
    }

    pub(crate) fn gateway(self, zone: &str) -> String {
        self.with_suffix(&format!("pgateway-{zone}"))
    }

    /// Returns whether `name` is that of one of the cluster's public gateways, in any zone.
    pub(crate) fn is_gateway(self, name: &str) -> bool {
        // Older installers used the second form.
        name.starts_with(&self.with_suffix("pgateway-"))
            || name.starts_with(&self.with_suffix("public-gateway-"))
    }

    pub(crate) fn security_group(self, purpose: &str) -> String {
        self.with_suffix(&format!("sg-{purpose}"))
    }

    pub(crate) fn dedicated_host(self, role: Role, zone: &str) -> String {
        self.with_suffix(&format!("dhost-{}-{zone}", role.as_str()))
    }

    pub(crate) fn is_dedicated_host(self, name: &str) -> bool {
        name.starts_with(&self.with_suffix("dhost-"))
    }

    pub(crate) fn host_group(self, role: Role, zone: &str) -> String {
        self.with_suffix(&format!("dgroup-{}-{zone}", role.as_str()))
    }

    pub(crate) fn is_host_group(self, name: &str) -> bool {
        name.starts_with(&self.with_suffix("dgroup-"))
    }

    pub(crate) fn api_load_balancer(self, visibility: Visibility) -> String {
        match visibility {
            Visibility::Public => self.with_suffix("kubernetes-api-public"),
            Visibility::Private => self.with_suffix("kubernetes-api-private"),
        }
    }

    pub(crate) fn is_api_load_balancer(self, name: &str) -> bool {
        name == self.api_load_balancer(Visibility::Public)
            || name == self.api_load_balancer(Visibility::Private)
    }

    /// Returns whether the cluster's cloud controller made this load balancer for a Service. Such
    /// a name ends in the Service's UID.
    pub(crate) fn is_service_load_balancer(self, name: &str) -> bool {
        let Some(uid) = name.strip_prefix(&format!("kube-{}-", self.cluster_id)) else {
            return false;
        };
        uid.len() >= 30 && uid.chars().all(|c| c.is_ascii_hexdigit())
    }

    pub(crate) fn image(self) -> String {
        self.with_suffix("rhcos")
    }

    /// Returns the name of the Object Storage instance for the image and for Ignition configs.
    pub(crate) fn storage(self) -> String {
        self.with_suffix("cos")
    }

    /// Returns the name of the Object Storage instance that the image registry operator makes.
    pub(crate) fn registry_storage(self) -> String {
        self.with_suffix("image-registry")
    }

    pub(crate) fn image_bucket(self) -> String {
        self.with_suffix("vsi-image")
    }

    pub(crate) fn ignition_bucket(self) -> String {
        self.with_suffix("bootstrap-ignition")
    }

    /// Returns upstream's ownership tag, which the cluster's storage driver puts on volumes too.
    pub(crate) fn ownership_tag(self) -> String {
        format!("kubernetes-io-cluster-{}:owned", self.cluster_id)
    }

    /// Returns the name of an instance's boot volume attachment, which records who owns it.
    ///
    /// Unlike a tag, this name is set by the call that creates the instance, so no crash leaves an
    /// instance without an owner.
    pub(crate) fn boot_attachment(self) -> String {
        format!("{OWNER_PREFIX}{}", self.cluster_id)
    }
}

/// Returns the cluster ID in a name that [`Names::boot_attachment`] gave.
pub(crate) fn owner_in_attachment_name(name: &str) -> Option<&str> {
    name.strip_prefix(OWNER_PREFIX)
}
