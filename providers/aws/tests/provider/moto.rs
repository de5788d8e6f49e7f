//! What moto can show: real lookups, rules, load balancers and hosts.

use machine_api_aws::EfaSecurityGroup;
use machine_api_provider::{Error, Progress};
use serde_json::json;
use testkit::aws::{Moto, Network, texts, writes};
use testkit::faults::{Outcome, Scenario, assert_survives_every_fault};

use crate::{Subject, assert_says, said};

#[tokio::test]
#[ignore = "needs labs/moto-lab"]
async fn an_efa_machine_launches_only_once_its_group_has_been_asked_for() {
    let moto = Moto::connect();
    let network = moto.network();
    let efa = |changes| {
        Subject::new(&moto, network.machine(changes))
            .patch(json!({"spec": {"providerSpec": {"value": {"networkInterfaceType": "EFA"}}}}))
    };
    assert_says(efa(json!({"instanceType": "m5.large"})).ensure().await, &["m5.large has no EFA"]);
    assert_says(
        efa(json!({"instanceType": "c5n.huge"})).ensure().await,
        &["instanceType", "InvalidInstanceType"],
    );
    assert_says(
        efa(json!({})).ensure().await,
        &[&network.group, "lacks the inbound and the outbound rule"],
    );
    assert_eq!(writes(&moto.take_calls()), [""; 0]);

    let name = format!("{}-efa", network.cluster);
    let group = EfaSecurityGroup::new(&network.cluster, &network.vpc, &name);
    let mut subject =
        efa(json!({"securityGroups": [{"filters": [{"name": "tag:Name", "values": [name]}]}]}));
    assert_says(subject.aws.ensure_efa_security_group(&group).await, &["ready"]);
    moto.take_calls();
    assert_says(subject.aws.ensure_efa_security_group(&group).await, &["ready"]);
    assert_eq!(writes(&moto.take_calls()), [""; 0]);

    assert_says(subject.ensure().await, &["pending"]);
    assert_says(subject.ensure().await, &["ready"]);
    assert_says(subject.delete().await, &["pending"]);
    assert_eq!(said(subject.delete().await), "absent");
    assert_eq!(said(subject.aws.delete_efa_security_group(&group).await), "absent");
    assert_eq!(moto.list("DescribeSecurityGroups", "groupId", &[("group-name", &name)]), [""; 0]);
}

#[tokio::test]
#[ignore = "needs labs/moto-lab"]
async fn an_instance_joins_its_load_balancers_and_leaves_them() {
    let moto = Moto::connect();
    let network = moto.network();
    let name = &*network.cluster;
    let listener = ["Protocol", "LoadBalancerPort", "InstancePort"]
        .map(|key| format!("Listeners.member.1.{key}"));
    let subnet = ("Subnets.member.1", &*network.subnet);
    moto.elb(
        "CreateLoadBalancer",
        &[
            ("LoadBalancerName", name),
            subnet,
            (&listener[0], "TCP"),
            (&listener[1], "80"),
            (&listener[2], "80"),
        ],
    );
    let created = moto.elbv2("CreateLoadBalancer", &[("Name", name), ("Type", "network"), subnet]);
    let balancer = &texts(&created, "LoadBalancerArn")[0];
    let target_groups = [("instance", "80"), ("ip", "443")].map(|(target_type, port)| {
        let tcp = [("Protocol", "TCP"), ("Port", port)];
        let group = [
            ("Name", &*format!("{name}-{port}")),
            ("VpcId", &network.vpc),
            ("TargetType", target_type),
            tcp[0],
            tcp[1],
        ];
        let arn = texts(&moto.elbv2("CreateTargetGroup", &group), "TargetGroupArn").remove(0);
        let action = [
            ("DefaultActions.member.1.Type", "forward"),
            ("DefaultActions.member.1.TargetGroupArn", &*arn),
        ];
        moto.elbv2(
            "CreateListener",
            &[("LoadBalancerArn", balancer), tcp[0], tcp[1], action[0], action[1]],
        );
        arn
    });
    let members = || {
        let classic = texts(
            &moto.elb("DescribeLoadBalancers", &[("LoadBalancerNames.member.1", name)]),
            "InstanceId",
        );
        let health = |arn: &String| {
            texts(&moto.elbv2("DescribeTargetHealth", &[("TargetGroupArn", arn)]), "Id")
        };
        [classic, health(&target_groups[0]), health(&target_groups[1])].concat()
    };

    let balancers = json!([{"name": name, "type": "classic"}, {"name": name, "type": "network"}]);
    let mut subject = Subject::new(&moto, network.machine(json!({"loadBalancers": balancers})));
    subject.ensure().await.unwrap();
    let running = subject.ensure().await.unwrap().observed().unwrap().clone();
    assert_eq!(
        members(),
        [&*running.id, &running.id, running.addresses[0].address.as_ref().unwrap()]
    );
    moto.take_calls();
    subject.ensure().await.unwrap();
    assert_eq!(writes(&moto.take_calls()), [""; 0]);

    subject.delete().await.unwrap();
    assert_eq!(members(), [""; 0]);
    assert_eq!(said(subject.delete().await), "absent");
}

