//! Checks the references between objects that are applied together.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_support::text::{non_empty, quote, suggest};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::move_to;
use machine_api_types::{FieldPath, Kind, Object};

use crate::codes::warning;
use crate::rules::Rules;
use crate::{Finding, Reason, Reference};

/// Bounds the search for a similar name, which is made for each unknown reference.
const MAX_SUGGESTION_CANDIDATES: usize = 200;

impl Reference {
    /// Returns the references in `object`, which are its `serverGroupRef` if it has one.
    pub fn all_in(object: &Object) -> Vec<Self> {
        object.reference().into_iter().collect()
    }

    /// Returns the path of the field that holds the name.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }
}

/// Collects the objects that a [`Reference`] may name, among those that are applied together.
///
/// [`add`](Self::add) every object first, and then [`check`](Self::check) each reference.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// For each name, the namespaces that have a server group of that name.
    server_groups: BTreeMap<String, BTreeSet<Option<String>>>,
}

impl Inventory {
    /// Records `object`, if it is of a kind that others name.
    pub fn add(&mut self, object: &Object) {
        let metadata = object.metadata();
        if object.kind() == Kind::OPENSTACK_SERVER_GROUP.name()
            && let Some(name) = &metadata.name
        {
            let namespace = non_empty(&metadata.namespace).map(str::to_owned);
            self.server_groups.entry(name.clone()).or_default().insert(namespace);
        }
    }

    /// Records every object that `other` has recorded.
    pub fn extend(&mut self, other: Self) {
        for (name, namespaces) in other.server_groups {
            self.server_groups.entry(name).or_default().extend(namespaces);
        }
    }

    /// Returns whether the object that `reference` names was added.
    ///
    /// An unset namespace matches any, since it is chosen only when the object is applied.
    pub fn has(&self, reference: &Reference) -> bool {
        let Some(namespaces) = self.server_groups.get(&reference.name) else { return false };
        reference.namespace.is_none()
            || namespaces.contains(&None)
            || namespaces.contains(&reference.namespace)
    }

    /// Returns a warning if the object that `reference` names is missing, although others of its
    /// kind were added.
    ///
    /// When none were added, they are taken to be kept elsewhere, and there is no warning.
    pub fn check(&self, reference: &Reference) -> Option<Finding> {
        if self.server_groups.is_empty() || self.has(reference) {
            return None;
        }
        let name = &reference.name;
        let candidates =
            self.server_groups.keys().map(String::as_str).take(MAX_SUGGESTION_CANDIDATES);
        let advice = if self.server_groups.contains_key(name) {
            "that one is in another namespace".to_owned()
        } else if let Some(similar) = suggest(name, candidates) {
            format!("did you mean {}?", quote(similar))
        } else {
            "the machine will wait until it exists".to_owned()
        };
        let message =
            format!("{} is none of the given OpenStackServerGroups; {advice}", quote(name));
        let finding = warning(Reason::Invalid, "unknown-reference").at(&Cursor::ROOT, message);
        Some(move_to(finding, reference.field.clone()))
    }
}
