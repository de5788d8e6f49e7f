//! Holds the settings of a planner, which the planning of each kind reads.

use super::error::PlanError;
use crate::provider::{Plan, Request};
use crate::types::Platform;
use crate::types::machine::v1beta1::{Machine, ProviderSpecValue};
use crate::validation::{Context, Valid};

/// Holds the cluster, the zone and the platforms that a planner was given.
pub(super) struct Settings {
    pub(super) context: Context,
    pub(super) failure_domain: Option<String>,
    /// The first of these that owns a machine's provider spec plans it.
    pub(super) platforms: Vec<PlatformPlanner>,
}

/// Plans the machines of one platform.
pub(super) struct PlatformPlanner {
    pub(super) owns: fn(&ProviderSpecValue) -> bool,
    pub(super) plan: Box<PlanMachine>,
}

type PlanMachine =
    dyn Fn(&ProviderSpecValue, &Request<'_, Machine>) -> Result<Plan, PlanError> + Send + Sync;

impl Settings {
    /// Fails if `spec` states a `kind` for which there is no provider.
    pub(super) fn require_provider(
        &self,
        spec: Option<&ProviderSpecValue>,
    ) -> Result<(), PlanError> {
        if let Some(spec @ ProviderSpecValue::Other(_)) = spec
            && let Some(kind) = spec.kind()
            // A cluster on one of these reads any spec as its own.
            && !matches!(
                self.context.platform,
                Some(Platform::Aws | Platform::IbmCloud | Platform::OpenStack)
            )
            && !self.platforms.iter().any(|platform| (platform.owns)(spec))
        {
            return Err(PlanError::NoProvider { kind: Some(kind.to_owned()) });
        }
        Ok(())
    }

    /// Plans a valid Machine with the function of its platform.
    pub(super) fn plan_machine(&self, machine: &Valid<Machine>) -> Result<Plan, PlanError> {
        let Some(spec) = machine.provider_spec() else {
            return Err(PlanError::NoProvider { kind: None });
        };
        if let Some(platform) = self.platforms.iter().find(|platform| (platform.owns)(spec)) {
            return (platform.plan)(spec, &self.request(machine));
        }
        match spec.platform() {
            Some(platform) => Err(PlanError::feature_off(platform)),
            None => Err(PlanError::NoProvider { kind: spec.kind().map(str::to_owned) }),
        }
    }

    /// Makes the request that a provider gets for `object`.
    pub(super) fn request<'a, R>(&self, object: &'a Valid<R>) -> Request<'a, R> {
        match &self.failure_domain {
            Some(zone) => Request::new(object).with_failure_domain(zone),
            None => Request::new(object),
        }
    }
}
