//! Reading the start of a mapping, to decide how to decode the whole.

use std::collections::VecDeque;

use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess};
use serde_json::Value;

/// A mapping that gives its entries from the start, though some were already read.
pub(crate) struct Peeked<A> {
    /// The last one may still have its value in `rest`.
    read: VecDeque<(String, Option<Value>)>,
    /// `None` once it has ended.
    rest: Option<A>,
    next_value: Option<Value>,
}

impl<'de, A: MapAccess<'de>> Peeked<A> {
    /// Reads until `tell` answers. It is shown each key first alone, and then with its value.
    pub(crate) fn until<T>(
        mut map: A,
        tell: impl Fn(&str, Option<&Value>) -> Option<T>,
    ) -> Result<(Option<T>, Self), A::Error> {
        let mut read = VecDeque::new();
        while let Some(key) = map.next_key::<String>()? {
            let (answer, value) = match tell(&key, None) {
                Some(answer) => (Some(answer), None),
                None => {
                    let value = map.next_value()?;
                    (tell(&key, Some(&value)), Some(value))
                }
            };
            read.push_back((key, value));
            if answer.is_some() {
                return Ok((answer, Self { read, rest: Some(map), next_value: None }));
            }
        }
        Ok((None, Self { read, rest: None, next_value: None }))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Peeked<A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        if let Some((key, value)) = self.read.pop_front() {
            self.next_value = value;
            return seed.deserialize(key.into_deserializer()).map(Some);
        }
        self.rest.as_mut().map_or(Ok(None), |rest| rest.next_key_seed(seed))
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match (self.next_value.take(), &mut self.rest) {
            (None, Some(rest)) => rest.next_value_seed(seed),
            (value, _) => seed.deserialize(value.unwrap_or_default()).map_err(Error::custom),
        }
    }
}
