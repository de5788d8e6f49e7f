//! An AWS whose replies a test writes.

use std::collections::{HashMap, VecDeque};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use super::replies::{
    ec2, elb, groups, instance, instance_type, launched, listing, open_group, subnets,
};
use crate::http::{Call, Reply, Server};

/// Answers as an account would in which the fixture machine can be launched and has no instance,
/// except where it was told otherwise.
pub struct Script {
    server: Server,
    replies: Arc<Mutex<HashMap<String, VecDeque<Reply>>>>,
}

impl Script {
    /// Starts it on loopback.
    pub fn start() -> Self {
        let replies = Arc::<Mutex<HashMap<String, VecDeque<Reply>>>>::default();
        let scripted = replies.clone();
        let server =
            Server::start(move |call| match scripted.lock().unwrap().get_mut(&call.action()) {
                Some(queue) if queue.len() > 1 => queue.pop_front().unwrap(),
                Some(queue) => queue[0].clone(),
                None => usual(call),
            });
        Self { server, replies }
    }

    /// Sets the replies to the coming calls of one operation. The last one repeats.
    pub fn on(&self, action: &str, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.replies.lock().unwrap().insert(action.to_owned(), replies.into_iter().collect());
        self
    }
}

impl Deref for Script {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

fn usual(call: &Call) -> Reply {
    let action = &call.action();
    match action.as_str() {
        "DescribeInstances" => listing(&[]),
        "DescribeInstanceTypes" => instance_type(true),
        "DescribeSubnets" => subnets(&[("subnet-0a", "us-east-2a")]),
        "DescribeSecurityGroups" => groups(&[open_group(
            call.parameters().get("GroupId.1").map_or("sg-0e", String::as_str),
        )]),
        "DescribeImages" => ec2(
            action,
            "<imagesSet><item><rootDeviceName>/dev/xvda</rootDeviceName></item></imagesSet>",
        ),
        "AllocateHosts" => ec2(action, "<hostIdSet><item>h-0123abcd</item></hostIdSet>"),
        "RunInstances" => launched(&instance("i-0a", "pending", "")),
        // One reply serves both services, since each reads only its own element.
        "DescribeLoadBalancers" => elb(
            action,
            "<LoadBalancerDescriptions><member><Instances/></member></LoadBalancerDescriptions>\
             <LoadBalancers><member><LoadBalancerArn>arn:lb</LoadBalancerArn></member></LoadBalancers>",
        ),
        "DescribeTargetGroups" => elb(
            action,
            "<TargetGroups><member><TargetGroupArn>arn:tg</TargetGroupArn><VpcId>vpc-0a</VpcId>\
             <TargetType>ip</TargetType></member></TargetGroups>",
        ),
        _ if call.body.contains("Version=2016-11-15") => ec2(action, ""),
        _ => elb(action, ""),
    }
}
