//! A cluster's infrastructure, made and destroyed.

use machine_api_ibmcloud::plan_cluster;
use machine_api_provider::{ErrorKind, Progress};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::http::Reply;
use testkit::ibmcloud::{self, Fake, existing_network};

use crate::*;

fn ours(fake: &Fake, collection: &str) -> Vec<String> {
    let mut names: Vec<_> = fake
        .names(collection)
        .iter()
        .filter_map(|name| name.strip_prefix("mill-x7k2p-").map(str::to_owned))
        .collect();
    names.sort();
    names
}

#[tokio::test]
async fn create_then_destroy_leaves_the_account_as_it_began() {
    for changes in [
        json!({}),
        internal(json!({})),
        existing_network(),
        internal(existing_network()),
        with_host(),
    ] {
        let fake = Fake::start();
        let (provider, config, before) = (&provider(&fake), config(changes.clone()), fake.items());
        assert_eq!(provider.observe_cluster(&config, ID).await.unwrap(), Progress::Absent);
        ready(async || provider.ensure_cluster(&config, ID).await).await;
        assert_eq!(fake.items()[..before.len()], before, "{changes}");

        let plan = plan_cluster(&config, ID).unwrap();
        let planned = plan
            .steps
            .iter()
            .map(|step| step.operation.as_str())
            .take_while(|name| *name != "create_resource_instance");
        let sent = fake.take_exchanges();
        let [mut planned, mut sent]: [Vec<_>; 2] =
            [planned.collect(), sent.iter().map(|(request, _)| request.operation).collect()];
        for all in [&mut planned, &mut sent] {
            all.retain(|name| name.starts_with("create"));
            all.sort();
        }
        assert_eq!(planned, sent, "{changes}");

        fake.take_calls();
        assert!(matches!(provider.ensure_cluster(&config, ID).await, Ok(Progress::Ready(_))));
        assert!(matches!(provider.observe_cluster(&config, ID).await, Ok(Progress::Ready(_))));
        let listed = provider.owned_resources(&config, ID).await.unwrap();
        assert_eq!(writes(&fake), [""; 0]);
        let made = fake.items().split_off(before.len());
        let made: Vec<_> =
            made.iter().filter(|item| !["rules", "pools"].contains(&&*item.collection)).collect();
        assert!(
            made.len() == listed.len()
                && made.iter().all(|item| listed.iter().any(|one| one.id == item.id())),
            "{listed:#?}"
        );

        gone(async || provider.delete_cluster(&config, ID).await).await;
        assert_eq!(fake.items(), before, "{changes}");
    }
}

#[tokio::test]
async fn the_network_follows_the_pools_and_only_a_published_cluster_is_public() {
    let zones = |zones: &[&str]| json!({"ibmcloud": {"zones": zones}});
    let pools = json!({
        "controlPlane": {"platform": zones(&["eu-de-1", "eu-de-2"])},
        "compute": [{"platform": zones(&["eu-de-2"])}],
    });
    for is_public in [true, false] {
        let fake = Fake::start();
        let (provider, config) = (
            &provider(&fake),
            config(if is_public { pools.clone() } else { internal(pools.clone()) }),
        );
        ready(async || provider.ensure_cluster(&config, ID).await).await;
        assert_eq!(
            ours(&fake, "subnets"),
            [
                "subnet-compute-eu-de-2",
                "subnet-control-plane-eu-de-1",
                "subnet-control-plane-eu-de-2"
            ]
        );
        assert_eq!(ours(&fake, "public_gateways"), ["pgateway-eu-de-1", "pgateway-eu-de-2"]);
        assert_eq!(fake.names("rules").len(), 18 + 3 * 3);
        assert_eq!(ours(&fake, "load_balancers").len(), 1 + usize::from(is_public));

        let hostname = |kind: &str| {
            fake.item("load_balancers", &format!("{ID}-kubernetes-api-{kind}")).json["hostname"]
                .clone()
        };
        let (records, at) = if is_public {
            ("dns_records", "/content")
        } else {
            ("resource_records", "/rdata/cname")
        };
        let target = |name| fake.item(records, name).json.pointer(at).unwrap().clone();
        assert_eq!(
            target("api.mill.example.com"),
            hostname(if is_public { "public" } else { "private" })
        );
        assert_eq!(target("api-int.mill.example.com"), hostname("private"));
        assert_eq!(fake.names("permitted_networks").len(), 2 - usize::from(is_public));
    }
}

