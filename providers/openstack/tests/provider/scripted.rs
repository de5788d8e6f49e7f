//! What the lab cannot show, on replies in the forms of the API references.

use machine_api_openstack::plan;
use machine_api_provider::ErrorKind::{
    Capacity, Configuration, Throttled, Transient, Unauthorized,
};
use machine_api_provider::{Provider, Request};
use machine_api_types::infrastructure::v1beta2::openstack::{IdOrFilter, OpenStackMachine};
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::http::{Call, Reply};
use testkit::openstack::{Script, machine, openshift_machine, port, reply, writes};

use crate::{Subject, USER_DATA, assert_says, group, openshift, provider, said, server};

/// The mark of the machine `m` of the cluster `c` in the namespace `team`. It must not change,
/// because users' resources have such marks.
pub(crate) const MARK: &str = "f349b3f148ca39e0";

pub(crate) fn scripted(spec: Value) -> (Script, Subject<OpenStackMachine>) {
    let cloud = Script::start();
    let subject = server(&provider(&Script::clouds_yaml(cloud.url())), machine("c", "m", spec));
    (cloud, subject)
}

pub(crate) fn own_server(fields: Value) -> Value {
    testkit::fixtures::patched(
        json!({"id": "s-1", "name": "m", "metadata": {"machine-api.rs:owner": MARK}}),
        fields,
    )
}

pub(crate) fn listed(key: &str, resources: Value) -> [Reply; 1] {
    [reply(200, json!({key: resources}))]
}

#[tokio::test]
async fn what_is_sent_is_the_plan() {
    let ports = [port(json!({
        "trunk": true,
        "vnicType": "direct",
        "profile": {"ovsHWOffload": true, "trustedVF": true},
        "fixedIPs": [{"subnet": {"filter": {"cidr": "192.0.2.0/24"}}}],
    }))];
    let (cloud, mut subject) = scripted(json!({
        "ports": ports,
        "tags": ["a"],
        "rootVolume": {"sizeGiB": 9},
        "securityGroups": [{"filter": {"name": "g"}}],
    }));
    subject.ensure().await.unwrap();
    let valid = validate(subject.object.clone(), &Context::default()).unwrap();
    let plan = plan(Request::new(&valid).with_user_data(USER_DATA)).unwrap();

    let mut planned = json!(plan.steps)
        .to_string()
        .replace("<user data>", "aHVudGVyMg==")
        .replace("<the project of the credentials>", Script::PROJECT);
    for (number, step) in (1..).zip(&plan.steps) {
        let resource = step.operation.split_once(" /").unwrap().1.trim_end_matches('s');
        planned = planned.replace(&format!("<step {number}: id>"), &format!("{resource}-1"));
    }
    let as_sent = |call: &Call| {
        let mut query = json!({});
        for (name, value) in call.query() {
            query[&name] =
                if query[&name].is_null() { value.into() } else { json!([query[&name], value]) };
        }
        json!([call.operation(), if call.method == "GET" { query } else { call.json() }])
    };
    let planned: Vec<Value> = serde_json::from_str(&planned).unwrap();
    let calls = cloud.take_calls();
    // The login and the question for Nova's microversions are not steps.
    let sent = calls.iter().skip(1).filter(|call| call.operation() != "GET /").map(as_sent);
    assert_eq!(
        sent.collect::<Vec<_>>(),
        planned.iter().map(|step| json!([step["operation"], step["request"]])).collect::<Vec<_>>()
    );

    let last = calls.last().unwrap();
    assert_eq!(
        (&*last.target, &*last.headers["openstack-api-version"]),
        (&*format!("/compute/v2.1/{}/servers", Script::PROJECT), "compute 2.60")
    );
    assert!(calls.iter().any(|call| call.target == "/compute/v2.1/"));
}

