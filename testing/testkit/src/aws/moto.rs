//! Puts a proxy in front of moto, which records each call and adds what moto lacks: client tokens,
//! IAM policies and placement groups.

use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use super::client_tokens::ClientTokens;
use super::placement_groups::PlacementGroups;
use super::policy::denial;
use super::query::{query_call, texts};
use crate::faults::Injector;
use crate::http::{Call, Reply, Server, forward};

/// Connects tests to the moto of `testing/labs/moto-lab`. Its URL is that of the proxy.
pub struct Moto {
    proxy: Server,
    endpoint: String,
    /// The fault injector between the proxy and moto.
    pub injector: Injector,
    additions: Arc<Mutex<Additions>>,
}

/// Implements what EC2 does and moto does not.
#[derive(Default)]
struct Additions {
    /// The operations that may be called; all of them, if unset.
    policy: Option<&'static [&'static str]>,
    client_tokens: ClientTokens,
    placement_groups: PlacementGroups,
}

impl Additions {
    fn answer(&mut self, moto: &str, call: &Call) -> Reply {
        if self.policy.is_some_and(|allowed| !allowed.contains(&&*call.action())) {
            return denial(call);
        }
        if let Some(reply) = self.placement_groups.answer(call) {
            return reply;
        }
        self.client_tokens.answer(moto, call)
    }
}

/// Holds the resources that a machine needs. Each has new names, so that tests can share one moto.
pub struct Network {
    /// A cluster ID that nothing has used.
    pub cluster: String,
    /// The VPC's ID.
    pub vpc: String,
    /// The ID of its subnet in `us-east-2a`, whose `Name` tag is the cluster ID.
    pub subnet: String,
    /// The ID of a security group with no rules of its own.
    pub group: String,
    /// The ID of an image.
    pub image: String,
}

impl Moto {
    /// Starts the proxy. It fails the test if the lab is not running.
    pub fn connect() -> Self {
        let endpoint = crate::lab("MOTO_LAB_ENDPOINT");
        let target = endpoint.clone();
        let injector = Injector::default();
        let faults = injector.clone();
        let additions = Arc::<Mutex<Additions>>::default();
        let shared = additions.clone();
        let proxy = Server::start(move |call| {
            faults.around(call, |call| shared.lock().unwrap().answer(&target, call))
        });
        Self { proxy, endpoint, injector, additions }
    }

    /// From now on, denies the code under test every operation but these.
    pub fn allow_only(&self, operations: &'static [&'static str]) {
        self.additions.lock().unwrap().policy = Some(operations);
    }

    /// Returns the names of the placement groups.
    pub fn placement_groups(&self) -> Vec<String> {
        self.additions.lock().unwrap().placement_groups.0.keys().cloned().collect()
    }

    /// Calls moto's EC2 directly, so that the proxy does not see it, and returns the reply.
    pub fn ec2(&self, action: &str, parameters: &[(&str, &str)]) -> String {
        self.call("ec2", "2016-11-15", action, parameters)
    }

    /// Calls moto's API for classic load balancers directly, and returns the reply.
    pub fn elb(&self, action: &str, parameters: &[(&str, &str)]) -> String {
        self.call("elasticloadbalancing", "2012-06-01", action, parameters)
    }

    /// Calls moto's API for network load balancers directly, and returns the reply.
    pub fn elbv2(&self, action: &str, parameters: &[(&str, &str)]) -> String {
        self.call("elasticloadbalancing", "2015-12-01", action, parameters)
    }

    /// Makes the `Describe…` call `action` with these filters, and returns each element named `id`.
    pub fn list(&self, action: &str, id: &str, filters: &[(&str, &str)]) -> Vec<String> {
        let mut parameters = Vec::new();
        for (number, (name, value)) in (1..).zip(filters) {
            parameters.push((format!("Filter.{number}.Name"), *name));
            parameters.push((format!("Filter.{number}.Value.1"), *value));
        }
        let borrowed: Vec<_> =
            parameters.iter().map(|(key, value)| (key.as_str(), *value)).collect();
        let mut ids = texts(&self.ec2(action, &borrowed), id);
        ids.dedup();
        ids
    }

    /// Makes a new network, and an instance profile with the cluster's ID as its name.
    pub fn network(&self) -> Network {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let micros = std::time::UNIX_EPOCH.elapsed().unwrap().as_micros();
        let cluster = format!("t{micros:x}-{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let first = |reply: String, tag| texts(&reply, tag).remove(0);
        let vpc = first(self.ec2("CreateVpc", &[("CidrBlock", "10.0.0.0/16")]), "vpcId");
        let subnet =
            [("VpcId", &*vpc), ("CidrBlock", "10.0.1.0/24"), ("AvailabilityZone", "us-east-2a")];
        let subnet = first(self.ec2("CreateSubnet", &subnet), "subnetId");
        self.ec2(
            "CreateTags",
            &[("ResourceId.1", &subnet), ("Tag.1.Key", "Name"), ("Tag.1.Value", &cluster)],
        );
        let group = [("VpcId", &*vpc), ("GroupName", "node"), ("GroupDescription", "nodes")];
        let group = first(self.ec2("CreateSecurityGroup", &group), "groupId");
        let image = first(self.ec2("DescribeImages", &[("Owner.1", "amazon")]), "imageId");
        self.call(
            "iam",
            "2010-05-08",
            "CreateInstanceProfile",
            &[("InstanceProfileName", &cluster)],
        );
        Network { cluster, vpc, subnet, group, image }
    }

    fn call(
        &self,
        service: &str,
        version: &str,
        action: &str,
        parameters: &[(&str, &str)],
    ) -> String {
        let call = query_call(service, version, action, parameters);
        match forward(&self.endpoint, &call) {
            (200, _, body) => body,
            refusal => panic!("{action}: {refusal:?}"),
        }
    }
}

impl Deref for Moto {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.proxy
    }
}

impl Network {
    /// Returns a Machine in this network, with `changes` merged into its provider spec.
    pub fn machine(&self, changes: serde_json::Value) -> serde_json::Value {
        let here = serde_json::json!({
            "ami": {"id": self.image},
            "subnet": {"id": self.subnet},
            "securityGroups": [{"id": self.group}],
            "iamInstanceProfile": {"id": self.cluster},
        });
        let mut machine = crate::fixtures::machine(here);
        let value = &mut machine["spec"]["providerSpec"]["value"];
        *value = crate::fixtures::patched(value.take(), changes);
        machine["metadata"]["labels"]["machine.openshift.io/cluster-api-cluster"] =
            self.cluster.as_str().into();
        machine
    }
}
