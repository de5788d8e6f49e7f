//! The provider: finds, launches and removes instances through the AWS SDK.

mod addresses;
mod clients;
mod efa;
mod failure;
mod find;
mod groups;
mod hosts;
mod launch;
mod lifecycle;
mod load_balancers;
mod resolve;
mod status;
mod to_sdk;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aws_sdk_ec2::config::SharedCredentialsProvider;
use aws_types::SdkConfig;
use aws_types::region::Region;
use machine_api_provider::{Credentials, Error, Handle, Progress, Provider, Request, async_trait};
use machine_api_types::Platform;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::text::{non_empty, quote};

use self::clients::Clients;
pub use self::groups::{EfaSecurityGroup, PlacementGroup, PlacementStrategy};
use self::status::Recorded;
use crate::owner::Owner;
use crate::{Config, misconfigured, not_for_aws};

/// How soon to look again at something that EC2 is working on.
const POLL: Duration = Duration::from_secs(3);

/// Runs Machines as EC2 instances. It is cheap to clone.
///
/// A machine's calls go to its `placement.region`, or else the cluster's region, or else the
/// configuration's.
#[derive(Clone)]
pub struct AwsProvider {
    config: SdkConfig,
    by_region: Arc<Mutex<HashMap<String, Clients>>>,
}

impl AwsProvider {
    /// A provider with the credentials, endpoint and retry policy of `config`, such as
    /// `aws_config::load_defaults` gives. Where it sets no timeout, a call gets 60 seconds.
    pub fn new(config: &SdkConfig) -> Self {
        Self { config: config.clone(), by_region: Arc::default() }
    }

    /// The same provider with another default region.
    #[must_use]
    pub fn in_region(&self, region: impl Into<String>) -> Self {
        let config = self.config.to_builder().region(Region::new(region.into())).build();
        Self { config, by_region: self.by_region.clone() }
    }

    /// A provider like [`new`](Self::new)'s, with the `aws_access_key_id` and `aws_secret_access_key`
    /// of a Secret in place of the credentials of `config`.
    ///
    /// # Errors
    ///
    /// When the Secret lacks one of them.
    pub fn from_credentials(credentials: &Credentials, config: &SdkConfig) -> Result<Self, Error> {
        let [id, secret] =
            ["aws_access_key_id", "aws_secret_access_key"].map(|key| credentials.text(key));
        let keys = aws_sdk_ec2::config::Credentials::new(id?, secret?, None, None, "Secret");
        let config = config.to_builder().credentials_provider(SharedCredentialsProvider::new(keys));
        Ok(Self::new(&config.build()))
    }

    fn clients(&self, region: Option<&str>) -> Result<Clients, Error> {
        let refuse = |message| misconfigured(&["placement", "region"], message);
        let region = (region.or(self.config.region().map(Region::as_ref)))
            .ok_or_else(|| refuse("is not set; set it, or AWS_REGION".to_owned()))?;
        // It becomes part of a host name, and a handle's spec has not been validated.
        if !region.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(refuse(format!("{} is not a region like `us-east-1`", quote(region))));
        }
        let mut by_region = self.by_region.lock().unwrap_or_else(PoisonError::into_inner);
        let clients = by_region.entry(region.to_owned());
        Ok(clients.or_insert_with(|| Clients::new(&self.config, region)).clone())
    }

    fn scope<'a>(&self, handle: &Handle<'a, Machine>) -> Result<Scope<'a>, Error> {
        let machine = handle.object();
        let config = machine.aws().map_or_else(|| Cow::Owned(read_as_aws(machine)), Cow::Borrowed);
        let region = config.placement.as_ref().and_then(|placement| non_empty(&placement.region));
        let clients = self.clients(region.or(handle.cluster_region()))?;
        // Or a deletion would look in the wrong region, find nothing, and call itself done.
        if let Some(zone) = config
            .placement
            .as_ref()
            .and_then(|p| p.zone_outside(&clients.region))
            .filter(|_| region.is_none())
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
            recorded: Recorded::of(machine),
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
    recorded: Recorded,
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
