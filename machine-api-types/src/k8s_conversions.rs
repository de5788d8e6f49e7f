//! Converts our copies of Kubernetes' own structs to and from k8s-openapi's.
//!
//! k8s-openapi's structs cannot hold an unknown field, and have an empty string where a required
//! field is unset.

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;

use crate::core::v1::Taint;
use crate::meta::v1::{LabelSelector, LabelSelectorRequirement, OwnerReference};
use crate::wire::Rest;

impl From<core::Taint> for Taint {
    fn from(taint: core::Taint) -> Self {
        Self {
            key: Some(taint.key),
            value: taint.value,
            effect: Some(taint.effect.into()),
            time_added: taint.time_added,
            rest: Rest::default(),
        }
    }
}

/// Drops unknown fields.
impl From<Taint> for core::Taint {
    fn from(taint: Taint) -> Self {
        let Taint { key, value, effect, time_added, rest: _ } = taint;
        Self { key: key.unwrap_or_default(), value, effect: enum_text(effect), time_added }
    }
}

impl From<meta::OwnerReference> for OwnerReference {
    fn from(owner: meta::OwnerReference) -> Self {
        Self {
            api_version: Some(owner.api_version),
            kind: Some(owner.kind),
            name: Some(owner.name),
            uid: Some(owner.uid),
            controller: owner.controller,
            block_owner_deletion: owner.block_owner_deletion,
            rest: Rest::default(),
        }
    }
}

/// Drops unknown fields.
impl From<OwnerReference> for meta::OwnerReference {
    fn from(owner: OwnerReference) -> Self {
        Self {
            api_version: owner.api_version.unwrap_or_default(),
            kind: owner.kind.unwrap_or_default(),
            name: owner.name.unwrap_or_default(),
            uid: owner.uid.unwrap_or_default(),
            controller: owner.controller,
            block_owner_deletion: owner.block_owner_deletion,
        }
    }
}

impl From<meta::LabelSelector> for LabelSelector {
    fn from(selector: meta::LabelSelector) -> Self {
        let match_expressions = selector.match_expressions.map(convert_each);
        Self { match_labels: selector.match_labels, match_expressions, rest: Rest::default() }
    }
}

/// Drops unknown fields.
impl From<LabelSelector> for meta::LabelSelector {
    fn from(selector: LabelSelector) -> Self {
        let match_expressions = selector.match_expressions.map(convert_each);
        Self { match_labels: selector.match_labels, match_expressions }
    }
}

impl From<meta::LabelSelectorRequirement> for LabelSelectorRequirement {
    fn from(requirement: meta::LabelSelectorRequirement) -> Self {
        Self {
            key: Some(requirement.key),
            operator: Some(requirement.operator.into()),
            values: requirement.values,
            rest: Rest::default(),
        }
    }
}

/// Drops unknown fields.
impl From<LabelSelectorRequirement> for meta::LabelSelectorRequirement {
    fn from(requirement: LabelSelectorRequirement) -> Self {
        let LabelSelectorRequirement { key, operator, values, rest: _ } = requirement;
        Self { key: key.unwrap_or_default(), operator: enum_text(operator), values }
    }
}

/// Returns an enum's value as a string, which is empty if the field is unset.
fn enum_text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn convert_each<T, U: From<T>>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}
