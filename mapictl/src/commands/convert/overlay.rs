//! Warns of the settings of a kustomization that stop working when its machines move to the other API.

use std::cell::LazyCell;
use std::path::Path;

use machine_api::manifest::Document;
use machine_api::manifest::edit::stale_references;
use machine_api::migration::PairKey;
use machine_api::types::{FieldPath, Object, PathStep};
use serde_json::Value;

use super::migrate::is_movable;
use super::{CLUSTER_API, MACHINE_API};
use crate::console::Console;
use crate::diagnostic::{Diagnostic, MAX_FINDINGS};
use crate::input::display_name_of;
use crate::kustomize::{
    documents_in, is_kustomization, items, json_patch_mentions, read_kustomization, resources_of,
};

/// Describes one of the two APIs.
#[derive(Clone, Copy)]
struct Api {
    api_version: &'static str,
    namespace: &'static str,
    /// A key that only this API's machines have.
    own_key: &'static str,
}

const OPENSHIFT: Api =
    Api { api_version: MACHINE_API, namespace: "openshift-machine-api", own_key: "providerSpec" };
const UPSTREAM: Api = Api {
    api_version: CLUSTER_API,
    namespace: "openshift-cluster-api",
    own_key: "infrastructureRef",
};

/// Says what a kustomization and its bases hold.
#[derive(Default)]
struct Resources {
    has_openshift_machines: bool,
    has_pairs: bool,
    /// Whether a configuration tells kustomize that an `infrastructureRef` names an object.
    follows_references: bool,
}

impl Resources {
    fn of(file: &Path) -> Self {
        let mut found = Self::default();
        let Some(folder) = file.parent().filter(|_| is_kustomization(file)) else { return found };
        for path in resources_of(&Path::new(".").join(folder)).unwrap_or_default() {
            for object in documents_in(&path).filter_map(|it| it.object().ok().flatten()) {
                found.has_openshift_machines |= is_movable(&object);
                found.has_pairs |= is_owner(&object);
            }
            let Some(kustomization) = read_kustomization(&path) else { continue };
            for name in items(&kustomization, &["configurations"]).filter_map(Value::as_str) {
                found.follows_references |= documents_in(&path.join(name))
                    .any(|it| it.to_json()["nameReference"].to_string().contains(UPSTREAM.own_key));
            }
        }
        found
    }
}

fn is_owner(object: &Object) -> bool {
    PairKey::of_owner(object).is_some_and(|key| is_infrastructure_kind(key.kind()))
}

/// Returns whether this is an infrastructure machine or template of a platform that is converted.
fn is_infrastructure_kind(kind: &str) -> bool {
    matches!(kind.strip_suffix("Template").unwrap_or(kind), "AWSMachine" | "OpenStackMachine")
}

/// Warns of each setting in `document`, from `file`, that a conversion to `to` leaves behind.
pub(super) fn warn_of_stale_settings(
    document: &Document,
    file: &Path,
    to: &str,
    console: &mut Console,
) {
    let is_forward = to == CLUSTER_API;
    let (old, new) = match to {
        CLUSTER_API => (OPENSHIFT, UPSTREAM),
        MACHINE_API if is_kustomization(file) => (UPSTREAM, OPENSHIFT),
        _ => return,
    };
    let resources = LazyCell::new(|| Resources::of(file));
    // A base may have been converted by an earlier run.
    let has_machines = || resources.has_pairs || (is_forward && resources.has_openshift_machines);
    if !is_forward && !has_machines() {
        return;
    }

    let data = document.to_json();
    let mut search = Search { old, new, has_machines: &has_machines, file, stale: Vec::new() };
    search.visit(&data, &Value::Null, &mut Vec::new());
    let mut stale = search.stale;
    if !stale.is_empty() && document.object().is_ok() {
        // A selector that states a group and a version is reported with the other references.
        let reported = stale_references(document, to);
        stale.retain(|(field, _)| !reported.iter().any(|it| are_siblings(it.field(), field)));
    }

    if data["namespace"] == old.namespace && has_machines() {
        let message = format!(
            "keeps the converted objects in {}, where their controller does not look; \
             put them in {}",
            old.namespace, new.namespace
        );
        stale.push((FieldPath::from_iter(["namespace"]), message));
    }
    for key in ["namePrefix", "nameSuffix"] {
        let renames = data[key].as_str().is_some_and(|text| !text.is_empty());
        if renames && is_forward && has_machines() && !resources.follows_references {
            let message = "will rename each infrastructure machine or template, and not the \
                           `infrastructureRef` that names it; add a `nameReference` for that \
                           field under `configurations`";
            stale.push((FieldPath::from_iter([key]), message.to_owned()));
        }
    }

    let mut diagnostics: Vec<_> =
        stale.into_iter().map(|(field, text)| Diagnostic::stale(field, text, document)).collect();
    Diagnostic::sort_by_position(&mut diagnostics);
    for diagnostic in diagnostics {
        console.fail_if_strict();
        console.note_diagnostic(&diagnostic, &display_name_of(document));
    }
}

