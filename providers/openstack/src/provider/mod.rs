//! Implements `Provider` by calling OpenStack.
//!
//! - `openstack_provider` has the public type and its settings.
//! - `machine` and `server_groups` have `ensure`, `observe` and `delete` for the two sorts of
//!   object. They get their requests from the `plan` module.
//! - `client` logs in and sends those requests.
//! - `requeue` says how long a caller should wait before its next step.

mod client;
mod machine;
mod openstack_provider;
mod requeue;
mod server_groups;

use machine_api_provider::{Error, Handle, Progress, Provider, Request, async_trait};
use machine_api_types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::machine::v1beta1::Machine;

pub use self::client::Cloud;
pub use self::openstack_provider::OpenStackProvider;

/// Implements `Provider` for one kind, with the functions of the given module.
macro_rules! impl_provider {
    ($kind:ty, $module:ident) => {
        #[async_trait]
        impl Provider<$kind> for OpenStackProvider {
            async fn ensure(&self, request: &Request<'_, $kind>) -> Result<Progress, Error> {
                $module::ensure(self, request).await
            }

            async fn observe(&self, handle: &Handle<'_, $kind>) -> Result<Progress, Error> {
                $module::observe(self, handle).await
            }

            async fn delete(&self, handle: &Handle<'_, $kind>) -> Result<Progress, Error> {
                $module::delete(self, handle).await
            }
        }
    };
}

impl_provider!(Machine, machine);
impl_provider!(v1alpha6::OpenStackMachine, machine);
impl_provider!(v1alpha7::OpenStackMachine, machine);
impl_provider!(v1beta1::OpenStackMachine, machine);
impl_provider!(v1beta2::OpenStackMachine, machine);
impl_provider!(v1beta1::OpenStackServerGroup, server_groups);
impl_provider!(v1beta2::OpenStackServerGroup, server_groups);
