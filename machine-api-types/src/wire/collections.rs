//! Lists and maps as fields.
//!
//! An item that cannot be read becomes an empty one, as `null` does in Go. That keeps the others
//! at their index, and the parent struct keeps the collection as it was written.

use std::collections::BTreeMap;

use serde::de::{MapAccess, SeqAccess};
use serde_json::Value;

use super::decode::AnyValue;
use super::{Decoded, Dialect, Shape, View, Wire, to_json};

impl<T: Wire + Default> Wire for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);

    fn as_view(&self) -> View<'_> {
        View::List(self)
    }

    fn read_list<'de, A: SeqAccess<'de>>(
        mut list: A,
        dialect: Dialect,
    ) -> Result<Decoded<Self>, A::Error> {
        let mut items = Vec::new();
        let mut inexact = Vec::new();
        while let Some(decoded) = list.next_element_seed(AnyValue::<T>::new(dialect))? {
            let (item, raw) = decoded.into_parts();
            inexact.extend(raw.map(|raw| (items.len(), raw)));
            items.push(item.unwrap_or_default());
        }
        Ok(with_input(items, inexact))
    }
}

impl<T: Wire + Default> Wire for BTreeMap<String, T> {
    const SHAPE: Shape = Shape::Map(&T::SHAPE);

    fn read_map<'de, A: MapAccess<'de>>(
        mut map: A,
        dialect: Dialect,
    ) -> Result<Decoded<Self>, A::Error> {
        let mut items = BTreeMap::new();
        let mut inexact = BTreeMap::new();
        while let Some(key) = map.next_key::<String>()? {
            let (item, raw) = map.next_value_seed(AnyValue::<T>::new(dialect))?.into_parts();
            match raw {
                Some(raw) => inexact.insert(key.clone(), raw),
                None => inexact.remove(&key),
            };
            items.insert(key, item.unwrap_or_default());
        }
        Ok(with_input(items, inexact))
    }
}

/// Rebuilds the input, if need be, from the items and the input of the inexact ones.
fn with_input<C: Wire>(
    items: C,
    inexact: impl IntoIterator<Item = (impl serde_json::value::Index, Box<Value>)>,
) -> Decoded<C> {
    let mut input = None;
    for (place, raw) in inexact {
        if let Some(item) = input.get_or_insert_with(|| to_json(&items)).get_mut(place) {
            *item = *raw;
        }
    }
    Decoded::new(items, input)
}
