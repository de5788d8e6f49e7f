//! Ports on the lab, and their profiles under Neutron's own policy.

use machine_api_types::infrastructure::v1alpha6;
use machine_api_validation::{ClusterFacts, Context};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::openstack::{Lab, machine, object, openshift_machine, port, writes};

use crate::{Subject, assert_says, id, lab, openshift, provider, server, warnings};

fn direct(lab: &Lab, profile: Value) -> Value {
    machine(
        &lab.cluster,
        &lab.name("0"),
        json!({"ports": [port(json!({"vnicType": "direct", "profile": profile}))]}),
    )
}

fn both() -> Value {
    json!({"ovsHWOffload": true, "trustedVF": true})
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_member_gets_an_offloaded_port_and_a_clear_refusal_of_a_trusted_one() {
    let (lab, provider) = lab();
    let refusal = [
        "Unauthorized: spec.ports[0].profile.trustedVF: needs Neutron's policy \
         `create_port:trusted`",
        "request req-",
    ];
    assert_says(server(&provider, direct(&lab, both())).ensure().await, &refusal);

    // The field is named as the user's own version has it.
    let ports = json!([
        {"network": {"name": "machines"}, "vnicType": "direct", "profile": {"trusted": "true"}},
    ]);
    let old = object(
        "OpenStackMachine",
        &lab.cluster,
        &lab.name("0"),
        json!({
            "flavor": "m1.small",
            "image": "rhcos",
            "networks": [{"filter": {"name": "machines"}}],
            "ports": ports,
        }),
    );
    let mut old = Subject::<v1alpha6::OpenStackMachine>::new(
        &provider,
        patched(old, json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha6"})),
    );
    assert_says(old.ensure().await, &["spec.ports[0].profile.trusted: needs"]);

    // That left an ordinary first port, which this spec must not adopt.
    let mut offloaded =
        server(&provider, direct(&lab, json!({"ovsHWOffload": true, "trustedVF": false})));
    offloaded.start().await;
    let [port] = &lab.admin.named("ports", &lab.cluster)[..] else { panic!("not one port") };
    assert_eq!(
        [&port["binding:vnic_type"], &port["hardware_offload_type"], &port["trusted"]],
        [&json!("direct"), &json!("switchdev"), &Value::Null]
    );
    offloaded.remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn an_admin_gets_both() {
    let lab = Lab::connect();
    let mut subject = server(&provider(&lab.clouds_yaml(&lab.admin)), direct(&lab, both()));
    subject.start().await;
    let port = lab.admin.named("ports", &lab.cluster).remove(0);
    assert_eq!(
        [&port["hardware_offload_type"], &port["trusted"]],
        [&json!("switchdev"), &json!(true)]
    );
    subject.remove().await;
    assert_eq!(lab.admin.counts(&lab.cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn without_the_extensions_the_flags_go_into_the_profile() {
    let lab = Lab::connect();
    let (sender, created) = std::sync::mpsc::channel();
    let proxy = lab.proxy(move |call, reply| match &*call.operation() {
        "GET /extensions" => reply["extensions"].as_array_mut().unwrap().retain(|one| {
            !matches!(
                one["alias"].as_str(),
                Some("port-hardware-offload-type" | "port-trusted-vif")
            )
        }),
        "POST /ports" => sender.send((call.json()["port"].take(), reply["port"].clone())).unwrap(),
        _ => {}
    });
    let mut refused = server(
        &provider(&proxy.clouds_yaml(&lab.admin)),
        direct(&lab, json!({"ovsHWOffload": true})),
    );
    assert_says(
        refused.ensure().await,
        &["spec.ports[0].profile.ovsHWOffload: needs Neutron's policy \
             `create_port:binding:profile`"],
    );

    let service = lab.new_user(&["member", "service"]);
    let mut subject = server(&provider(&proxy.clouds_yaml(&service)), direct(&lab, both()));
    subject.start().await;
    // Nova overwrites the capabilities when it binds the port, so this is Neutron's reply
    // before that.
    let (sent, read_back) = created.try_iter().last().unwrap();
    assert_eq!(
        read_back["binding:profile"],
        json!({"capabilities": ["switchdev"], "trusted": true})
    );
    assert_eq!((sent.get("hardware_offload_type"), sent.get("trusted")), (None, None));
    assert_eq!(lab.admin.named("ports", &lab.cluster)[0]["binding:profile"]["trusted"], true);
    subject.remove().await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn groups_and_pairs_go_only_where_there_is_port_security() {
    let (lab, provider) = lab();
    let open = lab.member.create(
        "network",
        "networks",
        "network",
        json!({"name": lab.cluster, "port_security_enabled": false}),
    );
    lab.member.create(
        "network",
        "subnets",
        "subnet",
        json!({"network_id": id(&open), "ip_version": 4, "cidr": "192.0.2.0/24"}),
    );
    let on_open = |changes| patched(json!({"network": {"id": id(&open)}}), changes);
    let pairs = json!([{"ipAddress": "192.0.2.128/28"}]);
    let ports = [
        port(json!({"securityGroups": []})),
        port(json!({"enablePortSecurity": false})),
        on_open(json!({"allowedAddressPairs": pairs})),
        on_open(json!({
            "allowedAddressPairs": pairs,
            "enablePortSecurity": true,
            "fixedIPs": [{"ipAddress": "192.0.2.77"}],
        })),
    ];
    let spec = json!({"securityGroups": [{"filter": {"name": "machines"}}], "ports": ports});
    let mut subject = server(&provider, machine(&lab.cluster, &lab.name("0"), spec));
    let first = subject.ensure().await.unwrap();
    assert!(matches!(
        &first.observed().unwrap().warnings[..],
        [only] if only.contains("-0-2 gets no groups")
    ));
    subject.start().await;
    let ports = lab.member.named("ports", &lab.cluster);
    let lengths = |key: &str| {
        ports.iter().map(|port| port[key].as_array().unwrap().len()).collect::<Vec<_>>()
    };
    assert_eq!(
        [lengths("security_groups"), lengths("allowed_address_pairs")],
        [[1, 0, 0, 1], [0, 0, 0, 1]]
    );
    assert_eq!(ports[3]["fixed_ips"][0]["ip_address"], "192.0.2.77");

    let mut clash = server(
        &provider,
        machine(
            &lab.cluster,
            &lab.name("1"),
            json!({"ports": [on_open(json!({"fixedIPs": [{"ipAddress": "192.0.2.77"}]}))]}),
        ),
    );
    assert_says(
        clash.ensure().await,
        &["Configuration: spec.ports[0]", "IpAddressAlreadyAllocated"],
    );
    subject.remove().await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_running_machine_costs_three_calls_and_follows_its_address_pairs() {
    let lab = Lab::connect();
    let proxy = lab.proxy(|_, _| {});
    let provider = provider(&proxy.clouds_yaml(&lab.member));
    let with_pairs = |pairs: Value| {
        let spec = json!({
            "ports": [port(json!({"allowedAddressPairs": pairs}))],
            "trunk": true,
            "rootVolume": {"sizeGiB": 1},
        });
        server(&provider, machine(&lab.cluster, &lab.name("0"), spec))
    };
    let pairs = json!([
        {"ipAddress": "192.0.2.1"},
        {"ipAddress": "192.0.2.2", "macAddress": "FA-16-3E-00-00-01"},
    ]);
    let mut subject = with_pairs(pairs.clone());
    subject.start().await;
    // Without a record that it was ready, spare ports are looked for too.
    for (subject, expected) in
        [(&mut subject, 3), (&mut with_pairs(pairs), 4), (&mut with_pairs(Value::Null), 4)]
    {
        proxy.take_calls();
        assert_says(subject.ensure().await, &["ready"]);
        let calls = proxy.take_calls();
        assert_eq!((calls.len(), writes(&calls).len()), (expected, 0));
    }
    let changed = with_pairs(json!([{"ipAddress": "192.0.2.3"}])).ensure().await;
    assert_eq!(warnings(changed), [""; 0]);
    let pairs = lab.member.named("ports", &lab.cluster)[0]["allowed_address_pairs"].clone();
    assert_eq!(
        (pairs.as_array().unwrap().len(), &pairs[0]["ip_address"]),
        (1, &json!("192.0.2.3"))
    );
    subject.remove().await;
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn an_openshift_port_gets_the_clusters_addresses_at_once_or_when_they_are_known() {
    let (lab, provider) = lab();
    let mut facts = ClusterFacts::default();
    facts.api_addresses = vec!["192.0.2.5".into()];
    facts.ingress_addresses = vec!["192.0.2.7".into()];
    let [mut informed, mut uninformed] = ["0", "1"].map(|suffix| {
        openshift(&provider, openshift_machine(&lab.cluster, &lab.name(suffix), json!({})))
    });
    informed.context = Context::default().with_facts(facts);
    let pair_counts = || -> Vec<_> {
        let ports = lab.member.named("ports", &lab.cluster);
        ports.iter().map(|port| port["allowed_address_pairs"].as_array().unwrap().len()).collect()
    };
    assert_eq!(warnings(informed.ensure().await), [""; 0]);
    assert!(warnings(uninformed.ensure().await)[0].contains("addresses are not known"));
    assert_eq!(pair_counts(), [2, 0]);
    assert!(warnings(uninformed.settle().await)[0].contains("addresses are not known"));

    uninformed.context = informed.context.clone();
    assert_eq!(warnings(uninformed.ensure().await), [""; 0]);
    assert_eq!(pair_counts(), [2, 2]);
    // A caller without the facts has no cause to warn of a port that has pairs.
    informed.context = Context::default();
    assert_eq!(warnings(informed.settle().await), [""; 0]);
    tokio::join!(informed.remove(), uninformed.remove());
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn an_openstack_machine_gets_its_clusters_network_groups_and_tags() {
    let (lab, provider) = lab();
    let first = |path, key| id(&lab.member.list("network", path, key)[0]).to_owned();
    let mut facts = ClusterFacts::default();
    facts.network_id = Some(first("networks?name=machines", "networks"));
    facts.subnet_ids = vec![first("subnets?name=machines", "subnets")];
    facts.worker_security_group_ids =
        vec![first("security-groups?name=machines", "security_groups")];
    facts.server_tags = vec!["of-cluster".into()];
    let object = machine(&lab.cluster, &lab.name("0"), json!({"ports": null}));
    let mut subject = server(&provider, object);
    subject.context = Context::default().with_facts(facts.clone());
    assert_eq!(warnings(subject.ensure().await), [""; 0]);
    assert_eq!(warnings(subject.settle().await), [""; 0]);
    let port = lab.member.named("ports", &lab.cluster).remove(0);
    assert_eq!(port["fixed_ips"][0]["subnet_id"], facts.subnet_ids[0]);
    assert_eq!(port["security_groups"], json!(facts.worker_security_group_ids));
    assert_eq!(port["tags"], json!(["of-cluster"]));
    assert_eq!(lab.member.named("servers", &lab.cluster)[0]["tags"], port["tags"]);
    subject.remove().await;
}
