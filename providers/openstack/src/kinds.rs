//! Hides the differences between the kinds and versions that describe a server or a server group.
//!
//! The rest of the crate works on Cluster API's `v1beta2` spec. That version is called the hub,
//! because every other version, and OpenShift's provider spec, converts to it.

use machine_api_provider::Error;
use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::non_empty;
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::internal::{Origins, ToHubSpec};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api_types::machine::v1beta1::{Machine, MachinePhase, labels};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::{FieldPath, PathStep};

/// The state of a server that Nova is still creating.
pub(crate) const BUILD: &str = "BUILD";

/// Is implemented by each kind that describes one Nova server.
pub(crate) trait ServerKind: Metadata<Ty = ObjectMeta> + Sync {
    /// The path from the object's root to its OpenStack spec.
    const SPEC_PATH: &[&str] = &["spec"];

    /// Whether the machine's security groups are added to a port's own, as Cluster API has done
    /// since its version 0.12. Otherwise a port's own groups replace the machine's.
    const ADDS_GROUPS_TO_PORTS: bool = false;

    /// Returns the spec, converted to the hub version.
    ///
    /// An object without a spec gives an empty one, so that it can still be deleted.
    fn hub_spec(&self) -> hub::OpenStackMachineSpec;

    /// Returns which field of the object's own spec each field of the hub spec came from.
    fn origins(&self) -> Option<Origins>;

    /// Returns the ID of the server that the object records.
    fn recorded_id(&self) -> Option<&str>;

    /// Returns whether the object records that its server has been ready. The record may have been
    /// written by this crate or by an upstream controller.
    fn was_ready(&self) -> bool;

    /// Returns the addresses in the object's status.
    fn recorded_addresses(&self) -> &[NodeAddress];

    /// Returns OpenShift's provider spec, which has some fields that the hub spec lacks.
    fn openshift_spec(&self) -> Option<&OpenstackProviderSpec> {
        None
    }

