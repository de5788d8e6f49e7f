//! Defines all that the fake remembers between requests.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::contract::Request;
use super::store::Store;
use crate::http::Reply;

/// Holds the account's resources and tokens, what a test has asked for, and what it may inspect.
#[derive(Default)]
pub(super) struct State {
    pub(super) store: Store,
    /// The URL of moto, which serves Object Storage.
    pub(super) moto: Option<String>,
    pub(super) token_life: Duration,
    /// The time at which each token expires.
    pub(super) tokens: BTreeMap<String, Instant>,
    pub(super) logins: usize,
    /// Each request that kept to the contract, with its reply.
    pub(super) exchanges: Vec<(Request, Value)>,
    /// A description of each request that broke the contract.
    pub(super) breaches: Vec<String>,
    pub(super) scripted: Vec<ScriptedReply>,
    /// The code with which the next instance fails to start.
    pub(super) next_instance_failure: Option<&'static str>,
}

/// Holds a reply that replaces the fake's own, once.
pub(super) struct ScriptedReply {
    /// How the method and target of the call begin, such as `GET /vpc`.
    pub(super) prefix: &'static str,
    pub(super) reply: Reply,
}
