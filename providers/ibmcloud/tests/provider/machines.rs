//! One machine's life.

use machine_api_ibmcloud::plan;
use machine_api_provider::{ErrorKind, Progress};
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::http::Reply;
use testkit::ibmcloud::{self, ACCOUNT, Fake, existing_network};

use crate::*;

const NAME: &str = "mill-x7k2p-worker-0";
const KEY: &str = "crn:v1:bluemix:public:kms:eu-de:a/0:1:key:2";

fn body_of(fake: &Fake, operation: &str) -> Value {
    fake.take_exchanges()
        .into_iter()
        .find(|(request, _)| request.operation == operation)
        .unwrap()
        .0
        .body
}

#[tokio::test]
async fn a_machine_is_made_recorded_and_removed() {
    let fake = Fake::start();
    let (provider, before) = (&provider(&fake), fake.items());
    let tags = json!([{"name": "Team", "value": "Mill"}, {"name": "a/b"}]);
    let volume = json!({"sizeGiB": 120, "profile": "custom", "iops": 3000, "encryptionKey": KEY});
    let mut machine = worker(json!({"dedicatedHost": "iron", "bootVolume": volume, "tags": tags}));
    assert_eq!(observe(provider, &machine).await.unwrap(), Progress::Absent);

    let first = ensure(provider, &machine, "{}").await.unwrap();
    assert!(
        first.retry_after().is_some() && first.observed().unwrap().addresses.is_empty(),
        "{first:?}"
    );
    let id_of = |collection, name| json!({"id": fake.item(collection, name).id()});
    let volume = json!({
        "profile": {"name": "custom"},
        "capacity": 120,
        "iops": 3000,
        "encryption_key": {"crn": KEY},
        "user_tags": ["kubernetes-io-cluster-mill-x7k2p:owned"],
    });
    let expected = json!({
        "name": NAME,
        "zone": {"name": "eu-de-1"},
        "profile": {"name": "bx2-4x16"},
        "user_data": "{}",
        "image": id_of("images", "rhcos"), "vpc": id_of("vpcs", "shared"),
        "resource_group": id_of("resource_groups", "team"),
        "placement_target": id_of("dedicated_hosts", "iron"),
        "primary_network_interface": {
            "subnet": id_of("subnets", "workers-1"),
            "security_groups": [id_of("security_groups", "nodes")],
        },
        "boot_volume_attachment": {
            "name": "owned-by-mill-x7k2p",
            "delete_volume_on_instance_delete": true,
            "volume": volume,
        },
    });
    assert_eq!(body_of(&fake, "create_instance"), expected);

    let observed = ready(async || ensure(provider, &machine, "{}").await).await;
    assert_eq!(fake.names("tags"), ["kubernetes-io-cluster-mill-x7k2p:owned", "team:mill"]);
    assert!(observed.warnings.len() == 1 && observed.warnings[0].contains("`a/b`"), "{observed:?}");
    Progress::Ready(observed).record(&mut machine);
    let (stored, instance) = (json!(machine), fake.item("instances", NAME));
    assert_eq!(stored["spec"]["providerID"], format!("ibm://{ACCOUNT}///{ID}/{}", instance.id()));
    let address = &instance.json["primary_network_interface"]["primary_ip"]["address"];
    assert_eq!(
        stored["status"]["addresses"],
        json!([
            {"type": "InternalDNS", "address": NAME},
            {"type": "InternalIP", "address": address},
        ])
    );
    assert_eq!(stored["status"]["providerStatus"]["instanceState"], "running");
    assert_eq!(stored["metadata"]["labels"]["machine.openshift.io/zone"], "eu-de-1");

    fake.take_calls();
    ensure(provider, &machine, "{}").await.unwrap().record(&mut machine);
    assert_eq!((json!(machine), fake.take_calls().len()), (stored, 4));
    gone(async || delete(provider, &machine).await).await;
    assert_eq!(fake.items(), before);
}

