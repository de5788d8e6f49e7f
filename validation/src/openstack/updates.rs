//! Refuses changes to the spec of a machine, a template or a server group.
//!
//! These specs are immutable, except for the few fields that each function here lists.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::move_to;
use machine_api_types::internal::wire::{AnyWire, Dialect, Field, Inspector, Shape, View, Wire};
use machine_api_types::{FieldPath, PathStep};
use serde_json::{Value, json};

use super::api_family::ApiFamily;
use super::versions::{ParentKind, VersionedSpec};
use crate::Report;
use crate::codes::IMMUTABLE;

/// Checks an update of a machine spec, in a machine or in a template.
pub(super) fn check_spec<S: VersionedSpec>(
    old: &S,
    new: &S,
    parent: ParentKind,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let may_change = |names: &[&str], was_set: bool| match (S::API, parent, names) {
        (ApiFamily::Beta, _, ["ports", "allowedAddressPairs", ..]) => true,
        (ApiFamily::Beta, ParentKind::Machine, ["providerID"]) => true,
        (ApiFamily::Beta, ParentKind::Machine, ["identityRef", rest @ ..]) => {
            // The API server compares regions only when both sides have an `identityRef`.
            rest != ["region"] || lacks_identity(old) || lacks_identity(new)
        }
        (ApiFamily::Alpha, ParentKind::Machine, ["providerID" | "instanceID"]) => !was_set,
        _ => false,
    };
    let advice = match parent {
        ParentKind::Machine => "replace the machine",
        ParentKind::Template => "create a template under a new name, and point to that",
    };
    refuse_changes(old, new, may_change, advice, at, report);
}

fn lacks_identity(spec: &impl VersionedSpec) -> bool {
    spec.to_hub().identity_ref.is_none()
}

/// Checks an update of a server group, in which only `identityRef` can change, but not its region.
pub(super) fn check_server_group(
    old: &hub::OpenStackServerGroupSpec,
    new: &hub::OpenStackServerGroupSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let may_change =
        |names: &[&str], _| matches!(names, ["identityRef", rest @ ..] if rest != ["region"]);
    let advice = "create a group under a new name, and replace the machines";
    refuse_changes(old, new, may_change, advice, at, report);
}

/// Reports each top-level field of the spec that changed, at the first path where it did.
///
/// `may_change` exempts a path. It is given the path's field names, without list indexes, and
/// whether the old spec had a value there.
fn refuse_changes<S: Wire>(
    old: &S,
    new: &S,
    may_change: impl Fn(&[&str], bool) -> bool,
    advice: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let old = FlatSpec::of(old).values;
    let new = FlatSpec::of(new).values;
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
#[derive(Default)]
struct FlatSpec {
    values: BTreeMap<FieldPath, Value>,
}

impl FlatSpec {
    fn of(spec: &impl Wire) -> Self {
        let mut flat = Self::default();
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
        if view.is_zero() {
            return;
        }
        if matches!(field.shape, Shape::Struct(_) | Shape::List(_)) {
            value.inspect_inside(at, self);
            return;
        }
        let path = at.to_path();
        let value = json!(value);
        // On a port, `false` differs from unset, which inherits the machine's setting. For the
        // machine's own flags and those of a binding profile, the two are the same.
        let false_means_unset =
            path.steps().len() == 1 || matches!(field.name, "ovsHWOffload" | "trustedVF");
        let is_unset = value == json!({}) || (false_means_unset && value == false);
        if !is_unset {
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
