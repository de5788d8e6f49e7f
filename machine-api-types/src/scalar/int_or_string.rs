//! Defines the value of a field that takes a whole number or a string.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::wire::{self, Dialect, Input, RawInput, Shape, View, Wire, store_exact};

/// A whole number or a string, such as `2`, `"0.5"` or `"40%"`.
///
/// It keeps its spelling. Two values that are numbers compare as numbers, however they are written.
///
/// ```
/// use machine_api::types::scalar::IntOrString;
///
/// assert_eq!(IntOrString::from(2), IntOrString::from("2.0"));
/// assert_eq!(IntOrString::from("0.5").to_f64(), Some(0.5));
/// assert_eq!(IntOrString::from("40%").as_str(), Some("40%"));
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct IntOrString(Spelling);

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Spelling {
    Int(i32),
    Text(String),
}

impl IntOrString {
    /// Returns the number, if it was written without quotes.
    pub fn as_int(&self) -> Option<i32> {
        match self.0 {
            Spelling::Int(number) => Some(number),
            Spelling::Text(_) => None,
        }
    }

    /// Returns the text, if it was written as a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.0 {
            Spelling::Int(_) => None,
            Spelling::Text(text) => Some(text),
        }
    }

    /// Returns the number that it stands for, with or without quotes, if that is a finite one.
    pub fn to_f64(&self) -> Option<f64> {
        match &self.0 {
            Spelling::Int(number) => Some(f64::from(*number)),
            Spelling::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }
}

impl PartialEq for IntOrString {
    fn eq(&self, other: &Self) -> bool {
        match (self.to_f64(), other.to_f64()) {
            (None, None) => self.as_str() == other.as_str(),
            (one, other) => one == other,
        }
    }
}

// `to_f64` never returns NaN.
impl Eq for IntOrString {}

impl From<i32> for IntOrString {
    fn from(number: i32) -> Self {
        Self(Spelling::Int(number))
    }
}

impl From<String> for IntOrString {
    fn from(text: String) -> Self {
        Self(Spelling::Text(text))
    }
}

impl From<&str> for IntOrString {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Spelling::Int(number) => number.fmt(f),
            Spelling::Text(text) => text.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for IntOrString {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        wire::deserialize(input)
    }
}

wire::schema_and_validate!(IntOrString);

impl Wire for IntOrString {
    const SHAPE: Shape = Shape::IntegerOrText;

    fn view(&self) -> View<'_> {
        match &self.0 {
            Spelling::Int(number) => View::Integer(i64::from(*number)),
            Spelling::Text(text) => View::Text(text),
        }
    }

    fn read(slot: &mut Option<Self>, input: Input<'_>, dialect: Dialect) -> RawInput {
        if let Input::Text(text) = input {
            return store_exact(slot, text.into_owned().into());
        }
        let mut number = None;
        let raw = i32::read(&mut number, input, dialect);
        *slot = number.map(Self::from);
        raw
    }
}
