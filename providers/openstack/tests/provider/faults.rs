//! The shared fault harness, on the lab.

use machine_api_provider::{Error, Progress};
use serde_json::json;
use testkit::faults::{Outcome, Scenario, assert_survives_every_fault};
use testkit::openstack::{Lab, machine};

use crate::{group, provider, server};

/// A group, and in it a server with a volume, and a tagged port with its trunk.
struct Cluster {
    lab: Lab,
    clouds_yaml: String,
}

impl Cluster {
    async fn step(&self, is_up: bool) -> Result<Progress, Error> {
        let (provider, cluster) = (&provider(&self.clouds_yaml), &self.lab.cluster);
        let spec = json!({"serverGroupRef": {"name": cluster}, "trunk": true, "tags": ["a"], "rootVolume": {"sizeGiB": 1}});
        let mut member = server(provider, machine(cluster, &self.lab.name("0"), spec));
        let mut group = group(provider, cluster, cluster, "anti-affinity");
        if is_up {
            group.ensure().await?;
            return member.ensure().await;
        }
        match member.delete().await? {
            Progress::Absent => group.delete().await,
            pending => Ok(pending),
        }
    }
}

impl Scenario for Cluster {
    async fn ensure(&self) -> Outcome {
        Outcome::from(self.step(true).await)
    }

    async fn delete(&self) -> Outcome {
        Outcome::from(self.step(false).await)
    }

    fn census(&self) -> Vec<(&'static str, usize)> {
        self.lab.member.census(&self.lab.cluster)
    }
}

#[tokio::test]
#[ignore = "needs labs/openstack-lab"]
async fn no_fault_at_any_call_leaves_a_second_resource_or_an_orphan() {
    let proxy = Lab::connect().proxy(|_, _| {});
    let scenario = || {
        let lab = Lab::connect();
        Cluster { clouds_yaml: proxy.clouds_yaml(&lab.member), lab }
    };
    assert_survives_every_fault(&proxy.injector, scenario).await;
}