#[tokio::test]
async fn a_refusal_says_whether_to_retry_and_keeps_its_request_id() {
    let nova = |key: &str, message: &str| json!({key: {"message": message}});
    let neutron =
        |type_: &str| json!({"NeutronError": {"type": type_, "message": "No.", "detail": ""}});
    let cases = [
        (
            "POST /servers",
            403,
            nova("forbidden", "Quota exceeded for cores: Requested 1"),
            Capacity,
        ),
        ("POST /servers", 403, nova("forbidden", "Policy doesn't allow it."), Unauthorized),
        (
            "POST /servers",
            400,
            nova("badRequest", "Invalid input. Value: {'user_data': 'aHVudGVyMg=='}"),
            Configuration,
        ),
        ("POST /servers", 409, nova("conflictingRequest", "Port is still in use."), Transient),
        ("POST /servers", 500, nova("computeFault", "Unexpected API Error."), Transient),
        ("POST /ports", 409, neutron("OverQuota"), Capacity),
        ("POST /ports", 409, neutron("IpAddressGenerationFailure"), Capacity),
        ("POST /ports", 409, neutron("MacAddressInUse"), Configuration),
        ("POST /volumes", 413, nova("overLimit", "VolumeLimitExceeded"), Capacity),
        ("GET /images", 429, json!("slow down"), Throttled),
    ];
    for (operation, status, body, kind) in cases {
        let (cloud, mut subject) = scripted(json!({"rootVolume": {"sizeGiB": 9}}));
        cloud.on(operation, [reply(status, body)]);
        let error = subject.ensure().await.unwrap_err();
        assert_eq!((error.kind(), error.request_id()), (kind, Some("req-7")), "{error}");
        let shown = format!("{error:?} {:?}", subject.provider);
        assert!(
            error.to_string().contains(operation)
                && !["aHVudGVyMg", "sesame", "secret-token"]
                    .iter()
                    .any(|secret| shown.contains(secret)),
            "{shown}"
        );
    }
}

#[tokio::test]
async fn a_malformed_reply_is_an_error_to_retry_and_never_an_absence() {
    for operation in ["GET /servers/detail", "GET /ports", "POST /ports", "POST /servers"] {
        let wrong_types = r#"{"servers": 1, "ports": {}, "port": {}, "server": "x"}"#;
        for (body, problem) in [
            ("<html>", "the reply is not JSON"),
            ("[]", "the reply has no "),
            ("{}", "the reply has no "),
            (wrong_types, "the reply has no "),
        ] {
            let (cloud, mut subject) = scripted(json!({}));
            cloud.on(operation, [Reply::With(200, body.into())]);
            assert_says(subject.ensure().await, &["Transient", problem]);
            if operation.starts_with("GET") {
                assert_says(subject.delete().await, &["Transient"]);
            }
        }
    }
}

#[tokio::test]
async fn a_server_without_an_id_is_an_error_and_nothing_is_written() {
    let (cloud, mut subject) = scripted(json!({}));
    let mut server = own_server(json!({"status": "ACTIVE"}));
    server["id"] = Value::Null;
    cloud.on("GET /servers/detail", listed("servers", json!([server])));
    assert_says(subject.delete().await, &["Transient", "has no `id`"]);
    // The first call is the login.
    assert!(cloud.take_calls().iter().skip(1).all(|call| call.method == "GET"));
}

#[tokio::test]
async fn every_list_follows_its_pages_at_our_own_address() {
    let (cloud, mut subject) = scripted(json!({"serverGroup": {"filter": {"name": "g"}}}));
    let next = json!([{"rel": "next", "href": "http://127.0.0.1:1/flavors?limit=1&marker=a%20b"}]);
    let last = reply(200, json!({"flavors": [{"id": "f-2", "name": "m1.small"}]}));
    cloud.on(
        "GET /flavors",
        [
            reply(200, json!({"flavors": [{"id": "a b", "name": "other"}], "flavors_links": next})),
            last,
        ],
    );
    let groups =
        [json!([{"id": "g-1", "name": "other"}]), json!([{"id": "g-2", "name": "g"}]), json!([])];
    cloud
        .on("GET /os-server-groups", groups.map(|page| reply(200, json!({"server_groups": page}))));
    subject.ensure().await.unwrap();
    let calls = cloud.take_calls();
    let body = calls.last().unwrap().json();
    assert_eq!(
        [&body["server"]["flavorRef"], &body["os:scheduler_hints"]["group"]],
        ["f-2", "g-2"]
    );
    assert!(
        ["marker=a+b", "offset=2"]
            .iter()
            .all(|end| calls.iter().any(|call| call.target.ends_with(end)))
    );

    // The second image is on page two, and that page would repeat for ever.
    let (cloud, mut subject) = scripted(json!({}));
    let page =
        |id: &str| reply(200, json!({"images": [{"id": id}], "next": "/v2/images?marker=i"}));
    cloud.on("GET /images", [page("i-1"), page("i-2")]);
    assert_says(subject.ensure().await, &["2 images match name `rhcos`: i-1", "i-2"]);
}

