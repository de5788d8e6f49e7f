//! Runs a strict fake of the IBM Cloud services that the provider calls.
//!
//! It checks each request against a contract, pages its lists, shows each passing state once,
//! refuses to use what is not ready or to delete what is in use, and lets tokens expire.
//!
//! A test holds a [`Fake`]. Each request goes to `handler`, which checks it with `contract` and
//! `published`, and passes it on to `operations` (and from there to `list` or `create`) or to
//! `storage`. Those change the `store` within the fake's `state`, or return a `refusal`. `account`
//! has what exists at the start.

mod account;
mod contract;
mod create;
mod handler;
mod list;
mod operations;
mod published;
mod refusal;
mod state;
mod storage;
mod store;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use account::{ACCOUNT, API_KEY, cluster_id, existing_network, image_bytes, machine};
pub use contract::{Request, operations};
pub use published::check_published;
use serde_json::Value;
pub use store::Item;

use self::state::{ScriptedReply, State};
use crate::faults::Injector;
use crate::fixtures::patched;
use crate::http::{Call, Reply, Server};

/// Describes one of the services that the fake serves.
struct Service {
    /// The service's name in an install-config.
    name: &'static str,
    /// The environment variable for its endpoint.
    variable: &'static str,
    /// The path under which the fake serves it.
    path: &'static str,
}

const SERVICES: [Service; 8] = [
    Service { name: "IAM", variable: "IBMCLOUD_IAM_API_ENDPOINT", path: "iam" },
    Service { name: "VPC", variable: "IBMCLOUD_IS_NG_API_ENDPOINT", path: "vpc/v1" },
    Service {
        name: "ResourceManager",
        variable: "IBMCLOUD_RESOURCE_MANAGEMENT_API_ENDPOINT",
        path: "manager",
    },
    Service {
        name: "ResourceController",
        variable: "IBMCLOUD_RESOURCE_CONTROLLER_API_ENDPOINT",
        path: "controller",
    },
    Service { name: "GlobalTagging", variable: "IBMCLOUD_GT_API_ENDPOINT", path: "tagging" },
    Service { name: "COS", variable: "IBMCLOUD_COS_ENDPOINT", path: "cos" },
    Service { name: "CIS", variable: "IBMCLOUD_CIS_API_ENDPOINT", path: "cis" },
    Service { name: "DNSServices", variable: "IBMCLOUD_PRIVATE_DNS_API_ENDPOINT", path: "dns/v1" },
];

/// Serves one IBM Cloud account on loopback.
///
/// Dropping it fails the test if a request broke the contract.
pub struct Fake {
    server: Server,
    state: Arc<Mutex<State>>,
    /// The injector with which the fault harness makes calls fail.
    pub injector: Injector,
}

impl Fake {
    /// Starts a fake without Object Storage.
    pub fn start() -> Self {
        Self::start_on(0, None)
    }

    /// Starts a fake whose Object Storage is the S3 of the moto lab.
    pub fn with_moto() -> Self {
        Self::start_on(0, Some(crate::lab("MOTO_LAB_ENDPOINT")))
    }

    /// Starts a fake on this port. `moto` is the URL of the moto that serves Object Storage.
    pub fn start_on(port: u16, moto: Option<String>) -> Self {
        let mut state = State { moto, token_life: Duration::from_secs(3600), ..State::default() };
        account::populate(&mut state.store);
        let state = Arc::new(Mutex::new(state));
        let injector = Injector::default();

        let server_state = state.clone();
        let server_injector = injector.clone();
        let server = Server::start_on(port, move |call| {
            let answer = |call: &Call| handler::answer(&mut server_state.lock().unwrap(), call);
            server_injector.around(call, answer)
        });
        Self { server, state, injector }
    }

    /// Returns the URL at which it listens.
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// Returns the endpoint of each service, by its name in an install-config.
    pub fn endpoints(&self) -> [(&'static str, String); 8] {
        SERVICES.map(|service| (service.name, format!("{}/{}", self.url(), service.path)))
    }

    /// Returns the environment variables that point a program at the fake.
    pub fn env(&self) -> Vec<(&'static str, String)> {
        let mut variables = vec![("IBMCLOUD_API_KEY", API_KEY.to_owned())];
        for service in SERVICES {
            variables.push((service.variable, format!("{}/{}", self.url(), service.path)));
        }
        variables
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns every resource that exists.
    pub fn items(&self) -> Vec<Item> {
        self.state().store.items.clone()
    }

    /// Returns the names of the resources in one collection.
    pub fn names(&self, collection: &str) -> Vec<String> {
        self.state().store.all(collection).map(|item| item.name().to_owned()).collect()
    }

    /// Returns the resource of this collection and name, which must exist.
    pub fn item(&self, collection: &str, name: &str) -> Item {
        let found = self.state().store.all(collection).find(|item| item.name() == name).cloned();
        found.unwrap_or_else(|| panic!("{name} is not among the {collection}"))
    }

    /// Adds a resource without a request. `parent` is the ID of what it is a part of, or empty.
    pub fn add(&self, collection: &str, parent: &str, json: Value) {
        self.state().store.add(collection, parent, json);
    }

    /// Merges `patch` into a resource.
    pub fn edit(&self, item: &Item, patch: Value) {
        self.state().store.get(item.id()).unwrap().json = patched(item.json.clone(), patch);
    }

    /// Removes a resource, even if it is in use.
    pub fn remove(&self, item: &Item) {
        self.state().store.remove(item.id());
    }

    /// Returns every call since this was last asked, with the logins and those to Object Storage.
    pub fn take_calls(&self) -> Vec<Call> {
        self.server.take_calls()
    }

    /// Returns each request that kept to the contract since this was last asked, with its reply.
    pub fn take_exchanges(&self) -> Vec<(Request, Value)> {
        std::mem::take(&mut self.state().exchanges)
    }

    /// Describes each request that broke the contract since this was last asked.
    pub fn take_breaches(&self) -> Vec<String> {
        std::mem::take(&mut self.state().breaches)
    }

    /// Gives `reply` to the next call whose method and target begin with `prefix`.
    pub fn script(&self, prefix: &'static str, reply: Reply) {
        self.state().scripted.push(ScriptedReply { prefix, reply });
    }

    /// Makes the next instance fail to start, with this code.
    pub fn fail_next_instance(&self, code: &'static str) {
        self.state().next_instance_failure = Some(code);
    }

    /// Sets how long new tokens last.
    pub fn set_token_life(&self, life: Duration) {
        self.state().token_life = life;
    }

    /// Revokes every token before it expires.
    pub fn revoke_tokens(&self) {
        self.state().tokens.clear();
    }

    /// Returns how many tokens it has given out.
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
