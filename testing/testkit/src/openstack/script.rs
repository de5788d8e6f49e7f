//! Serves an OpenStack whose replies a test writes, in the forms of the API references.

use std::collections::{HashMap, VecDeque};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{clouds_yaml, reply};
use crate::http::{Call, Reply, Server};

/// Serves a scripted OpenStack on loopback.
///
/// By default it answers as an empty project in which the fixture machines can be created. A test
/// overrides that with [`on`](Self::on). Unlike the lab's, its catalog has the project in two URLs,
/// and lists Cinder under its older name.
pub struct Script {
    server: Server,
    replies: Arc<Mutex<HashMap<String, VecDeque<Reply>>>>,
}

impl Script {
    /// The project's ID.
    pub const PROJECT: &str = "5f1c0de29b7a4e3c8d6f0a1b2c3d4e5f";
    /// The user's password.
    pub const PASSWORD: &str = "open-sesame";

    /// Starts the server on loopback.
    pub fn start() -> Self {
        let replies = Arc::<Mutex<HashMap<String, VecDeque<Reply>>>>::default();
        let scripted = replies.clone();
        let server =
            Server::start(move |call| match scripted.lock().unwrap().get_mut(&call.operation()) {
                Some(queue) if queue.len() > 1 => queue.pop_front().unwrap(),
                Some(queue) => queue[0].clone(),
                None => Self::usual(&format!("http://{}", call.headers["host"]), call),
            });
        Self { server, replies }
    }

    /// Sets the replies to the coming calls of one operation. The last one repeats.
    pub fn on(&self, operation: &str, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.replies.lock().unwrap().insert(operation.to_owned(), replies.into_iter().collect());
        self
    }

    /// Returns a `clouds.yaml` for a scripted cloud at `url`.
    pub fn clouds_yaml(url: &str) -> String {
        let auth = json!({
            "username": "u",
            "password": Self::PASSWORD,
            "project_id": Self::PROJECT,
            "user_domain_name": "Default",
        });
        clouds_yaml(&format!("{url}/identity"), auth)
    }

    /// Returns Keystone's reply to a login. Its catalog has the services for which `has` is true.
    pub fn token(url: &str, has: impl Fn(&str) -> bool) -> Reply {
        let project = Self::PROJECT;
        let services = [
            ("compute", format!("v2.1/{project}")),
            ("network", String::new()),
            ("image", String::new()),
            ("volumev3", format!("v3/{project}")),
        ];
        let entry = |(type_, path): (&str, String)| {
            let endpoint = json!({
                "id": "e",
                "interface": "public",
                "region": "RegionOne",
                "url": format!("{url}/{type_}/{path}"),
            });
            json!({"type": type_, "name": type_, "endpoints": [endpoint]})
        };
        let catalog: Value =
            services.into_iter().filter(|(type_, _)| has(type_)).map(entry).collect();
        let domain = json!({"id": "default", "name": "Default"});
        let token = json!({
            "methods": ["password"],
            "expires_at": "2999-01-01T00:00:00Z",
            "user": {"id": "u", "name": "u", "domain": domain},
            "project": {"id": project, "name": "p", "domain": domain},
            "catalog": catalog,
        });
        Reply::WithHeaders(
            201,
            vec!["X-Subject-Token: secret-token".to_owned()],
            json!({"token": token}).to_string(),
        )
    }

    /// Returns the default reply of the cloud at `url` to a call.
    pub fn usual(url: &str, call: &Call) -> Reply {
        let operation = call.operation();
        let (method, path) = operation.split_once(" /").unwrap();
        let body = match (method, path) {
            ("POST", "auth/tokens") => return Self::token(url, |_| true),
            ("GET", "") => {
                json!({"version": {"id": "v2.1", "min_version": "2.1", "version": "2.96"}})
            }
            ("GET", "images") => json!({"images": [{"id": "image-1", "status": "active"}]}),
            ("GET", "flavors") => json!({"flavors": [{"id": "flavor-1", "name": "m1.small"}]}),
            ("GET", "networks") => json!({"networks": [{"id": "network-1"}]}),
            ("GET", "subnets") => {
                json!({"subnets": [{"id": "subnet-1", "network_id": "network-1"}]})
            }
            ("GET", "security-groups") => json!({"security_groups": [{"id": "security-group-1"}]}),
            ("GET", "os-server-groups") => json!({"server_groups": []}),
            ("GET", "extensions") => {
                let aliases = [
                    "trunk",
                    "standard-attr-tag",
                    "port-hardware-offload-type",
                    "port-trusted-vif",
                ];
                json!({"extensions": aliases.map(|alias| json!({"alias": alias}))})
            }
            ("GET", _) if !path.trim_end_matches("/detail").contains('/') => {
                json!({path.trim_end_matches("/detail"): []})
            }
            ("GET", _) => {
                return reply(404, json!({"itemNotFound": {"code": 404, "message": "Not found."}}));
            }
            ("POST", _) => {
                let mut body = call.json();
                for (key, resource) in body.as_object_mut().unwrap() {
                    (resource["id"], resource["status"]) =
                        (format!("{key}-1").into(), "available".into());
                }
                body
            }
            _ => Value::Null,
        };
        reply(200, body)
    }
}

impl Deref for Script {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}
