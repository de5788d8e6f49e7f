//! Plans an object, in the way that its kind needs.

use machine_api_types::upcast_to;

use super::error::PlanError;
use super::settings::Settings;
use crate::provider::Plan;
use crate::types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::types::install::InstallConfig;
use crate::types::k8s_openapi::{Metadata, Resource};
use crate::types::machine::v1beta1::{Machine, MachineHealthCheck, MachineSet};
use crate::types::meta::v1::ObjectMeta;
use crate::types::{RunsInCloud, autoscaling, config, etcd, operator};
use crate::validation::{Valid, Validate, validate};

/// Validates and plans one kind. If a kind in `Object` lacks it, `Planner::plan` fails to compile.
pub(super) trait PlannedKind {
    fn plan(&self, settings: &Settings) -> Result<Option<Plan>, PlanError>;
}

upcast_to!(PlannedKind);

impl PlannedKind for Machine {
    fn plan(&self, settings: &Settings) -> Result<Option<Plan>, PlanError> {
        let machine = validate(self.clone(), &settings.context)?;
        settings.plan_machine(&machine).map(Some)
    }
}

impl PlannedKind for MachineSet {
    fn plan(&self, settings: &Settings) -> Result<Option<Plan>, PlanError> {
        let note = format!("This is one replica, and the set asks for {}.", self.replicas());
        plan_replica(self, Self::replica, note, settings)
    }
}

/// Plans one machine from a set or a template, under that object's kind and name.
///
/// `make_replica` makes a machine of the given name, and `note` becomes the plan's first note.
fn plan_replica<T, M>(
    template: &T,
    make_replica: impl Fn(&T, String) -> M,
    note: String,
    settings: &Settings,
) -> Result<Option<Plan>, PlanError>
where
    T: Validate + Resource + Metadata<Ty = ObjectMeta>,
    M: PlannedKind,
{
    let template = validate(template.clone(), &settings.context)?;
    // An object that has only a `generateName` has no name yet.
    let name = template.metadata().name.as_deref().unwrap_or_default();
    let machine = make_replica(&template, format!("{name}-<generated>"));
    let Some(mut plan) = machine.plan(settings)? else { return Ok(None) };
    plan.kind = T::KIND.to_owned();
    plan.name = name.to_owned();
    plan.notes.insert(0, note);
    Ok(Some(plan))
}

impl PlannedKind for InstallConfig {
    fn plan(&self, settings: &Settings) -> Result<Option<Plan>, PlanError> {
        let config = validate(self.clone(), &settings.context)?;
        if config.cloud_access().is_some() {
            let cluster_id =
                settings.context.cluster_id.as_deref().ok_or(PlanError::NoClusterId)?;
            plan_cluster_on_ibmcloud(&config, cluster_id).map(Some)
        } else {
            plan_fencing(&config).map(Some)
        }
    }
}

#[cfg(feature = "ibmcloud-plan")]
fn plan_cluster_on_ibmcloud(config: &Valid<InstallConfig>, id: &str) -> Result<Plan, PlanError> {
    Ok(crate::ibmcloud::plan_cluster(config, id)?)
}

#[cfg(not(feature = "ibmcloud-plan"))]
fn plan_cluster_on_ibmcloud(_: &Valid<InstallConfig>, _: &str) -> Result<Plan, PlanError> {
    Err(PlanError::feature_off(crate::types::Platform::IbmCloud))
}

#[cfg(feature = "redfish-plan")]
fn plan_fencing(config: &Valid<InstallConfig>) -> Result<Plan, PlanError> {
    Ok(crate::redfish::plan(config)?)
}

#[cfg(not(feature = "redfish-plan"))]
fn plan_fencing(_: &Valid<InstallConfig>) -> Result<Plan, PlanError> {
    Err(PlanError::FeatureOff { feature: "redfish-plan".to_owned() })
}

#[cfg(feature = "openstack-plan")]
fn plan_on_openstack<R>(object: &Valid<R>, settings: &Settings) -> Result<Plan, PlanError>
where
    R: crate::openstack::Plannable,
{
    Ok(crate::openstack::plan(settings.request(object))?)
}

#[cfg(not(feature = "openstack-plan"))]
fn plan_on_openstack<R>(_: &Valid<R>, _: &Settings) -> Result<Plan, PlanError> {
    Err(PlanError::feature_off(crate::types::Platform::OpenStack))
}

/// Plans each of these kinds with the OpenStack provider.
macro_rules! impl_openstack_kinds {
    ($($kind:ty),+ $(,)?) => {$(
        impl PlannedKind for $kind {
            fn plan(&self, settings: &Settings) -> Result<Option<Plan>, PlanError> {
                let valid = validate(self.clone(), &settings.context)?;
                plan_on_openstack(&valid, settings).map(Some)
            }
        }
    )+};
}

impl_openstack_kinds!(
    v1alpha6::OpenStackMachine,
    v1alpha7::OpenStackMachine,
    v1beta1::OpenStackMachine,
    v1beta2::OpenStackMachine,
    v1beta1::OpenStackServerGroup,
    v1beta2::OpenStackServerGroup,
);

/// Plans each of these kinds as one machine that is made from it.
macro_rules! impl_template_kinds {
    ($($kind:ty),+ $(,)?) => {$(
        impl PlannedKind for $kind {
            fn plan(&self, settings: &Settings) -> Result<Option<Plan>, PlanError> {
                let note = "This is one machine from the template.".to_owned();
                plan_replica(self, Self::replica, note, settings)
            }
        }
    )+};
}

impl_template_kinds!(
    v1alpha6::OpenStackMachineTemplate,
    v1alpha7::OpenStackMachineTemplate,
    v1beta1::OpenStackMachineTemplate,
    v1beta2::OpenStackMachineTemplate,
);

/// Only validates each of these kinds, which stand for no cloud resource that a provider makes.
macro_rules! impl_kinds_without_plan {
    ($($kind:ty),+ $(,)?) => {$(
        impl PlannedKind for $kind {
            fn plan(&self, settings: &Settings) -> Result<Option<Plan>, PlanError> {
                validate(self.clone(), &settings.context)?;
                Ok(None)
            }
        }
    )+};
}

impl_kinds_without_plan!(
    crate::types::machine::v1::ControlPlaneMachineSet,
    MachineHealthCheck,
    autoscaling::v1beta1::MachineAutoscaler,
    autoscaling::v1::ClusterAutoscaler,
    config::v1::Infrastructure,
    operator::v1::Etcd,
    etcd::v1alpha1::PacemakerCluster,
    etcd::v1::PacemakerCluster,
    crate::types::cluster::v1beta2::Machine,
    crate::types::cluster::v1beta2::MachineSet,
    v1beta2::AwsMachine,
    v1beta2::AwsMachineTemplate,
);
