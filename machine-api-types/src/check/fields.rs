//! Checks what the field tables declare: types, unknown fields, enum values, bounds, patterns and
//! feature gates.

use super::messages::{between, is_placeholder, unfilled, unknown_value, wrong_type};
use super::rules::{GATE_OFF, NO_EFFECT, OUT_OF_RANGE, REQUIRED, UNKNOWN_VALUE, WRONG_TYPE};
use super::unknown_key::instead_of;
use super::{Finding, Reason, Rule, error, warning};
use crate::wire::{
    DecodeIssue, Dialect, Field, Inspector, Mark, Record, Shape, View, Wire, for_each_oddity,
};
use crate::{Cursor, FeatureGate, FeatureGates};

const KEY_CASE: Rule = warning(Reason::Invalid, "key-case");
const UNKNOWN_FIELD: Rule = warning(Reason::NotSupported, "unknown-field");

/// Walks a value, and collects the findings on its fields.
pub struct Checker<'a> {
    gates: &'a FeatureGates,
    /// Before defaulting, a required field that gets a default may still be unset.
    defaults_are_filled: bool,
    findings: &'a mut Vec<Finding>,
    /// The fields of the outermost struct, once it has been seen.
    root: Option<&'static [Field]>,
}

impl<'a> Checker<'a> {
    /// Makes a checker for a value whose defaults have been filled in.
    pub fn after_defaulting(gates: &'a FeatureGates, findings: &'a mut Vec<Finding>) -> Self {
        Self { gates, defaults_are_filled: true, findings, root: None }
    }

    pub(super) fn before_defaulting(
        gates: &'a FeatureGates,
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        Self { gates, defaults_are_filled: false, findings, root: None }
    }

    #[inline(always)]
    fn check_value<T: Wire>(&mut self, field: &Field, value: &T, at: &Cursor<'_>) {
        let findings_before = self.findings.len();
        if field.range.is_some() || field.length.is_some() {
            self.findings.extend(check_bounds(field, value.as_view(), at));
        }
        // A string of the wrong length would often fail its pattern too.
        if !field.marks.is_empty() && self.findings.len() == findings_before {
            self.check_patterns(field.marks, value, at);
        }
        match (field.one_of, value.as_view()) {
            (Some(values), View::Text(text)) if !values.contains(&text) => {
                self.findings.push(UNKNOWN_VALUE.at(at, unknown_value(text, values)));
            }
            _ => self.item(value, at),
        }
    }

