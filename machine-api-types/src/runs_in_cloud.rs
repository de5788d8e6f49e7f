//! Finds, for each kind, the cloud that an object runs in and the Secrets that it names.

use machine_api_support::text::non_empty;

use crate::infrastructure::v1beta2::openstack::{IdentityReference, IdentityType};
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::machine::v1beta1::{Machine, MachineHealthCheck, MachineSet};
use crate::{
    CloudAccess, Object, Platform, SecretName, autoscaling, config, etcd, install, operator,
    upcast_to,
};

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
        let access = self.provider_spec()?.cloud_access();
        Some(access.under(&["spec", "providerSpec", "value"]))
    }
}

impl RunsInCloud for MachineSet {
    fn cloud_access(&self) -> Option<CloudAccess> {
        let access = self.provider_spec()?.cloud_access();
        Some(access.under(&["spec", "template", "spec", "providerSpec", "value"]))
    }
}

/// Only on IBM Cloud do we make a cluster's resources from its install-config.
impl RunsInCloud for install::InstallConfig {
    fn cloud_access(&self) -> Option<CloudAccess> {
        let ibmcloud = self.platform.as_ref()?.ibmcloud.as_ref()?;
        let region = non_empty_owned(&ibmcloud.region);
        Some(CloudAccess { region, ..CloudAccess::on(Platform::IbmCloud) })
    }
}

/// Implements `RunsInCloud` for a Cluster API kind. `$read_spec` gives the access of its `spec`.
macro_rules! runs_on_openstack {
    ($kind:ty, $read_spec:expr) => {
        impl RunsInCloud for $kind {
            fn cloud_access(&self) -> Option<CloudAccess> {
                let spec = self.spec.as_ref();
                let access = spec.map_or(CloudAccess::on(Platform::OpenStack), $read_spec);
                Some(access.under(&["spec"]))
            }
        }
    };
}

/// Implements `RunsInCloud` for one version of OpenStackMachine and of its template.
macro_rules! openstack_machines {
    ($version:ident, $read_spec:expr) => {
        runs_on_openstack!($version::OpenStackMachine, $read_spec);

        impl RunsInCloud for $version::OpenStackMachineTemplate {
            fn cloud_access(&self) -> Option<CloudAccess> {
                let spec = self.spec.as_ref().and_then(|spec| spec.machine_spec());
                let access = spec.map_or(CloudAccess::on(Platform::OpenStack), $read_spec);
                Some(access.under(&["spec", "template", "spec"]))
            }
        }
    };
}

openstack_machines!(v1alpha6, |spec| of_alpha_identity(&spec.identity_ref, &spec.cloud_name));
openstack_machines!(v1alpha7, |spec| of_alpha_identity(&spec.identity_ref, &spec.cloud_name));
openstack_machines!(v1beta1, |spec| of_beta_identity(&spec.identity_ref));
openstack_machines!(v1beta2, |spec| of_beta_identity(&spec.identity_ref));
runs_on_openstack!(v1beta1::OpenStackServerGroup, |spec| of_beta_identity(&spec.identity_ref));
runs_on_openstack!(v1beta2::OpenStackServerGroup, |spec| of_beta_identity(&spec.identity_ref));

/// Reads the `identityRef` of an alpha version, which has the `cloudName` beside it.
fn of_alpha_identity(
    identity: &Option<v1alpha6::openstack::IdentityReference>,
    cloud_name: &Option<String>,
) -> CloudAccess {
    let name = identity.as_ref().and_then(|identity| non_empty(&identity.name));
    CloudAccess {
        cloud: non_empty_owned(cloud_name),
        credentials_secret: name.map(|name| SecretName::new("identityRef", name)),
        ..CloudAccess::on(Platform::OpenStack)
    }
}

/// Reads the `identityRef` of a beta version, which has the `cloudName` inside it.
fn of_beta_identity(identity: &Option<IdentityReference>) -> CloudAccess {
    let mut access = CloudAccess::on(Platform::OpenStack);
    let Some(identity) = identity else { return access };
    access.cloud = non_empty_owned(&identity.cloud_name);
    access.region = non_empty_owned(&identity.region);
    // The name of a ClusterIdentity is not that of a Secret.
    if identity.type_ != Some(IdentityType::ClusterIdentity) {
        let name = non_empty(&identity.name);
        access.credentials_secret = name.map(|name| SecretName::new("identityRef", name));
    }
    access
}

/// Implements `RunsInCloud` for kinds that stand for no cloud resource that a provider makes.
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
    crate::machine::v1::ControlPlaneMachineSet,
    MachineHealthCheck,
    autoscaling::v1beta1::MachineAutoscaler,
    autoscaling::v1::ClusterAutoscaler,
    config::v1::Infrastructure,
    operator::v1::Etcd,
    etcd::v1alpha1::PacemakerCluster,
    etcd::v1::PacemakerCluster,
    crate::cluster::v1beta2::Machine,
    crate::cluster::v1beta2::MachineSet,
    v1beta2::AwsMachine,
    v1beta2::AwsMachineTemplate
);

fn non_empty_owned(text: &Option<String>) -> Option<String> {
    non_empty(text).map(str::to_owned)
}
