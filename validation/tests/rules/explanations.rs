//! Compares the codes that have an explanation with those that the source can report.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use machine_api_validation::{explain_code, finding_codes};
use regex_lite::Regex;
use walkdir::WalkDir;

/// Returns the code in each call of `error` and `warning`, which alone can make a rule.
fn codes_in_source() -> BTreeSet<String> {
    let call = Regex::new(r"(fn |\.|Finding::|Self::)?\b(?:error|warning)\(\s*([^,]*),\s*([^,)]*)")
        .unwrap();
    let validation = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [validation.join("src"), validation.join("../machine-api-types/src/check")];
    let mut codes = BTreeSet::new();
    for entry in folders.iter().flat_map(WalkDir::new).map(Result::unwrap) {
        if entry.file_type().is_dir() {
            continue;
        }
        for found in call.captures_iter(&fs::read_to_string(entry.path()).unwrap()) {
            let is_another_function = found.get(1).is_some();
            // A rule that takes its code from a finding adds no code.
            if is_another_function || found[3].ends_with(".code(") {
                continue;
            }
            let code = found[3].trim();
            assert!(code.starts_with('"'), "{entry:?}: write the code in the call: {}", &found[0]);
            codes.insert(code.trim_matches('"').to_owned());
        }
    }
    codes
}

#[test]
fn every_code_has_an_explanation_and_every_explanation_a_code() {
    let reported = codes_in_source();
    let missing: Vec<_> = reported.iter().filter(|code| explain_code(code).is_none()).collect();
    assert!(missing.is_empty(), "add {missing:?} to validation/src/explanations.rs");
    // This also keeps the table in order, and free of repeats.
    assert_eq!(Vec::from_iter(finding_codes()), Vec::from_iter(reported));
}

#[test]
fn the_manual_lists_every_code() {
    let manual = testkit::manual();
    for code in finding_codes() {
        assert!(manual.contains(&format!("`{code}`")), "undocumented: {code}");
    }
}