#[tokio::test]
async fn the_plan_shows_the_calls_that_are_sent() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({"dedicatedHost": "iron"})));
    ready(async || ensure(provider, &machine, "{}").await).await;
    let mut sent: Vec<_> =
        fake.take_exchanges().iter().map(|(request, _)| request.operation).collect();
    let plan = plan(&validate(machine, &Context::default()).unwrap()).unwrap();
    let mut planned: Vec<_> = plan.steps.iter().map(|step| step.operation.as_str()).collect();
    let created = sent.iter().position(|operation| *operation == "create_instance").unwrap();
    sent.drain(created + 1..sent.len() - 1);
    // Pages, and the two resource groups.
    sent.dedup();
    planned.dedup();
    assert_eq!(sent, planned);
}

#[tokio::test]
async fn what_is_not_found_names_its_field_and_makes_nothing() {
    let fake = Fake::start();
    let provider = &provider(&fake);
    let interface = |change| json!({"primaryNetworkInterface": change});
    let cases = [
        (json!({"resourceGroup": "other"}), "resourceGroup", "no resource group `other`"),
        (json!({"networkResourceGroup": null}), "vpc", "in the resource group `team`"),
        (json!({"vpc": "shard"}), "vpc", "did you mean `shared`?"),
        (json!({"image": "fedora"}), "image", "no image `fedora`"),
        (json!({"dedicatedHost": "steel"}), "dedicatedHost", "no dedicated host"),
        (
            interface(json!({"subnet": "workers-2"})),
            "primaryNetworkInterface.subnet",
            "in the zone `eu-de-2`",
        ),
        (
            interface(json!({"securityGroups": ["nodes", "vpn"]})),
            "primaryNetworkInterface.securityGroups",
            "`vpn`",
        ),
    ];
    for (changes, field, sign) in cases {
        let error = ensure(provider, &worker(changes), "{}").await.unwrap_err();
        assert_eq!(
            (error.kind(), field_of(&error)),
            (ErrorKind::Configuration, format!("spec.providerSpec.value.{field}"))
        );
        assert!(error.message().contains(sign), "{error}");
    }
    assert_eq!(writes(&fake), [""; 0]);
}

#[tokio::test]
async fn user_data_over_the_limit_is_refused_before_any_call() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    let error = ensure(provider, &machine, &ignition(65_537)).await.unwrap_err();
    assert!(
        error.message().contains("65537 bytes") && error.message().contains("pointer Ignition"),
        "{error}"
    );
    let pointing = &provider.clone().with_pointer_ignition();
    let error = ensure(pointing, &machine, &"#".repeat(65_537)).await.unwrap_err();
    assert!(error.message().contains("only an Ignition config"), "{error}");
    assert!(fake.take_calls().is_empty());
    ready(async || ensure(provider, &machine, &ignition(65_536)).await).await;
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_pointer_fetches_the_real_config_which_goes_with_the_machine() {
    let (fake, id, real) = (Fake::with_moto(), ibmcloud::cluster_id(), ignition(300_000));
    let provider = &provider(&fake).with_pointer_ignition();
    let machine: Machine =
        serde_json::from_value(ibmcloud::machine(&id, "boot", json!({}))).unwrap();
    ready(async || ensure(provider, &machine, &real).await).await;

    let pointer: Value =
        serde_json::from_str(body_of(&fake, "create_instance")["user_data"].as_str().unwrap())
            .unwrap();
    let source = &pointer["ignition"]["config"]["replace"];
    let call = testkit::http::Call {
        method: "GET".into(),
        target: source["source"].as_str().unwrap().replace(fake.url(), ""),
        headers: [(
            "authorization".into(),
            source["httpHeaders"][0]["value"].as_str().unwrap().into(),
        )]
        .into(),
        ..Default::default()
    };
    assert!(testkit::http::forward(fake.url(), &call).2 == real);
    assert_eq!(source["verification"]["hash"].as_str().unwrap().len(), "sha512-".len() + 128);
    gone(async || delete(provider, &machine).await).await;
    assert_eq!(testkit::http::forward(fake.url(), &call).0, 404);
}

