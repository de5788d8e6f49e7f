//! The explicit calls for security groups and placement groups.

use machine_api_aws::{EfaSecurityGroup, PlacementGroup, PlacementStrategy};
use testkit::aws::replies::{ec2, error, group, groups, marks, rule};
use testkit::aws::{Script, sent, writes};
use testkit::fixtures::CLUSTER;
use testkit::http::Reply;

use crate::{assert_says, provider, said, warnings};

fn our_tags() -> String {
    marks("efa", &[("machine-api/created-by", "machine-api")])
}

/// An EFA group with the marks of a new one, and these rules.
fn efa_group(inbound: &str, outbound: &str) -> Reply {
    let tags = [
        (&*format!("sigs.k8s.io/cluster-api-provider-aws/cluster/{CLUSTER}"), "owned"),
        ("Name", "efa"),
        ("machine-api/created-by", "machine-api"),
        ("machine-api/egress", "members-only"),
    ]
    .map(|(key, value)| format!("<item><key>{key}</key><value>{value}</value></item>"));
    groups(&[group("sg-1", inbound, outbound, &format!("<tagSet>{}</tagSet>", tags.concat()))])
}

fn placement_groups(strategy: &str, state: &str, tags: &str) -> Reply {
    let fields = format!(
        "<groupName>efa</groupName><groupId>pg-1</groupId>\
         <strategy>{strategy}</strategy><state>{state}</state>"
    );
    ec2(
        "DescribePlacementGroups",
        &format!("<placementGroupSet><item>{fields}{tags}</item></placementGroupSet>"),
    )
}

#[tokio::test]
async fn a_half_made_security_group_is_finished_and_one_in_use_is_awaited() {
    let (aws, efa) = (Script::start(), EfaSecurityGroup::new(CLUSTER, "vpc-0a", "efa"));
    let provider = provider(&aws);
    let own = &rule("-1", "sg-1");
    let (half, whole) = (efa_group(own, ""), efa_group(own, own));
    aws.on("DescribeSecurityGroups", [groups(&[]), half.clone(), half, whole]);
    aws.on("CreateSecurityGroup", [error(400, "InvalidGroup.Duplicate")]);
    assert_says(provider.ensure_efa_security_group(&efa).await, &["pending"]);
    assert_says(provider.ensure_efa_security_group(&efa).await, &["pending: EC2 does not show"]);
    assert_eq!(said(provider.ensure_efa_security_group(&efa).await), "ready: sg-1 is available");
    assert_eq!(writes(&aws.take_calls()), ["CreateSecurityGroup", "AuthorizeSecurityGroupEgress"]);

    aws.on(
        "DeleteSecurityGroup",
        [error(400, "DependencyViolation"), ec2("DeleteSecurityGroup", "")],
    );
    assert_eq!(
        said(provider.delete_efa_security_group(&efa).await),
        "pending: sg-1 is still in use"
    );
    assert_eq!(said(provider.delete_efa_security_group(&efa).await), "absent");
}

#[tokio::test]
async fn both_default_outbound_rules_are_revoked_unless_they_are_asked_for() {
    let own = &rule("-1", "sg-1");
    let anywhere = "<item><ipProtocol>-1</ipProtocol>\
        <ipRanges><item><cidrIp>0.0.0.0/0</cidrIp></item></ipRanges>\
        <ipv6Ranges><item><cidrIpv6>::/0</cidrIpv6></item></ipv6Ranges></item>";
    let (aws, efa) = (Script::start(), EfaSecurityGroup::new(CLUSTER, "vpc-0a", "efa"));
    let open = efa_group(own, &format!("{own}{anywhere}"));
    aws.on("DescribeSecurityGroups", [open.clone(), open, efa_group(own, own)]);
    let kept = efa.clone().with_default_egress();
    assert_eq!(warnings(provider(&aws).ensure_efa_security_group(&kept).await), "");
    assert_eq!(writes(&aws.take_calls()), [""; 0]);

    assert_says(provider(&aws).ensure_efa_security_group(&efa).await, &["ready"]);
    let revoked = sent(&aws.take_calls(), "RevokeSecurityGroupEgress");
    assert_eq!(revoked[0]["IpPermissions.1.IpRanges.1.CidrIp"], "0.0.0.0/0");
    assert_eq!(revoked[1]["IpPermissions.1.Ipv6Ranges.1.CidrIpv6"], "::/0");
}

#[tokio::test]
async fn a_group_that_the_installer_made_is_neither_opened_nor_deleted() {
    let aws = Script::start();
    let provider = provider(&aws);
    aws.on("DescribeSecurityGroups", [groups(&[group("sg-1", "", "", &marks("efa", &[]))])]);
    aws.on(
        "DescribePlacementGroups",
        [placement_groups("cluster", "available", &marks("efa", &[]))],
    );
    let efa = EfaSecurityGroup::new(CLUSTER, "vpc-0a", "efa");
    let placement = PlacementGroup::new(CLUSTER, "efa", PlacementStrategy::Cluster);
    assert_says(provider.ensure_efa_security_group(&efa).await, &["Configuration", "left alone"]);
    assert_says(
        provider.ensure_placement_group(&placement).await,
        &["Configuration", "left alone"],
    );
    assert_eq!(said(provider.delete_efa_security_group(&efa).await), "absent");
    assert_eq!(said(provider.delete_placement_group(&placement).await), "absent");
    assert_eq!(writes(&aws.take_calls()), [""; 0]);
}

#[tokio::test]
async fn a_placement_group_is_made_once_and_deleted_when_it_is_empty() {
    let aws = Script::start();
    let provider = provider(&aws);
    let with = |strategy| PlacementGroup::new(CLUSTER, "efa", strategy);
    assert_says(
        provider.ensure_placement_group(&with(PlacementStrategy::Partition(8))).await,
        &["1 to 7"],
    );
    assert_says(
        provider.ensure_placement_group(&with(PlacementStrategy::Partition(3))).await,
        &["pending"],
    );
    let created = &sent(&aws.take_calls(), "CreatePlacementGroup")[0];
    assert_eq!([&created["Strategy"], &created["PartitionCount"]], ["partition", "3"]);
    assert_eq!(created["TagSpecification.1.Tag.3.Key"], "machine-api/created-by");

    let cluster = with(PlacementStrategy::Cluster);
    aws.on("DescribePlacementGroups", [placement_groups("cluster", "available", &our_tags())]);
    assert_eq!(said(provider.ensure_placement_group(&cluster).await), "ready: pg-1 is available");
    assert_says(
        provider.ensure_placement_group(&with(PlacementStrategy::Spread)).await,
        &["another strategy"],
    );
    assert_eq!(writes(&aws.take_calls()), [""; 0]);

    aws.on(
        "DeletePlacementGroup",
        [error(400, "InvalidPlacementGroup.InUse"), ec2("DeletePlacementGroup", "")],
    );
    assert_eq!(
        said(provider.delete_placement_group(&cluster).await),
        "pending: efa still has instances"
    );
    assert_eq!(said(provider.delete_placement_group(&cluster).await), "absent");
}
