//! Finds the fields that a path names.
//!
//! It searches the JSON Schemas, which the library writes from its field tables. So `explain` shows
//! what an editor does.

use std::io;

use machine_api::kube::{JsonSchema, UnknownFields, json_schemas};
use machine_api::types::{FeatureGates, FeatureSet, Kind};
use machine_api_support::text::{quote, suggest};
use serde_json::Value;

use super::field::{Field, properties, provider_specs};
use crate::upstream_kind::UpstreamKind;

/// Holds the schemas to search, with each kind's newest version first.
pub(super) struct Schemas {
    /// The schemas with every feature gate on.
    all: Vec<JsonSchema>,
    /// The schemas with the cluster's feature gates.
    enabled: Vec<JsonSchema>,
}

/// Describes a place that a path has led to.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub(super) kind: &'a str,
    /// The `apiVersion`, which a provider spec on its own does not have.
    pub(super) api_version: Option<&'a str>,
    /// The kind of the provider spec that the path has entered.
    pub(super) provider_spec: Option<&'a str>,
    /// The keys so far, as the API spells them.
    pub(super) keys: Vec<&'a str>,
    pub(super) schema: &'a Value,
    pub(super) is_required: bool,
}

impl Schemas {
    /// Loads the schemas of `api_version`, with or without its group, or else all of them.
    pub(super) fn new(gates: &FeatureGates, api_version: Option<&str>) -> io::Result<Self> {
        let load = |gates| {
            let mut schemas = json_schemas(gates, UnknownFields::Refuse);
            if let Some(wanted) = api_version {
                let suffix = format!("/{wanted}");
                schemas.retain(|it| it.api_version == wanted || it.api_version.ends_with(&suffix));
            }
            schemas.reverse();
            schemas
        };
        let every_gate = FeatureGates::from(FeatureSet::CustomNoUpgrade);
        let schemas = Self { all: load(&every_gate), enabled: load(gates) };
        if schemas.all.is_empty() {
            let version = quote(api_version.unwrap_or_default());
            let message = format!("no kind has the version {version}; use one such as v1beta1");
            return Err(io::Error::other(message));
        }
        Ok(schemas)
    }

    /// Describes each field that `path` can name. If there is none, it returns advice.
    pub(super) fn find(&self, path: &str) -> Result<Vec<Field<'_>>, String> {
        let keys = split(path);
        let keys = without_outer_object(&keys);
        let places = search(&self.all, keys)?;
        let enabled = search(&self.enabled, keys).unwrap_or_default();
        let mut fields = Vec::new();
        for place in &places {
            let is_enabled = enabled.iter().any(|other| {
                other.kind == place.kind
                    && other.is_upstream() == place.is_upstream()
                    && other.provider_spec == place.provider_spec
            });
            fields.push(Field::new(place, !is_enabled));
        }
        Ok(fields)
    }
}

/// Splits a path into its keys, without the indices and map keys that a finding has in brackets.
fn split(path: &str) -> Vec<&str> {
    let mut keys = Vec::new();
    for part in path.split(']') {
        let outside_brackets = part.split('[').next().unwrap_or_default();
        keys.extend(outside_brackets.split('.').filter(|key| !key.is_empty()));
    }
    keys
}

