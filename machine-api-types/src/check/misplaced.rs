//! Finds the place where a key that was written at the wrong depth belongs.

use crate::wire::{Field, Shape};
use crate::{Cursor, PathStep};

/// So many structs have these that no one place can be meant.
const COMMON_NAMES: [&str; 10] =
    ["apiVersion", "filter", "id", "key", "kind", "metadata", "name", "spec", "type", "value"];

/// Names the one or two structs nearest to `at` that have the field `key`.
///
/// `root` has the fields of the whole value. `provider_spec` has those of the provider spec that `at`
/// is in, which the root's table leaves open.
pub(super) fn place_of(
    key: &str,
    root: &'static [Field],
    provider_spec: Option<&'static [Field]>,
    at: &Cursor<'_>,
) -> Option<String> {
    if COMMON_NAMES.contains(&key) {
        return None;
    }
    let path = at.to_path();
    let mut here = Vec::new();
    for step in path.steps() {
        if let PathStep::Field(name) = step {
            here.push(name.as_str());
        }
    }
    here.pop();

    let mut search = Search { key, provider_spec, path: Vec::new(), places: Vec::new() };
    search.look_in(root);
    // Nobody writes a status by hand, unless the key is in one already.
    let is_status = |path: &[&str]| path.first() == Some(&"status");
    search.places.retain(|place| is_status(&names(place)) == is_status(&here));
    search.places.sort_by_key(|place| distance(&names(place), &here));
    let least = distance(&names(search.places.first()?), &here);
    search.places.retain(|place| distance(&names(place), &here) == least);
    match search.places.as_slice() {
        [only] => Some(describe(only)),
        [one, other] => Some(format!("{} or {}", describe(one), describe(other))),
        _ => None,
    }
}

struct Search<'a> {
    key: &'a str,
    provider_spec: Option<&'static [Field]>,
    path: Vec<&'static Field>,
    places: Vec<Vec<&'static Field>>,
}

impl Search<'_> {
    fn look_in(&mut self, fields: &'static [Field]) {
        for field in fields {
            if field.name == self.key && !field.ignored {
                self.places.push(self.path.clone());
            }
            let inner = match field.shape {
                Shape::Struct(inner) => Some(inner),
                // Only the object's own `metadata` has an effect, and not a provider spec's.
                Shape::Foreign(inner) if self.path.is_empty() => Some(inner),
                Shape::List(&Shape::Struct(inner)) => Some(inner),
                _ if field.about.is_provider_spec => self.provider_spec,
                _ => None,
            };
            if let Some(inner) = inner
                && !field.ignored
            {
                self.path.push(field);
                self.look_in(inner);
                self.path.pop();
            }
        }
    }
}

fn names(place: &[&'static Field]) -> Vec<&'static str> {
    place.iter().map(|field| field.name).collect()
}

/// The number of levels up and then down from one place to the other.
fn distance(one: &[&str], other: &[&str]) -> usize {
    let shared = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    one.len() + other.len() - 2 * shared
}

fn describe(place: &[&'static Field]) -> String {
    if place.is_empty() {
        return "at the top level".to_owned();
    }
    let step = |field: &&Field| {
        let brackets = if matches!(field.shape, Shape::List(_)) { "[]" } else { "" };
        format!("{}{brackets}", field.name)
    };
    format!("under `{}`", place.iter().map(step).collect::<Vec<_>>().join("."))
}
