//! Warns of the machines that `plan` and `convert` come across and cannot work on.

use machine_api::manifest::{Document, EmbeddedContent, Outline};
use machine_api::types::install::InstallConfig;
use machine_api::types::{FieldPath, Kind};

use crate::console::Console;
use crate::files::Input;
use crate::found::texts_of;
use crate::upstream_kind::UpstreamKind;

/// Returns whether objects of this kind stand for something in a cloud.
fn is_cloud_kind(kind: &str) -> bool {
    let kinds = [
        Kind::MACHINE,
        Kind::MACHINE_SET,
        Kind::OPENSTACK_MACHINE,
        Kind::OPENSTACK_MACHINE_TEMPLATE,
        Kind::OPENSTACK_SERVER_GROUP,
    ];
    kind == InstallConfig::KIND || kinds.iter().any(|known| known.name() == kind)
}

/// Returns whether the document is meant as such a kind. Cluster API's own MachineSet is not.
pub(crate) fn is_cloud_object(document: &Document) -> bool {
    document.kind().is_some_and(is_cloud_kind)
        && !UpstreamKind::is_document(document)
        && !matches!(document.object(), Ok(None))
}

/// Returns the kind of a text, unless that is Cluster API's own Machine or MachineSet.
fn own_kind(outline: Outline) -> Option<&'static str> {
    if UpstreamKind::is_outline(&outline) { None } else { outline.kind }
}

/// Warns once if a file that is left out holds such a kind. `why` follows "the MachineSet here".
pub(crate) fn warn_of_file(input: Input, why: &str, console: &mut Console) {
    let name = input.name.clone();
    let mut kinds = texts_of(input).filter_map(|text| own_kind(text.outline?));
    if let Some(kind) = kinds.find(|kind| is_cloud_kind(kind)) {
        console.warning(format!("{name}: the {kind} here {why}"));
    }
}

/// Describes an object inside a Template, a policy or a kustomization.
pub(crate) struct Inner {
    pub(crate) field: FieldPath,
    pub(crate) kind: String,
    /// It is not known for an object that cannot be read.
    pub(crate) api_version: Option<String>,
}

impl Inner {
    /// Returns those objects inside `outer` that stand for something in a cloud.
    pub(crate) fn all_in(outer: &Document) -> impl Iterator<Item = Self> {
        outer.embedded().filter_map(|embedded| {
            let (kind, api_version) = match &embedded.content {
                EmbeddedContent::Document(document) if is_cloud_object(document) => {
                    (document.kind()?, document.api_version())
                }
                EmbeddedContent::Text(outline) => (own_kind(*outline)?, None),
                EmbeddedContent::Error(error) => (error.object_kind()?, None),
                _ => return None,
            };
            if !is_cloud_kind(kind) {
                return None;
            }
            let api_version = api_version.map(str::to_owned);
            Some(Self { field: embedded.field, kind: kind.to_owned(), api_version })
        })
    }

    /// Warns of this object. `why` follows "the MachineSet here".
    pub(crate) fn warn(&self, outer: &Document, why: &str, console: &mut Console) {
        let at = outer.locate_without_excerpt(&self.field);
        console.warning(format!("{at}: the {} here {why}", self.kind));
    }
}
