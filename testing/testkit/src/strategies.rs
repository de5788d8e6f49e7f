//! Generated JSON, for property tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0xEFA),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Strings that YAML makes awkward, and any others.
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

/// Any JSON value. Its floats are not whole, since YAML and kubectl read a whole one as an integer.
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

/// `object` with some changes at any depth: values replaced by any others, keys dropped, added or
/// spelt in another case. Its own `apiVersion` and `kind` stay.
pub fn damaged(object: Value, most_changes: usize) -> BoxedStrategy<Value> {
    let change = (any::<proptest::sample::Index>(), 0..8_u8, text(), json());
    let changed = move |changes: Vec<(proptest::sample::Index, u8, String, Value)>| {
        let mut damaged = object.clone();
        for (place, how, key, value) in changes {
            let mut places = Vec::new();
            list_places(&damaged, "", &mut places);
            if places.is_empty() {
                break;
            }
            let (parent, child) = place.get(&places);
            apply(damaged.pointer_mut(parent).unwrap(), child, how, key, value);
        }
        for key in ["apiVersion", "kind"] {
            damaged[key] = object[key].clone();
        }
        damaged
    };
    proptest::collection::vec(change, 0..=most_changes).prop_map(changed).boxed()
}

/// The pointer to each value's parent, and the value's key or index there.
fn list_places(value: &Value, pointer: &str, places: &mut Vec<(String, String)>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        list_places(
            child,
            &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")),
            places,
        );
        places.push((pointer.to_owned(), key));
    }
}

fn apply(parent: &mut Value, child: &str, how: u8, new_key: String, value: Value) {
    let Some(entries): Option<&mut Map<_, _>> = parent.as_object_mut() else {
        parent[child.parse::<usize>().unwrap()] = value;
        return;
    };
    let (key, value) = match how {
        0 => return drop(entries.remove(child)),
        1 => (child.to_owned(), Value::Null),
        2 => (new_key, value),
        3 => (child.to_uppercase(), entries.remove(child).unwrap()),
        4 => (child.to_lowercase(), value),
        5 => (child.to_owned(), new_key.into()),
        _ => (child.to_owned(), value),
    };
    entries.insert(key, value);
}
