//! The provider: finds, launches and removes instances through the AWS SDK.

mod addresses;
mod clients;
mod credentials;
mod efa;
mod failure;
mod find;
mod groups;
mod hosts;
mod launch;
mod lifecycle;
mod limits;
mod load_balancers;
mod resolve;
mod secrecy;
mod spent_tokens;
mod status;
mod targets;
mod to_sdk;
mod unlisted_hosts;
mod web_identity;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aws_sdk_ec2::config::SharedCredentialsProvider;
use aws_types::SdkConfig;
use aws_types::region::Region;
use machine_api_provider::{Credentials, Error, Handle, Progress, Provider, Request, async_trait};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::Platform;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::ClusterFacts;

use self::clients::{Clients, Location};
use self::credentials::Identity;
pub use self::groups::{EfaSecurityGroup, PlacementGroup, PlacementStrategy};
use self::spent_tokens::SpentTokens;
use self::status::Recorded;
use self::web_identity::WebIdentity;
use crate::owner::Owner;
use crate::{Config, misconfigured, not_for_aws};

/// How soon to look again at something that EC2 is working on.
const POLL: Duration = Duration::from_secs(3);

/// Runs Machines as EC2 instances. It is cheap to clone.
///
/// A machine's calls go to its `placement.region`, or else the cluster's region, or else the
/// configuration's. They go to the cluster's service endpoints, unless the configuration has one.
#[derive(Clone)]
pub struct AwsProvider {
    config: SdkConfig,
    /// A role to use in place of the credentials of `config`.
    web_identity: Option<WebIdentity>,
    clients: Arc<Mutex<HashMap<Location, Clients>>>,
    spent_tokens: Arc<SpentTokens>,
}

impl AwsProvider {
    /// A provider with the credentials, endpoint and retry policy of `config`, such as
    /// `aws_config::load_defaults` gives. Where it sets no timeout, a call gets 60 seconds.
    pub fn new(config: &SdkConfig) -> Self {
        Self {
            config: config.clone(),
            web_identity: None,
            clients: Arc::default(),
            spent_tokens: Arc::default(),
        }
    }

    /// The same provider with another default region.
    #[must_use]
    pub fn in_region(&self, region: impl Into<String>) -> Self {
        let config = self.config.to_builder().region(Region::new(region.into())).build();
        Self { config, ..self.clone() }
    }

    /// A provider like [`new`](Self::new)'s, with a Secret's credentials in place of those of
    /// `config`.
    ///
    /// It reads the Secret's key `credentials`, an AWS profile file with access keys or with a role
    /// for a web identity, and otherwise `aws_access_key_id` and `aws_secret_access_key`. A web
    /// identity's token must be `/var/run/secrets/openshift/serviceaccount/token`, where OpenShift
    /// mounts it. A `credential_process` is never run.
    ///
    /// # Errors
    ///
    /// When the Secret has none of these, or names another token file.
    pub fn from_credentials(credentials: &Credentials, config: &SdkConfig) -> Result<Self, Error> {
        Self::from_credentials_with_token_files(credentials, config, &[])
    }

    /// Like [`from_credentials`](Self::from_credentials), but the Secret may also name one of
    /// `token_files` as its `web_identity_token_file`. That file's content is sent to STS.
    ///
    /// # Errors
    ///
    /// As for [`from_credentials`](Self::from_credentials).
    pub fn from_credentials_with_token_files(
        credentials: &Credentials,
        config: &SdkConfig,
        token_files: &[&Path],
    ) -> Result<Self, Error> {
        Ok(match Identity::of(credentials, token_files)? {
            Identity::Keys(keys) => {
                let keys = SharedCredentialsProvider::new(keys);
                Self::new(&config.to_builder().credentials_provider(keys).build())
            }
            Identity::Web(role) => Self { web_identity: Some(role), ..Self::new(config) },
        })
    }

    fn clients(&self, region: Option<&str>, facts: &ClusterFacts) -> Result<Clients, Error> {
        let refuse = |message| misconfigured(&["placement", "region"], message);
        let region = (region.or(self.config.region().map(Region::as_ref)))
            .ok_or_else(|| refuse("is not set; set it, or AWS_REGION".to_owned()))?;
        // It becomes part of a host name, and a handle's spec has not been validated.
        if !region.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(refuse(format!("{} is not a region like `us-east-1`", quote(region))));
        }
        let mut known = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        let clients = known.entry(Location::new(region, facts)).or_insert_with_key(|location| {
            Clients::new(&self.config, location, self.web_identity.as_ref())
        });
        Ok(clients.clone())
    }

    fn scope<'a>(&'a self, handle: &Handle<'a, Machine>) -> Result<Scope<'a>, Error> {
        let machine = handle.object();
        let config = machine.aws().map_or_else(|| Cow::Owned(read_as_aws(machine)), Cow::Borrowed);
        let region = config.placement.as_ref().and_then(|placement| non_empty(&placement.region));
        let clients = self.clients(region.or(handle.cluster_region()), handle.cluster_facts())?;
        // Or a deletion would look in the wrong region, find nothing, and call itself done.
        if region.is_none()
            && let Some(placement) = &config.placement
            && let Some(zone) = placement.zone_outside(&clients.region)
        {
            let message = format!(
                "is not set, and {} is not a zone of {}; set it",
                quote(zone),
                clients.region
            );
            return Err(misconfigured(&["placement", "region"], message));
        }
        Ok(Scope {
            clients,
            owner: Owner { cluster_id: handle.cluster_id(), name: handle.name() },
            facts: handle.cluster_facts(),
            recorded: Recorded::of(machine),
            provider: self,
            machine,
            config,
        })
    }
}

/// One call's view of one machine.
struct Scope<'a> {
    clients: Clients,
    machine: &'a Machine,
    config: Cow<'a, Config>,
    owner: Owner<'a>,
    facts: &'a ClusterFacts,
    recorded: Recorded,
    provider: &'a AwsProvider,
}

/// A machine whose spec has lost its `kind`, or is gone, may still have an instance to delete.
fn read_as_aws(machine: &Machine) -> Config {
    let spec = machine.provider_spec().cloned().and_then(|mut spec| {
        spec.read_as(Platform::Aws);
        spec.as_aws().cloned()
    });
    spec.unwrap_or_default()
}

#[async_trait]
impl Provider<Machine> for AwsProvider {
    async fn ensure(&self, request: &Request<'_, Machine>) -> Result<Progress, Error> {
        request.object().aws().ok_or_else(not_for_aws)?;
        self.scope(&request.handle()?)?.ensure(request.user_data()).await
    }

    async fn observe(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        self.scope(handle)?.observe().await
    }

    async fn delete(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        self.scope(handle)?.delete().await
    }
}

/// Leaves out the configuration, which holds credentials.
impl fmt::Debug for AwsProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AwsProvider").field("region", &self.config.region()).finish_non_exhaustive()
    }
}
