//! What moto can show: real lookups, rules, load balancers and hosts.

use machine_api_aws::EfaSecurityGroup;
use serde_json::json;
use testkit::aws::{LoadBalancers, Moto, Network, OPENSHIFT_POLICY, texts, writes};
use testkit::fixtures::patched;

use crate::{Subject, assert_says, dynamic_host, provider, said, warnings};

pub(crate) fn host_states(moto: &Moto, network: &Network) -> Vec<String> {
    let cluster_tag = format!("kubernetes.io/cluster/{}", network.cluster);
    let by_tag = [("Filter.1.Name", "tag-key"), ("Filter.1.Value.1", &cluster_tag)];
    texts(&moto.ec2("DescribeHosts", &by_tag), "state")
}

/// The reply that describes the security group of this name.
pub(crate) fn describe_group(moto: &Moto, name: &str) -> String {
    let by_name = [("Filter.1.Name", "group-name"), ("Filter.1.Value.1", name)];
    moto.ec2("DescribeSecurityGroups", &by_name)
}

/// A machine with a host of its own, behind both load balancers.
fn with_host_and_balancers(moto: &Moto, network: &Network, balancers: &LoadBalancers) -> Subject {
    let spec = patched(dynamic_host(), json!({"loadBalancers": balancers.in_spec()}));
    Subject::new(moto, network.machine(spec))
}

