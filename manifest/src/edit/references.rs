//! Finds the references that a conversion leaves pointing at an old version.

use std::fmt;

use machine_api_support::text::quote;
use machine_api_types::cluster::v1beta2::Machine;
use machine_api_types::conversion::convert_to;
use machine_api_types::internal::Cursor;
use machine_api_types::k8s_openapi::Resource;
use machine_api_types::{FieldPath, Kind, Object};
use serde_json::json;

use crate::Document;
use crate::node::Node;

/// The most references that are returned for one object.
const MAX_REFERENCES: usize = 100;

/// Describes a reference, such as an `infrastructureRef`, that names the version that its object
/// had before a conversion.
///
/// It is displayed as a message that says what to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StaleReference {
    field: FieldPath,
    old_version: String,
    old_kind: String,
    new_version: &'static str,
    new_kind: &'static str,
    form: Form,
}

/// Says what sort of mapping names the old version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Reference,
    /// An object with a `spec` of its own, for which a new `apiVersion` is not enough.
    Object,
    /// A kustomization's `target`, or another of its selectors.
    Selector,
}

impl StaleReference {
    /// The code under which mapictl reports it.
    pub const CODE: &str = "stale-reference";

    /// Returns the path of the reference's `apiVersion`, or of a selector's `version`.
    pub fn field(&self) -> &FieldPath {
        &self.field
    }
}

impl fmt::Display for StaleReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { old_version, old_kind, new_version, new_kind, .. } = self;
        write!(f, "still names {old_kind} in {}; ", quote(old_version))?;
        match self.form {
            Form::Reference => write!(f, "change it to {new_version}")?,
            Form::Object => {
                return write!(f, "this is a whole object, so convert it in a file of its own");
            }
            Form::Selector => {
                return write!(f, "it will match nothing, so select {new_kind} in {new_version}");
            }
        }
        if old_kind != new_kind {
            write!(f, ", and the kind to {new_kind}")?;
        }
        Ok(())
    }
}

/// Returns the references in `document` that are out of date once the objects that they name are
/// converted to the `apiVersion` `to`.
///
/// A reference is any mapping inside the object that has an `apiVersion` and a `kind`, or in a
/// kustomization a `version` and a `kind`. The object that it names may be in another file. Only
/// the first 100 are returned.
///
/// ```
/// use machine_api::manifest::{Reader, edit};
///
/// let text = "
/// kind: KubeadmControlPlane
/// spec:
///   machineTemplate:
///     infrastructureRef:
///       apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7
///       kind: OpenStackMachineTemplate
///       name: control-plane
/// ";
/// let document = Reader::new(text.as_bytes()).next().unwrap()?;
/// let stale = edit::stale_references(&document, "infrastructure.cluster.x-k8s.io/v1beta2");
/// assert_eq!(document.locate(stale[0].field()).line, 6);
/// # Ok::<(), machine_api::manifest::ReadError>(())
/// ```
pub fn stale_references(document: &Document, to: &str) -> Vec<StaleReference> {
    let mut stale = Vec::new();
    let has_selectors = document.is_kustomization();
    document.root.walk(None, &Cursor::ROOT, &mut |node, _, path| {
        if let Some(kind) = node.get_str("kind")
            && !std::ptr::eq(node, &document.root)
            && stale.len() < MAX_REFERENCES
            && let Some((version, form)) = named_version(node, has_selectors, to)
            && let Some((new_version, new_kind)) = converted_type(&version, kind, to)
        {
            let key = if form == Form::Selector { "version" } else { "apiVersion" };
            stale.push(StaleReference {
                field: path.field(key).to_path(),
                old_version: version,
                old_kind: kind.to_owned(),
                new_version,
                new_kind,
                form,
            });
        }
    });
    stale
}

/// Returns the `apiVersion` that a mapping names, and how it does so.
fn named_version(node: &Node, has_selectors: bool, to: &str) -> Option<(String, Form)> {
    if let Some(version) = node.get_str("apiVersion") {
        let form = if node.get("spec").is_some() { Form::Object } else { Form::Reference };
        return Some((version.to_owned(), form));
    }
    if !has_selectors {
        return None;
    }
    // A selector without a group matches any.
    let group = node.get_str("group").unwrap_or(to.split_once('/')?.0);
    Some((format!("{group}/{}", node.get_str("version")?), Form::Selector))
}

/// Returns the `apiVersion` and `kind` that every object of a type is converted to, if they differ.
fn converted_type(version: &str, kind: &str, to: &str) -> Option<(&'static str, &'static str)> {
    if version == to {
        return None;
    }
    // This covers a version that is too old to be read, too.
    if version.split_once('/')?.0 == to.split_once('/')?.0 {
        // An AWSMachine has no `Kind`, and its other versions are not converted.
        Kind::of(to, kind)?;
        return Object::TYPES.iter().copied().find(|&known| known == (to, kind));
    }
    let empty = Object::decode_as(version, kind, &json!({})).ok()??;
    if to == Machine::API_VERSION && matches!(empty, Object::Machine(_) | Object::MachineSet(_)) {
        return Some((Machine::API_VERSION, empty.kind()));
    }
    let converted = convert_to(empty, to).ok()?.object;
    Some((converted.api_version(), converted.kind()))
}
