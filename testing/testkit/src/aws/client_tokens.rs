//! Implements client tokens as EC2's guide to idempotency describes them. moto only echoes them.
//!
//! By that guide, a termination can also be repeated without a token. moto refuses that.

use std::collections::HashMap;

use super::query::{Parameters, ec2_call, texts};
use super::replies::{ec2, error};
use crate::http::{Call, Reply, forward};

/// Remembers the calls that have succeeded, by their tokens.
#[derive(Default)]
pub(super) struct ClientTokens(HashMap<TokenKey, FirstCall>);

/// Identifies a token. It holds for one operation, and a launch's token holds within one zone.
#[derive(PartialEq, Eq, Hash)]
struct TokenKey {
    action: String,
    token: String,
    zone: Option<String>,
}

struct FirstCall {
    parameters: Parameters,
    reply: String,
}

impl ClientTokens {
    /// Answers a repeated call as the first was answered, and sends any other to `moto`.
    pub(super) fn answer(&mut self, moto: &str, call: &Call) -> Reply {
        let mut parameters = call.parameters();
        if call.action() == "TerminateInstances"
            && parameters.values().all(|id| is_terminated(moto, id))
        {
            return ec2("TerminateInstances", "");
        }
        let Some(token) = parameters.remove("ClientToken") else {
            return forward(moto, call).into();
        };
        let key = TokenKey { action: call.action(), token, zone: zone(moto, &mut parameters) };
        match self.0.get(&key) {
            Some(first) if first.parameters != parameters => {
                error(400, "IdempotentParameterMismatch")
            }
            Some(first)
                if texts(&first.reply, "instanceId").iter().any(|id| is_terminated(moto, id)) =>
            {
                error(400, "IdempotentInstanceTerminated")
            }
            Some(first) => Reply::With(200, first.reply.clone()),
            None => {
                let (status, headers, reply) = forward(moto, call);
                if status == 200 {
                    self.0.insert(key, FirstCall { parameters, reply: reply.clone() });
                }
                Reply::WithHeaders(status, headers, reply)
            }
        }
    }
}

/// Takes a launch's zone out of its parameters, or finds that of its subnet.
fn zone(moto: &str, parameters: &mut Parameters) -> Option<String> {
    if let Some(zone) = parameters.remove("Placement.AvailabilityZone") {
        return Some(zone);
    }
    let subnet = parameters.get("NetworkInterface.1.SubnetId")?;
    let (_, _, reply) = forward(moto, &ec2_call("DescribeSubnets", &[("SubnetId.1", subnet)]));
    texts(&reply, "availabilityZone").pop()
}

fn is_terminated(moto: &str, id: &str) -> bool {
    let (_, _, reply) = forward(moto, &ec2_call("DescribeInstances", &[("InstanceId.1", id)]));
    texts(&reply, "name").iter().any(|state| state == "terminated")
}
