//! Writes a remark as a workflow command, which GitHub Actions shows on its line of a pull request.

use machine_api::validation::Severity;
use machine_api_support::text::printable;

use super::remark::Remark;

/// Returns the command for one remark, with its line end.
pub(super) fn command(remark: &Remark<'_>) -> String {
    let level = match remark.severity {
        Some(Severity::Error) => "error",
        Some(_) => "warning",
        None => "notice",
    };
    let mut place = String::new();
    if let Some(path) = remark.path() {
        let file = escape(&path).replace(':', "%3A").replace(',', "%2C");
        place = format!("file={file},line={},col={},", remark.line, remark.column);
    }
    format!("::{level} {place}title={}::{}\n", remark.code, escape(&remark.message))
}

/// Keeps a user's text on one line, so that it cannot begin a command of its own.
fn escape(text: &str) -> String {
    let text = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    printable(&text).into_owned()
}
