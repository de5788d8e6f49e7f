//! Editing the text of a manifest.

#![cfg(test)]
#![cfg(feature = "edit")]

use machine_api_manifest::edit::Editor;
use machine_api_manifest::{Reader, to_yaml};
use proptest::prelude::*;
use serde_json::{Value, json};
use testkit::strategies::{damaged, json, seeded};

fn edit_bytes(input: &[u8], change: impl Fn(&mut Value)) -> Vec<u8> {
    let mut output = Vec::new();
    for section in Editor::new(input) {
        let edited = section.unwrap().edit(|document| {
            let mut object = document.to_json();
            change(&mut object);
            Some(object)
        });
        edited.unwrap().write_to(&mut output).unwrap();
    }
    output
}

fn edit(text: &str, change: impl Fn(&mut Value)) -> String {
    String::from_utf8(edit_bytes(text.as_bytes(), change)).unwrap()
}

/// Sets `size` to 2, in each object that has it.
fn resize(object: &mut Value) {
    if let Some(size) = object.get_mut("size") {
        *size = 2.into();
    }
}

fn take(mapping: &mut Value, key: &str) -> Value {
    mapping.as_object_mut().unwrap().remove(key).unwrap()
}

#[test]
fn only_the_changed_value_differs() {
    let texts = [
        "# Top.\n\nz:   'a'  # Beside.\n\n  # Odd.\nsize: 1\nlist:\n    - [a,  b]\n# End.\n",
        "%YAML 1.1\n--- # First.\nsize: 1\n...\n# Between.\n---\n---\nother: 1e0\n",
        "\u{feff}a: b\r\n---\r\n# Note.\r\nsize: 1 # Beside.\r\n\u{feff}---\nc: d\n",
        "\u{feff}size: 1\r\ntext: |\r\n  # Not a comment.\r\n  a\r\n",
        "a: b\rsize: 1\r",
        "a: b\nsize: 1",
        "a: b\nc: d\r\nsize: 1\r\ne: f\n",
        "size: 1\n# No line end.",
        "size: 1\ntext: |\n  No line end.",
        "size: 1\ntext: |+\n  a\n\n\n---\na: b\n",
        "size: 1\ntext: a\n  b # Beside.\nmore: >- # Folded.\n  c\n  d\n",
        "  size: 1\n  count: ${COUNT:=3}\n  yes: 0x10\n",
        "size: 1\nlist: [ # Open.\n  a, # A.\n  # Last.\n] # Closed.\nnext:\n  # Value.\n  b # B.\n",
        "size: 1\nlist:\n# Dash.\n- # Item.\n  a: b\n",
        "--- {z: a,   size: 1} # Beside.\n",
        "base: &base {a: b}\nsize: 1\ncopy: *base\nmerged:\n  <<: *base # Beside.\n",
        "kind: List\nitems:\n# One.\n- size: 1 # Beside.\n\n# Two.\n-   a: b\n    size: 1\nz: a\n",
        "kind: List\nitems: [{size: 1}, {a: b},  {size: 1}]\n",
        "\u{feff}{\"z\":0,\"size\":1} {\"a\":  0}{\"size\":1}\r\n",
        "{\n\t\"z\": [\n\t\t0\n\t],\n\t\"size\": 1\n}",
        "{\"kind\": \"List\", \"items\": [\n  {\n    \"size\": 1,\n    \"a\": 0\n  }\n]}\n",
    ];
    for text in texts {
        assert_eq!(edit(text, |_| {}), text);
        let expected = text.replace("size: 1", "size: 2").replace("\":1", "\":2");
        assert_eq!(edit(text, resize), expected.replace("\": 1", "\": 2"));
    }
}

#[test]
fn utf16_stays_utf16() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        for bom in ["", "\u{feff}"] {
            let encoded = |size: u8| -> Vec<u8> {
                let text = format!("{bom}a: \u{1f680}\r\n---\r\nsize: {size} # é\r\n");
                text.encode_utf16().flat_map(to_bytes).collect()
            };
            assert_eq!(edit_bytes(&encoded(1), resize), encoded(2));
        }
    }
}