    fn check_patterns<T: Wire>(&mut self, marks: &[Mark], value: &T, at: &Cursor<'_>) {
        for mark in marks {
            match (mark, value.as_view()) {
                (Mark::Matches(pattern), View::Text(text)) => {
                    self.findings.extend(pattern.check(text, at));
                }
                (Mark::Each([Mark::Matches(pattern)]), View::List(length)) => {
                    for index in 0..length {
                        if let View::Text(text) = value.item_view(index) {
                            self.findings.extend(pattern.check(text, &at.index(index)));
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

impl Inspector for Checker<'_> {
    #[inline]
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>) {
        let root = *self.root.get_or_insert_with(|| record.fields());
        if !record.rest().is_empty() {
            for_each_oddity(record, at, &mut |at, oddity| {
                let is_usual = |name| {
                    let field = record.fields().iter().find(|field| field.name == name);
                    field.is_some_and(|field| field.other_spelling().is_some())
                };
                if !matches!(oddity, DecodeIssue::Respelt(name) if is_usual(name)) {
                    self.findings.push(describe(oddity, root, at));
                }
            });
        }
    }

    #[inline(always)]
    fn field<T: Wire>(
        &mut self,
        field: &Field,
        dialect: Dialect,
        value: Option<&T>,
        at: &Cursor<'_>,
    ) {
        let is_unset =
            |value: &T| dialect == Dialect::Lenient && matches!(value.as_view(), View::Text(""));
        let Some(value) = value.filter(|value| !is_unset(value)) else {
            if field.required && (self.defaults_are_filled || !field.has_default()) {
                self.findings.push(missing(&field.shape, at));
            }
            return;
        };
        if let Some(gate) = field.gate
            && !self.gates.is_enabled(gate)
        {
            self.findings.push(gated(gate, at));
        } else if !field.ignored {
            self.check_value(field, value, at);
        } else if !value.as_view().is_zero() {
            self.findings.push(NO_EFFECT.at_key(at, "is ignored; remove it"));
        }
    }

    #[inline]
    fn item<T: Wire>(&mut self, value: &T, at: &Cursor<'_>) {
        match (&T::SHAPE, value.as_view()) {
            (Shape::Enum { values, closed: true, .. }, View::Text(text))
                if !values.contains(&text) =>
            {
                self.findings.push(UNKNOWN_VALUE.at(at, unknown_value(text, values)));
            }
            (Shape::Enum { gated, .. }, View::Text(text))
                if let Some((_, gate)) = gated.iter().find(|(value, _)| *value == text)
                    && !self.gates.is_enabled(*gate) =>
            {
                self.findings.push(
                    GATE_OFF.at(at, format!("can be {text} only with the {gate} feature gate on")),
                );
            }
            (_, View::Text(text)) if is_placeholder(text) => {
                self.findings.push(warning(Reason::Invalid, "placeholder").at(at, unfilled(text)));
            }
            _ => value.inspect(at, self),
        }
    }
}

fn check_bounds(field: &Field, value: View<'_>, at: &Cursor<'_>) -> Option<Finding> {
    if let (Some(range), View::Integer(number)) = (&field.range, value)
        && !range.contains(&number)
    {
        let unbounded = *range.end() >= i32::MAX.into() && number < *range.start();
        let allowed =
            if unbounded { format!("at least {}", range.start()) } else { between(range) };
        return Some(OUT_OF_RANGE.at(at, format!("must be {allowed}, not {number}")));
    }
    let allowed = field.length.as_ref()?;
    let (length, unit, too_much) = match value {
        View::Text(text) => (text.chars().count(), "characters", Reason::TooLong),
        View::List(items) => (items, "items", Reason::TooMany),
        _ => return None,
    };
    if allowed.contains(&length) {
        return None;
    }
    let reason = if length > *allowed.end() { too_much } else { Reason::Invalid };
    let message = match (length, allowed.start()) {
        (0, 1) => "must not be empty; set it, or remove it".to_owned(),
        _ => format!("must have {} {unit}, not {length}", between(allowed)),
    };
    Some(error(reason, "length").at(at, message))
}

#[cold]
fn missing(shape: &Shape, at: &Cursor<'_>) -> Finding {
    let expected = match shape {
        Shape::Enum { values, .. } => format!("one of {}", values.join(", ")),
        Shape::Secret => "a string, in quotes if it begins with a symbol".to_owned(),
        _ => shape.to_string(),
    };
    REQUIRED.at(at, format!("is required; set it to {expected}"))
}

#[cold]
fn gated(gate: FeatureGate, at: &Cursor<'_>) -> Finding {
    let message = format!("is dropped unless the {gate} feature gate is on");
    warning(Reason::Forbidden, "feature-gate-off").at_key(at, message)
}

fn describe(oddity: DecodeIssue<'_>, root: &'static [Field], at: &Cursor<'_>) -> Finding {
    match oddity {
        DecodeIssue::Unknown { key, fields } => {
            let message =
                format!("is not a field, and has no effect; {}", instead_of(key, fields, root, at));
            UNKNOWN_FIELD.at_key(at, message)
        }
        DecodeIssue::Stray => UNKNOWN_FIELD.at(
            at,
            "has text that is no field, and may be part of a password; \
             put the password in quotes, after `: `",
        ),
        DecodeIssue::Respelt(name) => {
            KEY_CASE.at_key(at, format!("is read as `{name}`; spell it that way"))
        }
        DecodeIssue::Shadowed(winner) => {
            KEY_CASE.at_key(at, format!("has no effect beside `{winner}`; keep one of them"))
        }
        DecodeIssue::ReadAsText(text) => {
            let read = text.map_or("a number or boolean, which may change it".to_owned(), |text| {
                format!("the string \"{text}\"")
            });
            warning(Reason::Invalid, "unquoted-string")
                .at(at, format!("is read as {read}; put what you mean in quotes"))
        }
        DecodeIssue::WrongType { expected, found } => {
            WRONG_TYPE.at(at, wrong_type(expected, found))
        }
    }
}
