//! A controller for Machines, OpenStackMachines and OpenStackServerGroups.
//!
//! ```sh
//! mapictl crd machines osm openstackservergroups | kubectl apply --server-side -f -
//! cargo run --features controller --example controller -- [NAMESPACE]
//! ```
//!
//! That replaces the CRDs of those kinds, so do not do it on OpenShift. Older versions of
//! OpenStackMachine need `mapictl webhook` too.
//!
//! Run as many copies as you like: the one that holds the Lease works, and another takes over
//! when it stops. `manifests/controller-rbac.yaml` has the permissions that it needs.

use std::sync::Arc;
use std::time::Duration;

use kube::{Api, Client};
use kube_lease_manager::LeaseManagerBuilder;
use machine_api::aws::AwsProvider;
use machine_api::ibmcloud::{Endpoints, IbmCloudProvider};
use machine_api::kube::{Managed, Reconciler};
use machine_api::openstack::OpenStackProvider;
use machine_api::prelude::*;
use machine_api::provider::{Credentials, Error, ErrorKind};
use machine_api::types::config::v1::Infrastructure;
use machine_api::types::infrastructure::v1beta2::{OpenStackMachine, OpenStackServerGroup};
use tokio::signal::unix::{SignalKind, signal};

const LEASE: &str = "machine-api-controller";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).init();
    let namespace = std::env::args().nth(1);
    let mut config = kube::Config::infer().await?;
    // There is none by default. It must outlast a watch, which ends after 290 seconds.
    config.read_timeout = Some(Duration::from_secs(300));
    let client = Client::try_from(config)?;
    let mut terminate = signal(SignalKind::terminate())?;

    // It gives the endpoint and the retry policy. The keys come from each machine's Secret.
    let aws = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;

    let openshift = context_of_cluster(&client).await?;
    let machines = Reconciler::new(client.clone(), openshift, move |credentials| {
        provider_for_machine(&aws, credentials)
    });
    // Cluster API's objects belong to other clusters than the one that stores them.
    let context = Context::default();
    let servers =
        Reconciler::<OpenStackMachine>::new(client.clone(), context.clone(), openstack_provider);
    let groups =
        Reconciler::<OpenStackServerGroup>::new(client.clone(), context, openstack_provider);

    let lease = LeaseManagerBuilder::new(client.clone(), LEASE)
        .with_namespace(namespace.as_deref().unwrap_or(client.default_namespace()))
        .with_duration(15)
        .with_grace(5);
    let lease = lease.build().await?;

    let lead = async {
        while !lease.changed().await? {}
        tracing::info!("this copy leads");
        let work = async {
            tokio::try_join!(
                run(machines, &namespace),
                run(servers, &namespace),
                run(groups, &namespace)
            )
        };
        // Every step can be repeated, so the work may be dropped at any point. Waiting for a
        // change of the Lease is what renews it.
        tokio::select! {
            ended = work => ended.map(drop)?,
            lost = lease.changed() => lost.map(drop)?,
        }
        Err::<(), Box<dyn std::error::Error>>("this copy no longer leads; start it again".into())
    };
    tokio::select! {
        ended = lead => ended?,
        _ = terminate.recv() => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    // The next copy then need not wait for the Lease to run out.
    Ok(lease.release().await?)
}

/// On OpenShift, the Infrastructure has the cluster's ID, region, tags, endpoints and addresses.
async fn context_of_cluster(client: &Client) -> kube::Result<Context> {
    match Api::<Infrastructure>::all(client.clone()).get("cluster").await {
        Ok(infrastructure) => Ok(Context::from(&infrastructure)),
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(Context::default()),
        Err(kube::Error::Api(status)) if status.is_forbidden() => {
            tracing::warn!(
                "the Infrastructure cannot be read, so machines get none of the cluster's tags, \
                 endpoints and addresses; on OpenShift, allow `get` on infrastructures"
            );
            Ok(Context::default())
        }
        Err(error) => Err(error),
    }
}

async fn run<R: Managed>(
    mut reconciler: Reconciler<R>,
    namespace: &Option<String>,
) -> Result<(), Error> {
    if let Some(namespace) = namespace {
        reconciler = reconciler.with_namespace(namespace);
    }
    reconciler.run().await
}

fn provider_for_machine(
    aws: &aws_config::SdkConfig,
    credentials: &Credentials,
) -> Result<Arc<dyn Provider<Machine>>, Error> {
    match credentials.platform {
        Some(Platform::Aws) => Ok(Arc::new(AwsProvider::from_credentials(credentials, aws)?)),
        Some(Platform::OpenStack) => openstack_provider(credentials),
        Some(Platform::IbmCloud) => {
            Ok(Arc::new(IbmCloudProvider::from_credentials(credentials, Endpoints::from_env()?)?))
        }
        _ => {
            let message = "this controller has no provider for the Machine's platform";
            Err(Error::new(ErrorKind::Configuration, message))
        }
    }
}

fn openstack_provider<R: Sync>(credentials: &Credentials) -> Result<Arc<dyn Provider<R>>, Error>
where
    OpenStackProvider: Provider<R>,
{
    Ok(Arc::new(OpenStackProvider::from_credentials(credentials)?))
}
