//! Plans, offline.

#![cfg(test)]

use std::collections::BTreeSet;

use machine_api_openstack::plan;
use machine_api_provider::{Plan, Request};
use machine_api_types::config::v1::PlatformLoadBalancerType;
use machine_api_types::infrastructure::v1alpha7;
use machine_api_types::infrastructure::v1beta2::openstack::{
    OpenStackMachine, OpenStackMachineSpec,
};
use machine_api_types::internal::wire::{Shape, Wire};
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{ClusterFacts, Context, validate};
use serde_json::{Value, json};
use testkit::fields::{leaves, set};
use testkit::openstack::{machine, object, openshift_machine, port};

const ID: &str = "5d1e7c3a-94b2-4f60-8a1d-2c6e0b9f4a73";

/// `None` when the machine is not valid.
fn try_plan(object: Value) -> Option<Result<Plan, String>> {
    let machine: OpenStackMachine = serde_json::from_value(object).unwrap();
    let valid = validate(machine, &Context::default()).ok()?;
    Some(plan(Request::new(&valid).with_failure_domain("east")).map_err(|error| error.to_string()))
}

fn request(spec: Value, operation: &str) -> Value {
    try_plan(machine("c", "m", spec)).unwrap().unwrap().step(operation).unwrap().request.clone()
}

fn with(mut object: Value, pointer: &str, value: &Value) -> Value {
    set(&mut object["spec"], pointer, value);
    object
}

#[test]
fn each_field_changes_the_plan_or_is_listed_as_having_no_effect() {
    let hint = |value| json!([{"name": "h", "value": value}]);
    let by_id = json!({"id": ID, "filter": null});
    let zone = json!({"from": "Name", "name": "z"});
    let bases = [
        json!({
            "securityGroups": [{"filter": {"name": "g"}}],
            "serverGroup": {"filter": {"name": "g"}},
            "serverMetadata": [{"key": "k", "value": "v"}],
            "identityRef": {"name": "s", "cloudName": "c"},
            "floatingIPPoolRef": {"kind": "k", "name": "n"},
            "rootVolume": {"sizeGiB": 1, "availabilityZone": zone},
            "schedulerHintAdditionalProperties": hint(json!({"type": "Bool", "bool": true})),
            "additionalBlockDevices": [
                {
                    "name": "d",
                    "sizeGiB": 1,
                    "storage": {"type": "Volume", "volume": {"availabilityZone": zone}},
                },
            ],
            "ports": [
                port(json!({
                    "allowedAddressPairs": [{"ipAddress": "192.0.2.9"}],
                    "valueSpecs": [{"name": "n", "key": "k", "value": "v"}],
                })),
            ],
        }),
        json!({
            "flavor": by_id,
            "image": by_id,
            "ports": [{}],
            "schedulerHintAdditionalProperties": hint(json!({"type": "Number", "number": 1})),
        }),
        json!({
            "schedulerHintAdditionalProperties": hint(json!({"type": "String", "string": "s"})),
        }),
    ];
    // Ports and volumes carry a digest of their spec, which must not pass for an effect.
    let without_digests = |plan: Result<Plan, String>| {
        let text = json!(plan).to_string();
        let is_digest =
            |word: &&str| word.len() == 8 && word.bytes().all(|b| b.is_ascii_hexdigit());
        text.split(['"', ':']).filter(|word| !is_digest(word)).collect::<String>()
    };

    let mut idle = BTreeSet::new();
    for (pointer, shape) in leaves(&OpenStackMachineSpec::SHAPE) {
        let values = match shape {
            Shape::Boolean => json!([true, false]),
            Shape::Integer(_) => json!([4, 6]),
            Shape::Enum { values, .. } => json!(values),
            _ => json!([
                "a",
                "b",
                ID,
                ID.replace('5', "6"),
                "192.0.2.1",
                "192.0.2.2",
                "fa:16:3e:00:00:01",
                "fa:16:3e:00:00:02"
            ]),
        };
        let plans_on = |base: &Value| {
            let objects = values
                .as_array()
                .unwrap()
                .iter()
                .map(|value| with(machine("c", "m", base.clone()), &pointer, value));
            objects.filter_map(try_plan).map(without_digests).collect::<BTreeSet<_>>().len()
        };
        // One valid value alone is a field that only says which other field is set.
        let counts: Vec<_> = bases.iter().map(plans_on).collect();
        let picks_a_field = pointer.ends_with("/value/type") || pointer.ends_with("/from");
        if counts.iter().all(|count| *count < 2) && !picks_a_field {
            idle.insert(pointer[1..].replace("/0", "[]").replace('/', "."));
        }
    }
    let manual = include_str!("../../../docs/openstack.md");
    let section =
        manual.split("## ").find(|section| section.starts_with("Fields with no effect")).unwrap();
    let listed: Vec<_> =
        section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let is_under =
        |field: &String, name: &str| field == name || field.starts_with(&format!("{name}."));
    assert!(idle.iter().all(|field| listed.iter().any(|name| is_under(field, name))), "{idle:?}");
    assert!(listed.iter().all(|name| idle.iter().any(|field| is_under(field, name))), "{idle:?}");
}

