//! The shared fault harness, on a whole cluster: its infrastructure, its image and a master.

use std::time::Duration;

use machine_api_ibmcloud::{IbmCloudProvider, ImageFile};
use machine_api_provider::{Error, Observed, Progress};
use machine_api_types::install::InstallConfig;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Valid;
use serde_json::{Value, json};
use testkit::faults::{Outcome, Scenario, assert_survives_every_fault};
use testkit::fixtures::patched;
use testkit::ibmcloud::{self, Fake, Item, cluster_id, existing_network};

use crate::*;

/// It keeps its provider, which remembers nothing but a token.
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
    let new = items.split_off(before.len());
    assert_eq!(items, before);
    let is_twin = |one: &Item, other: &Item| {
        (&one.collection, one.name()) == (&other.collection, other.name())
    };
    let label = |(index, item): (usize, &Item)| {
        format!(
            "{} {} {}",
            item.collection,
            item.name(),
            new[..index].iter().filter(|other| is_twin(item, other)).count()
        )
    };
    new.iter().enumerate().map(label).collect()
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

async fn assert_survives(changes: Value) {
    let (fake, id, (_file, image)) = (Fake::with_moto(), cluster_id(), image_file(1000));
    let (cluster, before) = (Cluster::new(&fake, &changes, &id, &image), fake.items());
    ready(async || cluster.up().await).await;
    let expected: Vec<_> = made(&fake, &before).into_iter().map(|label| &*label.leak()).collect();
    gone(async || cluster.down().await).await;
    let run = || Run {
        cluster: Cluster::new(&fake, &changes, &id, &image),
        fake: &fake,
        before: &before,
        expected: &expected,
    };
    assert_survives_every_fault(&fake.injector, run).await;
}

#[tokio::test]
#[ignore = "needs labs/moto-lab"]
async fn no_fault_in_a_new_vpc_leaves_a_second_resource_or_an_orphan() {
    assert_survives(internal(with_host())).await;
}

#[tokio::test]
#[ignore = "needs labs/moto-lab"]
async fn no_fault_in_an_existing_vpc_leaves_a_second_resource_or_an_orphan() {
    let one_zone = json!({"controlPlaneSubnets": ["masters-1"], "computeSubnets": ["workers-1"], "defaultMachinePlatform": {"zones": ["eu-de-1"]}});
    assert_survives(patched(existing_network(), json!({"platform": {"ibmcloud": one_zone}}))).await;
}
