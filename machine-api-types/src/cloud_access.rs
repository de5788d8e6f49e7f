//! Which cloud an object runs in, and which Secrets it needs there.

use machine_api_support::text::non_empty;

use crate::core::v1::{LocalObjectReference, SecretReference};
use crate::infrastructure::v1beta2::openstack::{IdentityReference, IdentityType};
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::machine::v1beta1::{Machine, MachineSet, PlatformConfig};
use crate::{FieldPath, Object, PathStep, Platform, config, etcd, install, operator, upcast_to};

/// What an object says of its cloud and its Secrets. An empty string counts as unset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CloudAccess {
    /// The platform. It is unset for a provider spec of a kind that we do not type.
    pub platform: Option<Platform>,
    /// On OpenStack, the entry of `clouds.yaml`.
    pub cloud: Option<String>,
    /// The region.
    pub region: Option<String>,
    /// The Secret that a controller logs in to the cloud with.
    pub credentials_secret: Option<SecretName>,
    /// The Secret that a machine boots with.
    pub user_data_secret: Option<SecretName>,
}

impl CloudAccess {
    /// Returns what a provider spec says. The paths of its Secrets start at that spec.
    pub fn of<P: PlatformConfig>(config: &P) -> Self {
        Self {
            platform: Some(P::PLATFORM),
            cloud: config.cloud().map(str::to_owned),
            region: config.region().map(str::to_owned),
            credentials_secret: config.credentials_secret(),
            user_data_secret: config.user_data_secret(),
        }
    }

    fn on(platform: Platform) -> Self {
        Self { platform: Some(platform), ..Self::default() }
    }

    /// Puts `parent` in front of the paths of the Secrets.
    fn under(mut self, parent: &[&str]) -> Self {
        for secret in self.credentials_secret.iter_mut().chain(&mut self.user_data_secret) {
            let parent = parent.iter().map(|name| PathStep::from(*name));
            secret.field = parent.chain(secret.field.steps().iter().cloned()).collect();
        }
        self
    }
}

/// A Secret that an object names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SecretName {
    /// The Secret's name.
    pub name: String,
    /// Its namespace, if the object states one. It is otherwise in the object's own.
    pub namespace: Option<String>,
    /// The field that names it, for use in errors.
    pub field: FieldPath,
}

impl SecretName {
    /// Makes the Secret `name`, which stands in `field`, such as `credentialsSecret`.
    pub fn new(field: &str, name: impl Into<String>) -> Self {
        Self { name: name.into(), namespace: None, field: FieldPath::from_iter([field]) }
    }

    /// Returns the Secret that the reference in `field` names, if it names one.
    pub fn from_local(field: &str, reference: &Option<LocalObjectReference>) -> Option<Self> {
        Some(Self::new(field, non_empty(&reference.as_ref()?.name)?))
    }

    /// Like [`from_local`](Self::from_local), for a reference that may state a namespace.
    pub fn from_reference(field: &str, reference: &Option<SecretReference>) -> Option<Self> {
        let reference = reference.as_ref()?;
        let secret = Self::new(field, non_empty(&reference.name)?);
        Some(Self { namespace: owned(&reference.namespace), ..secret })
    }
}

/// A kind that can be asked for its cloud. Every kind in an [`Object`] has this trait.
pub trait RunsInCloud {
    /// Returns what the object says of its cloud, or `None` if it describes nothing in one.
    fn cloud_access(&self) -> Option<CloudAccess>;
}

upcast_to!(RunsInCloud);

impl RunsInCloud for Object {
    fn cloud_access(&self) -> Option<CloudAccess> {
        crate::kinds::object_as_dyn::<dyn RunsInCloud>(self).cloud_access()
    }
}

impl RunsInCloud for Machine {
    fn cloud_access(&self) -> Option<CloudAccess> {
        Some(self.provider_spec()?.cloud_access().under(&["spec", "providerSpec", "value"]))
    }
}

impl RunsInCloud for MachineSet {
    fn cloud_access(&self) -> Option<CloudAccess> {
        let parent = ["spec", "template", "spec", "providerSpec", "value"];
        Some(self.provider_spec()?.cloud_access().under(&parent))
    }
}

/// Only on IBM Cloud do we make a cluster's resources from its install-config.
impl RunsInCloud for install::InstallConfig {
    fn cloud_access(&self) -> Option<CloudAccess> {
        let ibmcloud = self.platform.as_ref()?.ibmcloud.as_ref()?;
        let region = owned(&ibmcloud.region);
        Some(CloudAccess { region, ..CloudAccess::on(Platform::IbmCloud) })
    }
}

/// Cluster API's kinds. `$access` reads the spec of one version.
macro_rules! on_openstack {
    (machines: $($version:ident with $access:expr;)+) => {$(
        on_openstack!($version::OpenStackMachine, $access);

        impl RunsInCloud for $version::OpenStackMachineTemplate {
            fn cloud_access(&self) -> Option<CloudAccess> {
                let spec = self.spec.as_ref().and_then(|spec| spec.machine_spec());
                let access = spec.map_or(CloudAccess::on(Platform::OpenStack), $access);
                Some(access.under(&["spec", "template", "spec"]))
            }
        }
    )+};
    ($kind:ty, $access:expr) => {
        impl RunsInCloud for $kind {
            fn cloud_access(&self) -> Option<CloudAccess> {
                let spec = self.spec.as_ref();
                Some(spec.map_or(CloudAccess::on(Platform::OpenStack), $access).under(&["spec"]))
            }
        }
    };
}

on_openstack! {
    machines:
    v1alpha6 with |spec| of_alpha_identity(&spec.identity_ref, &spec.cloud_name);
    v1alpha7 with |spec| of_alpha_identity(&spec.identity_ref, &spec.cloud_name);
    v1beta1 with |spec| of_identity(&spec.identity_ref);
    v1beta2 with |spec| of_identity(&spec.identity_ref);
}
on_openstack!(v1beta1::OpenStackServerGroup, |spec| of_identity(&spec.identity_ref));
on_openstack!(v1beta2::OpenStackServerGroup, |spec| of_identity(&spec.identity_ref));

fn of_alpha_identity(
    identity: &Option<v1alpha6::openstack::IdentityReference>,
    cloud_name: &Option<String>,
) -> CloudAccess {
    let name = identity.as_ref().and_then(|identity| non_empty(&identity.name));
    CloudAccess {
        cloud: owned(cloud_name),
        credentials_secret: name.map(|name| SecretName::new("identityRef", name)),
        ..CloudAccess::on(Platform::OpenStack)
    }
}

fn of_identity(identity: &Option<IdentityReference>) -> CloudAccess {
    let mut access = CloudAccess::on(Platform::OpenStack);
    let Some(identity) = identity else { return access };
    access.cloud = owned(&identity.cloud_name);
    access.region = owned(&identity.region);
    // The name of a ClusterIdentity is not that of a Secret.
    if identity.type_ != Some(IdentityType::ClusterIdentity) {
        let name = non_empty(&identity.name);
        access.credentials_secret = name.map(|name| SecretName::new("identityRef", name));
    }
    access
}

macro_rules! in_no_cloud {
    ($($kind:ty),+) => {$(
        impl RunsInCloud for $kind {
            fn cloud_access(&self) -> Option<CloudAccess> {
                None
            }
        }
    )+};
}

in_no_cloud!(
    config::v1::Infrastructure,
    operator::v1::Etcd,
    etcd::v1alpha1::PacemakerCluster,
    etcd::v1::PacemakerCluster
);

fn owned(text: &Option<String>) -> Option<String> {
    non_empty(text).map(str::to_owned)
}
