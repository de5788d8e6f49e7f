//! Plans an object of any kind, with the provider of its platform.

mod error;
mod kinds;

use std::fmt;

pub use self::error::PlanError;
use self::kinds::PlannedKind;
use machine_api_types::internal::object_as_dyn;

use crate::provider::{self, Plan, Request};
use crate::types::Object;
use crate::types::machine::v1beta1::{Machine, PlatformConfig};
use crate::validation::{Context, Valid};

/// Works out the cloud calls for an [`Object`], offline. This is what `mapictl plan` prints.
///
/// It knows each of our platforms whose `-plan` feature is on, and those that you add with
/// [`with_platform`](Self::with_platform).
///
/// ```
/// use machine_api::plan::{PlanError, Planner};
/// use machine_api::prelude::*;
///
/// let machine: Machine = manifest::from_str(
///     "{metadata: {name: a}, spec: {providerSpec: {value: {kind: RackConfig}}}}",
/// )?;
/// let result = Planner::new(Context::default()).plan(machine);
/// assert!(matches!(result, Err(PlanError::NoProvider { .. })));
/// # Ok::<(), manifest::ReadError>(())
/// ```
pub struct Planner {
    context: Context,
    failure_domain: Option<String>,
    /// The first that takes a machine plans it.
    platforms: Vec<Box<PlanMachine>>,
}

/// Returns `None` for a machine of another platform.
type PlanMachine = dyn Fn(&Request<'_, Machine>) -> Option<Result<Plan, PlanError>> + Send + Sync;

impl Planner {
    /// Makes a planner that validates each object against `context`.
    pub fn new(context: Context) -> Self {
        let planner = Self { context, failure_domain: None, platforms: Vec::new() };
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

    /// Plans the Machines and MachineSets of the platform `P` with `plan`, which is given the
    /// provider spec and the valid machine. It takes the place of an earlier one for that platform.
    #[must_use]
    pub fn with_platform<P: PlatformConfig>(
        mut self,
        plan: impl Fn(&P, &Request<'_, Machine>) -> Result<Plan, provider::Error>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let plan_if_own = move |request: &Request<'_, Machine>| {
            let spec = request.object().provider_spec().filter(|spec| spec.is::<P>())?;
            Some(match spec.to_config::<P>() {
                Ok(config) => plan(&config, request).map_err(PlanError::Provider),
                Err(error) => Err(PlanError::ProviderSpec(error)),
            })
        };
        self.platforms.insert(0, Box::new(plan_if_own));
        self
    }

    /// Sets the zone of a Cluster API machine. An OpenShift Machine names its own.
    #[must_use]
    pub fn with_failure_domain(mut self, zone: impl Into<String>) -> Self {
        self.failure_domain = Some(zone.into());
        self
    }

    /// Validates `object`, and returns the calls that create its resources from nothing.
    ///
    /// For a MachineSet or a template, those are the calls for one of its machines. It is `None` for
    /// a kind that stands for no cloud resource, such as an Infrastructure.
    ///
    /// # Errors
    ///
    /// When the object is invalid, or its platform has no provider here or refuses it.
    pub fn plan(&self, object: impl Into<Object>) -> Result<Option<Plan>, PlanError> {
        object_as_dyn::<dyn PlannedKind>(&object.into()).plan(self)
    }

    fn request<'a, R>(&self, object: &'a Valid<R>) -> Request<'a, R> {
        match &self.failure_domain {
            Some(zone) => Request::new(object).with_failure_domain(zone),
            None => Request::new(object),
        }
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("context", &self.context)
            .field("failure_domain", &self.failure_domain)
            .finish_non_exhaustive()
    }
}
