//! Holds the settings of a planner, which the planning of each kind reads.

use super::error::PlanError;
use crate::provider::{Plan, Request};
use crate::types::machine::v1beta1::Machine;
use crate::validation::{Context, Valid};

/// Holds the cluster, the zone and the platforms that a planner was given.
pub(super) struct Settings {
    pub(super) context: Context,
    pub(super) failure_domain: Option<String>,
    /// One function for each platform. The first that accepts a machine plans it.
    pub(super) platforms: Vec<Box<PlanMachine>>,
}

/// Plans a machine of one platform, and returns `None` for a machine of any other.
type PlanMachine = dyn Fn(&Request<'_, Machine>) -> Option<Result<Plan, PlanError>> + Send + Sync;

impl Settings {
    /// Plans a valid Machine with the function of its platform.
    pub(super) fn plan_machine(&self, machine: &Valid<Machine>) -> Result<Plan, PlanError> {
        let request = self.request(machine);
        for plan_if_own in &self.platforms {
            if let Some(result) = plan_if_own(&request) {
                return result;
            }
        }
        let spec = machine.provider_spec();
        if let Some(platform) = spec.and_then(|spec| spec.platform()) {
            return Err(PlanError::feature_off(platform));
        }
        let kind = spec.and_then(|spec| spec.kind());
        Err(PlanError::NoProvider { kind: kind.map(str::to_owned) })
    }

    /// Makes the request that a provider gets for `object`.
    pub(super) fn request<'a, R>(&self, object: &'a Valid<R>) -> Request<'a, R> {
        match &self.failure_domain {
            Some(zone) => Request::new(object).with_failure_domain(zone),
            None => Request::new(object),
        }
    }
}
