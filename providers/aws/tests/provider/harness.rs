//! A machine and the groups on moto, under the harness's faults, late writes and two callers.

use machine_api_aws::{EfaSecurityGroup, PlacementGroup, PlacementStrategy};
use serde_json::json;
use testkit::aws::{LoadBalancers, Moto, Network, texts};
use testkit::faults::{
    Inspect, Outcome, Scenario, assert_survives_every_fault, assert_survives_late_writes,
    assert_survives_two_callers,
};
use testkit::fixtures::patched;

use crate::moto::{describe_group, host_states};
use crate::{Subject, dynamic_host, provider};

/// A machine with a volume and a host of its own, behind two load balancers.
struct WholeMachine<'a> {
    moto: &'a Moto,
    network: Network,
    balancers: LoadBalancers,
}

impl<'a> WholeMachine<'a> {
    fn new(moto: &'a Moto) -> Self {
        let network = moto.network();
        Self { moto, balancers: LoadBalancers::create(moto, &network), network }
    }

    fn subject(&self) -> Subject {
        let by_name = json!({"name": "tag:Name", "values": [self.network.cluster]});
        let spec = json!({
            "subnet": {"id": null, "filters": [by_name]},
            "blockDevices": [{"ebs": {"volumeType": "gp3", "volumeSize": 200}}],
            "loadBalancers": self.balancers.in_spec(),
        });
        Subject::new(self.moto, self.network.machine(patched(dynamic_host(), spec)))
    }
}

impl Scenario for WholeMachine<'_> {
    async fn ensure(&self) -> Outcome {
        self.subject().ensure().await.into()
    }

    async fn delete(&self) -> Outcome {
        self.subject().delete().await.into()
    }

    fn census(&self) -> Vec<(&'static str, usize)> {
        let Self { moto, network, balancers } = self;
        let tag = format!("tag:kubernetes.io/cluster/{}", network.cluster);
        let running = [(&*tag, "owned"), ("instance-state-name", "running")];
        let in_group = [("group-id", &*network.group)];
        let interfaces = moto.list("DescribeNetworkInterfaces", "networkInterfaceId", &in_group);
        let hosts = host_states(moto, network);
        let [instance_targets, address_targets] = balancers.targets(moto);
        vec![
            ("instances", moto.list("DescribeInstances", "instanceId", &running).len()),
            ("volumes", moto.list("DescribeVolumes", "volumeId", &running[..1]).len()),
            ("interfaces", interfaces.len()),
            ("hosts", hosts.iter().filter(|state| *state != "released").count()),
            ("classic members", balancers.members(moto).len()),
            ("instance targets", instance_targets.len()),
            ("address targets", address_targets.len()),
        ]
    }
}

impl Inspect for WholeMachine<'_> {
    fn flaws(&self) -> Vec<String> {
        let wrong = self.census().into_iter().filter(|(_, count)| *count != 1);
        wrong.map(|(kind, count)| format!("{count} {kind}")).collect()
    }
}

/// An EFA security group and a placement group.
struct Groups<'a> {
    moto: &'a Moto,
    name: String,
    security: EfaSecurityGroup,
    placement: PlacementGroup,
}

impl<'a> Groups<'a> {
    fn new(moto: &'a Moto) -> Self {
        let Network { cluster, vpc, .. } = moto.network();
        let name = format!("{cluster}-efa");
        let security = EfaSecurityGroup::new(&cluster, vpc, &name);
        let placement = PlacementGroup::new(&cluster, &name, PlacementStrategy::Cluster);
        Self { moto, name, security, placement }
    }
}

impl Scenario for Groups<'_> {
    async fn ensure(&self) -> Outcome {
        let aws = provider(self.moto);
        match aws.ensure_efa_security_group(&self.security).await.into() {
            Outcome::Done => aws.ensure_placement_group(&self.placement).await.into(),
            other => other,
        }
    }

    async fn delete(&self) -> Outcome {
        let aws = provider(self.moto);
        match aws.delete_placement_group(&self.placement).await.into() {
            Outcome::Done => aws.delete_efa_security_group(&self.security).await.into(),
            other => other,
        }
    }

    fn census(&self) -> Vec<(&'static str, usize)> {
        let security = texts(&describe_group(self.moto, &self.name), "groupDescription");
        vec![
            ("security groups", security.len()),
            ("placement groups", self.moto.placement_groups().len()),
        ]
    }
}

impl Inspect for Groups<'_> {
    fn flaws(&self) -> Vec<String> {
        let found = describe_group(self.moto, &self.name);
        let mut flaws = Vec::new();
        // The group's own ID, and that in each of its two rules.
        if texts(&found, "groupId").len() != 3 {
            flaws.push(format!("a rule is missing from {found}"));
        }
        for harmful in ["0.0.0.0/0", "kubernetes.io/cluster/"] {
            if found.contains(harmful) {
                flaws.push(format!("the security group has {harmful}"));
            }
        }
        flaws
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_at_any_call_leaves_a_second_resource_or_an_orphan() {
    let moto = Moto::connect();
    assert_survives_every_fault(&moto.injector, || WholeMachine::new(&moto)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_of_a_late_write_harms_a_machine() {
    let moto = Moto::connect();
    assert_survives_late_writes(&moto.injector, &WholeMachine::new(&moto)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_of_two_callers_harms_a_machine() {
    let moto = Moto::connect();
    assert_survives_two_callers(&moto.injector, &WholeMachine::new(&moto)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_at_any_call_harms_the_groups() {
    let moto = Moto::connect();
    assert_survives_every_fault(&moto.injector, || Groups::new(&moto)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_of_a_late_write_harms_the_groups() {
    let moto = Moto::connect();
    assert_survives_late_writes(&moto.injector, &Groups::new(&moto)).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn no_fault_of_two_callers_harms_the_groups() {
    let moto = Moto::connect();
    assert_survives_two_callers(&moto.injector, &Groups::new(&moto)).await;
}
