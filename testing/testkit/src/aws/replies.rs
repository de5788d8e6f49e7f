//! Builds XML replies in the shapes that AWS's API references give.

use crate::fixtures::CLUSTER;
use crate::http::Reply;

/// The ID of every failed request.
pub const REQUEST_ID: &str = "req-7";

/// Returns a successful reply from EC2.
pub fn ec2(action: &str, body: &str) -> Reply {
    Reply::With(200, format!("<{action}Response>{body}</{action}Response>"))
}

/// Returns a successful reply from either of the load balancer services.
pub fn elb(action: &str, body: &str) -> Reply {
    ec2(action, &format!("<{action}Result>{body}</{action}Result>"))
}

/// Returns a refusal from EC2.
pub fn error(status: u16, code: &str) -> Reply {
    let error = format!("<Error><Code>{code}</Code><Message>It went wrong.</Message></Error>");
    Reply::With(
        status,
        format!("<Response><Errors>{error}</Errors><RequestID>{REQUEST_ID}</RequestID></Response>"),
    )
}

/// Returns a refusal from either of the load balancer services.
pub fn elb_error(code: &str) -> Reply {
    Reply::With(400, format!("<ErrorResponse><Error><Code>{code}</Code></Error></ErrorResponse>"))
}

/// Returns the ownership tags of the fixture cluster's resource `name`, followed by `more`.
pub fn marks(name: &str, more: &[(&str, &str)]) -> String {
    let cluster = format!("kubernetes.io/cluster/{CLUSTER}");
    let mut tags = vec![(cluster.as_str(), "owned"), ("Name", name)];
    tags.extend(more);
    let mut items = String::new();
    for (key, value) in tags {
        items += &format!("<item><key>{key}</key><value>{value}</value></item>");
    }
    format!("<tagSet>{items}</tagSet>")
}

/// Returns an instance of the fixture machine, with `more` elements.
pub fn instance(id: &str, state: &str, more: &str) -> String {
    named_instance("efa-0", id, state, more)
}

/// Returns an instance of another machine.
pub fn named_instance(name: &str, id: &str, state: &str, more: &str) -> String {
    format!(
        "<item><instanceId>{id}</instanceId><instanceState><name>{state}</name></instanceState>\
         <instanceType>c5n.18xlarge</instanceType><privateIpAddress>10.0.1.5</privateIpAddress>\
         <placement><availabilityZone>us-east-2a</availabilityZone></placement>{}{more}</item>",
        marks(name, &[])
    )
}

/// Returns the reply to `DescribeInstances`.
pub fn listing(instances: &[String]) -> Reply {
    let set = format!("<instancesSet>{}</instancesSet>", instances.concat());
    ec2("DescribeInstances", &format!("<reservationSet><item>{set}</item></reservationSet>"))
}

/// Returns the reply to `RunInstances`.
pub fn launched(instance: &str) -> Reply {
    ec2("RunInstances", &format!("<instancesSet>{instance}</instancesSet>"))
}

/// Returns the reply to `DescribeSubnets`, from IDs and zones.
pub fn subnets(found: &[(&str, &str)]) -> Reply {
    let item = |(id, zone): &(&str, &str)| {
        format!("<item><subnetId>{id}</subnetId><availabilityZone>{zone}</availabilityZone></item>")
    };
    ec2(
        "DescribeSubnets",
        &format!("<subnetSet>{}</subnetSet>", found.iter().map(item).collect::<String>()),
    )
}

/// Returns a rule that allows `protocol` for the members of a group.
pub fn rule(protocol: &str, group_id: &str) -> String {
    format!(
        "<item><ipProtocol>{protocol}</ipProtocol>\
         <groups><item><groupId>{group_id}</groupId></item></groups></item>"
    )
}

/// Returns a security group with these rules, and `more` elements.
pub fn group(id: &str, inbound: &str, outbound: &str, more: &str) -> String {
    format!(
        "<item><groupId>{id}</groupId><groupName>efa</groupName>\
         <ipPermissions>{inbound}</ipPermissions>\
         <ipPermissionsEgress>{outbound}</ipPermissionsEgress>{more}</item>"
    )
}

/// Returns a security group that suits EFA.
pub fn open_group(id: &str) -> String {
    group(id, &rule("-1", id), &rule("-1", id), "")
}

/// Returns the reply to `DescribeSecurityGroups`.
pub fn groups(found: &[String]) -> Reply {
    ec2(
        "DescribeSecurityGroups",
        &format!("<securityGroupInfo>{}</securityGroupInfo>", found.concat()),
    )
}

/// Returns the reply to `DescribeInstanceTypes`.
pub fn instance_type(has_efa: bool) -> Reply {
    let network = format!("<networkInfo><efaSupported>{has_efa}</efaSupported></networkInfo>");
    ec2(
        "DescribeInstanceTypes",
        &format!("<instanceTypeSet><item>{network}</item></instanceTypeSet>"),
    )
}

/// Returns `page` with the token of a next page added.
pub fn continued(page: Reply, token: &str) -> Reply {
    let Reply::With(status, mut body) = page else { return page };
    body.insert_str(body.rfind("</").unwrap(), &format!("<nextToken>{token}</nextToken>"));
    Reply::With(status, body)
}
