//! Looks up the codes that mapictl prints: those of validation, of reading and of converting.

use machine_api::validation::{explain_code, finding_codes};
use machine_api_support::text::suggest;
use serde::Serialize;

/// Holds a code, and what it means.
#[derive(Serialize)]
pub(super) struct Code {
    pub(super) code: &'static str,
    pub(super) description: &'static str,
}

impl Code {
    /// Returns the first sentence of the description.
    pub(super) fn summary(&self) -> &'static str {
        self.description.split_inclusive(". ").next().unwrap_or_default().trim_end()
    }
}

/// Returns every code, in alphabetical order.
pub(super) fn all() -> Vec<Code> {
    let mut codes = Vec::new();
    for code in finding_codes() {
        codes.extend(explain_code(code).map(|description| Code { code, description }));
    }
    codes.extend(OTHER_CODES.iter().map(|(code, description)| Code { code, description }));
    codes.sort_by_key(|entry| entry.code);
    codes
}

/// Parses a code on the command line, so that a misspelt one is not silently without effect.
pub(crate) fn parse_code(text: &str) -> Result<String, String> {
    let codes = all();
    if codes.iter().any(|entry| entry.code == text) {
        return Ok(text.to_owned());
    }
    match suggest(text, codes.iter().map(|entry| entry.code)) {
        Some(similar) => Err(format!("no such code; did you mean {similar}?")),
        None => Err("no such code; `mapictl explain` lists them".to_owned()),
    }
}

/// The codes that do not come from validation.
const OTHER_CODES: &[(&str, &str)] = &[
    (
        "changed",
        "A field has a different effect in the version that it was converted to. Check that the \
         result still does what you mean.",
    ),
    (
        "damaged-annotation",
        "The annotation of an earlier conversion cannot be read, and is discarded. The fields \
         that it kept are not restored.",
    ),
    (
        "dropped",
        "A field has no effect in the version that it was converted to. An annotation keeps it, \
         so converting back restores it.",
    ),
    (
        "duplicate-key",
        "A mapping has the same key twice, and kubectl would silently take the last. Remove one \
         of the two.",
    ),
    ("encoding", "The file is neither UTF-8 nor UTF-16. Save it as UTF-8."),
    ("io", "Reading the input failed. The message has the system's reason."),
    (
        "invalid-result",
        "The object is valid, but what it becomes in Cluster API or in Machine API breaks the rule \
         that the message gives. Change the source, or the result, before you apply it.",
    ),
    (
        "limit",
        "A document is too large or too deep to read, or an object has more findings than are \
         shown. Split the document, or mend the findings that are shown and run again.",
    ),
    (
        "not-kept",
        "The annotation has no room for a value, so converting back will not restore it. Keep the \
         original file.",
    ),
    (
        "stale",
        "A value that an earlier conversion kept is discarded, because its place in the object \
         was edited since. Set it again if you need it.",
    ),
    (
        "stale-reference",
        "A reference still names the version that its object was converted from. Change its \
         `apiVersion` together with the object.",
    ),
    (
        "syntax",
        "The text is not YAML or JSON, or is YAML that JSON cannot hold. If the file is a \
         template, render it first.",
    ),
    (
        "unchecked",
        "Something was left out of the check, such as a template or a provider spec of an unknown \
         kind. It fails no run, and the message says how to have it checked.",
    ),
    (
        "wrong-object",
        "The document is not the Kubernetes object that it should be. It is not a mapping, its \
         `apiVersion` or `kind` is missing or misspelt, or it is a `List` that was cut off.",
    ),
];
