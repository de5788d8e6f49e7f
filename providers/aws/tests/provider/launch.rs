//! What is looked up, and what is sent.

use machine_api_provider::{Provider, Request};
use machine_api_types::config::v1::IpFamily;
use machine_api_validation::{ClusterFacts, Context, validate};
use serde_json::json;
use testkit::aws::replies::{
    continued, ec2, elb_error, groups, instance, listing, open_group, subnets,
};
use testkit::aws::{Script, assert_sent_as_planned, sent, writes};
use testkit::fixtures::{full_machine, machine, patched};

use crate::{Subject, assert_says, said, warnings};

#[tokio::test]
async fn the_bytes_sent_are_the_plan() {
    let full = patched(full_machine(), json!({"spec": {"providerID": null}, "status": null}));
    let spot = machine(json!({"spotMarketOptions": {"maxPrice": "0.5"}, "publicIp": true,
        "placement": {"availabilityZone": null}}));
    for input in [full, spot] {
        let aws = Script::start();
        aws.on("DescribeInstances", [listing(&[]), listing(&[instance("i-0a", "running", "")])]);
        let mut subject = Subject::new(&aws, input);
        let mut facts = ClusterFacts::default();
        facts.ip_family = Some(IpFamily::DualStackIpv6Primary);
        facts.resource_tags.insert("cost-centre".to_owned(), "7".to_owned());
        subject.cluster = Context::default().with_facts(facts);
        let plan =
            machine_api_aws::plan(&validate(subject.machine.clone(), &subject.cluster).unwrap());
        assert_eq!(said(subject.ensure().await), "pending: i-0a is pending");
        assert_eq!(said(subject.ensure().await), "ready: i-0a is running");

        let mut calls = aws.take_calls();
        // The scripted instance lacks the spec's tags, which is no part of a launch.
        calls.retain(|call| call.action() != "CreateTags");
        let answers = [
            ("SubnetId", "subnet-0a"),
            ("GroupId", "sg-0e"),
            ("RootDeviceName", "/dev/xvda"),
            ("HostId", "h-0123abcd"),
            ("worker-user-data", "aHVudGVyMg=="),
            ("LoadBalancerArn", "arn:lb"),
            ("TargetGroupArn", "arn:tg"),
            ("InstanceId", "i-0a"),
            ("address", "10.0.1.5"),
        ];
        assert_sent_as_planned(&json!(plan.unwrap()), &calls, &answers);
    }
}

#[tokio::test]
async fn every_lookup_follows_its_pages() {
    let aws = Script::start();
    aws.on(
        "DescribeSubnets",
        [
            continued(subnets(&[]), "s2"),
            subnets(&[("subnet-0b", "us-east-2a"), ("subnet-0a", "us-east-2a")]),
        ],
    );
    aws.on(
        "DescribeSecurityGroups",
        [continued(groups(&[open_group("sg-2")]), "g2"), groups(&[open_group("sg-1")])],
    );
    let filter = json!({"id": null, "filters": [{"name": "tag:Name", "values": ["a-*"]}]});
    let mut subject = Subject::with_spec(
        &aws,
        json!({"subnet": filter, "securityGroups": [filter, {"id": "sg-2"}]}),
    );
    let progress = subject.ensure().await.unwrap();
    assert!(progress.observed().unwrap().warnings[0].contains("2 subnets match"));

    let calls = aws.take_calls();
    assert_eq!(sent(&calls, "DescribeSubnets")[1]["NextToken"], "s2");
    let launch = &sent(&calls, "RunInstances")[0];
    assert_eq!(launch["NetworkInterface.1.SubnetId"], "subnet-0a");
    let ids = launch.iter().filter(|(name, _)| name.contains("SecurityGroupId")).map(|(_, id)| id);
    assert_eq!(ids.collect::<Vec<_>>(), ["sg-1", "sg-2"]);

    aws.on(
        "DescribeInstances",
        [continued(listing(&[]), "i2"), listing(&[instance("i-0b", "running", "")])],
    );
    assert_eq!(said(Subject::with_spec(&aws, json!({})).ensure().await), "ready: i-0b is running");
}

