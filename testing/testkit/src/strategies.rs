//! Generates JSON for property tests.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// Returns a configuration that generates the same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0xEFA),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Generates strings that YAML makes awkward, and any others.
pub fn text() -> BoxedStrategy<String> {
    const AWKWARD: &[&str] = &[
        "",
        " ",
        "~",
        "null",
        "yes",
        "No",
        "on",
        "y",
        "0777",
        "1_000",
        "1e3",
        ".inf",
        "1:30",
        "2001-01-01",
        "<<",
        "=",
        "-",
        "- a",
        "a: b",
        "a #b",
        "a:",
        "---",
        "...",
        "a\n---\nb",
        "a\n",
        "a\n\n",
        "\na",
        "a\n b\n\nc",
        "a \nb",
        "a\r\nb",
        "\t",
        "'",
        "\"",
        "\\",
        "${X}",
        "{a}",
        "*a",
        "&a",
        "!a",
        "%a",
        "\u{85}",
        "\u{2028}",
        "\u{feff}",
        "\u{7f}",
        "\0",
        "é\u{1f680}",
        "EFA",
        "host",
    ];
    prop_oneof![
        3 => proptest::sample::select(AWKWARD).prop_map(str::to_owned),
        2 => "[a-z0-9 :#.\n-]{1,8}",
        1 => proptest::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter),
    ]
    .boxed()
}

/// Generates any JSON value.
///
/// Its floats are not whole, since YAML and kubectl read a whole one as an integer.
pub fn json() -> BoxedStrategy<Value> {
    let scalar = prop_oneof![
        1 => Just(Value::Null),
        1 => any::<bool>().prop_map(Value::from),
        1 => (-2..9).prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<i16>().prop_map(|number| json!(f64::from(number) + 0.25)),
        4 => text().prop_map(Value::from),
    ];
    scalar
        .prop_recursive(3, 12, 3, |inner| {
            prop_oneof![
                proptest::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                proptest::collection::vec((text(), inner), 0..3).prop_map(Value::from_iter),
            ]
        })
        .boxed()
}

/// Generates copies of `object` with up to `max_changes` changes at any depth.
///
/// A value is replaced by any other, or a key is dropped, added or spelt in another case. The
/// object's own `apiVersion` and `kind` stay.
pub fn damaged(object: Value, max_changes: usize) -> BoxedStrategy<Value> {
    let change = (any::<Index>(), 0..8_u8, text(), json())
        .prop_map(|(target, action, text, value)| Change { target, action, text, value });
    let apply_all = move |changes: Vec<Change>| {
        let mut damaged = object.clone();
        for change in changes {
            change.apply(&mut damaged);
        }
        for key in ["apiVersion", "kind"] {
            damaged[key] = object[key].clone();
        }
        damaged
    };
    proptest::collection::vec(change, 0..=max_changes).prop_map(apply_all).boxed()
}

/// Describes one random change to a JSON document.
#[derive(Debug)]
struct Change {
    /// Which of the document's values is changed.
    target: Index,
    /// What is done to it, if it is in an object. The numbers are those in `apply`.
    action: u8,
    text: String,
    value: Value,
}

impl Change {
    fn apply(self, document: &mut Value) {
        let mut locations = Vec::new();
        collect_locations(document, "", &mut locations);
        if locations.is_empty() {
            return;
        }
        let Location { parent_pointer, key } = self.target.get(&locations);
        let parent = document.pointer_mut(parent_pointer).unwrap();
        let Some(entries) = parent.as_object_mut() else {
            parent[key.parse::<usize>().unwrap()] = self.value;
            return;
        };
        match self.action {
            0 => entries.remove(key),
            1 => entries.insert(key.clone(), Value::Null),
            2 => entries.insert(self.text, self.value),
            3 => {
                let value = entries.remove(key).unwrap();
                entries.insert(key.to_uppercase(), value)
            }
            4 => entries.insert(key.to_lowercase(), self.value),
            5 => entries.insert(key.clone(), self.text.into()),
            _ => entries.insert(key.clone(), self.value),
        };
    }
}

/// Says where a value is in a JSON document.
struct Location {
    parent_pointer: String,
    /// The value's key or index in its parent.
    key: String,
}

/// Adds the location of each value inside `value`, which is at `pointer`.
fn collect_locations(value: &Value, pointer: &str, locations: &mut Vec<Location>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        let escaped_key = key.replace('~', "~0").replace('/', "~1");
        collect_locations(child, &format!("{pointer}/{escaped_key}"), locations);
        locations.push(Location { parent_pointer: pointer.to_owned(), key });
    }
}
