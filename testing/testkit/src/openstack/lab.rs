//! Connects to the OpenStack lab, directly or through a proxy that records calls, rewrites replies
//! and injects faults.

use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use super::clouds_yaml;
use crate::faults::Injector;
use crate::http::{Call, Server, forward};

const LOOPBACK: &str = "http://127.0.0.1:";

/// Holds one test's sessions with the lab, and its own cluster name.
pub struct Lab {
    /// A cluster's name that nothing has used. Begin each name with it, so that tests can share the
    /// lab.
    pub cluster: String,
    /// Keystone's URL.
    pub auth_url: String,
    /// A plain member of the project `lab`.
    pub member: Session,
    /// An admin, in the project `admin`.
    pub admin: Session,
}

/// Calls the lab directly as one user, to set a test up or to check its result.
pub struct Session {
    /// The `auth` of a `clouds.yaml` for this user.
    pub auth: Value,
    /// What Keystone said of the token.
    pub token: Value,
    token_id: String,
}

/// Serves every service of the lab on one port. Each path begins with the service's real port.
pub struct Proxy {
    server: Server,
    /// Keystone's URL, by way of the proxy.
    pub auth_url: String,
    /// The injector of faults between the proxy and the lab.
    pub injector: Injector,
}

impl Lab {
    /// Logs in to the lab. Fails the test if that is not running.
    pub fn connect() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let clouds = std::fs::read_to_string(crate::lab("OPENSTACK_LAB_CLOUDS")).unwrap();
        let setting = |cloud: &str, key: &str| {
            let entry = clouds.split_once(&format!("  {cloud}:\n")).unwrap().1;
            let after_key = entry.split_once(&format!(" {key}: ")).unwrap().1;
            after_key.lines().next().unwrap().replace('"', "")
        };
        let auth_url = setting("lab", "auth_url");
        let [member, admin] = ["lab", "lab-admin"].map(|cloud| {
            let name = setting(cloud, "username");
            Session::new(&auth_url, &name, &setting(cloud, "password"), &name)
        });
        let micros = std::time::UNIX_EPOCH.elapsed().unwrap().as_micros();
        let cluster = format!("t{micros:x}-{}", COUNT.fetch_add(1, Ordering::Relaxed));
        Self { cluster, auth_url, member, admin }
    }

    /// Returns a name that no other test uses.
    pub fn name(&self, suffix: &str) -> String {
        format!("{}-{suffix}", self.cluster)
    }

    /// Returns a `clouds.yaml` with which this user calls the lab directly.
    pub fn clouds_yaml(&self, user: &Session) -> String {
        clouds_yaml(&self.auth_url, user.auth.clone())
    }

    /// Creates a user with these roles in the project `lab`.
    pub fn new_user(&self, roles: &[&str]) -> Session {
        let name = self.name("user");
        let user = self.admin.create(
            "identity",
            "users",
            "user",
            json!({"name": name, "password": "0123"}),
        );
        let project = self.member.token["project"]["id"].as_str().unwrap();
        for role in roles {
            let role =
                self.admin.list("identity", &format!("roles?name={role}"), "roles").remove(0);
            let grant = format!(
                "projects/{project}/users/{}/roles/{}",
                user["id"].as_str().unwrap(),
                role["id"].as_str().unwrap()
            );
            self.admin.call("identity", "PUT", &grant, Value::Null);
        }
        Session::new(&self.auth_url, &name, "0123", "lab")
    }

    /// Revokes a token.
    pub fn revoke(&self, token_id: &str) {
        let (url, target) = split(&self.auth_url);
        let headers = ["x-auth-token", "x-subject-token"]
            .map(|name| (name.to_owned(), token_id.to_owned()))
            .into();
        let call = Call {
            method: "DELETE".into(),
            target: format!("{target}/auth/tokens"),
            headers,
            body: String::new(),
            ..Call::default()
        };
        assert_eq!(forward(url, &call).0, 204);
    }

    /// Starts a proxy to the lab. `rewrite` may change the JSON of each reply.
    pub fn proxy(&self, rewrite: impl Fn(&Call, &mut Value) + Send + 'static) -> Proxy {
        let injector = Injector::default();
        let faults = injector.clone();
        let server = Server::start(move |call| {
            faults.around(call, |call| {
                let (port, target) = call.target[1..].split_once('/').unwrap();
                let inner = Call { target: format!("/{target}"), ..call.clone() };
                let (status, headers, body) = forward(&format!("{LOOPBACK}{port}"), &inner);
                let mut body = body.replace(LOOPBACK, &format!("http://{}/", call.headers["host"]));
                if let Ok(mut json) = serde_json::from_str(&body) {
                    rewrite(call, &mut json);
                    body = json.to_string();
                }
                (status, headers, body).into()
            })
        });
        let auth_url = self.auth_url.replace(LOOPBACK, &format!("{}/", server.url()));
        Proxy { server, auth_url, injector }
    }
}

