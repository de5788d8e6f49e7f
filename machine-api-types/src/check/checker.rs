//! Walks a value, and checks each field against its row of the field table.

use std::ops::RangeInclusive;

use super::finding::{Finding, Reason, Rule, error, warning};
use super::messages::{between, is_placeholder, unfilled_placeholder, unknown_value, wrong_type};
use super::rules::{GATE_OFF, NO_EFFECT, OUT_OF_RANGE, REQUIRED, UNKNOWN_VALUE, WRONG_TYPE};
use super::unknown_key::advice_for_unknown_key;
use crate::machine::v1beta1::other_specs::OtherSpec;
use crate::wire::{
    AnyWire, Contents, DecodeIssue, Dialect, Field, Inspector, Pattern, Record, SchemaMarker,
    Shape, View, for_each_decode_issue,
};
use crate::{Cursor, FeatureGate, FeatureGates, Platform};

const GATED_FIELD: Rule = warning(Reason::Forbidden, "feature-gate-off");
const KEY_CASE: Rule = warning(Reason::Invalid, "key-case");
const PLACEHOLDER: Rule = warning(Reason::Invalid, "placeholder");
const REFUSED_FIELD: Rule = error(Reason::NotSupported, "unknown-field");
const UNKNOWN_FIELD: Rule = warning(Reason::NotSupported, "unknown-field");
const UNQUOTED_STRING: Rule = warning(Reason::Invalid, "unquoted-string");

/// Walks a value, and collects the findings on its fields.
pub struct Checker<'a> {
    gates: &'a FeatureGates,
    cluster_platform: Option<Platform>,
    /// Whether defaulting has run. Before that, a required field with a default may be unset.
    defaults_are_filled: bool,
    findings: &'a mut Vec<Finding>,
    /// The fields of the outermost struct, where the search for a misplaced key's place starts.
    root_fields: Option<&'static [Field]>,
    /// Whether the walk is inside a field with `SchemaMarker::IncompleteProviderSpec`.
    skips_provider_spec: bool,
    /// The value's provider spec, if that is `Other` and the caller has decoded it already.
    other_spec: Option<&'a OtherSpec>,
}

impl<'a> Checker<'a> {
    /// Makes a checker for a value whose defaults have been filled in.
    pub fn after_defaulting(
        gates: &'a FeatureGates,
        cluster_platform: Option<Platform>,
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        Self {
            cluster_platform,
            defaults_are_filled: true,
            ..Self::before_defaulting(gates, findings)
        }
    }

    /// Spares the checker from decoding the value's provider spec, which is `spec`, again.
    #[must_use]
    pub fn with_other_spec(self, spec: Option<&'a OtherSpec>) -> Self {
        Self { other_spec: spec, ..self }
    }

    /// Makes a checker for a value as the user wrote it.
    pub(super) fn before_defaulting(
        gates: &'a FeatureGates,
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        Self {
            gates,
            cluster_platform: None,
            defaults_are_filled: false,
            findings,
            root_fields: None,
            skips_provider_spec: false,
            other_spec: None,
        }
    }

    /// Checks the value of a field that is set, and then what is inside it.
    #[inline(never)]
    fn check_value(&mut self, field: &Field, value: &dyn AnyWire, view: View<'_>, at: &Cursor<'_>) {
        let findings_before = self.findings.len();
        if let Some(range) = &field.range {
            self.findings.extend(check_range(range, view, at));
        }
        if let Some(length) = &field.length {
            self.findings.extend(check_length(length, view, at));
        }
        // A string of the wrong length would often fail its pattern too.
        if !field.markers.is_empty() && self.findings.len() == findings_before {
            self.check_patterns(field.markers, value, at);
        }

        if let Some(allowed) = field.one_of
            && let View::Text(text) = view
            && !allowed.contains(&text)
        {
            self.findings.push(UNKNOWN_VALUE.at(at, unknown_value(text, allowed)));
        } else if field.markers.iter().any(|it| matches!(it, SchemaMarker::IncompleteProviderSpec))
        {
            self.skips_provider_spec = true;
            self.check_type(value, &field.shape, view, at);
            self.skips_provider_spec = false;
        } else if !field.type_info.is_provider_spec {
            self.check_type(value, &field.shape, view, at);
        } else if let Some(spec) = self.other_spec {
            spec.inspect(at, self);
        } else if !self.skips_provider_spec {
            value.inspect_inside(at, self);
        }
    }

