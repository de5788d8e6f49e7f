//! Finds our kinds inside an OpenShift Template, an ACM policy or a kustomization.

use std::borrow::Cow;
use std::sync::Arc;

use machine_api_types::internal::Cursor;
use machine_api_types::{FieldPath, Object};

use crate::block::parse_block;
use crate::document::{Document, kinds_in_group};
use crate::error::ReadError;
use crate::node::{Data, Node};
use crate::outline::Outline;
use crate::parameters::{Parameters, is_one_parameter};
use crate::source::Source;
use crate::unfilled::{fields_with, has_action};

/// The most memory for the warnings of all objects inside one document.
const MAX_WARNING_BYTES: usize = 1 << 20;

/// Holds an object that stands inside another. [`Document::embedded`] returns these.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Embedded {
    /// Its place in the outer object, such as `objects[0]`.
    pub field: FieldPath,
    /// The object, or why it cannot be checked.
    pub content: EmbeddedContent,
    /// Whether it may leave out any field, as a policy's object or a patch may.
    pub is_partial: bool,
    /// Whether it is a kustomization's patch, whose name need not be that of any object.
    pub is_patch: bool,
    /// Its fields whose values are not known yet: a parameter with no default, or a `{{ }}`.
    pub unknown_fields: Vec<FieldPath>,
    /// Its fields that are one `${NAME}` and nothing else, whether that has a default or not.
    pub parameter_fields: Vec<FieldPath>,
}

/// Holds what was found at one place of an outer object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum EmbeddedContent {
    /// An object, with the defaults of a Template's parameters filled in. Its locations are those
    /// in the file.
    Document(Document),
    /// A string that names one of our kinds, and is a template or is not written as a `|` block.
    Text(Outline),
    /// An object that cannot be read.
    Error(ReadError),
}

impl Document {
    /// Returns the objects inside this one that may be of a kind that this library has a type for.
    ///
    /// It looks in an OpenShift `Template`, in an ACM `Policy` or `ConfigurationPolicy`, and in the
    /// inline patches of a `Kustomization`. Any other kind gives none.
    ///
    /// ```
    /// use machine_api::manifest::{EmbeddedContent, Reader};
    ///
    /// let text = "
    /// apiVersion: template.openshift.io/v1
    /// kind: Template
    /// parameters: [{name: POOL, value: infra}]
    /// objects:
    /// - apiVersion: machine.openshift.io/v1beta1
    ///   kind: MachineSet
    ///   metadata:
    ///     name: ${POOL}-a
    /// ";
    /// let template = Reader::new(text.as_bytes()).next().unwrap()?;
    /// let inner = template.embedded().next().unwrap();
    /// assert_eq!(inner.field.to_string(), "objects[0]");
    /// let EmbeddedContent::Document(set) = inner.content else { panic!() };
    /// assert_eq!(set.name(), Some("infra-a"));
    /// # Ok::<(), machine_api::manifest::ReadError>(())
    /// ```
    pub fn embedded(&self) -> impl Iterator<Item = Embedded> {
        let mut search = Search { source: &self.source, found: Vec::new() };
        if self.is_kustomization() {
            search.kustomization(&self.root);
        } else {
            search.wrapper(&self.root, &Cursor::ROOT, Within::default());
        }
        let mut parameters = Parameters::of(&self.root);
        let mut warning_budget = MAX_WARNING_BYTES;
        search.found.into_iter().map(move |found| {
            found.into_embedded(self.index(), &mut parameters, &mut warning_budget)
        })
    }

    /// Returns whether this is a kustomization, which need not state its kind.
    pub(crate) fn is_kustomization(&self) -> bool {
        match self.api_version() {
            Some(version) => version.starts_with("kustomize.config.k8s.io/"),
            None => matches!(self.kind(), None | Some("Kustomization" | "Component")),
        }
    }
}

/// Says what is around an object.
#[derive(Clone, Copy, Default)]
struct Within {
    template: bool,
    policy: bool,
    patch: bool,
}

/// Holds an object that was found, before it is copied.
struct Found<'a> {
    field: FieldPath,
    within: Within,
    content: FoundContent<'a>,
}

enum FoundContent<'a> {
    Object(Arc<Source>, Cow<'a, Node>),
    Other(EmbeddedContent),
}

impl Found<'_> {
    fn into_embedded(
        self,
        index: usize,
        parameters: &mut Parameters<'_>,
        warning_budget: &mut usize,
    ) -> Embedded {
        let Self { field, within, content } = self;
        let mut unknown_fields = Vec::new();
        let mut parameter_fields = Vec::new();
        let content = match content {
            FoundContent::Other(content) => content,
            FoundContent::Object(source, node) => {
                let mut node = node.into_owned();
                if within.template {
                    parameter_fields = fields_with(&node, is_one_parameter);
                    parameters.fill(&mut node);
                }
                unknown_fields = fields_with(&node, |text| {
                    (within.template && text.contains("${")) || (within.policy && has_action(text))
                });
                match Document::new(source, node, index, warning_budget) {
                    Ok(document) => EmbeddedContent::Document(document),
                    Err(error) => EmbeddedContent::Error(error),
                }
            }
        };
        let is_partial = within.policy || within.patch;
        let is_patch = within.patch;
        Embedded { field, content, is_partial, is_patch, unknown_fields, parameter_fields }
    }
}

