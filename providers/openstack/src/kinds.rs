//! What differs between the kinds that describe a server or a group.

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::non_empty;
use machine_api_types::FieldPath;
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::internal::{Origins, ToHubSpec};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api_types::machine::v1beta1::{Machine, MachinePhase, labels};
use machine_api_types::meta::v1::ObjectMeta;

/// The state of a server that Nova is still creating.
pub(crate) const BUILD: &str = "BUILD";

pub(crate) trait ServerKind: Metadata<Ty = ObjectMeta> + Sync {
    /// Where the spec stands.
    const SPEC: &[&str] = &["spec"];

    /// Whether the machine's security groups are added to a port's own, as Cluster API has done
    /// since its version 0.12. Otherwise a port's own replace them.
    const ADDS_GROUPS_TO_PORTS: bool = false;

    /// Empty when there is none, so that a broken object can still be deleted.
    fn hub_spec(&self) -> hub::OpenStackMachineSpec;

    fn origins(&self) -> Option<Origins>;

    /// The server that was seen before.
    fn recorded_id(&self) -> Option<&str>;

    /// Whether the object records, by us or by upstream, that its server has been ready.
    fn was_ready(&self) -> bool;

    /// The addresses that were seen before.
    fn recorded_addresses(&self) -> &[NodeAddress];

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

/// `ready` turns false whenever a server stops. Its addresses stay, and one that failed to build
/// has a `failureReason`.
macro_rules! was_ready_by_flag {
    ($status:expr) => {
        $status.ready == Some(true)
            || ($status.addresses.iter().flatten().next().is_some()
                && $status.failure_reason.is_none()
                && non_empty(&$status.instance_state) != Some(BUILD))
    };
}

fn is_provisioned(initialization: &Option<hub::Initialization>) -> bool {
    initialization.as_ref().is_some_and(|it| it.provisioned == Some(true))
}

macro_rules! cluster_api {
    ($version:ident, id in $id_holder:ident, adds groups: $adds_groups:literal,
     was ready: |$status:ident| $was_ready:expr) => {
        impl ServerKind for $version::OpenStackMachine {
            const ADDS_GROUPS_TO_PORTS: bool = $adds_groups;

            fn hub_spec(&self) -> hub::OpenStackMachineSpec {
                self.spec.as_ref().map(|spec| spec.to_hub().into_owned()).unwrap_or_default()
            }

            fn origins(&self) -> Option<Origins> {
                self.spec.as_ref().map(ToHubSpec::origins)
            }

            fn recorded_id(&self) -> Option<&str> {
                let holder = self.$id_holder.as_ref();
                holder
                    .and_then(|holder| non_empty(&holder.instance_id))
                    .or_else(|| id_in_provider_id(&self.spec.as_ref()?.provider_id, "openstack"))
            }

            fn was_ready(&self) -> bool {
                self.status.as_ref().is_some_and(|$status| $was_ready)
            }

            fn recorded_addresses(&self) -> &[NodeAddress] {
                let status = self.status.as_ref();
                status.and_then(|status| status.addresses.as_deref()).unwrap_or_default()
            }
        }
    };
}
cluster_api!(v1alpha6, id in spec, adds groups: false,
    was ready: |status| was_ready_by_flag!(status));
cluster_api!(v1alpha7, id in spec, adds groups: false,
    was ready: |status| was_ready_by_flag!(status));
cluster_api!(v1beta1, id in status, adds groups: true,
    was ready: |status| is_provisioned(&status.initialization) || was_ready_by_flag!(status));
cluster_api!(v1beta2, id in status, adds groups: true,
    was ready: |status| is_provisioned(&status.initialization));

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

    fn was_ready(&self) -> bool {
        let Some(status) = &self.status else { return false };
        if status.node_ref.is_some()
            || matches!(status.phase, Some(MachinePhase::Provisioned | MachinePhase::Running))
        {
            return true;
        }
        let mut conditions = status.conditions.iter().flatten();
        if conditions.any(|one| {
            one.type_.as_deref() == Some("InstanceExists") && one.reason.as_deref() == Some("Ready")
        }) {
            return true;
        }
        // A server has addresses while it is built, and may keep them when that fails.
        let annotations = self.metadata.annotations.as_ref();
        let state = annotations.and_then(|all| all.get(labels::INSTANCE_STATE_ANNOTATION));
        !self.recorded_addresses().is_empty()
            && status.error_reason.is_none()
            && state.is_none_or(|state| state != BUILD)
    }

    fn recorded_addresses(&self) -> &[NodeAddress] {
        self.status.as_ref().and_then(|status| status.addresses.as_deref()).unwrap_or_default()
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
