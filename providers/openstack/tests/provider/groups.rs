//! Server groups on the lab's three hypervisors.

use std::collections::BTreeSet;

use machine_api_types::infrastructure::v1beta1::OpenStackServerGroup;
use serde_json::json;
use testkit::fixtures::patched;
use testkit::openstack::{Lab, machine, object, openshift_machine, writes};

use crate::{Subject, assert_says, group, id, lab, openshift, provider, said, server};

fn hosts(lab: &Lab) -> BTreeSet<String> {
    let running = lab
        .member
        .named("servers", &lab.cluster)
        .into_iter()
        .filter(|server| server["status"] == "ACTIVE");
    running.map(|server| server["hostId"].to_string()).collect()
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn three_apart_land_on_three_hosts_and_a_fourth_is_told_why_it_cannot() {
    let (lab, provider) = lab();
    let cluster = &lab.cluster;
    let spec = json!({"serverGroupRef": {"name": cluster}});
    let mut members = ["0", "1", "2", "3"]
        .map(|n| server(&provider, machine(cluster, &lab.name(n), spec.clone())));
    assert_says(members[0].ensure().await, &["pending: waiting for the OpenStackServerGroup"]);
    assert_eq!(lab.member.counts(cluster), [0; 5]);

    let mut group = group(&provider, cluster, cluster, "anti-affinity");
    group.start().await;
    // All at once, as a controller would.
    let [a, b, c, fourth] = &mut members;
    for member in [&mut *a, b, c] {
        assert_says(member.ensure().await, &["pending"]);
    }
    tokio::join!(a.start(), b.start(), c.start());
    assert_eq!(hosts(&lab).len(), 3);

    for _ in 0..2 {
        assert_says(
            fourth.settle().await,
            &["Capacity", "No valid host", "anti-affinity policy and 3 other members"],
        );
    }
    let status = fourth.json()["status"].take();
    assert_eq!(
        (&status["instanceState"], &status["conditions"][0]["reason"]),
        (&json!("ERROR"), &json!("InsufficientResources"))
    );
    assert_eq!(lab.member.counts(cluster), [4, 4, 0, 0, 1]);

    assert_says(group.delete().await, &["pending", "it has 4"]);
    assert_eq!(group.json()["status"]["id"], lab.member.named("server_groups", cluster)[0]["id"]);
    for member in &mut members {
        member.remove().await;
    }
    group.remove().await;
    assert_eq!(lab.member.counts(cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn five_softly_apart_all_run() {
    let (lab, provider) = lab();
    let cluster = &lab.cluster;
    // A group that belongs to no cluster serves any in its namespace.
    let mut group = group(&provider, "", cluster, "soft-anti-affinity");
    group.start().await;
    let spec = json!({"serverGroupRef": {"name": cluster}});
    let mut members = ["0", "1", "2", "3", "4"]
        .map(|n| server(&provider, machine(cluster, &lab.name(n), spec.clone())));
    for member in &mut members {
        member.start().await;
    }
    assert_eq!(
        lab.member.named("server_groups", cluster)[0]["members"].as_array().unwrap().len(),
        5
    );
    assert_eq!(hosts(&lab).len(), 3);
    for member in &mut members {
        member.delete().await.unwrap();
    }
    for member in &mut members {
        member.remove().await;
    }
    group.remove().await;
    assert_eq!(lab.member.counts(cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_group_is_made_on_either_side_of_microversion_2_64() {
    let lab = Lab::connect();
    let cluster = &lab.cluster;
    for (highest, sent, has_rules) in [("2.63", "policies", false), ("2.64", "policy", true)] {
        let proxy = lab.proxy(move |call, reply| {
            if call.operation() == "GET /" {
                reply["version"]["version"] = highest.into();
            }
        });
        let provider = provider(&proxy.clouds_yaml(&lab.member));
        let mut soft = group(&provider, cluster, cluster, "soft-affinity");
        soft.start().await;
        soft.start().await;
        let calls = proxy.take_calls();
        assert_eq!(writes(&calls), ["POST /os-server-groups"]);
        assert!(calls.iter().any(|call| call.json()["server_group"].get(sent).is_some()));
        assert_eq!(lab.member.named("server_groups", cluster)[0]["policy"], "soft-affinity");
        assert_says(
            group(&provider, cluster, cluster, "affinity").ensure().await,
            &["spec.policy", "`soft-affinity`"],
        );
        soft.remove().await;
        assert_says(soft.ensure().await, &["lost"]);

        let limited = object(
            "OpenStackServerGroup",
            cluster,
            cluster,
            json!({"policy": "anti-affinity", "rules": {"maxServerPerHost": 2}}),
        );
        let limited =
            patched(limited, json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1"}));
        let mut limited = Subject::<OpenStackServerGroup>::new(&provider, limited);
        if has_rules {
            limited.start().await;
            limited.start().await;
            assert_eq!(
                lab.member.named("server_groups", cluster)[0]["rules"],
                json!({"max_server_per_host": 2})
            );
        } else {
            assert_says(limited.ensure().await, &["spec.rules.maxServerPerHost", "has 2.63"]);
        }
        limited.remove().await;
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_group_of_the_same_name_elsewhere_is_neither_adopted_nor_deleted() {
    let (lab, provider) = lab();
    let name = &lab.cluster;
    let foreign = lab.member.create(
        "compute",
        "os-server-groups",
        "server_group",
        json!({"name": name, "policy": "affinity"}),
    );
    let mut groups = ["a", "b", "a"].map(|cluster| group(&provider, cluster, name, "affinity"));
    groups[2].object.metadata.namespace = Some("other".into());
    for group in &mut groups {
        assert_eq!(said(group.observe().await), "absent");
        group.start().await;
    }
    assert_eq!(lab.member.named("server_groups", name).len(), 4);
    let mut stranger =
        server(&provider, machine("c", &lab.name("0"), json!({"serverGroupRef": {"name": name}})));
    assert_says(stranger.ensure().await, &["waiting for the OpenStackServerGroup"]);

    // A group that is given by ID is joined, and outlives its member and any claim in a status.
    let mut member = server(
        &provider,
        machine("a", &lab.name("0"), json!({"serverGroup": {"id": id(&foreign)}})),
    );
    member.start().await;
    assert_eq!(
        lab.member.named("server_groups", name)[0]["members"],
        json!([member.json()["status"]["instanceID"]])
    );
    member.remove().await;
    for group in &mut groups {
        group.object.status.as_mut().unwrap().id = Some(id(&foreign).to_owned());
        group.remove().await;
    }
    assert_eq!(lab.member.named("server_groups", name), [foreign]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn machines_that_race_for_a_named_group_end_up_in_one() {
    let lab = Lab::connect();
    let cluster = &lab.cluster;
    // Each has a provider of its own, as in four processes.
    let race = async |suffix: &str| {
        let object =
            openshift_machine(cluster, &lab.name(suffix), json!({"serverGroupName": cluster}));
        let mut member = openshift(&provider(&lab.clouds_yaml(&lab.member)), object);
        for _ in 0..200 {
            match member.ensure().await.map(|progress| progress.retry_after()) {
                Ok(None) => return member,
                Ok(Some(pause)) => tokio::time::sleep(pause).await,
                Err(error) => assert!(error.is_retryable(), "{error}"),
            }
        }
        panic!("{suffix} never ran")
    };
    let mut members: [_; 4] = tokio::join!(race("0"), race("1"), race("2"), race("3")).into();
    let [group] = &lab.member.named("server_groups", cluster)[..] else { panic!("not one group") };
    assert_eq!(
        (&group["policy"], group["members"].as_array().unwrap().len()),
        (&json!("soft-anti-affinity"), 4)
    );
    for member in &mut members {
        member.remove().await;
    }
    assert_eq!(lab.member.counts(cluster), [0, 0, 0, 0, 1]);
}
