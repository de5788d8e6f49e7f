//! Decides which findings the user has allowed, with `--allow` or with a comment in the manifest.

use std::collections::HashMap;
use std::sync::Arc;

use machine_api::manifest::Unparsed;

/// What a comment begins with, as in `# mapictl: allow unknown-field, no-effect`.
const MARKER: &str = "mapictl:";

/// Holds the codes that are allowed everywhere, and those that are allowed on single lines.
#[derive(Clone, Default)]
pub(super) struct Allowed {
    everywhere: Option<Arc<[String]>>,
    by_line: Option<Arc<HashMap<usize, Vec<String>>>>,
}

impl Allowed {
    pub(super) fn everywhere(codes: &[String]) -> Self {
        let everywhere = if codes.is_empty() { None } else { Some(codes.into()) };
        Self { everywhere, by_line: None }
    }

    /// Returns these codes, and those that the comments in one document allow.
    ///
    /// A comment counts for its own line or, if it stands alone, for the next that is no comment.
    pub(super) fn with_comments_of(&self, document: &Unparsed) -> Self {
        let Some((text, first_line)) = document.text_and_line() else { return self.clone() };
        if !text.contains(MARKER) {
            return self.clone();
        }
        let mut by_line = HashMap::new();
        let mut codes = Vec::new();
        for (number, line) in (first_line..).zip(text.lines()) {
            codes.extend(codes_in_comment(line).map(str::to_owned));
            let content = line.trim_start();
            let has_content = !content.is_empty() && !content.starts_with('#');
            if has_content && !content.starts_with("---") && !codes.is_empty() {
                codes.sort_unstable();
                by_line.insert(number, std::mem::take(&mut codes));
            }
        }
        Self { everywhere: self.everywhere.clone(), by_line: Some(Arc::new(by_line)) }
    }

    /// Returns whether a finding is allowed. `line` is called only if there are comments.
    pub(super) fn has(&self, code: &str, line: impl FnOnce() -> usize) -> bool {
        if self.everywhere.as_ref().is_some_and(|codes| codes.iter().any(|it| it == code)) {
            return true;
        }
        let Some(by_line) = &self.by_line else { return false };
        let Some(codes) = by_line.get(&line()) else { return false };
        codes.binary_search_by(|allowed| allowed.as_str().cmp(code)).is_ok()
    }
}

/// Returns the codes that a line's comment allows. Any words after them are the user's reason.
fn codes_in_comment(line: &str) -> impl Iterator<Item = &str> {
    let mut codes = Vec::new();
    for item in after_allow(line).unwrap_or_default().split(',') {
        let item = item.trim();
        let end = item.find(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        codes.push(&item[..end.unwrap_or(item.len())]);
        if end.is_some() {
            break;
        }
    }
    codes.into_iter().filter(|code| !code.is_empty())
}

fn after_allow(line: &str) -> Option<&str> {
    let (before, after) = line.rsplit_once(MARKER)?;
    let before_comment = before.trim_end().strip_suffix('#')?.trim_end_matches('#');
    // A `#` begins a comment only after white space.
    if !before_comment.is_empty() && !before_comment.ends_with(char::is_whitespace) {
        return None;
    }
    after.trim_start().strip_prefix("allow")?.strip_prefix(char::is_whitespace)
}
