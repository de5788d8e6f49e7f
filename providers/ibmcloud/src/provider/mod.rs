//! The provider that calls IBM Cloud.

mod boot_image;
mod build;
mod dns;
mod drift;
mod image_file;
mod machines;
mod pools;
mod resolve;
mod status;
mod storage;
mod survey;
mod teardown;
mod user_data;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use image_file::ImageFile;
use machine_api_provider::{
    Credentials, Error, ErrorKind, Handle, Progress, Provider, Request, async_trait,
};
use machine_api_types::install::{InstallConfig, SecretText};
use machine_api_types::machine::v1beta1::{Machine, MachineSet};
use machine_api_validation::Valid;
pub use teardown::OwnedResource;

use crate::Endpoints;
use crate::client::{Client, Session};
use crate::cluster::Cluster;

/// How soon to look again at something that the cloud is working on.
const POLL: Duration = Duration::from_secs(5);

/// Runs machines and clusters in the account of one API key, in any region.
///
/// It logs in at its first call, and again before its token expires. Clones share the token. Like
/// those of [`Provider`], each method for a cluster takes one step, and may be repeated at any
/// point.
#[derive(Clone)]
pub struct IbmCloudProvider {
    client: Arc<Client>,
    uses_pointer_ignition: bool,
}

impl IbmCloudProvider {
    /// A provider that logs in with `api_key`. Where `endpoints` has none for a service, a
    /// cluster uses its install-config's `serviceEndpoints`, and a machine those in its
    /// [`ClusterFacts`](machine_api_validation::ClusterFacts).
    ///
    /// # Errors
    ///
    /// When TLS cannot be set up.
    pub fn new(api_key: impl Into<SecretText>, endpoints: Endpoints) -> Result<Self, Error> {
        let client = Arc::new(Client::new(api_key.into(), endpoints)?);
        Ok(Self { client, uses_pointer_ignition: false })
    }

    /// A provider with the key in `IBMCLOUD_API_KEY` or else `IC_API_KEY`, and with
    /// [`Endpoints::from_env`] before `endpoints`.
    ///
    /// # Errors
    ///
    /// When neither variable is set, or an endpoint cannot be used.
    pub fn from_env(endpoints: Endpoints) -> Result<Self, Error> {
        let set = |variable| std::env::var(variable).ok().filter(|key| !key.trim().is_empty());
        let api_key = set("IBMCLOUD_API_KEY").or_else(|| set("IC_API_KEY")).ok_or_else(|| {
            Error::new(
                ErrorKind::Unauthorized,
                "there is no API key for IBM Cloud; set IBMCLOUD_API_KEY",
            )
        })?;
        Self::new(api_key, Endpoints::from_env()?.or(endpoints))
    }

    /// A provider with the `ibmcloud_api_key` of a Secret.
    ///
    /// # Errors
    ///
    /// When the Secret lacks that key.
    pub fn from_credentials(
        credentials: &Credentials,
        endpoints: Endpoints,
    ) -> Result<Self, Error> {
        Self::new(credentials.text("ibmcloud_api_key")?, endpoints)
    }

    /// Puts an Ignition config over 64 KiB into the cluster's Object Storage instead of refusing it,
    /// and boots the instance with a small one that fetches it. `delete` then removes the object.
    ///
    /// That small config holds a token with all the rights of the API key, good for an hour.
    #[must_use]
    pub fn with_pointer_ignition(mut self) -> Self {
        self.uses_pointer_ignition = true;
        self
    }

    /// Moves towards the cluster's resource group, network, security groups, dedicated hosts, API
    /// load balancers and DNS records existing. It only ever adds.
    ///
    /// # Errors
    ///
    /// When the cloud refuses, or lacks a resource group, VPC, subnet, zone or DNS zone that the
    /// config names. Those are checked before anything is made.
    pub async fn ensure_cluster(
        &self,
        config: &Valid<InstallConfig>,
        cluster_id: &str,
    ) -> Result<Progress, Error> {
        let (cluster, session) = self.open(config, cluster_id)?;
        build::ensure(&session, cluster).await
    }

