//! A request for a server whose outcome is unknown, and a machine that has two.

use machine_api_support::time::now;
use machine_api_types::infrastructure::v1beta2::OpenStackMachine;
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::http::Reply;
use testkit::openstack::{Lab, Script, machine, port, reply, writes};

use crate::scripted::{MARK, listed, own_server, scripted};
use crate::{Subject, assert_says, id, lab, provider, server, warnings};

const LONG_AGO: &str = "2020-01-01T00:00:00Z";

fn claimed_port(id: &str, updated_at: Value) -> Value {
    let description = format!("machine-api.rs:{MARK}:00000000:launching");
    json!({"id": id, "name": "m-0", "description": description, "updated_at": updated_at})
}

fn listed_server(id: &str, status: &str, created: Value) -> Value {
    let mut server = own_server(json!({"id": id, "status": status, "created": created}));
    server["OS-SRV-USG:launched_at"] = if status == "ACTIVE" { created } else { Value::Null };
    server
}

/// Sets the coming lists of ports to one that is attached, or to none.
fn has_ports(cloud: &Script, answers: &[bool]) {
    let ports = |has: &bool| if *has { json!([{"id": "p", "name": "m-0"}]) } else { json!([]) };
    cloud.on("GET /ports", answers.iter().map(|has| reply(200, json!({"ports": ports(has)}))));
}

#[tokio::test]
async fn a_claim_stays_only_if_the_request_may_still_take_effect() {
    let cases = [
        (Reply::Lost, true),
        (reply(504, json!({})), true),
        (reply(400, json!({"message": "Volume v status must be available to reserve."})), true),
        (reply(503, json!({})), false),
        (reply(400, json!({})), false),
    ];
    for (answer, stays) in cases {
        let (cloud, mut subject) = scripted(json!({}));
        cloud.on("POST /servers", [answer]);
        subject.ensure().await.unwrap_err();
        let calls = cloud.take_calls();
        let last = calls.iter().rfind(|call| call.operation() == "PUT /ports/port-1").unwrap();
        assert_eq!(last.body.contains(":launching"), stays);
    }
}

#[tokio::test]
async fn a_fresh_claim_holds_up_ensure_and_delete_and_an_old_one_does_not() {
    let (cloud, mut subject) = scripted(json!({}));
    cloud.on("GET /ports", listed("ports", json!([claimed_port("p", json!(now()))])));
    assert_says(subject.ensure().await, &["pending: a server was asked for"]);
    assert_says(subject.delete().await, &["pending: a server was asked for"]);
    assert_eq!(writes(&cloud.take_calls()), [""; 0]);

    let old = reply(200, json!({"ports": [claimed_port("p", json!(LONG_AGO))]}));
    cloud.on("GET /ports", [old.clone(), old, reply(200, json!({"ports": []}))]);
    assert_says(subject.delete().await, &["absent"]);
    assert_says(subject.ensure().await, &["is BUILD"]);
}

#[tokio::test]
async fn a_caller_yields_to_a_claim_on_another_port() {
    let (cloud, mut subject) = scripted(json!({}));
    let lists = [json!([]), json!([claimed_port("rival", json!(now()))])];
    cloud.on("GET /ports", lists.map(|ports| reply(200, json!({"ports": ports}))));
    assert_says(subject.ensure().await, &["pending: another caller"]);
    let expected = ["POST /ports", "PUT /ports/port-1", "PUT /ports/port-1"];
    assert_eq!(writes(&cloud.take_calls()), expected);
}

#[tokio::test]
async fn only_a_duplicate_that_cannot_be_the_node_is_deleted() {
    let (new, old) = (json!(now()), json!(LONG_AGO));
    let cases = [
        ("ERROR", &old, false, true),
        ("ACTIVE", &new, false, true),
        ("ACTIVE", &new, true, false),
        ("ACTIVE", &old, false, false),
    ];
    for (status, created, has_port, is_deleted) in cases {
        let (cloud, mut subject) = scripted(json!({}));
        let both = [
            listed_server("a", "ACTIVE", created.clone()),
            listed_server("b", status, created.clone()),
        ];
        cloud.on("GET /servers/detail", listed("servers", json!(both)));
        has_ports(&cloud, &[true, has_port, true]);
        let warnings = warnings(subject.ensure().await);
        assert_eq!(warnings[0], "the server b is this machine's too; keep a");
        let expected = if is_deleted { &["DELETE /servers/b"][..] } else { &[] };
        assert_eq!(writes(&cloud.take_calls()), expected, "{status} {created} {has_port}");
    }
}

