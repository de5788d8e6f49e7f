//! The shared fault harness, on a whole cluster: its infrastructure, its image and a master.

use std::collections::BTreeMap;
use std::time::Duration;

use machine_api_ibmcloud::{IbmCloudProvider, ImageFile};
use machine_api_provider::{Error, Observed, Progress};
use machine_api_types::install::InstallConfig;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Valid;
use serde_json::{Value, json};
use testkit::faults::{
    Inspect, Outcome, Scenario, assert_survives_every_fault, assert_survives_late_writes,
    assert_survives_two_callers,
};
use testkit::fixtures::patched;
use testkit::http::{Call, forward};
use testkit::ibmcloud::{self, Fake, Item, cluster_id, existing_network};

use crate::*;

/// It keeps its provider, which remembers nothing but a token.
#[derive(Clone)]
pub(crate) struct Cluster<'a> {
    provider: IbmCloudProvider,
    config: Valid<InstallConfig>,
    id: &'a str,
    image: &'a ImageFile,
    master: Machine,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(fake: &Fake, changes: &Value, id: &'a str, image: &'a ImageFile) -> Self {
        let master = match changes.pointer("/platform/ibmcloud/vpcName") {
            Some(_) => as_master(ibmcloud::machine(
                id,
                "master-0",
                json!({"image": format!("{id}-rhcos")}),
            )),
            None => master_json(id),
        };
        let (provider, config) = (provider(fake).with_pointer_ignition(), config(changes.clone()));
        Self { provider, config, id, image, master: serde_json::from_value(master).unwrap() }
    }

    pub(crate) async fn up(&self) -> Result<Progress, Error> {
        let mut progress = self.provider.ensure_cluster(&self.config, self.id).await?;
        if let Progress::Ready(_) = progress {
            progress = self.provider.ensure_image(&self.config, self.id, self.image).await?;
        }
        if let Progress::Ready(_) = progress {
            progress = ensure(&self.provider, &self.master, &ignition(70_000)).await?;
        }
        Ok(progress)
    }

    pub(crate) fn record(&mut self, observed: Observed) {
        Progress::Ready(observed).record(&mut self.master);
    }

    pub(crate) async fn down(&self) -> Result<Progress, Error> {
        match delete(&self.provider, &self.master).await? {
            Progress::Absent => self.provider.delete_cluster(&self.config, self.id).await,
            pending => Ok(pending),
        }
    }
}

#[derive(Clone)]
struct Run<'a> {
    cluster: Cluster<'a>,
    fake: &'a Fake,
    before: &'a [Item],
    /// What a run without faults makes.
    expected: &'a [&'static str],
}

/// Each new resource, with a number to tell apart those that have no name of their own.
fn made(fake: &Fake, before: &[Item]) -> Vec<String> {
    let mut items = fake.items();
    let mut new = items.split_off(before.len());
    assert_eq!(items, before);
    // IBM Cloud keeps a deleted spare of the storage on its books until the cluster goes.
    let is_deleted = |item: &Item| {
        item.collection == "reclamations" || item.json["state"] == "pending_reclamation"
    };
    if new.iter().any(|item| item.collection == "resource_instances" && !is_deleted(item)) {
        new.retain(|item| !is_deleted(item));
    }
    let mut counts = BTreeMap::<String, usize>::new();
    let mut labels = Vec::new();
    for item in &new {
        // A rule's name may have a subnet's addresses, which differ from run to run.
        let name = if item.collection == "rules" { "" } else { item.name() };
        let kind = format!("{} {name}", item.collection);
        let count = counts.entry(kind.clone()).or_default();
        labels.push(format!("{kind} {count}"));
        *count += 1;
    }
    labels
}