#[tokio::test]
async fn a_failed_lookup_names_its_field_and_creates_nothing() {
    let cases = [
        ("DescribeSubnets", subnets(&[]), "subnet: no subnet in us-east-2 matches"),
        (
            "DescribeSubnets",
            subnets(&[("subnet-0a", "us-east-2c")]),
            "placement.availabilityZone: is us-east-2a, but subnet-0a is in us-east-2c",
        ),
        ("DescribeSecurityGroups", groups(&[]), "securityGroups[0]: no security group"),
        (
            "DescribeImages",
            ec2("DescribeImages", ""),
            "ami.id: ami-07c1e5a9d3b2f4860 is not in us-east-2",
        ),
        (
            "DescribeLoadBalancers",
            elb_error("LoadBalancerNotFound"),
            "loadBalancers: there is no classic load balancer `legacy`",
        ),
    ];
    for (action, reply, expected) in cases {
        let aws = Script::start();
        aws.on(action, [reply]);
        let by_name = json!({"filters": [{"name": "tag:Name", "values": ["node"]}]});
        let spec = json!({"providerSpec": {"value": {"securityGroups": [by_name]}}});
        let mut subject = Subject::new(&aws, full_machine())
            .patch(json!({"spec": {"providerID": null}, "status": null}))
            .patch(json!({"spec": spec}));
        assert_says(subject.ensure().await, &["Configuration: spec.providerSpec.value.", expected]);
        assert_eq!(writes(&aws.take_calls()), [""; 0]);
    }
}

#[tokio::test]
async fn a_group_filter_that_matches_nothing_is_a_warning_if_another_gives_a_group() {
    let aws = Script::start();
    aws.on("DescribeSecurityGroups", [groups(&[]), groups(&[open_group("sg-2")])]);
    let named = |name| json!({"filters": [{"name": "tag:Name", "values": [name]}]});
    let spec = json!({"securityGroups": [named("worker-sg"), named("node")]});
    let text = warnings(Subject::with_spec(&aws, spec).ensure().await);
    assert!(text.contains("securityGroups[0]: no security group"), "{text}");
    let launch = &sent(&aws.take_calls(), "RunInstances")[0];
    assert_eq!(launch["NetworkInterface.1.SecurityGroupId.1"], "sg-2");
}

#[tokio::test]
async fn a_subnet_that_is_named_by_id_wins_over_a_stale_zone() {
    let aws = Script::start();
    aws.on("DescribeSubnets", [subnets(&[("subnet-0a", "us-east-2c")])]);
    let text = warnings(Subject::with_spec(&aws, json!({})).ensure().await);
    assert!(text.contains("subnet-0a is in us-east-2c, which was used"), "{text}");
    let launch = &sent(&aws.take_calls(), "RunInstances")[0];
    assert_eq!(launch.get("Placement.AvailabilityZone"), None);
}

#[tokio::test]
async fn too_much_user_data_is_refused_without_being_shown() {
    let aws = Script::start();
    let subject = Subject::with_spec(&aws, json!({}));
    let valid = validate(subject.machine, &Context::default()).unwrap();
    let ensure = async |bytes: usize| {
        subject.aws.ensure(&Request::new(&valid).with_user_data("x".repeat(bytes))).await
    };
    let text = said(ensure(16_385).await);
    assert!(text.contains("userDataSecret: holds 16385 bytes") && !text.contains("xx"), "{text}");
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
    assert!(ensure(16_384).await.is_ok());
}

#[tokio::test]
async fn calls_go_to_the_machines_region_if_it_is_one() {
    let aws = Script::start();
    let in_region = |region| Subject::with_spec(&aws, json!({"placement": {"region": region}}));
    in_region("eu-west-1").observe().await.unwrap();
    assert!(aws.take_calls()[0].headers["authorization"].contains("/eu-west-1/ec2/"));
    assert_says(in_region("a.example/").observe().await, &["placement.region", "is not a region"]);
    let elsewhere = json!({"placement": {"region": null, "availabilityZone": "eu-west-1a"}});
    assert_says(
        Subject::with_spec(&aws, elsewhere).delete().await,
        &["is not a zone of us-east-2"],
    );
    assert!(aws.take_calls().is_empty());
}
