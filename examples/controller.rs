//! A controller for Machines, OpenStackMachines and OpenStackServerGroups.
//!
//! ```sh
//! mapictl crd machines osm openstackservergroups | kubectl apply --server-side -f -
//! cargo run --features controller --example controller -- [NAMESPACE] [OPTIONS]
//! ```
//!
//! That replaces the CRDs of those kinds, so do not do it on OpenShift. Older versions of
//! OpenStackMachine need `mapictl webhook` too.
//!
//! Run as many copies as you like: the one that holds the Lease works, and another takes over
//! when it stops. `--help` lists the parts that can be turned on, and
//! `manifests/controller-rbac.yaml` has the permissions of each.

mod metrics_server;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use clap::Parser;
use kube::{Api, Client};
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder, LeaseManagerError};
use machine_api::aws::AwsProvider;
use machine_api::ibmcloud::{Endpoints, IbmCloudProvider};
use machine_api::kube::{MachineSetReconciler, Managed, Metrics, NodeLinker, Reconciler};
use machine_api::openstack::OpenStackProvider;
use machine_api::prelude::*;
use machine_api::provider::{Credentials, Error, ErrorKind};
use machine_api::types::config::v1::Infrastructure;
use machine_api::types::infrastructure::v1beta2::{OpenStackMachine, OpenStackServerGroup};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

const LEASE: &str = "machine-api-controller";

/// Runs Machines, OpenStackMachines and OpenStackServerGroups.
#[derive(Parser)]
struct Args {
    /// The namespace to watch. The default is all of them.
    namespace: Option<String>,
    /// Scale MachineSets. Leave this off on OpenShift.
    #[arg(long)]
    sets: bool,
    /// Link Machines to their Nodes. Leave this off on OpenShift.
    #[arg(long)]
    link_nodes: bool,
    /// Drain and delete the Node of a Machine that is deleted.
    #[arg(long)]
    drain: bool,
    /// Take Machines over from OpenShift's controller, which must be stopped.
    #[arg(long)]
    take_over: bool,
    /// Reconcile an object as soon as one of its Secrets changes.
    #[arg(long)]
    watch_secrets: bool,
    /// Serve /metrics and /readyz at this address, such as 0.0.0.0:8080.
    #[arg(long, value_name = "ADDRESS")]
    metrics_address: Option<SocketAddr>,
}

/// Holds what the controllers are made from, each time that this copy comes to lead.
struct Controllers {
    args: Args,
    client: Client,
    /// The facts of the cluster that Machines belong to.
    openshift: Context,
    /// It gives the endpoint and the retry policy. The keys come from each machine's Secret.
    aws: aws_config::SdkConfig,
    metrics: Metrics,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    if let Err(error) = run(Args::parse()).await {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

async fn run(args: Args) -> Result<(), Box<dyn std::error::Error>> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).init();
    let mut config = kube::Config::infer().await?;
    // There is none by default. It must outlast a watch, which ends after 290 seconds.
    config.read_timeout = Some(Duration::from_secs(300));
    let client = Client::try_from(config.clone())?;
    let mut terminate = signal(SignalKind::terminate())?;

    let election = Election::new(config, args.namespace.as_deref())?;
    let metrics = Metrics::new();
    if let Some(address) = args.metrics_address {
        // A copy that stands by is ready, or a rolling update would wait for ever.
        let (is_leading, for_readiness) = (election.is_leading.clone(), metrics.clone());
        let is_ready = move || !is_leading.load(Ordering::Relaxed) || for_readiness.is_ready();
        let listener = TcpListener::bind(address).await?;
        tokio::spawn(metrics_server::serve(listener, metrics.clone(), is_ready));
    }

