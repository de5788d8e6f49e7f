//! Finds where a key belongs that was written in the wrong struct, often by a slip of indentation.

use crate::wire::{Field, Shape};
use crate::{Cursor, PathStep};

/// So many structs have these fields that no one place can be suggested.
const COMMON_NAMES: [&str; 10] =
    ["apiVersion", "filter", "id", "key", "kind", "metadata", "name", "spec", "type", "value"];

/// Returns where `key` belongs, in words that follow "it belongs".
///
/// It names the struct nearest to `at` that has such a field, or two that are equally near. With
/// more than two it returns `None`.
///
/// `root_fields` is the table of the whole value. That table does not say what is in a provider
/// spec, so `provider_spec_fields` is the table of the one that `at` is in, if any.
pub(super) fn find_place_for_key(
    key: &str,
    root_fields: &'static [Field],
    provider_spec_fields: Option<&'static [Field]>,
    at: &Cursor<'_>,
) -> Option<String> {
    if COMMON_NAMES.contains(&key) {
        return None;
    }
    let mut search = Search { key, provider_spec_fields, current: Vec::new(), found: Vec::new() };
    search.look_in(root_fields);
    let mut places = search.found;

    // Nobody writes a status by hand, so a key never belongs on the other side of `status`.
    let written_in = parent_field_names(at);
    let is_in_status = written_in.first().is_some_and(|name| name == "status");
    places.retain(|place| place.is_in_status() == is_in_status);

    let least_distance = places.iter().map(|place| place.distance_from(&written_in)).min()?;
    places.retain(|place| place.distance_from(&written_in) == least_distance);
    match places.as_slice() {
        [only] => Some(only.describe()),
        [one, other] => Some(format!("{} or {}", one.describe(), other.describe())),
        _ => None,
    }
}

/// Returns the names of the fields that lead to the struct in which the key at `at` was written.
fn parent_field_names(at: &Cursor<'_>) -> Vec<String> {
    let mut names = Vec::new();
    for step in at.to_path().steps() {
        if let PathStep::Field(name) = step {
            names.push(name.clone());
        }
    }
    names.pop();
    names
}

/// A struct within a value, given by the fields that lead to it from the root.
struct Place(Vec<&'static Field>);

impl Place {
    fn is_in_status(&self) -> bool {
        self.0.first().is_some_and(|field| field.name == "status")
    }

    /// Returns the number of levels up and then down from the struct at `path` to this one.
    fn distance_from(&self, path: &[String]) -> usize {
        let shared =
            self.0.iter().zip(path).take_while(|(field, name)| field.name == *name).count();
        let levels_up = path.len() - shared;
        let levels_down = self.0.len() - shared;
        levels_up + levels_down
    }

    /// Returns the place in words, such as "under `spec.ports[]`".
    fn describe(&self) -> String {
        if self.0.is_empty() {
            return "at the top level".to_owned();
        }
        let mut steps = Vec::new();
        for field in &self.0 {
            let brackets = if matches!(field.shape, Shape::List(_)) { "[]" } else { "" };
            steps.push(format!("{}{brackets}", field.name));
        }
        format!("under `{}`", steps.join("."))
    }
}

/// A depth-first search of the field tables for the structs that have the field `key`.
struct Search<'a> {
    key: &'a str,
    provider_spec_fields: Option<&'static [Field]>,
    /// The fields that lead to the struct that is being searched.
    current: Vec<&'static Field>,
    found: Vec<Place>,
}

impl Search<'_> {
    fn look_in(&mut self, fields: &'static [Field]) {
        for field in fields.iter().filter(|field| !field.ignored) {
            if field.name == self.key {
                self.found.push(Place(self.current.clone()));
            }
            if let Some(children) = self.children_of(field) {
                self.current.push(field);
                self.look_in(children);
                self.current.pop();
            }
        }
    }

    fn children_of(&self, field: &Field) -> Option<&'static [Field]> {
        match field.shape {
            Shape::Struct(children) | Shape::List(&Shape::Struct(children)) => Some(children),
            // Only the object's own `metadata` has an effect, and not a provider spec's.
            Shape::Foreign(children) if self.current.is_empty() => Some(children),
            _ if field.type_info.is_provider_spec => self.provider_spec_fields,
            _ => None,
        }
    }
}
