//! Notices the edits of an OpenShift object that an entry's own fingerprint cannot.
//!
//! That fingerprint covers one place in what `split` returns, and some edits leave the place as it
//! was. A *guard* is one more entry, with a fingerprint of the OpenShift field itself.

use k8s_openapi::Resource;
use serde_json::{Value, json};

use super::CLUSTER_API;
use super::labels::NODE_ROLE_PREFIX;
use crate::conversion::annotation;
use crate::conversion::restore::{Entry, Restorer, entries_to_save};
use crate::conversion::trace::Location;
use crate::machine::v1beta1::Machine;
use crate::machine::v1beta1::labels::{ROLE, TYPE};

/// Ties some entries of a pair to a field of the OpenShift object.
struct Guard {
    /// The key under which the guard is stored.
    key: &'static str,
    /// The JSON pointer to the field, from the Machine or from a MachineSet's template.
    pointer: &'static str,
    /// Returns whether an entry is tied to the field, from its keys and the value that it restores.
    covers: fn(&[&str], Option<&Value>) -> bool,
}

const GUARDS: [Guard; 12] = [
    // An old ID that came back would tie the pair to another machine's instance.
    Guard {
        key: "providerID",
        pointer: "/spec/providerID",
        covers: |keys, value| keys.ends_with(&["spec", "providerID"]) && value.is_some(),
    },
    // The Node's labels and the Machine's are merged, so an edit of one can hide behind the other.
    Guard { key: "nodeLabels", pointer: "/spec/metadata/labels", covers: depends_on_labels },
    Guard { key: "labels", pointer: "/metadata/labels", covers: depends_on_labels },
    // On OpenStack, a root volume without a size splits to the same as none.
    Guard {
        key: "rootVolume",
        pointer: "/spec/providerSpec/value/rootVolume",
        covers: |keys, value| keys.ends_with(&["spec", "rootVolume"]) && value.is_some(),
    },
    // So does a network that names nothing.
    Guard {
        key: "networks",
        pointer: "/spec/providerSpec/value/networks",
        covers: |keys, value| matches!(keys, [.., "spec", "ports" | "networks"]) && value.is_some(),
    },
    // So does a cloud's name without a Secret.
    Guard {
        key: "cloudName",
        pointer: "/spec/providerSpec/value/cloudName",
        covers: |keys, value| keys.ends_with(&["spec", "identityRef"]) && value.is_some(),
    },
    // A server group's ID hides its name.
    Guard {
        key: "serverGroupName",
        pointer: "/spec/providerSpec/value/serverGroupName",
        covers: |keys, _| keys.ends_with(&["spec", "serverGroup"]),
    },
    // On AWS, `Optional` splits to the same as no authentication.
    Guard {
        key: "metadataServiceOptions",
        pointer: "/spec/providerSpec/value/metadataServiceOptions",
        covers: |keys, value| {
            matches!(keys, [.., "instanceMetadataOptions" | "httpTokens"]) && value.is_none()
        },
    },
    // `split` leaves out a group that names nothing, and some tags.
    Guard {
        key: "securityGroups",
        pointer: "/spec/providerSpec/value/securityGroups",
        covers: |keys, _| {
            matches!(keys, [.., "spec", "additionalSecurityGroups" | "securityGroups"])
        },
    },
    Guard {
        key: "tags",
        pointer: "/spec/providerSpec/value/tags",
        covers: |keys, _| matches!(keys, [.., "additionalTags"] | [.., "additionalTags", ""]),
    },
    // On AWS, these depend on the volume's key and type.
    Guard {
        key: "blockDevices",
        pointer: "/spec/providerSpec/value/blockDevices",
        covers: |keys, _| {
            matches!(keys, [.., "rootVolume", "encrypted" | "iops" | "size" | "throughput"])
        },
    },
    // An affinity that had no host would take effect on a host that was added.
    Guard {
        key: "host",
        pointer: "/spec/providerSpec/value/placement/host",
        covers: |keys, value| keys.ends_with(&["spec", "hostAffinity"]) && value.is_some(),
    },
];

/// Returns whether an entry takes a label out, or gives a selector OpenShift's form of a role.
///
/// Machines have a role in that form only while their Node's labels do, and the selector must go on
/// matching them.
fn depends_on_labels(keys: &[&str], value: Option<&Value>) -> bool {
    match keys {
        [.., "labels", _] => value.is_none(),
        [.., "matchLabels", ROLE | TYPE] => value.is_some(),
        [.., "matchLabels", key] => key.starts_with(NODE_ROLE_PREFIX) && value.is_none(),
        _ => false,
    }
}

impl Guard {
    fn covers(&self, entry: &Entry) -> bool {
        // An item of a list has a fingerprint of its own.
        !entry.is_in_list() && (self.covers)(&entry.leading_keys(), entry.original())
    }

    /// Returns an object that has only the guarded field of `source`.
    fn field_alone(&self, source: &Value) -> Value {
        let is_machine = source["kind"] == Machine::KIND;
        let machine = if is_machine { source } else { &source["spec"]["template"] };
        json!({self.key: machine.pointer(self.pointer)})
    }
}

/// Adds the guards that `entries` need, which are saved in the OpenShift object `source`.
pub(super) fn add(entries: &mut Vec<Entry>, source: &Value) {
    for guard in &GUARDS {
        if entries.iter().any(|entry| guard.covers(entry)) {
            entries.extend(entries_to_save(&guard.field_alone(source), &json!({})));
        }
    }
}

/// Takes the guards out of `entries`, and discards each entry whose field in `source` was edited.
pub(super) fn check(entries: &mut Vec<Entry>, source: &Value, root: &Location<'_>) {
    for guard in &GUARDS {
        let stored = entries.extract_if(.., |entry| entry.leading_keys() == [guard.key]).collect();
        // Restoring a guard removes its field, unless that was edited.
        let mut current = guard.field_alone(source);
        Restorer::default().restore(stored, &mut current);
        if current.get(guard.key).is_none() {
            continue;
        }
        for stale in entries.extract_if(.., |entry| guard.covers(entry)) {
            if stale.original().is_some() {
                annotation::warn_of_stale(&stale, CLUSTER_API, root);
            }
        }
    }
}
