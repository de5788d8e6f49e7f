//! Writes remarks as a SARIF 2.1.0 log, which code scanning services read.
//!
//! The results come first and the rules last, so that nothing but the codes is held in memory.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use machine_api::validation::Severity;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::remark::Remark;
use crate::console::Console;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// The characters of a path that are escaped in a URI.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Holds the codes that were printed so far.
#[derive(Default)]
pub(super) struct Sarif {
    codes: BTreeSet<&'static str>,
}

impl Sarif {
    pub(super) fn start(console: &mut Console) -> io::Result<()> {
        console.print(&format!(r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"results":["#))
    }

    pub(super) fn print(&mut self, remark: &Remark<'_>, console: &mut Console) -> io::Result<()> {
        console.print(if self.codes.is_empty() { "\n" } else { ",\n" })?;
        self.codes.insert(remark.code);
        let level = match remark.severity {
            Some(Severity::Error) => "error",
            Some(_) => "warning",
            None => "note",
        };
        console.print_json(&json!({
            "ruleId": remark.code,
            "level": level,
            "message": {"text": plain_text(&remark.message)},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri(remark)},
                "region": {"startLine": remark.line, "startColumn": remark.column},
            }}],
        }))
    }

    pub(super) fn finish(self, console: &mut Console) -> io::Result<()> {
        let rules: Vec<_> = self.codes.iter().map(|code| json!({"id": code})).collect();
        let version = env!("CARGO_PKG_VERSION");
        console.print("\n],\"columnKind\":\"unicodeCodePoints\",\"tool\":")?;
        console.print_json(
            &json!({"driver": {"name": "mapictl", "version": version, "rules": rules}}),
        )?;
        console.print("}]}\n")
    }
}

/// Keeps a viewer from reading a user's `[text](address)` as a link.
fn plain_text(message: &str) -> String {
    message.replace("](", "] (")
}

fn uri(remark: &Remark<'_>) -> String {
    let Some(path) = remark.path() else { return "stdin".to_owned() };
    let encoded = utf8_percent_encode(&path, ESCAPED).to_string();
    if Path::new(&path).is_absolute() {
        return format!("file:///{}", encoded.trim_start_matches('/'));
    }
    encoded
}
