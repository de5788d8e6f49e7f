//! Reads edited text as any manifest is read, to check that it has the intended data.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::node::Node;
use crate::parse::parse;
use crate::source::{Position, Source};
use crate::unparsed::documents_in;

/// Parses `text`, and returns its object if that is `expected`.
pub(super) fn read_back(text: &str, expected: &Value) -> Option<Node> {
    let root = parse_object(text)?;
    // Unlike `to_json`, this fails on a value that is invalid, such as that of a repeated key.
    let data = Value::deserialize(&root).ok()?;
    (data == *expected).then_some(root)
}

/// Parses a text that has exactly one document.
pub(super) fn parse_object(text: &str) -> Option<Node> {
    let source = Source::new(text.to_owned(), None, Position::default());
    let [root] = <[_; 1]>::try_from(parse(&source)).ok()?;
    root.ok()
}

/// Returns whether the objects in `text` have the `expected` fingerprints. An object that cannot be
/// read has none.
pub(super) fn reads_as(text: &str, expected: &[Option<u64>]) -> bool {
    let source = Arc::new(Source::new(text.to_owned(), None, Position::default()));
    let found = documents_in(&source, 0)
        .into_iter()
        .map(|document| document.ok().map(|document| fingerprint(&document.to_json())));
    found.eq(expected.iter().copied())
}

/// Stands in for an object, so that a long `List` is not held in memory twice.
pub(super) fn fingerprint(object: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    object.hash(&mut hasher);
    hasher.finish()
}
