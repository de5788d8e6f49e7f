//! Finds which field of an object became which field of its new version.
//!
//! It compares the data alone, so it works for any edit. A wrong guess can misplace a key or a
//! comment, and cannot change the data.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::outline::{Field, FieldId, Outline, ROOT};

/// How many letters two keys must end in for one to count as the other's new name, as
/// `enablePortSecurity` is that of `disablePortSecurity`.
const MIN_SHARED_ENDING: usize = 8;

/// The most entries of a mapping in which a new name is looked for. Each is compared with each.
const MAX_RENAME_ENTRIES: usize = 64;

/// Holds the fields of an object before and after an edit, and how they correspond.
pub(super) struct Pairing<'a> {
    pub(super) old: Outline<'a>,
    pub(super) new: Outline<'a>,
    /// For each new field, the old one that stood in the same place.
    pub(super) replaced: Vec<Option<FieldId>>,
    /// For each new field, the old one whose value it has, or which it is the new name of.
    pub(super) origin: Vec<Option<FieldId>>,
    /// For each old field, the new one that its value went to.
    pub(super) destination: Vec<Option<FieldId>>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(old: &'a Value, new: &'a Value) -> Self {
        let (old, new) = (Outline::new(old), Outline::new(new));
        let mut pairing = Self {
            replaced: vec![None; new.fields.len()],
            origin: vec![None; new.fields.len()],
            destination: vec![None; old.fields.len()],
            old,
            new,
        };
        pairing.pair_by_place(ROOT, ROOT);
        // `cloudName` keeps its key, `flavor` becomes `flavor.filter.name`, and `diskSize` becomes
        // `sizeGiB`. The surest matches go first.
        for key_count in [1, 3, 0] {
            pairing.pair_moved_values(key_count);
        }
        pairing.pair_changed_values();
        // `authentication: Required` becomes `httpTokens: required`, and `networkInterfaceType`
        // keeps only its key.
        pairing.pair_leftovers(|field| Some(field.value.as_str()?.to_ascii_lowercase()));
        pairing.pair_leftovers(|field| {
            field.key.filter(|key| key.len() >= MIN_SHARED_ENDING).map(str::to_owned)
        });
        pairing.pair_moved_collections();
        pairing.pair_renamed_keys();
        pairing
    }

    /// Pairs each field of `object` with itself.
    pub(super) fn unchanged(object: &'a Value) -> Self {
        let (old, new) = (Outline::new(object), Outline::new(object));
        let same: Vec<_> = (0..old.fields.len()).map(Some).collect();
        Self { old, new, replaced: same.clone(), origin: same.clone(), destination: same }
    }

    fn pair(&mut self, old: FieldId, new: FieldId) {
        self.destination[old] = Some(new);
        self.origin[new].get_or_insert(old);
    }

    /// Records that `new` stands where `old` stood, and does the same for what is inside them.
    fn pair_by_place(&mut self, old: FieldId, new: FieldId) {
        self.replaced[new] = Some(old);
        let (old_field, new_field) = (&self.old[old], &self.new[new]);
        let (old_children, new_children) = (&old_field.children, &new_field.children);
        let children: Vec<_> = match (old_field.value, new_field.value) {
            (Value::Object(_), Value::Object(_)) => {
                let by_key: HashMap<_, _> =
                    old_children.iter().map(|&id| (self.old[id].key, id)).collect();
                let with_old = |&id: &FieldId| Some((*by_key.get(&self.new[id].key)?, id));
                new_children.iter().filter_map(with_old).collect()
            }
            (Value::Array(_), Value::Array(_)) => self.align(old_children, new_children),
            (old_value, new_value) if old_value == new_value => Vec::new(),
            _ => return,
        };
        self.pair(old, new);
        for (old_child, new_child) in children {
            self.pair_by_place(old_child, new_child);
        }
    }

    /// Pairs the items of two lists. Items are taken to come and go in one place, which is chosen
    /// so that the pairs share the most values.
    fn align(&self, old: &[FieldId], new: &[FieldId]) -> Vec<(FieldId, FieldId)> {
        let count = old.len().min(new.len());
        let from_front = |index: usize| (old[index], new[index]);
        let from_back =
            |index: usize| (old[old.len() - count + index], new[new.len() - count + index]);
        if old.len() == new.len() {
            return (0..count).map(from_front).collect();
        }
        let (mut gap, mut gain, mut best_gain) = (0, 0, 0);
        for index in 0..count {
            gain += self.shared_values(from_front(index)) - self.shared_values(from_back(index));
            if gain >= best_gain {
                (gap, best_gain) = (index + 1, gain);
            }
        }
        (0..gap).map(from_front).chain((gap..count).map(from_back)).collect()
    }

    fn shared_values(&self, (old, new): (FieldId, FieldId)) -> isize {
        let old_values: HashSet<_> = scalars(&self.old, old).map(|id| self.old[id].value).collect();
        scalars(&self.new, new).filter(|&id| old_values.contains(self.new[id].value)).count()
            as isize
    }

    /// Pairs each scalar that left its place with an equal one that is new in its own, if they have
    /// one of their `key_count` nearest keys in common. With a count of 0, they need none.
    fn pair_moved_values(&mut self, key_count: usize) {
        let signatures = |outline: &Outline<'a>, id: FieldId| {
            let value = outline[id].value;
            // That two flags with different keys are both `true` says nothing.
            if key_count != 1 && !value.is_string() && !value.is_number() {
                return Vec::new();
            }
            if key_count == 0 {
                return vec![("", value)];
            }
            let keys = outline.ancestors(id).filter_map(|id| outline[id].key);
            keys.take(key_count).map(|key| (key, value)).collect()
        };
        let mut left: HashMap<_, VecDeque<_>> = HashMap::new();
        for id in scalars(&self.old, ROOT).filter(|&id| self.destination[id].is_none()) {
            for signature in signatures(&self.old, id) {
                left.entry(signature).or_default().push_back(id);
            }
        }
        let arrived: Vec<_> =
            scalars(&self.new, ROOT).filter(|&id| self.origin[id].is_none()).collect();
        for new in arrived {
            let found = signatures(&self.new, new).into_iter().find_map(|signature| {
                let queue = left.get_mut(&signature)?;
                std::iter::from_fn(|| queue.pop_front()).find(|&id| self.destination[id].is_none())
            });
            if let Some(old) = found {
                self.pair(old, new);
            }
        }
    }

    /// Pairs each field that is still in its place, with another value.
    fn pair_changed_values(&mut self) {
        for new in 0..self.new.fields.len() {
            if let Some(old) = self.replaced[new]
                && self.destination[old].is_none()
            {
                self.pair(old, new);
            }
        }
    }

    /// Pairs the scalars that are left over, in their order, if they have the same `signature`.
    fn pair_leftovers(&mut self, signature: impl Fn(&Field<'_>) -> Option<String>) {
        let mut left: HashMap<_, VecDeque<_>> = HashMap::new();
        for old in scalars(&self.old, ROOT).filter(|&id| self.destination[id].is_none()) {
            if let Some(signature) = signature(&self.old[old]) {
                left.entry(signature).or_default().push_back(old);
            }
        }
        let arrived: Vec<_> =
            scalars(&self.new, ROOT).filter(|&id| self.origin[id].is_none()).collect();
        for new in arrived {
            if let Some(signature) = signature(&self.new[new])
                && let Some(old) = left.get_mut(&signature).and_then(VecDeque::pop_front)
            {
                self.pair(old, new);
            }
        }
    }

    /// Pairs each list or mapping that is gone with the one that now holds its contents.
    fn pair_moved_collections(&mut self) {
        for old in (0..self.old.fields.len()).rev() {
            let field = &self.old[old];
            let mut moved = field.children.iter().filter_map(|&child| self.destination[child]);
            let (None, Some(first)) = (self.destination[old], moved.next()) else { continue };
            let mut holder = self.new[first].parent;
            for other in moved {
                while !self.new.contains(holder, other) {
                    holder = self.new[holder].parent;
                }
            }
            // The contents may have gained a level, as `name` does in `filter.name`.
            let namesake = self.new.ancestors(holder).find(|&id| self.new[id].key == field.key);
            self.pair(old, namesake.unwrap_or(holder));
        }
    }

    /// Pairs each entry that is still left over with a new one that has a similar key.
    fn pair_renamed_keys(&mut self) {
        for old in 0..self.old.fields.len() {
            let field = &self.old[old];
            if let (None, Some(key)) = (self.destination[old], field.key)
                && let Some(parent) = self.destination[field.parent]
                && self.new[parent].children.len() <= MAX_RENAME_ENTRIES
                && let Some(&new) = self.new[parent].children.iter().find(|&&id| {
                    self.origin[id].is_none() && self.new[id].key.is_some_and(is_similar_to(key))
                })
            {
                self.pair(old, new);
            }
        }
    }
}

/// Returns the fields in `id` that have nothing inside them.
fn scalars(outline: &Outline<'_>, id: FieldId) -> impl Iterator<Item = FieldId> {
    (id..outline[id].end).filter(|&id| outline[id].children.is_empty())
}

fn is_similar_to(key: &str) -> impl Fn(&str) -> bool {
    move |other| {
        let endings = key.bytes().rev().zip(other.bytes().rev());
        let shared = endings.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        key == other || shared >= MIN_SHARED_ENDING
    }
}
