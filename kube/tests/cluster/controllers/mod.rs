//! Tests the parts that run a cluster's machines together: sets, Nodes, scopes and metrics.

mod nodes;
mod operations;
mod scopes;
mod sets;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kube::Client;
use kube::client::Body;
use machine_api_kube::{Kind, MachineSetReconciler, NodeLinker, Reconciler, Scope};
use machine_api_provider::{
    Error, Handle, MemoryProvider, Progress, Provider, Request, async_trait,
};
use machine_api_types::FeatureSet;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Context;
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::kube::{Namespace, install};

/// An in-memory cloud whose provider IDs no other test has. It panics on a Machine named `panic`.
#[derive(Default)]
struct Cloud {
    memory: MemoryProvider,
    /// How many times `ensure` has launched an instance.
    launches: AtomicUsize,
}

#[async_trait]
impl Provider<Machine> for Cloud {
    async fn ensure(&self, request: &Request<'_, Machine>) -> Result<Progress, Error> {
        assert_ne!(request.object().metadata.name.as_deref(), Some("panic"), "s3cret");
        let progress = self.memory.ensure(request).await?;
        if let Progress::Pending { .. } = progress {
            self.launches.fetch_add(1, Relaxed);
        }
        Ok(with_unique_id(progress, request.object()))
    }

    async fn observe(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        Ok(with_unique_id(self.memory.observe(handle).await?, handle.object()))
    }

    async fn delete(&self, handle: &Handle<'_, Machine>) -> Result<Progress, Error> {
        Ok(with_unique_id(self.memory.delete(handle).await?, handle.object()))
    }
}

fn with_unique_id(mut progress: Progress, machine: &Machine) -> Progress {
    if let Progress::Ready(observed) | Progress::Pending { observed: Some(observed), .. } =
        &mut progress
    {
        observed.provider_id = machine.metadata.uid.as_ref().map(|uid| format!("memory:///{uid}"));
    }
    progress
}

/// Holds what makes the three controllers for one namespace.
#[derive(Clone)]
struct Parts {
    namespace: String,
    cloud: Arc<Cloud>,
    scope: Scope<Machine>,
    context: Context,
}

impl Parts {
    fn new(namespace: &Namespace) -> Self {
        Self {
            namespace: namespace.0.clone(),
            cloud: Arc::default(),
            scope: Scope::default(),
            context: Context::default().with_cluster_id("demo"),
        }
    }

    fn machines(&self, client: &Client) -> Reconciler<Machine> {
        let cloud = self.cloud.clone();
        Reconciler::new(client.clone(), self.context.clone(), move |_| Ok(cloud.clone()))
            .with_namespace(&self.namespace)
            .with_scope(self.scope.clone())
    }

    fn sets(&self, client: &Client) -> MachineSetReconciler {
        MachineSetReconciler::new(client.clone(), self.context.clone())
            .with_namespace(&self.namespace)
            .with_scope(self.scope.clone())
    }

    async fn run_all(&self, client: &Client) {
        let linker = NodeLinker::new(client.clone(), self.context.clone())
            .with_namespace(&self.namespace)
            .with_scope(self.scope.clone());
        let machines = self.machines(client).with_drain().with_takeover();
        tokio::try_join!(machines.run(), self.sets(client).run(), linker.run()).unwrap();
    }

    fn start_all(&self) {
        let parts = self.clone();
        crate::run_in_background(async move || parts.run_all(&crate::client().await).await);
    }
}

/// Installs the CRDs, with the fields of a hand-over to Cluster API, and returns a new namespace.
fn namespace() -> Namespace {
    let crds = [Kind::MACHINE, Kind::MACHINE_SET];
    install(
        &crds
            .map(|kind| crate::crd_json(kind, FeatureSet::TechPreviewNoUpgrade).to_string())
            .concat(),
    );
    Namespace::create()
}

/// What a client of [`watched_client`] does with one request.
enum Verdict {
    Send,
    /// The request is never sent, and never answered.
    Stall,
    /// The request is sent. Then this is called, and the reply never comes.
    LoseReply(Box<dyn FnOnce() + Send>),
}

/// Returns a client that shows each request's method and URI to `judge` first.
async fn watched_client(judge: impl Fn(&str, &str) -> Verdict + Send + 'static) -> Client {
    let client = crate::client().await;
    let service = tower::service_fn(move |request: http::Request<Body>| {
        let verdict = judge(request.method().as_str(), &request.uri().to_string());
        let client = client.clone();
        async move {
            match verdict {
                Verdict::Send => return client.send(request).await,
                Verdict::Stall => {}
                Verdict::LoseReply(then) => {
                    client.send(request).await?;
                    then();
                }
            }
            std::future::pending().await
        }
    });
    Client::new(service, "default")
}

/// Returns a Machine on a platform that needs no Secret.
fn machine(name: &str, changes: Value) -> Value {
    let machine = json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {"name": name},
        "spec": {"providerSpec": {"value": {"kind": "RackConfig", "site": "oslo"}}},
    });
    patched(machine, changes)
}

/// Returns a set whose Machines have the label `pool=NAME`.
fn set(name: &str, replicas: i32, changes: Value) -> Value {
    let labels = json!({"pool": name});
    let template = json!({"metadata": {"labels": labels}, "spec": machine("", json!({}))["spec"]});
    let set = json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "MachineSet",
        "metadata": {"name": name},
        "spec": {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template},
    });
    patched(set, changes)
}

/// Returns kubectl's words for the Machine `name`.
fn the_machine(name: &str) -> String {
    format!("machine.machine.openshift.io {name}")
}

fn the_set(name: &str) -> String {
    format!("machineset.machine.openshift.io {name}")
}
