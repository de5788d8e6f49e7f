//! Machines converging on the in-memory provider, through a real API server. It needs Linux and
//! `kube-lab`. Each count runs in a process of its own, so that its peak memory is its own.

use std::error::Error;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt, stream};
use kube::{Api, Client};
use machine_api::kube::{Kind, Reconciler, WebhookAddress, crd};
use machine_api::prelude::*;
use machine_api::provider::{self, async_trait};
use serde_json::json;
use testkit::kube::{Namespace, aws_secrets, install, must};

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
    install(
        &json!(crd(Kind::MACHINE, &Default::default(), &WebhookAddress::default())).to_string(),
    );
    let (namespace, client) = (Namespace::create(), Client::try_default().await?);
    namespace.apply(&aws_secrets("{}"));
    let api = Api::<Machine>::namespaced(client.clone(), &namespace.0);
    let create = async |number| {
        let mut machine: Machine = serde_json::from_value(testkit::fixtures::machine(json!({})))?;
        (machine.metadata.name, machine.metadata.namespace) = (Some(format!("m-{number}")), None);
        Ok::<_, Box<dyn Error>>(api.create(&Default::default(), &machine).await.map(drop)?)
    };
    stream::iter(0..count).map(create).buffer_unordered(16).try_collect::<()>().await?;

    let cloud = Arc::new(Counting::default());
    let shared = cloud.clone();
    let reconciler = Reconciler::new(client, Context::default(), move |_| Ok(shared.clone()));
    let (start, at_start) = (Instant::now(), writes());
    tokio::spawn(reconciler.with_namespace(&namespace.0).with_resync(RESYNC).run());
    while cloud.first_ready.load(Relaxed) < count {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    let time = start.elapsed();

    tokio::time::sleep(Duration::from_secs(10)).await;
    let (converged, looks) = (writes(), cloud.steady.load(Relaxed));
    while cloud.steady.load(Relaxed) < looks + count {
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    let phases = namespace.must("get machines --no-headers");
    println!(
        "{count} machines, {} provisioned: {time:.1?}, a peak of {} MB, \
         {} writes, and {} in the next {count} passes",
        phases.matches("Provisioned").count(),
        testkit::memory::peak_megabytes(),
        converged - at_start,
        writes() - converged,
    );
    Ok(())
}

/// Returns how many writes of machines and events the API server has counted.
fn writes() -> u64 {
    let mut total = 0.0;
    for line in must("get --raw /metrics", "").lines() {
        let Some(labels) = line.strip_prefix("apiserver_request_total{") else { continue };
        let has = |label: &str, value: &str| labels.contains(&format!("{label}=\"{value}\""));
        let is_ours = has("resource", "machines") || has("resource", "events");
        let is_read = has("verb", "GET") || has("verb", "LIST") || has("verb", "WATCH");
        if is_ours
            && !is_read
            && let Some((_, count)) = line.rsplit_once(' ')
            && let Ok(count) = count.parse::<f64>()
        {
            total += count;
        }
    }
    total as u64
}
