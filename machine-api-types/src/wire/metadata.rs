//! Makes k8s-openapi's `ObjectMeta` a wire type.
//!
//! kube needs that very type, but its own decoder drops unknown keys and fails on a wrong type. So
//! we decode a wire struct with the same fields, and move the values over. `ObjectMeta` has no
//! `rest`, so if the move would lose anything, the enclosing struct keeps all of the input.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{self as k8s, ObjectMeta, Time};
use machine_api_derive::Wire;
use serde_json::Value;

use super::encode::to_json;
use super::input::{Input, RawInput, keep_raw};
use super::rest::Rest;
use super::table::{Dialect, Shape};
use super::traits::{AnyWire, Contents, Slot, Struct, Wire};
use crate::meta::v1::OwnerReference;

/// The fields of `ObjectMeta`, as a wire struct.
#[derive(Default, PartialEq, Wire)]
struct WireObjectMeta {
    name: Option<String>,
    generate_name: Option<String>,
    namespace: Option<String>,
    self_link: Option<String>,
    uid: Option<String>,
    resource_version: Option<String>,
    generation: Option<i64>,
    creation_timestamp: Option<Time>,
    deletion_timestamp: Option<Time>,
    deletion_grace_period_seconds: Option<i64>,
    labels: Option<BTreeMap<String, String>>,
    annotations: Option<BTreeMap<String, String>>,
    owner_references: Option<Vec<OwnerReference>>,
    finalizers: Option<Vec<String>>,
    managed_fields: Option<Vec<WireManagedFieldsEntry>>,
    rest: Rest,
}

/// The fields of `ManagedFieldsEntry`, as a wire struct.
#[derive(Default, PartialEq, Wire)]
struct WireManagedFieldsEntry {
    manager: Option<String>,
    operation: Option<String>,
    api_version: Option<String>,
    time: Option<Time>,
    fields_type: Option<String>,
    fields_v1: Option<Value>,
    subresource: Option<String>,
    rest: Rest,
}

impl Wire for ObjectMeta {
    const SHAPE: Shape = Shape::Foreign(WireObjectMeta::FIELDS);

    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Map(map) = input else { return input.keep() };
        let mut metadata = WireObjectMeta::default();
        map.read_record(&mut metadata, WireObjectMeta::INFO);
        let raw = if metadata.converts_exactly() { None } else { keep_raw(to_json(&metadata)) };
        *slot = Some(metadata.into_object_meta());
        raw
    }

    fn contents(&self) -> Contents<'_> {
        Contents::Metadata(self)
    }
}

/// `ObjectMeta` is large, so a struct in which it is rarely set holds it in a box.
impl Wire for Box<ObjectMeta> {
    const SHAPE: Shape = ObjectMeta::SHAPE;

    fn read(slot: &mut Option<Self>, input: Input<'_>, dialect: Dialect) -> RawInput {
        let mut unboxed = None;
        let raw = ObjectMeta::read(&mut unboxed, input, dialect);
        *slot = unboxed.map(Box::new);
        raw
    }

    fn contents(&self) -> Contents<'_> {
        Contents::Metadata(self)
    }
}

/// A root kind's `metadata` is not an `Option`, so an empty one stands for an absent one.
impl Slot for ObjectMeta {
    fn value(&self) -> Option<&dyn AnyWire> {
        // Nearly every object has a name, which spares the comparison of every field.
        let is_empty = self.name.is_none() && *self == Self::default();
        if is_empty { None } else { Some(self) }
    }

    fn fill(&mut self, input: Input<'_>, dialect: Dialect) -> RawInput {
        let mut value = None;
        let raw = Self::read(&mut value, input, dialect);
        *self = value.unwrap_or_default();
        raw
    }
}

impl WireObjectMeta {
    /// Returns whether the `ObjectMeta` made from this would encode to the same input.
    fn converts_exactly(&self) -> bool {
        // An empty `metadata: {}` would be encoded as an absent one.
        let is_empty = self.name.is_none() && *self == Self::default();
        self.rest.is_empty()
            && !is_empty
            && self.owner_references.iter().flatten().all(owner_converts_exactly)
            && self.managed_fields.iter().flatten().all(|entry| entry.rest.is_empty())
    }

    fn into_object_meta(self) -> ObjectMeta {
        let owner_references =
            self.owner_references.map(|owners| owners.into_iter().map(Into::into).collect());
        let managed_fields = self
            .managed_fields
            .map(|entries| entries.into_iter().map(into_k8s_managed_fields).collect());
        ObjectMeta {
            name: self.name,
            generate_name: self.generate_name,
            namespace: self.namespace,
            self_link: self.self_link,
            uid: self.uid,
            resource_version: self.resource_version,
            generation: self.generation,
            creation_timestamp: self.creation_timestamp,
            deletion_timestamp: self.deletion_timestamp,
            deletion_grace_period_seconds: self.deletion_grace_period_seconds,
            labels: self.labels,
            annotations: self.annotations,
            owner_references,
            finalizers: self.finalizers,
            managed_fields,
        }
    }
}

/// Returns whether `owner` has no unknown key, and every field that k8s-openapi always writes.
fn owner_converts_exactly(owner: &OwnerReference) -> bool {
    let required = [&owner.api_version, &owner.kind, &owner.name, &owner.uid];
    owner.rest.is_empty() && required.iter().all(|field| field.is_some())
}

fn into_k8s_managed_fields(entry: WireManagedFieldsEntry) -> k8s::ManagedFieldsEntry {
    k8s::ManagedFieldsEntry {
        manager: entry.manager,
        operation: entry.operation,
        api_version: entry.api_version,
        time: entry.time,
        fields_type: entry.fields_type,
        fields_v1: entry.fields_v1.map(k8s::FieldsV1),
        subresource: entry.subresource,
    }
}
