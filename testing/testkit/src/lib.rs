//! Provides the fixtures and loopback servers that the workspace's tests share.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "it runs only in tests")]

pub mod aws;
pub mod faults;
pub mod fields;
pub mod fixtures;
pub mod http;
pub mod ibmcloud;
pub mod kube;
pub mod memory;
pub mod nodes;
pub mod openstack;
pub mod schema_values;
pub mod strategies;
#[cfg(feature = "tls")]
pub mod tls;
pub mod two_node;

use std::path::{Path, PathBuf};

include!(concat!(env!("OUT_DIR"), "/wire_types.rs"));

/// Returns a path within the conformance material, which lies in `shared/` beside the checkout.
///
/// A test that calls this is `#[ignore]`d and has `corpus` in its name, so that it is reported as
/// skipped where the material is missing.
pub fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// Returns the value of a variable with which a script in `testing/labs/` says where its lab is.
///
/// A test that calls this is `#[ignore]`d. When it is run all the same, a missing lab fails it.
pub fn lab(variable: &str) -> String {
    std::env::var(variable)
        .unwrap_or_else(|_| panic!("{variable} is not set; see testing/labs/README.md"))
}

/// Returns the text of every page of the manual.
pub fn manual() -> String {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let mut text = String::new();
    for folder in [docs.join("platforms"), docs] {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                text += &std::fs::read_to_string(path).unwrap();
            }
        }
    }
    text
}
