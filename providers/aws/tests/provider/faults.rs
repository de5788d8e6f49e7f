//! Refusals, lost replies and late listings.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use aws_smithy_async::time::TimeSource;
use machine_api_aws::AwsProvider;
use machine_api_provider::ErrorKind::{
    Capacity, Configuration, Throttled, Transient, Unauthorized,
};
use serde_json::json;
use testkit::aws::replies::{
    REQUEST_ID, ec2, elb_error, error, instance, launched, listing, named_instance,
};
use testkit::aws::{Script, sent, writes};
use testkit::http::Reply;

use crate::{Subject, USER_DATA, assert_says, config, said, warnings};

fn tokens(aws: &Script) -> Vec<String> {
    sent(&aws.take_calls(), "RunInstances")
        .iter()
        .map(|launch| launch["ClientToken"].clone())
        .collect()
}

fn with_uid(aws: &Script) -> Subject {
    Subject::with_spec(aws, json!({})).patch(json!({"metadata": {"uid": "6f1d"}}))
}

#[tokio::test]
async fn a_refusal_says_whether_to_retry_and_keeps_its_code() {
    let cases = [
        (503, "RequestLimitExceeded", Throttled),
        (500, "InsufficientInstanceCapacity", Capacity),
        (400, "VcpuLimitExceeded", Capacity),
        (400, "MaxSpotInstanceCountExceeded", Capacity),
        (500, "InternalError", Transient),
        (403, "UnauthorizedOperation", Unauthorized),
        (400, "RequestExpired", Unauthorized),
        (400, "InvalidPlacementGroup.Unknown", Configuration),
        (400, "PriorRequestNotComplete", Throttled),
        (400, "RequestTimeout", Transient),
        (400, "SecurityGroupsPerInterfaceLimitExceeded", Configuration),
        (400, "FilterLimitExceeded", Configuration),
        (400, "AuthFailure.ServiceLinkedRoleCreationNotPermitted", Unauthorized),
    ];
    let aws = Script::start();
    let mut subject = Subject::with_spec(&aws, json!({}));
    for (status, code, kind) in cases {
        aws.on("RunInstances", [error(status, code)]);
        let error = subject.ensure().await.unwrap_err();
        assert_eq!(
            (error.kind(), error.code(), error.request_id()),
            (kind, Some(code), Some(REQUEST_ID))
        );
        assert!(error.to_string().starts_with("ec2:RunInstances failed: It went wrong"), "{error}");
        let shown = format!("{error:?} {:?}", subject.aws);
        assert!(
            ![USER_DATA, "aHVudGVyMg", "testing"].iter().any(|secret| shown.contains(secret)),
            "{shown}"
        );
    }
}

#[tokio::test]
async fn a_reply_that_makes_no_sense_is_an_error_to_retry() {
    let aws = Script::start();
    let mut subject = Subject::with_spec(&aws, json!({}));
    let replies = [
        Reply::With(502, "<html>".into()),
        Reply::With(200, "<html>".into()),
        ec2("RunInstances", ""),
        launched("<item/>"),
    ];
    for reply in replies {
        aws.on("RunInstances", [reply]);
        assert_says(subject.ensure().await, &["Transient"]);
    }
}

#[tokio::test]
async fn a_throttled_search_is_not_taken_for_an_absent_instance() {
    let aws = Script::start();
    aws.on("DescribeInstances", [error(503, "RequestLimitExceeded")]);
    let mut subject = Subject::with_spec(&aws, json!({}));
    assert_says(subject.ensure().await, &["Throttled"]);
    assert_says(subject.delete().await, &["Throttled"]);
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}

#[tokio::test]
async fn after_a_lost_reply_the_same_request_is_repeated_until_the_instance_is_listed() {
    let aws = Script::start();
    aws.on("RunInstances", [Reply::Lost]);
    // Each time a new process, which remembers nothing.
    for _ in 0..2 {
        assert_says(with_uid(&aws).ensure().await, &["Transient"]);
    }
    let [first, second] = &sent(&aws.take_calls(), "RunInstances")[..] else {
        panic!("not two launches")
    };
    assert_eq!(first, second);

    aws.on("DescribeInstances", [listing(&[instance("i-0a", "running", "")])]);
    assert_eq!(said(with_uid(&aws).ensure().await), "ready: i-0a is running");
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}