#[tokio::test]
#[ignore = "needs labs/moto-lab"]
async fn a_host_is_allocated_with_its_machine_and_released_with_it() {
    let moto = Moto::connect();
    let network = moto.network();
    let host =
        json!({"affinity": "DedicatedHost", "dedicatedHost": {"allocationStrategy": "Dynamic"}});
    let mut subject = Subject::new(
        &moto,
        network.machine(json!({"placement": {"tenancy": "host", "host": host}})),
    );
    let cluster_tag = format!("kubernetes.io/cluster/{}", network.cluster);
    let hosts = || moto.list("DescribeHosts", "state", &[("tag-key", &cluster_tag)]);
    subject.ensure().await.unwrap();
    assert_says(subject.ensure().await, &["ready"]);
    assert_eq!(hosts(), ["available"]);
    subject.delete().await.unwrap();
    assert_eq!(said(subject.delete().await), "absent");
    assert_eq!(hosts(), ["released"]);
}

struct Launch<'a>(&'a Moto, Network);

impl Launch<'_> {
    fn subject(&self) -> Subject {
        let spec = json!({
            "subnet": {"id": null, "filters": [{"name": "tag:Name", "values": [self.1.cluster]}]},
            "blockDevices": [{"ebs": {"volumeType": "gp3", "volumeSize": 200}}],
        });
        Subject::new(self.0, self.1.machine(spec))
    }
}

fn outcome(result: Result<Progress, Error>) -> Outcome {
    match result {
        Ok(Progress::Ready(_) | Progress::Absent) => Outcome::Done,
        Ok(_) => Outcome::Pending,
        Err(error) => {
            Outcome::Failed { is_retryable: error.is_retryable(), why: error.to_string() }
        }
    }
}

impl Scenario for Launch<'_> {
    async fn ensure(&self) -> Outcome {
        outcome(self.subject().ensure().await)
    }

    async fn delete(&self) -> Outcome {
        outcome(self.subject().delete().await)
    }

    fn census(&self) -> Vec<(&'static str, usize)> {
        let Self(moto, network) = self;
        let tag = format!("tag:kubernetes.io/cluster/{}", network.cluster);
        let running = [(&*tag, "owned"), ("instance-state-name", "running")];
        let in_subnet = [("subnet-id", &*network.subnet)];
        vec![
            ("instances", moto.list("DescribeInstances", "instanceId", &running).len()),
            ("volumes", moto.list("DescribeVolumes", "volumeId", &running[..1]).len()),
            (
                "interfaces",
                moto.list("DescribeNetworkInterfaces", "networkInterfaceId", &in_subnet).len(),
            ),
        ]
    }
}

#[tokio::test]
#[ignore = "needs labs/moto-lab"]
async fn no_fault_at_any_call_leaves_a_second_resource_or_an_orphan() {
    let moto = Moto::connect();
    assert_survives_every_fault(&moto.injector, || Launch(&moto, moto.network())).await;
}