#[test]
fn a_flag_that_is_on_is_an_attribute_and_one_that_is_off_sends_nothing() {
    let cases = [
        (json!({"ovsHWOffload": true, "trustedVF": true}), json!(["switchdev", true]), 2),
        (json!({"ovsHWOffload": true, "trustedVF": false}), json!(["switchdev", null]), 1),
        (json!({"ovsHWOffload": false}), json!([null, null]), 0),
    ];
    for (profile, expected, notes) in cases {
        let plan =
            try_plan(machine("c", "m", json!({"ports": [port(json!({"profile": profile}))]})))
                .unwrap()
                .unwrap();
        let port = &plan.step("POST /ports").unwrap().request["port"];
        assert_eq!(
            (json!([port["hardware_offload_type"], port["trusted"]]), port.get("binding:profile")),
            (expected, None)
        );
        assert_eq!(
            plan.notes.iter().filter(|note| note.contains("binding:profile")).count(),
            notes
        );
    }
}

#[test]
fn disks_are_mapped_in_order_after_the_one_to_boot_from() {
    let devices = json!([
        {"name": "a", "sizeGiB": 2, "storage": {"type": "Local"}},
        {
            "name": "b",
            "sizeGiB": 3,
            "storage": {"type": "Volume", "volume": {"availabilityZone": {"from": "Machine"}}},
        },
    ]);
    let spec = json!({"additionalBlockDevices": devices});
    let server = request(spec.clone(), "POST /servers")["server"].take();
    let mapped: Value = server["block_device_mapping_v2"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| json!([one["source_type"], one["boot_index"], one["tag"]]))
        .collect();
    assert_eq!(mapped, json!([["image", 0, null], ["blank", -1, "a"], ["volume", -1, "b"]]));
    assert_eq!(
        [
            &server["availability_zone"],
            &request(spec, "POST /volumes")["volume"]["availability_zone"]
        ],
        ["east"; 2]
    );
    assert_eq!(
        request(json!({"rootVolume": {"sizeGiB": 1}}), "POST /servers")["server"].get("imageRef"),
        None
    );
}

#[test]
fn a_name_is_no_pattern_and_a_long_one_leaves_room_for_the_mark() {
    let name_filter = |name| {
        try_plan(machine("c", name, json!({}))).unwrap().unwrap().steps[0].request["name"].clone()
    };
    assert_eq!([name_filter("worker-1"), name_filter("a|b.*")], ["^worker-1$", "^a.b..$"]);
    let long =
        request(json!({"ports": [port(json!({"description": "é".repeat(255)}))]}), "POST /ports");
    let description = long["port"]["description"].as_str().unwrap();
    assert!(
        description.chars().count() == 255 && description.contains("é machine-api.rs:"),
        "{description}"
    );
}

#[test]
fn an_openshift_plan_has_upstreams_tags_and_no_user_data() {
    let spec = json!({"userDataSecret": {"name": "worker"}, "availabilityZone": "z"});
    let machine: Machine = serde_json::from_value(openshift_machine("c", "m", spec)).unwrap();
    let valid = validate(machine, &Context::default()).unwrap();
    let plan =
        plan(Request::new(&valid).with_user_data("hunter2").with_failure_domain("other")).unwrap();
    let server = &plan.step("POST /servers").unwrap().request["server"];
    let expected =
        json!([["cluster-api-provider-openstack", "team-c"], "<userData of Secret worker>", "z"]);
    assert_eq!(json!([server["tags"], server["user_data"], server["availability_zone"]]), expected);
}

/// One attribute of each port in a plan.
fn of_each_port(plan: &Plan, attribute: &str) -> Value {
    let ports = plan.steps.iter().filter(|step| step.operation == "POST /ports");
    ports.map(|step| step.request["port"][attribute].clone()).collect()
}

fn has_note(plan: &Plan, part: &str) -> bool {
    plan.notes.iter().any(|note| note.contains(part))
}

