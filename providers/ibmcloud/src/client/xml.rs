//! Reads the XML in which Object Storage replies.

use machine_api_provider::Error;
use roxmltree::{Document, Node};

use super::reply::bad_reply;

/// Returns the text of the first element with this name, if `body` is XML and has one.
pub(super) fn element_text(body: &[u8], element: &str) -> Option<String> {
    text_under(parse(body)?.root(), element)
}

/// Returns, for each element named `row`, the texts of the elements in it that `columns` names.
///
/// The text of a missing element is empty.
pub(super) fn rows<const N: usize>(
    operation: &str,
    body: &[u8],
    row: &str,
    columns: [&str; N],
) -> Result<Vec<[String; N]>, Error> {
    let document = parse(body).ok_or_else(|| bad_reply(operation, "is not XML"))?;
    let mut rows = Vec::new();
    for node in document.descendants() {
        if node.tag_name().name() == row {
            rows.push(columns.map(|column| text_under(node, column).unwrap_or_default()));
        }
    }
    Ok(rows)
}

/// Parses `body`. The parser's error is dropped, since it could quote a secret.
fn parse(body: &[u8]) -> Option<Document<'_>> {
    let text = str::from_utf8(body).ok()?;
    Document::parse(text.trim_start()).ok()
}

fn text_under(parent: Node<'_, '_>, element: &str) -> Option<String> {
    let node = parent.descendants().find(|node| node.tag_name().name() == element)?;
    node.text().map(str::to_owned)
}
