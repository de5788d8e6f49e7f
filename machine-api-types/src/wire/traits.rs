//! The traits that the rest of this module is written against.
//!
//! [`Wire`] is any type that a field can have, and [`Struct`] is what the derive implements. Each
//! has a twin that can be a trait object: [`AnyWire`] and [`Record`]. Decoding, encoding and
//! checking see only those twins. So they are compiled once, and not once for each of several
//! hundred structs, which keeps this crate quick to build.
//!
//! Each call through a trait object costs time, and `benches/decode.rs` shows it. That is why
//! strings have a [`Target`] of their own, and why the methods on that path have `#[inline]`.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Serialize;
use serde_json::{Map, Value};

use super::encode::to_json;
use super::input::{Input, RawInput};
use super::rest::Rest;
use super::structs::FieldWalk;
use super::table::{Dialect, Field, Shape, TypeInfo};
use crate::Cursor;

/// A type that a field can have.
pub trait Wire: Serialize + Sized {
    /// The JSON that belongs in a field of this type.
    const SHAPE: Shape;
    /// What a schema says of this type, beyond its shape.
    const TYPE_INFO: &'static TypeInfo = &TypeInfo::EMPTY;

    /// Decodes `input` into the empty `slot`. `dialect` is that of the enclosing struct.
    ///
    /// Input of the wrong type is no error: it leaves the slot empty, and is returned with
    /// `Input::keep`. There is a slot because returning large structs up through serde is slow.
    fn read(slot: &mut Option<Self>, input: Input<'_>, dialect: Dialect) -> RawInput;

    /// Returns `slot` for the decoder to fill.
    #[inline]
    fn target(slot: &mut Option<Self>) -> Target<'_> {
        Target::Any(slot)
    }

    /// Returns what this value encodes as. The default makes a copy, which suits a small value.
    fn contents(&self) -> Contents<'_> {
        Contents::OwnedJson(to_json(self))
    }

    /// Returns the part of this value that bounds and patterns are checked against.
    fn view(&self) -> View<'_> {
        View::Opaque
    }

    /// Shows an inspector the fields or items inside this value.
    fn inspect(&self, _at: &Cursor<'_>, _inspector: &mut dyn Inspector) {}
}

/// A value of any wire type, as a trait object. [`Wire`] cannot be one, since it has constants.
pub trait AnyWire {
    /// Returns [`Wire::SHAPE`].
    fn shape(&self) -> &'static Shape;
    /// Calls [`Wire::contents`].
    fn as_contents(&self) -> Contents<'_>;
    /// Calls [`Wire::view`].
    fn as_view(&self) -> View<'_>;
    /// Calls [`Wire::inspect`].
    fn inspect_inside(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector);
}

impl<T: Wire> AnyWire for T {
    fn shape(&self) -> &'static Shape {
        const { &T::SHAPE }
    }

    fn as_contents(&self) -> Contents<'_> {
        self.contents()
    }

    fn as_view(&self) -> View<'_> {
        self.view()
    }

    fn inspect_inside(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
        self.inspect(at, inspector);
    }
}

/// A struct with `#[derive(Wire)]`. Only the derive implements this.
pub trait Struct: Record + Serialize + Default {
    /// The field table, in the order of the struct's fields.
    const FIELDS: &'static [Field];
    /// What is known of the struct as a whole.
    const INFO: &'static TypeInfo;