#[tokio::test]
async fn what_the_account_lacks_is_found_before_anything_is_made() {
    let fake = Fake::start();
    let provider = &provider(&fake);
    fake.add(
        "dns_records",
        fake.item("zones", "example.com").id(),
        json!({"name": "api.taken.example.com", "type": "A"}),
    );
    fake.remove(&fake.item("permitted_networks", ""));
    let existing =
        |changes: Value| patched(existing_network(), json!({"platform": {"ibmcloud": changes}}));
    let cases = [
        (json!({"baseDomain": "example.org"}), "baseDomain"),
        (json!({"metadata": {"name": "taken"}}), "metadata.name"),
        (
            json!({"platform": {"ibmcloud": {"defaultMachinePlatform": {"zones": ["eu-de-4"]}}}}),
            "platform.ibmcloud.region",
        ),
        (existing(json!({"resourceGroupName": "other"})), "platform.ibmcloud.resourceGroupName"),
        (existing(json!({"vpcName": "other"})), "platform.ibmcloud.vpcName"),
        (
            existing(json!({"computeSubnets": ["workers-1", "workers-2", "workers-9"]})),
            "platform.ibmcloud.computeSubnets",
        ),
        (
            existing(json!({"controlPlaneSubnets": ["masters-1", "masters-2", "workers-2"]})),
            "platform.ibmcloud.controlPlaneSubnets",
        ),
        (internal(existing_network()), "platform.ibmcloud.vpcName"),
    ];
    for (changes, field) in cases {
        let error = provider.ensure_cluster(&config(changes), ID).await.unwrap_err();
        assert_eq!(
            (error.kind(), &*field_of(&error)),
            (ErrorKind::Configuration, field),
            "{error}"
        );
    }
    assert_eq!(writes(&fake), [""; 0]);
}

#[tokio::test]
async fn destroy_takes_what_the_cluster_made_later_and_spares_its_neighbours() {
    let fake = Fake::start();
    let provider = &provider(&fake);
    // The neighbour shares the VPC and the group, and its ID begins with ours.
    let neighbour = config(patched(existing_network(), json!({"metadata": {"name": "next"}})));
    ready(async || provider.ensure_cluster(&neighbour, ID).await).await;
    let theirs = worker(json!({}));
    ready(async || ensure(provider, &theirs, "{}").await).await;
    let team = json!({"id": fake.item("resource_groups", "team").id()});
    fake.add(
        "load_balancers",
        "",
        json!({"name": format!("kube-{ID}-{}", "a".repeat(32)), "resource_group": team}),
    );
    fake.add(
        "instances",
        "",
        json!({"name": "mill-bastion", "status": "running", "resource_group": team}),
    );
    fake.add(
        "volumes",
        "",
        json!({"name": "data", "user_tags": [format!("kubernetes-io-cluster-{ID}:owned")]}),
    );
    // These are of a cluster with our very ID, in another resource group and VPC.
    fake.add(
        "instances",
        "",
        json!({"name": "twin", "boot_volume_attachment": {"name": "owned-by-mill"}}),
    );
    fake.add(
        "volumes",
        "",
        json!({"name": "twin", "user_tags": ["kubernetes-io-cluster-mill:owned"]}),
    );
    let (config, before) = (config(existing_network()), fake.items());

    ready(async || provider.ensure_cluster(&config, "mill").await).await;
    for name in ["marked", "mill-upstream"] {
        let groups =
            json!({"primaryNetworkInterface": {"securityGroups": ["mill-sg-cluster-wide"]}});
        let machine = serde_json::from_value(ibmcloud::machine("mill", name, groups)).unwrap();
        ready(async || ensure(provider, &machine, "{}").await).await;
    }
    fake.edit(
        &fake.item("instances", "mill-upstream"),
        json!({"boot_volume_attachment": {"name": "made-up-words"}}),
    );
    let name = format!("kube-mill-{}", "b".repeat(32));
    let balancer = json!({"name": name, "hostname": "apps.lb", "resource_group": team});
    fake.add("load_balancers", "", balancer);
    fake.add(
        "dns_records",
        fake.item("zones", "example.com").id(),
        json!({"name": "*.apps.mill.example.com", "content": "apps.lb"}),
    );
    fake.add(
        "volumes",
        "",
        json!({
            "name": "pvc",
            "resource_group": team,
            "user_tags": ["kubernetes-io-cluster-mill:owned"],
        }),
    );

    // The config has been edited since, and is no longer valid.
    let mut edited = config.into_inner();
    edited.metadata.name = None;
    edited.publish = Some("Internal".into());
    edited.platform.as_mut().unwrap().ibmcloud.as_mut().unwrap().compute_subnets = None;
    gone(async || provider.delete_cluster(&edited, "mill").await).await;
    assert_eq!(fake.items(), before);
}

#[tokio::test]
async fn a_strangers_instance_stops_destroy_until_it_is_gone() {
    let fake = Fake::start();
    let (provider, config, before) = (&provider(&fake), config(json!({})), fake.items());
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    let interface =
        json!({"subnet": format!("{ID}-subnet-compute-eu-de-1"), "securityGroups": null});
    let spec = json!({
        "networkResourceGroup": ID,
        "vpc": format!("{ID}-vpc"),
        "primaryNetworkInterface": interface,
    });
    let stranger = serde_json::from_value(ibmcloud::machine("other", "guest", spec)).unwrap();
    ready(async || ensure(provider, &stranger, "{}").await).await;

    let error = settle(async || provider.delete_cluster(&config, ID).await).await.unwrap_err();
    assert!(
        error.message().contains("subnet-compute-eu-de-1` cannot be deleted")
            && error.code() == Some("in_use"),
        "{error}"
    );
    gone(async || delete(provider, &stranger).await).await;
    gone(async || provider.delete_cluster(&config, ID).await).await;
    assert_eq!(fake.items(), before);
}