/// Returns the instance's ID.
async fn bring_up(subject: &mut Subject) -> String {
    assert_says(subject.ensure().await, &["pending"]);
    let progress = subject.ensure().await.unwrap();
    assert!(progress.to_string().starts_with("ready"), "{progress}");
    progress.observed().unwrap().id.clone()
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn an_efa_machine_launches_only_once_its_group_has_been_asked_for() {
    let moto = Moto::connect();
    let network = moto.network();
    let efa = |changes| {
        Subject::new(&moto, network.machine(changes))
            .patch(json!({"spec": {"providerSpec": {"value": {"networkInterfaceType": "EFA"}}}}))
    };
    assert_says(efa(json!({"instanceType": "m5.large"})).ensure().await, &["m5.large has no EFA"]);
    assert_says(
        efa(json!({"instanceType": "c5n.huge"})).ensure().await,
        &["instanceType", "InvalidInstanceType"],
    );
    assert_says(
        efa(json!({})).ensure().await,
        &[&network.group, "lacks the inbound and the outbound rule"],
    );
    assert_eq!(writes(&moto.take_calls()), [""; 0]);

    let name = format!("{}-efa", network.cluster);
    let group = EfaSecurityGroup::new(&network.cluster, &network.vpc, &name);
    let mut subject =
        efa(json!({"securityGroups": [{"filters": [{"name": "tag:Name", "values": [name]}]}]}));
    assert_says(subject.aws.ensure_efa_security_group(&group).await, &["ready"]);
    moto.take_calls();
    assert_says(subject.aws.ensure_efa_security_group(&group).await, &["ready"]);
    assert_eq!(writes(&moto.take_calls()), [""; 0]);

    assert_says(subject.ensure().await, &["pending"]);
    assert_says(subject.ensure().await, &["ready"]);
    assert_says(subject.delete().await, &["pending"]);
    assert_eq!(said(subject.delete().await), "absent");
    assert_eq!(said(subject.aws.delete_efa_security_group(&group).await), "absent");
    assert_eq!(moto.list("DescribeSecurityGroups", "groupId", &[("group-name", &name)]), [""; 0]);
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn an_instance_joins_its_load_balancers_and_leaves_them() {
    let moto = Moto::connect();
    let network = moto.network();
    let balancers = LoadBalancers::create(&moto, &network);
    let members = || [balancers.members(&moto), balancers.targets(&moto).concat()].concat();
    let spec = json!({"loadBalancers": balancers.in_spec()});
    let mut subject = Subject::new(&moto, network.machine(spec));
    subject.ensure().await.unwrap();
    let running = subject.ensure().await.unwrap().observed().unwrap().clone();
    assert_eq!(
        members(),
        [&*running.id, &running.id, running.addresses[0].address.as_ref().unwrap()]
    );
    moto.take_calls();
    subject.ensure().await.unwrap();
    assert_eq!(writes(&moto.take_calls()), [""; 0]);

    subject.delete().await.unwrap();
    assert_eq!(members(), [""; 0]);
    assert_eq!(said(subject.delete().await), "absent");
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_host_is_allocated_with_its_machine_and_released_with_it() {
    let moto = Moto::connect();
    let network = moto.network();
    let mut subject = Subject::new(&moto, network.machine(dynamic_host()));
    let hosts = || host_states(&moto, &network);
    subject.ensure().await.unwrap();
    assert_says(subject.ensure().await, &["ready"]);
    assert_eq!(hosts(), ["available"]);
    subject.delete().await.unwrap();
    assert_eq!(said(subject.delete().await), "absent");
    assert_eq!(hosts(), ["released"]);
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_machine_is_not_absent_until_what_its_spec_no_longer_names_is_gone_too() {
    let moto = Moto::connect();
    let network = moto.network();
    let balancers = LoadBalancers::create(&moto, &network);
    let id = bring_up(&mut with_host_and_balancers(&moto, &network, &balancers)).await;
    moto.ec2("TerminateInstances", &[("InstanceId.1", &id)]);

    // As from a file: no status, and a spec without the host and the load balancers.
    let edited = || Subject::new(&moto, network.machine(json!({})));
    assert_says(edited().observe().await, &["pending", "dedicated host h-", "the target 10."]);
    assert_eq!(said(edited().delete().await), "absent");
    assert_eq!(host_states(&moto, &network), ["released"]);
    assert_eq!(balancers.targets(&moto)[1], [""; 0]);
    assert_eq!(said(edited().observe().await), "absent");
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn the_whole_lifecycle_needs_no_more_than_openshifts_policy() {
    let moto = Moto::connect();
    moto.allow_only(OPENSHIFT_POLICY);
    for is_lost in [false, true] {
        let network = moto.network();
        let balancers = LoadBalancers::create(&moto, &network);
        let mut subject = with_host_and_balancers(&moto, &network, &balancers);
        assert_eq!(said(subject.observe().await), "absent");
        // A first attempt, whose outcome nobody recorded.
        with_host_and_balancers(&moto, &network, &balancers).ensure().await.unwrap();
        assert_says(subject.ensure().await, &["ready"]);
        assert_says(subject.observe().await, &["ready"]);
        assert_eq!(host_states(&moto, &network), ["available"]);
        let [ids, addresses] = balancers.targets(&moto);
        assert_eq!((balancers.members(&moto), addresses.len()), (ids.clone(), 1));

        if is_lost {
            moto.ec2("TerminateInstances", &[("InstanceId.1", &ids[0])]);
            assert_says(subject.ensure().await, &["lost"]);
        } else {
            assert!(warnings(subject.delete().await).contains("FromLoadBalancer is denied"));
        }
        assert_eq!(said(subject.delete().await), "absent");
        assert_eq!(host_states(&moto, &network), ["released"]);
        assert_eq!(balancers.targets(&moto).concat(), [""; 0]);
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_host_whose_launch_failed_is_released_under_openshifts_policy() {
    let moto = Moto::connect();
    for uid in [None, Some("6f1d")] {
        let network = moto.network();
        let mut subject = Subject::new(&moto, network.machine(dynamic_host()))
            .patch(json!({"metadata": {"uid": uid}}));
        moto.allow_only(&[
            "AllocateHosts",
            "DescribeInstances",
            "DescribeSecurityGroups",
            "DescribeSubnets",
            "DescribeImages",
            "DescribeInstanceTypes",
        ]);
        assert_says(subject.ensure().await, &["ec2:RunInstances failed"]);
        assert_eq!(host_states(&moto, &network), ["available"]);
        moto.allow_only(OPENSHIFT_POLICY);
        assert_eq!(said(subject.delete().await), "absent");
        assert_eq!(host_states(&moto, &network), ["released"]);
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn an_address_that_something_else_registered_leaves_with_its_lost_instance() {
    let moto = Moto::connect();
    let network = moto.network();
    let balancers = LoadBalancers::create(&moto, &network);
    let from_file =
        || Subject::new(&moto, network.machine(json!({"loadBalancers": balancers.in_spec()})));
    let id = &*bring_up(&mut from_file()).await;
    let tags = || moto.list("DescribeTags", "key", &[("resource-id", id)]);
    let note = tags().into_iter().find(|key| key.starts_with("machine-api/target/")).unwrap();
    moto.ec2("DeleteTags", &[("ResourceId.1", id), ("Tag.1.Key", &note)]);
    assert!(!tags().contains(&note));

    assert_says(from_file().ensure().await, &["ready"]);
    assert!(tags().contains(&note));
    moto.ec2("TerminateInstances", &[("InstanceId.1", id)]);
    assert_eq!(said(from_file().delete().await), "absent");
    assert_eq!(balancers.targets(&moto)[1], [""; 0]);
}

/// Makes a group with the tags that earlier versions gave an EFA group, and returns its ID.
fn group_with_cluster_tag(moto: &Moto, network: &Network, name: &str) -> String {
    let old_key = &*format!("kubernetes.io/cluster/{}", network.cluster);
    let new = [("VpcId", &*network.vpc), ("GroupName", name), ("GroupDescription", "EFA")];
    let id = texts(&moto.ec2("CreateSecurityGroup", &new), "groupId").remove(0);
    for (key, value) in
        [(old_key, "owned"), ("Name", name), ("machine-api/created-by", "machine-api")]
    {
        let tag = [("ResourceId.1", &*id), ("Tag.1.Key", key), ("Tag.1.Value", value)];
        moto.ec2("CreateTags", &tag);
    }
    id
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_group_keeps_the_clusters_tag_while_a_member_has_it_from_no_other() {
    let moto = Moto::connect();
    let network = moto.network();
    let name = &*format!("{}-efa", network.cluster);
    let efa = &*group_with_cluster_tag(&moto, &network, name);
    let lb = &*group_with_cluster_tag(&moto, &network, "lb");
    let launch_in = |other: &str| {
        let launch = [
            ("ImageId", &*network.image),
            ("MinCount", "1"),
            ("MaxCount", "1"),
            ("SubnetId", &network.subnet),
            ("SecurityGroupId.1", efa),
            ("SecurityGroupId.2", other),
        ];
        texts(&moto.ec2("RunInstances", &launch), "instanceId").remove(0)
    };
    launch_in(lb);
    let dependent = launch_in(&network.group);
    let group = EfaSecurityGroup::new(&network.cluster, &network.vpc, name);

    let result = provider(&moto).ensure_efa_security_group(&group).await;
    assert_says(result.clone(), &["ready"]);
    assert!(warnings(result).contains(&format!("{dependent} has no other group")));
    let found = describe_group(&moto, name);
    assert!(found.contains("kubernetes.io/cluster/") && found.contains("sigs.k8s.io/"), "{found}");

    moto.ec2("TerminateInstances", &[("InstanceId.1", &dependent)]);
    assert_says(provider(&moto).ensure_efa_security_group(&group).await, &["ready"]);
    assert!(!describe_group(&moto, name).contains("kubernetes.io/cluster/"));
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn a_group_with_the_tag_that_breaks_load_balancers_is_still_ours_and_loses_that_tag() {
    let moto = Moto::connect();
    let network = moto.network();
    let name = &*format!("{}-efa", network.cluster);
    let old_key = &*format!("kubernetes.io/cluster/{}", network.cluster);
    let id = &*group_with_cluster_tag(&moto, &network, name);
    let (aws, group) =
        (provider(&moto), EfaSecurityGroup::new(&network.cluster, &network.vpc, name));

    moto.allow_only(&[
        "AuthorizeSecurityGroupEgress",
        "AuthorizeSecurityGroupIngress",
        "CreateTags",
        "DescribeSecurityGroups",
    ]);
    let result = aws.ensure_efa_security_group(&group).await;
    assert_says(result.clone(), &["ready", id]);
    assert!(warnings(result).contains("ec2:DeleteTags"));

    moto.allow_only(&[
        "DeleteSecurityGroup",
        "DeleteTags",
        "DescribeInstances",
        "DescribeSecurityGroups",
    ]);
    let result = aws.ensure_efa_security_group(&group).await;
    assert_says(result.clone(), &["ready", id]);
    assert!(warnings(result).contains("allows all outbound traffic"));
    let found = describe_group(&moto, name);
    // Its machines may depend on the default rule.
    assert!(!found.contains(old_key) && found.contains("0.0.0.0/0"), "{found}");
    assert_eq!(said(aws.delete_efa_security_group(&group).await), "absent");
    assert!(!describe_group(&moto, name).contains(id));
}
