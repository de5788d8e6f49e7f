//! Checks install-configs with one mistake each, for which the right verdict is known.

use std::fs;

use machine_api::prelude::*;
use machine_api::types::install::InstallConfig;
use machine_api::validation::check;
use serde_json::{Map, Value};
use testkit::shared;

#[test]
#[ignore = "needs ../shared"]
fn corpus_install_configs_get_their_verdicts() {
    let folder = shared("findings/cases");
    let expected = fs::read(folder.join("expected.json")).unwrap();
    let mut expected: Map<String, Value> = serde_json::from_slice(&expected).unwrap();
    expected.retain(|file, _| file.starts_with("install-"));
    assert!(!expected.is_empty());

    for (file, case) in expected {
        let bytes = fs::read(folder.join(&file)).unwrap();
        let config: InstallConfig = manifest::from_slice(&bytes).unwrap();
        let report = check(config, &Context::default());
        assert_eq!(report.has_errors(), case["verdict"] == "error", "{file}:\n{report}");
        assert_eq!(report.is_empty(), case["verdict"] == "ok", "{file}:\n{report}");
        // A case names a section or a list, and a finding names the value in it.
        for finding in &report {
            let field = finding.field().to_string();
            assert!(field.starts_with(case["field"].as_str().unwrap()), "{file}:\n{report}");
        }
    }
}
