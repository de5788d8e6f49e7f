//! For each parser, what holds beside "no panic", and inputs to start from.

use machine_api::conversion::{ANNOTATION, convert_to};
use machine_api::kube::Webhook;
use machine_api::manifest::{Reader, to_yaml};
use machine_api::prelude::*;
use machine_api::types::infrastructure::v1alpha6::OpenStackMachine;
use machine_api::types::install::BmcAddress;
use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::acts_on_terminal;
use serde_json::{Value, json};

const OLDEST: &str = "infrastructure.cluster.x-k8s.io/v1alpha6";
const HUB: &str = "infrastructure.cluster.x-k8s.io/v1beta2";

pub(crate) struct Target {
    name: &'static str,
    pub(crate) check: fn(&[u8]),
    pub(crate) seeds: fn() -> Vec<String>,
}

const TARGETS: [Target; 6] = [
    Target { name: "manifest", check: manifest, seeds: manifests },
    Target {
        name: "profile",
        check: profile,
        seeds: || texts(&["['switchdev']", r#"["rx", "switchdev"]"#, "switchdev", "true", "[]"]),
    },
    Target {
        name: "address",
        check: address,
        seeds: || {
            texts(&[
                "redfish+https://me:pw@[2001:db8::1]:8000/redfish/v1/Systems/1",
                "idrac-redfish://bmc/redfish/v1",
            ])
        },
    },
    Target {
        name: "provider-id",
        check: provider_id,
        seeds: || texts(&["aws:///us-east-2a/i-0a", "openstack://r/1", "ibm://a///c/0717_1"]),
    },
    Target { name: "annotation", check: annotation, seeds: || vec![converted().1] },
    Target { name: "webhook", check: webhook, seeds: reviews },
];

pub(crate) fn named(name: &str) -> &'static Target {
    TARGETS.iter().find(|target| target.name == name).unwrap()
}

fn texts(all: &[&str]) -> Vec<String> {
    all.iter().map(|text| (*text).to_owned()).collect()
}

fn assert_inert(message: &impl ToString) {
    let message = message.to_string();
    assert!(!message.contains(acts_on_terminal), "{message:?}");
}

fn check_rules(object: Object) {
    let report = machine_api::validation::check(object, &Context::default());
    report.iter().for_each(assert_inert);
}

/// Decoding loses nothing, and what we write reads back the same.
fn manifest(input: &[u8]) {
    for document in Reader::new(input) {
        let document = match document {
            Ok(document) => document,
            Err(error) => return assert_inert(&error),
        };
        let json = document.to_json();
        let Ok(Some(object)) = document.object() else { continue };
        assert_eq!(json!(object), json);
        assert_eq!(manifest::from_str::<Value>(&to_yaml(&object).unwrap()).unwrap(), json);
        check_rules(object);
    }
}

fn manifests() -> Vec<String> {
    let files = [
        include_str!("../../../examples/manifests/efa-machineset.yaml"),
        include_str!("../../../examples/manifests/ibmcloud-install-config.yaml"),
        include_str!("../../../examples/manifests/openstack-cluster.yaml"),
        include_str!("../../../examples/manifests/sriov-v1alpha6.yaml"),
        include_str!("../../../examples/manifests/two-node-install-config.yaml"),
        "kind: List\nitems:\n- &a {kind: Machine, apiVersion: machine.openshift.io/v1beta1, x: !!str 1e3}\n- <<: *a\n  y: |\n    z\n",
    ];
    texts(&files).into_iter().chain([machine().to_string()]).collect()
}

fn machine() -> Value {
    manifest::from_str(include_str!("../../../examples/manifests/efa-machine.yaml")).unwrap()
}

fn with_profile(profile: Value) -> Object {
    let port = json!({"vnicType": "direct", "profile": profile, "securityGroups": ["a"]});
    let spec = json!({"flavor": "a", "image": "b", "floatingIP": "192.0.2.1", "networks": [{"uuid": "c"}], "ports": [port]});
    serde_json::from_value::<OpenStackMachine>(json!({"metadata": {"name": "m"}, "spec": spec}))
        .unwrap()
        .into()
}

/// Any profile comes back from the hub as it was.
fn profile(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let machine = with_profile(json!({"capabilities": text, "trusted": text}));
    let hub = convert_to(machine.clone(), HUB).unwrap();
    hub.warnings.iter().for_each(assert_inert);
    assert_eq!(convert_to(hub.object, OLDEST).unwrap().object, machine);
    check_rules(machine);
}

/// An address is shown without its login, and reads back as the same system.
fn address(input: &[u8]) {
    match String::from_utf8_lossy(input).parse::<BmcAddress>() {
        Ok(address) => {
            assert_inert(&address);
            let again: BmcAddress = address.to_string().parse().unwrap();
            assert!(again.is_same_system(&address) && !again.had_login(), "{address}");
        }
        Err(error) => assert_inert(&error),
    }
}

/// An ID is one whole segment of a path.
fn provider_id(input: &[u8]) {
    let text = Some(String::from_utf8_lossy(input).into_owned());
    for id in
        ["aws", "ibm", "openstack"].iter().filter_map(|scheme| id_in_provider_id(&text, scheme))
    {
        assert!(!["", ".", ".."].contains(&id) && !id.contains('/'), "{id:?}");
    }
}

/// A machine in the hub's version, and its annotation.
fn converted() -> (Value, String) {
    let machine = with_profile(json!({"capabilities": "['switchdev']", "physical_network": "p"}));
    let hub = json!(convert_to(machine, HUB).unwrap().object);
    let annotation = hub["metadata"]["annotations"][ANNOTATION].as_str().unwrap().to_owned();
    (hub, annotation)
}

/// Whoever can edit the annotation cannot thereby make the object another one.
fn annotation(input: &[u8]) {
    static HUB_MACHINE: std::sync::LazyLock<Value> = std::sync::LazyLock::new(|| converted().0);
    let mut hub = HUB_MACHINE.clone();
    hub["metadata"]["annotations"][ANNOTATION] = String::from_utf8_lossy(input).into();
    let back = convert_to(Object::from_json(&hub).unwrap(), OLDEST).unwrap();
    back.warnings.iter().for_each(assert_inert);
    assert_eq!(
        (back.object.api_version(), back.object.metadata().name.as_deref()),
        (OLDEST, Some("m"))
    );
}

/// Every answer is a review.
fn webhook(input: &[u8]) {
    let webhook = Webhook::new(Context::default().with_region("us-east-2").with_cluster_id("c"));
    for answer in [Webhook::mutate, Webhook::validate, Webhook::convert]
        .iter()
        .flat_map(|handler| handler(&webhook, input))
    {
        assert!(serde_json::from_slice::<Value>(&answer).unwrap()["response"].is_object());
    }
}

fn reviews() -> Vec<String> {
    let admission = |object: Value| {
        let name = json!({"group": "g", "version": "v", "kind": "k", "resource": "r"});
        let request = json!({"uid": "u", "kind": name, "resource": name, "operation": "UPDATE", "userInfo": {}, "object": object, "oldObject": object});
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
    };
    let request = json!({"uid": "u", "desiredAPIVersion": OLDEST, "objects": [converted().0]});
    let conversion = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": request});
    [admission(machine()), admission(converted().0), conversion]
        .map(|review| review.to_string())
        .into()
}

#[test]
fn every_seed_passes_its_check() {
    for target in TARGETS.map(|target| named(target.name)) {
        (target.seeds)().iter().for_each(|seed| (target.check)(seed.as_bytes()));
    }
}