/// Walks an outer object, and collects the objects in it.
struct Search<'a> {
    source: &'a Arc<Source>,
    found: Vec<Found<'a>>,
}

impl<'a> Search<'a> {
    /// Looks inside `node`, if it is of a kind that holds objects.
    fn wrapper(&mut self, node: &'a Node, at: &Cursor<'_>, within: Within) {
        let api_version = node.get_str("apiVersion").unwrap_or_default();
        let is_policy = api_version.starts_with("policy.open-cluster-management.io/");
        let at_spec = &at.field("spec");
        let in_policy = Within { policy: true, ..within };
        let kind = node.get_str("kind").unwrap_or_default();
        // No other kind of that group has `objects`, so a misspelt `kind` hides nothing.
        let is_template = api_version == "template.openshift.io/v1"
            || (api_version == "v1" && kind == "Template");
        match kind {
            _ if is_template => {
                self.objects(node, "objects", at, Within { template: true, ..within });
            }
            "List" => self.objects(node, "items", at, within),
            "Policy" if is_policy => {
                let Some(spec) = node.get("spec") else { return };
                self.definitions(spec, "policy-templates", at_spec, in_policy);
            }
            "ConfigurationPolicy" if is_policy => {
                let Some(spec) = node.get("spec") else { return };
                self.definitions(spec, "object-templates", at_spec, in_policy);
                if let Some(raw) = spec.get("object-templates-raw") {
                    self.block(raw, &at_spec.field("object-templates-raw"), in_policy);
                }
            }
            _ => {}
        }
    }

    fn objects(&mut self, parent: &'a Node, key: &str, at: &Cursor<'_>, within: Within) {
        for (index, item) in list(parent, key) {
            self.object(item, &at.field(key).index(index), within);
        }
    }

    /// Looks at the `objectDefinition` of each item in a policy's list.
    fn definitions(&mut self, spec: &'a Node, key: &str, at: &Cursor<'_>, within: Within) {
        for (index, item) in list(spec, key) {
            if let Some(object) = definition(item) {
                self.object(object, &at.field(key).index(index).field("objectDefinition"), within);
            }
        }
    }

    fn object(&mut self, node: &'a Node, at: &Cursor<'_>, within: Within) {
        if may_be_known_kind(node) {
            let content = FoundContent::Object(self.source.clone(), Cow::Borrowed(node));
            self.push(content, at, within);
        } else {
            self.wrapper(node, at, within);
        }
    }

    fn kustomization(&mut self, root: &'a Node) {
        let within = Within { patch: true, ..Within::default() };
        for (index, item) in list(root, "patches") {
            if let Some(patch) = item.get("patch") {
                let at = Cursor::ROOT.field("patches");
                self.block(patch, &at.index(index).field("patch"), within);
            }
        }
        for (index, patch) in list(root, "patchesStrategicMerge") {
            self.block(patch, &Cursor::ROOT.field("patchesStrategicMerge").index(index), within);
        }
    }

    /// Looks in a string that holds YAML: a patch, or a list of a policy's object templates.
    fn block(&mut self, node: &Node, at: &Cursor<'_>, within: Within) {
        let Data::String(text) = &node.data else { return };
        let outline = Outline::of(text);
        if outline.kind.is_none() || (within.patch && !outline.is_manifest) {
            return;
        }
        let unread = || FoundContent::Other(EmbeddedContent::Text(outline));
        let Some(block) = parse_block(self.source, node.span, text) else {
            return self.push(unread(), at, within);
        };
        // With an `if` on a line of its own, what parses is not what is rendered.
        if text.lines().any(|line| line.trim_start().starts_with("{{")) {
            return self.push(unread(), at, within);
        }
        let object = |node| FoundContent::Object(block.source.clone(), Cow::Owned(node));
        for root in block.roots {
            match root {
                Ok(root) if within.patch => self.push(object(root), at, within),
                Ok(root) => {
                    for (index, item) in root.items().iter().enumerate() {
                        if let Some(node) = definition(item).filter(|it| may_be_known_kind(it)) {
                            let at = at.index(index);
                            self.push(object(node.clone()), &at.field("objectDefinition"), within);
                        }
                    }
                }
                Err(_) if outline.needs_rendering => self.push(unread(), at, within),
                Err(error) => {
                    self.push(FoundContent::Other(EmbeddedContent::Error(error)), at, within);
                }
            }
        }
    }

    fn push(&mut self, content: FoundContent<'a>, at: &Cursor<'_>, within: Within) {
        self.found.push(Found { field: at.to_path(), within, content });
    }
}

/// Returns the items of the list under `key`, with their indexes.
fn list<'a>(parent: &'a Node, key: &str) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
    parent.get(key).map(Node::items).unwrap_or_default().iter().enumerate()
}

/// Returns the object of an item in a policy, unless it describes what must not exist.
fn definition(item: &Node) -> Option<&Node> {
    let compliance = item.get_str("complianceType").unwrap_or_default();
    if compliance.eq_ignore_ascii_case("mustnothave") {
        return None;
    }
    item.get("objectDefinition")
}

/// Returns whether the kind or the API group is known. Either may have a typo.
fn may_be_known_kind(node: &Node) -> bool {
    let kind = node.get_str("kind").unwrap_or_default();
    let api_version = node.get_str("apiVersion").unwrap_or_default();
    Object::TYPES.iter().any(|(_, known)| *known == kind)
        || kinds_in_group(api_version).next().is_some()
}