#[tokio::test]
async fn only_the_clusters_instances_are_adopted_or_deleted() {
    // The machine's name, its instance's mark and VPC, and whether that is ours.
    let cases = [
        (NAME, "made-up-words", "shared", true),
        (NAME, "made-up-words", "dev", false),
        (NAME, "owned-by-mill", "shared", false),
        ("web", "made-up-words", "shared", false),
        ("web", "owned-by-mill-x7k2p", "shared", true),
    ];
    for (name, mark, vpc, is_ours) in cases {
        let fake = Fake::start();
        let interface = json!({"primary_ip": {"address": "10.0.0.9"}});
        let instance = json!({
            "name": name,
            "crn": "crn:1",
            "status": "running",
            "vpc": {"name": vpc},
            "boot_volume_attachment": {"name": mark},
            "primary_network_interface": interface,
        });
        fake.add("instances", "", instance);
        let (provider, machine) = (
            &provider(&fake),
            serde_json::from_value(ibmcloud::machine(ID, name, json!({}))).unwrap(),
        );
        let result = ensure(provider, &machine, "{}").await;
        assert_eq!(
            result.as_ref().err().map(field_of),
            (!is_ours).then(|| "metadata.name".into()),
            "{name} {mark} {vpc}"
        );
        gone(async || delete(provider, &machine).await).await;
        assert_eq!(fake.names("instances").is_empty(), is_ours, "{name} {mark} {vpc}");
    }
}

#[tokio::test]
async fn a_lost_instance_is_not_made_again_and_a_copied_record_claims_nothing() {
    let fake = Fake::start();
    let (provider, mut machine) = (&provider(&fake), worker(json!({})));
    Progress::Ready(ready(async || ensure(provider, &machine, "{}").await).await)
        .record(&mut machine);
    let mut copy = machine.clone();
    copy.metadata.name = Some("copy".into());
    gone(async || delete(provider, &copy).await).await;

    fake.remove(&fake.item("instances", NAME));
    assert!(matches!(ensure(provider, &machine, "{}").await, Ok(Progress::Lost { .. })));
    assert!(fake.names("instances").is_empty());
}

#[tokio::test]
async fn a_failed_instance_says_why_and_can_be_deleted() {
    let fake = Fake::start();
    fake.fail_next_instance("cannot_start_capacity");
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    let error = settle(async || ensure(provider, &machine, "{}").await).await.unwrap_err();
    assert_eq!((error.kind(), error.code()), (ErrorKind::Capacity, Some("cannot_start_capacity")));
    assert_eq!(error.observed().unwrap().state, "failed");
    gone(async || delete(provider, &machine).await).await;
    assert!(fake.names("instances").is_empty());
}

