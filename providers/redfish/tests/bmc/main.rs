//! The client against sushy-emulator, and against scripted replies for what that lacks.

#![cfg(test)]

mod connection;
mod emulator;
mod overlap;
mod scripted;

use machine_api_redfish::{Error, ErrorKind};
use machine_api_types::install::FencingCredential;
use serde_json::Value;

fn entry(changes: Value) -> FencingCredential {
    serde_json::from_value(testkit::two_node::entry(0, changes)).unwrap()
}

#[track_caller]
fn assert_fails(result: Result<impl std::fmt::Debug, Error>, kind: ErrorKind, part: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(part), "{error}");
    assert!(!format!("{error:?}").contains(testkit::two_node::PASSWORD), "{error}");
}
