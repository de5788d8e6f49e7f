//! A strict fake of the IBM Cloud services that the provider calls.
//!
//! It checks each request against a contract, pages its lists, shows each passing state once,
//! refuses to use what is not ready or to delete what is in use, and lets tokens expire.

mod account;
mod contract;
mod create;
mod operate;
mod published;
mod storage;
mod store;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, UNIX_EPOCH};

pub use account::{cluster_id, existing_network, image_bytes, machine};
use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
pub use contract::{Request, operations};
pub use published::check_published;
use serde_json::{Value, json};
pub use store::Item;

use self::store::{Refusal, Store};
use crate::faults::Injector;
use crate::http::{Call, Reply, Server};

/// The one key that the fake knows.
pub const API_KEY: &str = "made-up-api-key";
/// The account of that key.
pub const ACCOUNT: &str = "0123456789abcdef0123456789abcdef";

/// Each service's name in an install-config, its variable, and where the fake serves it.
const SERVICES: [(&str, &str, &str); 8] = [
    ("IAM", "IBMCLOUD_IAM_API_ENDPOINT", "iam"),
    ("VPC", "IBMCLOUD_IS_NG_API_ENDPOINT", "vpc/v1"),
    ("ResourceManager", "IBMCLOUD_RESOURCE_MANAGEMENT_API_ENDPOINT", "manager"),
    ("ResourceController", "IBMCLOUD_RESOURCE_CONTROLLER_API_ENDPOINT", "controller"),
    ("GlobalTagging", "IBMCLOUD_GT_API_ENDPOINT", "tagging"),
    ("COS", "IBMCLOUD_COS_ENDPOINT", "cos"),
    ("CIS", "IBMCLOUD_CIS_API_ENDPOINT", "cis"),
    ("DNSServices", "IBMCLOUD_PRIVATE_DNS_API_ENDPOINT", "dns/v1"),
];

/// One account, on loopback. Dropping it fails the test if a request broke the contract.
pub struct Fake {
    server: Server,
    state: Arc<Mutex<State>>,
    /// Makes calls fail, for the fault harness.
    pub injector: Injector,
}

#[derive(Default)]
struct State {
    store: Store,
    moto: Option<String>,
    token_life: Duration,
    /// When each token ends.
    tokens: BTreeMap<String, Instant>,
    logins: usize,
    exchanges: Vec<(Request, Value)>,
    breaches: Vec<String>,
    scripted: Vec<(&'static str, Reply)>,
    next_instance_fails: Option<&'static str>,
}

impl Fake {
    /// A fake without Object Storage.
    pub fn start() -> Self {
        Self::start_on(0, None)
    }

    /// A fake whose Object Storage is moto's S3.
    pub fn with_moto() -> Self {
        Self::start_on(0, Some(crate::lab("MOTO_LAB_ENDPOINT")))
    }

    /// A fake on this port, with moto at that address.
    pub fn start_on(port: u16, moto: Option<String>) -> Self {
        let mut state = State { moto, token_life: Duration::from_secs(3600), ..State::default() };
        account::fill(&mut state.store);
        let (state, injector) = (Arc::new(Mutex::new(state)), Injector::default());
        let (shared, faults) = (state.clone(), injector.clone());
        let server = Server::start_on(port, move |call| {
            faults.around(call, |call| shared.lock().unwrap().answer(call))
        });
        Self { server, state, injector }
    }