#[tokio::test]
async fn a_caller_that_loses_the_race_adopts_and_one_that_may_not_tag_is_warned() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    ensure(provider, &machine, "{}").await.unwrap();
    fake.script("GET /vpc/v1/instances?", Reply::With(200, r#"{"instances": []}"#.into()));
    fake.script("POST /tagging", Reply::With(403, String::new()));
    let observed = ready(async || ensure(provider, &machine, "{}").await).await;
    assert_eq!(fake.names("instances"), [NAME]);
    assert!(observed.warnings[0].contains("is not tagged"), "{observed:?}");
}

#[tokio::test]
async fn a_master_joins_the_api_pools_and_leaves_them_even_when_it_is_lost() {
    for is_lost in [false, true] {
        let fake = Fake::start();
        let (provider, config) = (&provider(&fake), config(existing_network()));
        ready(async || provider.ensure_cluster(&config, ID).await).await;
        let plain = worker(json!({}));
        ready(async || ensure(provider, &plain, "{}").await).await;
        let mut master: Machine =
            serde_json::from_value(as_master(ibmcloud::machine(ID, "master-0", json!({}))))
                .unwrap();
        let observed = ready(async || ensure(provider, &master, "{}").await).await;
        let members = fake.items().into_iter().filter(|item| item.collection == "members");
        let mut members: Vec<_> = members
            .map(|item| {
                format!(
                    "{}:{}",
                    item.json["target"]["address"].as_str().unwrap(),
                    item.json["port"]
                )
            })
            .collect();
        members.sort();
        let address = observed.addresses[1].address.clone().unwrap();
        assert_eq!(members, [22623, 6443, 6443].map(|port| format!("{address}:{port}")));

        Progress::Ready(observed).record(&mut master);
        if is_lost {
            fake.remove(&fake.item("instances", "master-0"));
        }
        gone(async || delete(provider, &master).await).await;
        assert!(fake.names("members").is_empty());
    }
}

#[tokio::test]
async fn a_master_joins_the_api_pools_while_tagging_is_down() {
    let fake = Fake::start();
    let (provider, config) = (&provider(&fake), config(existing_network()));
    ready(async || provider.ensure_cluster(&config, ID).await).await;
    let master = as_master(ibmcloud::machine(ID, "master-0", json!({})));
    let master = serde_json::from_value(master).unwrap();
    let mut last = Ok(Progress::Absent);
    for _ in 0..12 {
        fake.script("GET /tagging", Reply::With(503, String::new()));
        last = ensure(provider, &master, "{}").await;
    }
    assert!(last.unwrap_err().is_retryable());
    assert_eq!(fake.names("members").len(), 3);
}

#[tokio::test]
async fn an_instance_that_fails_after_it_has_run_is_waited_for() {
    let fake = Fake::start();
    let (provider, mut ours) = (&provider(&fake), worker(json!({})));
    Progress::Ready(ready(async || ensure(provider, &ours, "{}").await).await).record(&mut ours);
    let healthy = fake.item("instances", NAME);
    let failure = json!({
        "status": "failed",
        "status_reasons": [{"code": "cannot_start_compute", "message": "The host is down."}],
        "primary_network_interface": {"primary_ip": {"address": "0.0.0.0"}},
    });
    fake.edit(&healthy, failure);

    let upstreams = [
        json!({"nodeRef": {"name": NAME}}),
        json!({"addresses": [{"type": "InternalIP", "address": "10.0.0.9"}]}),
        json!({"phase": "Provisioned"}),
        json!({"phase": "Running"}),
    ];
    let with_status = |status| {
        serde_json::from_value(patched(json!(worker(json!({}))), json!({"status": status})))
    };
    let upstreams = upstreams.map(|status| with_status(status).unwrap());
    for mut machine in upstreams.into_iter().chain([ours.clone()]) {
        // What the first call records must not change the second's mind.
        ensure(provider, &machine, "{}").await.unwrap().record(&mut machine);
        let shown = observe(provider, &machine).await.unwrap().to_string();
        assert!(shown.starts_with("pending") && shown.contains("The host is down"), "{shown}");
        assert_eq!(machine.status.unwrap().error_reason, None);
    }
    fake.edit(&healthy, json!({}));
    assert!(matches!(ensure(provider, &ours, "{}").await, Ok(Progress::Ready(_))));
}

#[tokio::test]
async fn an_instance_that_got_an_address_and_never_ran_has_failed_for_good() {
    let fake = Fake::start();
    let (provider, mut machine) = (&provider(&fake), worker(json!({})));
    ready(async || ensure(provider, &machine, "{}").await).await;
    let instance = fake.item("instances", NAME);
    fake.edit(&instance, json!({"status": "starting"}));
    ensure(provider, &machine, "{}").await.unwrap().record(&mut machine);

    fake.edit(&instance, json!({"status": "failed"}));
    for _ in 0..2 {
        let error = ensure(provider, &machine, "{}").await.unwrap_err();
        assert_eq!(error.observed().unwrap().state, "failed");
        error.record(&mut machine);
    }
}

#[tokio::test]
async fn a_partly_available_image_serves_in_the_zones_that_it_lists() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    let image = fake.item("images", "rhcos");
    let only_in = |zone: &str| json!({"status": "partially_available", "zones": [{"name": zone}]});
    fake.edit(&image, only_in("eu-de-2"));
    let shown = ensure(provider, &machine, "{}").await.unwrap().to_string();
    assert_eq!(shown, "pending: the image `rhcos` is partially_available");

    fake.edit(&image, only_in("eu-de-1"));
    ready(async || ensure(provider, &machine, "{}").await).await;
}
