//! Rules across the objects of one run.

use std::collections::{BTreeMap, BTreeSet};

use machine_api_support::text::{non_empty, quote, suggest};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::move_to;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::{FieldPath, Kind, Object};

use crate::finding::warning;
use crate::valid::Rules;
use crate::{Finding, Reason};

/// A field that names another object. It is small, so a stream's references can wait for its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    field: FieldPath,
    namespace: Option<String>,
    name: String,
}

impl Reference {
    /// The references in `object`: its `serverGroupRef`, if it has one.
    pub fn all_in(object: &Object) -> Vec<Self> {
        object.reference().into_iter().collect()
    }

    /// The field that holds the name.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }

    /// `spec` is where the machine's spec stands in the object that has this `metadata`.
    pub(crate) fn to_server_group(name: &str, spec: &Cursor<'_>, metadata: &ObjectMeta) -> Self {
        Self {
            name: name.to_owned(),
            namespace: namespace_of(metadata),
            field: spec.field("serverGroupRef").field("name").to_path(),
        }
    }
}

/// The objects that a [`Reference`] may name, among those that are applied together.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// The namespaces in which there is a group of each name.
    server_groups: BTreeMap<String, BTreeSet<Option<String>>>,
}

impl Inventory {
    /// Notes `object`, if it is of a kind that others name.
    pub fn add(&mut self, object: &Object) {
        let metadata = object.metadata();
        if object.kind() == Kind::OPENSTACK_SERVER_GROUP.name()
            && let Some(name) = &metadata.name
        {
            self.server_groups.entry(name.clone()).or_default().insert(namespace_of(metadata));
        }
    }

    /// Notes all that `other` has noted.
    pub fn extend(&mut self, other: Self) {
        for (name, namespaces) in other.server_groups {
            self.server_groups.entry(name).or_default().extend(namespaces);
        }
    }

    /// Whether the named object was added. An unset namespace matches any, since it is chosen only
    /// when the object is applied.
    pub fn has(&self, reference: &Reference) -> bool {
        let Reference { name, namespace, .. } = reference;
        self.server_groups.get(name).is_some_and(|all| {
            namespace.is_none() || all.contains(&None) || all.contains(namespace)
        })
    }

    /// A warning if the named object is missing though others of its kind were added. When none
    /// were, they are taken to be kept elsewhere.
    pub fn check(&self, reference: &Reference) -> Option<Finding> {
        /// Bounds the search for a near name, which is made for each reference.
        const MOST_CANDIDATES: usize = 200;
        if self.server_groups.is_empty() || self.has(reference) {
            return None;
        }
        let names = self.server_groups.keys().map(String::as_str).take(MOST_CANDIDATES);
        let advice = match suggest(&reference.name, names) {
            _ if self.server_groups.contains_key(&reference.name) => {
                "that one is in another namespace".to_owned()
            }
            Some(near) => format!("did you mean {}?", quote(near)),
            None => "the machine will wait until it exists".to_owned(),
        };
        let message = format!(
            "{} is none of the given OpenStackServerGroups; {advice}",
            quote(&reference.name)
        );
        let finding = warning(Reason::Invalid, "unknown-reference").at(&Cursor::ROOT, message);
        Some(move_to(finding, reference.field.clone()))
    }
}

fn namespace_of(metadata: &ObjectMeta) -> Option<String> {
    non_empty(&metadata.namespace).map(str::to_owned)
}