impl Proxy {
    /// Returns a `clouds.yaml` with which this user calls the lab through the proxy.
    pub fn clouds_yaml(&self, user: &Session) -> String {
        clouds_yaml(&self.auth_url, user.auth.clone())
    }
}

impl Deref for Proxy {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Session {
    fn new(auth_url: &str, name: &str, password: &str, project: &str) -> Self {
        let domain = json!({"id": "default"});
        let user = json!({"name": name, "password": password, "domain": domain});
        let identity = json!({"methods": ["password"], "password": {"user": user}});
        let body = json!({
            "auth": {
                "identity": identity,
                "scope": {"project": {"name": project, "domain": domain}},
            },
        });
        let (headers, mut reply) = send(&format!("{auth_url}/auth/tokens"), "POST", "", &body);
        let header = headers.iter().find(|line| line.to_lowercase().starts_with("x-subject-token"));
        Self {
            auth: json!({
                "username": name,
                "password": password,
                "project_name": project,
                "domain_name": "Default",
            }),
            token: reply["token"].take(),
            token_id: header.unwrap().split_once(": ").unwrap().1.to_owned(),
        }
    }

    /// Sends a request to a `service` of the catalog, and returns the reply's body. Fails the test
    /// unless the request succeeds.
    pub fn call(&self, service: &str, method: &str, path: &str, body: Value) -> Value {
        let entry =
            self.token["catalog"].as_array().unwrap().iter().find(|entry| entry["type"] == service);
        let base = entry.unwrap()["endpoints"][0]["url"].as_str().unwrap();
        let version = match service {
            "network" => "/v2.0",
            "image" => "/v2",
            _ => "",
        };
        send(&format!("{base}{version}/{path}"), method, &self.token_id, &body).1
    }

    /// Creates a resource from `fields`, and returns it.
    pub fn create(&self, service: &str, path: &str, key: &str, fields: Value) -> Value {
        self.call(service, "POST", path, json!({key: fields}))[key].take()
    }

    /// Returns the first page of a list.
    pub fn list(&self, service: &str, path: &str, key: &str) -> Vec<Value> {
        self.call(service, "GET", path, Value::Null)[key].as_array().unwrap().clone()
    }

    /// Returns the `servers`, `ports`, `trunks`, `volumes` or `server_groups` whose names begin
    /// with `prefix`, in the order of their names.
    pub fn named(&self, key: &str, prefix: &str) -> Vec<Value> {
        let (service, path) = match key {
            "servers" => ("compute", format!("servers/detail?name=%5E{prefix}")),
            "server_groups" => ("compute", "os-server-groups".to_owned()),
            "volumes" => ("block-storage", "volumes/detail".to_owned()),
            _ => ("network", key.to_owned()),
        };
        let mut all = self.list(service, &path, key);
        all.retain(|resource| {
            resource["name"].as_str().is_some_and(|name| name.starts_with(prefix))
        });
        // Nova lists a server for a moment after it has ended.
        all.retain(|resource| resource["status"] != "DELETED");
        all.sort_by_key(|resource| resource["name"].to_string());
        all
    }

    /// Counts the resources of each kind whose names begin with `prefix`.
    pub fn census(&self, prefix: &str) -> Vec<(&'static str, usize)> {
        let kinds = ["servers", "ports", "trunks", "volumes", "server_groups"];
        kinds.into_iter().map(|key| (key, self.named(key, prefix).len())).collect()
    }

    /// Returns the numbers of servers, ports, trunks, volumes and server groups, in that order,
    /// whose names begin with `prefix`.
    pub fn counts(&self, prefix: &str) -> Vec<usize> {
        self.census(prefix).into_iter().map(|(_, count)| count).collect()
    }
}

/// Splits a loopback URL into its origin and its path.
fn split(url: &str) -> (&str, &str) {
    url.split_at(LOOPBACK.len() + url[LOOPBACK.len()..].find('/').unwrap())
}

fn send(url: &str, method: &str, token_id: &str, body: &Value) -> (Vec<String>, Value) {
    let (server, target) = split(url);
    let headers = [
        ("x-auth-token", token_id),
        ("content-type", "application/json"),
        ("openstack-api-version", "compute 2.64"),
    ];
    let headers = headers.into_iter().filter(|(name, value)| {
        !value.is_empty() && (*name != "openstack-api-version" || url.contains("/v2.1"))
    });
    let call = Call {
        method: method.to_owned(),
        target: target.to_owned(),
        headers: headers.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        body: if body.is_null() { String::new() } else { body.to_string() },
        ..Call::default()
    };
    let (status, headers, reply) = forward(server, &call);
    assert!(status < 300, "{method} {url}: {status} {reply}");
    (headers, serde_json::from_str(&reply).unwrap_or_default())
}