    /// Where it listens.
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// The endpoint of each service, by its name in an install-config.
    pub fn endpoints(&self) -> [(&'static str, String); 8] {
        SERVICES.map(|(name, _, path)| (name, format!("{}/{path}", self.url())))
    }

    /// The variables that point a program at it.
    pub fn env(&self) -> Vec<(&'static str, String)> {
        let endpoints =
            SERVICES.map(|(_, variable, path)| (variable, format!("{}/{path}", self.url())));
        [("IBMCLOUD_API_KEY", API_KEY.to_owned())].into_iter().chain(endpoints).collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All that exists.
    pub fn items(&self) -> Vec<Item> {
        self.state().store.items.clone()
    }

    /// The names in one collection.
    pub fn names(&self, collection: &str) -> Vec<String> {
        self.state().store.all(collection).map(|item| item.name().to_owned()).collect()
    }

    /// The resource of this collection and name.
    pub fn item(&self, collection: &str, name: &str) -> Item {
        let found = self.state().store.all(collection).find(|item| item.name() == name).cloned();
        found.unwrap_or_else(|| panic!("{name} is not among the {collection}"))
    }

    /// Adds a resource behind the provider's back, as a part of the one with the ID `parent`.
    pub fn add(&self, collection: &str, parent: &str, json: Value) {
        self.state().store.add(collection, parent, json);
    }

    /// Merges `patch` into a resource.
    pub fn edit(&self, item: &Item, patch: Value) {
        self.state().store.get(item.id()).unwrap().json =
            crate::fixtures::patched(item.json.clone(), patch);
    }

    /// Removes a resource, used or not.
    pub fn remove(&self, item: &Item) {
        self.state().store.remove(item.id());
    }

    /// Every call since this was last asked, logins and Object Storage's included.
    pub fn take_calls(&self) -> Vec<Call> {
        self.server.take_calls()
    }

    /// Each request of the contract since this was last asked, with its reply.
    pub fn take_exchanges(&self) -> Vec<(Request, Value)> {
        std::mem::take(&mut self.state().exchanges)
    }

    /// What has broken the contract since this was last asked.
    pub fn take_breaches(&self) -> Vec<String> {
        std::mem::take(&mut self.state().breaches)
    }

    /// Answers the next call whose method and target begin with `start` with `reply` instead.
    pub fn script(&self, start: &'static str, reply: Reply) {
        self.state().scripted.push((start, reply));
    }

    /// Makes the next instance fail to start, with this code.
    pub fn fail_next_instance(&self, code: &'static str) {
        self.state().next_instance_fails = Some(code);
    }

    /// Sets how long new tokens last.
    pub fn set_token_life(&self, life: Duration) {
        self.state().token_life = life;
    }

    /// Ends every token before its time.
    pub fn revoke_tokens(&self) {
        self.state().tokens.clear();
    }

    /// How many tokens it has given out.
    pub fn logins(&self) -> usize {
        self.state().logins
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        let breaches = self.take_breaches();
        assert!(breaches.is_empty() || std::thread::panicking(), "{breaches:#?}");
    }
}

impl State {
    fn answer(&mut self, call: &Call) -> Reply {
        let line = format!("{} {}", call.method, call.target);
        if let Some(index) = self.scripted.iter().position(|(start, _)| line.starts_with(start)) {
            return self.scripted.remove(index).1;
        }
        if line == "POST /iam/identity/token" {
            return self.log_in(call);
        }
        let token =
            call.headers.get("authorization").and_then(|header| header.strip_prefix("Bearer "));
        if token.and_then(|token| self.tokens.get(token)).is_none_or(|end| *end <= Instant::now()) {
            return refusal((
                401,
                "not_authorized",
                "the token is missing, unknown or expired".into(),
            ));
        }
        if let Some(target) = call.target.strip_prefix("/cos") {
            return storage::answer(self, call, target.trim_start_matches('/'));
        }
        let checked = Request::parse(call)
            .and_then(|request| check_published(&request).unwrap_or(Ok(())).map(|()| request));
        let request = match checked {
            Ok(request) => request,
            Err(why) => {
                self.breaches.push(format!("{line}: {why}"));
                return refusal((400, "bad_request", why));
            }
        };
        let result = self.operate(&request);
        self.exchanges.push((request, result.clone().unwrap_or_default()));
        match result {
            Ok(Value::Null) => Reply::With(204, String::new()),
            Ok(body) => json_reply(if call.method == "POST" { 201 } else { 200 }, &body),
            Err(why) => refusal(why),
        }
    }

    fn log_in(&mut self, call: &Call) -> Reply {
        let form: BTreeMap<_, _> = form_urlencoded::parse(call.body.as_bytes()).collect();
        let has = |name: &str, wanted: &str| form.get(name).is_some_and(|value| value == wanted);
        if !has("grant_type", "urn:ibm:params:oauth:grant-type:apikey") || !has("apikey", API_KEY) {
            let body = json!({"errorCode": "BXNIM0415E", "errorMessage": "That key is not known.", "context": {"requestId": "iam-1"}});
            return json_reply(400, &body);
        }
        self.logins += 1;
        let (now, life) = (UNIX_EPOCH.elapsed().unwrap().as_secs(), self.token_life.as_secs());
        let claims =
            json!({"iat": now, "exp": now + life, "jti": self.logins, "account": {"bss": ACCOUNT}});
        let parts = [json!({"alg": "RS256"}), claims, json!("unsigned")];
        let token = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        self.tokens.insert(token.clone(), Instant::now() + self.token_life);
        json_reply(
            200,
            &json!({"access_token": token, "token_type": "Bearer", "expires_in": life, "expiration": now + life}),
        )
    }
}

fn json_reply(status: u16, body: &Value) -> Reply {
    Reply::WithHeaders(status, vec!["Content-Type: application/json".into()], body.to_string())
}

fn refusal((status, code, message): Refusal) -> Reply {
    json_reply(status, &json!({"errors": [{"code": code, "message": message}], "trace": "trace-1"}))
}
