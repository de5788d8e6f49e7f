//! Carries an edit over from a type that holds only a part of some JSON to that JSON itself.

use std::collections::{HashMap, VecDeque};

use serde_json::{Map, Value};

/// Makes the change from `before` to `after` in `fields`, and leaves everything else there.
pub(crate) fn replay_on_fields(
    fields: &mut Map<String, Value>,
    before: &Map<String, Value>,
    after: Map<String, Value>,
) {
    fields.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
    for (key, new) in after {
        let old = before.get(&key);
        if old == Some(&new) {
            continue;
        }
        match (fields.get_mut(&key), old) {
            // This is how a plain derive writes a field that was cleared.
            _ if new.is_null() => drop(fields.remove(&key)),
            (Some(value), Some(old)) => replay(value, old, new),
            _ => drop(fields.insert(key, new)),
        }
    }
}

fn replay(value: &mut Value, before: &Value, after: Value) {
    match (value, before, after) {
        (Value::Object(fields), Value::Object(before), Value::Object(after)) => {
            replay_on_fields(fields, before, after);
        }
        (Value::Array(items), Value::Array(before), Value::Array(after))
            if items.len() == before.len() =>
        {
            *items = replay_on_items(std::mem::take(items), before, after);
        }
        (value, _, after) => *value = after,
    }
}

/// An unchanged item is found by its content, wherever it has moved. A changed item is taken for
/// an edit of the one that stood in its place, if that one is gone.
fn replay_on_items(items: Vec<Value>, before: &[Value], after: Vec<Value>) -> Vec<Value> {
    let mut unused: Vec<Option<Value>> = items.into_iter().map(Some).collect();
    let mut places_by_content: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (place, item) in before.iter().enumerate() {
        places_by_content.entry(item.to_string()).or_default().push_back(place);
    }
    let mut unchanged = Vec::new();
    for item in &after {
        let place = places_by_content.get_mut(&item.to_string()).and_then(VecDeque::pop_front);
        unchanged.push(place.and_then(|place| unused[place].take()));
    }

    let mut edited = Vec::new();
    for (place, (new, unchanged)) in after.into_iter().zip(unchanged).enumerate() {
        if let Some(item) = unchanged {
            edited.push(item);
        } else if let Some(mut item) = unused.get_mut(place).and_then(Option::take) {
            replay(&mut item, &before[place], new);
            edited.push(item);
        } else {
            edited.push(new);
        }
    }
    edited
}
