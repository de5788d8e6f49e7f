//! Runs every part of a machine controller, on a cloud that exists only in memory.
//!
//! ```sh
//! mapictl crd machines machinesets | kubectl apply --server-side -f -
//! cargo run --features memory-controller --example memory_controller -- [NAMESPACE]
//! kubectl apply -f examples/manifests/memory-machineset.yaml
//! kubectl scale machineset.machine.openshift.io demo --replicas 3
//! ```
//!
//! It is for a test cluster. Its instances end with the process, so after a restart their Machines
//! fail. Nothing registers their Nodes; `docs/controllers.md` shows how to do that by hand.

mod metrics_server;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use kube::Client;
use machine_api::kube::{MachineSetReconciler, Metrics, NodeLinker, Reconciler, Scope};
use machine_api::prelude::*;
use machine_api::types::FieldPath;
use machine_api::validation::Finding;
use tokio::net::TcpListener;

/// Runs MachineSets, Machines and Nodes on an in-memory cloud.
#[derive(Parser)]
struct Args {
    /// The namespace to watch. The default is that of the kubeconfig.
    namespace: Option<String>,
    /// Where to serve /metrics and /readyz. Port 0 picks a free one.
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    metrics_address: SocketAddr,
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
    let client = Client::try_default().await?;
    refuse_openshift(&client).await?;
    let namespace = args.namespace.unwrap_or(client.default_namespace().to_owned());

    let context = Context::default().with_cluster_id("memory").with_rule(refuse_control_plane);
    let scope = Scope::default().with_filter(has_no_real_instance);
    let metrics = Metrics::new();
    let cloud = Arc::new(MemoryProvider::new());

    let for_sets = cloud.clone();
    let sets = MachineSetReconciler::new(client.clone(), context.clone())
        .with_namespace(&namespace)
        .with_scope(scope.clone())
        .with_metrics(&metrics)
        .with_scale_from_zero(move |_credentials| Ok(for_sets.clone()));
    let nodes = NodeLinker::new(client.clone(), context.clone())
        .with_namespace(&namespace)
        .with_scope(scope.clone())
        .with_metrics(&metrics);
    let machines = Reconciler::new(client, context, move |_credentials| Ok(cloud.clone()))
        .with_namespace(&namespace)
        .with_scope(scope)
        .with_metrics(&metrics)
        .with_secret_watch()
        .with_takeover()
        .with_drain();

    let listener = TcpListener::bind(args.metrics_address).await?;
    tokio::spawn(metrics_server::serve(listener, metrics.clone(), move || metrics.is_ready()));
    tracing::info!("watching the namespace {namespace}");
    tokio::try_join!(sets.run(), nodes.run(), machines.run())?;
    Ok(())
}

/// This is a rule of our own, which keeps a Machine from being launched.
fn refuse_control_plane(machine: &Machine) -> Vec<Finding> {
    if machine.role() != Some("master") {
        return Vec::new();
    }
    let field = FieldPath::from_iter(["metadata", "labels"]);
    let message = "gives the role `master`, which this cloud cannot run; use `worker`";
    vec![Finding::error("example.com/no-control-plane", field, message)]
}

/// Says "not mine" of a Machine that has an instance in another cloud.
fn has_no_real_instance(machine: &Machine) -> bool {
    let provider_id = machine.spec.as_ref().and_then(|spec| spec.provider_id.as_deref());
    provider_id.is_none_or(|id| id.is_empty() || id.starts_with("memory:"))
}

/// On OpenShift this program would take new Machines from the controller that can launch them.
async fn refuse_openshift(client: &Client) -> Result<(), Box<dyn std::error::Error>> {
    let served = client.list_api_groups().await?;
    if served.groups.iter().any(|group| group.name == "security.openshift.io") {
        return Err("this is an OpenShift cluster; point KUBECONFIG to a test cluster".into());
    }
    Ok(())
}