#[test]
fn a_moved_field_takes_its_comments_and_its_quoting_along() {
    let old = "\
# The cloud.
cloud: ${CLOUD} # From clouds.yaml.
identity: {name: a}

# The size.
flavor: \"${FLAVOR}\" # Large.
address: 192.0.2.1 # Reserved.
disableSecurity: yes # For the VIP.
ports:
  # Storage.
  - name: b
";
    let new = edit(old, |object| {
        object["identity"]["cloud"] = take(object, "cloud");
        object["flavor"] = json!({"filter": {"name": take(object, "flavor")}});
        take(object, "address");
        take(object, "disableSecurity");
        object["enableSecurity"] = false.into();
        object["ports"].as_array_mut().unwrap().insert(0, json!({"tags": ["on"]}));
    });
    let expected = "\
# The cloud.
# (address) Reserved.
identity:
  cloud: ${CLOUD} # From clouds.yaml.
  name: a

# The size.
flavor:
  filter:
    name: \"${FLAVOR}\" # Large.
enableSecurity: false # For the VIP.
ports:
  - tags:
      - \"on\"
  # Storage.
  - name: b
";
    assert_eq!(new, expected);
}

#[test]
fn an_alias_keeps_its_value_when_its_anchor_changes() {
    let new = edit("z: &z\n  size: ${A} # Beside.\n  b: 1\na: *z\n", |it| it["z"]["b"] = 2.into());
    assert_eq!(new, "z:\n  size: ${A} # Beside.\n  b: 2\na:\n  size: ${A}\n  b: 1\n");

    let list = "kind: List\nitems:\n- size: &s 1\n- other: *s # Beside.\n- last:   0\n";
    let expected = "kind: List\nitems:\n- size: 2\n- other: 1 # Beside.\n- last:   0\n";
    assert_eq!(edit(list, resize).replace("&s ", ""), expected);
}

#[test]
fn an_item_that_changes_its_version_no_longer_takes_it_from_its_list() {
    let list = "apiVersion: v1\nkind: AList\nitems:\n- size: 1 # Beside.\n";
    let new = edit(list, |item| item["apiVersion"] = "v2".into());
    let list = list.replace("AList", "List");
    assert_eq!(new, list.replace("- size", "- apiVersion: v2\n  kind: A\n  size"));
}

#[test]
fn a_very_wide_object_keeps_its_order_and_its_comments() {
    let text: String = (0..5000).rev().map(|n| format!("k{n}: ${{V{n}}} # {n}\n")).collect();
    assert_eq!(edit(&format!("{text}size: 1\n"), resize), format!("{text}size: 2\n"));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_edit_reads_back(
        (old, new) in (json(), json()).prop_flat_map(|(a, b)| {
            let old = json!({"apiVersion": "v1", "kind": "A", "a": a, "b": [b, {"c": 1}]});
            (Just(old.clone()), damaged(old, 4))
        }),
        // With more than one, the object has a layout of its own, and is not written afresh.
        spaces in " {1,3}",
    ) {
        let old = to_yaml(&old).unwrap().replace("\nkind: A", &format!("\nkind:{spaces}A"));
        let text = edit(&old, |object| *object = new.clone());
        let read: Vec<_> = Reader::new(text.as_bytes()).map(|it| it.unwrap().to_json()).collect();
        prop_assert_eq!(read, [new]);
    }

    #[test]
    fn any_text_comes_out_as_it_went_in(
        text in "a(---|\\.\\.\\.|\n|\r\n|\r|\u{feff}|\\{\"a\":1\\}|a: b|#| |\\[){0,12}",
        skipped in 0..2_usize,
    ) {
        let text = format!("{}\n", &text[skipped..]);
        prop_assert_eq!(edit(&text, |_| {}), text);
    }
}
