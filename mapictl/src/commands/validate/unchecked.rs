//! Words what was not checked in a document, and how to have it checked.

use machine_api::manifest::{Location, Outline, TemplateLanguage};
use machine_api::types::FieldPath;
use machine_api_support::text::shortened;
use serde::Serialize;

/// How many fields a message names.
const MAX_NAMED_FIELDS: usize = 5;
/// How many fields the JSON output lists for one note.
const MAX_FIELDS: usize = 100;

/// Says why something was not checked.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Why {
    /// The text, or some of its values, must be rendered first.
    Template,
    /// A Template's parameter has no default that can be checked.
    Parameter,
    /// The object is a patch or is in a policy, so it may leave fields out.
    Partial,
    /// The provider spec is of no known kind.
    ProviderSpec,
    /// The library has no type for the fields.
    Untyped,
    /// The text cannot be read as an object, although it concerns one of our kinds.
    Unreadable,
    /// The text cannot be read as an object, and is none of our business.
    NotAManifest,
}

/// Holds one entry of a document's `unchecked` in the JSON output.
#[derive(Serialize)]
pub(super) struct Note {
    pub(super) reason: Why,
    pub(super) line: usize,
    pub(super) column: usize,
    /// The fields that were not checked. There are none if it is about the whole document.
    fields: Vec<FieldPath>,
    pub(super) message: String,
}

impl Note {
    pub(super) fn new(reason: Why, at: &Location, message: impl Into<String>) -> Self {
        Self { reason, line: at.line, column: at.column, fields: vec![], message: message.into() }
    }

    /// Returns a note on some fields of the object at `object`. An empty path is all of it.
    pub(super) fn on_fields(
        reason: Why,
        at: &Location,
        object: &FieldPath,
        fields: &[FieldPath],
        why: &str,
    ) -> Self {
        let named = fields.iter().take(MAX_NAMED_FIELDS);
        let names: Vec<_> = named.map(|field| shortened(&field.to_string())).collect();
        let mut names = names.join(", ");
        if fields.len() > MAX_NAMED_FIELDS {
            names += &format!(" and {} more", fields.len() - MAX_NAMED_FIELDS);
        }
        let message = if names.is_empty() { why.to_owned() } else { format!("{names}: {why}") };

        let mut note = Self::new(reason, at, message);
        for field in fields.iter().take(MAX_FIELDS) {
            let whole: FieldPath = object.steps().iter().chain(field.steps()).cloned().collect();
            if !whole.steps().is_empty() {
                note.fields.push(whole);
            }
        }
        note
    }

    /// Returns the note on a text that must be rendered before any of it can be checked.
    pub(super) fn template(at: &Location, outline: Outline) -> Self {
        let kind = outline.kind.unwrap_or("manifest");
        let advice = how_to_render(outline.template);
        Self::new(Why::Template, at, format!("the {kind} here is in a template; {advice}"))
    }
}

pub(super) fn how_to_render(language: Option<TemplateLanguage>) -> &'static str {
    match language {
        Some(TemplateLanguage::Go) => "render it, as in `helm template CHART | mapictl validate -`",
        Some(TemplateLanguage::Jinja) => {
            "render it, as in `jinja2 FILE VARIABLES | mapictl validate -`, or with Ansible's \
             `template` module"
        }
        Some(TemplateLanguage::Ytt) => "render it, as in `ytt -f FOLDER | mapictl validate -`",
        _ => "fill it in, as in `envsubst < FILE | mapictl validate -`, or with clusterctl",
    }
}
