//! Tells from a document's text, without parsing it, whether it sets out to be one of our kinds.
//!
//! This works on what no parser accepts: a Helm template, or a manifest with a syntax error.

use machine_api_support::text::suggest;
use machine_api_types::install::InstallConfig;
use machine_api_types::{Kind, Object};

use crate::document::{INSTALL_CONFIG_KEYS, kind_in_any_case, kinds_in_group, may_mean_group_of};
use crate::unparsed::Unparsed;

/// How many different values of one key are kept. It bounds the work of pairing them.
const MAX_VALUES: usize = 64;
/// No `kind` or `apiVersion` is longer.
const MAX_VALUE_BYTES: usize = 100;

/// The kinds, besides lists, whose objects [`Document::embedded`](crate::Document::embedded) finds.
const WRAPPER_KINDS: [&str; 3] = ["Template", "Policy", "ConfigurationPolicy"];

/// Names the kind of tool that must render a text before it is a manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TemplateLanguage {
    /// `${NAME}`, in a place where it is not valid YAML, as clusterctl and envsubst fill in.
    Variables,
    /// Jinja, as Ansible renders it. A `{{ name }}` that shows no language counts as this.
    Jinja,
    /// Go's templates, as Helm and ACM render them.
    Go,
    /// ytt's `#@` annotations.
    Ytt,
}

/// Describes what a document's text sets out to be, whether it can be parsed or not.
///
/// ```
/// use machine_api::manifest::{Outline, TemplateLanguage};
///
/// let outline = Outline::of(
///     "
///     apiVersion: machine.openshift.io/v1beta1
///     kind: MachineSet
///     metadata:
///       name: {{ .Values.name }}
///     ",
/// );
/// assert_eq!(outline.kind, Some("MachineSet"));
/// assert_eq!(outline.template, Some(TemplateLanguage::Go));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The first kind in the text that this library has a type for, or that a misspelling means.
    pub kind: Option<&'static str>,
    /// The `apiVersion` of that kind, if the text has it exactly as this library does.
    pub api_version: Option<&'static str>,
    /// Whether the text is meant as a manifest of that kind, or as a list, Template or policy that
    /// holds one. It is false for an Ansible task that has such an object among its arguments.
    pub is_manifest: bool,
    /// The template language that the text has outside its comments, if any.
    pub template: Option<TemplateLanguage>,
    /// Whether the template may be why the text cannot be parsed. It cannot be if each `{{ }}` is
    /// within a quoted string.
    pub needs_rendering: bool,
}

impl Outline {
    /// Returns the outline of a document's text.
    pub fn of(text: &str) -> Self {
        let keys = Keys::scan(text);
        let outer_kind = keys.outer_kind();
        let kind = outer_kind.or_else(|| keys.inner_kind());
        Self {
            kind,
            api_version: kind.and_then(|kind| keys.api_version_of(kind)),
            is_manifest: outer_kind.is_some() || (kind.is_some() && keys.is_wrapper()),
            template: keys.template,
            needs_rendering: keys.needs_rendering,
        }
    }
}

impl Unparsed {
    /// Returns the document's text, with `\n` line ends, and the number of its first line.
    ///
    /// It is `None` if the input could not be read as text. The text may hold secrets.
    pub fn text_and_line(&self) -> Option<(&str, usize)> {
        let source = self.0.as_ref().ok()?;
        Some((&source.text, source.stream_line(0)))
    }
}

/// Holds what a text says under the few keys that tell its type.
#[derive(Default)]
struct Keys<'a> {
    kinds: Vec<&'a str>,
    api_versions: Vec<&'a str>,
    /// The keys of the lines that are indented least, with their values.
    outer: Vec<(&'a str, &'a str)>,
    /// Whether the text is one mapping in braces, as JSON is. Its indentation then means nothing.
    is_in_braces: bool,
    template: Option<TemplateLanguage>,
    needs_rendering: bool,
}

