//! Holds the [`Planner`], and the platforms whose machines it can plan.

use std::fmt;

use machine_api_types::internal::object_as_dyn;

use super::error::PlanError;
use super::kinds::PlannedKind;
use super::settings::{PlatformPlanner, Settings};
use crate::provider::{self, Plan, Request};
use crate::types::Object;
use crate::types::machine::v1beta1::{Machine, PlatformConfig, ProviderSpecValue};
use crate::validation::Context;

/// Works out the cloud calls for an [`Object`], without sending any.
///
/// This is what `mapictl plan` prints. A planner knows each of our platforms whose `-plan` feature
/// is on, and those that you add with [`with_platform`](Self::with_platform).
///
/// ```
/// # #[cfg(feature = "aws-plan")] {
/// use machine_api::plan::Planner;
/// use machine_api::prelude::*;
///
/// let machine: Machine = manifest::from_str(
///     "
///     metadata: {name: worker-0}
///     spec:
///       providerSpec:
///         value:
///           kind: AWSMachineProviderConfig
///           ami: {id: ami-0123456789abcdef0}
///           subnet: {id: subnet-0123456789abcdef0}
///     ",
/// )?;
/// let cluster = Context::default().with_region("us-east-2").with_cluster_id("demo-x7k2p");
///
/// let plan = Planner::new(cluster).plan(machine)?.expect("a Machine has cloud resources");
/// assert_eq!(plan.name, "worker-0");
/// assert!(manifest::to_yaml(&plan)?.contains("RunInstances"));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Planner {
    settings: Settings,
}

impl Planner {
    /// Makes a planner that validates each object against `context`.
    pub fn new(context: Context) -> Self {
        let settings = Settings { context, failure_domain: None, platforms: Vec::new() };
        let planner = Self { settings };
        #[cfg(feature = "aws-plan")]
        let planner = {
            use crate::types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;
            planner.with_platform(|_: &Config, request| crate::aws::plan(request.clone()))
        };
        #[cfg(feature = "ibmcloud-plan")]
        let planner = {
            use crate::types::machine::v1beta1::ibmcloud::IbmCloudMachineProviderSpec as Config;
            planner.with_platform(|_: &Config, request| crate::ibmcloud::plan(request.clone()))
        };
        #[cfg(feature = "openstack-plan")]
        let planner = {
            use crate::types::machine::v1alpha1::openstack::OpenstackProviderSpec as Config;
            planner.with_platform(|_: &Config, request| crate::openstack::plan(request.clone()))
        };
        planner
    }

    /// Adds the platform `P`, whose Machines and MachineSets are then planned with `plan`.
    ///
    /// That function is given the provider spec and the valid machine. It takes the place of an
    /// earlier one for the same platform.
    #[must_use]
    pub fn with_platform<P: PlatformConfig>(
        mut self,
        plan: impl Fn(&P, &Request<'_, Machine>) -> Result<Plan, provider::Error>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let plan = move |spec: &ProviderSpecValue, request: &Request<'_, Machine>| {
            let config = spec.to_config::<P>().map_err(PlanError::ProviderSpec)?;
            plan(&config, request).map_err(PlanError::Provider)
        };
        let platform = PlatformPlanner { owns: ProviderSpecValue::is::<P>, plan: Box::new(plan) };
        self.settings.platforms.insert(0, platform);
        self
    }

    /// Sets the zone of a Cluster API machine. An OpenShift Machine names its own.
    #[must_use]
    pub fn with_failure_domain(mut self, zone: impl Into<String>) -> Self {
        self.settings.failure_domain = Some(zone.into());
        self
    }

    /// Validates `object`, and returns the calls that create its resources from nothing.
    ///
    /// For a MachineSet or a template, those are the calls for one of its machines. The result is
    /// `None` for a kind that stands for no cloud resource, such as an Infrastructure.
    ///
    /// # Errors
    ///
    /// Fails if the object is invalid, if this planner has no provider for its platform, or if the
    /// provider refuses it.
    pub fn plan(&self, object: impl Into<Object>) -> Result<Option<Plan>, PlanError> {
        let object = object.into();
        let result = object_as_dyn::<dyn PlannedKind>(&object).plan(&self.settings);
        // A caller who skips the machines without a provider must not be stopped by a mistake in
        // the provider spec of one.
        if let Err(PlanError::Invalid(report)) = &result
            && report.errors().all(|error| error.field().to_string().contains("providerSpec.value"))
        {
            self.settings.require_provider(object.provider_spec())?;
        }
        result
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("context", &self.settings.context)
            .field("failure_domain", &self.settings.failure_domain)
            .finish_non_exhaustive()
    }
}
