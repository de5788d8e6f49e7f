//! The dedicated host that is allocated for a machine.

use serde_json::json;
use testkit::aws::replies::{ec2, error, instance, launched, listing, marks};
use testkit::aws::{Script, sent, writes};
use testkit::http::Reply;

use crate::{Subject, assert_says, dynamic_host, said};

fn host(id: &str, state: &str, machine: &str, more: &str) -> String {
    let tags = marks(machine, &[]);
    format!("<item><hostId>{id}</hostId><state>{state}</state>{tags}{more}</item>")
}

fn hosts(found: &[String]) -> Reply {
    ec2("DescribeHosts", &format!("<hostSet>{}</hostSet>", found.concat()))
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
    let allocated = |id| ec2("AllocateHosts", &format!("<hostIdSet><item>{id}</item></hostIdSet>"));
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