    let openshift = context_of_cluster(&client).await?;
    let aws = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
    let controllers = Controllers { args, client, openshift, aws, metrics };
    tokio::select! {
        ended = election.run_while_leading(&controllers) => ended?,
        _ = terminate.recv() => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    // The next copy then need not wait for the Lease to run out.
    Ok(election.lease().await?.release().await?)
}

impl Controllers {
    async fn run(&self) -> Result<(), Error> {
        let Self { args, client, openshift, aws, .. } = self;
        let aws = aws.clone();
        let connect = move |credentials: &Credentials| provider_for_machine(&aws, credentials);

        let mut machines = Reconciler::new(client.clone(), openshift.clone(), connect.clone());
        if args.drain {
            machines = machines.with_drain();
        }
        if args.take_over {
            machines = machines.with_takeover();
        }
        let sets = MachineSetReconciler::new(client.clone(), openshift.clone());
        // Cluster API's objects belong to other clusters than the one that stores them.
        let servers = Reconciler::new(client.clone(), Context::default(), openstack_provider);
        let groups = Reconciler::new(client.clone(), Context::default(), openstack_provider);
        tokio::try_join!(
            self.run_kind(machines),
            self.run_kind::<OpenStackMachine>(servers),
            self.run_kind::<OpenStackServerGroup>(groups),
            self.run_sets(sets.with_scale_from_zero(connect)),
            self.run_linker(NodeLinker::new(client.clone(), openshift.clone())),
        )?;
        Ok(())
    }

    async fn run_kind<R: Managed>(&self, mut reconciler: Reconciler<R>) -> Result<(), Error> {
        if let Some(namespace) = &self.args.namespace {
            reconciler = reconciler.with_namespace(namespace);
        }
        if self.args.watch_secrets {
            reconciler = reconciler.with_secret_watch();
        }
        reconciler.with_metrics(&self.metrics).run().await
    }

    async fn run_sets(&self, mut sets: MachineSetReconciler) -> Result<(), Error> {
        if !self.args.sets {
            return Ok(());
        }
        if let Some(namespace) = &self.args.namespace {
            sets = sets.with_namespace(namespace);
        }
        sets.with_metrics(&self.metrics).run().await
    }

    async fn run_linker(&self, mut linker: NodeLinker) -> Result<(), Error> {
        if !self.args.link_nodes {
            return Ok(());
        }
        if let Some(namespace) = &self.args.namespace {
            linker = linker.with_namespace(namespace);
        }
        linker.with_metrics(&self.metrics).run().await
    }
}

/// Decides which copy of this program works, by a Lease.
struct Election {
    client: Client,
    namespace: String,
    identity: String,
    is_leading: Arc<AtomicBool>,
}

impl Election {
    fn new(mut config: kube::Config, namespace: Option<&str>) -> kube::Result<Self> {
        // The Lease is renewed five seconds before it ends, so a renewal has to fail within those.
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(2));
        config.read_timeout = Some(Duration::from_secs(3));
        let namespace = namespace.unwrap_or(&config.default_namespace).to_owned();
        let host = std::env::var("HOSTNAME").unwrap_or("controller".to_owned());
        let identity = format!("{host}-{:x}", UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
        Ok(Self { client: config.try_into()?, namespace, identity, is_leading: Arc::default() })
    }

    async fn lease(&self) -> Result<LeaseManager, LeaseManagerError> {
        let lease = LeaseManagerBuilder::new(self.client.clone(), LEASE)
            .with_namespace(&self.namespace)
            .with_identity(&self.identity)
            .with_duration(15)
            .with_grace(5);
        lease.build().await
    }

    /// Runs the controllers whenever this copy is sure that it leads. It ends only if they cannot
    /// start for a reason that will not pass, such as a missing CRD.
    async fn run_while_leading(&self, controllers: &Controllers) -> Result<(), Error> {
        loop {
            match self.lead_once(controllers).await {
                Ok(Ok(())) => tracing::warn!("another copy has taken the Lease"),
                Ok(Err(error)) if error.is_retryable() => tracing::warn!(%error, "starting again"),
                Ok(Err(error)) => return Err(error),
                Err(error) => tracing::warn!(%error, "a Lease call failed; standing by"),
            }
            self.is_leading.store(false, Ordering::Relaxed);
            tokio::time::sleep(Duration::from_secs(2)).await;
        }
    }

    /// Waits for the Lease, and works until it is lost. The inner error is the controllers'.
    async fn lead_once(
        &self,
        controllers: &Controllers,
    ) -> Result<Result<(), Error>, LeaseManagerError> {
        let lease = self.lease().await?;
        while !lease.changed().await? {}
        tracing::info!("this copy leads");
        self.is_leading.store(true, Ordering::Relaxed);
        // Every step can be repeated, so the work may be dropped at any point. Waiting for a
        // change of the Lease is what renews it.
        tokio::select! {
            ended = controllers.run() => Ok(ended),
            lost = lease.changed() => lost.map(|_| Ok(())),
        }
    }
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
