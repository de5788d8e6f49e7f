//! Checks the Prism categories of a VM.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1::nutanix::Category;

use crate::Report;
use crate::codes::{DUPLICATE_WARNING, LENGTH};
use crate::lists::{Duplicate, duplicates, indexed};

const MAX_BYTES: usize = 64;

pub(super) fn check(categories: &Option<Vec<Category>>, at: &Cursor<'_>, report: &mut Report) {
    for (index, category) in indexed(categories) {
        let at = at.index(index);
        check_length(&category.key, &at.field("key"), report);
        check_length(&category.value, &at.field("value"), report);
    }
    // The controller puts the categories into a map.
    for Duplicate { index, first, key } in duplicates(categories, |it| non_empty(&it.key)) {
        let message = format!(
            "{} is also the key of item {first}, and the VM gets only the last value; remove one",
            quote(key)
        );
        report.push(DUPLICATE_WARNING.at(&at.index(index).field("key"), message));
    }
}

fn check_length(text: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(text) = text
        && text.len() > MAX_BYTES
    {
        let message = format!("must have at most {MAX_BYTES} bytes, not {}", text.len());
        report.push(LENGTH.at(at, message));
    }
}
