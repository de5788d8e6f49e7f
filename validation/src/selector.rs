//! Checks the form of a label selector, and matches it against labels.

use machine_api_support::names::{is_label_key, is_label_value};
use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::{
    LabelSelector, LabelSelectorOperator as Operator, LabelSelectorRequirement,
};

use crate::codes::{CONFLICT, REQUIRED, error};
use crate::lists::{indexed, items};
use crate::metadata::{LABEL_SYNTAX, Labels, bad_key_message, bad_value_message, check_labels};
use crate::paths::SPEC;
use crate::{Reason, Report};

/// Checks the form of a selector's labels and expressions.
pub(crate) fn check(selector: &LabelSelector, at: &Cursor<'_>, report: &mut Report) {
    check_labels(&selector.match_labels, LABEL_SYNTAX, &at.field("matchLabels"), report);
    for (index, requirement) in indexed(&selector.match_expressions) {
        check_requirement(requirement, &at.field("matchExpressions").index(index), report);
    }
}

/// Checks the form of a MachineSet's selector, and that it matches the labels of its template.
pub(crate) fn check_against_template(
    selector: &LabelSelector,
    labels: Option<&Labels>,
    report: &mut Report,
) {
    const SELECTOR: Cursor<'_> = SPEC.field("selector");
    check(selector, &SELECTOR, report);
    let unmet = unmet_requirements(selector, labels);
    if !unmet.is_empty() && !report.has_wrong_type(&SELECTOR) {
        let message = format!("must match spec.selector, which asks for {}", unmet.join(" and "));
        let rule = error(Reason::Invalid, "selector-mismatch");
        report.push(rule.at(&SPEC.field("template").field("metadata").field("labels"), message));
    }
}

fn check_requirement(requirement: &LabelSelectorRequirement, at: &Cursor<'_>, report: &mut Report) {
    if let Some(key) = &requirement.key
        && !is_label_key(key)
    {
        report.push(LABEL_SYNTAX.at(&at.field("key"), bad_key_message(key)));
    }
    let at_values = &at.field("values");
    for (index, value) in indexed(&requirement.values) {
        if !is_label_value(value) {
            report.push(LABEL_SYNTAX.at(&at_values.index(index), bad_value_message(value)));
        }
    }
    let Some(operator) = &requirement.operator else { return };
    let has_values = !items(&requirement.values).is_empty();
    match operator {
        Operator::In | Operator::NotIn if !has_values => {
            let message = format!("is required with {operator}; list the values");
            report.push(REQUIRED.at(at_values, message));
        }
        Operator::Exists | Operator::DoesNotExist if has_values => {
            let message = format!("has no meaning with {operator}; remove it, or use In or NotIn");
            report.push(CONFLICT.at(at_values, message));
        }
        _ => {}
    }
}

/// Describes, for a message, each requirement of `selector` that `labels` do not meet.
///
/// Malformed requirements are left out, since they have findings of their own.
pub(crate) fn unmet_requirements(selector: &LabelSelector, labels: Option<&Labels>) -> Vec<String> {
    let label = |key: &str| labels.and_then(|labels| labels.get(key));
    let mut unmet = Vec::new();
    for (key, value) in selector.match_labels.iter().flatten() {
        if label(key) != Some(value) && is_label_key(key) && is_label_value(value) {
            unmet.push(format!("`{key}: {value}`"));
        }
    }
    for requirement in items(&selector.match_expressions) {
        let Some(key) = &requirement.key else { continue };
        let Some(operator) = &requirement.operator else { continue };
        let values = items(&requirement.values);
        let is_listed = label(key).is_some_and(|value| values.contains(value));
        let is_unmet = match operator {
            Operator::In => !is_listed && !values.is_empty(),
            Operator::NotIn => is_listed,
            Operator::Exists => label(key).is_none(),
            Operator::DoesNotExist => label(key).is_some(),
            _ => false,
        };
        if is_unmet && is_label_key(key) {
            let text = format!("{key} {operator} {}", values.join(", "));
            unmet.push(quote(text.trim_end()));
        }
    }
    unmet
}

/// Returns whether a selector has no requirement at all.
pub(crate) fn is_empty(selector: &LabelSelector) -> bool {
    is_same(Some(selector), None)
}

/// Returns whether two selectors have the same requirements. Absent, `null` and empty parts count
/// as the same.
pub(crate) fn is_same(one: Option<&LabelSelector>, other: Option<&LabelSelector>) -> bool {
    let unset = LabelSelector::default();
    let one = one.unwrap_or(&unset);
    let other = other.unwrap_or(&unset);

    let one_labels = one.match_labels.iter().flatten();
    let other_labels = other.match_labels.iter().flatten();
    let one_expressions = items(&one.match_expressions);
    let other_expressions = items(&other.match_expressions);
    one_labels.eq(other_labels)
        && one_expressions.len() == other_expressions.len()
        && one_expressions.iter().zip(other_expressions).all(|(one, other)| {
            one.key == other.key
                && one.operator == other.operator
                && items(&one.values) == items(&other.values)
        })
}