    /// Refuses an object that does not have an OpenStack spec.
    fn require_openstack_spec(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Refuses an object that is for another platform. One whose platform is unknown passes, so
    /// that it can still be observed and deleted.
    fn reject_other_platform(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Translates an error's field from the hub spec to the path that the user wrote.
    fn with_original_field(&self, error: Error) -> Error {
        let Some(hub_field) = error.field() else { return error };
        let field = match self.origins() {
            Some(origins) => origins.of(hub_field),
            None => hub_field.clone(),
        };
        let to_spec = Self::SPEC_PATH.iter().map(|name| PathStep::from(*name));
        let path: FieldPath = to_spec.chain(field.steps().iter().cloned()).collect();
        error.with_field(path)
    }
}

/// Tells whether a status with the older `ready` flag shows that its server has been ready.
///
/// The flag turns false whenever a server stops, but the addresses stay. A server can also have
/// addresses while it is being built, or after that has failed and set a `failureReason`.
macro_rules! was_ready_by_flag {
    ($status:expr) => {{
        let has_addresses = $status.addresses.as_ref().is_some_and(|list| !list.is_empty());
        let has_failed = $status.failure_reason.is_some();
        let is_building = non_empty(&$status.instance_state) == Some(BUILD);
        $status.ready == Some(true) || (has_addresses && !has_failed && !is_building)
    }};
}

fn is_provisioned(initialization: &Option<hub::Initialization>) -> bool {
    initialization.as_ref().is_some_and(|state| state.provisioned == Some(true))
}

/// Implements [`ServerKind`] for one version of Cluster API's OpenStackMachine.
macro_rules! impl_server_kind {
    (
        version: $version:ident,
        instance_id_in: $section:ident,
        adds_groups_to_ports: $adds_groups_to_ports:literal,
        was_ready: |$status:ident| $was_ready:expr,
    ) => {
        impl ServerKind for $version::OpenStackMachine {
            const ADDS_GROUPS_TO_PORTS: bool = $adds_groups_to_ports;

            fn hub_spec(&self) -> hub::OpenStackMachineSpec {
                match &self.spec {
                    Some(spec) => spec.to_hub().into_owned(),
                    None => hub::OpenStackMachineSpec::default(),
                }
            }

            fn origins(&self) -> Option<Origins> {
                self.spec.as_ref().map(ToHubSpec::origins)
            }

            fn recorded_id(&self) -> Option<&str> {
                if let Some(section) = &self.$section
                    && let Some(id) = non_empty(&section.instance_id)
                {
                    return Some(id);
                }
                id_in_provider_id(&self.spec.as_ref()?.provider_id, "openstack")
            }

            fn was_ready(&self) -> bool {
                self.status.as_ref().is_some_and(|$status| $was_ready)
            }

            fn recorded_addresses(&self) -> &[NodeAddress] {
                let Some(status) = &self.status else { return &[] };
                status.addresses.as_deref().unwrap_or_default()
            }
        }
    };
}

impl_server_kind! {
    version: v1alpha6,
    instance_id_in: spec,
    adds_groups_to_ports: false,
    was_ready: |status| was_ready_by_flag!(status),
}
impl_server_kind! {
    version: v1alpha7,
    instance_id_in: spec,
    adds_groups_to_ports: false,
    was_ready: |status| was_ready_by_flag!(status),
}
impl_server_kind! {
    version: v1beta1,
    instance_id_in: status,
    adds_groups_to_ports: true,
    was_ready: |status| is_provisioned(&status.initialization) || was_ready_by_flag!(status),
}
impl_server_kind! {
    version: v1beta2,
    instance_id_in: status,
    adds_groups_to_ports: true,
    was_ready: |status| is_provisioned(&status.initialization),
}

impl ServerKind for Machine {
    const SPEC_PATH: &[&str] = &["spec", "providerSpec", "value"];

    fn hub_spec(&self) -> hub::OpenStackMachineSpec {
        let mut spec = self.openstack().cloned().unwrap_or_default();
        // A subnet's `portSecurity` has no effect in OpenShift, but conversion would give it one.
        for network in spec.networks.iter_mut().flatten() {
            for subnet in network.subnets.iter_mut().flatten() {
                subnet.port_security = None;
            }
        }
        spec.to_hub().into_owned()
    }

    fn origins(&self) -> Option<Origins> {
        self.openstack().map(ToHubSpec::origins)
    }

    fn recorded_id(&self) -> Option<&str> {
        id_in_provider_id(&self.spec.as_ref()?.provider_id, "openstack")
    }

    fn was_ready(&self) -> bool {
        let Some(status) = &self.status else { return false };
        let has_ready_phase =
            matches!(status.phase, Some(MachinePhase::Provisioned | MachinePhase::Running));
        let has_ready_condition = status.conditions.iter().flatten().any(|condition| {
            condition.type_.as_deref() == Some("InstanceExists")
                && condition.reason.as_deref() == Some("Ready")
        });
        if status.node_ref.is_some() || has_ready_phase || has_ready_condition {
            return true;
        }

        // Addresses alone are no proof: a server has them while it is being built, and may keep
        // them when that fails.
        let annotations = self.metadata.annotations.as_ref();
        let state = annotations.and_then(|all| all.get(labels::INSTANCE_STATE_ANNOTATION));
        let is_building = state.is_some_and(|state| state == BUILD);
        let has_failed = status.error_reason.is_some();
        !self.recorded_addresses().is_empty() && !has_failed && !is_building
    }

    fn recorded_addresses(&self) -> &[NodeAddress] {
        let Some(status) = &self.status else { return &[] };
        status.addresses.as_deref().unwrap_or_default()
    }

    fn openshift_spec(&self) -> Option<&OpenstackProviderSpec> {
        self.openstack()
    }

    fn require_openstack_spec(&self) -> Result<(), Error> {
        if self.openstack().is_some() {
            return Ok(());
        }
        let message = format!("must be {} for a machine on OpenStack", OpenstackProviderSpec::KIND);
        let field = Self::SPEC_PATH.iter().copied().chain(["kind"]).collect();
        Err(Error::misconfigured(field, message))
    }

    fn reject_other_platform(&self) -> Result<(), Error> {
        let names_a_platform = self.provider_spec().is_some_and(|spec| spec.platform().is_some());
        if names_a_platform { self.require_openstack_spec() } else { Ok(()) }
    }
}

/// Is implemented by each version of OpenStackServerGroup.
pub(crate) trait GroupKind: Metadata<Ty = ObjectMeta> + Sync {
    /// Returns the spec, or an empty one if the object has none.
    fn group_spec(&self) -> hub::OpenStackServerGroupSpec;

    /// Returns the ID of the server group that the object records.
    fn recorded_id(&self) -> Option<&str>;
}

macro_rules! impl_group_kind {
    ($version:ident) => {
        impl GroupKind for $version::OpenStackServerGroup {
            fn group_spec(&self) -> hub::OpenStackServerGroupSpec {
                self.spec.clone().unwrap_or_default()
            }

            fn recorded_id(&self) -> Option<&str> {
                non_empty(&self.status.as_ref()?.id)
            }
        }
    };
}

impl_group_kind!(v1beta1);
impl_group_kind!(v1beta2);
