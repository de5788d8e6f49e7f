//! Logs in to a cloud and sends calls to it. The rest of the provider uses only [`Session`].
//!
//! A call passes through these files:
//!
//! 1. `session` parses replies and follows pages, within the `limits`.
//! 2. `backend` picks the HTTP client: the program's own SDK session, or our `bounded_client`.
//! 3. `endpoint` and `urls` turn the call into an HTTP request.
//! 4. `redact` and `errors` turn a failure into an error that has no secrets in it.
//!
//! The bounded client is configured by a [`Cloud`], which `clouds_yaml` reads. It gets its token
//! with `login` and `token_request`, its addresses from `catalog`, and its connections from
//! `transport`. `ignored_keys` adds hints about `clouds.yaml` to its errors.

mod backend;
mod bounded_client;
mod catalog;
mod cloud;
mod clouds_yaml;
mod endpoint;
mod errors;
mod ignored_keys;
mod limits;
mod login;
mod redact;
mod session;
mod token_request;
mod transport;
mod urls;

pub use self::cloud::Cloud;
pub(super) use self::endpoint::ATTACHMENTS_PATH;
pub(super) use self::session::Session;