    /// Reports on that infrastructure, and changes nothing. It is absent only when
    /// [`delete_cluster`](Self::delete_cluster) would find nothing to remove.
    ///
    /// # Errors
    ///
    /// As for [`ensure_cluster`](Self::ensure_cluster).
    pub async fn observe_cluster(
        &self,
        config: &InstallConfig,
        cluster_id: &str,
    ) -> Result<Progress, Error> {
        let (cluster, session) = self.open(config, cluster_id)?;
        build::observe(&session, cluster).await
    }

    /// Moves towards `file` being the cluster's boot image. A call uploads up to 64 MiB, and the
    /// next goes on from there. It is pending until the cluster's resource group exists.
    ///
    /// # Errors
    ///
    /// When the cloud refuses, the file has changed since it was opened, or the cluster has an image
    /// from another file.
    pub async fn ensure_image(
        &self,
        config: &Valid<InstallConfig>,
        cluster_id: &str,
        file: &ImageFile,
    ) -> Result<Progress, Error> {
        let (cluster, session) = self.open(config, cluster_id)?;
        boot_image::ensure(&session, cluster, file).await
    }

    /// [`machine_sets`](crate::machine_sets), with the zones of existing subnets looked up.
    ///
    /// # Errors
    ///
    /// As for that function, and when the VPC or a subnet is not found.
    pub async fn machine_sets(
        &self,
        config: &Valid<InstallConfig>,
        cluster_id: &str,
    ) -> Result<Vec<Valid<MachineSet>>, Error> {
        let (cluster, session) = self.open(config, cluster_id)?;
        let subnets =
            resolve::existing_network(&session, cluster).await?.map(|(_, subnets)| subnets);
        let zones = subnets.into_iter().flatten().map(|subnet| (subnet.name, subnet.zone.name));
        crate::machine_sets(config, cluster_id, &zones.collect())
    }

    /// All that [`delete_cluster`](Self::delete_cluster) would remove, in its order.
    ///
    /// # Errors
    ///
    /// When the cloud refuses, or lacks the config's existing resource group.
    pub async fn owned_resources(
        &self,
        config: &InstallConfig,
        cluster_id: &str,
    ) -> Result<Vec<OwnedResource>, Error> {
        let (cluster, session) = self.open(config, cluster_id)?;
        teardown::list(&session, cluster).await
    }

    /// Moves towards all that the cluster owns being gone, its instances and volumes included. It
    /// needs no record of what was made, and is done when it returns [`Progress::Absent`].
    ///
    /// # Errors
    ///
    /// As for [`owned_resources`](Self::owned_resources), and when something of the cluster's is in
    /// use by something that is not.
    pub async fn delete_cluster(
        &self,
        config: &InstallConfig,
        cluster_id: &str,
    ) -> Result<Progress, Error> {
        let (cluster, session) = self.open(config, cluster_id)?;
        teardown::delete(&session, cluster).await
    }

    fn open<'a>(
        &'a self,
        config: &'a InstallConfig,
        id: &'a str,
    ) -> Result<(Cluster<'a>, Session<'a>), Error> {
        let cluster = Cluster::new(config, id)?;
        let endpoints = Endpoints::from_platform(cluster.platform)?;
        Ok((cluster, self.client.session(cluster.region, endpoints)?))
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
        machines::Scope::new(self, &request.handle()?)?.ensure(request.user_data()).await
    }

    async fn observe(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        machines::Scope::new(self, handle)?.observe().await
    }

    async fn delete(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        machines::Scope::new(self, handle)?.delete().await
    }
}

fn waiting(reason: impl Into<String>) -> Progress {
    Progress::pending(POLL, reason, None)
}

/// A few of `all`, and how many more there are.
fn summary(all: &[String]) -> String {
    const SHOWN: usize = 2;
    match all.split_at_checked(SHOWN) {
        Some((shown, more)) if !more.is_empty() => {
            format!("{} and {} more", shown.join(", "), more.len())
        }
        _ => all.join(" and "),
    }
}
