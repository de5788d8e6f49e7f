//! Sends calls to IBM Cloud, and decodes the replies. It does not decide what to call.
//!
//! Start with `session`, which sends one call. `paging` adds lists to it, and `storage` adds Object
//! Storage, whose replies `xml` reads. Below them, `endpoints` knows where each service is, `login`
//! gets tokens, and `http` makes one request and returns a `reply`. `failure` turns a refusal into
//! an error, from which `secrets` removes what must not be shown.

mod endpoints;
pub(crate) mod failure;
mod http;
mod login;
mod paging;
mod reply;
mod secrets;
mod session;
pub(crate) mod storage;
mod xml;

pub use endpoints::Endpoints;
pub(crate) use session::{Client, Session};
