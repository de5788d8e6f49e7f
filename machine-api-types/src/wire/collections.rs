//! Lists and maps as fields.
//!
//! An item that cannot be read becomes an empty one, as `null` does in Go. That keeps the others
//! at their index, and the parent struct keeps the collection as it was written.

use std::collections::BTreeMap;

use serde::de::{MapAccess, SeqAccess};
use serde_json::Value;

use super::decode::AnyValue;
use super::{Dialect, Inexact, Inspector, Shape, TypeInfo, View, Wire, to_json};
use crate::Cursor;

impl<T: Wire + Default> Wire for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);
    const TYPE_INFO: &'static TypeInfo = T::TYPE_INFO;

    fn as_view(&self) -> View<'_> {
        View::List(self.len())
    }

    fn item_view(&self, index: usize) -> View<'_> {
        self.get(index).map_or(View::Opaque, Wire::as_view)
    }

    fn inspect(&self, at: &Cursor<'_>, inspector: &mut impl Inspector) {
        for (index, item) in self.iter().enumerate() {
            inspector.item(item, &at.index(index));
        }
    }

    fn read_list<'de, A: SeqAccess<'de>>(
        slot: &mut Option<Self>,
        mut list: A,
        dialect: Dialect,
    ) -> Result<Inexact, A::Error> {
        let (items, mut item) = (slot.get_or_insert_default(), None);
        let mut inexact = Vec::new();
        while let Some(raw) = list.next_element_seed(AnyValue(&mut item, dialect))? {
            inexact.extend(raw.map(|raw| (items.len(), raw)));
            items.push(item.take().unwrap_or_default());
        }
        Ok(if inexact.is_empty() { None } else { rebuild_input(items, inexact) })
    }
}

impl<T: Wire + Default> Wire for BTreeMap<String, T> {
    const SHAPE: Shape = Shape::Map(&T::SHAPE);

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        mut map: A,
        dialect: Dialect,
    ) -> Result<Inexact, A::Error> {
        let (items, mut item) = (slot.get_or_insert_default(), None);
        let mut inexact = BTreeMap::new();
        while let Some(key) = map.next_key::<String>()? {
            match map.next_value_seed(AnyValue(&mut item, dialect))? {
                Some(raw) => inexact.insert(key.clone(), raw),
                None => inexact.remove(&key),
            };
            items.insert(key, item.take().unwrap_or_default());
        }
        Ok(if inexact.is_empty() { None } else { rebuild_input(items, inexact) })
    }
}

/// The collection as it was written, from its items and the input of the inexact ones.
#[cold]
fn rebuild_input(
    items: &impl Wire,
    inexact: impl IntoIterator<Item = (impl serde_json::value::Index, Box<Value>)>,
) -> Inexact {
    let mut input = to_json(items);
    for (place, raw) in inexact {
        if let Some(item) = input.get_mut(place) {
            *item = *raw;
        }
    }
    Some(Box::new(input))
}
