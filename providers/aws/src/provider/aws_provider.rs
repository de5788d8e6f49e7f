//! Defines [`AwsProvider`], and prepares the scope in which each of its calls runs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use aws_sdk_ec2::config::SharedCredentialsProvider;
use aws_types::SdkConfig;
use aws_types::region::Region;
use machine_api_provider::{
    Credentials, Error, Handle, NodeCapacity, Progress, Provider, Request, async_trait,
};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::Platform;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::ClusterFacts;

use super::clients::{Clients, Location};
use super::credentials::Identity;
use super::recorded::Recorded;
use super::scope::MachineScope;
use super::spent_tokens::SpentTokens;
use super::web_identity::WebIdentity;
use crate::owner::Owner;
use crate::spec::{Config, misconfigured, not_for_aws};

/// Runs Machines as EC2 instances. It is cheap to clone.
///
/// A machine's calls go to its `placement.region`, or else the cluster's region, or else the
/// configuration's. They go to the cluster's service endpoints, unless the configuration has one.
///
/// ```
/// use aws_types::SdkConfig;
/// use machine_api::aws::AwsProvider;
/// use machine_api::prelude::*;
///
/// /// Takes one step towards a running instance, and records the result on the machine.
/// async fn reconcile(
///     machine: &mut Machine,
///     cluster: &Context,
///     aws: &AwsProvider,
///     ignition: &str,
/// ) -> Result<Progress, Box<dyn std::error::Error>> {
///     let valid = validate(machine.clone(), cluster)?;
///     let progress = aws.ensure(&Request::new(&valid).with_user_data(ignition)).await?;
///     progress.record(machine);
///     Ok(progress)
/// }
///
/// // A real program gets its configuration from `aws_config::load_defaults`.
/// let config = SdkConfig::builder().build();
/// // Create the provider once, and keep it. That makes no call.
/// let aws = AwsProvider::new(&config).in_region("us-east-2");
/// ```
#[derive(Clone)]
pub struct AwsProvider {
    config: SdkConfig,
    /// A role to use in place of the credentials of `config`.
    web_identity: Option<WebIdentity>,
    /// The clients that have been created so far, which clones of the provider share.
    clients: Arc<Mutex<HashMap<Location, Clients>>>,
    spent_tokens: Arc<SpentTokens>,
}

impl AwsProvider {
    /// Creates a provider with the credentials, endpoint and retry policy of `config`.
    ///
    /// `aws_config::load_defaults` gives such a configuration. If it sets no timeout, each attempt
    /// at a call gets 60 seconds.
    pub fn new(config: &SdkConfig) -> Self {
        Self {
            config: config.clone(),
            web_identity: None,
            clients: Arc::default(),
            spent_tokens: Arc::default(),
        }
    }

    /// Returns a copy of the provider with another default region.
    #[must_use]
    pub fn in_region(&self, region: impl Into<String>) -> Self {
        let config = self.config.to_builder().region(Region::new(region.into())).build();
        Self { config, ..self.clone() }
    }

    /// Creates a provider that uses a Secret's credentials, and takes all else from `config`.
    ///
    /// It reads the Secret's key `credentials`, an AWS profile file with access keys or with a role
    /// for a web identity, and otherwise `aws_access_key_id` and `aws_secret_access_key`. A web
    /// identity's token must be `/var/run/secrets/openshift/serviceaccount/token`, where OpenShift
    /// mounts it. A `credential_process` is never run.
    ///
    /// # Errors
    ///
    /// Fails if the Secret has none of these, or names another token file.
    pub fn from_credentials(credentials: &Credentials, config: &SdkConfig) -> Result<Self, Error> {
        Self::from_credentials_with_token_files(credentials, config, &[])
    }

