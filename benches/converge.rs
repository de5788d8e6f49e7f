//! MachineSets scaling up on the in-memory provider, through a real API server. It needs Linux and
//! `kube-lab`. Each count runs in a process of its own, so that its peak memory is its own.

use std::error::Error;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use kube::Client;
use machine_api::kube::{Kind, MachineSetReconciler, Reconciler, WebhookAddress, crd};
use machine_api::prelude::*;
use machine_api::provider::{self, async_trait};
use serde_json::json;
use testkit::fixtures::{machine, machine_set, patched};
use testkit::kube::{Namespace, aws_secrets, install, must};

const SETS: usize = 100;
const RESYNC: Duration = Duration::from_secs(60);

/// Counts the machines that become ready, and the later looks at them.
#[derive(Default)]
struct Counting {
    cloud: MemoryProvider,
    first_ready: AtomicUsize,
    steady: AtomicUsize,
}

#[async_trait]
impl Provider<Machine> for Counting {
    async fn ensure(&self, request: &Request<'_, Machine>) -> Result<Progress, provider::Error> {
        let progress = self.cloud.ensure(request).await?;
        let phase = request.object().status.as_ref().and_then(|status| status.phase.as_ref());
        if let Progress::Ready(_) = progress {
            let is_steady = phase.is_some_and(|phase| phase.as_str() == "Provisioned");
            let counter = if is_steady { &self.steady } else { &self.first_ready };
            counter.fetch_add(1, Relaxed);
        }
        Ok(progress)
    }

    async fn observe(&self, handle: &Handle<'_, Machine>) -> Result<Progress, provider::Error> {
        self.cloud.observe(handle).await
    }

    async fn delete(&self, handle: &Handle<'_, Machine>) -> Result<Progress, provider::Error> {
        self.cloud.delete(handle).await
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    if let Ok(count) = std::env::var("BENCH_MACHINES") {
        return measure(count.parse()?).await;
    }
    for count in ["1000", "10000"] {
        if !Command::new(std::env::current_exe()?).env("BENCH_MACHINES", count).status()?.success()
        {
            return Err("a run failed".into());
        }
    }
    Ok(())
}

async fn measure(count: usize) -> Result<(), Box<dyn Error>> {
    for kind in [Kind::MACHINE, Kind::MACHINE_SET] {
        install(&json!(crd(kind, &Default::default(), &WebhookAddress::default())).to_string());
    }
    let (namespace, client) = (Namespace::create(), Client::try_default().await?);
    namespace.apply(&aws_secrets("{}"));
    let mut sets = Vec::new();
    for number in 0..SETS {
        let name = format!("set-{number}");
        let labels = json!({"pool": name});
        let spec = json!({
            "replicas": count / SETS,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}},
        });
        let changes = json!({"metadata": {"name": name}, "spec": spec});
        sets.push(patched(machine_set(&machine(json!({}))), changes));
    }
    namespace.apply(&sets);

    let cloud = Arc::new(Counting::default());
    let shared = cloud.clone();
    let context = Context::default().with_cluster_id("bench");
    let sets = MachineSetReconciler::new(client.clone(), context.clone());
    let machines = Reconciler::new(client, context, move |_| Ok(shared.clone())).with_drain();
    let (start, at_start) = (Instant::now(), Writes::so_far());
    tokio::spawn(sets.with_namespace(&namespace.0).run());
    tokio::spawn(machines.with_namespace(&namespace.0).with_resync(RESYNC).run());
    while cloud.first_ready.load(Relaxed) < count {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    let time = start.elapsed();

    tokio::time::sleep(Duration::from_secs(10)).await;
    let (converged, looks) = (Writes::so_far(), cloud.steady.load(Relaxed));
    while cloud.steady.load(Relaxed) < looks + count {
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    let steady = Writes::so_far();
    let phases = namespace.must("get machines.machine.openshift.io --no-headers");
    let events =
        namespace.must("get events --no-headers --field-selector involvedObject.kind=Machine");
    println!(
        "{count} machines, {} provisioned: {time:.1?}, a peak of {} MB, \
         {} writes by the machine reconciler, {} in all, and {} in the next {count} passes",
        phases.matches("Provisioned").count(),
        testkit::memory::peak_megabytes(),
        converged.machine_patches - at_start.machine_patches + events.lines().count() as u64,
        converged.all - at_start.all,
        steady.all - converged.all,
    );
    Ok(())
}

/// Holds the writes that the API server has counted, those that it refused included.
struct Writes {
    /// The writes of Machines, MachineSets and events.
    all: u64,
    /// The writes of Machines, other than their creation.
    machine_patches: u64,
}

impl Writes {
    fn so_far() -> Self {
        let mut writes = Self { all: 0, machine_patches: 0 };
        for line in must("get --raw /metrics", "").lines() {
            let Some(labels) = line.strip_prefix("apiserver_request_total{") else { continue };
            let has = |label: &str, value: &str| labels.contains(&format!("{label}=\"{value}\""));
            let is_ours =
                ["machines", "machinesets", "events"].iter().any(|it| has("resource", it));
            let is_read = has("verb", "GET") || has("verb", "LIST") || has("verb", "WATCH");
            if is_ours
                && !is_read
                && let Some((_, count)) = line.rsplit_once(' ')
                && let Ok(count) = count.parse::<f64>()
            {
                writes.all += count as u64;
                if has("resource", "machines") && !has("verb", "POST") {
                    writes.machine_patches += count as u64;
                }
            }
        }
        writes
    }
}
