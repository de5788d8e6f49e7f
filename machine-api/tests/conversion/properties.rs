//! Tests the properties of conversion that hold for any object.

use machine_api::conversion::{ANNOTATION, WarningKind, convert_to};
use machine_api::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use testkit::strategies::{damaged, seeded};

use crate::generate::{objects, spec};
use crate::{
    ALPHA6, HUB, OPENSHIFT, VERSIONS, converted, machine, object, spec_of, to, without_annotation,
};

fn version_of(object: &Value) -> &str {
    object["apiVersion"].as_str().unwrap()
}

#[derive(Clone, Debug)]
enum Edit {
    Remove(Index),
    Swap(Index, Index),
    Copy(Index),
    Change(Index, &'static str),
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let edit = prop_oneof![
        any::<Index>().prop_map(Edit::Remove),
        any::<(Index, Index)>().prop_map(|(a, b)| Edit::Swap(a, b)),
        any::<Index>().prop_map(Edit::Copy),
        (any::<Index>(), select(&["description", "nameSuffix", "vnicType"][..]))
            .prop_map(|(at, field)| Edit::Change(at, field)),
    ];
    vec(edit, 1..4)
}

/// Generates ports that often look alike in other versions.
///
/// Each has its index under the key `marker`, which only the annotation can carry.
fn marked_ports(version: &'static str) -> impl Strategy<Value = Value> {
    let choices = vec((select(&["n", "m"][..]), any::<[bool; 2]>()), 1..5);
    choices.prop_map(move |choices| {
        let mut ports = Vec::new();
        for (index, (network, [is_named, has_name_beside_id])) in choices.into_iter().enumerate() {
            let mut port = match version {
                OPENSHIFT => json!({"networkID": network, "marker": index}),
                ALPHA6 => {
                    json!({"network": {"id": network}, "profile": {"marker": index.to_string()}})
                }
                _ => json!({"network": {"id": network}, "marker": index}),
            };
            if has_name_beside_id && version.contains("alpha") {
                port["network"]["name"] = "only-in-alpha".into();
            }
            if is_named {
                port["nameSuffix"] = format!("port-{index}").into();
            }
            ports.push(port);
        }
        Value::Array(ports)
    })
}

/// Generates a version, with [`marked_ports`] of that version.
fn version_and_ports() -> impl Strategy<Value = (&'static str, Value)> {
    select(&VERSIONS[..]).prop_flat_map(|version| (Just(version), marked_ports(version)))
}

/// Generates a machine of any version, and an unrelated hub spec to take an edit from.
fn machine_and_donor() -> impl Strategy<Value = (Value, Value)> {
    select(&VERSIONS[..]).prop_flat_map(|version| {
        (spec(version).prop_map(move |spec| machine(version, spec)), spec(HUB))
    })
}

fn marker(port: &Value) -> Option<usize> {
    let text = port["profile"]["marker"].as_str().map(|text| text.parse().unwrap());
    text.or(port["marker"].as_u64().map(|index| index as usize))
}

/// Applies the edits, and returns each port with the index that it had before. A copy has none.
fn edited(ports: &[Value], edits: &[Edit]) -> Vec<(Option<usize>, Value)> {
    let mut ports: Vec<_> =
        ports.iter().cloned().enumerate().map(|(at, port)| (Some(at), port)).collect();
    for (number, edit) in edits.iter().enumerate() {
        let count = ports.len();
        match edit {
            _ if count == 0 => {}
            Edit::Remove(at) => drop(ports.remove(at.index(count))),
            Edit::Swap(a, b) => ports.swap(a.index(count), b.index(count)),
            Edit::Copy(at) => ports.insert(0, (None, at.get(&ports).1.clone())),
            Edit::Change(at, field) => {
                at.get_mut(&mut ports).1[field] = format!("edit-{number}").into()
            }
        }
    }
    ports
}

/// Returns what a spec means: its form in the hub, with no help from the annotation.
fn meaning(object: &Value) -> Value {
    fn without_blanks(value: &mut Value) -> bool {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, value| without_blanks(value));
                !fields.is_empty()
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| _ = without_blanks(item));
                !items.is_empty()
            }
            _ => value != "" && value != 0,
        }
    }
    let mut spec = spec_of(&mut to(&without_annotation(object.clone()), HUB)).take();
    without_blanks(&mut spec);
    spec
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn there_and_back_is_the_identity_for_every_pair_of_versions(source in objects()) {
        for version in VERSIONS {
            let (back, warnings) = converted(&to(&source, version), version_of(&source));
            prop_assert_eq!(&back, &source, "by way of {}", version);
            for warning in &warnings {
                let kind = warning.kind();
                prop_assert!(
                    matches!(kind, WarningKind::Dropped | WarningKind::Changed),
                    "{warnings:?}"
                );
            }
        }
    }

    #[test]
    fn any_way_round_is_the_identity_even_for_a_damaged_object(
        source in objects().prop_flat_map(|object| damaged(object, 6)),
        way in vec(select(&VERSIONS[..]), 1..4),
    ) {
        let mut current = object(&source);
        for version in way.into_iter().chain([version_of(&source)]) {
            // The damage may have changed the platform, or left no place for the annotation.
            let Ok(next) = convert_to(current, version) else {
                let source_object = object(&source);
                let provider_spec = source_object.provider_spec();
                prop_assert!(provider_spec.is_none_or(|spec| spec.platform().is_none()));
                prop_assert_eq!(version_of(&source), OPENSHIFT);
                return Ok(());
            };
            if next.warnings.iter().any(|warning| warning.kind() == WarningKind::NotKept) {
                let maps = [&source["metadata"], &source["metadata"]["annotations"]];
                prop_assert!(maps.iter().any(|map| !map.is_object() && !map.is_null()));
                return Ok(());
            }
            current = next.object;
        }
        prop_assert_eq!(json!(current), source);
    }

    #[test]
    fn an_edit_is_never_undone_by_what_is_restored(
        (source, donor) in machine_and_donor(),
        field in any::<Index>(),
    ) {
        let mut hub = to(&source, HUB);
        let mut names = Vec::new();
        for spec in [&hub["spec"], &donor] {
            names.extend(spec.as_object().unwrap().keys().cloned());
        }
        names.push("trunk".to_owned());
        let name = field.get(&names);
        hub = testkit::fixtures::patched(hub, json!({"spec": {name: null}}));
        hub = testkit::fixtures::patched(hub, json!({"spec": {name: donor[name]}}));
        let restored = to(&hub, version_of(&source));
        let plain = to(&without_annotation(hub.clone()), version_of(&source));
        // What is restored may mend what the plain way back loses, and must do nothing else.
        let restored_meaning = meaning(&restored);
        let edited_meaning = meaning(&hub);
        let plain_meaning = meaning(&plain);
        prop_assert!(
            restored_meaning[name] == edited_meaning[name]
                || restored_meaning[name] == plain_meaning[name],
            "{name}: {restored_meaning}\n{edited_meaning}\n{plain_meaning}"
        );
        prop_assert_eq!(&to(&restored, HUB)["spec"], &hub["spec"]);
    }

    #[test]
    fn a_damaged_annotation_is_at_worst_a_warning(
        (hub, content) in objects().prop_flat_map(|source| {
            let hub = to(&source, HUB);
            let text = hub["metadata"]["annotations"][ANNOTATION].as_str().unwrap_or("{}");
            (Just(hub.clone()), damaged(serde_json::from_str(text).unwrap(), 3))
        }),
        version in select(&VERSIONS[..]),
    ) {
        let (mut hub, mut content) = (hub, content);
        content.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        hub["metadata"]["name"] = "m".into();
        hub["metadata"]["annotations"][ANNOTATION] = content.to_string().into();
        let result = to(&hub, version);
        prop_assert_eq!(version_of(&result), version);
        prop_assert_eq!(&result["metadata"]["name"], "m");
    }

    #[test]
    fn validation_of_any_version_never_panics_and_defaults_keep_it_valid(
        source in objects().prop_flat_map(|object| damaged(object, 3)),
        other in objects(),
    ) {
        let (context, new) = (Context::default(), object(&source));
        let report = machine_api::validation::check(new.clone(), &context);
        for finding in report.iter().chain(&validate_update(&object(&other), &new, &context)) {
            prop_assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        }
        let mut defaulted = new.clone();
        apply_defaults(&mut defaulted, &context);
        prop_assert!(!validate_update(&new, &defaulted, &context).has_errors());
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn what_was_kept_for_a_port_returns_to_that_port_or_to_none(
        (source_version, ports) in version_and_ports(),
        middle_version in select(&VERSIONS[..]),
        has_networks in any::<bool>(),
        edits in edits(),
    ) {
        prop_assume!(source_version != middle_version);
        let mut source = machine(source_version, json!({"ports": ports}));
        if has_networks && matches!(source_version, ALPHA6 | OPENSHIFT) {
            spec_of(&mut source)["networks"] = json!([{"uuid": "n"}]);
        }
        let mut middle = to(&source, middle_version);
        let before = spec_of(&mut middle)["ports"].as_array().unwrap().clone();
        let first_own = before.len() - ports.as_array().unwrap().len();
        let after = edited(&before, &edits);
        spec_of(&mut middle)["ports"] = after.iter().map(|(_, port)| port.clone()).collect();

        let mut back = to(&middle, source_version);
        let back = spec_of(&mut back);
        let networks = back["networks"].as_array().cloned().unwrap_or_default();
        let returned = [networks, back["ports"].as_array().cloned().unwrap_or_default()].concat();
        prop_assert_eq!(returned.len(), after.len());
        for ((origin, now), port) in after.iter().zip(&returned) {
            let alike_before = before.iter().filter(|port| *port == now).count();
            let alike_now = after.iter().filter(|(_, port)| port == now).count();
            let owner = marker(port).map(|index| index + first_own);
            match owner {
                // Ports that look the same, and are all still there, are each other's equals.
                Some(owner) if before[owner] == *now => prop_assert_eq!(alike_before, alike_now),
                // An edited port is known by its name, which a copy has too.
                Some(owner) => {
                    prop_assert!(now["nameSuffix"].is_string());
                    prop_assert_eq!(&now["nameSuffix"], &before[owner]["nameSuffix"]);
                    prop_assert!(origin.is_none_or(|origin| origin == owner));
                }
                None => {
                    let is_untouched = (alike_before, alike_now) == (1, 1) && *now != before[0];
                    prop_assert!(!is_untouched, "{now} lost its marker");
                }
            }
        }
    }
}