fn are_siblings(a: &FieldPath, b: &FieldPath) -> bool {
    a.steps().split_last().map(|it| it.1) == b.steps().split_last().map(|it| it.1)
}

/// Finds the selectors of machines: a patch's `target`, those of a replacement, and field specs.
struct Search<'a> {
    old: Api,
    new: Api,
    has_machines: &'a dyn Fn() -> bool,
    /// The file that is searched.
    file: &'a Path,
    stale: Vec<(FieldPath, String)>,
}

impl Search<'_> {
    fn visit(&mut self, value: &Value, parent: &Value, path: &mut Vec<PathStep>) {
        if self.stale.len() >= MAX_FINDINGS {
            return;
        }
        if !path.is_empty()
            && let Some((key, message)) = self.fault_of(value, parent)
        {
            self.stale.push((path.iter().cloned().chain([key.into()]).collect(), message));
        }
        let entries = value.as_object().into_iter().flatten();
        let entries = entries.map(|(key, child)| (PathStep::Field(key.clone()), child));
        let items = value.as_array().into_iter().flatten().enumerate();
        for (step, child) in entries.chain(items.map(|(at, item)| (PathStep::Index(at), item))) {
            path.push(step);
            self.visit(child, value, path);
            path.pop();
        }
    }

    /// Returns the key that makes `selector` stale, and a message. It is a field of `parent`.
    fn fault_of(&self, selector: &Value, parent: &Value) -> Option<(&'static str, String)> {
        let Self { old, new, has_machines, .. } = *self;
        let (group, version) = old.api_version.split_once('/')?;
        let no_match = |key: &'static str| {
            let message = format!(
                "will not match the converted machines; select them in {} and the namespace {}",
                new.api_version, new.namespace
            );
            Some((key, message))
        };
        let Some(kind) = selector["kind"].as_str() else {
            return if selector["group"] == group && has_machines() {
                no_match("group")
            } else {
                None
            };
        };
        if new.api_version == MACHINE_API && is_infrastructure_kind(kind) {
            let message = "will match nothing, since OpenShift has those fields in a machine's \
                           `providerSpec`; select the Machine or MachineSet";
            return Some(("kind", message.to_owned()));
        }
        // A patch's target may be a regular expression, such as `Machine.*`.
        let is_pattern = kind.contains("Machine") && kind.contains(['*', '|', '?']);
        if !is_pattern && !matches!(kind, "Machine" | "MachineSet") {
            return None;
        }
        if selector["group"] == group {
            return no_match("group");
        }
        if !selector["apiVersion"].is_null() || !has_machines() {
            return None;
        }
        if selector["version"] == version {
            return no_match("version");
        }
        if selector["namespace"] == old.namespace {
            return no_match("namespace");
        }
        let paths = [&parent["patch"], &parent["fieldPaths"], &selector["fieldPath"]];
        let uses_own_key = paths.iter().any(|paths| paths.to_string().contains(old.own_key));
        if !uses_own_key && !self.patch_file_uses_own_key(parent) {
            return None;
        }
        let message = format!(
            "selects machines for their `{}`, which they lack in {}; use the field's new place",
            old.own_key, new.api_version
        );
        Some(("kind", message))
    }

    /// Returns whether an item of `patches` names a JSON patch of a field that only the old API has.
    fn patch_file_uses_own_key(&self, item: &Value) -> bool {
        let (Some(folder), Some(name)) = (self.file.parent(), item["path"].as_str()) else {
            return false;
        };
        json_patch_mentions(&folder.join(name), &format!("/{}", self.old.own_key))
    }
}
