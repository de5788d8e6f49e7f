//! Sets one keyword of a schema, such as `maxLength` or `required`.

use schemars::Schema;
use serde_json::Value;

/// Sets `keyword` to `value`, and replaces any value that it had.
pub(super) fn set(schema: &mut Schema, keyword: &str, value: impl Into<Value>) {
    schema.insert(keyword.to_owned(), value.into());
}

/// Adds `item` to the list under `keyword`. A single value that is there becomes the first item.
pub(super) fn push(schema: &mut Schema, keyword: &str, item: impl Into<Value>) {
    let mut items = match schema.remove(keyword) {
        Some(Value::Array(items)) => items,
        Some(only) => vec![only],
        None => Vec::new(),
    };
    items.push(item.into());
    set(schema, keyword, items);
}
