//! The few helpers that several crates of machine-api share, and that no library has.
//!
//! This crate is not part of the public API, and may change in any release. Use `machine-api`.

#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod errors;
#[cfg(feature = "http")]
pub mod http;
pub mod json;
pub mod names;
#[cfg(feature = "pem")]
pub mod pem;
pub mod text;
pub mod time;
#[cfg(feature = "tls")]
pub mod tls;
