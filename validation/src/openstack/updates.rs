//! What cannot change.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::move_to;
use machine_api_types::internal::wire::{Dialect, Field, Inspector, Record, Shape, Wire};
use machine_api_types::{FieldPath, PathStep};
use serde_json::{Value, json};

use super::versions::{Holder, Version};
use super::{Api, hub};
use crate::Report;
use crate::finding::IMMUTABLE;

pub(super) fn check_spec<S: Version>(
    old: &S,
    new: &S,
    holder: Holder,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let may_change = |names: &[&str], was_set: bool| match (S::API, holder, names) {
        (Api::Beta, _, ["ports", "allowedAddressPairs", ..]) => true,
        (Api::Beta, Holder::Machine, ["providerID"]) => true,
        (Api::Beta, Holder::Machine, ["identityRef", rest @ ..]) => {
            rest != ["region"] || leaves_identity(old, new)
        }
        (Api::Alpha, Holder::Machine, ["providerID" | "instanceID"]) => !was_set,
        _ => false,
    };
    let advice = match holder {
        Holder::Machine => "replace the machine",
        Holder::Template => "create a template under a new name, and point to that",
    };
    refuse_changes(old, new, may_change, advice, at, report);
}

/// The API server compares regions only when both sides have an `identityRef`.
fn leaves_identity<S: Version>(old: &S, new: &S) -> bool {
    [old, new].iter().any(|spec| spec.to_hub().identity_ref.is_none())
}

pub(super) fn check_server_group(
    old: &hub::OpenStackServerGroupSpec,
    new: &hub::OpenStackServerGroupSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let may_change =
        |names: &[&str], _| matches!(names, ["identityRef", rest @ ..] if rest != ["region"]);
    refuse_changes(
        old,
        new,
        may_change,
        "create a group under a new name, and replace the machines",
        at,
        report,
    );
}

/// One finding for each field of the spec that changed, at the first place where it did.
/// `may_change` is given a place's field names, without indexes, and whether it was set.
fn refuse_changes<S: Wire>(
    old: &S,
    new: &S,
    may_change: impl Fn(&[&str], bool) -> bool,
    advice: &str,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let [old, new] = [old, new].map(Settings::of);
    let places: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let mut refused = BTreeSet::new();
    for place in places.into_iter().filter(|place| old.get(*place) != new.get(*place)) {
        let names = place.steps().iter().filter_map(|step| match step {
            PathStep::Field(name) => Some(name.as_str()),
            _ => None,
        });
        if !may_change(&names.collect::<Vec<_>>(), old.contains_key(place))
            && refused.insert(place.steps().first())
        {
            let field = at.to_path().steps().iter().chain(place.steps()).cloned().collect();
            report.push(move_to(IMMUTABLE.at(at, format!("cannot change; {advice}")), field));
        }
    }
}

/// A spec as upstream's webhook compares it: its known fields by path, without those that Go holds
/// the same for as for none.
#[derive(Default)]
struct Settings(BTreeMap<FieldPath, Value>);

impl Settings {
    fn of(spec: &impl Wire) -> BTreeMap<FieldPath, Value> {
        let mut settings = Self::default();
        spec.inspect(&Cursor::ROOT, &mut settings);
        settings.0
    }
}

impl Inspector for Settings {
    fn record(&mut self, _: &dyn Record, _: &Cursor<'_>) {}

    fn field<T: Wire>(&mut self, field: &Field, _: Dialect, value: Option<&T>, at: &Cursor<'_>) {
        let Some(value) = value.filter(|value| !value.as_view().is_zero()) else { return };
        if matches!(field.shape, Shape::Struct(_) | Shape::List(_)) {
            return value.inspect(at, self);
        }
        let (path, value) = (at.to_path(), json!(value));
        // Off and unset differ on a port, which otherwise inherits, but not in these.
        let is_plain_flag =
            path.steps().len() == 1 || matches!(field.name, "ovsHWOffload" | "trustedVF");
        if value != json!({}) && !(is_plain_flag && value == false) {
            self.0.insert(path, value);
        }
    }

    fn item<T: Wire>(&mut self, item: &T, at: &Cursor<'_>) {
        // An empty port is a port all the same.
        let value = if matches!(T::SHAPE, Shape::Struct(_)) { Value::Null } else { json!(item) };
        self.0.insert(at.to_path(), value);
        item.inspect(at, self);
    }
}
