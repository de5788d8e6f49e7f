//! Checks the manifests that upstream has published for a platform.

use std::fs;

use machine_api::prelude::*;
use machine_api::validation::check;
use serde_json::Value;
use testkit::shared;

/// Asserts that each file in `folder` comes back unchanged, and that only those in `invalid` have
/// errors.
pub(crate) fn assert_manifests(folder: &str, invalid: &[&str]) {
    let mut count = 0;
    for entry in fs::read_dir(shared(&format!("corpus/platforms/manifests/{folder}"))).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let written: Value = manifest::from_slice(&fs::read(&path).unwrap()).unwrap();
        let object = Object::from_json(&written).unwrap_or_else(|| panic!("{name} is not typed"));
        let again: Value = manifest::from_str(&manifest::to_yaml(&object).unwrap()).unwrap();
        assert_eq!(again, written, "{name}");

        let report = check(object, &Context::default());
        assert_eq!(report.has_errors(), invalid.contains(&name), "{name}:\n{report}");
        count += 1;
    }
    assert!(count > 0, "{folder} is empty");
}
