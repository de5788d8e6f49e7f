//! What the API server demands of names, labels and annotations.

use std::collections::BTreeMap;

use machine_api_support::names::MAX_ALL_ANNOTATIONS_BYTES;
use machine_api_support::names::{is_dns_label, is_dns_subdomain, is_label_key, is_label_value};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::ObjectMeta;

use crate::finding::{LENGTH, REQUIRED, Rule, error, warning};
use crate::syntax::LABEL_FORM;
use crate::{Reason, Report};

pub(crate) type Labels = BTreeMap<String, String>;

pub(crate) const SINGLETON: &str = "cluster";

pub(crate) const LABEL_SYNTAX: Rule = error(Reason::Invalid, "label-syntax");

/// A bad name is only a warning, since a provider can be given the object directly.
pub(crate) fn check(metadata: &ObjectMeta, report: &mut Report) {
    check_with(metadata, warning(Reason::Invalid, "name-syntax"), report);
}

/// For a set or a template, which is of use only on an API server.
pub(crate) fn check_for_api_server(metadata: &ObjectMeta, report: &mut Report) {
    if metadata.name.as_deref().is_some_and(is_stand_in) {
        check(metadata, report);
    } else {
        check_with(metadata, error(Reason::Invalid, "name-syntax"), report);
    }
}

/// Whether a name is yet to be filled in, as in `${NAME}`, `<name>`, `{{ name }}` or `INFRA_ID-a`.
fn is_stand_in(name: &str) -> bool {
    let is_variable = |word: &str| {
        word.len() > 3 && word.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_')
    };
    name.contains(['$', '<', '{', '%']) || name.split(['-', '.']).any(is_variable)
}

fn check_with(metadata: &ObjectMeta, name_syntax: Rule, report: &mut Report) {
    let at = &Cursor::ROOT.field("metadata");
    match non_empty(&metadata.name) {
        None if non_empty(&metadata.generate_name).is_none() => {
            report.push(REQUIRED.at(&at.field("name"), "is required; set it, or generateName"));
        }
        Some(name) if !is_dns_subdomain(name) => {
            report.push(name_syntax.at(
                &at.field("name"),
                "will be refused by an API server; use up to 253 lower-case letters, digits, `-` \
                 and `.`, with a letter or digit at each end",
            ));
        }
        _ => {}
    }
    check_all_but_name(metadata, report);
}

/// For a kind of which a cluster has one. Upstream's own examples leave its name out.
pub(crate) fn check_singleton(metadata: &ObjectMeta, report: &mut Report) {
    if metadata.name.as_deref() != Some(SINGLETON) {
        let at = Cursor::ROOT.field("metadata");
        report.push(warning(Reason::Invalid, "singleton-name").at(
            &at.field("name"),
            format!("should be `{SINGLETON}`, the only one that operators read"),
        ));
    }
    check_all_but_name(metadata, report);
}

pub(crate) fn check_all_but_name(metadata: &ObjectMeta, report: &mut Report) {
    let at = &Cursor::ROOT.field("metadata");
    if non_empty(&metadata.namespace).is_some_and(|namespace| !is_dns_label(namespace)) {
        report.push(error(Reason::Invalid, "namespace-syntax").at(
            &at.field("namespace"),
            "must be up to 63 lower-case letters, digits and `-`, with a letter or digit at each end",
        ));
    }
    check_labels(&metadata.labels, LABEL_SYNTAX, &at.field("labels"), report);
    check_annotations(&metadata.annotations, &at.field("annotations"), report);
}

pub(crate) fn check_labels(
    labels: &Option<Labels>,
    rule: Rule,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (key, value) in labels.iter().flatten() {
        if !is_label_key(key) {
            report.push(rule.at_key(&at.key(key), bad_key(key)));
        } else if !is_label_value(value) {
            report.push(rule.at(&at.key(key), bad_value(value)));
        }
    }
}

pub(crate) fn check_annotations(
    annotations: &Option<Labels>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let mut bytes = 0;
    for (key, value) in annotations.iter().flatten() {
        bytes += key.len() + value.len();
        if !is_label_key(&key.to_ascii_lowercase()) {
            report.push(LABEL_SYNTAX.at_key(&at.key(key), bad_key(key)));
        }
    }
    if bytes > MAX_ALL_ANNOTATIONS_BYTES {
        let message =
            format!("must have at most {MAX_ALL_ANNOTATIONS_BYTES} bytes in all, not {bytes}");
        report.push(LENGTH.at(at, message));
    }
}

pub(crate) fn bad_key(key: &str) -> String {
    format!("{} is not a valid key; after any `example.com/` prefix, use {LABEL_FORM}", quote(key))
}

pub(crate) fn bad_value(value: &str) -> String {
    format!("{} is not a valid label value; use {LABEL_FORM}", quote(value))
}
