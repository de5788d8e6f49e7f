//! k8s-openapi's `ObjectMeta` as a field.
//!
//! kube needs that very type, and its own decoder drops unknown keys and fails on a wrong type.
//! So we decode a twin of it, and move the values over.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{self as k8s, ObjectMeta, Time};
use serde::de::{Deserializer, MapAccess};
use serde_json::Value;

use super::{Dialect, Inexact, Rest, Shape, Slot, Struct, Wire, keep, read_struct, to_json};
use crate::meta::v1::OwnerReference;

#[derive(Default, PartialEq, Wire)]
struct Twin {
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
    managed_fields: Option<Vec<ManagedFields>>,
    rest: Rest,
}

#[derive(Default, PartialEq, Wire)]
struct ManagedFields {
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
    const SHAPE: Shape = Shape::Foreign(Twin::FIELDS);

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        let mut twin = Twin::default();
        read_struct(&mut twin, map)?;
        let input = if twin.moves_without_loss() { None } else { keep(to_json(&twin)) };
        *slot = Some(twin.into_object_meta());
        Ok(input)
    }
}

/// For where it is rarely set: it is large.
impl Wire for Box<ObjectMeta> {
    const SHAPE: Shape = ObjectMeta::SHAPE;

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        dialect: Dialect,
    ) -> Result<Inexact, A::Error> {
        let mut unboxed = None;
        let inexact = ObjectMeta::read_map(&mut unboxed, map, dialect)?;
        *slot = unboxed.map(Box::new);
        Ok(inexact)
    }
}

/// A root kind always has its `metadata`; an empty one stands for an absent one.
impl Slot for ObjectMeta {
    type Value = Self;

    fn value(&self) -> Option<&Self> {
        (self.name.is_some() || *self != Self::default()).then_some(self)
    }

    fn set(&mut self, value: Option<Self>) {
        *self = value.unwrap_or_default();
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        input: D,
        dialect: Dialect,
    ) -> Result<Inexact, D::Error> {
        let mut value = None;
        let inexact = value.read(input, dialect)?;
        self.set(value);
        Ok(inexact)
    }
}

impl Twin {
    fn moves_without_loss(&self) -> bool {
        let owner_is_whole = |owner: &OwnerReference| {
            let required = [&owner.api_version, &owner.kind, &owner.name, &owner.uid];
            owner.rest.is_empty() && required.iter().all(|field| field.is_some())
        };
        self.rest.is_empty()
            && (self.name.is_some() || *self != Self::default())
            && self.owner_references.iter().flatten().all(owner_is_whole)
            && self.managed_fields.iter().flatten().all(|entry| entry.rest.is_empty())
    }

    fn into_object_meta(self) -> ObjectMeta {
        let owner = |owner: OwnerReference| k8s::OwnerReference {
            api_version: owner.api_version.unwrap_or_default(),
            kind: owner.kind.unwrap_or_default(),
            name: owner.name.unwrap_or_default(),
            uid: owner.uid.unwrap_or_default(),
            controller: owner.controller,
            block_owner_deletion: owner.block_owner_deletion,
        };
        let managed = |entry: ManagedFields| k8s::ManagedFieldsEntry {
            manager: entry.manager,
            operation: entry.operation,
            api_version: entry.api_version,
            time: entry.time,
            fields_type: entry.fields_type,
            fields_v1: entry.fields_v1.map(k8s::FieldsV1),
            subresource: entry.subresource,
        };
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
            owner_references: self.owner_references.map(|all| all.into_iter().map(owner).collect()),
            finalizers: self.finalizers,
            managed_fields: self.managed_fields.map(|all| all.into_iter().map(managed).collect()),
        }
    }
}