#[tokio::test]
async fn a_caller_that_has_recorded_the_worse_server_deletes_neither() {
    for (status, has_port) in [("ERROR", false), ("ACTIVE", false), ("ACTIVE", true)] {
        let (cloud, mut subject) = scripted(json!({"providerID": "openstack:///b"}));
        let created = json!(now());
        let both =
            [listed_server("a", "ACTIVE", created.clone()), listed_server("b", status, created)];
        cloud.on("GET /servers/detail", listed("servers", json!(both)));
        has_ports(&cloud, &[has_port, true, has_port]);
        let observed = match subject.ensure().await {
            Ok(progress) => progress.observed().cloned(),
            Err(error) => error.observed().cloned(),
        };
        let observed = observed.unwrap();
        assert_eq!(observed.id, "b");
        assert!(observed.warnings[0].contains("server a is this machine's too, and is the one"));
        assert_eq!(writes(&cloud.take_calls()), [""; 0]);
    }
}

/// A machine that is recorded as ready, with the old server `a`.
async fn ready_on_a() -> (Script, Subject<OpenStackMachine>) {
    let (cloud, mut subject) = scripted(json!({}));
    cloud.on(
        "GET /servers/detail",
        listed("servers", json!([listed_server("a", "ACTIVE", json!(LONG_AGO))])),
    );
    has_ports(&cloud, &[true]);
    assert_says(subject.ensure().await, &["ready"]);
    (cloud, subject)
}

#[tokio::test]
async fn a_failed_duplicate_that_lists_the_nodes_port_is_deleted_only_beside_a_new_server() {
    const MAC: &str = "02:00:00:00:00:01";
    let cases = [
        (ready_on_a().await, json!(now()), false),
        (scripted(json!({})), json!(LONG_AGO), false),
        (scripted(json!({})), json!(now()), true),
    ];
    for ((cloud, mut subject), created, is_deleted) in cases {
        let cache = json!({"addresses": {"n": [{"OS-EXT-IPS-MAC:mac_addr": MAC}]}});
        let failed = patched(listed_server("b", "ERROR", created.clone()), cache);
        let both = [listed_server("a", "ACTIVE", created), failed];
        cloud.on("GET /servers/detail", listed("servers", json!(both)));
        let held = json!([{"id": "p", "name": "m-0", "mac_address": MAC}]);
        let lists = [held.clone(), json!([]), held];
        cloud.on("GET /ports", lists.map(|ports| reply(200, json!({"ports": ports}))));
        let result = subject.ensure().await;
        assert_eq!(writes(&cloud.take_calls()) == ["DELETE /servers/b"], is_deleted);
        if !is_deleted {
            assert_says(result.clone(), &["ready"]);
            assert!(warnings(result)[0].contains("Deleting b would unbind the port p"));
        }
    }
}

#[tokio::test]
async fn the_step_that_deletes_a_duplicate_is_not_ready() {
    let (cloud, mut subject) = ready_on_a().await;
    let both = [
        listed_server("a", "ACTIVE", json!(LONG_AGO)),
        listed_server("b", "ERROR", json!(LONG_AGO)),
    ];
    cloud.on("GET /servers/detail", listed("servers", json!(both)));
    has_ports(&cloud, &[true, false, true]);
    assert_says(subject.ensure().await, &["pending: deleting a server"]);
}

#[tokio::test]
async fn the_server_that_was_ready_is_the_one_to_keep() {
    for (status, created) in [("SHUTOFF", LONG_AGO), ("ACTIVE", "2021-01-01T00:00:00Z")] {
        let (cloud, mut subject) = ready_on_a().await;
        let node = patched(listed_server("a", "ACTIVE", json!(created)), json!({"status": status}));
        let both = [node, listed_server("b", "ACTIVE", json!(LONG_AGO))];
        cloud.on("GET /servers/detail", listed("servers", json!(both)));
        let warnings = warnings(subject.ensure().await);
        assert_eq!(warnings[0], "the server b is this machine's too; keep a");
        assert_eq!(writes(&cloud.take_calls()), [""; 0]);
    }
}

#[tokio::test]
async fn a_missing_port_is_made_only_for_a_new_server() {
    for (created, is_new) in [(json!(now()), true), (json!(LONG_AGO), false)] {
        let (cloud, mut subject) = scripted(json!({"ports": [port(json!({})), port(json!({}))]}));
        cloud.on(
            "GET /servers/detail",
            listed("servers", json!([listed_server("a", "ACTIVE", created)])),
        );
        has_ports(&cloud, &[true]);
        let expected = if is_new { "pending: a lacks its port m-1" } else { "ready" };
        assert_says(subject.observe().await, &[expected]);
        assert_eq!(writes(&cloud.take_calls()), [""; 0]);
        assert_says(subject.ensure().await, &[expected]);
        let calls = cloud.take_calls();
        let made = calls.iter().find(|call| call.operation() == "POST /ports");
        assert_eq!(made.is_some_and(|call| call.json()["port"]["name"] == "m-1"), is_new);
    }
}

