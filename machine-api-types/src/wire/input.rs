//! One value of the input, as a wire type sees it: the same for every serde format.
//!
//! Nothing here returns an error. If the format fails, a list or a mapping seems to end early, and
//! `decode.rs` returns the format's error afterwards.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::table::{Dialect, TypeInfo};
use super::traits::{Record, Target};

/// The input of one value, if the enclosing struct has to keep it.
///
/// It is `None` when the decoded value encodes back to the same input, which is the usual case.
pub type RawInput = Option<Box<Value>>;

/// Stores a value that encodes to just what it was read from, so that there is no input to keep.
pub(crate) fn store_exact<T>(slot: &mut Option<T>, value: T) -> RawInput {
    *slot = Some(value);
    None
}

/// Returns `input` for the enclosing struct to keep, because it was not decoded exactly.
#[cold]
pub(crate) fn keep_raw(input: impl Into<Value>) -> RawInput {
    Some(Box::new(input.into()))
}

/// A value that is about to be decoded.
pub enum Input<'a> {
    /// `null`.
    Null,
    /// A string.
    Text(Cow<'a, str>),
    /// A boolean or a number.
    Scalar(Value),
    /// A list, whose items have not been read yet.
    List(&'a mut dyn ListInput),
    /// A mapping, whose entries have not been read yet.
    Map(&'a mut dyn MapInput),
}

impl Input<'_> {
    /// Reads all of the value as JSON.
    pub(crate) fn into_json(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Text(text) => text.into(),
            Self::Scalar(scalar) => scalar,
            Self::List(list) => list.read_json(),
            Self::Map(map) => map.read_json(),
        }
    }

    /// Decodes nothing, and returns the value for the enclosing struct to keep.
    #[cold]
    pub(crate) fn keep(self) -> RawInput {
        keep_raw(self.into_json())
    }
}

/// A list in the input.
pub trait ListInput {
    /// Decodes the next item into `target`. It returns `None` at the end of the list.
    fn next_item(&mut self, target: Target<'_>, dialect: Dialect) -> Option<RawInput>;

    /// Reads all of the list as JSON.
    fn read_json(&mut self) -> Value;
}

/// A mapping in the input.
pub trait MapInput {
    /// Shows `is_enough` the first entries until it returns `true`. They are then read again.
    ///
    /// Each key is shown first alone, and then with its value. So a value is not buffered when its
    /// key is enough.
    fn look_ahead(&mut self, is_enough: &mut dyn FnMut(&str, Option<&Value>) -> bool);

    /// Decodes the next value into `target`, and returns its key. It returns `None` at the end.
    fn next_entry(&mut self, target: Target<'_>, dialect: Dialect) -> Option<(String, RawInput)>;

    /// Decodes each entry into a field of `record`, into its `rest`, or into both. `info` is that
    /// of the struct.
    fn read_record(&mut self, record: &mut dyn Record, info: &TypeInfo);

    /// Reads all of the mapping as JSON.
    fn read_json(&mut self) -> Value;

    /// Reads all of the mapping as a JSON object.
    fn read_json_object(&mut self) -> Map<String, Value>;
}
