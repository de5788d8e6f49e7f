//! The annotation: when it is written, what it restores after an edit, and its stored form.

use machine_api::conversion::{ANNOTATION, MAX_ANNOTATION_BYTES};
use serde_json::{Value, json};

use crate::{ALPHA6, ALPHA7, HUB, OPENSHIFT, codes, converted, machine, to, yaml};

fn old_machine() -> Value {
    let spec = "{image: i, imageUUID: u, networks: [{uuid: net}], ports: [
        {network: {id: net}, nameSuffix: a, profile: {pci_slot: a}},
        {network: {id: m}, profile: {pci_slot: b}}, {network: {id: m}, profile: {pci_slot: c}}]}";
    machine(ALPHA6, yaml(spec))
}

/// Returns the `pci_slot` in each port's profile, or `-` where there is none.
fn pci_slots(machine: &Value) -> Vec<&str> {
    let ports = machine["spec"]["ports"].as_array().unwrap();
    ports.iter().map(|port| port["profile"]["pci_slot"].as_str().unwrap_or("-")).collect()
}

#[test]
fn a_plain_manifest_gets_no_annotation() {
    let spec = "{flavor: f, image: i, cloudName: c, identityRef: {kind: Secret, name: s},
        rootVolume: {diskSize: 9}, securityGroups: [{name: g}],
        ports: [{network: {name: net}, profile: {trusted: 'true'}}]}";
    assert_eq!(to(&machine(ALPHA6, yaml(spec)), HUB)["metadata"], json!({"name": "m"}));
}

/// Users have stored this. It must restore the same in every later release.
#[test]
fn format_1_is_written_and_read() {
    let stored: Value = serde_json::from_str(include_str!("format-1.json")).unwrap();
    assert_eq!(converted(&stored, ALPHA6), (old_machine(), vec![]));
    assert_eq!(to(&old_machine(), HUB), stored);
}

#[test]
fn an_edit_discards_only_what_it_makes_ambiguous() {
    type Edit = fn(&mut Vec<Value>);
    // An edit, the slots that come back, whether `networks` do, and the number of stale entries.
    let cases: [(Edit, &[&str], bool, usize); 6] = [
        (|ports| ports.push(json!({})), &["a", "b", "c", "-"], true, 0),
        (|ports| ports.reverse(), &["b", "c", "a", "-"], false, 1),
        (
            |ports| ports[1]["description"] = "named, so still known".into(),
            &["a", "b", "c"],
            true,
            0,
        ),
        (|ports| ports[1]["network"]["id"] = "other".into(), &["-", "b", "c"], true, 1),
        (|ports| drop(ports.remove(2)), &["a", "-"], true, 1),
        (|ports| drop(ports.remove(0)), &["a", "b", "c"], false, 1),
    ];
    for (edit, expected, has_networks, stale) in cases {
        let mut hub = to(&old_machine(), HUB);
        edit(hub["spec"]["ports"].as_array_mut().unwrap());
        let (back, warnings) = converted(&hub, ALPHA6);
        let found = (pci_slots(&back), back["spec"]["networks"].is_array(), codes(&warnings));
        assert_eq!(found, (expected.to_vec(), has_networks, vec!["stale"; stale]));
    }
}

#[test]
fn an_overruled_field_is_not_restored_beside_an_edit() {
    let mut hub = to(&old_machine(), HUB);
    hub["spec"].as_object_mut().unwrap().remove("image");
    assert_eq!(to(&hub, ALPHA6)["spec"].get("image"), None);

    let installed =
        machine(OPENSHIFT, yaml("{image: '', rootVolume: {diskSize: 9, sourceUUID: rhcos}}"));
    let mut hub = to(&installed, HUB);
    hub["spec"].as_object_mut().unwrap().remove("rootVolume");
    assert_eq!(to(&hub, OPENSHIFT), machine(OPENSHIFT, yaml("{image: rhcos}")));

    let mut old =
        to(&machine(HUB, yaml("{flavor: {id: '7'}, identityRef: {name: s, region: r}}")), ALPHA7);
    old["spec"]["flavor"] = "large".into();
    old["spec"]["identityRef"]["name"] = "t".into();
    assert_eq!(
        to(&old, HUB)["spec"],
        yaml("{flavor: {filter: {name: large}}, identityRef: {name: t, region: r}}")
    );
}

#[test]
fn a_damaged_annotation_is_a_warning_and_restores_nothing() {
    let hub = to(&old_machine(), HUB);
    let text = hub["metadata"]["annotations"][ANNOTATION].as_str().unwrap();
    let cases = [
        json!(text[..text.len() / 2]),
        json!(""),
        json!("[1, {}]"),
        json!(7),
        json!(text.replace("\"format\":1", "\"format\":2")),
        json!(text.replace("\"at\"", "\"to\"")),
        json!(format!("{text}{}", " ".repeat(MAX_ANNOTATION_BYTES))),
    ];
    for damaged in cases {
        let mut hub = hub.clone();
        hub["metadata"]["annotations"][ANNOTATION] = damaged;
        let (back, warnings) = converted(&hub, ALPHA6);
        assert_eq!(
            (codes(&warnings), pci_slots(&back)),
            (vec!["damaged-annotation"], vec!["-"; 4])
        );
        assert_eq!(back["metadata"], json!({"name": "m"}));
    }
}

#[test]
fn an_annotation_cannot_change_which_object_this_is() {
    // The fingerprint of a key that is absent.
    let entry = |at: Value| json!({"at": at, "seen": "44136fa355b3678a", "was": "x"});
    let entries = [
        json!(["metadata", "namespace"]),
        json!(["metadata", "uid"]),
        json!(["spec", "floatingIP"]),
    ]
    .map(entry);
    let mut hub = machine(HUB, json!({}));
    hub["metadata"]["annotations"][ANNOTATION] =
        json!({"format": 1, "kept": {"v1alpha7": entries}}).to_string().into();
    assert_eq!(to(&hub, ALPHA7), machine(ALPHA7, json!({"floatingIP": "x"})));
}

#[test]
fn what_does_not_fit_is_named_and_the_rest_is_kept() {
    let huge = "x".repeat(MAX_ANNOTATION_BYTES);
    let (hub, warnings) =
        converted(&machine(ALPHA6, json!({"subnet": huge, "floatingIP": "f"})), HUB);
    assert_eq!(codes(&warnings), ["dropped", "dropped", "not-kept"]);
    assert_eq!(to(&hub, ALPHA6)["spec"], json!({"floatingIP": "f"}));

    let mut crowded = machine(ALPHA7, json!({"floatingIP": "f"}));
    crowded["metadata"]["annotations"] = json!({"a": "x".repeat((256 << 10) - 50)});
    let (hub, warnings) = converted(&crowded, HUB);
    assert_eq!(
        (codes(&warnings), &hub["metadata"]),
        (vec!["dropped", "not-kept"], &crowded["metadata"])
    );
}