#[tokio::test]
async fn an_unlisted_instance_is_awaited_while_it_is_fresh_and_lost_after_that() {
    let aws = Script::start();
    let mut subject = Subject::with_spec(&aws, json!({}));
    subject.ensure().await.unwrap();
    aws.take_calls();
    const LATE: &str = "pending: EC2 does not list i-0a yet";
    aws.on("DescribeInstances", [error(400, "InvalidInstanceID.NotFound"), listing(&[])]);
    assert_eq!(said(subject.ensure().await), LATE);
    assert_eq!(said(subject.observe().await), LATE);
    assert_eq!(said(subject.delete().await), LATE);

    let launch = json!({
        "type": "MachineCreation",
        "status": "True",
        "lastTransitionTime": "2020-01-01T00:00:00Z",
    });
    let mut subject =
        subject.patch(json!({"status": {"providerStatus": {"conditions": [launch]}}}));
    assert_eq!(said(subject.ensure().await), "lost: i-0a no longer exists");
    assert_eq!(said(subject.delete().await), "absent");
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}

#[tokio::test]
async fn a_deletion_that_has_just_begun_waits_for_a_launch_that_was_never_recorded() {
    let aws = Script::start();
    let deleted_at = |time| with_uid(&aws).patch(json!({"metadata": {"deletionTimestamp": time}}));
    assert_says(deleted_at("9000-01-01T00:00:00Z").delete().await, &["pending: making sure"]);
    assert_eq!(said(deleted_at("2020-01-01T00:00:00Z").delete().await), "absent");
}

#[tokio::test]
async fn a_spec_that_changed_since_an_unlisted_launch_makes_no_second_instance() {
    let aws = Script::start();
    aws.on("RunInstances", [error(400, "IdempotentParameterMismatch")]);
    assert_says(
        Subject::with_spec(&aws, json!({})).ensure().await,
        &["Transient", "other settings", REQUEST_ID],
    );
    assert_eq!(tokens(&aws).len(), 1);
}

#[tokio::test]
async fn a_machine_from_a_file_steps_over_the_tokens_of_its_earlier_lives() {
    let aws = Script::start();
    let spent =
        [launched(&instance("i-01", "terminated", "")), error(400, "IdempotentInstanceTerminated")];
    aws.on("RunInstances", spent.into_iter().chain([launched(&instance("i-03", "pending", ""))]));
    assert_eq!(
        said(Subject::with_spec(&aws, json!({})).ensure().await),
        "pending: i-03 is pending"
    );
    let used = tokens(&aws);
    assert_eq!(
        used.iter().map(|token| &token[token.len() - 2..]).collect::<Vec<_>>(),
        ["-0", "-1", "-2"]
    );

    let last = instance("i-03", "terminated", &format!("<clientToken>{}</clientToken>", used[2]));
    aws.on("DescribeInstances", [listing(&[last])]);
    Subject::with_spec(&aws, json!({})).ensure().await.unwrap();
    assert!(tokens(&aws)[0].ends_with("-3"));
}

#[tokio::test]
async fn a_machine_with_a_uid_has_one_life() {
    let aws = Script::start();
    aws.on("RunInstances", [error(400, "IdempotentInstanceTerminated")]);
    assert_says(with_uid(&aws).ensure().await, &["lost"]);
    let [token] = &tokens(&aws)[..] else { panic!("not one launch") };

    let ended = instance("i-0a", "terminated", &format!("<clientToken>{token}</clientToken>"));
    aws.on("DescribeInstances", [listing(&[ended])]);
    assert_eq!(said(with_uid(&aws).ensure().await), "lost: i-0a is terminated");
    assert!(tokens(&aws).is_empty());
}

#[derive(Clone, Debug)]
struct Clock(Arc<Mutex<SystemTime>>);

impl TimeSource for Clock {
    fn now(&self) -> SystemTime {
        *self.0.lock().unwrap()
    }
}

