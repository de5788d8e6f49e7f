//! Describes the pools of the load balancers in front of a cluster's control plane.

use serde_json::{Value, json};

use crate::names::Visibility;

pub(crate) const API_PORT: u16 = 6443;
pub(crate) const MACHINE_CONFIG_PORT: u16 = 22623;

/// Describes a pool of an API load balancer.
pub(crate) struct ApiPool {
    /// The name that we give the pool. The installer's name for it contains this.
    pub(crate) name: &'static str,
    pub(crate) port: u16,
    health_check_path: &'static str,
}

const KUBERNETES_API: ApiPool =
    ApiPool { name: "kubernetes-api", port: API_PORT, health_check_path: "/readyz" };
const MACHINE_CONFIG: ApiPool =
    ApiPool { name: "machine-config", port: MACHINE_CONFIG_PORT, health_check_path: "/healthz" };

/// Returns the pools of the public or of the private load balancer.
pub(crate) fn api_pools(visibility: Visibility) -> &'static [ApiPool] {
    match visibility {
        Visibility::Public => &[KUBERNETES_API],
        Visibility::Private => &[KUBERNETES_API, MACHINE_CONFIG],
    }
}

/// Returns the port of the existing pool with this name, unless it is some other pool.
pub(crate) fn port_of_pool(name: &str) -> Option<u16> {
    // The installer may begin every pool's name with the load balancer's, which contains
    // `kubernetes-api`. So the other name is tried first.
    if name.contains(MACHINE_CONFIG.name) {
        Some(MACHINE_CONFIG.port)
    } else if name.contains(KUBERNETES_API.name) {
        Some(KUBERNETES_API.port)
    } else {
        None
    }
}

impl ApiPool {
    /// Returns the pool's entry in the request that creates a load balancer.
    pub(super) fn pool_request(&self) -> Value {
        json!({
            "name": self.name,
            "protocol": "tcp",
            "algorithm": "round_robin",
            "health_monitor": {
                "type": "https",
                "url_path": self.health_check_path,
                "delay": 60,
                "timeout": 30,
                "max_retries": 5,
            },
        })
    }

    /// Returns the entry in that request for the listener which forwards to the pool.
    pub(super) fn listener_request(&self) -> Value {
        json!({"protocol": "tcp", "port": self.port, "default_pool": {"name": self.name}})
    }
}
