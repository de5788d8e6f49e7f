//! An instance that exists: its status, its upkeep and its removal.

use serde_json::{Value, json};
use testkit::aws::replies::{ec2, elb, elb_error, error, instance, listing, named_instance};
use testkit::aws::{Script, sent, writes};

use crate::{Subject, assert_says, said};

fn recorded(aws: &Script, changes: Value) -> Subject {
    let addresses = json!([{"type": "InternalIP", "address": "10.0.1.5"}]);
    let status =
        json!({"providerStatus": {"instanceId": "i-0a", "future": 1}, "addresses": addresses});
    Subject::with_spec(aws, changes).patch(json!({"status": status}))
}

#[tokio::test]
async fn status_has_the_provider_id_addresses_and_labels_and_then_stays_the_same() {
    let aws = Script::start();
    let more = "<vpcId>vpc-0a</vpcId><instanceLifecycle>spot</instanceLifecycle>\
        <ipAddress>192.0.2.7</ipAddress>\
        <privateDnsName>ip-5.ec2.internal</privateDnsName><dnsName/>\
        <networkInterfaceSet><item><status>in-use</status>\
        <ipv6AddressesSet><item><ipv6Address>2001:db8::5</ipv6Address></item></ipv6AddressesSet>\
        </item></networkInterfaceSet>";
    aws.on("DescribeInstances", [listing(&[instance("i-0a", "running", more)])]);
    aws.on(
        "DescribeVpcs",
        [ec2(
            "DescribeVpcs",
            "<vpcSet><item><dhcpOptionsId>dopt-1</dhcpOptionsId></item></vpcSet>",
        )],
    );
    let domain = "<dhcpOptionsSet><item><dhcpConfigurationSet><item><key>domain-name</key>\
        <valueSet><item><value>corp.example ec2.internal</value></item></valueSet>\
        </item></dhcpConfigurationSet></item></dhcpOptionsSet>";
    aws.on("DescribeDhcpOptions", [ec2("DescribeDhcpOptions", domain)]);
    let mut subject = recorded(&aws, json!({}));
    subject.ensure().await.unwrap();

    let machine = json!(subject.machine);
    let addresses = machine["status"]["addresses"].as_array().unwrap().iter();
    let addresses: Vec<_> =
        addresses.map(|a| format!("{} {}", a["type"], a["address"]).replace('"', "")).collect();
    let expected = [
        "InternalIP 2001:db8::5",
        "InternalIP 10.0.1.5",
        "ExternalIP 192.0.2.7",
        "InternalDNS ip-5.ec2.internal",
        "Hostname ip-5.ec2.internal",
        "InternalDNS ip-5.corp.example",
    ];
    assert_eq!(addresses, expected);
    assert_eq!(machine["spec"]["providerID"], "aws:///us-east-2a/i-0a");
    assert_eq!(machine["status"]["providerStatus"]["instanceState"], "running");
    assert_eq!(machine["status"]["providerStatus"]["future"], 1);
    assert_eq!(machine["metadata"]["labels"]["machine.openshift.io/zone"], "us-east-2a");
    assert_eq!(
        machine["spec"]["metadata"]["labels"]["machine.openshift.io/interruptible-instance"],
        ""
    );

    subject.ensure().await.unwrap();
    assert_eq!(json!(subject.machine), machine);
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}

#[tokio::test]
async fn ensure_restores_missing_tags_and_observe_does_not() {
    let aws = Script::start();
    aws.on("DescribeInstances", [listing(&[instance("i-0a", "running", "")])]);
    let mut subject = Subject::with_spec(&aws, json!({"tags": [{"name": "team", "value": "a"}]}));
    subject.observe().await.unwrap();
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
    subject.ensure().await.unwrap();
    let expected = json!([{"ResourceId.1": "i-0a", "Tag.1.Key": "team", "Tag.1.Value": "a"}]);
    assert_eq!(json!(sent(&aws.take_calls(), "CreateTags")), expected);
}

#[tokio::test]
async fn an_instance_that_has_stopped_or_ended_is_never_replaced() {
    let reclaimed = "<stateReason><message>Server.SpotInstanceTermination</message></stateReason>";
    let cases = [
        (
            instance("i-0a", "stopped", ""),
            "pending: i-0a is stopped; start it, or delete the machine",
        ),
        (
            instance("i-0a", "terminated", reclaimed),
            "lost: i-0a is terminated (Server.SpotInstanceTermination)",
        ),
    ];
    for (found, expected) in cases {
        let aws = Script::start();
        aws.on("DescribeInstances", [listing(&[found])]);
        assert_eq!(said(recorded(&aws, json!({})).ensure().await), expected);
        assert_eq!(writes(&aws.take_calls()), [""; 0]);
    }
}

