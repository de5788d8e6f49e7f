//! Finds an autoscaler or a health check that matches none of the MachineSets given with it.

use std::collections::HashSet;

use machine_api_support::text::{quote, suggest};

use super::digest::{HashedLabels, ObjectDigest, Role, hash};
use crate::codes::{Rule, warning};
use crate::paths::SPEC;
use crate::{Finding, Reason};

/// The most hashes of names that are kept, which take 5 MB. Each set has two.
const MAX_NAMES: usize = 400_000;
/// The most different sets of labels that are kept. Each health check is compared with all.
const MAX_LABEL_SETS: usize = 1000;
/// Bounds the search for a similar name, which is made for each autoscaler that matches no set.
const MAX_SUGGESTION_CANDIDATES: usize = 100;

const NO_MATCHING_SET: Rule = warning(Reason::Invalid, "no-matching-set");

/// Remembers the MachineSets and Machines among some objects.
///
/// [`add`](Self::add) every object first, and then [`check`](Self::check) each. Its memory is
/// bounded: after 200,000 sets any autoscaler passes, and after 1,000 different sets of labels any
/// health check does.
#[derive(Clone, Debug, Default)]
pub struct KnownSets {
    /// The hash of each set's name alone, and that of its name with its namespace.
    names: HashSet<u64>,
    first_names: Vec<String>,
    /// The namespace and the labels of the machines.
    labels: HashSet<(Option<u64>, HashedLabels)>,
}

impl KnownSets {
    /// Records `object`, if it is a MachineSet or a Machine.
    pub fn add(&mut self, object: &ObjectDigest) {
        if let Role::Set { name, .. } = &object.role
            && self.names.len() < MAX_NAMES
        {
            let is_new = self.names.insert(hash(name));
            self.names.insert(hash((name, object.namespace)));
            if is_new && self.first_names.len() < MAX_SUGGESTION_CANDIDATES {
                self.first_names.push(name.clone());
            }
        }
        if let Role::Set { labels, .. } | Role::Machine { labels } = &object.role
            && self.labels.len() < MAX_LABEL_SETS
        {
            self.labels.insert((object.namespace, labels.clone()));
        }
    }

    /// Returns false for an autoscaler or a health check that matches nothing added so far.
    ///
    /// An unset namespace matches any, since it is chosen only when the object is applied.
    pub fn matches(&self, object: &ObjectDigest) -> bool {
        match &object.role {
            Role::Autoscaler { .. } if self.names.len() >= MAX_NAMES => true,
            Role::Autoscaler { target } if object.namespace.is_none() => {
                self.names.contains(&hash(target))
            }
            Role::Autoscaler { target } => [object.namespace, None]
                .iter()
                .any(|namespace| self.names.contains(&hash((target, namespace)))),
            Role::HealthCheck { .. } if self.labels.len() >= MAX_LABEL_SETS => true,
            Role::HealthCheck { selector } => self.labels.iter().any(|(namespace, labels)| {
                let is_in_namespace = namespace.zip(object.namespace).is_none_or(|(a, b)| a == b);
                is_in_namespace && selector.iter().all(|wanted| wanted.is_met_by(labels))
            }),
            _ => true,
        }
    }

    /// Returns a warning if `object` is an autoscaler or a health check that matches no set.
    ///
    /// When no set was added, they are taken to be kept elsewhere, and there is no warning.
    pub fn check(&self, object: &ObjectDigest) -> Option<Finding> {
        if self.names.is_empty() || self.matches(object) {
            return None;
        }
        let Role::Autoscaler { target } = &object.role else {
            let message = "matches the machines of none of the MachineSets beside it; check its \
                           labels and namespace, unless it is for a set that is kept elsewhere";
            return Some(NO_MATCHING_SET.at(&SPEC.field("selector"), message));
        };
        let candidates = self.first_names.iter().map(String::as_str);
        let advice = if self.names.contains(&hash(target)) {
            "that one is in another namespace".to_owned()
        } else if let Some(similar) = suggest(target, candidates) {
            format!("did you mean {}?", quote(similar))
        } else {
            "nothing is scaled until it exists".to_owned()
        };
        let message = format!("{} is none of the MachineSets beside it; {advice}", quote(target));
        Some(NO_MATCHING_SET.at(&SPEC.field("scaleTargetRef").field("name"), message))
    }
}
