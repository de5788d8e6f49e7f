//! Helpers for rules on lists.

use std::collections::BTreeMap;

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;

use crate::Report;
use crate::finding::DUPLICATE;

/// The items of a list that may be absent, with their indexes.
pub(crate) fn indexed<T>(list: &Option<Vec<T>>) -> impl Iterator<Item = (usize, &T)> {
    list.iter().flatten().enumerate()
}

/// An item with the key of an earlier one.
pub(crate) struct Repeat<'a> {
    pub(crate) index: usize,
    pub(crate) first: usize,
    pub(crate) key: &'a str,
}

pub(crate) fn repeats<'a, T>(
    list: &'a Option<Vec<T>>,
    key_of: impl Fn(&'a T) -> Option<&'a str>,
) -> impl Iterator<Item = Repeat<'a>> {
    // Searching the first few is quicker than indexing them, and most lists have no more.
    const FEW: usize = 8;
    let mut later = BTreeMap::new();
    indexed(list).filter_map(move |(index, item)| {
        let key = key_of(item)?;
        let among_few =
            list.iter().flatten().take(FEW).position(|other| key_of(other) == Some(key));
        let first = among_few.unwrap_or_else(|| *later.entry(key).or_insert(index));
        (first != index).then_some(Repeat { index, first, key })
    })
}

/// Refuses each string that repeats an earlier one.
pub(crate) fn check_set(list: &Option<Vec<String>>, at: &Cursor<'_>, report: &mut Report) {
    for Repeat { index, first, key } in repeats(list, |text| Some(text)) {
        let message = format!("{} is also item {first}; remove one", quote(key));
        report.push(DUPLICATE.at(&at.index(index), message));
    }
}

/// Refuses each item whose `field` repeats that of an earlier one.
pub(crate) fn check_unique<'a, T>(
    list: &'a Option<Vec<T>>,
    field: &str,
    key_of: impl Fn(&'a T) -> Option<&'a str>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for Repeat { index, first, key } in repeats(list, key_of) {
        let message =
            format!("{} is already used by item {first}; change or remove one", quote(key));
        report.push(DUPLICATE.at(&at.index(index).field(field), message));
    }
}
