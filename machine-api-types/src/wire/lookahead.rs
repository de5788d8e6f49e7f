//! Reads the first entries of a mapping, to decide which type to decode the whole of it as.
//!
//! serde's input cannot be rewound. So the entries that were read ahead are buffered, and are given
//! out again before the remaining ones.

use std::collections::VecDeque;

use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess};
use serde_json::{Map, Value};

/// A mapping that gives all of its entries from the start, though some were already read.
pub(super) struct Lookahead<A> {
    /// The entries that were read ahead, and have not been given out again.
    buffered: VecDeque<BufferedEntry>,
    /// The input after those entries, or `None` if reading ahead reached its end.
    remaining: Option<A>,
    /// The buffered value of the key that was given out last.
    next_value: Option<Value>,
}

struct BufferedEntry {
    key: String,
    /// This is `None` if reading ahead stopped at the key. The value is then next in the input.
    value: Option<Value>,
}

impl<'de, A: MapAccess<'de>> Lookahead<A> {
    pub(super) fn new(map: A) -> Self {
        Self { buffered: VecDeque::new(), remaining: Some(map), next_value: None }
    }

    /// Reads entries until `is_enough` returns `true`, for a key alone or for one with its value.
    pub(super) fn read_until(
        &mut self,
        is_enough: &mut dyn FnMut(&str, Option<&Value>) -> bool,
    ) -> Result<(), A::Error> {
        let Some(map) = &mut self.remaining else { return Ok(()) };
        while let Some(key) = map.next_key::<String>()? {
            if is_enough(&key, None) {
                self.buffered.push_back(BufferedEntry { key, value: None });
                return Ok(());
            }
            let value = map.next_value()?;
            let is_last = is_enough(&key, Some(&value));
            self.buffered.push_back(BufferedEntry { key, value: Some(value) });
            if is_last {
                return Ok(());
            }
        }
        self.remaining = None;
        Ok(())
    }

    /// Reads all entries as JSON. The buffered values are moved, and not decoded again.
    pub(super) fn read_json_object(&mut self) -> Result<Map<String, Value>, A::Error> {
        let mut entries = Map::new();
        while let Some(BufferedEntry { key, value }) = self.buffered.pop_front() {
            match value {
                Some(value) => entries.insert(key, value),
                None => entries.insert(key, self.next_value()?),
            };
        }
        while let Some((key, value)) = self.next_entry()? {
            entries.insert(key, value);
        }
        Ok(entries)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Lookahead<A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        if let Some(entry) = self.buffered.pop_front() {
            self.next_value = entry.value;
            return seed.deserialize(entry.key.into_deserializer()).map(Some);
        }
        match &mut self.remaining {
            Some(remaining) => remaining.next_key_seed(seed),
            None => Ok(None),
        }
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        if let Some(value) = self.next_value.take() {
            return seed.deserialize(value).map_err(Error::custom);
        }
        match &mut self.remaining {
            Some(remaining) => remaining.next_value_seed(seed),
            None => Err(Error::custom("a value was asked for after the end of its mapping")),
        }
    }
}
