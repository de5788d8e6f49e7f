//! Carries an edit over from a type that holds only a part of some JSON to that JSON itself.
//!
//! `before` and `after` are what the type encoded to around the edit, and `stored` is the whole JSON.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::{Map, Value};

use crate::{Cursor, FieldPath};

/// The edit of this field can be read in more than one way, and a wrong guess would lose data.
pub(crate) struct Ambiguous(pub(crate) FieldPath);

/// Makes the change from `before` to `after` in `stored`, and leaves everything else there.
pub(crate) fn replay_on_fields(
    stored: &mut Map<String, Value>,
    before: &Map<String, Value>,
    after: &Map<String, Value>,
    at: &Cursor<'_>,
) -> Result<(), Ambiguous> {
    // Go reads a key in any case, so `publicIp` and `publicIP` are one field unless the type has both.
    let mut other_spellings: HashMap<String, Vec<String>> = HashMap::new();
    for key in stored.keys() {
        if !before.contains_key(key) && !after.contains_key(key) {
            other_spellings.entry(key.to_ascii_lowercase()).or_default().push(key.clone());
        }
    }

    let removed = before.keys().filter(|key| !after.contains_key(*key));
    for key in after.keys().chain(removed) {
        // A plain derive writes a field that is unset as `null`.
        let old = before.get(key).unwrap_or(&Value::Null);
        let new = after.get(key).unwrap_or(&Value::Null);
        if old == new {
            continue;
        }
        for spelling in other_spellings.remove(&key.to_ascii_lowercase()).into_iter().flatten() {
            // The type may never have seen what this holds.
            if new.is_array() || new.is_object() {
                return Err(Ambiguous(at.field(&spelling).to_path()));
            }
            stored.remove(&spelling);
        }
        if new.is_null() {
            stored.remove(key);
        } else {
            replay(stored.entry(key).or_insert(Value::Null), old, new, &at.field(key))?;
        }
    }
    Ok(())
}

fn replay(
    stored: &mut Value,
    before: &Value,
    after: &Value,
    at: &Cursor<'_>,
) -> Result<(), Ambiguous> {
    match (stored, before, after) {
        (Value::Object(stored), Value::Object(before), Value::Object(after)) => {
            replay_on_fields(stored, before, after, at)?;
        }
        (Value::Array(stored), Value::Array(before), Value::Array(after))
            if stored.len() == before.len() =>
        {
            if is_edited_in_place(before, after) {
                for (index, (item, (old, new))) in
                    stored.iter_mut().zip(before.iter().zip(after)).enumerate()
                {
                    if has_nothing_in_common(old, new) && has_more_than(item, old) {
                        return Err(Ambiguous(at.to_path()));
                    }
                    replay(item, old, new, &at.index(index))?;
                }
            } else {
                *stored =
                    rearrange(stored, before, after).ok_or_else(|| Ambiguous(at.to_path()))?;
            }
        }
        (stored, _, _) if before != after => stored.clone_from(after),
        _ => {}
    }
    Ok(())
}

/// Whether the list has kept its length, and no item has moved to another place.
fn is_edited_in_place(before: &[Value], after: &[Value]) -> bool {
    let changed = || before.iter().zip(after).filter(|(old, new)| old != new);
    let replaced: HashSet<&Value> = changed().map(|(old, _)| old).collect();
    before.len() == after.len() && !changed().any(|(_, new)| replaced.contains(new))
}

/// Whether an item of several fields has changed in all of them, and so may be another item.
fn has_nothing_in_common(before: &Value, after: &Value) -> bool {
    let Some(fields) = before.as_object() else { return false };
    let set_fields = || fields.iter().filter(|(_, value)| !value.is_null());
    set_fields().count() > 1 && set_fields().all(|(key, value)| after.get(key) != Some(value))
}

/// Follows items that were added, removed or moved, by their content. It returns `None` when the
/// fields that the type lacks could end up on the wrong item, or be lost with one that was edited.
fn rearrange(stored: &[Value], before: &[Value], after: &[Value]) -> Option<Vec<Value>> {
    let mut unused: HashMap<&Value, VecDeque<&Value>> = HashMap::new();
    for (seen, whole) in before.iter().zip(stored) {
        unused.entry(seen).or_default().push_back(whole);
    }
    let mut rearranged = Vec::new();
    let mut last_kept: HashMap<&Value, &Value> = HashMap::new();
    let mut has_new_item = false;
    for item in after {
        if let Some(whole) = unused.get_mut(item).and_then(VecDeque::pop_front) {
            last_kept.insert(item, whole);
            rearranged.push(whole.clone());
        } else {
            has_new_item = true;
            rearranged.push(item.clone());
        }
    }

    for (seen, whole) in before.iter().zip(stored) {
        let is_one_removed = unused.get(seen).is_some_and(|left| !left.is_empty());
        let may_be_edited = has_new_item && has_more_than(whole, seen);
        let has_unlike_twin = last_kept.get(seen).is_some_and(|kept| *kept != whole);
        if is_one_removed && (may_be_edited || has_unlike_twin) {
            return None;
        }
    }
    Some(rearranged)
}

/// Whether `stored` has a field that the type did not see, at any depth.
fn has_more_than(stored: &Value, seen: &Value) -> bool {
    match (stored, seen) {
        (Value::Object(stored), Value::Object(seen)) => stored
            .iter()
            .any(|(key, value)| seen.get(key).is_none_or(|seen| has_more_than(value, seen))),
        (Value::Array(stored), Value::Array(seen)) => {
            stored.iter().zip(seen).any(|(stored, seen)| has_more_than(stored, seen))
        }
        _ => false,
    }
}
