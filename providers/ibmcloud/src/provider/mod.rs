//! Defines [`IbmCloudProvider`], which decides which calls to send.
//!
//! For a Machine, start with `instance`. It works on a `scope`, and uses `lookup`, `user_data`,
//! `status`, `drift`, `tags` and `pools`.
//!
//! For a cluster, `inventory` and `dns` list what exists, and `cluster_diff` compares that with the
//! install-config. `ensure_cluster` creates what is missing, and `delete_cluster` deletes what
//! exists. `boot_image` uploads an `image_file` to the cluster's `storage`.
//!
//! All of them report through `progress`.

mod boot_image;
mod cluster_diff;
mod delete_cluster;
mod dns;
mod drift;
mod ensure_cluster;
mod image_file;
mod instance;
mod inventory;
mod lookup;
mod pools;
mod progress;
mod scope;
mod status;
mod storage;
mod tags;
mod user_data;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use delete_cluster::OwnedResource;
pub use image_file::ImageFile;
use machine_api_provider::{
    Credentials, Error, ErrorKind, Handle, Progress, Provider, Request, async_trait,
};
use machine_api_types::install::{InstallConfig, SecretText};
use machine_api_types::machine::v1beta1::{Machine, MachineSet};
use machine_api_validation::Valid;

use self::scope::MachineScope;
use crate::client::{Client, Endpoints, Session};
use crate::cluster::config::Cluster;

/// Runs machines and clusters in the account of one API key, in any region.
///
/// It logs in at its first call, and again before its token expires. Clones share the token.
///
/// For a Machine, use the methods of [`Provider`]. The methods for a cluster work in the same way:
/// each call takes one step and may be repeated at any point, so call it until it no longer asks
/// you to wait.
///
/// ```
/// use machine_api::ibmcloud::{Endpoints, IbmCloudProvider};
/// use machine_api::prelude::*;
/// use machine_api::provider::Error;
/// use machine_api::types::install::InstallConfig;
///
/// // Nothing is sent until the first call.
/// let cloud = IbmCloudProvider::new("an-api-key", Endpoints::default())?;
///
/// async fn create(cloud: &IbmCloudProvider, config: &Valid<InstallConfig>) -> Result<(), Error> {
///     loop {
///         let progress = cloud.ensure_cluster(config, "mill-x7k2p").await?;
///         match progress.retry_after() {
///             Some(pause) => tokio::time::sleep(pause).await,
///             None => return Ok(()),
///         }
///     }
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct IbmCloudProvider {
    client: Arc<Client>,
    uses_pointer_ignition: bool,
}

impl IbmCloudProvider {
    /// Returns a provider that logs in with `api_key`.
    ///
    /// Where `endpoints` has none for a service, a cluster uses its install-config's
    /// `serviceEndpoints`, and a machine uses those in its
    /// [`ClusterFacts`](machine_api_validation::ClusterFacts).
    ///
    /// # Errors
    ///
    /// Fails when TLS cannot be set up.
    pub fn new(api_key: impl Into<SecretText>, endpoints: Endpoints) -> Result<Self, Error> {
        let client = Arc::new(Client::new(api_key.into(), endpoints)?);
        Ok(Self { client, uses_pointer_ignition: false })
    }

    /// Returns a provider with the key in `IBMCLOUD_API_KEY`, or else in `IC_API_KEY`.
    ///
    /// The endpoints of [`Endpoints::from_env`] take precedence over `endpoints`.
    ///
    /// # Errors
    ///
    /// Fails when neither variable is set, or an endpoint cannot be used.
    pub fn from_env(endpoints: Endpoints) -> Result<Self, Error> {
        for variable in ["IBMCLOUD_API_KEY", "IC_API_KEY"] {
            if let Ok(api_key) = std::env::var(variable)
                && !api_key.trim().is_empty()
            {
                return Self::new(api_key, Endpoints::from_env()?.or(endpoints));
            }
        }
        let message = "there is no API key for IBM Cloud; set IBMCLOUD_API_KEY";
        Err(Error::new(ErrorKind::Unauthorized, message))
    }

    /// Returns a provider with the API key that a Secret has under `ibmcloud_api_key`.
    ///
    /// # Errors
    ///
    /// Fails when the Secret lacks that key.
    pub fn from_credentials(
        credentials: &Credentials,
        endpoints: Endpoints,
    ) -> Result<Self, Error> {
        Self::new(credentials.text("ibmcloud_api_key")?, endpoints)
    }

    /// Lets a machine have an Ignition config of over 64 KiB, which is otherwise refused.
    ///
    /// The config goes into the cluster's Object Storage, and the instance boots with a small one
    /// that fetches it. `delete` then removes the object.
    ///
    /// That small config holds a token with all the rights of the API key, good for an hour.
    #[must_use]
    pub fn with_pointer_ignition(mut self) -> Self {
        self.uses_pointer_ignition = true;
        self
    }

