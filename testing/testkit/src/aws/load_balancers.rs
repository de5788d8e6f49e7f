//! Creates load balancers in moto, and reads what is registered with them.

use serde_json::{Value, json};

use super::moto::{Moto, Network};
use super::query::texts;

/// Stands for a classic and a network load balancer that have the same name.
pub struct LoadBalancers {
    name: String,
    /// The ARNs of the network one's target groups: one of instances, and one of addresses.
    target_groups: [String; 2],
}

impl LoadBalancers {
    /// Creates both in `network`, with its cluster's ID as their name.
    pub fn create(moto: &Moto, network: &Network) -> Self {
        let name = &*network.cluster;
        let subnet = ("Subnets.member.1", &*network.subnet);
        let classic = [
            ("LoadBalancerName", name),
            subnet,
            ("Listeners.member.1.Protocol", "TCP"),
            ("Listeners.member.1.LoadBalancerPort", "80"),
            ("Listeners.member.1.InstancePort", "80"),
        ];
        moto.elb("CreateLoadBalancer", &classic);
        let created =
            moto.elbv2("CreateLoadBalancer", &[("Name", name), ("Type", "network"), subnet]);
        let balancer = &texts(&created, "LoadBalancerArn")[0];
        let target_groups = [("instance", "80"), ("ip", "443")].map(|(target_type, port)| {
            let group = [
                ("Name", &*format!("{name}-{port}")),
                ("VpcId", &network.vpc),
                ("TargetType", target_type),
                ("Protocol", "TCP"),
                ("Port", port),
            ];
            let arn = texts(&moto.elbv2("CreateTargetGroup", &group), "TargetGroupArn").remove(0);
            let listener = [
                ("LoadBalancerArn", &**balancer),
                ("Protocol", "TCP"),
                ("Port", port),
                ("DefaultActions.member.1.Type", "forward"),
                ("DefaultActions.member.1.TargetGroupArn", &arn),
            ];
            moto.elbv2("CreateListener", &listener);
            arn
        });
        Self { name: name.to_owned(), target_groups }
    }

    /// Returns the `loadBalancers` of a spec that names both.
    pub fn in_spec(&self) -> Value {
        json!([{"name": self.name, "type": "classic"}, {"name": self.name, "type": "network"}])
    }

    /// Returns the IDs of the instances in the classic load balancer.
    pub fn members(&self, moto: &Moto) -> Vec<String> {
        let reply =
            moto.elb("DescribeLoadBalancers", &[("LoadBalancerNames.member.1", &self.name)]);
        let mut members = texts(&reply, "InstanceId");
        // moto lists an instance once for each time that it was registered.
        members.dedup();
        members
    }

    /// Returns the network load balancer's targets: first the instances, and then the addresses.
    pub fn targets(&self, moto: &Moto) -> [Vec<String>; 2] {
        self.target_groups
            .each_ref()
            .map(|arn| texts(&moto.elbv2("DescribeTargetHealth", &[("TargetGroupArn", arn)]), "Id"))
    }
}
