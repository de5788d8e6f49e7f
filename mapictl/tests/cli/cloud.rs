//! `apply`, `status` and `delete`.

use serde_json::{Value, json};
use testkit::aws::replies::{error, instance, listing};
use testkit::aws::{Moto, Script, assert_sent_as_planned, sent, writes};
use testkit::fixtures::machine;
use testkit::http::{Reply, Server};

use crate::{Output, command, finish, finish_unread};

/// With the SDK's own retries off, so that those seen are mapictl's.
fn run(aws: &Server, arguments: &[&str], input: &impl ToString) -> Output {
    finish(command(aws.url(), arguments).arg("-").env("AWS_MAX_ATTEMPTS", "1"), &input.to_string())
}

/// Machines with long names of their own.
fn machines(count: usize) -> String {
    let named = |number| {
        let mut one = machine(json!({}));
        one["metadata"]["name"] = format!("{}-{number}", "m".repeat(200)).into();
        format!("{one}\n")
    };
    (0..count).map(named).collect()
}

fn secret(data: Value) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "worker-user-data"},
        "data": data,
    })
}

#[test]
#[ignore = "needs testing/labs/moto-lab"]
fn an_efa_machine_is_applied_once_and_deleted_whole() {
    let moto = Moto::connect();
    let network = moto.network();
    let own = [
        ("GroupId", &*network.group),
        ("IpPermissions.1.IpProtocol", "-1"),
        ("IpPermissions.1.Groups.1.GroupId", &network.group),
    ];
    moto.ec2("AuthorizeSecurityGroupIngress", &own);
    moto.ec2("AuthorizeSecurityGroupEgress", &own);
    let machine = network.machine(json!({
        "networkInterfaceType": "EFA",
        "placementGroupName": "training",
        "subnet": {"id": null, "filters": [{"name": "tag:Name", "values": [network.cluster]}]},
        "blockDevices": [{"ebs": {"volumeType": "gp3", "volumeSize": 200}}],
    }));
    let input = format!("{machine}\n{}", secret(json!({"userData": "aHVudGVyMg=="})));
    let cluster_tag = format!("tag:kubernetes.io/cluster/{}", network.cluster);
    let running = || {
        moto.list(
            "DescribeInstances",
            "instanceId",
            &[(&cluster_tag, "owned"), ("instance-state-name", "running")],
        )
    };
    let volumes = || moto.list("DescribeVolumes", "volumeId", &[(&cluster_tag, "owned")]);
    let interfaces = || {
        moto.list(
            "DescribeNetworkInterfaces",
            "networkInterfaceId",
            &[("subnet-id", &network.subnet)],
        )
    };

    let applied = run(&moto, &["apply", "-o", "json"], &input);
    assert_eq!(applied.status, 0, "{}", applied.err);
    let [id] = &running()[..] else { panic!("not one instance") };
    assert_eq!(applied.json()["results"][0]["providerID"], format!("aws:///us-east-2a/{id}"));
    assert_eq!((volumes().len(), interfaces().len()), (1, 1));
    assert!(!(applied.out + &applied.err).contains("aHVudGVyMg"));

    let calls = moto.take_calls();
    assert!(calls.iter().any(|call| call.body.contains("NetworkInterface.1.InterfaceType=efa&")));
    let image = moto.ec2("DescribeImages", &[("ImageId.1", &network.image)]);
    let root_device = &testkit::aws::texts(&image, "rootDeviceName")[0];
    let answers = [
        ("SubnetId", &*network.subnet),
        ("RootDeviceName", root_device),
        ("worker-user-data", "aHVudGVyMg=="),
    ];
    assert_sent_as_planned(
        &run(&moto, &["plan", "-o", "json"], &input).json()["plans"][0],
        &calls,
        &answers,
    );

    for command in ["apply", "status"] {
        assert!(
            run(&moto, &[command], &input)
                .out
                .starts_with(&format!("Machine efa-0: ready: {id} is running"))
        );
    }
    assert_eq!(writes(&moto.take_calls()), [""; 0]);

    for command in ["delete", "delete", "status"] {
        let output = run(&moto, &[command], &input);
        assert_eq!((output.status, &*output.out), (0, "Machine efa-0: absent\n"));
    }
    assert_eq!(writes(&moto.take_calls()), ["TerminateInstances"]);
    assert_eq!([running(), volumes(), interfaces()].concat(), [""; 0]);

    assert_eq!(run(&moto, &["apply"], &input).status, 0);
    assert_eq!(running().len(), 1);
}

