//! Makes lists and maps wire types.
//!
//! An item that cannot be read becomes an empty one, as `null` does in Go, so that the other items
//! stay at their index. A collection has no `rest` of its own: if any item is not decoded exactly,
//! the enclosing struct keeps the whole collection as it was written.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::Index;

use super::encode::to_json;
use super::input::{Input, RawInput, keep_raw};
use super::table::{Dialect, Shape, TypeInfo};
use super::traits::{AnyList, AnyWire, Contents, Inspector, View, Wire};
use crate::Cursor;

impl<T: Wire + Default> Wire for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);
    const TYPE_INFO: &'static TypeInfo = T::TYPE_INFO;

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, dialect: Dialect) -> RawInput {
        let Input::List(list) = input else { return input.keep() };
        let items = slot.insert(Vec::new());
        // These are the items that were not decoded exactly, each with its index.
        let mut raw_items = Vec::new();
        let mut item: Option<T> = None;
        while let Some(raw) = list.next_item(T::target(&mut item), dialect) {
            if let Some(raw) = raw {
                raw_items.push((items.len(), raw));
            }
            items.push(item.take().unwrap_or_default());
        }
        if raw_items.is_empty() {
            return None;
        }
        rebuild_input(items, raw_items)
    }

    #[inline]
    fn contents(&self) -> Contents<'_> {
        Contents::List(self)
    }

    #[inline]
    fn view(&self) -> View<'_> {
        View::List(self.len())
    }

    #[inline]
    fn inspect(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
        inspect_list(self, at, inspector);
    }
}

impl<T: Wire> AnyList for Vec<T> {
    fn item_count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> Option<&dyn AnyWire> {
        if index < self.len() { Some(&self[index]) } else { None }
    }
}

fn inspect_list(list: &dyn AnyList, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
    for (index, item) in list.items().enumerate() {
        inspector.item(item, &at.index(index));
    }
}

impl<T: Wire + Default> Wire for BTreeMap<String, T> {
    const SHAPE: Shape = Shape::Map(&T::SHAPE);

    #[inline]
    fn read(slot: &mut Option<Self>, input: Input<'_>, dialect: Dialect) -> RawInput {
        let Input::Map(map) = input else { return input.keep() };
        let items = slot.insert(BTreeMap::new());
        let mut raw_items = BTreeMap::new();
        let mut item: Option<T> = None;
        while let Some((key, raw)) = map.next_entry(T::target(&mut item), dialect) {
            if let Some(raw) = raw {
                raw_items.insert(key.clone(), raw);
            } else {
                // The key may have come before, and of two equal keys the last counts.
                raw_items.remove(&key);
            }
            items.insert(key, item.take().unwrap_or_default());
        }
        if raw_items.is_empty() {
            return None;
        }
        rebuild_input(items, raw_items)
    }

    #[inline]
    fn contents(&self) -> Contents<'_> {
        let mut entries: Vec<(&str, &dyn AnyWire)> = Vec::with_capacity(self.len());
        for (key, item) in self {
            entries.push((key, item));
        }
        Contents::Map(entries)
    }
}

/// Returns a collection as it was written.
///
/// It encodes the decoded `items`, and puts each raw item back at its index or key.
#[cold]
fn rebuild_input(
    items: &dyn AnyWire,
    raw_items: impl IntoIterator<Item = (impl Index, Box<Value>)>,
) -> RawInput {
    let mut input = to_json(&items);
    for (index_or_key, raw) in raw_items {
        if let Some(item) = input.get_mut(index_or_key) {
            *item = *raw;
        }
    }
    keep_raw(input)
}