    /// Checks what a value's own type demands. A field's value comes here too, after its bounds.
    #[inline(always)]
    fn check_type(&mut self, value: &dyn AnyWire, shape: &Shape, view: View<'_>, at: &Cursor<'_>) {
        let View::Text(text) = view else {
            if matches!(shape, Shape::Struct(_) | Shape::List(_) | Shape::Map(Shape::Any)) {
                value.inspect_inside(at, self);
            }
            return;
        };
        if matches!(shape, Shape::Enum { .. }) || is_placeholder(text) {
            self.check_text(shape, text, at);
        }
    }

    /// Checks an enum's value, or reports a placeholder.
    #[inline(never)]
    fn check_text(&mut self, shape: &Shape, text: &str, at: &Cursor<'_>) {
        if let Shape::Enum { values, closed, gated } = shape {
            if *closed && !values.contains(&text) {
                self.findings.push(UNKNOWN_VALUE.at(at, unknown_value(text, values)));
                return;
            }
            if let Some((_, gate)) = gated.iter().find(|(gated_value, _)| *gated_value == text)
                && !self.gates.is_enabled(*gate)
            {
                let message = format!("can be {text} only with the {gate} feature gate on");
                self.findings.push(GATE_OFF.at(at, message));
                return;
            }
        }
        if is_placeholder(text) {
            self.findings.push(PLACEHOLDER.at(at, unfilled_placeholder(text)));
        }
    }