#[tokio::test]
async fn each_state_of_a_server_is_reported() {
    let fault =
        json!({"code": 500, "message": "Build of instance s-1 aborted:\n\u{1b}[2Jdisk full"});
    let cases = [
        (json!({"status": "SHUTOFF"}), "pending: s-1 is SHUTOFF"),
        (json!({"status": "ACTIVE", "OS-EXT-STS:task_state": "deleting"}), "pending: s-1"),
        (json!({"status": "SOFT_DELETED"}), "absent"),
        (
            json!({"status": "ERROR", "fault": fault}),
            "Configuration: the server s-1 is in ERROR: Build of instance s-1 aborted: \
             \\u{1b}[2Jdisk full",
        ),
    ];
    for (fields, expected) in cases {
        let (cloud, mut subject) = scripted(json!({}));
        cloud.on("GET /servers/detail", listed("servers", json!([own_server(fields)])));
        assert_says(subject.observe().await, &[expected]);
    }

    let (cloud, subject) = scripted(json!({}));
    let failed = own_server(
        json!({"status": "ERROR", "fault": fault, "flavor": {"original_name": "2 CPUs"}}),
    );
    cloud.on("GET /servers/detail", listed("servers", json!([failed])));
    let mut subject = openshift(&subject.provider, openshift_machine("c", "m", json!({})));
    subject.ensure().await.unwrap_err();
    let recorded = subject.json();
    assert_eq!(
        [&recorded["spec"]["providerID"], &recorded["status"]["errorReason"]],
        ["openstack:///s-1", "CreateError"]
    );
    assert!(
        validate(subject.object, &Context::default()).is_ok()
            && writes(&cloud.take_calls()).is_empty()
    );
}

#[tokio::test]
async fn a_volume_is_awaited_and_one_that_failed_or_is_outdated_is_reported() {
    let (cloud, mut subject) = scripted(json!({"rootVolume": {"sizeGiB": 9}}));
    subject.ensure().await.unwrap();
    let made =
        cloud.take_calls().iter().find(|call| call.operation() == "POST /volumes").unwrap().json()
            ["volume"]
            .take();
    for (status, size, expected) in [
        ("downloading", 9, "pending: the volume v is downloading"),
        ("error", 9, "spec.rootVolume: the volume v could not"),
        ("available", 10, "an earlier spec"),
    ] {
        let (cloud, mut subject) = scripted(json!({"rootVolume": {"sizeGiB": size}}));
        cloud.on(
            "GET /volumes/detail",
            listed(
                "volumes",
                json!([
                    {"id": "v", "name": "m-root", "status": status, "metadata": made["metadata"]},
                ]),
            ),
        );
        assert_says(subject.ensure().await, &[expected]);
        assert_eq!(writes(&cloud.take_calls()), ["POST /ports"]);
    }
}

#[tokio::test]
async fn a_cloud_may_lack_cinder_and_trunks() {
    let (cloud, mut subject) = scripted(json!({"trunk": true}));
    cloud.on("POST /auth/tokens", [Script::token(cloud.url(), |service| service != "volumev3")]);
    cloud.on("GET /extensions", listed("extensions", json!([{"alias": "router"}])));
    assert_says(subject.ensure().await, &["spec.trunk: needs Neutron's trunk extension"]);
    assert_eq!(said(subject.delete().await), "absent");
    assert_eq!(writes(&cloud.take_calls()), [""; 0]);
}

