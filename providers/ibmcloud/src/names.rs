//! The names and marks by which a cluster's resources are found again. Changing one orphans what
//! exists.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;

/// What the installer allows, which leaves room for the longest of our endings.
const MAX_ID_CHARS: usize = 27;
const OWNER_MARK: &str = "owned-by-";

/// The name of the network interface of an instance whose Ignition config is in Object Storage. It
/// tells any later `delete` that there is an object to remove.
pub(crate) const POINTER_MARK: &str = "ignition-in-object-storage";

/// The installer's names for the resources of the cluster with this ID.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a>(pub(crate) &'a str);

/// The nodes that a subnet or a dedicated host is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    ControlPlane,
    Compute,
}

impl Role {
    pub(crate) const ALL: [Self; 2] = [Self::ControlPlane, Self::Compute];

    fn as_str(self) -> &'static str {
        if self == Self::Compute { "compute" } else { "control-plane" }
    }
}

/// What the VPC service takes as a name, and what is safe as a label of a host name.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && !text.ends_with('-')
        && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
}

impl<'a> Names<'a> {
    pub(crate) fn checked(id: &'a str) -> Result<Self, Error> {
        if is_name(id) && id.len() <= MAX_ID_CHARS {
            return Ok(Self(id));
        }
        let message = format!(
            "the cluster ID {} cannot begin names on IBM Cloud; use a letter and then lower-case \
             letters, digits and `-`, {MAX_ID_CHARS} in all at most",
            quote(id)
        );
        Err(Error::new(ErrorKind::Configuration, message))
    }

    fn ending(self, ending: impl AsRef<str>) -> String {
        format!("{}-{}", self.0, ending.as_ref())
    }

    /// Whether `name` is ours up to `stem`, as a subnet's is whatever its zone.
    pub(crate) fn has_stem(self, name: &str, stem: &str) -> bool {
        name.starts_with(&self.ending(stem))
    }

    pub(crate) fn vpc(self) -> String {
        self.ending("vpc")
    }

    pub(crate) fn subnet(self, role: Role, zone: &str) -> String {
        self.ending(format!("subnet-{}-{zone}", role.as_str()))
    }

    pub(crate) fn gateway(self, zone: &str) -> String {
        self.ending(format!("pgateway-{zone}"))
    }

    /// Older installers gave gateways the second name.
    pub(crate) fn is_gateway(self, name: &str) -> bool {
        self.has_stem(name, "pgateway-") || self.has_stem(name, "public-gateway-")
    }

    pub(crate) fn security_group(self, purpose: &str) -> String {
        self.ending(format!("sg-{purpose}"))
    }

    pub(crate) fn host(self, role: Role, zone: &str) -> String {
        self.ending(format!("dhost-{}-{zone}", role.as_str()))
    }

    pub(crate) fn host_group(self, role: Role, zone: &str) -> String {
        self.ending(format!("dgroup-{}-{zone}", role.as_str()))
    }

    pub(crate) fn balancer(self, is_public: bool) -> String {
        self.ending(if is_public { "kubernetes-api-public" } else { "kubernetes-api-private" })
    }

    pub(crate) fn is_api_balancer(self, name: &str) -> bool {
        name == self.balancer(true) || name == self.balancer(false)
    }

    /// Whether the cluster's cloud controller made this load balancer for a Service, whose UID
    /// ends the name.
    pub(crate) fn is_service_balancer(self, name: &str) -> bool {
        let uid = name.strip_prefix(&format!("kube-{}-", self.0));
        uid.is_some_and(|uid| uid.len() >= 30 && uid.chars().all(|c| c.is_ascii_hexdigit()))
    }

    pub(crate) fn image(self) -> String {
        self.ending("rhcos")
    }

    pub(crate) fn storage(self) -> String {
        self.ending("cos")
    }

    /// The instance of Object Storage that the cluster's image registry operator makes.
    pub(crate) fn registry_storage(self) -> String {
        self.ending("image-registry")
    }

    pub(crate) fn image_bucket(self) -> String {
        self.ending("vsi-image")
    }

    pub(crate) fn ignition_bucket(self) -> String {
        self.ending("bootstrap-ignition")
    }

    /// Upstream's tag, which the cluster's storage driver puts on volumes too.
    pub(crate) fn tag(self) -> String {
        format!("kubernetes-io-cluster-{}:owned", self.0)
    }

    /// The name of an instance's boot attachment. Unlike a tag, it is set by the call that makes the
    /// instance, so no crash leaves one unmarked.
    pub(crate) fn owner_mark(self) -> String {
        format!("{OWNER_MARK}{}", self.0)
    }

    /// The ID of the cluster in an [`owner_mark`](Self::owner_mark).
    pub(crate) fn owner_in(mark: &str) -> Option<&str> {
        mark.strip_prefix(OWNER_MARK)
    }
}
