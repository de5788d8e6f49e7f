//! Label selectors: their form, and what they match.

use machine_api_support::names::{is_label_key, is_label_value};
use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::{
    LabelSelector, LabelSelectorOperator as Operator, LabelSelectorRequirement,
};

use crate::Report;
use crate::finding::{CONFLICT, REQUIRED};
use crate::lists::indexed;
use crate::metadata::{LABEL_SYNTAX, Labels, bad_key, bad_value, check_labels};

pub(crate) fn check(selector: &LabelSelector, at: &Cursor<'_>, report: &mut Report) {
    check_labels(&selector.match_labels, LABEL_SYNTAX, &at.field("matchLabels"), report);
    for (index, requirement) in indexed(&selector.match_expressions) {
        check_requirement(requirement, &at.field("matchExpressions").index(index), report);
    }
}

fn check_requirement(requirement: &LabelSelectorRequirement, at: &Cursor<'_>, report: &mut Report) {
    if let Some(key) = requirement.key.as_deref().filter(|key| !is_label_key(key)) {
        report.push(LABEL_SYNTAX.at(&at.field("key"), bad_key(key)));
    }
    let at = &at.field("values");
    for (index, value) in indexed(&requirement.values).filter(|(_, value)| !is_label_value(value)) {
        report.push(LABEL_SYNTAX.at(&at.index(index), bad_value(value)));
    }
    match (&requirement.operator, values(requirement)) {
        (Some(operator @ (Operator::In | Operator::NotIn)), []) => {
            report.push(REQUIRED.at(at, format!("is required with {operator}; list the values")));
        }
        (Some(operator @ (Operator::Exists | Operator::DoesNotExist)), [_, ..]) => {
            let message = format!("has no meaning with {operator}; remove it, or use In or NotIn");
            report.push(CONFLICT.at(at, message));
        }
        _ => {}
    }
}

/// Each part of `selector` that `labels` fail, in words. Malformed parts are left out: they have
/// findings of their own.
pub(crate) fn unmet(selector: &LabelSelector, labels: Option<&Labels>) -> Vec<String> {
    let label = |key: &str| labels.and_then(|labels| labels.get(key));
    let pairs = selector.match_labels.iter().flatten().filter_map(|(key, value)| {
        let fails = label(key) != Some(value) && is_label_key(key) && is_label_value(value);
        fails.then(|| format!("`{key}: {value}`"))
    });
    let expressions = selector.match_expressions.iter().flatten().filter_map(|requirement| {
        let (key, operator) = requirement.key.as_ref().zip(requirement.operator.as_ref())?;
        let values = values(requirement);
        let is_listed = label(key).is_some_and(|value| values.contains(value));
        let fails = match operator {
            Operator::In => !is_listed && !values.is_empty(),
            Operator::NotIn => is_listed,
            Operator::Exists => label(key).is_none(),
            Operator::DoesNotExist => label(key).is_some(),
            _ => false,
        };
        let text = format!("{key} {operator} {}", values.join(", "));
        (fails && is_label_key(key)).then(|| quote(text.trim_end()))
    });
    pairs.chain(expressions).collect()
}

/// What a selector demands, in a form that is the same for absent, `null` and empty parts.
pub(crate) fn meaning(selector: Option<&LabelSelector>) -> impl PartialEq {
    let pairs = selector.iter().flat_map(|selector| selector.match_labels.iter().flatten());
    let expressions = (selector.iter())
        .flat_map(|selector| selector.match_expressions.iter().flatten())
        .map(|requirement| (&requirement.key, &requirement.operator, values(requirement)));
    (pairs.collect::<Vec<_>>(), expressions.collect::<Vec<_>>())
}

fn values(requirement: &LabelSelectorRequirement) -> &[String] {
    requirement.values.as_deref().unwrap_or_default()
}
