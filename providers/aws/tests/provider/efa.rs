//! The checks before an EFA launch.

use serde_json::json;
use testkit::aws::replies::{group, groups, instance_type, open_group, rule};
use testkit::aws::{Script, writes};

use crate::{Subject, assert_says, said};

const ANYWHERE: &str = "<item><ipProtocol>-1</ipProtocol>\
    <ipRanges><item><cidrIp>0.0.0.0/0</cidrIp></item></ipRanges></item>";

fn efa_machine(aws: &Script) -> Subject {
    let filter = json!({"filters": [{"name": "tag:Name", "values": ["a"]}]});
    Subject::with_spec(aws, json!({"networkInterfaceType": "EFA", "securityGroups": [filter]}))
}

#[tokio::test]
async fn the_error_says_which_rule_each_group_lacks_and_no_rule_is_added() {
    let own = &rule("-1", "sg-1");
    let cases = [
        (vec![group("sg-1", own, ANYWHERE, "")], "sg-1 (efa) lacks the outbound rule;"),
        (vec![group("sg-1", &rule("tcp", "sg-1"), own, "")], "sg-1 (efa) lacks the inbound rule;"),
        (
            vec![group("sg-1", &rule("-1", "sg-9"), "", "")],
            "lacks the inbound and the outbound rule;",
        ),
        (
            vec![group("sg-1", own, "", ""), group("sg-2", "", &rule("-1", "sg-9"), "")],
            "sg-1 (efa) lacks the outbound rule, sg-2 (efa) lacks the inbound and the outbound",
        ),
    ];
    for (found, expected) in cases {
        let aws = Script::start();
        aws.on("DescribeSecurityGroups", [groups(&found)]);
        assert_says(
            efa_machine(&aws).ensure().await,
            &["value.securityGroups: EFA needs", expected],
        );
        assert_eq!(writes(&aws.take_calls()), [""; 0]);
    }
}

#[tokio::test]
async fn one_suitable_group_is_enough() {
    let aws = Script::start();
    aws.on("DescribeSecurityGroups", [groups(&[group("sg-1", "", "", ""), open_group("sg-2")])]);
    assert_eq!(said(efa_machine(&aws).ensure().await), "pending: i-0a is pending");
}

#[tokio::test]
async fn the_rules_of_all_the_machines_groups_add_up() {
    let aws = Script::start();
    let inbound = group("sg-1", &rule("-1", "sg-2"), "", "");
    let outbound = group("sg-2", "", &rule("-1", "sg-2"), "");
    aws.on("DescribeSecurityGroups", [groups(&[inbound, outbound])]);
    assert_eq!(said(efa_machine(&aws).ensure().await), "pending: i-0a is pending");
}

#[tokio::test]
async fn a_type_without_efa_is_refused_together_with_any_missing_rule() {
    let aws = Script::start();
    aws.on("DescribeInstanceTypes", [instance_type(false)]);
    assert_says(
        efa_machine(&aws).ensure().await,
        &["instanceType: c5n.18xlarge has no EFA in us-east-2"],
    );
    let mut without_groups = efa_machine(&aws)
        .patch(json!({"spec": {"providerSpec": {"value": {"securityGroups": null}}}}));
    assert_says(without_groups.ensure().await, &["has no EFA", "the machine has no group"]);
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}