#[test]
fn ports_from_openshifts_networks_get_the_clusters_addresses() {
    let subnets = json!([{"filter": {"name": "a"}}, {"filter": {"name": "b"}}]);
    let spec = json!({
        "networks": [
            {"uuid": ID, "noAllowedAddressPairs": true},
            {"subnets": subnets},
            {"uuid": ID, "portSecurity": false},
        ],
        "ports": [{"networkID": ID, "allowedAddressPairs": [{"ipAddress": "192.0.2.9"}]}],
        "securityGroups": [{"uuid": ID}],
    });
    let plan_with = |facts: &ClusterFacts| {
        let object = openshift_machine("c", "m", spec.clone());
        let machine: Machine = serde_json::from_value(object).unwrap();
        plan(&validate(machine, &Context::default().with_facts(facts.clone())).unwrap()).unwrap()
    };
    let own = json!([{"ip_address": "192.0.2.9"}]);
    let mut facts = ClusterFacts::default();
    let unknown = plan_with(&facts);
    let pairs = "allowed_address_pairs";
    assert_eq!(of_each_port(&unknown, pairs), json!([null, null, null, null, own]));
    assert_eq!(unknown.notes.iter().filter(|note| note.contains("are not known")).count(), 2);

    facts.api_addresses = vec!["192.0.2.5".into()];
    facts.ingress_addresses = vec!["192.0.2.7".into(), "192.0.2.5".into()];
    let known = plan_with(&facts);
    let both = json!([{"ip_address": "192.0.2.5"}, {"ip_address": "192.0.2.7"}]);
    assert_eq!(of_each_port(&known, pairs), json!([null, both, both, null, own]));
    assert_eq!(of_each_port(&known, "security_groups"), json!([[ID], [ID], [ID], null, [ID]]));
    assert!(!has_note(&known, "are not known"));

    facts.load_balancer_type = Some(PlatformLoadBalancerType::UserManaged);
    let outside = plan_with(&facts);
    assert_eq!(of_each_port(&outside, pairs), json!([null, null, null, null, null]));
    assert!(has_note(&outside, "UserManaged") && !has_note(&outside, "are not known"));
}

#[test]
fn a_port_without_port_security_loses_its_own_groups_and_pairs() {
    let port = json!({
        "networkID": ID,
        "portSecurity": false,
        "securityGroups": [ID],
        "allowedAddressPairs": [{"ipAddress": "192.0.2.9"}],
    });
    let object = openshift_machine("c", "m", json!({"networks": null, "ports": [port]}));
    let machine: Machine = serde_json::from_value(object).unwrap();
    let planned = plan(&validate(machine, &Context::default()).unwrap()).unwrap();
    for field in ["security_groups", "allowed_address_pairs"] {
        assert_eq!(of_each_port(&planned, field), json!([null]));
    }
}

#[test]
fn a_ports_own_groups_replace_the_machines_only_before_the_betas() {
    let own = ID.replace('5', "6");
    let ports = [port(json!({"securityGroups": [{"id": own}]})), port(json!({}))];
    let beta = machine("c", "m", json!({"securityGroups": [{"id": ID}], "ports": ports}));
    let beta = try_plan(beta).unwrap().unwrap();
    assert_eq!(of_each_port(&beta, "security_groups"), json!([[own, ID], [ID]]));

    let ports = json!([{"securityGroupFilters": [{"id": own}]}, {}]);
    let spec = json!({"flavor": "f", "image": "i", "securityGroups": [{"id": ID}], "ports": ports});
    let mut alpha = object("OpenStackMachine", "c", "m", spec);
    alpha["apiVersion"] = "infrastructure.cluster.x-k8s.io/v1alpha7".into();
    let alpha: v1alpha7::OpenStackMachine = serde_json::from_value(alpha).unwrap();
    let alpha = plan(&validate(alpha, &Context::default()).unwrap()).unwrap();
    assert_eq!(of_each_port(&alpha, "security_groups"), json!([[own], [ID]]));
}

#[test]
fn an_openstack_machine_gets_what_its_cluster_has_or_a_note() {
    let mut facts = ClusterFacts::default();
    facts.network_id = Some("network".into());
    facts.subnet_ids = vec!["subnet".into()];
    facts.control_plane_security_group_ids = vec!["masters".into()];
    facts.worker_security_group_ids = vec!["workers".into()];
    facts.server_tags = vec!["a".into(), "b".into()];
    let context = Context::default().with_facts(facts);
    let ports = json!([{}, {"network": {"id": ID}, "securityGroups": [{"id": ID}]}]);
    let worker = machine("c", "m", json!({"ports": ports, "tags": ["a"]}));
    let mut master = worker.clone();
    master["metadata"]["labels"]["cluster.x-k8s.io/control-plane"] = "".into();
    for (object, group) in [(&worker, "workers"), (&master, "masters")] {
        let machine: OpenStackMachine = serde_json::from_value(object.clone()).unwrap();
        let plan = plan(&validate(machine, &context).unwrap()).unwrap();
        assert_eq!(of_each_port(&plan, "network_id"), json!(["network", ID]));
        assert_eq!(of_each_port(&plan, "fixed_ips"), json!([[{"subnet_id": "subnet"}], null]));
        assert_eq!(of_each_port(&plan, "security_groups"), json!([[group], [ID]]));
        let server = &plan.step("POST /servers").unwrap().request["server"];
        assert_eq!(server["tags"], json!(["a", "b"]));
        assert!(!has_note(&plan, "not known"));
    }
    let alone = try_plan(worker).unwrap().unwrap();
    assert!(has_note(&alone, "network is not known") && has_note(&alone, "groups are not known"));
}
