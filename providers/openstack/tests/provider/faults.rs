//! The shared fault harness, on the lab.

use std::time::Duration;

use machine_api_provider::{Error, Progress};
use serde_json::json;
use testkit::faults::{
    Inspect, Outcome, Scenario, assert_survives_every_fault, assert_survives_late_writes,
    assert_survives_two_callers,
};
use testkit::openstack::{Lab, Proxy, machine};

use crate::{group, provider, server};

/// A group, and in it a server with a volume, and a tagged port with its trunk.
struct Cluster {
    lab: Lab,
    clouds_yaml: String,
    /// Nova refuses a second server with the same volume, so duplicates arise only without one.
    has_volume: bool,
    create_timeout: Duration,
}

impl Cluster {
    fn behind(proxy: &Proxy) -> Self {
        let lab = Lab::connect();
        let clouds_yaml = proxy.clouds_yaml(&lab.member);
        Self { lab, clouds_yaml, has_volume: true, create_timeout: Duration::from_secs(8) }
    }

    async fn step(&self, is_up: bool) -> Result<Progress, Error> {
        let provider = &provider(&self.clouds_yaml).with_create_timeout(self.create_timeout);
        let cluster = &self.lab.cluster;
        let mut spec = json!({"serverGroupRef": {"name": cluster}, "trunk": true, "tags": ["a"]});
        if self.has_volume {
            spec["rootVolume"] = json!({"sizeGiB": 1});
        }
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
        let mut census = self.lab.member.census(&self.lab.cluster);
        census.retain(|(kind, _)| self.has_volume || *kind != "volumes");
        census
    }
}

impl Inspect for Cluster {
    fn flaws(&self) -> Vec<String> {
        let all = |kind| self.lab.member.named(kind, &self.lab.cluster);
        let [server] = &all("servers")[..] else { return vec!["not one server".into()] };
        let (ports, tags) = (all("ports"), json!(["a"]));
        let Some(port) = ports.iter().find(|port| port["device_id"] == server["id"]) else {
            return vec!["no port".into()];
        };
        let has_trunk =
            all("trunks").iter().any(|one| one["port_id"] == port["id"] && one["tags"] == tags);
        let has_volume =
            all("volumes").iter().any(|one| one["attachments"][0]["server_id"] == server["id"]);
        let has_group =
            all("server_groups").iter().any(|one| one["members"] == json!([server["id"]]));
        let checks = [
            (server["status"] == "ACTIVE", "not ACTIVE"),
            (server["addresses"] != json!({}), "no address"),
            (port["tags"] == tags, "no tags"),
            (has_trunk, "no tagged trunk"),
            (has_volume == self.has_volume, "no volume"),
            (has_group, "no group"),
        ];
        checks.iter().filter(|(holds, _)| !holds).map(|(_, flaw)| (*flaw).to_owned()).collect()
    }
}

fn proxy() -> Proxy {
    Lab::connect().proxy(|_, _| {})
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn no_fault_at_any_call_leaves_a_second_resource_or_an_orphan() {
    let proxy = proxy();
    assert_survives_every_fault(&proxy.injector, || Cluster::behind(&proxy)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn no_fault_of_a_late_write_leaves_a_second_resource() {
    let proxy = proxy();
    assert_survives_late_writes(&proxy.injector, &Cluster::behind(&proxy)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn no_fault_of_a_write_later_than_the_timeout_leaves_duplicates() {
    let proxy = proxy();
    let cluster =
        Cluster { has_volume: false, create_timeout: Duration::ZERO, ..Cluster::behind(&proxy) };
    assert_survives_late_writes(&proxy.injector, &cluster).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn no_fault_of_two_callers_leaves_a_second_resource() {
    let proxy = proxy();
    assert_survives_two_callers(&proxy.injector, &Cluster::behind(&proxy)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn no_fault_of_two_callers_leaves_duplicates_on_one_port() {
    let proxy = proxy();
    let cluster =
        Cluster { has_volume: false, create_timeout: Duration::ZERO, ..Cluster::behind(&proxy) };
    assert_survives_two_callers(&proxy.injector, &cluster).await;
}
