//! Walks optional lists, and finds the duplicates in them.

use std::collections::BTreeMap;

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;

use crate::Report;
use crate::codes::DUPLICATE;

/// Returns the items of an optional list. An absent list has none.
pub(crate) fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// Returns the items of an optional list, each with its index.
pub(crate) fn indexed<T>(list: &Option<Vec<T>>) -> impl Iterator<Item = (usize, &T)> {
    items(list).iter().enumerate()
}

/// Describes an item that has the same key as an earlier one.
pub(crate) struct Duplicate<'a> {
    pub(crate) index: usize,
    /// The index of the first item with this key.
    pub(crate) first: usize,
    pub(crate) key: &'a str,
}

/// Returns each item whose key an earlier item has. Items without a key are skipped.
pub(crate) fn duplicates<'a, T>(
    list: &'a Option<Vec<T>>,
    key_of: impl Fn(&'a T) -> Option<&'a str>,
) -> impl Iterator<Item = Duplicate<'a>> {
    // Searching the first few items is quicker than building a map, and most lists have no more.
    const SEARCHED_ITEMS: usize = 8;
    let mut first_index_by_key = BTreeMap::new();
    indexed(list).filter_map(move |(index, item)| {
        let key = key_of(item)?;
        let mut searched = items(list).iter().take(SEARCHED_ITEMS);
        let first = match searched.position(|other| key_of(other) == Some(key)) {
            Some(first) => first,
            None => *first_index_by_key.entry(key).or_insert(index),
        };
        if first == index { None } else { Some(Duplicate { index, first, key }) }
    })
}

/// Refuses each string that repeats an earlier one.
pub(crate) fn check_set(list: &Option<Vec<String>>, at: &Cursor<'_>, report: &mut Report) {
    for Duplicate { index, first, key } in duplicates(list, |text| Some(text)) {
        let message = format!("{} is also item {first}; remove one", quote(key));
        report.push(DUPLICATE.at(&at.index(index), message));
    }
}

/// Refuses each item whose `field`, which `key_of` reads, repeats that of an earlier item.
pub(crate) fn check_unique<'a, T>(
    list: &'a Option<Vec<T>>,
    field: &str,
    key_of: impl Fn(&'a T) -> Option<&'a str>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for Duplicate { index, first, key } in duplicates(list, key_of) {
        let message =
            format!("{} is already used by item {first}; change or remove one", quote(key));
        report.push(DUPLICATE.at(&at.index(index).field(field), message));
    }
}
