//! A parsed document: JSON values that know where they stood.

use machine_api_types::internal::Cursor;
use machine_api_types::{FieldPath, PathStep};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::{Error, Number, Value};

use crate::ReadErrorKind;
use crate::source::Span;

/// A mapping of up to this many entries is searched in order. A larger one is sorted by key, so that
/// locating a finding on each of its keys does not take quadratic time.
pub(crate) const SMALL: usize = 16;

/// Adds an item. A long vector grows by an eighth, since doubling it could take hundreds of MB.
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() && items.len() >= 1 << 16 {
        items.reserve_exact(items.len() / 8);
    }
    items.push(item);
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) data: Data,
}

#[derive(Clone)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
    /// A fault that spoils only its own object, and not the others of a `List`.
    Fault(Box<ReadErrorKind>),
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) key_span: Span,
    pub(crate) value: Node,
    /// Where the key was written again, with the same value.
    pub(crate) repeated_at: Option<Box<Span>>,
}

impl Entry {
    pub(crate) fn new(key: String, key_span: Span, value: Node) -> Self {
        Self { key, key_span, value, repeated_at: None }
    }
}

/// Puts a mapping's entries in the order that lookups expect.
pub(crate) fn sort_if_large(entries: &mut [Entry]) {
    if entries.len() > SMALL {
        entries.sort_unstable_by(|a, b| a.key.cmp(&b.key));
    }
}

/// How much a node holds, with all that is inside it.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// Its keys and values.
    pub(crate) values: usize,
    /// The length of its keys and strings.
    pub(crate) text_bytes: usize,
    pub(crate) depth: usize,
}

impl Size {
    fn add(&mut self, child: Self) {
        self.values += child.values;
        self.text_bytes += child.text_bytes;
        self.depth = self.depth.max(child.depth + 1);
    }
}

impl Node {
    pub(crate) fn entries(&self) -> &[Entry] {
        match &self.data {
            Data::Map(entries) => entries,
            _ => &[],
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries();
        if entries.len() <= SMALL {
            return entries.iter().find(|entry| entry.key == key);
        }
        entries.get(entries.binary_search_by(|entry| entry.key.as_str().cmp(key)).ok()?)
    }

    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        match &self.get(key)?.data {
            Data::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The key at `path`, and its value if that is a scalar. When the path leads nowhere, the last
    /// key on the way.
    pub(crate) fn spans(&self, path: &FieldPath) -> (Span, Option<Span>) {
        let (mut key, mut node) = (self.heading(), self);
        for step in path.steps() {
            let Some(child) = node.child(step) else { return (key, None) };
            (key, node) = child;
        }
        let is_scalar = !matches!(node.data, Data::Null | Data::List(_) | Data::Map(_));
        (key, is_scalar.then_some(node.span))
    }

    fn child(&self, step: &PathStep) -> Option<(Span, &Node)> {
        match (step, &self.data) {
            (PathStep::Index(index), Data::List(items)) => {
                items.get(*index).map(|item| (item.heading(), item))
            }
            (PathStep::Field(name) | PathStep::Key(name), Data::Map(entries)) => {
                // A provider spec's keys may be in any case.
                let exact = self.entry(name);
                let respelt = || entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(name));
                exact.or_else(respelt).map(|entry| (entry.key_span, &entry.value))
            }
            _ => None,
        }
    }

    /// What to mark for a value that has no key.
    fn heading(&self) -> Span {
        let first = self.entries().first().filter(|_| self.entries().len() <= SMALL);
        first.map_or(self.span, |entry| entry.key_span)
    }

    /// Calls `visit` with this node and each one inside it, and with its entry if it has one.
    pub(crate) fn walk(
        &self,
        entry: Option<&Entry>,
        at: &Cursor<'_>,
        visit: &mut impl FnMut(&Node, Option<&Entry>, &Cursor<'_>),
    ) {
        visit(self, entry, at);
        if let Data::List(items) = &self.data {
            for (index, item) in items.iter().enumerate() {
                item.walk(None, &at.index(index), visit);
            }
        }
        for entry in self.entries() {
            entry.value.walk(Some(entry), &at.field(&entry.key), visit);
        }
    }

    pub(crate) fn size(&self) -> Size {
        let mut size = Size { values: 1, text_bytes: 0, depth: 0 };
        match &self.data {
            Data::Text(text) => size.text_bytes = text.len(),
            Data::List(items) => {
                size.depth = 1;
                for item in items {
                    size.add(item.size());
                }
            }
            Data::Map(entries) => {
                size.depth = 1;
                for entry in entries {
                    size.add(Size { values: 1, text_bytes: entry.key.len(), depth: 0 });
                    size.add(entry.value.size());
                }
            }
            _ => {}
        }
        size
    }

    /// Whether both are the same JSON. It copies neither, since they may be huge.
    pub(crate) fn has_same_data(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) => a == b,
            (Data::Text(a), Data::Text(b)) => a == b,
            (Data::List(a), Data::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.has_same_data(b))
            }
            (Data::Map(a), Data::Map(b)) => {
                let is_in_other = |entry: &Entry| {
                    other.get(&entry.key).is_some_and(|value| value.has_same_data(&entry.value))
                };
                a.len() == b.len() && a.iter().all(is_in_other)
            }
            _ => false,
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        match &self.data {
            Data::Null | Data::Fault(_) => Value::Null,
            Data::Bool(value) => Value::Bool(*value),
            Data::Number(number) => Value::Number(number.clone()),
            Data::Text(text) => Value::String(text.clone()),
            Data::List(items) => items.iter().map(Node::to_json).collect(),
            Data::Map(entries) => {
                entries.iter().map(|entry| (entry.key.as_str(), entry.value.to_json())).collect()
            }
        }
    }
}

impl<'de> Deserializer<'de> for &'de Node {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.data {
            Data::Null => visitor.visit_unit(),
            Data::Bool(value) => visitor.visit_bool(*value),
            Data::Number(number) => number.deserialize_any(visitor),
            Data::Text(text) => visitor.visit_borrowed_str(text),
            Data::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Data::Map(entries) => {
                let entries = entries.iter().map(|entry| (entry.key.as_str(), &entry.value));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            Data::Fault(kind) => Err(Error::custom(kind)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.data {
            Data::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.to_json().deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for &'de Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