    /// Checks a string, or each string of a list, against the patterns among `markers`.
    fn check_patterns(&mut self, markers: &[SchemaMarker], value: &dyn AnyWire, at: &Cursor<'_>) {
        for marker in markers {
            match (marker, value.as_view()) {
                (SchemaMarker::Matches(pattern), View::Text(text)) => {
                    self.check_pattern(pattern, text, at);
                }
                (SchemaMarker::Each([SchemaMarker::Matches(pattern)]), View::List(_)) => {
                    let Contents::List(list) = value.as_contents() else { continue };
                    for (index, item) in list.items().enumerate() {
                        if let View::Text(text) = item.as_view() {
                            self.check_pattern(pattern, text, &at.index(index));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn check_pattern(&mut self, pattern: &Pattern, text: &str, at: &Cursor<'_>) {
        if !(pattern.is_match)(text) {
            let message = (pattern.message)(text);
            self.findings.push(pattern.rule.at(at, message));
        }
    }
}

impl Inspector for Checker<'_> {
    fn cluster_platform(&self) -> Option<Platform> {
        self.cluster_platform
    }

    /// Reports the input that the struct's typed fields do not hold.
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>) {
        let root_fields = *self.root_fields.get_or_insert_with(|| record.fields());
        if record.rest().is_empty() {
            return;
        }
        for_each_decode_issue(record, at, &mut |at, issue| {
            if !is_accepted_spelling(&issue, record.fields()) {
                self.findings.push(finding_for_issue(issue, record, root_fields, at));
            }
        });
    }

    /// Checks that the field may be set, and then its value.
    fn field(
        &mut self,
        field: &Field,
        dialect: Dialect,
        value: &dyn AnyWire,
        view: View<'_>,
        at: &Cursor<'_>,
    ) {
        // Go cannot tell an empty string from an unset one.
        if dialect == Dialect::Lenient && matches!(view, View::Text("")) {
            if field.required {
                self.missing_field(field, at);
            }
            return;
        }

        if field.is_plain() {
            self.check_type(value, &field.shape, view, at);
        } else if let Some(gate) = field.gate
            && !self.gates.is_enabled(gate)
        {
            self.findings.push(gated_field(gate, at));
        } else if !field.ignored {
            self.check_value(field, value, view, at);
        } else if !view.is_zero() {
            self.findings.push(NO_EFFECT.at_key(at, "is ignored; remove it"));
        }
    }

    fn missing_field(&mut self, field: &Field, at: &Cursor<'_>) {
        if self.defaults_are_filled || !field.has_default() {
            self.findings.push(required_field(&field.shape, at));
        }
    }

    fn item(&mut self, item: &dyn AnyWire, at: &Cursor<'_>) {
        self.check_type(item, item.shape(), item.as_view(), at);
    }
}

/// Returns a finding if `value` is a number outside `range`.
fn check_range(range: &RangeInclusive<i64>, value: View<'_>, at: &Cursor<'_>) -> Option<Finding> {
    let View::Integer(number) = value else { return None };
    if range.contains(&number) {
        return None;
    }
    // A maximum that is only the limit of the integer type is not worth showing.
    let has_real_maximum = *range.end() < i32::MAX.into();
    let allowed = if number < *range.start() && !has_real_maximum {
        format!("at least {}", range.start())
    } else {
        between(range)
    };
    Some(OUT_OF_RANGE.at(at, format!("must be {allowed}, not {number}")))
}

/// Returns a finding if `value` is a string or a list whose length is not `allowed`.
fn check_length(
    allowed: &RangeInclusive<usize>,
    value: View<'_>,
    at: &Cursor<'_>,
) -> Option<Finding> {
    let (length, unit, reason_if_too_long) = match value {
        View::Text(text) => (text.chars().count(), "characters", Reason::TooLong),
        View::List(items) => (items, "items", Reason::TooMany),
        _ => return None,
    };
    if allowed.contains(&length) {
        return None;
    }
    let reason = if length > *allowed.end() { reason_if_too_long } else { Reason::Invalid };
    let message = if length == 0 && *allowed.start() == 1 {
        "must not be empty; set it, or remove it".to_owned()
    } else {
        format!("must have {} {unit}, not {length}", between(allowed))
    };
    Some(error(reason, "length").at(at, message))
}

#[cold]
fn required_field(shape: &Shape, at: &Cursor<'_>) -> Finding {
    let expected = match shape {
        Shape::Enum { values, .. } => format!("one of {}", values.join(", ")),
        Shape::Secret => "a string, in quotes if it begins with a symbol".to_owned(),
        _ => shape.to_string(),
    };
    REQUIRED.at(at, format!("is required; set it to {expected}"))
}

#[cold]
fn gated_field(gate: FeatureGate, at: &Cursor<'_>) -> Finding {
    GATED_FIELD.at_key(at, format!("is dropped unless the {gate} feature gate is on"))
}

/// Returns whether `issue` is only the case of a key that upstream's own manual spells two ways.
fn is_accepted_spelling(issue: &DecodeIssue<'_>, fields: &[Field]) -> bool {
    let DecodeIssue::KeyInOtherCase { field_name } = issue else { return false };
    fields.iter().any(|field| field.name == *field_name && field.other_spelling().is_some())
}

fn finding_for_issue(
    issue: DecodeIssue<'_>,
    record: &dyn Record,
    root_fields: &'static [Field],
    at: &Cursor<'_>,
) -> Finding {
    match issue {
        DecodeIssue::Unknown { key, fields } => {
            let advice = advice_for_unknown_key(key, fields, root_fields, at);
            if record.refuses_unknown_keys() {
                let message = format!("is not a field, and the provider refuses it; {advice}");
                return REFUSED_FIELD.at_key(at, message);
            }
            UNKNOWN_FIELD.at_key(at, format!("is not a field, and has no effect; {advice}"))
        }
        DecodeIssue::PossibleSecretFragment => UNKNOWN_FIELD.at(
            at,
            "has text that is no field, and may be part of a password; \
             put the password in quotes, after `: `",
        ),
        DecodeIssue::KeyInOtherCase { field_name } => {
            KEY_CASE.at_key(at, format!("is read as `{field_name}`; spell it that way"))
        }
        DecodeIssue::ShadowedKey { effective_key } => {
            KEY_CASE.at_key(at, format!("has no effect beside `{effective_key}`; keep one of them"))
        }
        DecodeIssue::ReadAsText { text } => {
            let read_as = match text {
                Some(text) => format!("the string \"{text}\""),
                None => "a number or boolean, which may change it".to_owned(),
            };
            UNQUOTED_STRING.at(at, format!("is read as {read_as}; put what you mean in quotes"))
        }
        DecodeIssue::WrongType { expected, found } => {
            WRONG_TYPE.at(at, wrong_type(expected, found))
        }
    }
}