    /// Takes one step in creating a cluster's infrastructure. It never changes or deletes anything.
    ///
    /// That is its resource group, network, security groups, dedicated hosts, API load balancers
    /// and DNS records.
    ///
    /// # Errors
    ///
    /// Fails when the cloud refuses a call, or lacks a resource group, VPC, subnet, zone or DNS
    /// zone that the config names. Those are checked before anything is created.
    pub async fn ensure_cluster(
        &self,
        config: &Valid<InstallConfig>,
        cluster_id: &str,
    ) -> Result<Progress, Error> {
        let cluster = Cluster::new(config, cluster_id)?;
        ensure_cluster::ensure(&self.cluster_session(cluster)?, cluster).await
    }

    /// Reports on a cluster's infrastructure, and changes nothing.
    ///
    /// The cluster is absent only when [`delete_cluster`](Self::delete_cluster) would find nothing
    /// to delete.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`ensure_cluster`](Self::ensure_cluster).
    pub async fn observe_cluster(
        &self,
        config: &InstallConfig,
        cluster_id: &str,
    ) -> Result<Progress, Error> {
        let cluster = Cluster::new(config, cluster_id)?;
        ensure_cluster::observe(&self.cluster_session(cluster)?, cluster).await
    }

    /// Takes one step in making `file` the cluster's boot image.
    ///
    /// A call uploads up to 64 MiB, and the next goes on from there. It is pending until the
    /// cluster's resource group exists.
    ///
    /// # Errors
    ///
    /// Fails when the cloud refuses a call, the file has changed since it was opened, or the
    /// cluster has an image from another file.
    pub async fn ensure_image(
        &self,
        config: &Valid<InstallConfig>,
        cluster_id: &str,
        file: &ImageFile,
    ) -> Result<Progress, Error> {
        let cluster = Cluster::new(config, cluster_id)?;
        boot_image::ensure(&self.cluster_session(cluster)?, cluster, file).await
    }

    /// Returns the cluster's MachineSets, as [`machine_sets`](crate::machine_sets) does, but looks
    /// up the zones of existing subnets itself.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as that function, and when the VPC or a subnet is not found.
    pub async fn machine_sets(
        &self,
        config: &Valid<InstallConfig>,
        cluster_id: &str,
    ) -> Result<Vec<Valid<MachineSet>>, Error> {
        let cluster = Cluster::new(config, cluster_id)?;
        let session = self.cluster_session(cluster)?;
        let mut subnet_zones = BTreeMap::new();
        if let Some(network) = lookup::existing_network(&session, cluster).await? {
            for subnet in network.subnets {
                subnet_zones.insert(subnet.name, subnet.zone.name);
            }
        }
        crate::machine_sets::machine_sets(config, cluster_id, &subnet_zones)
    }

    /// Returns all that [`delete_cluster`](Self::delete_cluster) would delete, in its order.
    ///
    /// # Errors
    ///
    /// Fails when the cloud refuses a call, or lacks the resource group that the config names.
    pub async fn owned_resources(
        &self,
        config: &InstallConfig,
        cluster_id: &str,
    ) -> Result<Vec<OwnedResource>, Error> {
        let cluster = Cluster::new(config, cluster_id)?;
        delete_cluster::owned_resources(&self.cluster_session(cluster)?, cluster).await
    }

    /// Takes one step in deleting all that a cluster owns, its instances and volumes included.
    ///
    /// It needs no record of what was created, and is done when it returns [`Progress::Absent`].
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`owned_resources`](Self::owned_resources), and when one of the
    /// cluster's resources is in use by something that the cluster does not own.
    pub async fn delete_cluster(
        &self,
        config: &InstallConfig,
        cluster_id: &str,
    ) -> Result<Progress, Error> {
        let cluster = Cluster::new(config, cluster_id)?;
        delete_cluster::delete(&self.cluster_session(cluster)?, cluster).await
    }

    fn cluster_session<'a>(&'a self, cluster: Cluster<'a>) -> Result<Session<'a>, Error> {
        self.client.session(cluster.region, Endpoints::from_platform(cluster.platform)?)
    }

    fn machine_scope<'a>(
        &'a self,
        handle: &Handle<'a, Machine>,
    ) -> Result<MachineScope<'a>, Error> {
        MachineScope::new(&self.client, handle, self.uses_pointer_ignition)
    }
}

impl fmt::Debug for IbmCloudProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IbmCloudProvider")
            .field("endpoints", &self.client.endpoints)
            .finish_non_exhaustive()
    }
}

#[async_trait]
impl Provider<Machine> for IbmCloudProvider {
    async fn ensure(&self, request: &Request<'_, Machine>) -> Result<Progress, Error> {
        self.machine_scope(&request.handle()?)?.ensure(request.user_data()).await
    }

    async fn observe(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        self.machine_scope(handle)?.observe().await
    }

    async fn delete(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        self.machine_scope(handle)?.delete().await
    }
}