#[tokio::test]
async fn a_name_taken_by_a_quicker_caller_is_adopted_and_by_a_stranger_is_an_error() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(json!({})));
    provider.ensure_cluster(&config, ID).await.unwrap();
    fake.script("GET /manager", Reply::With(200, r#"{"resources": []}"#.into()));
    provider.ensure_cluster(&config, ID).await.unwrap();

    fake.add("vpcs", "", json!({"name": format!("{ID}-vpc")}));
    let error = provider.ensure_cluster(&config, ID).await.unwrap_err();
    assert_eq!(error.code(), Some("validation_unique_failed"));
    gone(async || provider.delete_cluster(&config, ID).await).await;
    assert_eq!(ours(&fake, "vpcs"), ["vpc"]);
}

#[tokio::test]
async fn the_machine_sets_of_an_existing_vpc_get_the_subnet_of_their_zone() {
    let fake = Fake::start();
    let sets = provider(&fake).machine_sets(&config(existing_network()), ID).await.unwrap();
    let subnet = |set| {
        let spec = &json!(set)["spec"]["template"]["spec"]["providerSpec"]["value"];
        spec["primaryNetworkInterface"]["subnet"].clone()
    };
    assert_eq!(
        sets.iter().map(|set| subnet(&**set)).collect::<Vec<_>>(),
        ["workers-1", "workers-2", "workers-3"]
    );
}

#[tokio::test]
async fn an_edit_that_would_mix_two_clusters_or_orphan_records_is_refused() {
    let fake = Fake::start();
    let (provider, first) = (&provider(&fake), config(existing_network()));
    ready(async || provider.ensure_cluster(&first, ID).await).await;
    assert_eq!(provider.observe_cluster(&first, "typo").await.unwrap(), Progress::Absent);
    fake.take_calls();
    let own_vpc = json!({"platform": {"ibmcloud": {"resourceGroupName": "team"}}});
    for (changes, field) in
        [(own_vpc, "platform.ibmcloud.vpcName"), (internal(existing_network()), "publish")]
    {
        assert_eq!(
            field_of(&provider.ensure_cluster(&config(changes), ID).await.unwrap_err()),
            field
        );
    }
    let mut edited = first.into_inner();
    edited.base_domain = None;
    assert_eq!(field_of(&provider.delete_cluster(&edited, ID).await.unwrap_err()), "baseDomain");
    assert_eq!(writes(&fake), [""; 0]);
}

#[tokio::test]
async fn gateways_under_an_older_installers_names_are_the_clusters() {
    let fake = Fake::start();
    let (provider, config, before) = (&provider(&fake), config(json!({})), fake.items());
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    for name in fake.names("public_gateways") {
        let older = name.replace("pgateway", "public-gateway");
        fake.edit(&fake.item("public_gateways", &name), json!({"name": older}));
    }
    fake.take_calls();
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    assert_eq!(writes(&fake), [""; 0]);
    gone(async || provider.delete_cluster(&config, ID).await).await;
    assert_eq!(fake.items(), before);
}

#[tokio::test]
async fn a_rule_is_known_by_what_it_allows_whatever_its_name() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(existing_network()));
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    let rule = fake.item("rules", "inbound-tcp-22-192-168-1-0-24");
    fake.edit(&rule, json!({"name": "made-up-words"}));
    fake.take_calls();
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    assert_eq!(writes(&fake), [""; 0]);
}

#[tokio::test]
async fn only_an_active_public_zone_gets_records_and_any_zone_loses_them() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(existing_network()));
    let (first, records) = (fake.item("zones", "example.com"), fake.names("dns_records"));
    ready(async || provider.ensure_cluster(&config, ID).await).await;

    fake.edit(&first, json!({"status": "moved"}));
    let ensured = provider.ensure_cluster(&config, ID).await;
    for result in [ensured, provider.observe_cluster(&config, ID).await] {
        let error = result.unwrap_err();
        assert!(field_of(&error) == "baseDomain" && error.message().contains("`moved`"), "{error}");
    }

    let service = fake.item("resource_instances", "internet-svcs").json;
    let service = patched(service, json!({"name": "second", "guid": "second", "crn": "crn:2"}));
    fake.add("resource_instances", "", service);
    let zone = json!({"name": "example.com", "status": "active"});
    fake.add("zones", fake.item("resource_instances", "second").id(), zone);
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    assert_eq!(fake.names("dns_records").len(), records.len() + 4);

    gone(async || provider.delete_cluster(&config, ID).await).await;
    assert_eq!(fake.names("dns_records"), records);
}
