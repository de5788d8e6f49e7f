//! Checks names, labels and annotations as an API server does.

use std::collections::BTreeMap;

use machine_api_support::names::MAX_ALL_ANNOTATIONS_BYTES;
use machine_api_support::names::{is_dns_label, is_dns_subdomain, is_label_key, is_label_value};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::ObjectMeta;

use crate::codes::{LENGTH, REQUIRED, Rule, error, warning};
use crate::paths::{METADATA, NAME};
use crate::{Reason, Report};

pub(crate) type Labels = BTreeMap<String, String>;

/// The name of an object of which a cluster has only one.
pub(crate) const SINGLETON_NAME: &str = "cluster";

pub(crate) const LABEL_SYNTAX: Rule = error(Reason::Invalid, "label-syntax");
pub(crate) const NAME_SYNTAX: Rule = error(Reason::Invalid, "name-syntax");
const NAME_SYNTAX_WARNING: Rule = warning(Reason::Invalid, "name-syntax");

/// The form of a label's value, and of the part of its key after the prefix.
pub(crate) const LABEL_FORM: &str =
    "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end";

/// Checks the metadata of an object that a provider can be given directly.
///
/// Such an object need not pass through an API server, so a bad name is only a warning.
pub(crate) fn check(metadata: &ObjectMeta, report: &mut Report) {
    check_name(metadata, NAME_SYNTAX_WARNING, report);
    check_all_but_name(metadata, report);
}

/// Checks the metadata of a MachineSet or a template, which is of use only on an API server.
///
/// A bad name is an error, unless it is a placeholder.
pub(crate) fn check_for_api_server(metadata: &ObjectMeta, report: &mut Report) {
    let is_placeholder = metadata.name.as_deref().is_some_and(is_placeholder_name);
    let rule = if is_placeholder { NAME_SYNTAX_WARNING } else { NAME_SYNTAX };
    check_name(metadata, rule, report);
    check_all_but_name(metadata, report);
}

/// Checks the metadata of an object of which a cluster has only one.
///
/// A wrong name is only a warning, since upstream's own examples leave the name out.
pub(crate) fn check_singleton(metadata: &ObjectMeta, report: &mut Report) {
    if metadata.name.as_deref() != Some(SINGLETON_NAME) {
        let message = format!("should be `{SINGLETON_NAME}`, the only one that operators read");
        report.push(warning(Reason::Invalid, "singleton-name").at(&NAME, message));
    }
    check_all_but_name(metadata, report);
}

/// Returns whether a name is yet to be filled in, as in `${NAME}`, `<name>`, `{{ name }}` or
/// `INFRA_ID-a`.
pub(crate) fn is_placeholder_name(name: &str) -> bool {
    let is_variable = |word: &str| {
        word.len() > 3 && word.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_')
    };
    name.contains(['$', '<', '{', '%']) || name.split(['-', '.']).any(is_variable)
}

fn check_name(metadata: &ObjectMeta, syntax_rule: Rule, report: &mut Report) {
    if let Some(name) = non_empty(&metadata.name) {
        if !is_dns_subdomain(name) {
            let message = "will be refused by an API server; use up to 253 lower-case letters, \
                           digits, `-` and `.`, with a letter or digit at each end";
            report.push(syntax_rule.at(&NAME, message));
        }
    } else if non_empty(&metadata.generate_name).is_none() {
        report.push(REQUIRED.at(&NAME, "is required; set it, or generateName"));
    }
}

/// Checks an object's namespace, labels and annotations.
pub(crate) fn check_all_but_name(metadata: &ObjectMeta, report: &mut Report) {
    if let Some(namespace) = non_empty(&metadata.namespace)
        && !is_dns_label(namespace)
    {
        let message = "must be up to 63 lower-case letters, digits and `-`, with a letter or digit \
                       at each end";
        let rule = error(Reason::Invalid, "namespace-syntax");
        report.push(rule.at(&METADATA.field("namespace"), message));
    }
    check_labels(&metadata.labels, LABEL_SYNTAX, &METADATA.field("labels"), report);
    check_annotations(&metadata.annotations, &METADATA.field("annotations"), report);
}

/// Reports `rule` for each label whose key or value is malformed.
pub(crate) fn check_labels(
    labels: &Option<Labels>,
    rule: Rule,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (key, value) in labels.iter().flatten() {
        if !is_label_key(key) {
            report.push(rule.at_key(&at.key(key), bad_key_message(key)));
        } else if !is_label_value(value) {
            report.push(rule.at(&at.key(key), bad_value_message(value)));
        }
    }
}

/// Checks the keys of annotations, and their total size.
pub(crate) fn check_annotations(
    annotations: &Option<Labels>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut bytes = 0;
    for (key, value) in annotations.iter().flatten() {
        bytes += key.len() + value.len();
        if !is_label_key(&key.to_ascii_lowercase()) {
            report.push(LABEL_SYNTAX.at_key(&at.key(key), bad_key_message(key)));
        }
    }
    if bytes > MAX_ALL_ANNOTATIONS_BYTES {
        let message =
            format!("must have at most {MAX_ALL_ANNOTATIONS_BYTES} bytes in all, not {bytes}");
        report.push(LENGTH.at(at, message));
    }
}

/// Returns the message for a malformed key of a label, an annotation or a taint.
pub(crate) fn bad_key_message(key: &str) -> String {
    format!("{} is not a valid key; after any `example.com/` prefix, use {LABEL_FORM}", quote(key))
}

/// Returns the message for a malformed value of a label or a taint.
pub(crate) fn bad_value_message(value: &str) -> String {
    format!("{} is not a valid label value; use {LABEL_FORM}", quote(value))
}
