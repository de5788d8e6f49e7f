//! Defines the tree that a document is parsed into: JSON values, each with its place in the text.

use machine_api_types::internal::Cursor;
use machine_api_types::{FieldPath, PathStep};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::{Error, Number, Value};

use crate::error::ReadErrorKind;
use crate::source::Span;

/// The most entries of a mapping that is searched in order. A larger mapping is sorted by key, so
/// that locating a finding on each of its keys does not take quadratic time.
pub(crate) const MAX_UNSORTED_ENTRIES: usize = 16;

/// Adds an item. A long vector grows by an eighth, since doubling it could take hundreds of MB.
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() && items.len() >= 1 << 16 {
        items.reserve_exact(items.len() / 8);
    }
    items.push(item);
}

/// Holds a value and its place in the text.
#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) data: Data,
}

/// Holds a value of any JSON type.
#[derive(Clone)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
    /// A value that cannot be read. It stays in the tree so that it fails only its own object,
    /// and not the other items of a `List`.
    Invalid(Box<ReadErrorKind>),
}

/// Holds one key of a mapping, and its value.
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
    if entries.len() > MAX_UNSORTED_ENTRIES {
        entries.sort_unstable_by(|a, b| a.key.cmp(&b.key));
    }
}

/// Measures a node, with all that is inside it.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// The number of keys and values.
    pub(crate) values: usize,
    /// The length of the keys and strings.
    pub(crate) text_bytes: usize,
    /// The number of lists and mappings inside each other.
    pub(crate) depth: usize,
}

impl Size {
    fn add(&mut self, child: Self) {
        self.values += child.values;
        self.text_bytes += child.text_bytes;
        self.depth = self.depth.max(child.depth + 1);
    }
}

/// Holds the places of a field's key and value.
pub(crate) struct FieldSpans {
    pub(crate) key: Span,
    /// The place of the value, if the field is present and is a string, number or boolean.
    pub(crate) scalar: Option<Span>,
}

impl FieldSpans {
    pub(crate) fn value_or_key(&self) -> Span {
        self.scalar.unwrap_or(self.key)
    }
}

impl Node {
    /// Returns the entries of a mapping. Any other value has none.
    pub(crate) fn entries(&self) -> &[Entry] {
        match &self.data {
            Data::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Returns the items of a list. Any other value has none.
    pub(crate) fn items(&self) -> &[Node] {
        match &self.data {
            Data::List(items) => items,
            _ => &[],
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries();
        if entries.len() <= MAX_UNSORTED_ENTRIES {
            return entries.iter().find(|entry| entry.key == key);
        }
        let position = entries.binary_search_by(|entry| entry.key.as_str().cmp(key)).ok()?;
        entries.get(position)
    }

    pub(crate) fn get_str(&self, key: &str) -> Option<&str> {
        match &self.get(key)?.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the places of the field at `path`. If it is absent, the key is the last one that
    /// was found on the way to it.
    pub(crate) fn spans(&self, path: &FieldPath) -> FieldSpans {
        let mut key = self.first_key_span();
        let mut node = self;
        for step in path.steps() {
            let Some((child_key, child)) = node.child(step) else {
                return FieldSpans { key, scalar: None };
            };
            key = child_key;
            node = child;
        }
        match node.data {
            Data::Null | Data::List(_) | Data::Map(_) => FieldSpans { key, scalar: None },
            _ => FieldSpans { key, scalar: Some(node.span) },
        }
    }

    /// Returns the node that `step` leads to, after the place of its key.
    fn child(&self, step: &PathStep) -> Option<(Span, &Node)> {
        match (step, &self.data) {
            (PathStep::Index(index), Data::List(items)) => {
                let item = items.get(*index)?;
                Some((item.first_key_span(), item))
            }
            (PathStep::Field(name) | PathStep::Key(name), Data::Map(entries)) => {
                let entry = match self.entry(name) {
                    Some(entry) => entry,
                    // A provider spec's keys may be in any case.
                    None => entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(name))?,
                };
                Some((entry.key_span, &entry.value))
            }
            _ => None,
        }
    }

    /// Returns the place to mark for a value that has no key of its own, such as a list's item.
    ///
    /// That is its first key, or the value itself if it has no keys or they have been sorted.
    fn first_key_span(&self) -> Span {
        let entries = self.entries();
        match entries.first() {
            Some(first) if entries.len() <= MAX_UNSORTED_ENTRIES => first.key_span,
            _ => self.span,
        }
    }

    /// Calls `visit` with this node and each one inside it, and with its entry if it has one.
    pub(crate) fn walk(
        &self,
        entry: Option<&Entry>,
        path: &Cursor<'_>,
        visit: &mut impl FnMut(&Node, Option<&Entry>, &Cursor<'_>),
    ) {
        visit(self, entry, path);
        if let Data::List(items) = &self.data {
            for (index, item) in items.iter().enumerate() {
                item.walk(None, &path.index(index), visit);
            }
        }
        for entry in self.entries() {
            entry.value.walk(Some(entry), &path.field(&entry.key), visit);
        }
    }

    pub(crate) fn size(&self) -> Size {
        let mut size = Size { values: 1, text_bytes: 0, depth: 0 };
        match &self.data {
            Data::String(text) => size.text_bytes = text.len(),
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

    /// Returns whether both nodes are the same JSON. It copies neither, since they may be huge.
    pub(crate) fn has_same_data(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) => a == b,
            (Data::String(a), Data::String(b)) => a == b,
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
            Data::Null | Data::Invalid(_) => Value::Null,
            Data::Bool(value) => Value::Bool(*value),
            Data::Number(number) => Value::Number(number.clone()),
            Data::String(text) => Value::String(text.clone()),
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
            Data::String(text) => visitor.visit_borrowed_str(text),
            Data::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Data::Map(entries) => {
                let entries = entries.iter().map(|entry| (entry.key.as_str(), &entry.value));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            Data::Invalid(kind) => Err(Error::custom(kind)),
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
