//! Reduces an object to what the checks across objects need of it.

use std::hash::{DefaultHasher, Hash, Hasher};

use machine_api_support::text::non_empty;
use machine_api_types::autoscaling::v1beta1::MachineAutoscaler;
use machine_api_types::k8s_openapi::Resource;
use machine_api_types::machine::v1beta1::{MachineHealthCheck, MachineSet, labels};
use machine_api_types::meta::v1::LabelSelectorOperator as Operator;
use machine_api_types::{FieldPath, Object};

use crate::lists::items;
use crate::metadata::{Labels, is_placeholder_name};

/// The labels that a controller adds to a machine, so that no manifest shows them.
const ADDED_LABELS: [&str; 4] =
    [labels::REGION, labels::ZONE, labels::INSTANCE_TYPE, labels::INTERRUPTIBLE];

/// The most labels of a machine, or values of a selector, that are compared. It bounds the time.
const MAX_LABELS: usize = 32;

/// Holds what [`UniqueNames`](super::UniqueNames) and [`KnownSets`](super::KnownSets) need of one
/// object. It is far smaller than the object, and can be made on any thread.
#[derive(Clone, Debug)]
pub struct ObjectDigest {
    /// The hash of the kind, namespace and name, if the object has a name.
    pub(super) identity: Option<u64>,
    pub(super) namespace: Option<u64>,
    pub(super) role: Role,
}

/// Says what an object is to the matching of sets.
#[derive(Clone, Debug)]
pub(super) enum Role {
    Set {
        name: String,
        labels: HashedLabels,
    },
    /// A set whose name or labels are still to be filled in.
    UnknownSet,
    Machine {
        labels: HashedLabels,
    },
    Autoscaler {
        target: String,
    },
    HealthCheck {
        selector: Vec<Requirement>,
    },
    Other,
}

/// Holds the hashes of each label's key and value.
pub(super) type HashedLabels = Vec<(u64, u64)>;

/// Holds one requirement of a selector, with its key and values hashed.
#[derive(Clone, Debug)]
pub(super) struct Requirement {
    key: u64,
    /// The values that the label is compared with. Without any, only its presence counts.
    values: Vec<u64>,
    is_negated: bool,
}

impl Requirement {
    pub(super) fn is_met_by(&self, labels: &HashedLabels) -> bool {
        let has_label = labels.iter().any(|(key, value)| {
            *key == self.key && (self.values.is_empty() || self.values.contains(value))
        });
        has_label != self.is_negated
    }
}

impl ObjectDigest {
    /// Returns the digest of a whole object.
    pub fn of(object: &Object) -> Self {
        let namespace = non_empty(&object.metadata().namespace);
        let name = match object {
            Object::InstallConfig(_) => None,
            _ => non_empty(&object.metadata().name),
        };
        // Both OpenShift and Cluster API have a Machine, and two of one name are a usual pair.
        let group = object.api_version().split('/').next();
        let role = match object {
            Object::MachineSet(set) => Some(role_of_set(set).unwrap_or(Role::UnknownSet)),
            Object::Machine(machine) => {
                hash_labels(machine.metadata.labels.as_ref()).map(|labels| Role::Machine { labels })
            }
            Object::MachineAutoscaler(autoscaler) => role_of_autoscaler(autoscaler),
            Object::MachineHealthCheck(check) => role_of_health_check(check),
            _ => None,
        };
        Self {
            identity: name.map(|name| hash((group, object.kind(), namespace, name))),
            namespace: namespace.filter(|it| !is_placeholder_name(it)).map(hash),
            role: role.unwrap_or(Role::Other),
        }
    }

    /// Returns whether this is a MachineSet.
    pub fn is_set(&self) -> bool {
        matches!(self.role, Role::Set { .. } | Role::UnknownSet)
    }

    /// Returns whether this is a MachineSet with a placeholder in its name or its machines' labels.
    /// Any autoscaler or health check beside it may be meant for it.
    pub fn is_unknown_set(&self) -> bool {
        matches!(self.role, Role::UnknownSet)
    }

    /// Returns the field by which this object picks sets, if it is an autoscaler or a health check.
    pub fn target_field(&self) -> Option<FieldPath> {
        match self.role {
            Role::Autoscaler { .. } => {
                Some(FieldPath::from_iter(["spec", "scaleTargetRef", "name"]))
            }
            Role::HealthCheck { .. } => Some(FieldPath::from_iter(["spec", "selector"])),
            _ => None,
        }
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Returns `None` if a label is still to be filled in, or if there are too many.
fn hash_labels(labels: Option<&Labels>) -> Option<HashedLabels> {
    let mut hashed = Vec::new();
    for (key, value) in labels.into_iter().flatten() {
        if is_placeholder_name(value) || hashed.len() == MAX_LABELS {
            return None;
        }
        hashed.push((hash(key), hash(value)));
    }
    Some(hashed)
}

fn role_of_set(set: &MachineSet) -> Option<Role> {
    let name = non_empty(&set.metadata.name).filter(|name| !is_placeholder_name(name))?;
    let template = set.spec.as_ref()?.template.as_ref()?;
    let labels = hash_labels(template.metadata.as_ref()?.labels.as_ref())?;
    Some(Role::Set { name: name.to_owned(), labels })
}

fn role_of_autoscaler(autoscaler: &MachineAutoscaler) -> Option<Role> {
    let target = autoscaler.spec.as_ref()?.scale_target_ref.as_ref()?;
    let name = non_empty(&target.name)?;
    if target.kind.as_deref() != Some(MachineSet::KIND) || is_placeholder_name(name) {
        return None;
    }
    Some(Role::Autoscaler { target: name.to_owned() })
}

/// Returns `None` for a health check that the sets beside it cannot show to be wrong.
fn role_of_health_check(check: &MachineHealthCheck) -> Option<Role> {
    let written = check.spec.as_ref()?.selector.as_ref()?;
    let mut requirements = Vec::new();
    for (key, value) in written.match_labels.iter().flatten() {
        requirements.push((key, std::slice::from_ref(value), false));
    }
    for expression in items(&written.match_expressions) {
        let key = expression.key.as_ref()?;
        requirements.push(match expression.operator.as_ref()? {
            Operator::In => (key, items(&expression.values), false),
            Operator::NotIn => (key, items(&expression.values), true),
            Operator::Exists => (key, &[], false),
            Operator::DoesNotExist => (key, &[], true),
            _ => return None,
        });
    }

    let mut selector = Vec::new();
    let mut size = 0;
    for (key, values, is_negated) in requirements {
        // The control plane's machines belong to no MachineSet.
        let picks_control_plane = !is_negated
            && [labels::ROLE, labels::TYPE].contains(&key.as_str())
            && values.iter().any(|value| value == "master" || value == "control-plane");
        let has_placeholder = values.iter().any(|value| is_placeholder_name(value));
        size += values.len().max(1);
        if picks_control_plane || has_placeholder || size > MAX_LABELS {
            return None;
        }
        if !ADDED_LABELS.contains(&key.as_str()) {
            let values = values.iter().map(hash).collect();
            selector.push(Requirement { key: hash(key), values, is_negated });
        }
    }
    if selector.is_empty() {
        return None;
    }
    Some(Role::HealthCheck { selector })
}
