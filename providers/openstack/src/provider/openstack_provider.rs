//! Defines [`OpenStackProvider`], and the ways to build and configure one.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use machine_api_provider::{Credentials, Error};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use openstack_sdk::AsyncOpenStack;
use tokio::sync::Mutex;

use super::client::{Cloud, Session};
use crate::errors::misconfigured;

/// The default for `with_create_timeout`, which is twice the default timeout of a call.
const DEFAULT_CREATE_TIMEOUT: Duration = Duration::from_secs(60);

/// Runs machines and server groups in one project and region of an OpenStack cloud.
///
/// It logs in at its first call, and again whenever its token has expired. Keep it between
/// reconciles, so that the token is reused. Clones share the token.
///
/// ```no_run
/// use machine_api::openstack::{Cloud, OpenStackProvider};
/// use machine_api::prelude::*;
/// use machine_api::types::infrastructure::v1beta2::OpenStackMachine;
///
/// # async fn run(mut machine: OpenStackMachine) -> Result<(), Box<dyn std::error::Error>> {
/// // The entry `edge` of your clouds.yaml.
/// let openstack = OpenStackProvider::new(Cloud::from_files("edge")?);
///
/// let valid = validate(machine.clone(), &Context::default().with_cluster_id("demo"))?;
/// let request = Request::new(&valid).with_user_data("#cloud-config");
///
/// // Each call takes one step. Repeat it until the server is ready.
/// let progress = openstack.ensure(&request).await?;
/// progress.record(&mut machine);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct OpenStackProvider {
    pub(super) session: Arc<Session>,
    pub(super) cluster_network: Option<hub::IdOrFilter<hub::NeutronFilter>>,
    pub(super) create_timeout: Duration,
    /// A lock that is held while a missing server group is created, so that this process creates
    /// only one.
    pub(super) group_creation_lock: Arc<Mutex<()>>,
}

impl OpenStackProvider {
    /// Returns a provider for this cloud. It makes no call yet.
    pub fn new(cloud: Cloud) -> Self {
        Self::with_session(Session::for_cloud(cloud))
    }

    /// Returns a provider that sends its calls through a session of `openstack_sdk`, in that
    /// session's project and region. So it can log in in every way that the SDK can.
    ///
    /// The session's own HTTP client then does the sending. That client follows a redirect to any
    /// host with the token, and reads a whole reply before its size can be checked. Use it for a
    /// cloud that you trust, and use [`new`](Self::new) for one that somebody else's Secret names.
    pub fn from_session(session: AsyncOpenStack) -> Self {
        Self::with_session(Session::for_sdk(session))
    }

    fn with_session(session: Session) -> Self {
        Self {
            session: Arc::new(session),
            cluster_network: None,
            create_timeout: DEFAULT_CREATE_TIMEOUT,
            group_creation_lock: Arc::default(),
        }
    }

    /// Returns a provider for the entry that the object names in its Secret's `clouds.yaml`. If the
    /// Secret has a `cacert`, the provider trusts it.
    ///
    /// # Errors
    ///
    /// Fails if the Secret lacks the file or the entry.
    pub fn from_credentials(credentials: &Credentials) -> Result<Self, Error> {
        let name = credentials.cloud.as_deref().unwrap_or("openstack");
        let mut cloud = Cloud::from_yaml(credentials.text("clouds.yaml")?.as_bytes(), name)?;
        if let Ok(ca_bundle) = credentials.text("cacert") {
            cloud = cloud.with_ca_bundle(ca_bundle);
        }
        if let Some(region) = &credentials.region {
            cloud = cloud.with_region(region);
        }
        Ok(Self::new(cloud))
    }

    /// Sets the network of a port that names no network and no subnet.
    ///
    /// It overrides the network and the subnets in the cluster's facts. If neither gives a network,
    /// such a port is on the project's only one.
    #[must_use]
    pub fn with_cluster_network(mut self, network: hub::IdOrFilter<hub::NeutronFilter>) -> Self {
        self.cluster_network = Some(network);
        self
    }

    /// Sets how long a request for a server may still take effect when its reply never came.
    ///
    /// Until then `ensure` does not repeat the request, and `delete` waits. The time counts from
    /// the request, and is 60 seconds by default. Keep it above the cloud's `api_timeout`.
    #[must_use]
    pub fn with_create_timeout(mut self, timeout: Duration) -> Self {
        self.create_timeout = timeout;
        self
    }

    /// Refuses an object whose `identityRef` names another region, because its resources would seem
    /// to be absent here. `spec` is the path of the spec that has the `identityRef`.
    pub(super) fn check_region(
        &self,
        identity: &Option<hub::IdentityReference>,
        spec: &Cursor<'_>,
    ) -> Result<(), Error> {
        let Some(wanted) = identity.as_ref().and_then(|identity| non_empty(&identity.region))
        else {
            return Ok(());
        };
        let actual = match self.session.region() {
            Some(region) if region == wanted => return Ok(()),
            Some(region) => quote(&region),
            None => "none".to_owned(),
        };
        let wanted = quote(wanted);
        let message =
            format!("is {wanted}, and the provider's region is {actual}; use one for that region");
        Err(misconfigured(&spec.field("identityRef").field("region"), message))
    }
}

impl fmt::Debug for OpenStackProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenStackProvider").field("cloud", &self.session).finish_non_exhaustive()
    }
}