#[tokio::test]
async fn what_differs_from_the_machine_is_pointed_out() {
    let aws = Script::start();
    aws.on("DescribeInstances", [listing(&[instance("i-0b", "running", "")])]);
    assert_says(
        recorded(&aws, json!({})).observe().await,
        &["lost: i-0a", "i-0b has this machine's tags"],
    );
    let resized =
        Subject::with_spec(&aws, json!({"instanceType": "m5.large"})).ensure().await.unwrap();
    assert!(
        resized.observed().unwrap().warnings[0].starts_with("i-0b is a c5n.18xlarge, and stays")
    );
}

#[tokio::test]
async fn another_machines_instance_is_left_alone() {
    let aws = Script::start();
    aws.on("DescribeInstances", [listing(&[named_instance("efa-01", "i-0a", "running", "")])]);
    assert_eq!(said(Subject::with_spec(&aws, json!({})).delete().await), "absent");
    let mut copied = Subject::with_spec(&aws, json!({}))
        .patch(json!({"spec": {"providerID": "aws:///us-east-2a/i-0a"}}));
    assert_says(copied.ensure().await, &["Configuration", "i-0a lacks the tags"]);
    assert_says(copied.delete().await, &["Configuration", "i-0a lacks the tags"]);
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}

#[tokio::test]
async fn delete_ends_every_instance_of_the_machine_and_needs_no_spec() {
    let aws = Script::start();
    let both = |state| listing(&[instance("i-0a", state, ""), instance("i-0b", state, "")]);
    let mut subject = Subject::with_spec(&aws, json!({})).patch(json!({"spec": null}));
    const ENDING: &str = "pending: i-0a is shutting-down";
    for (state, expected) in
        [("running", ENDING), ("shutting-down", ENDING), ("terminated", "absent")]
    {
        aws.on("DescribeInstances", [both(state)]);
        assert_eq!(said(subject.delete().await), expected);
    }
    let expected = json!([{"InstanceId.1": "i-0a", "InstanceId.2": "i-0b"}]);
    assert_eq!(json!(sent(&aws.take_calls(), "TerminateInstances")), expected);
}

#[tokio::test]
async fn a_lost_instances_address_leaves_its_target_group_unless_it_has_a_new_holder() {
    let target = |id| format!("<member><Target><Id>{id}</Id><Port>443</Port></Target></member>");
    let targets = format!(
        "<TargetHealthDescriptions>{}{}</TargetHealthDescriptions>",
        target("10.0.1.5"),
        target("10.0.1.6")
    );
    let removal = json!({
        "TargetGroupArn": "arn:tg",
        "Targets.member.1.Id": "10.0.1.5",
        "Targets.member.1.Port": "443",
    });
    for (holders, expected) in [("", json!([removal])), ("<item/>", json!([]))] {
        let aws = Script::start();
        aws.on("DescribeTargetHealth", [elb("DescribeTargetHealth", &targets)]);
        let holders = format!("<networkInterfaceSet>{holders}</networkInterfaceSet>");
        aws.on("DescribeNetworkInterfaces", [ec2("DescribeNetworkInterfaces", &holders)]);
        let mut subject =
            recorded(&aws, json!({"loadBalancers": [{"name": "a", "type": "network"}]}));
        assert_eq!(said(subject.delete().await), "absent");
        assert_eq!(json!(sent(&aws.take_calls(), "DeregisterTargets")), expected);
    }
}

#[tokio::test]
async fn a_load_balancer_that_is_gone_does_not_hold_up_a_deletion() {
    let aws = Script::start();
    aws.on("DescribeInstances", [listing(&[instance("i-0a", "running", "")])]);
    aws.on("DescribeLoadBalancers", [elb_error("LoadBalancerNotFound")]);
    let balancers = json!([{"name": "a", "type": "network"}, {"name": "b", "type": "classic"}]);
    recorded(&aws, json!({"loadBalancers": balancers})).delete().await.unwrap();
    assert_eq!(writes(&aws.take_calls()), ["TerminateInstances"]);
}

#[tokio::test]
async fn where_interfaces_may_not_be_listed_an_address_stays_only_if_another_instance_has_it() {
    let targets = "<TargetHealthDescriptions><member><Target><Id>10.0.1.5</Id></Target></member>\
                   </TargetHealthDescriptions>";
    let heir = named_instance("efa-1", "i-0b", "running", "");
    for (holders, removals) in [(vec![], 1), (vec![heir], 0)] {
        let aws = Script::start();
        aws.on("DescribeTargetHealth", [elb("DescribeTargetHealth", targets)]);
        aws.on("DescribeNetworkInterfaces", [error(403, "UnauthorizedOperation")]);
        aws.on("DescribeInstances", [listing(&[]), listing(&[]), listing(&holders)]);
        let mut subject =
            recorded(&aws, json!({"loadBalancers": [{"name": "a", "type": "network"}]}));
        assert_eq!(said(subject.delete().await), "absent");
        assert_eq!(sent(&aws.take_calls(), "DeregisterTargets").len(), removals);
    }
}
