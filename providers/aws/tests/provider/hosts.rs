//! The dedicated host that is allocated for a machine.

use serde_json::json;
use testkit::aws::replies::{ec2, error, instance, launched, listing, marks};
use testkit::aws::{Script, sent, writes};
use testkit::http::{Call, Reply};

use crate::{Subject, assert_says, dynamic_host, said};

fn host(id: &str, state: &str, machine: &str, more: &str) -> String {
    let tags = marks(machine, &[]);
    format!("<item><hostId>{id}</hostId><state>{state}</state>{tags}{more}</item>")
}

fn hosts(found: &[String]) -> Reply {
    ec2("DescribeHosts", &format!("<hostSet>{}</hostSet>", found.concat()))
}

fn allocated(id: &str) -> Reply {
    ec2("AllocateHosts", &format!("<hostIdSet><item>{id}</item></hostIdSet>"))
}

/// An account whose policy denies listing hosts.
fn without_listing() -> Script {
    let aws = Script::start();
    aws.on("DescribeHosts", [error(403, "UnauthorizedOperation")]);
    aws
}

/// One parameter of each call of an operation.
fn each(calls: &[Call], action: &str, parameter: &str) -> Vec<String> {
    sent(calls, action).iter().map(|call| call[parameter].clone()).collect()
}

fn not_released(code: &str) -> Reply {
    let item = format!("<item><error><code>Client.{code}</code></error></item>");
    ec2("ReleaseHosts", &format!("<unsuccessful>{item}</unsuccessful>"))
}

#[tokio::test]
async fn an_allocated_host_is_adopted_and_in_the_end_released() {
    let aws = Script::start();
    let found = [
        host("h-1", "released", "efa-0", ""),
        host("h-2", "available", "efa-1", ""),
        host("h-3", "available", "efa-0", ""),
    ];
    aws.on("DescribeHosts", [hosts(&found)]);
    Subject::with_spec(&aws, dynamic_host()).ensure().await.unwrap();
    let calls = aws.take_calls();
    assert_eq!(writes(&calls), ["RunInstances"]);
    assert_eq!(sent(&calls, "RunInstances")[0]["Placement.HostId"], "h-3");

    aws.on("ReleaseHosts", [not_released("InvalidHost.Occupied"), ec2("ReleaseHosts", "")]);
    let mut subject = Subject::with_spec(&aws, dynamic_host());
    assert_says(subject.delete().await, &["pending: h-3 cannot be released yet"]);
    assert_eq!(said(subject.delete().await), "absent");
    assert_eq!(json!(sent(&aws.take_calls(), "ReleaseHosts")[1]), json!({"HostId.1": "h-3"}));
}

#[tokio::test]
async fn a_host_that_cannot_take_the_instance_is_replaced_and_one_that_may_is_awaited() {
    let other_type = "<hostProperties><instanceType>m5.large</instanceType></hostProperties>";
    let other_zone = "<availabilityZone>us-east-2b</availabilityZone>";
    for (state, more) in
        [("permanent-failure", ""), ("available", other_type), ("available", other_zone)]
    {
        let aws = Script::start();
        aws.on("DescribeHosts", [hosts(&[host("h-1", state, "efa-0", more)])]);
        aws.on("AllocateHosts", [allocated("h-1"), allocated("h-2")]);
        Subject::with_spec(&aws, dynamic_host()).ensure().await.unwrap();
        let calls = aws.take_calls();
        assert_eq!(sent(&calls, "ReleaseHosts")[0]["HostId.1"], "h-1");
        assert_eq!(sent(&calls, "RunInstances")[0]["Placement.HostId"], "h-2");
    }
    let aws = Script::start();
    aws.on("DescribeHosts", [hosts(&[host("h-1", "under-assessment", "efa-0", "")])]);
    let progress = Subject::with_spec(&aws, dynamic_host()).ensure().await;
    assert_eq!(said(progress), "pending: the dedicated host h-1 is under-assessment");
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}

#[tokio::test]
async fn a_host_that_may_not_be_listed_is_named_in_an_error_and_then_kept_in_the_status() {
    let aws = Script::start();
    aws.on("DescribeHosts", [error(403, "UnauthorizedOperation")]);
    let new = launched(&instance("i-0a", "pending", ""));
    aws.on("RunInstances", [error(400, "InvalidKeyPair.NotFound"), new]);
    let mut subject = Subject::with_spec(&aws, dynamic_host());
    assert_says(subject.ensure().await, &["h-0123abcd is billed", "InvalidKeyPair.NotFound"]);
    subject.ensure().await.unwrap();
    let allocations = sent(&aws.take_calls(), "AllocateHosts");
    assert_eq!(allocations[0], allocations[1]);

    aws.on("DescribeInstances", [listing(&[instance("i-0a", "terminated", "")])]);
    aws.on("ReleaseHosts", [ec2("ReleaseHosts", ""), not_released("InvalidHostID.NotFound")]);
    for _ in 0..2 {
        assert_eq!(said(subject.delete().await), "absent");
        assert_eq!(sent(&aws.take_calls(), "ReleaseHosts")[0]["HostId.1"], "h-0123abcd");
    }
}