    /// Creates a provider from a Secret that may name one of `token_files`.
    ///
    /// It works as [`from_credentials`](Self::from_credentials) does, but also allows those files
    /// as the `web_identity_token_file`. That file's content is sent to STS.
    ///
    /// # Errors
    ///
    /// Fails if the Secret has no usable credentials, or names a token file that is not allowed.
    pub fn from_credentials_with_token_files(
        credentials: &Credentials,
        config: &SdkConfig,
        token_files: &[&Path],
    ) -> Result<Self, Error> {
        Ok(match Identity::from_secret(credentials, token_files)? {
            Identity::Keys(keys) => {
                let keys = SharedCredentialsProvider::new(keys);
                Self::new(&config.to_builder().credentials_provider(keys).build())
            }
            Identity::Web(role) => Self { web_identity: Some(role), ..Self::new(config) },
        })
    }

    /// Returns the clients for `region`, or else for the configuration's region.
    pub(super) fn clients(
        &self,
        region: Option<&str>,
        facts: &ClusterFacts,
    ) -> Result<Clients, Error> {
        let default_region = self.config.region().map(Region::as_ref);
        let Some(region) = region.or(default_region) else {
            return Err(bad_region("is not set; set it, or AWS_REGION"));
        };
        // The region becomes part of a host name, and a handle's spec has not been validated.
        if !region.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(bad_region(format!("{} is not a region like `us-east-1`", quote(region))));
        }
        let mut cache = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        let clients = cache.entry(Location::new(region, facts)).or_insert_with_key(|location| {
            Clients::new(&self.config, location, self.web_identity.as_ref())
        });
        Ok(clients.clone())
    }

    /// Gathers what one call needs to know about the machine.
    fn scope<'a>(&'a self, handle: &Handle<'a, Machine>) -> Result<MachineScope<'a>, Error> {
        let machine = handle.object();
        let facts = handle.cluster_facts();
        let config = match machine.aws() {
            Some(config) => Cow::Borrowed(config),
            None => Cow::Owned(read_as_aws(machine)),
        };
        let region = config.placement.as_ref().and_then(|placement| non_empty(&placement.region));
        let clients = self.clients(region.or(handle.cluster_region()), facts)?;
        // A default region must contain the machine's zone. Otherwise a deletion would look in the
        // wrong region, find nothing, and report that it is done.
        if region.is_none()
            && let Some(placement) = &config.placement
            && let Some(zone) = placement.zone_outside(&clients.region)
        {
            return Err(bad_region(format!(
                "is not set, and {} is not a zone of {}; set it",
                quote(zone),
                clients.region
            )));
        }
        Ok(MachineScope {
            clients,
            machine,
            config,
            owner: Owner { cluster_id: handle.cluster_id(), name: handle.name() },
            facts,
            recorded: Recorded::of(machine),
            sdk_config: &self.config,
            spent_tokens: &self.spent_tokens,
        })
    }
}

fn bad_region(message: impl Into<String>) -> Error {
    misconfigured(&["placement", "region"], message)
}

/// Reads a provider spec as AWS's whatever its `kind` is, or returns an empty spec.
///
/// A machine whose spec has lost its `kind`, or is gone, may still have an instance to delete.
fn read_as_aws(machine: &Machine) -> Config {
    let Some(mut spec) = machine.provider_spec().cloned() else { return Config::default() };
    spec.read_as(Platform::Aws);
    spec.as_aws().cloned().unwrap_or_default()
}

#[async_trait]
impl Provider<Machine> for AwsProvider {
    async fn ensure(&self, request: &Request<'_, Machine>) -> Result<Progress, Error> {
        if request.object().aws().is_none() {
            return Err(not_for_aws());
        }
        let handle = request.handle()?;
        self.scope(&handle)?.ensure(request.user_data()).await
    }

    async fn observe(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        self.scope(handle)?.observe().await
    }

    async fn delete(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        self.scope(handle)?.delete().await
    }

    async fn node_capacity(
        &self,
        handle: &Handle<'_, Machine>,
    ) -> Result<Option<NodeCapacity>, Error> {
        Ok(Some(self.scope(handle)?.node_capacity().await?))
    }
}

/// Leaves out the configuration, which holds credentials.
impl fmt::Debug for AwsProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AwsProvider").field("region", &self.config.region()).finish_non_exhaustive()
    }
}
