//! Defines OpenShift's IAM policy, and the replies that enforce one. moto enforces none.

use super::replies::{elb_error, error};
use crate::http::{Call, Reply};

/// The operations of EC2 and ELB that OpenShift's `aws-cloud-credentials` may call.
pub const OPENSHIFT_POLICY: &[&str] = &[
    "AllocateHosts",
    "CreateTags",
    "DeregisterTargets",
    "DescribeAvailabilityZones",
    "DescribeDhcpOptions",
    "DescribeImages",
    "DescribeInstanceTypes",
    "DescribeInstances",
    "DescribeInternetGateways",
    "DescribeLoadBalancers",
    "DescribeRegions",
    "DescribeSecurityGroups",
    "DescribeSubnets",
    "DescribeTargetGroups",
    "DescribeTargetHealth",
    "DescribeVpcs",
    "RegisterInstancesWithLoadBalancer",
    "RegisterTargets",
    "ReleaseHosts",
    "RunInstances",
    "TerminateInstances",
];

/// Returns the reply with which the call's service refuses what a policy does not allow.
pub(super) fn denial(call: &Call) -> Reply {
    if call.body.contains("Version=2016-11-15") {
        return error(403, "UnauthorizedOperation");
    }
    match elb_error("AccessDenied") {
        Reply::With(_, body) => Reply::With(403, body),
        other => other,
    }
}
