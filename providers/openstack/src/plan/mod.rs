//! Works out, offline, the calls that create a server or a server group.
//!
//! A machine goes through these files in order:
//!
//! 1. `desired` collects its spec, its zone and what it gets from its `cluster`.
//! 2. `resolve` turns the names in that spec into IDs, by way of `lookups` and `networks`.
//! 3. `ports`, `volumes`, `groups` and `server` build the requests.
//! 4. `steps` lists those requests as a [`Plan`].
//!
//! The provider uses the first three too, so it sends what the plan shows.

pub(crate) mod cluster;
pub(crate) mod desired;
pub(crate) mod groups;
pub(crate) mod lookups;
mod networks;
pub(crate) mod ports;
pub(crate) mod resolve;
pub(crate) mod server;
mod steps;
pub(crate) mod volumes;

use machine_api_provider::{Error, Plan, Request};
use machine_api_types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::machine::v1beta1::Machine;

use self::steps::{plan_group, plan_server};

/// Returns the calls that would create an object's resources, if none of them existed yet.
///
/// It takes a valid object or a [`Request`], and needs no network and no credentials. A value that
/// only the cloud knows is shown as a placeholder, such as `<step 2: id>`.
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::infrastructure::v1beta2::OpenStackMachine;
///
/// let machine: OpenStackMachine = serde_json::from_value(serde_json::json!({
///     "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2",
///     "kind": "OpenStackMachine",
///     "metadata": {"name": "worker-0"},
///     "spec": {
///         "flavor": {"filter": {"name": "m1.large"}},
///         "image": {"filter": {"name": "ubuntu-24.04"}},
///         "ports": [{"network": {"filter": {"name": "machines"}}, "vnicType": "direct"}],
///     },
/// }))?;
/// let valid = validate(machine, &Context::default())?;
///
/// let plan = machine_api::openstack::plan(&valid)?;
/// let create_port = plan.step("POST /ports").ok_or("the plan creates no port")?;
/// assert_eq!(create_port.request["port"]["name"], "worker-0-0");
/// assert_eq!(create_port.request["port"]["binding:vnic_type"], "direct");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if an OpenShift Machine is not for OpenStack, or the spec names its image by `imageRef`.
pub fn plan<'a, R: Plannable + 'a>(request: impl Into<Request<'a, R>>) -> Result<Plan, Error> {
    R::plan(&request.into())
}

/// Marks the kinds that [`plan`] takes. Only this crate can implement it.
pub trait Plannable: sealed::Planner {}

mod sealed {
    use machine_api_provider::{Error, Plan, Request};

    pub trait Planner: Sized {
        fn plan(request: &Request<'_, Self>) -> Result<Plan, Error>;
    }
}

macro_rules! impl_plannable {
    ($kind:ty, $planner:ident) => {
        impl Plannable for $kind {}

        impl sealed::Planner for $kind {
            fn plan(request: &Request<'_, Self>) -> Result<Plan, Error> {
                $planner(request)
            }
        }
    };
}

impl_plannable!(Machine, plan_server);
impl_plannable!(v1alpha6::OpenStackMachine, plan_server);
impl_plannable!(v1alpha7::OpenStackMachine, plan_server);
impl_plannable!(v1beta1::OpenStackMachine, plan_server);
impl_plannable!(v1beta2::OpenStackMachine, plan_server);
impl_plannable!(v1beta1::OpenStackServerGroup, plan_group);
impl_plannable!(v1beta2::OpenStackServerGroup, plan_group);
