//! The provider that calls OpenStack.

mod age;
mod bounded_client;
mod catalog;
mod claim;
mod client;
mod cloud;
mod clouds_yaml;
mod drift;
mod endpoint;
mod failure;
mod groups;
mod identity;
mod ignored_keys;
mod interfaces;
mod launch;
mod limits;
mod login;
mod ports;
mod running;
mod secrets;
mod servers;
mod session;
mod status;
mod teardown;
mod transport;
mod twins;
mod upkeep;
mod upstream_volumes;
mod urls;
mod volumes;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use cloud::Cloud;
use machine_api_provider::{Credentials, Error, Handle, Progress, Provider, Request, async_trait};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::Machine;
use openstack_sdk::AsyncOpenStack;
use tokio::sync::Mutex;

use self::bounded_client::BoundedClient;
use self::client::Client;
use self::session::Session;
use crate::misconfigured;

/// How soon to look again at something that the cloud is working on.
const POLL: Duration = Duration::from_secs(2);

/// Returns a pause of up to two polls that depends on `id`, so that callers who collided come back
/// at different times.
fn pause_after_collision(id: &str) -> Duration {
    let chance = id.bytes().fold(0, |sum: u8, byte| sum.wrapping_mul(31).wrapping_add(byte));
    POLL * 2 * u32::from(chance) / u32::from(u8::MAX)
}

/// Twice the default timeout of a call.
const CREATE_TIMEOUT: Duration = Duration::from_secs(60);

/// Runs machines and server groups in one project and region of an OpenStack cloud.
///
/// It logs in at its first call, and again whenever its token has expired. Clones share the token.
#[derive(Clone)]
pub struct OpenStackProvider {
    session: Arc<Session>,
    cluster_network: Option<hub::IdOrFilter<hub::NeutronFilter>>,
    create_timeout: Duration,
    /// Held while a missing group is created, so that this process makes only one.
    creating_group: Arc<Mutex<()>>,
}

impl OpenStackProvider {
    /// A provider for this cloud.
    pub fn new(cloud: Cloud) -> Self {
        Self::with_client(Client::Bounded(Box::new(BoundedClient::new(cloud))))
    }

    /// Makes a provider that sends its calls through a session of `openstack_sdk`, in that session's
    /// project and region. So it can log in in every way that the SDK can.
    ///
    /// The session's own HTTP client then does the sending. It follows a redirect to any host with
    /// the token, and reads a reply whole before we can refuse its size. Use it for a cloud that you
    /// trust, and [`new`](Self::new) for one that somebody else's Secret names.
    pub fn from_session(session: AsyncOpenStack) -> Self {
        Self::with_client(Client::Sdk(Box::new(session)))
    }

    fn with_client(client: Client) -> Self {
        Self {
            session: Arc::new(Session::new(client)),
            cluster_network: None,
            create_timeout: CREATE_TIMEOUT,
            creating_group: Arc::default(),
        }
    }

    /// A provider for the entry of a Secret's `clouds.yaml` that the object names, which trusts the
    /// Secret's `cacert` if it has one.
    ///
    /// # Errors
    ///
    /// When the Secret lacks the file or the entry.
    pub fn from_credentials(credentials: &Credentials) -> Result<Self, Error> {
        let name = credentials.cloud.as_deref().unwrap_or("openstack");
        let cloud = Cloud::from_yaml(credentials.text("clouds.yaml")?.as_bytes(), name)?;
        let cloud = credentials.text("cacert").into_iter().fold(cloud, Cloud::with_ca_bundle);
        Ok(Self::new(credentials.region.iter().fold(cloud, Cloud::with_region)))
    }

    /// Sets the network of a port that names no network and no subnet. It wins over the network
    /// and subnets in the cluster's facts. Without either, that is the project's only network.
    #[must_use]
    pub fn with_cluster_network(mut self, network: hub::IdOrFilter<hub::NeutronFilter>) -> Self {
        self.cluster_network = Some(network);
        self
    }

    /// Sets how long a request for a server may still take effect when its reply never came. Until
    /// then `ensure` does not repeat it, and `delete` waits. It counts from the request, and is 60
    /// seconds by default. Keep it above the cloud's `api_timeout`.
    #[must_use]
    pub fn with_create_timeout(mut self, timeout: Duration) -> Self {
        self.create_timeout = timeout;
        self
    }

    /// In another region the object's resources would seem to be absent. `spec` is where it stands.
    fn check_region(
        &self,
        identity: &Option<hub::IdentityReference>,
        spec: &Cursor<'_>,
    ) -> Result<(), Error> {
        let wanted = identity.as_ref().and_then(|identity| non_empty(&identity.region));
        match (wanted, self.session.client.region().as_deref()) {
            (Some(wanted), ours) if ours != Some(wanted) => {
                let ours = ours.map_or_else(|| "none".to_owned(), quote);
                let message = format!(
                    "is {}, and the provider's region is {ours}; use one for that region",
                    quote(wanted)
                );
                Err(misconfigured(&spec.field("identityRef").field("region"), message))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for OpenStackProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenStackProvider")
            .field("cloud", &self.session.client)
            .finish_non_exhaustive()
    }
}

macro_rules! provides {
    ($($module:ident: $($kind:ty),+;)+) => {$($(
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
    )+)+};
}

provides! {
    servers: Machine, v1alpha6::OpenStackMachine, v1alpha7::OpenStackMachine, v1beta1::OpenStackMachine, v1beta2::OpenStackMachine;
    groups: v1beta1::OpenStackServerGroup, v1beta2::OpenStackServerGroup;
}
