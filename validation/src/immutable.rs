//! Finds the changes to a spec that must not change, by comparing it as Go does.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::move_to;
use machine_api_types::internal::wire::{AnyWire, Dialect, Field, Inspector, Shape, View, Wire};
use machine_api_types::{FieldPath, PathStep};
use serde_json::{Value, json};

use crate::Report;
use crate::codes::IMMUTABLE;

/// Says whether a field's zero value, such as `false`, `""` or `{}`, differs from leaving it unset,
/// as it does for a pointer in Go. It is given the number of steps in the field's path too.
pub(crate) type ZeroIsSet = fn(&Field, usize) -> bool;

/// Reports each top-level field of the spec that changed, at the first path where it did.
///
/// `may_change` exempts a path. It is given the path's field names, without list indexes, and
/// whether the old spec had a value there.
pub(crate) fn refuse_changes<S: Wire>(
    old: &S,
    new: &S,
    zero_is_set: ZeroIsSet,
    may_change: impl Fn(&[&str], bool) -> bool,
    advice: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let old = FlatSpec::of(old, zero_is_set).values;
    let new = FlatSpec::of(new, zero_is_set).values;
    let paths: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let mut reported_fields = BTreeSet::new();
    for path in paths {
        if old.get(path) == new.get(path) || may_change(&field_names(path), old.contains_key(path))
        {
            continue;
        }
        let is_first_in_field = reported_fields.insert(path.steps().first());
        if is_first_in_field {
            let finding = IMMUTABLE.at(at, format!("cannot change; {advice}"));
            let full_path = at.to_path().steps().iter().chain(path.steps()).cloned().collect();
            report.push(move_to(finding, full_path));
        }
    }
}

/// Returns the field names in a path, without its list indexes and map keys.
fn field_names(path: &FieldPath) -> Vec<&str> {
    let mut names = Vec::new();
    for step in path.steps() {
        if let PathStep::Field(name) = step {
            names.push(name.as_str());
        }
    }
    names
}

/// Holds a spec as upstream's webhook compares it: the values of its known fields, by path.
///
/// A zero value is left out wherever Go cannot tell it from an unset field.
struct FlatSpec {
    values: BTreeMap<FieldPath, Value>,
    zero_is_set: ZeroIsSet,
}

impl FlatSpec {
    fn of(spec: &impl Wire, zero_is_set: ZeroIsSet) -> Self {
        let mut flat = Self { values: BTreeMap::new(), zero_is_set };
        spec.inspect(&Cursor::ROOT, &mut flat);
        flat
    }
}

impl Inspector for FlatSpec {
    fn field(
        &mut self,
        field: &Field,
        _: Dialect,
        value: &dyn AnyWire,
        view: View<'_>,
        at: &Cursor<'_>,
    ) {
        let path = at.to_path();
        let zero_is_set = (self.zero_is_set)(field, path.steps().len());
        if matches!(field.shape, Shape::Struct(_) | Shape::List(_)) {
            if zero_is_set {
                self.values.insert(path, Value::Null);
            }
            value.inspect_inside(at, self);
            return;
        }
        let value = json!(value);
        let is_zero = view.is_zero() || value == json!({}) || value == false;
        if zero_is_set || !is_zero {
            self.values.insert(path, value);
        }
    }

    fn item(&mut self, item: &dyn AnyWire, at: &Cursor<'_>) {
        // A struct gets an entry of its own, since an empty port is still a port.
        let value =
            if matches!(item.shape(), Shape::Struct(_)) { Value::Null } else { json!(item) };
        self.values.insert(at.to_path(), value);
        item.inspect_inside(at, self);
    }
}