    /// Shows `walk` each field that is set or required.
    fn walk_fields(&self, walk: &mut FieldWalk<'_>);
}

/// Any wire struct, as a trait object. It reaches each field by its index in the field table.
pub trait Record {
    /// Returns [`Struct::FIELDS`].
    fn fields(&self) -> &'static [Field];
    /// Returns [`Struct::INFO`].
    fn type_info(&self) -> &'static TypeInfo;
    /// Returns the value of a typed field, or `None` if it is unset.
    fn field_value(&self, index: usize) -> Option<&dyn AnyWire>;
    /// Returns the field with exactly this wire name and its index, for the decoder to fill.
    fn field_named(&mut self, key: &str) -> Option<(usize, Target<'_>)>;
    /// Returns the input that the typed fields do not hold.
    fn rest(&self) -> &Rest;
    /// Returns the struct's `rest`, for the decoder to fill.
    fn rest_mut(&mut self) -> &mut Rest;
}

/// The place that a value is decoded into.
pub enum Target<'a> {
    /// A string. Most fields are one, and knowing that spares a call through a trait object.
    Text(&'a mut Option<String>),
    /// Any type.
    Any(&'a mut dyn Slot),
}

/// The declared type of a struct's field, which holds a value or none.
///
/// That is an `Option`, except for the `metadata` of a root kind.
pub trait Slot {
    /// Returns the value, if the field is set.
    fn value(&self) -> Option<&dyn AnyWire>;

    /// Replaces the field with what can be decoded from `input`.
    fn fill(&mut self, input: Input<'_>, dialect: Dialect) -> RawInput;
}

impl<T: Wire> Slot for Option<T> {
    fn value(&self) -> Option<&dyn AnyWire> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }

    fn fill(&mut self, input: Input<'_>, dialect: Dialect) -> RawInput {
        *self = None;
        T::read(self, input, dialect)
    }
}

/// A visitor of decoded values, which [`Wire::inspect`] calls. `at` is the path of the value.
///
/// To go deeper, an inspector calls [`AnyWire::inspect_inside`] on a field's or an item's value.
pub trait Inspector {
    /// Returns the platform of the cluster, if it is known. It decides how a provider spec is read.
    fn cluster_platform(&self) -> Option<crate::Platform> {
        None
    }

    /// Visits the outermost struct, and each other whose `rest` is not empty, before its fields.
    fn record(&mut self, _record: &dyn Record, _at: &Cursor<'_>) {}

    /// Visits a field that is set. `dialect` is that of its struct, and `view` that of its value.
    fn field(
        &mut self,
        field: &Field,
        dialect: Dialect,
        value: &dyn AnyWire,
        view: View<'_>,
        at: &Cursor<'_>,
    );

    /// Visits a field that is required and unset.
    fn missing_field(&mut self, _field: &Field, _at: &Cursor<'_>) {}

    /// Visits one item of a list.
    fn item(&mut self, item: &dyn AnyWire, at: &Cursor<'_>);
}

/// What a value encodes as.
pub enum Contents<'a> {
    /// A string.
    Text(&'a str),
    /// Free-form JSON.
    Json(&'a Value),
    /// A free-form JSON object.
    JsonObject(&'a Map<String, Value>),
    /// JSON that was made for the occasion.
    OwnedJson(Value),
    /// An object's `metadata`.
    Metadata(&'a ObjectMeta),
    /// A wire struct.
    Record(&'a dyn Record),
    /// A list.
    List(&'a dyn AnyList),
    /// The entries of a map.
    Map(Vec<(&'a str, &'a dyn AnyWire)>),
}

/// A list of any wire type, as a trait object.
pub trait AnyList {
    /// Returns the number of items.
    fn item_count(&self) -> usize;
    /// Returns the item at `index`, or `None` past the end.
    fn item(&self, index: usize) -> Option<&dyn AnyWire>;
}

impl dyn AnyList + '_ {
    /// Returns the items in order.
    pub fn items(&self) -> impl Iterator<Item = &dyn AnyWire> {
        (0..self.item_count()).filter_map(|index| self.item(index))
    }
}

/// As much of a value as is needed to check it against a field's bounds and patterns.
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// A string, or an enum's value.
    Text(&'a str),
    /// A whole number.
    Integer(i64),
    /// A list of this length.
    List(usize),
    /// Any other value. No bound applies to it.
    Opaque,
}

impl View<'_> {
    /// Returns whether this is a zero value in Go, which cannot tell it from an unset field.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Text("") | Self::Integer(0) | Self::List(0))
    }
}