impl<'a> Keys<'a> {
    fn scan(text: &'a str) -> Self {
        let mut keys = Self::default();
        let mut outer_indent = usize::MAX;
        for line in text.lines() {
            let content = line.trim_start();
            if content.starts_with("#@ ") || content.contains(" #@ ") {
                keys.template = Some(TemplateLanguage::Ytt);
                keys.needs_rendering = true;
            }
            let content = content.strip_prefix("---").unwrap_or(content).trim_start();
            if content.is_empty() || content.starts_with(['#', '%']) {
                continue;
            }
            if let Some(language) = template_language(content) {
                keys.template = keys.template.max(Some(language));
                keys.needs_rendering |= !is_one_quoted_value(content);
            }
            if ["{{", "{%", "{#", "${"].iter().any(|start| content.starts_with(start)) {
                continue;
            }
            if outer_indent == usize::MAX {
                keys.is_in_braces = content.starts_with('{');
            }
            keys.add_types(content);

            let indent = line.len() - content.len();
            if indent < outer_indent {
                outer_indent = indent;
                keys.outer.clear();
            }
            if indent == outer_indent
                && keys.outer.len() < MAX_VALUES
                && let Some((key, value)) = content.split_once(':')
            {
                keys.outer.push((key.trim_matches(['"', '\'', ' ']), whole_value(value)));
            }
        }
        keys
    }

    /// Records each `kind` and `apiVersion` on a line.
    fn add_types(&mut self, line: &'a str) {
        for (key, values) in [("kind", &mut self.kinds), ("apiVersion", &mut self.api_versions)] {
            // This is much faster than the search below, and nearly all lines fail it.
            if !line.contains(key) {
                continue;
            }
            for (offset, _) in line.match_indices(key) {
                let after_key = line[offset + key.len()..].trim_start_matches(['"', '\'', ' ']);
                let Some(value) = after_key.strip_prefix(':').map(first_word) else { continue };
                let is_known = Object::TYPES.iter().any(|it| it.0 == value || it.1 == value);
                if (is_known || values.len() < MAX_VALUES) && !values.contains(&value) {
                    values.push(value);
                }
            }
        }
    }

    fn outer(&self, key: &str) -> Option<&'a str> {
        self.outer.iter().find(|(found, _)| *found == key).map(|(_, value)| *value)
    }

    /// Returns the known kind that the document itself is meant as.
    fn outer_kind(&self) -> Option<&'static str> {
        let (api_version, kind) = if self.is_in_braces {
            (self.api_versions.first().copied(), self.kinds.first().copied())
        } else {
            (self.outer("apiVersion"), self.outer("kind"))
        };
        let has_body = self.is_in_braces || self.outer("metadata").or(self.outer("spec")).is_some();
        if api_version.is_none() && !has_body {
            return None;
        }
        let api_version = api_version.unwrap_or_default();
        let Some(kind) = kind.filter(|kind| !kind.is_empty()) else {
            if self.is_install_config() {
                return Some(InstallConfig::KIND);
            }
            // Other groups have many kinds that are not ours.
            let is_machine_group = api_version.starts_with("machine.openshift.io/");
            return if is_machine_group { kinds_in_group(api_version).next() } else { None };
        };
        let of_similar_length =
            kinds_in_group(api_version).filter(|known| known.len().abs_diff(kind.len()) <= 2);
        known_kind(api_version, kind)
            .or_else(|| kind_in_any_case(api_version, kind))
            .or_else(|| suggest(kind, of_similar_length))
    }

    /// Returns whether a text with no `kind` has the keys of an install-config.
    fn is_install_config(&self) -> bool {
        let keys = INSTALL_CONFIG_KEYS.iter().filter(|key| self.outer(key).is_some()).count();
        match self.outer("apiVersion") {
            Some(version) => !version.contains('/') && keys > 0,
            None => self.outer("metadata").is_some() && keys > 1,
        }
    }

    /// Returns the known `apiVersion` of `kind` that the text has, or the first if it has several.
    fn api_version_of(&self, kind: &str) -> Option<&'static str> {
        let (api_version, _) = Object::TYPES
            .iter()
            .find(|(version, known)| *known == kind && self.api_versions.contains(version))?;
        Some(api_version)
    }

    /// Returns the first known kind anywhere in the text, if its API group is there too. One that
    /// has no CRD of ours counts only if there is no other.
    fn inner_kind(&self) -> Option<&'static str> {
        let mut without_crd = None;
        for kind in &self.kinds {
            for api_version in self.api_versions.iter().filter(|version| !version.is_empty()) {
                let Some(known) = known_kind(api_version, kind) else { continue };
                if !is_served_by_others(api_version, known) {
                    return Some(known);
                }
                without_crd = without_crd.or(Some(known));
            }
        }
        without_crd
    }

    fn is_wrapper(&self) -> bool {
        let is_wrapper = |kind: &str| kind.ends_with("List") || WRAPPER_KINDS.contains(&kind);
        if self.is_in_braces {
            return self.kinds.iter().any(|kind| is_wrapper(kind));
        }
        let has_items = self.outer("items").is_some();
        match self.outer("kind") {
            Some(kind) => is_wrapper(kind) || ("List".starts_with(kind) && has_items),
            // kubectl writes `kind` after `items`, so a list that was cut short has none. Nor has
            // a manifest if that line is indented by mistake.
            None => has_items || self.outer("apiVersion").is_some(),
        }
    }
}

