//! Names Cluster API's Machine, MachineSet and AWS kinds, which have a schema and no `Kind`.

use machine_api::manifest::{Document, Outline};
use machine_api::types::Kind;
use machine_api::types::cluster::v1beta2::{Machine, MachineSet};
use machine_api::types::infrastructure::v1beta2::{AwsMachine, AwsMachineTemplate};
use machine_api::types::k8s_openapi::Resource;

/// Describes a kind that is served under Cluster API's own CRD. No provider of ours takes one.
#[derive(Clone, Copy)]
pub(crate) struct UpstreamKind {
    pub(crate) api_version: &'static str,
    pub(crate) name: &'static str,
    group: &'static str,
    plural: &'static str,
    short_name: &'static str,
}

impl UpstreamKind {
    const ALL: [Self; 4] = [
        Self::new::<Machine>("ma"),
        Self::new::<MachineSet>("ms"),
        Self::new::<AwsMachine>("awsm"),
        Self::new::<AwsMachineTemplate>("awsmt"),
    ];

    const fn new<R: Resource>(short_name: &'static str) -> Self {
        Self {
            api_version: R::API_VERSION,
            name: R::KIND,
            group: R::GROUP,
            plural: R::URL_PATH_SEGMENT,
            short_name,
        }
    }

    /// Returns the kind that kubectl would take `name` for, with or without its group.
    ///
    /// A name that also fits one of our own kinds means that one, so `machines` is OpenShift's.
    pub(crate) fn named(name: &str) -> Option<Self> {
        if Kind::named(name).is_some() {
            return None;
        }
        Self::ALL.into_iter().find(|kind| {
            let (resource, group) = name.split_once('.').unwrap_or((name, kind.group));
            let names = [kind.name, kind.plural, kind.short_name];
            group == kind.group && names.iter().any(|known| known.eq_ignore_ascii_case(resource))
        })
    }

    /// Returns whether these are the `apiVersion` and `kind` of such a kind, in any case.
    pub(crate) fn is(api_version: Option<&str>, kind: Option<&str>) -> bool {
        let (Some(api_version), Some(kind)) = (api_version, kind) else { return false };
        Self::ALL
            .iter()
            .any(|it| it.api_version == api_version && it.name.eq_ignore_ascii_case(kind))
    }

    /// Returns whether a document is meant as such a kind.
    pub(crate) fn is_document(document: &Document) -> bool {
        Self::is(document.api_version(), document.kind())
    }

    /// Returns whether a text is meant as such a kind, and as none of our own.
    pub(crate) fn is_outline(outline: &Outline) -> bool {
        Self::is(outline.api_version, outline.kind)
    }
}
