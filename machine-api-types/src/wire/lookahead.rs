//! Reads the first entries of a mapping, to decide which type to decode the whole of it as.
//!
//! serde's input cannot be rewound. So the entries that were read ahead are buffered, and are given
//! out again before the remaining ones.

use std::collections::VecDeque;

use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess};
use serde_json::Value;

/// A mapping that gives all of its entries from the start, though some were already read.
pub(crate) struct Lookahead<A> {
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
    /// Reads entries until `decide` returns something. Returns that, and the whole mapping.
    ///
    /// `decide` is shown each key first alone, and then with its value. So a value is not buffered
    /// when its key is enough.
    pub(crate) fn read_until<T>(
        mut map: A,
        decide: impl Fn(&str, Option<&Value>) -> Option<T>,
    ) -> Result<(Option<T>, Self), A::Error> {
        let mut buffered = VecDeque::new();
        while let Some(key) = map.next_key::<String>()? {
            let mut value = None;
            let mut decision = decide(&key, None);
            if decision.is_none() {
                value = Some(map.next_value()?);
                decision = decide(&key, value.as_ref());
            }
            buffered.push_back(BufferedEntry { key, value });
            if decision.is_some() {
                return Ok((decision, Self { buffered, remaining: Some(map), next_value: None }));
            }
        }
        Ok((None, Self { buffered, remaining: None, next_value: None }))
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
