//! Serves a stand-in for AWS whose replies a test chooses.

use std::collections::{HashMap, VecDeque};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use super::replies::{
    ec2, elb, groups, instance, instance_type, launched, listing, open_group, subnets,
};
use crate::http::{Call, Reply, Server};

/// Answers each call with the reply that the test has set for its operation.
///
/// By default it acts as an account in which the fixture machine can be launched, and has no
/// instance yet.
pub struct Script {
    server: Server,
    replies: Arc<Mutex<HashMap<String, VecDeque<Reply>>>>,
}

impl Script {
    /// Starts the server on loopback.
    pub fn start() -> Self {
        let replies = Arc::<Mutex<HashMap<String, VecDeque<Reply>>>>::default();
        let scripted = replies.clone();
        let server =
            Server::start(move |call| match scripted.lock().unwrap().get_mut(&call.action()) {
                Some(queue) if queue.len() > 1 => queue.pop_front().unwrap(),
                Some(queue) => queue[0].clone(),
                None => default_reply(call),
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

fn default_reply(call: &Call) -> Reply {
    let action = &call.action();
    match action.as_str() {
        "DescribeInstances" => listing(&[]),
        "DescribeInstanceTypes" => instance_type(true),
        "DescribeSubnets" => subnets(&[("subnet-0a", "us-east-2a")]),
        "DescribeSecurityGroups" => {
            let parameters = call.parameters();
            let id = parameters.get("GroupId.1").map_or("sg-0e", String::as_str);
            groups(&[open_group(id)])
        }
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
             <LoadBalancers><member><LoadBalancerArn>arn:lb</LoadBalancerArn></member>\
             </LoadBalancers>",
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