#[tokio::test]
async fn a_token_that_a_refused_launch_has_bound_is_given_up_once_no_instance_turns_up() {
    let (aws, clock) = (Script::start(), Clock(Arc::new(Mutex::new(SystemTime::now()))));
    let mut subject = with_uid(&aws);
    subject.aws = AwsProvider::new(&config(&aws).time_source(clock.clone()).build());
    let mismatch = || error(400, "IdempotentParameterMismatch");
    let pass_minutes = |count: u64| *clock.0.lock().unwrap() += Duration::from_secs(60 * count);
    let new = launched(&instance("i-0a", "pending", ""));
    let replies = [mismatch(), Reply::Lost, mismatch(), mismatch(), mismatch(), new];
    aws.on("RunInstances", replies);

    assert_says(subject.ensure().await, &["Transient", "delete the machine"]);
    pass_minutes(9);
    // The spec was changed back, and this launch may have succeeded, so the wait begins anew.
    assert_says(subject.ensure().await, &["Transient"]);
    assert_says(subject.ensure().await, &["other settings"]);
    pass_minutes(4);
    assert_says(subject.ensure().await, &["other settings"]);
    assert!(tokens(&aws).iter().all(|token| token.ends_with("-0")));

    pass_minutes(1);
    assert_eq!(said(subject.ensure().await), "pending: i-0a is pending");
    assert!(tokens(&aws)[1].ends_with("-1"));
}

#[tokio::test]
async fn a_token_is_not_given_up_while_a_renamed_instance_has_it() {
    let (aws, clock) = (Script::start(), Clock(Arc::new(Mutex::new(SystemTime::now()))));
    let mut subject = Subject::with_spec(&aws, json!({}));
    subject.aws = AwsProvider::new(&config(&aws).time_source(clock.clone()).build());
    aws.on("RunInstances", [error(400, "IdempotentParameterMismatch")]);
    assert_says(subject.ensure().await, &["other settings"]);
    let token = tokens(&aws).remove(0);

    *clock.0.lock().unwrap() += Duration::from_secs(6 * 60);
    let has_token = format!("<clientToken>{token}</clientToken>");
    let renamed = named_instance("other", "i-0b", "running", &has_token);
    aws.on("DescribeInstances", [listing(&[]), listing(&[renamed])]);
    assert_eq!(said(subject.ensure().await), "pending: i-0b is running");
    assert_eq!(said(subject.ensure().await), "ready: i-0b is running");
    let calls = aws.take_calls();
    assert_eq!(writes(&calls), ["RunInstances", "CreateTags"]);
    let search = &sent(&calls, "DescribeInstances")[1];
    assert_eq!([&search["Filter.1.Name"], &search["Filter.1.Value.1"]], ["client-token", &token]);
}

#[tokio::test]
async fn a_recorded_instance_is_observed_and_terminated_while_searches_fail() {
    let aws = Script::start();
    let by_id_only = |state| [listing(&[instance("i-0a", state, "")]), error(503, "Unavailable")];
    let mut subject =
        with_uid(&aws).patch(json!({"spec": {"providerID": "aws:///us-east-2a/i-0a"}}));
    aws.on("DescribeInstances", by_id_only("running"));
    assert!(warnings(subject.observe().await).contains("failed to search"));
    assert_eq!(aws.take_calls()[0].parameters()["InstanceId.1"], "i-0a");

    aws.on("DescribeInstances", by_id_only("running"));
    assert_eq!(said(subject.delete().await), "pending: i-0a is shutting-down");
    assert_eq!(writes(&aws.take_calls()), ["TerminateInstances"]);
    aws.on("DescribeInstances", by_id_only("terminated"));
    assert_says(subject.delete().await, &["pending: its instance is terminated, but"]);
    aws.on("DescribeInstances", [listing(&[instance("i-0a", "terminated", "")])]);
    assert_eq!(said(subject.delete().await), "absent");
}

#[tokio::test]
async fn a_load_balancer_that_does_not_know_the_instance_yet_is_asked_again() {
    for (type_, action, code) in [
        ("classic", "RegisterInstancesWithLoadBalancer", "InvalidInstance"),
        ("network", "RegisterTargets", "InvalidTarget"),
    ] {
        let aws = Script::start();
        aws.on("DescribeInstances", [listing(&[instance("i-0a", "running", "")])]);
        aws.on(action, [elb_error(code)]);
        let spec = json!({"loadBalancers": [{"name": "a", "type": type_}]});
        assert_says(Subject::with_spec(&aws, spec).ensure().await, &["Transient", code]);
    }
}
