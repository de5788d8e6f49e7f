//! Holds the tests that need no API server.

#![cfg(test)]

mod crds;
mod json_schemas;
mod scaling_crds;
mod upstream_crds;
mod webhooks;

use std::path::Path;

use machine_api_manifest::{Document, Reader};

fn documents(path: &Path) -> Vec<Document> {
    Reader::new(std::fs::File::open(path).unwrap()).filter_map(Result::ok).collect()
}