#[test]
fn apply_rides_out_throttling_a_lost_reply_and_a_late_listing() {
    let aws = Script::start();
    let nothing = || listing(&[]);
    let running = listing(&[instance("i-0a", "running", "")]);
    aws.on(
        "DescribeInstances",
        [error(503, "RequestLimitExceeded"), nothing(), nothing(), nothing(), nothing(), running],
    );
    aws.on(
        "RunInstances",
        [Reply::Lost, testkit::aws::replies::launched(&instance("i-0a", "pending", ""))],
    );
    let output = run(&aws, &["apply"], &machine(json!({})));
    assert!(
        output.status == 0 && output.err.contains("EC2 does not list i-0a yet"),
        "{}",
        output.err
    );
    let [first, second] = &sent(&aws.take_calls(), "RunInstances")[..] else {
        panic!("not two launches")
    };
    assert_eq!(first, second);
}

#[test]
fn no_capacity_fails_at_once_with_the_clouds_code() {
    let aws = Script::start();
    aws.on("RunInstances", [error(500, "InsufficientInstanceCapacity")]);
    let output = run(&aws, &["apply", "-o", "json"], &machine(json!({})));
    let expected = json!({
        "kind": "Capacity",
        "code": "InsufficientInstanceCapacity",
        "requestID": "req-7",
        "field": null,
    });
    assert_eq!((output.status, &output.json()["results"][0]["error"]), (1, &expected));
    assert_eq!(writes(&aws.take_calls()), ["RunInstances"]);
}

#[test]
fn waiting_can_be_skipped_or_limited() {
    let aws = Script::start();
    let once = run(&aws, &["apply", "--no-wait"], &machine(json!({})));
    assert!(
        once.status == 0 && once.out.contains("pending") && once.err.contains("no user data"),
        "{}",
        once.err
    );
    let late = run(&aws, &["apply", "--timeout", "0"], &machine(json!({})));
    assert!(late.status == 1 && late.err.contains("the time is up"), "{}", late.err);
}

#[test]
fn a_call_that_outlasts_the_timeout_is_broken_off_and_ends_the_run() {
    let silent = Server::start(|_| {
        loop {
            std::thread::park();
        }
    });
    let output = run(&silent, &["apply", "--timeout", "0", "-o", "json"], &machines(3));
    assert!(output.status == 1 && output.err.contains("ran out during a call"), "{}", output.err);
    let results = output.json()["results"].take();
    assert_eq!([&results[1]["message"], &results[2]["message"]], ["not begun"; 2]);
    assert_eq!(results[0]["namespace"], "openshift-machine-api");
}

#[test]
fn a_closed_pipe_does_not_hide_a_machine_that_failed() {
    let aws = Script::start();
    let elsewhere = machine(json!({"placement": {"region": null}}));
    // The results of those before it are more than a buffer holds.
    let input = format!("{}{elsewhere}", machines(60));
    let mut status = command(aws.url(), &["status", "--region", "eu-west-1", "-"]);
    assert_eq!(finish_unread(&mut status, &input), 1);
    assert!(aws.take_calls().len() >= 60);
}

#[test]
fn user_data_comes_from_a_file_or_a_whole_secret() {
    let aws = Script::start();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "hunter2").unwrap();
    run(
        &aws,
        &["apply", "--no-wait", "--user-data", file.path().to_str().unwrap()],
        &machine(json!({})),
    );
    assert_eq!(sent(&aws.take_calls(), "RunInstances")[0]["UserData"], "aHVudGVyMg==");

    let broken = run(
        &aws,
        &["apply"],
        &format!("{}{}", machine(json!({})), secret(json!({"userData": "hunter2!"}))),
    );
    assert!(
        broken.status == 1 && broken.err.contains("not base64") && !broken.err.contains("hunter2")
    );
    assert!(aws.take_calls().is_empty());
}

#[test]
fn the_region_and_credentials_come_from_the_standard_chain() {
    let aws = Script::start();
    let input = machine(json!({"placement": null, "ami": "broken"})).to_string();
    let status = || command(aws.url(), &["status", "-"]);
    assert!(finish(&mut status(), &input).err.contains("set it, or AWS_REGION"));
    assert_eq!(finish(status().env("AWS_REGION", "eu-west-1"), &input).status, 0);
    assert!(aws.take_calls()[0].headers["authorization"].contains("/eu-west-1/ec2/"));

    let keyless =
        finish(status().env("AWS_REGION", "eu-west-1").env_remove("AWS_ACCESS_KEY_ID"), &input);
    assert!(keyless.status == 1 && keyless.err.contains("no AWS credentials"), "{}", keyless.err);
}

#[test]
fn delete_does_not_look_in_a_region_that_the_zone_is_not_in() {
    let aws = Script::start();
    let input = machine(json!({"placement": {"region": null}}));
    let elsewhere = run(&aws, &["delete", "--region", "eu-west-1"], &input);
    assert!(
        elsewhere.status == 1 && elsewhere.err.contains("not a zone of eu-west-1"),
        "{}",
        elsewhere.err
    );
    assert!(aws.take_calls().is_empty());

    assert_eq!(run(&aws, &["delete", "--region", "us-east-2"], &input).status, 0);
    assert!(aws.take_calls()[0].headers["authorization"].contains("/us-east-2/ec2/"));
}