/// Leaves out the keys that lead to an object inside a Template, a policy or a kustomization.
fn without_outer_object<'a>(keys: &'a [&'a str]) -> &'a [&'a str] {
    if let Some(last) = keys.iter().rposition(|key| *key == "objectDefinition") {
        return without_outer_object(&keys[last + 1..]);
    }
    match keys {
        ["objects" | "patchesStrategicMerge", inner @ ..] | ["patches", "patch", inner @ ..] => {
            inner
        }
        _ => keys,
    }
}

/// Follows `keys` from the kind that the first one names, or else from every kind.
fn search<'a>(schemas: &'a [JsonSchema], keys: &[&str]) -> Result<Vec<Place<'a>>, String> {
    const USAGE: &str = "`mapictl explain` lists the codes, and a path is like machine.spec.taints";
    let Some((first, others)) = keys.split_first() else { return Err(USAGE.to_owned()) };
    let roots = roots(schemas);
    let mut places: Vec<_> =
        roots.iter().filter(|it| is_name_of(first, it.kind)).cloned().collect();
    // `machine` means Cluster API's only if `--api-version` has left out OpenShift's.
    if !places.iter().all(Place::is_upstream) {
        places.retain(|place| !place.is_upstream());
    }
    let mut keys = others;
    if places.is_empty() {
        places = roots.iter().flat_map(|root| root.children(first)).collect();
    }
    if places.is_empty() {
        let kinds = roots.iter().map(|root| root.kind);
        let similar = suggest(first, kinds.chain(roots.iter().flat_map(Place::child_names)));
        return Err(similar.map_or(USAGE.to_owned(), |name| format!("did you mean `{name}`?")));
    }
    while let [key, rest @ ..] = keys {
        let children: Vec<_> = places.iter().flat_map(|place| place.children(key)).collect();
        if children.is_empty() {
            return Err(advice_for_unknown_key(key, &places));
        }
        (places, keys) = (children, rest);
    }
    // Of a kind's versions only the first stays, which is the newest that has the field.
    places.dedup_by_key(|place| (place.kind, place.provider_spec));
    Ok(places)
}

/// Returns the places that a path can begin at: each version of each kind, and each provider spec.
fn roots(schemas: &[JsonSchema]) -> Vec<Place<'_>> {
    let mut roots = Vec::new();
    for JsonSchema { api_version, kind, schema, .. } in schemas {
        roots.push(Place::root(kind, Some(api_version), schema));
        if *kind == Kind::MACHINE.name()
            && let Some(value) =
                schema.pointer("/properties/spec/properties/providerSpec/properties/value")
        {
            roots.extend(provider_specs(value).map(|(kind, spec)| Place::root(kind, None, spec)));
        }
    }
    // The sort is stable, so a kind's versions keep their order. Cluster API's Machine comes after
    // OpenShift's, and so shows only for a field that OpenShift's lacks.
    roots.sort_by_key(|root| (root.kind, root.is_upstream()));
    roots
}

/// Returns whether `name` stands for `kind`, as kubectl or `install-config` would write it.
fn is_name_of(name: &str, kind: &str) -> bool {
    name.replace('-', "").eq_ignore_ascii_case(kind)
        || Kind::named(name).is_some_and(|named| named.name() == kind)
        || UpstreamKind::named(name)
            .is_some_and(|named| named.name == kind && Kind::named(kind).is_none())
}

fn advice_for_unknown_key(key: &str, parents: &[Place<'_>]) -> String {
    match suggest(key, parents.iter().flat_map(Place::child_names)) {
        Some(similar) => format!("did you mean `{similar}` for {}?", quote(key)),
        None => format!("end the path before {} to see the fields there", quote(key)),
    }
}

impl<'a> Place<'a> {
    fn root(kind: &'a str, api_version: Option<&'a str>, schema: &'a Value) -> Self {
        Self {
            kind,
            api_version,
            provider_spec: None,
            keys: Vec::new(),
            schema,
            is_required: false,
        }
    }

    fn is_upstream(&self) -> bool {
        UpstreamKind::is(self.api_version, Some(self.kind))
    }

    /// Returns the fields directly below this place that are called `key`, in any case. Below
    /// `providerSpec.value`, there is one for each platform that has such a field.
    fn children(&self, key: &str) -> Vec<Self> {
        let mut parents: Vec<_> =
            provider_specs(self.schema).map(|(kind, spec)| (Some(kind), spec)).collect();
        if parents.is_empty() {
            parents.push((self.provider_spec, self.schema));
        }
        let mut children = Vec::new();
        for (provider_spec, parent) in parents {
            if let Some(child) = properties(parent).find(|it| it.name.eq_ignore_ascii_case(key)) {
                children.push(Self {
                    provider_spec,
                    keys: [self.keys.as_slice(), &[child.name]].concat(),
                    schema: child.schema,
                    is_required: child.is_required,
                    ..*self
                });
            }
        }
        children
    }

    fn child_names(&self) -> impl Iterator<Item = &'a str> {
        let specs = provider_specs(self.schema).map(|(_, spec)| spec);
        specs.chain([self.schema]).flat_map(properties).map(|property| property.name)
    }
}