impl Scenario for Run<'_> {
    const PAUSE: Duration = Duration::ZERO;

    async fn ensure(&self) -> Outcome {
        self.cluster.up().await.into()
    }

    async fn delete(&self) -> Outcome {
        self.cluster.down().await.into()
    }

    fn census(&self) -> Vec<(&'static str, usize)> {
        self.fake.take_calls();
        self.fake.take_exchanges();
        let made = made(self.fake, self.before);
        assert!(made.iter().all(|label| self.expected.contains(&&**label)), "{made:#?}");
        self.expected
            .iter()
            .map(|label| (*label, made.iter().filter(|one| one == label).count()))
            .collect()
    }
}

impl Inspect for Run<'_> {
    fn flaws(&self) -> Vec<String> {
        let (fake, id) = (self.fake, self.cluster.id);
        let lacking = self.census().into_iter().filter(|(_, count)| *count == 0);
        let mut flaws: Vec<_> = lacking.map(|(label, _)| format!("no {label}")).collect();

        let instance = fake.item("instances", self.cluster.master.metadata.name.as_ref().unwrap());
        let address = &instance.json["primary_network_interface"]["primary_ip"]["address"];
        if instance.json["status"] != "running" {
            flaws.push("the instance does not run".into());
        }
        for member in fake.items().iter().filter(|item| item.collection == "members") {
            if member.json["target"]["address"] != *address {
                flaws.push(format!("a pool has {}", member.json));
            }
        }
        let image = fake.item("images", &format!("{id}-rhcos"));
        if image.json["file"]["checksums"]["sha256"] != self.cluster.image.sha256() {
            flaws.push("the image is not the file".into());
        }
        let list_uploads = Call {
            method: "GET".into(),
            target: format!("/{id}-vsi-image?uploads"),
            headers: [("authorization".into(), "Bearer fake".into())].into(),
            ..Call::default()
        };
        let (status, _, uploads) = forward(&testkit::lab("MOTO_LAB_ENDPOINT"), &list_uploads);
        if status != 200 || uploads.contains("<UploadId>") {
            flaws.push(format!("an upload is unfinished: {uploads}"));
        }
        flaws
    }
}

/// Learns what a cluster has from a run without faults, and then hands it to `harness`.
async fn with_run(changes: Value, harness: impl AsyncFn(&Run<'_>)) {
    let (fake, id, (_file, image)) = (Fake::with_moto(), cluster_id(), image_file(1000));
    let (cluster, before) = (Cluster::new(&fake, &changes, &id, &image), fake.items());
    ready(async || cluster.up().await).await;
    let expected: Vec<_> = made(&fake, &before).into_iter().map(|label| &*label.leak()).collect();
    gone(async || cluster.down().await).await;
    harness(&Run { cluster, fake: &fake, before: &before, expected: &expected }).await;
}

async fn every_fault(run: &Run<'_>) {
    let with_new_provider = || {
        let mut run = run.clone();
        run.cluster.provider = provider(run.fake).with_pointer_ignition();
        run
    };
    assert_survives_every_fault(&run.fake.injector, with_new_provider).await;
}

fn private_in_new_vpc() -> Value {
    internal(with_host())
}

fn public_in_existing_vpc() -> Value {
    let one_zone = json!({
        "controlPlaneSubnets": ["masters-1"],
        "computeSubnets": ["workers-1"],
        "defaultMachinePlatform": {"zones": ["eu-de-1"]},
    });
    patched(existing_network(), json!({"platform": {"ibmcloud": one_zone}}))
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_in_a_new_vpc_leaves_a_second_resource_or_an_orphan() {
    with_run(private_in_new_vpc(), every_fault).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_in_an_existing_vpc_leaves_a_second_resource_or_an_orphan() {
    with_run(public_in_existing_vpc(), every_fault).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_of_a_late_write_leaves_a_second_resource_or_a_broken_one() {
    for changes in [private_in_new_vpc(), public_in_existing_vpc()] {
        with_run(changes, async |run| assert_survives_late_writes(&run.fake.injector, run).await)
            .await;
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_of_two_callers_leaves_a_second_resource_or_a_broken_one() {
    for changes in [private_in_new_vpc(), public_in_existing_vpc()] {
        with_run(changes, async |run| assert_survives_two_callers(&run.fake.injector, run).await)
            .await;
    }
}
