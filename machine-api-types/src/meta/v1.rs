//! `meta.k8s.io/v1` types. Unlike k8s-openapi's, those defined here keep unknown fields.

use std::collections::BTreeMap;

#[doc(no_inline)]
pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};

use crate::wire::{Rest, Wire, wire_enum};

/// Selects objects by their labels. Every part must match; an empty selector picks everything.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [Atomic])]
#[non_exhaustive]
pub struct LabelSelector {
    /// Labels that must be there, with these values.
    pub match_labels: Option<BTreeMap<String, String>>,
    /// Additional requirements on labels.
    pub match_expressions: Option<Vec<LabelSelectorRequirement>>,
    pub(crate) rest: Rest,
}

/// Holds one requirement on one label.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct LabelSelectorRequirement {
    /// The label's key.
    #[wire(required)]
    pub key: Option<String>,
    /// How the label is tested.
    #[wire(required)]
    pub operator: Option<LabelSelectorOperator>,
    /// At least one value for `In` and `NotIn`, and none for the other operators.
    pub values: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a selector tests a label.
    closed enum LabelSelectorOperator {
        /// The label has one of the values.
        In = "In",
        /// The label is absent, or has none of the values.
        NotIn = "NotIn",
        /// The label is there.
        Exists = "Exists",
        /// The label is absent.
        DoesNotExist = "DoesNotExist",
    }
}

/// Names an object whose deletion also deletes this one.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [Atomic])]
#[non_exhaustive]
pub struct OwnerReference {
    /// The owner's `apiVersion`.
    #[wire(required)]
    pub api_version: Option<String>,
    /// The owner's `kind`.
    #[wire(required)]
    pub kind: Option<String>,
    /// The owner's name.
    #[wire(required)]
    pub name: Option<String>,
    /// The owner's UID.
    #[wire(required)]
    pub uid: Option<String>,
    /// Whether this owner manages the object; false when unset.
    pub controller: Option<bool>,
    /// Whether a foreground deletion of the owner waits for the object; false when unset.
    pub block_owner_deletion: Option<bool>,
    pub(crate) rest: Rest,
}

/// Holds one condition of an object.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Condition {
    /// The type of the condition, such as `Ready`.
    #[wire(required, length = 1..=316, schema = [CONDITION_TYPE])]
    pub type_: Option<String>,
    /// Whether the condition holds.
    #[wire(required, schema = [CONDITION_STATUS])]
    pub status: Option<ConditionStatus>,
    /// The `metadata.generation` that the condition is based on.
    #[wire(range = 0..=i64::MAX)]
    pub observed_generation: Option<i64>,
    /// When `status` last changed.
    #[wire(required)]
    pub last_transition_time: Option<Time>,
    /// The reason for the condition's status, as one machine-readable word.
    #[wire(required, length = 1..=1024, schema = [CONDITION_REASON])]
    pub reason: Option<String>,
    /// A human-readable message about the condition's status.
    #[wire(required, length = 0..=32768)]
    pub message: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whether a condition holds.
    open enum ConditionStatus {
        /// The condition holds.
        True = "True",
        /// The condition does not hold.
        False = "False",
        /// The controller cannot tell.
        Undetermined = "Unknown",
    }
}
