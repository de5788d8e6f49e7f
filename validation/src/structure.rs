//! The rules that the field tables state: types, unknown fields, enum values, bounds and gates.

use std::fmt::Display;
use std::ops::RangeInclusive;

use machine_api_types::text::{quote, suggest};
use machine_api_types::wire::{
    Dialect, Field, Inspector, Oddity, Record, Shape, View, Wire, for_each_oddity,
};
use machine_api_types::{Cursor, FeatureGate};
use serde_json::Value;

use crate::finding::{
    GATE_OFF, NO_EFFECT, OUT_OF_RANGE, REQUIRED, UNKNOWN_VALUE, WRONG_TYPE, error, warning,
};
use crate::unknown_key::instead_of;
use crate::{Context, Finding, Reason, Report};

pub(crate) fn check(object: &impl Wire, context: &Context, report: &mut Report) {
    object.inspect(&Cursor::ROOT, &mut Checker { context, report });
}

struct Checker<'a> {
    context: &'a Context,
    report: &'a mut Report,
}

impl Inspector for Checker<'_> {
    #[inline]
    fn record(&mut self, record: &dyn Record, at: &Cursor<'_>) {
        if !record.rest().is_empty() {
            for_each_oddity(record, at, &mut |at, oddity| {
                let is_usual = |name| {
                    let field = record.fields().iter().find(|field| field.name == name);
                    field.is_some_and(|field| field.other_spelling().is_some())
                };
                if !matches!(oddity, Oddity::Respelt(name) if is_usual(name)) {
                    self.report.push(describe(oddity, at));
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
        match (value.filter(|value| !is_unset(value)), field.gate) {
            (None, _) if field.required => self.report.push(missing(&field.shape, at)),
            (None, _) => {}
            (Some(_), Some(gate)) if !self.context.feature_gates.is_enabled(gate) => {
                self.report.push(gated(gate, at));
            }
            (Some(value), _) if field.ignored => {
                if !value.as_view().is_zero() {
                    self.report.push(NO_EFFECT.at(at, "is ignored; remove it").on_key());
                }
            }
            (Some(value), _) => {
                if field.range.is_some() || field.length.is_some() {
                    check_bounds(field, value.as_view(), at, self.report);
                }
                match (field.one_of, value.as_view()) {
                    (Some(values), View::Text(text)) if !values.contains(&text) => {
                        self.report.push(UNKNOWN_VALUE.at(at, unknown_value(text, values)))
                    }
                    _ => self.item(value, at),
                }
            }
        }
    }

    #[inline]
    fn item<T: Wire>(&mut self, value: &T, at: &Cursor<'_>) {
        match (&T::SHAPE, value.as_view()) {
            (Shape::Enum { values, closed: true, .. }, View::Text(text))
                if !values.contains(&text) =>
            {
                self.report.push(UNKNOWN_VALUE.at(at, unknown_value(text, values)));
            }
            (Shape::Enum { gated, .. }, View::Text(text))
                if let Some((_, gate)) = gated.iter().find(|(value, _)| *value == text)
                    && !self.context.feature_gates.is_enabled(*gate) =>
            {
                self.report.push(
                    GATE_OFF.at(at, format!("can be {text} only with the {gate} feature gate on")),
                );
            }
            (_, View::Text(text)) if is_placeholder(text) => {
                self.report.push(warning(Reason::Invalid, "placeholder").at(at, unfilled(text)));
            }
            _ => value.inspect(at, self),
        }
    }
}

fn check_bounds(field: &Field, value: View<'_>, at: &Cursor<'_>, report: &mut Report) {
    if let (Some(range), View::Integer(number)) = (&field.range, value)
        && !range.contains(&number)
    {
        let unbounded = *range.end() >= i32::MAX.into() && number < *range.start();
        let allowed =
            if unbounded { format!("at least {}", range.start()) } else { between(range) };
        report.push(OUT_OF_RANGE.at(at, format!("must be {allowed}, not {number}")));
    }
    let Some(allowed) = &field.length else { return };
    let (length, unit, too_much) = match value {
        View::Text(text) => (text.chars().count(), "characters", Reason::TooLong),
        View::List(items) => (items, "items", Reason::TooMany),
        _ => return,
    };
    if !allowed.contains(&length) {
        let reason = if length > *allowed.end() { too_much } else { Reason::Invalid };
        let message = match (length, allowed.start()) {
            (0, 1) => "must not be empty; set it, or remove it".to_owned(),
            _ => format!("must have {} {unit}, not {length}", between(allowed)),
        };
        report.push(error(reason, "length").at(at, message));
    }
}

pub(crate) fn between(range: &RangeInclusive<impl Display>) -> String {
    format!("from {} to {}", range.start(), range.end())
}

/// The message for a string that is none of `values`.
pub(crate) fn unknown_value(text: &str, values: &[&'static str]) -> String {
    let named: Vec<_> = values.iter().copied().filter(|value| !value.is_empty()).collect();
    let (found, all) = (quote(text), named.join(", "));
    match suggest(text, values.iter().copied()).filter(|_| !text.contains(':')) {
        Some(meant) => format!("{found} is not one of {all}; did you mean `{meant}`?"),
        None if is_placeholder(text) => unfilled(text),
        // The next line has run into it, and that may be a password.
        None if text.contains(':') && text.contains(' ') => {
            format!("must be one of {all}; check the indentation of the next line")
        }
        None => format!("{found} is not supported; use one of {all}"),
    }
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
    warning(Reason::Forbidden, "feature-gate-off").at(at, message).on_key()
}

fn describe(oddity: Oddity<'_>, at: &Cursor<'_>) -> Finding {
    const KEY_CASE: crate::finding::Rule = warning(Reason::Invalid, "key-case");
    match oddity {
        Oddity::Unknown { key, fields } => {
            let message =
                format!("is not a field, and has no effect; {}", instead_of(key, fields, at));
            warning(Reason::NotSupported, "unknown-field").at(at, message).on_key()
        }
        Oddity::Stray => warning(Reason::NotSupported, "unknown-field").at(
            at,
            "has text that is no field, and may be part of a password; \
             put the password in quotes, after `: `",
        ),
        Oddity::Respelt(name) => {
            KEY_CASE.at(at, format!("is read as `{name}`; spell it that way")).on_key()
        }
        Oddity::Shadowed(winner) => {
            KEY_CASE.at(at, format!("has no effect beside `{winner}`; keep one of them")).on_key()
        }
        Oddity::ReadAsText(text) => {
            let read = text.map_or("a number or boolean, which may change it".to_owned(), |text| {
                format!("the string \"{text}\"")
            });
            warning(Reason::Invalid, "unquoted-string")
                .at(at, format!("is read as {read}; put what you mean in quotes"))
        }
        Oddity::WrongType { expected, found } => WRONG_TYPE.at(at, wrong_type(expected, found)),
    }
}

fn wrong_type(expected: &Shape, found: &Value) -> String {
    let unquoted = found.as_str().and_then(|text| serde_json::from_str(text).ok());
    match (expected, found, unquoted) {
        (_, Value::String(text), _) if is_placeholder(text) => {
            format!("must be {expected}, but {}", unfilled(text))
        }
        (Shape::Integer(_), _, Some(value @ Value::Number(_)))
        | (Shape::Boolean, _, Some(value @ Value::Bool(_))) => {
            format!("must be {expected}, not the string \"{value}\"; remove the quotes")
        }
        (Shape::Integer(fits), Value::Number(number), _) if !number.is_f64() => {
            format!("must be {}, not {number}", between(fits))
        }
        (Shape::Text | Shape::Enum { .. }, Value::Bool(_) | Value::Number(_), _) => {
            format!("must be a string, but is read as {found}; put it in quotes")
        }
        // What stands for a whole mapping may be all that was meant to be in it, a password too.
        (Shape::Struct(_) | Shape::List(Shape::Struct(_)), Value::String(text), _)
            if text.contains([':', '@', '=']) =>
        {
            format!("must be {expected}, not a string")
        }
        (_, Value::String(text), _) => format!("must be {expected}, not {}", quote(text)),
        (_, Value::Array(_), _) => format!("must be {expected}, not a list"),
        (_, Value::Object(_), _) => format!("must be {expected}, not a mapping"),
        _ => format!("must be {expected}, not {found}"),
    }
}

/// Whether `text` holds a `${NAME}`, or a `<name>` as OpenShift's documentation writes it.
#[inline]
pub(crate) fn is_placeholder(text: &str) -> bool {
    memchr::memchr2(b'$', b'<', text.as_bytes()).is_some() && has_placeholder_form(text)
}

#[cold]
fn has_placeholder_form(text: &str) -> bool {
    let name_between = |open, close| {
        let name = text.split_once(open).and_then(|(_, rest): (_, &str)| rest.split_once(close));
        name.map(|(name, _)| name)
    };
    let is_word = |name: &str| {
        !name.is_empty() && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'_' | b'-'))
    };
    name_between("${", '}').is_some() || name_between("<", '>').is_some_and(is_word)
}

fn unfilled(text: &str) -> String {
    format!("{} has an unfilled placeholder; substitute it first", quote(text))
}