#[tokio::test]
async fn a_port_that_names_nothing_is_on_the_clusters_network_or_the_only_one() {
    for (network, asked) in [(None, "project_id"), (Some(IdOrFilter::by_filter("nodes")), "name")] {
        let (cloud, mut subject) = scripted(json!({"ports": null}));
        subject.provider = network
            .into_iter()
            .fold(subject.provider, |provider, network| provider.with_cluster_network(network));
        subject.ensure().await.unwrap();
        let calls = cloud.take_calls();
        assert!(calls.iter().any(|call| call.operation() == "GET /networks"
            && call.query().iter().any(|(name, _)| name == asked)));
        assert!(calls.iter().any(|call| call.json()["port"]["network_id"] == "network-1"));
    }
}

#[tokio::test]
async fn user_data_past_novas_limit_is_refused_before_anything_is_made() {
    let (cloud, subject) = scripted(json!({}));
    let valid = validate(subject.object.clone(), &Context::default()).unwrap();
    let ensure = async |length| {
        subject.provider.ensure(&Request::new(&valid).with_user_data(vec![0; length])).await
    };
    assert_says(ensure(49_150).await, &["Configuration: the user data has 49150 bytes"]);
    assert_eq!(writes(&cloud.take_calls()), [""; 0]);
    assert_says(ensure(49_149).await, &["pending"]);
}

#[tokio::test]
async fn of_groups_that_were_made_twice_one_is_left() {
    let (cloud, subject) = scripted(json!({}));
    let listed_group = |id: &str, name: &str, members: Value| {
        json!({
            "id": id,
            "name": name,
            "policy": "affinity",
            "members": members,
        })
    };
    let name = &format!("m-{MARK}");
    cloud.on(
        "GET /os-server-groups",
        listed(
            "server_groups",
            json!([listed_group("a", name, json!([])), listed_group("b", name, json!(["s"]))]),
        ),
    );
    assert_says(group(&subject.provider, "c", "m", "affinity").ensure().await, &["ready: b"]);
    assert_eq!(writes(&cloud.take_calls()), ["DELETE /os-server-groups/a"]);

    // OpenShift's: a rival's appears between our last look and our own.
    let both =
        json!([listed_group("server_group-1", "g", json!([])), listed_group("z", "g", json!([]))]);
    cloud.on(
        "GET /os-server-groups",
        [json!([]), json!([]), both].map(|all| reply(200, json!({"server_groups": all}))),
    );
    let mut racer =
        openshift(&subject.provider, openshift_machine("c", "m", json!({"serverGroupName": "g"})));
    assert_says(racer.ensure().await, &["pending: creating"]);
    assert_eq!(
        writes(&cloud.take_calls()),
        ["POST /os-server-groups", "DELETE /os-server-groups/server_group-1"]
    );
    assert_says(
        racer.ensure().await,
        &["Transient: spec.providerSpec.value.serverGroupName: 2 server groups match"],
    );
}

#[tokio::test]
async fn a_floating_ip_that_was_taken_off_is_put_back() {
    let (cloud, subject) = scripted(json!({}));
    cloud.on(
        "GET /servers/detail",
        listed("servers", json!([own_server(json!({"status": "ACTIVE"}))])),
    );
    cloud.on("GET /floatingips", listed("floatingips", json!([{"id": "f", "port_id": null}])));
    cloud.on("GET /ports", listed("ports", json!([{"id": "p", "name": "m-0"}])));
    openshift(&subject.provider, openshift_machine("c", "m", json!({"floatingIP": "203.0.113.9"})))
        .start()
        .await;
    assert_eq!(writes(&cloud.take_calls()), ["PUT /floatingips/f"]);
}

#[tokio::test]
async fn a_machine_of_another_cloud_is_not_reported_as_absent() {
    let (_cloud, subject) = scripted(json!({}));
    assert_says(
        openshift(&subject.provider, testkit::fixtures::machine(json!({}))).delete().await,
        &["must be OpenstackProviderSpec"],
    );
}
