//! Tests that the text of a converted manifest reads back as the converted object.

use machine_api::manifest::Reader;
use machine_api::manifest::edit::{Editor, convert_template};
use machine_api::prelude::*;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use testkit::strategies::{damaged, seeded};

use crate::generate::objects;
use crate::{ALPHA6, ALPHA7, BETA1, HUB, VERSIONS, converted, machine, object, to};

const NEIGHBOUR: &str = "---\n# Not ours.\nkind:   'Other'\ncount: ${COUNT}\n";

/// Returns `yaml` with numbered comments above and beside its fields, and how many there are.
fn with_comments(yaml: &str) -> (String, usize) {
    let mut text = String::new();
    let mut count = 0;
    let mut block_indent = usize::MAX;
    for line in yaml.lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if line.is_empty() || indent > block_indent {
            text += &format!("{line}\n");
            continue;
        }
        text += &format!("{}# <{count}>\n{line} # <{}>\n", &line[..indent], count + 1);
        count += 2;
        let starts_block = line.ends_with(" |") || line.ends_with(" |-");
        let key_column = line.len() - line.trim_start_matches([' ', '-']).len();
        let parent = if line.contains(": |") { key_column } else { key_column.saturating_sub(2) };
        block_indent = if starts_block { parent } else { usize::MAX };
    }
    (text, count)
}

fn read(text: &str) -> Vec<Value> {
    Reader::new(text.as_bytes()).map(|document| document.unwrap().to_json()).collect()
}

/// Returns `text` with each machine in it converted.
fn convert_text(text: &str, version: &str) -> String {
    let mut result = String::new();
    for section in Editor::new(text.as_bytes()) {
        let edited = section.unwrap().edit(|document| {
            Some(convert_template(document.object().unwrap()?, version).unwrap().object)
        });
        result += edited.unwrap().as_str();
    }
    result
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_text_reads_back_as_the_converted_object_with_all_its_comments(
        source in objects().prop_flat_map(|object| damaged(object, 2)),
        version in select(&VERSIONS[..]),
        layout in 0..5,
        // With more than one, the object has a layout of its own, and is not written afresh.
        spaces in " {1,3}",
    ) {
        let expected = convert_template(object(&source), version);
        prop_assume!(expected.is_ok());
        let yaml = manifest::to_yaml(&source).unwrap();
        let list = json!({"kind": "List", "items": [source, {"kind": "Other"}]});
        let (text, comments) = match layout {
            0 => (yaml, 0),
            1 => with_comments(&yaml),
            2 => {
                let (text, comments) = with_comments(&yaml);
                (text.replace('\n', "\r\n"), comments)
            }
            3 => with_comments(&manifest::to_yaml(&list).unwrap()),
            _ => (format!("{source:#}\n"), 0),
        };
        let text = text.replace("kind: ", &format!("kind:{spaces}"));
        // JSON leaves unescaped a few characters that YAML forbids.
        prop_assume!(Reader::new(text.as_bytes()).all(|document| document.is_ok()));

        let result = convert_text(&(text + NEIGHBOUR), version);
        prop_assert_eq!(&read(&result)[0], &json!(expected.unwrap().object));
        prop_assert!(result.ends_with(NEIGHBOUR));
        for number in 0..comments {
            prop_assert_eq!(result.matches(&format!(" <{number}>")).count(), 1, "{}", result);
        }
    }
}

#[test]
fn a_placeholder_converts_as_the_value_that_it_stands_for() {
    let spec = |size: Value, trunk: Value| {
        let volume = json!({"diskSize": size, "availabilityZone": "a"});
        json!({"trunk": trunk, "rootVolume": volume})
    };
    let template = machine(ALPHA7, spec(json!("${SIZE}"), json!("${TRUNK}")));
    let result = convert_template(object(&template), HUB).unwrap();
    assert_eq!(result.warnings, []);
    let text = json!(result.object).to_string();
    let filled = text.replace("\"${SIZE}\"", "50").replace("\"${TRUNK}\"", "true");
    assert_eq!(read(&filled), [to(&machine(ALPHA7, spec(json!(50), json!(true))), HUB)]);
}

#[test]
fn a_placeholder_whose_value_would_be_inverted_is_dropped_with_a_warning() {
    let template = machine(ALPHA6, json!({"ports": [{"disablePortSecurity": "${OFF}"}]}));
    let carried = convert_template(object(&template), BETA1).unwrap();
    assert_eq!(json!(carried.object)["spec"]["ports"][0]["disablePortSecurity"], "${OFF}");

    let dropped = convert_template(object(&template), HUB).unwrap();
    assert_eq!(dropped.warnings[0].field().to_string(), "spec.ports[0].disablePortSecurity");
    assert_eq!((json!(dropped.object), dropped.warnings), converted(&template, HUB));
}
