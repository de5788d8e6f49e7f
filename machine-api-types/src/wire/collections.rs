//! Makes lists and maps wire types.
//!
//! An item that cannot be read becomes an empty one, as `null` does in Go, so that the other items
//! stay at their index. A collection has no `rest` of its own: if any item is not decoded exactly,
//! the enclosing struct keeps the whole collection as it was written.

use std::collections::BTreeMap;

use serde::de::{MapAccess, SeqAccess};
use serde_json::Value;
use serde_json::value::Index;

use super::decode::ValueReader;
use super::encode::to_json;
use super::table::{Dialect, Shape, TypeInfo};
use super::traits::{Inspector, RawInput, View, Wire, keep_raw};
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
    ) -> Result<RawInput, A::Error> {
        let items = slot.get_or_insert_default();
        // These are the items that were not decoded exactly, each with its index.
        let mut raw_items = Vec::new();
        let mut item = None;
        while let Some(raw) = list.next_element_seed(ValueReader { slot: &mut item, dialect })? {
            if let Some(raw) = raw {
                raw_items.push((items.len(), raw));
            }
            items.push(item.take().unwrap_or_default());
        }
        if raw_items.is_empty() {
            return Ok(None);
        }
        Ok(rebuild_input(items, raw_items))
    }
}

impl<T: Wire + Default> Wire for BTreeMap<String, T> {
    const SHAPE: Shape = Shape::Map(&T::SHAPE);

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        mut map: A,
        dialect: Dialect,
    ) -> Result<RawInput, A::Error> {
        let items = slot.get_or_insert_default();
        let mut raw_items = BTreeMap::new();
        let mut item = None;
        while let Some(key) = map.next_key::<String>()? {
            if let Some(raw) = map.next_value_seed(ValueReader { slot: &mut item, dialect })? {
                raw_items.insert(key.clone(), raw);
            } else {
                // The key may have come before, and of two equal keys the last counts.
                raw_items.remove(&key);
            }
            items.insert(key, item.take().unwrap_or_default());
        }
        if raw_items.is_empty() {
            return Ok(None);
        }
        Ok(rebuild_input(items, raw_items))
    }
}

/// Returns a collection as it was written.
///
/// It encodes the decoded `items`, and puts each raw item back at its index or key.
#[cold]
fn rebuild_input(
    items: &impl Wire,
    raw_items: impl IntoIterator<Item = (impl Index, Box<Value>)>,
) -> RawInput {
    let mut input = to_json(items);
    for (index_or_key, raw) in raw_items {
        if let Some(item) = input.get_mut(index_or_key) {
            *item = *raw;
        }
    }
    keep_raw(input)
}