#[tokio::test]
async fn the_users_own_host_is_not_released_after_the_spec_has_become_dynamic() {
    let aws = Script::start();
    aws.on("DescribeHosts", [error(403, "UnauthorizedOperation")]);
    let mut subject = Subject::with_spec(&aws, dynamic_host())
        .patch(json!({"spec": {"providerID": "aws:///us-east-2a/i-0a"}}));
    for state in ["running", "terminated"] {
        let found =
            instance("i-0a", state, "").replace("<placement>", "<placement><hostId>h-9</hostId>");
        aws.on("DescribeInstances", [listing(&[found])]);
        subject.delete().await.unwrap();
    }
    assert_eq!(writes(&aws.take_calls()), ["TerminateInstances"]);
}

#[tokio::test]
async fn the_users_own_host_is_not_released_when_no_instance_is_recorded() {
    for uid in [None, Some("6f1d")] {
        let aws = without_listing();
        let ended = instance("i-0a", "terminated", "")
            .replace("<placement>", "<placement><hostId>h-9</hostId>");
        aws.on("DescribeInstances", [listing(&[ended])]);
        let mut subject =
            Subject::with_spec(&aws, dynamic_host()).patch(json!({"metadata": {"uid": uid}}));
        assert_eq!(said(subject.delete().await), "absent");
        assert_eq!(each(&aws.take_calls(), "ReleaseHosts", "HostId.1"), ["h-0123abcd"]);
    }
}

#[tokio::test]
async fn a_tag_of_the_instance_names_its_host_whatever_the_spec_says_by_then() {
    const KEY: &str = "machine-api/allocated-host";
    let aws = without_listing();
    Subject::with_spec(&aws, dynamic_host()).ensure().await.unwrap();
    let launch = &sent(&aws.take_calls(), "RunInstances")[0];
    assert_eq!(launch["TagSpecification.1.Tag.3.Key"], KEY);
    let tags = marks("efa-0", &[(KEY, &launch["TagSpecification.1.Tag.3.Value"])]);
    let ended = instance("i-0a", "terminated", "").replace(&marks("efa-0", &[]), &tags);
    aws.on("DescribeInstances", [listing(&[ended])]);
    assert_eq!(said(Subject::with_spec(&aws, json!({})).delete().await), "absent");
    assert_eq!(each(&aws.take_calls(), "ReleaseHosts", "HostId.1"), ["h-0123abcd"]);
}

#[tokio::test]
async fn a_deletion_is_absent_only_if_the_hosts_token_leads_to_nothing() {
    for (refusal, outcome) in [
        (error(500, "InsufficientHostCapacity"), "absent"),
        (error(403, "UnauthorizedOperation"), "absent"),
        (error(503, "RequestLimitExceeded"), "Throttled"),
        (error(400, "IdempotentParameterMismatch"), "may still be billed"),
    ] {
        let aws = without_listing();
        aws.on("AllocateHosts", [refusal]);
        assert_says(Subject::with_spec(&aws, dynamic_host()).delete().await, &[outcome]);
    }
}

#[tokio::test]
async fn a_machine_from_a_file_steps_over_the_released_hosts_of_its_earlier_lives() {
    for refusal in ["InvalidHostID.NotFound", "IdempotentInstanceTerminated"] {
        let aws = without_listing();
        let gone = || not_released("InvalidHostID.NotFound");
        aws.on("AllocateHosts", [allocated("h-1"), allocated("h-2")]).on("ReleaseHosts", [gone()]);
        aws.on("RunInstances", [error(400, refusal), launched(&instance("i-0b", "pending", ""))]);
        let progress = Subject::with_spec(&aws, dynamic_host()).ensure().await;
        assert_eq!(said(progress), "pending: i-0b is pending");
        let calls = aws.take_calls();
        assert_eq!(each(&calls, "RunInstances", "Placement.HostId"), ["h-1", "h-2"]);
        let tokens = each(&calls, "AllocateHosts", "ClientToken");
        assert_ne!(tokens[0], tokens[1]);

        // With no instance to name the second host, a deletion takes the same steps.
        aws.on("AllocateHosts", [allocated("h-1"), allocated("h-2")]);
        aws.on("ReleaseHosts", [gone(), ec2("ReleaseHosts", "")]);
        assert_eq!(said(Subject::with_spec(&aws, dynamic_host()).delete().await), "absent");
        let calls = aws.take_calls();
        assert_eq!(each(&calls, "AllocateHosts", "ClientToken"), tokens);
        assert_eq!(each(&calls, "ReleaseHosts", "HostId.1"), ["h-1", "h-2"]);
    }
}