/// Returns `kind` if it is known, and `api_version` is empty or resembles its API group.
fn known_kind(api_version: &str, kind: &str) -> Option<&'static str> {
    let mut of_kind = Object::TYPES.iter().filter(|(_, known)| *known == kind);
    let (_, known) = of_kind.find(|(version, _)| {
        *version == api_version
            || (may_mean_group_of(api_version, version) && !is_served_by_others(version, kind))
    })?;
    Some(known)
}

/// Returns whether a type is a known one whose CRD is not ours, and so has versions that we lack.
fn is_served_by_others(api_version: &str, kind: &str) -> bool {
    kind != InstallConfig::KIND
        && Object::TYPES.contains(&(api_version, kind))
        && Kind::of(api_version, kind).is_none()
}

/// Returns a value without its quotes and its comment, and with any stray character in it.
fn whole_value(value: &str) -> &str {
    let value = &value[..value.floor_char_boundary(MAX_VALUE_BYTES)];
    if value.contains(['{', '$']) {
        return first_word(value);
    }
    let value = value.split_once('#').map_or(value, |(before, _)| before);
    value.trim().trim_matches(['"', '\''])
}

/// Returns the `kind` or `apiVersion` that a value begins with. It is empty for a `{{ }}`.
fn first_word(value: &str) -> &str {
    let value = value.trim_start().trim_start_matches(['"', '\'']);
    let value = &value[..value.floor_char_boundary(MAX_VALUE_BYTES)];
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "./-".contains(c);
    value.split(|c| !is_in_word(c)).next().unwrap_or_default()
}

/// Returns whether a line is a plain key or a `-`, and a string that is valid whatever it holds.
fn is_one_quoted_value(line: &str) -> bool {
    let Some(start) = line.find(['"', '\'']) else { return false };
    let (before, value) = line.trim_end().split_at(start);
    let (quote, rest) = value.split_at(1);
    let Some(inside) = rest.strip_suffix(quote) else { return false };
    (before == "- " || before.ends_with(": "))
        && !before.contains('{')
        && !inside.contains(quote)
        && !inside.contains('\\')
}

/// Returns the template language that a line shows before its comment.
fn template_language(line: &str) -> Option<TemplateLanguage> {
    if !line.contains('{') {
        return None;
    }
    let line = line.split_once(" #").map_or(line, |(before, _)| before);
    // `${{NAME}}` is a parameter of an OpenShift Template, and is valid YAML.
    let action = line.match_indices("{{").find(|(offset, _)| !line[..*offset].ends_with('$'));
    if let Some((offset, _)) = action {
        let action = line[offset + 2..].trim_start_matches(['-', ' ']);
        let go_words = [".", "$", "/*", "(", "end", "hub", "if ", "include ", "range ", "with "];
        let is_go = go_words.iter().any(|word| action.starts_with(word)) || action.contains(" .");
        return Some(if is_go { TemplateLanguage::Go } else { TemplateLanguage::Jinja });
    }
    if line.contains("{%") || line.starts_with("{#") {
        return Some(TemplateLanguage::Jinja);
    }
    // Anywhere else, a variable is valid YAML and cannot be why a text fails to parse.
    let (before, _) = line.split_once("${")?;
    if before.is_empty() || before.contains(['[', '{']) {
        return Some(TemplateLanguage::Variables);
    }
    None
}
