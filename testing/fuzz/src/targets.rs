//! Defines a fuzz target for each parser: what must hold for any input, and inputs to start from.

use machine_api::conversion::{ANNOTATION, convert_to};
use machine_api::kube::Webhook;
use machine_api::manifest::{Outline, Reader, to_yaml};
use machine_api::prelude::*;
use machine_api::types::infrastructure::v1alpha6::OpenStackMachine;
use machine_api::types::install::BmcAddress;
use machine_api_support::names::id_in_provider_id;
use machine_api_support::text::acts_on_terminal;
use serde_json::{Value, json};

const OLDEST: &str = "infrastructure.cluster.x-k8s.io/v1alpha6";
const HUB: &str = "infrastructure.cluster.x-k8s.io/v1beta2";

/// Describes one fuzz target.
pub(crate) struct Target {
    name: &'static str,
    /// The function that panics if an input shows a bug.
    pub(crate) check: fn(&[u8]),
    /// The function that returns the inputs to start from.
    pub(crate) seeds: fn() -> Vec<String>,
}

const TARGETS: [Target; 6] = [
    Target { name: "manifest", check: manifest, seeds: manifests },
    Target {
        name: "profile",
        check: profile,
        seeds: || {
            to_strings(&["['switchdev']", r#"["rx", "switchdev"]"#, "switchdev", "true", "[]"])
        },
    },
    Target {
        name: "address",
        check: address,
        seeds: || {
            to_strings(&[
                "redfish+https://me:pw@[2001:db8::1]:8000/redfish/v1/Systems/1",
                "idrac-redfish://bmc/redfish/v1",
            ])
        },
    },
    Target {
        name: "provider-id",
        check: provider_id,
        seeds: || to_strings(&["aws:///us-east-2a/i-0a", "openstack://r/1", "ibm://a///c/0717_1"]),
    },
    Target { name: "annotation", check: annotation, seeds: annotations },
    Target { name: "webhook", check: webhook, seeds: reviews },
];

pub(crate) fn named(name: &str) -> &'static Target {
    TARGETS.iter().find(|target| target.name == name).unwrap()
}

fn to_strings(all: &[&str]) -> Vec<String> {
    all.iter().map(|text| (*text).to_owned()).collect()
}

/// Panics if a message has a character that a terminal would act on.
fn assert_printable(message: &impl ToString) {
    let message = message.to_string();
    assert!(!message.contains(acts_on_terminal), "{message:?}");
}

/// Validates an object, and checks that its findings can be printed.
fn check_rules(object: Object) {
    let report = machine_api::validation::check(object, &Context::default());
    report.iter().for_each(assert_printable);
}

/// Checks that decoding loses nothing, and that what we write reads back the same.
fn manifest(input: &[u8]) {
    let outline = Outline::of(&String::from_utf8_lossy(input));
    assert!(outline.kind.is_some() || !outline.is_manifest);
    for document in Reader::new(input) {
        let document = match document {
            Ok(document) => document,
            Err(error) => return assert_printable(&error),
        };
        assert!(document.embedded().all(|inner| !inner.field.steps().is_empty()));
        let json = document.to_json();
        let Ok(Some(object)) = document.object() else { continue };
        assert_eq!(json!(object), json);
        assert_eq!(manifest::from_str::<Value>(&to_yaml(&object).unwrap()).unwrap(), json);
        check_rules(object);
    }
}

const LIST_WITH_ALIASES: &str = "\
kind: List
items:
- &a {kind: Machine, apiVersion: machine.openshift.io/v1beta1, x: !!str 1e3}
- <<: *a
  y: |
    z
";

fn manifests() -> Vec<String> {
    let files = [
        include_str!("../../../examples/manifests/efa-machineset.yaml"),
        include_str!("../../../examples/manifests/ibmcloud-install-config.yaml"),
        include_str!("../../../examples/manifests/openstack-cluster.yaml"),
        include_str!("../../../examples/manifests/sriov-v1alpha6.yaml"),
        include_str!("../../../examples/manifests/two-node-install-config.yaml"),
        LIST_WITH_ALIASES,
    ];
    let mut seeds = to_strings(&files);
    seeds.push(machine().to_string());
    seeds
}

fn machine() -> Value {
    manifest::from_str(include_str!("../../../examples/manifests/efa-machine.yaml")).unwrap()
}

fn machine_with_profile(profile: Value) -> Object {
    let port = json!({"vnicType": "direct", "profile": profile, "securityGroups": ["a"]});
    let spec = json!({
        "flavor": "a",
        "image": "b",
        "floatingIP": "192.0.2.1",
        "networks": [{"uuid": "c"}],
        "ports": [port],
    });
    let machine = json!({"metadata": {"name": "m"}, "spec": spec});
    serde_json::from_value::<OpenStackMachine>(machine).unwrap().into()
}

/// Checks that any port profile comes back from the hub as it was.
fn profile(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let machine = machine_with_profile(json!({"capabilities": text, "trusted": text}));
    let hub = convert_to(machine.clone(), HUB).unwrap();
    hub.warnings.iter().for_each(assert_printable);
    assert_eq!(convert_to(hub.object, OLDEST).unwrap().object, machine);
    check_rules(machine);
}

/// Checks that a BMC's address is shown without its login, and reads back as the same system.
fn address(input: &[u8]) {
    match String::from_utf8_lossy(input).parse::<BmcAddress>() {
        Ok(address) => {
            assert_printable(&address);
            let again: BmcAddress = address.to_string().parse().unwrap();
            assert!(again.is_same_system(&address) && !again.had_login(), "{address}");
        }
        Err(error) => assert_printable(&error),
    }
}

/// Checks that the ID in a `providerID` is one whole segment of a path.
fn provider_id(input: &[u8]) {
    let text = Some(String::from_utf8_lossy(input).into_owned());
    for scheme in ["aws", "ibm", "openstack"] {
        if let Some(id) = id_in_provider_id(&text, scheme) {
            assert!(!["", ".", ".."].contains(&id) && !id.contains('/'), "{id:?}");
        }
    }
}

/// Returns a machine that was converted to the hub's version, and so has the annotation.
fn hub_machine() -> Value {
    let machine =
        machine_with_profile(json!({"capabilities": "['switchdev']", "physical_network": "p"}));
    json!(convert_to(machine, HUB).unwrap().object)
}

fn annotations() -> Vec<String> {
    vec![hub_machine()["metadata"]["annotations"][ANNOTATION].as_str().unwrap().to_owned()]
}

/// Checks that an edit to the conversion annotation cannot turn the object into another one.
fn annotation(input: &[u8]) {
    static HUB_MACHINE: std::sync::LazyLock<Value> = std::sync::LazyLock::new(hub_machine);
    let mut hub = HUB_MACHINE.clone();
    hub["metadata"]["annotations"][ANNOTATION] = String::from_utf8_lossy(input).into();
    let back = convert_to(Object::from_json(&hub).unwrap(), OLDEST).unwrap();
    back.warnings.iter().for_each(assert_printable);
    assert_eq!(back.object.api_version(), OLDEST);
    assert_eq!(back.object.metadata().name.as_deref(), Some("m"));
}

/// Checks that every answer of a webhook is a review with a response.
fn webhook(input: &[u8]) {
    let webhook = Webhook::new(Context::default().with_region("us-east-2").with_cluster_id("c"));
    for handler in [Webhook::mutate, Webhook::validate, Webhook::convert] {
        if let Ok(answer) = handler(&webhook, input) {
            assert!(serde_json::from_slice::<Value>(&answer).unwrap()["response"].is_object());
        }
    }
}

fn reviews() -> Vec<String> {
    let conversion = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "ConversionReview",
        "request": {"uid": "u", "desiredAPIVersion": OLDEST, "objects": [hub_machine()]},
    });
    let reviews = [admission_review(machine()), admission_review(hub_machine()), conversion];
    reviews.iter().map(Value::to_string).collect()
}

fn admission_review(object: Value) -> Value {
    let name = json!({"group": "g", "version": "v", "kind": "k", "resource": "r"});
    json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "u",
            "kind": name,
            "resource": name,
            "operation": "UPDATE",
            "userInfo": {},
            "object": object,
            "oldObject": object,
        },
    })
}

#[test]
fn every_seed_passes_its_check() {
    for target in TARGETS.map(|target| named(target.name)) {
        for seed in (target.seeds)() {
            (target.check)(seed.as_bytes());
        }
    }
}