#[tokio::test]
async fn a_port_that_was_attached_between_two_lists_is_not_made_again() {
    let (cloud, mut subject) = scripted(json!({}));
    cloud.on(
        "GET /servers/detail",
        listed("servers", json!([listed_server("a", "ACTIVE", json!(now()))])),
    );
    let lists = [json!([]), json!([{"id": "p", "name": "m-0", "device_id": "a"}])];
    cloud.on("GET /ports", lists.map(|ports| reply(200, json!({"ports": ports}))));
    assert_says(subject.ensure().await, &["ready"]);
    assert_eq!(writes(&cloud.take_calls()), [""; 0]);
}

#[tokio::test]
async fn neither_server_is_recorded_while_one_is_being_built() {
    let (cloud, mut subject) = scripted(json!({}));
    let both =
        [listed_server("a", "ACTIVE", json!(now())), listed_server("b", "BUILD", json!(now()))];
    cloud.on("GET /servers/detail", listed("servers", json!(both)));
    assert_says(subject.ensure().await, &["pending: the machine has 2 servers"]);
    assert_eq!(subject.json()["spec"]["providerID"], Value::Null);
}

#[tokio::test]
async fn a_port_that_nova_cannot_attach_again_is_replaced_only_on_a_new_server() {
    for (created, is_new) in [(json!(now()), true), (json!("2021-01-01T00:00:00Z"), false)] {
        let (cloud, mut subject) = scripted(json!({}));
        cloud.on(
            "GET /servers/detail",
            listed("servers", json!([listed_server("a", "ACTIVE", created)])),
        );
        let description = format!("machine-api.rs:{MARK}:00000000");
        let loose =
            json!({"id": "p", "name": "m-0", "description": description, "created_at": LONG_AGO});
        cloud.on(
            "GET /ports",
            [json!([]), json!([loose])].map(|all| reply(200, json!({"ports": all}))),
        );
        cloud.on("POST /servers/a/os-interface", [reply(500, json!({}))]);
        assert_eq!(subject.ensure().await.is_ok(), is_new);
        assert_eq!(writes(&cloud.take_calls()).contains(&"POST /ports".to_owned()), is_new);
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn two_servers_on_one_port_heal_to_one_that_has_a_port() {
    let lab = Lab::connect();
    let proxy = lab.proxy(|_, _| {});
    let provider = provider(&proxy.clouds_yaml(&lab.member));
    let fresh = || server(&provider, machine(&lab.cluster, &lab.name("0"), json!({})));
    // The first server only gives us the request, and leaves its port.
    let mut first = fresh();
    first.start().await;
    let calls = proxy.take_calls();
    let request = calls.iter().find(|call| call.operation() == "POST /servers").unwrap().json();
    let path = format!("servers/{}", id(&lab.member.named("servers", &lab.cluster)[0]));
    lab.member.call("compute", "DELETE", &path, Value::Null);
    assert_says(first.settle().await, &["lost"]);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| lab.member.call("compute", "POST", "servers", request.clone()));
        }
    });

    let mut subject = fresh();
    subject.start().await;
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 0, 0, 0]);
    let port = lab.member.named("ports", &lab.cluster).remove(0);
    assert_eq!(port["device_id"], subject.json()["status"]["instanceID"]);
    subject.remove().await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_port_that_nova_took_from_a_new_server_is_made_good() {
    let (lab, provider) = lab();
    let object = machine(&lab.cluster, &lab.name("0"), json!({"trunk": true}));
    let fresh = || server(&provider, object.clone());
    fresh().start().await;
    // As Nova does when it cleans up after a duplicate.
    let port = lab.member.named("ports", &lab.cluster).remove(0);
    let unbind = json!({"port": {"device_id": "", "device_owner": "", "binding:host_id": null}});
    lab.admin.call("network", "PUT", &format!("ports/{}", id(&port)), unbind);

    assert_says(fresh().observe().await, &["pending", "lacks its port"]);
    let mut subject = fresh();
    subject.start().await;
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 1, 0, 0]);
    let port = lab.member.named("ports", &lab.cluster).remove(0);
    assert_eq!(port["device_id"], subject.json()["status"]["instanceID"]);
    subject.remove().await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn two_callers_that_keep_records_end_with_the_same_server() {
    let lab = Lab::connect();
    let apply = async || {
        let object = machine(&lab.cluster, &lab.name("0"), json!({"rootVolume": {"sizeGiB": 1}}));
        let mut subject = server(&provider(&lab.clouds_yaml(&lab.member)), object);
        for _ in 0..200 {
            match subject.ensure().await.map(|progress| progress.retry_after()) {
                Ok(None) => return subject,
                Ok(Some(pause)) => tokio::time::sleep(pause).await,
                Err(error) => assert!(error.is_retryable(), "{error}"),
            }
        }
        panic!("it never ran")
    };
    let (mut a, mut b) = tokio::join!(apply(), apply());
    assert_eq!(warnings(b.ensure().await), [""; 0]);
    assert_eq!(a.json()["spec"]["providerID"], b.json()["spec"]["providerID"]);
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 0, 1, 0]);
    a.remove().await;
}
