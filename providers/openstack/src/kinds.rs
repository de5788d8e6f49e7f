//! What differs between the kinds that describe a server or a group.

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::FieldPath;
use machine_api_types::conversion::{Origins, ToHubSpec};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::text::{id_in_provider_id, non_empty};

pub(crate) trait ServerKind: Metadata<Ty = ObjectMeta> + Sync {
    /// Where the spec stands.
    const SPEC: &[&str] = &["spec"];

    /// Empty when there is none, so that a broken object can still be deleted.
    fn hub_spec(&self) -> hub::OpenStackMachineSpec;

    fn origins(&self) -> Option<Origins>;

    /// The server that was seen before.
    fn recorded_id(&self) -> Option<&str>;

    /// What the hub's spec has no place for.
    fn openshift(&self) -> Option<&OpenstackProviderSpec> {
        None
    }

    /// Refuses an object that is for another cloud.
    fn check_platform(&self, _must_be_readable: bool) -> Result<(), Error> {
        Ok(())
    }

    /// Leads an error's field from the hub's spec to where the user wrote it.
    fn locate(&self, error: Error) -> Error {
        let Some(field) = error.field() else { return error };
        let field = self.origins().map_or_else(|| field.clone(), |origins| origins.of(field));
        let spec = Self::SPEC.iter().map(|name| (*name).into());
        error.with_field(spec.chain(field.steps().iter().cloned()).collect::<FieldPath>())
    }
}

macro_rules! cluster_api {
    ($($version:ident: $id_holder:ident),+) => {$(
        impl ServerKind for $version::OpenStackMachine {
            fn hub_spec(&self) -> hub::OpenStackMachineSpec {
                self.spec.as_ref().map(|spec| spec.to_hub().into_owned()).unwrap_or_default()
            }

            fn origins(&self) -> Option<Origins> {
                self.spec.as_ref().map(ToHubSpec::origins)
            }

            fn recorded_id(&self) -> Option<&str> {
                let instance_id = self.$id_holder.as_ref().and_then(|it| non_empty(&it.instance_id));
                instance_id.or_else(|| id_in_provider_id(&self.spec.as_ref()?.provider_id, "openstack"))
            }
        }
    )+};
}
cluster_api!(v1alpha6: spec, v1alpha7: spec, v1beta1: status, v1beta2: status);

impl ServerKind for Machine {
    const SPEC: &[&str] = &["spec", "providerSpec", "value"];

    fn hub_spec(&self) -> hub::OpenStackMachineSpec {
        let mut spec = self.openstack().cloned().unwrap_or_default();
        // Conversion gives this an effect, and it has none on an OpenShift Machine.
        for subnet in spec
            .networks
            .iter_mut()
            .flatten()
            .flat_map(|network| network.subnets.iter_mut().flatten())
        {
            subnet.port_security = None;
        }
        spec.to_hub().into_owned()
    }

    fn origins(&self) -> Option<Origins> {
        self.openstack().map(ToHubSpec::origins)
    }

    fn recorded_id(&self) -> Option<&str> {
        id_in_provider_id(&self.spec.as_ref()?.provider_id, "openstack")
    }

    fn openshift(&self) -> Option<&OpenstackProviderSpec> {
        self.openstack()
    }

    fn check_platform(&self, must_be_readable: bool) -> Result<(), Error> {
        let is_elsewhere = self.provider_spec().is_some_and(|spec| spec.platform().is_some());
        if self.openstack().is_some() || !(must_be_readable || is_elsewhere) {
            return Ok(());
        }
        let message = format!("must be {} for a machine on OpenStack", OpenstackProviderSpec::KIND);
        let field = Self::SPEC.iter().copied().chain(["kind"]).collect();
        Err(Error::new(ErrorKind::Configuration, message).with_field(field))
    }
}

pub(crate) trait GroupKind: Metadata<Ty = ObjectMeta> + Sync {
    fn group_spec(&self) -> hub::OpenStackServerGroupSpec;

    /// The group that was seen before.
    fn recorded_id(&self) -> Option<&str>;
}

macro_rules! server_group {
    ($($version:ident),+) => {$(
        impl GroupKind for $version::OpenStackServerGroup {
            fn group_spec(&self) -> hub::OpenStackServerGroupSpec {
                self.spec.clone().unwrap_or_default()
            }

            fn recorded_id(&self) -> Option<&str> {
                non_empty(&self.status.as_ref()?.id)
            }
        }
    )+};
}
server_group!(v1beta1, v1beta2);
