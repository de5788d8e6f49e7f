//! Parses the YAML that a `|` block holds, such as a policy's `object-templates-raw`.

use std::sync::Arc;

use crate::error::ReadError;
use crate::node::Node;
use crate::parse::parse;
use crate::source::{Position, Source, Span};

/// Holds the parsed YAML of a block, whose places are those in the file around it.
pub(crate) struct Block {
    pub(crate) source: Arc<Source>,
    pub(crate) roots: Vec<Result<Node, ReadError>>,
}

/// Parses `value`, which is the string at `span` of `outer`.
///
/// It returns `None` if the string is quoted or folded, since its lines are then not the file's.
pub(crate) fn parse_block(outer: &Source, span: Span, value: &str) -> Option<Block> {
    let first_line = value.lines().find(|line| !line.trim().is_empty())?.trim();
    let (before, after) = outer.text.split_at_checked(span.start as usize)?;
    // The span begins at the `|` or within the block's first lines.
    let start = before.trim_end_matches(' ').len();
    let mut lines = outer.text.get(start..span.end as usize)?.lines().enumerate().peekable();
    if after.starts_with('|') {
        lines.next();
    }
    while lines.next_if(|(_, line)| line.trim().is_empty()).is_some() {}
    let &(skipped, written) = lines.peek()?;
    if written.trim() != first_line {
        return None;
    }

    // The lines keep the file's indentation, so that columns are right too.
    let mut text = String::new();
    for expected in value.lines().skip_while(|line| line.trim().is_empty()) {
        let (_, written) = lines.next()?;
        if written.trim() != expected.trim() {
            return None;
        }
        text += written;
        text.push('\n');
    }
    let origin = Position { line: outer.stream_line(span.line) - 1 + skipped, column: 0 };
    let source = Arc::new(outer.part(text, origin));
    Some(Block { roots: parse(&source), source })
}
