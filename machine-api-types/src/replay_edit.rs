//! Carries an edit over from a type that holds only a part of some JSON to that JSON itself.
//!
//! A user's `PlatformConfig` is a plain serde type, which drops the fields that it lacks. Writing
//! it back would lose them. So we compare what it encodes to around the edit, and change only that:
//!
//! | Name | What it is | Example |
//! |---|---|---|
//! | `stored` | The whole JSON, which is changed in place | `{"zone": "a", "gpu": 1}` |
//! | `before` | What the type encoded to before the edit | `{"zone": "a"}` |
//! | `after` | What the type encoded to after the edit | `{"zone": "b"}` |
//!
//! Here `stored` becomes `{"zone": "b", "gpu": 1}`. We call `gpu` a *hidden* field. Lists are the
//! hard part, since nothing says which item of `after` was which item of `before`.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::{Map, Value};

use crate::{Cursor, FieldPath};

/// The edit of this field can be read in more than one way, and a wrong guess would lose data.
pub(crate) struct AmbiguousEdit(pub(crate) FieldPath);

/// Makes the change from `before` to `after` in `stored`, and leaves everything else there.
pub(crate) fn replay_on_mapping(
    stored: &mut Map<String, Value>,
    before: &Map<String, Value>,
    after: &Map<String, Value>,
    at: &Cursor<'_>,
) -> Result<(), AmbiguousEdit> {
    // Go reads a key in any case, so `publicIp` and `publicIP` are one field unless the type has
    // both. An edit of one must remove the other, which could override it.
    let mut hidden_keys_by_lowercase: HashMap<String, Vec<String>> = HashMap::new();
    for key in stored.keys() {
        if !before.contains_key(key) && !after.contains_key(key) {
            hidden_keys_by_lowercase.entry(key.to_ascii_lowercase()).or_default().push(key.clone());
        }
    }

    let removed_keys = before.keys().filter(|key| !after.contains_key(*key));
    for key in after.keys().chain(removed_keys) {
        // A plain derive writes a field that is unset as `null`.
        let old = before.get(key).unwrap_or(&Value::Null);
        let new = after.get(key).unwrap_or(&Value::Null);
        if old == new {
            continue;
        }

        let other_spellings = hidden_keys_by_lowercase.remove(&key.to_ascii_lowercase());
        for spelling in other_spellings.unwrap_or_default() {
            // The type may never have seen what this holds.
            if new.is_array() || new.is_object() {
                return Err(AmbiguousEdit(at.field(&spelling).to_path()));
            }
            stored.remove(&spelling);
        }

        if new.is_null() {
            stored.remove(key);
        } else {
            let stored_value = stored.entry(key).or_insert(Value::Null);
            replay_on_value(stored_value, old, new, &at.field(key))?;
        }
    }
    Ok(())
}

fn replay_on_value(
    stored: &mut Value,
    before: &Value,
    after: &Value,
    at: &Cursor<'_>,
) -> Result<(), AmbiguousEdit> {
    match (stored, before, after) {
        (Value::Object(stored), Value::Object(before), Value::Object(after)) => {
            replay_on_mapping(stored, before, after, at)
        }
        (Value::Array(stored), Value::Array(before), Value::Array(after))
            if stored.len() == before.len() =>
        {
            replay_on_list(stored, before, after, at)
        }
        (stored, _, _) => {
            if before != after {
                stored.clone_from(after);
            }
            Ok(())
        }
    }
}

/// Replays the edit of a list. `stored` and `before` have the same length.
fn replay_on_list(
    stored: &mut Vec<Value>,
    before: &[Value],
    after: &[Value],
    at: &Cursor<'_>,
) -> Result<(), AmbiguousEdit> {
    let ambiguous = || AmbiguousEdit(at.to_path());
    if !is_edited_in_place(before, after) {
        *stored = rearrange(stored, before, after).ok_or_else(ambiguous)?;
        return Ok(());
    }
    for (index, (old, new)) in before.iter().zip(after).enumerate() {
        let stored_item = &mut stored[index];
        if has_changed_in_every_field(old, new) && has_hidden_fields(stored_item, old) {
            return Err(ambiguous());
        }
        replay_on_value(stored_item, old, new, &at.index(index))?;
    }
    Ok(())
}

/// Returns whether the list has kept its length, and no item has moved to another index.
fn is_edited_in_place(before: &[Value], after: &[Value]) -> bool {
    if before.len() != after.len() {
        return false;
    }
    let changes = || before.iter().zip(after).filter(|(old, new)| old != new);
    let replaced_items: HashSet<&Value> = changes().map(|(old, _)| old).collect();
    let has_moved_item = changes().any(|(_, new)| replaced_items.contains(new));
    !has_moved_item
}

/// Returns whether an item of several fields has changed in all, and so may be another item.
fn has_changed_in_every_field(before: &Value, after: &Value) -> bool {
    let Some(fields) = before.as_object() else { return false };
    let set_fields = || fields.iter().filter(|(_, value)| !value.is_null());
    set_fields().count() > 1 && set_fields().all(|(key, value)| after.get(key) != Some(value))
}

/// Returns the stored list after items were added, removed or moved. It follows them by content.
///
/// It returns `None` when hidden fields could end up on the wrong item, or be lost.
fn rearrange(stored: &[Value], before: &[Value], after: &[Value]) -> Option<Vec<Value>> {
    // Both maps go from an item as the type sees it to the stored items that look that way.
    let mut unmatched: HashMap<&Value, VecDeque<&Value>> = HashMap::new();
    let mut last_matched: HashMap<&Value, &Value> = HashMap::new();
    for (visible, stored_item) in before.iter().zip(stored) {
        unmatched.entry(visible).or_default().push_back(stored_item);
    }

    let mut rearranged = Vec::new();
    let mut has_new_item = false;
    for item in after {
        if let Some(stored_item) = unmatched.get_mut(item).and_then(VecDeque::pop_front) {
            last_matched.insert(item, stored_item);
            rearranged.push(stored_item.clone());
        } else {
            has_new_item = true;
            rearranged.push(item.clone());
        }
    }

    for (visible, stored_item) in before.iter().zip(stored) {
        let one_was_removed = unmatched.get(visible).is_some_and(|items| !items.is_empty());
        if !one_was_removed {
            continue;
        }
        // The new item may be this one after an edit, which should keep its hidden fields.
        if has_new_item && has_hidden_fields(stored_item, visible) {
            return None;
        }
        // Two items look alike and differ in hidden fields, so we cannot tell which one is to go.
        if last_matched.get(visible).is_some_and(|kept| *kept != stored_item) {
            return None;
        }
    }
    Some(rearranged)
}

/// Returns whether `stored` has a field, at any depth, that `visible` lacks.
fn has_hidden_fields(stored: &Value, visible: &Value) -> bool {
    match (stored, visible) {
        (Value::Object(stored), Value::Object(visible)) => {
            stored.iter().any(|(key, stored_value)| match visible.get(key) {
                Some(visible_value) => has_hidden_fields(stored_value, visible_value),
                None => true,
            })
        }
        (Value::Array(stored), Value::Array(visible)) => {
            stored.iter().zip(visible).any(|(stored, visible)| has_hidden_fields(stored, visible))
        }
        _ => false,
    }
}
