//! How each kind is planned.

use machine_api_types::upcast_to;

use super::{PlanError, Planner};
use crate::provider::Plan;
use crate::types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::types::install::InstallConfig;
use crate::types::k8s_openapi::{Metadata, Resource};
use crate::types::machine::v1beta1::{Machine, MachineSet};
use crate::types::meta::v1::ObjectMeta;
use crate::types::{RunsInCloud, config, etcd, operator};
use crate::validation::{Valid, Validate, validate};

/// Every kind in `Object` has this trait, or `Planner::plan` fails to compile.
pub(super) trait PlannedKind {
    fn plan(&self, planner: &Planner) -> Result<Option<Plan>, PlanError>;
}

upcast_to!(PlannedKind);

impl PlannedKind for Machine {
    fn plan(&self, planner: &Planner) -> Result<Option<Plan>, PlanError> {
        let machine = validate(self.clone(), &planner.context)?;
        let request = planner.request(&machine);
        if let Some(result) = planner.platforms.iter().find_map(|plan| plan(&request)) {
            return result.map(Some);
        }
        let spec = machine.provider_spec();
        if let Some(platform) = spec.and_then(|spec| spec.platform()) {
            return Err(PlanError::feature_off(platform));
        }
        Err(PlanError::NoProvider { kind: spec.and_then(|spec| spec.kind()).map(str::to_owned) })
    }
}

impl PlannedKind for MachineSet {
    fn plan(&self, planner: &Planner) -> Result<Option<Plan>, PlanError> {
        let note = format!("This is one replica, and the set asks for {}.", self.replicas());
        plan_replica(self, Self::replica, note, planner)
    }
}

/// Plans one machine from a set or a template, under that object's kind and name.
fn plan_replica<T, M>(
    template: &T,
    replica: impl Fn(&T, String) -> M,
    note: String,
    planner: &Planner,
) -> Result<Option<Plan>, PlanError>
where
    T: Validate + Resource + Metadata<Ty = ObjectMeta>,
    M: PlannedKind,
{
    let template = validate(template.clone(), &planner.context)?;
    let name = template.metadata().name.as_deref().unwrap_or_default();
    let machine = replica(&template, format!("{name}-<generated>"));
    let Some(mut plan) = machine.plan(planner)? else { return Ok(None) };
    plan.kind = T::KIND.to_owned();
    plan.name = name.to_owned();
    plan.notes.insert(0, note);
    Ok(Some(plan))
}

impl PlannedKind for InstallConfig {
    fn plan(&self, planner: &Planner) -> Result<Option<Plan>, PlanError> {
        let config = validate(self.clone(), &planner.context)?;
        if config.cloud_access().is_some() {
            let cluster_id = planner.context.cluster_id.as_deref().ok_or(PlanError::NoClusterId)?;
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
fn plan_on_openstack<R>(object: &Valid<R>, planner: &Planner) -> Result<Plan, PlanError>
where
    R: crate::openstack::Plannable,
{
    Ok(crate::openstack::plan(planner.request(object))?)
}

#[cfg(not(feature = "openstack-plan"))]
fn plan_on_openstack<R>(_: &Valid<R>, _: &Planner) -> Result<Plan, PlanError> {
    Err(PlanError::feature_off(crate::types::Platform::OpenStack))
}

macro_rules! on_openstack {
    ($($kind:ty),+ $(,)?) => {$(
        impl PlannedKind for $kind {
            fn plan(&self, planner: &Planner) -> Result<Option<Plan>, PlanError> {
                plan_on_openstack(&validate(self.clone(), &planner.context)?, planner).map(Some)
            }
        }
    )+};
}

on_openstack!(
    v1alpha6::OpenStackMachine,
    v1alpha7::OpenStackMachine,
    v1beta1::OpenStackMachine,
    v1beta2::OpenStackMachine,
    v1beta1::OpenStackServerGroup,
    v1beta2::OpenStackServerGroup,
);

macro_rules! templates {
    ($($kind:ty),+ $(,)?) => {$(
        impl PlannedKind for $kind {
            fn plan(&self, planner: &Planner) -> Result<Option<Plan>, PlanError> {
                let note = "This is one machine from the template.".to_owned();
                plan_replica(self, Self::replica, note, planner)
            }
        }
    )+};
}

templates!(
    v1alpha6::OpenStackMachineTemplate,
    v1alpha7::OpenStackMachineTemplate,
    v1beta1::OpenStackMachineTemplate,
    v1beta2::OpenStackMachineTemplate,
);

macro_rules! nothing_to_plan {
    ($($kind:ty),+ $(,)?) => {$(
        impl PlannedKind for $kind {
            fn plan(&self, planner: &Planner) -> Result<Option<Plan>, PlanError> {
                validate(self.clone(), &planner.context)?;
                Ok(None)
            }
        }
    )+};
}

nothing_to_plan!(
    config::v1::Infrastructure,
    operator::v1::Etcd,
    etcd::v1alpha1::PacemakerCluster,
    etcd::v1::PacemakerCluster,
);
