//! The cluster's endpoints and tags.

use aws_sdk_ec2::config::http::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn,
};
use aws_types::service_config::{LoadServiceConfig, ServiceConfigKey};
use machine_api_aws::{AwsProvider, EfaSecurityGroup, PlacementGroup, PlacementStrategy};
use machine_api_validation::{ClusterFacts, Context};
use serde_json::json;
use testkit::aws::replies::{groups, instance, listing};
use testkit::aws::{Script, sent};
use testkit::fixtures::CLUSTER;
use testkit::http::{Call, forward};

use crate::credentials::{assumed_role, web_identity};
use crate::{Subject, config, warnings};

/// Fails the test in place of any call that would leave loopback.
#[derive(Debug)]
struct LoopbackOnly;

impl HttpConnector for LoopbackOnly {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let body = String::from_utf8(request.body().bytes().unwrap().to_vec()).unwrap();
        let call = Call { method: "POST".into(), target: "/".into(), body, ..Call::default() };
        let (status, _, body) = forward(request.uri().trim_end_matches('/'), &call);
        HttpConnectorFuture::ready(Ok(HttpResponse::new(status.try_into().unwrap(), body.into())))
    }
}

fn config_without_endpoint(unused: &Script) -> aws_types::sdk_config::Builder {
    let mut config = config(unused);
    config.set_endpoint_url(None);
    config.http_client(http_client_fn(|_, _| SharedHttpConnector::new(LoopbackOnly)))
}

/// Stands for `AWS_ENDPOINT_URL_EC2`.
#[derive(Debug)]
struct Ec2Endpoint(String);

impl LoadServiceConfig for Ec2Endpoint {
    fn load_config(&self, key: ServiceConfigKey<'_>) -> Option<String> {
        (key.service_id() == "EC2" && key.env() == "AWS_ENDPOINT_URL").then(|| self.0.clone())
    }
}

fn with_endpoints(endpoints: &[(&str, &Script)]) -> ClusterFacts {
    let mut facts = ClusterFacts::default();
    for (service, server) in endpoints {
        facts.service_endpoints.insert((*service).to_owned(), server.url().to_owned());
    }
    facts
}

fn actions(server: &Script) -> Vec<String> {
    let mut actions: Vec<_> = server.take_calls().iter().map(Call::action).collect();
    actions.dedup();
    actions
}

#[tokio::test]
async fn each_service_is_reached_at_the_clusters_endpoint_unless_the_program_has_its_own() {
    let [ec2, elb, sts, own] = [(); 4].map(|()| Script::start());
    sts.on("AssumeRoleWithWebIdentity", [assumed_role()]);
    let facts = with_endpoints(&[("ec2", &ec2), ("elasticloadbalancing", &elb), ("sts", &sts)]);
    let token = tempfile::NamedTempFile::new().unwrap();
    let launch_with = async |config: aws_types::sdk_config::Builder| {
        let both = json!([{"name": "a", "type": "classic"}, {"name": "b", "type": "network"}]);
        let mut subject = Subject::with_spec(&own, json!({"loadBalancers": both}));
        let (secret, files) = (web_identity(token.path()), [token.path()]);
        subject.aws =
            AwsProvider::from_credentials_with_token_files(&secret, &config.build(), &files)
                .unwrap();
        subject.cluster = Context::default().with_facts(facts.clone());
        subject.ensure().await.unwrap();
    };
    const OF_EC2: [&str; 3] = ["DescribeInstances", "DescribeSubnets", "RunInstances"];
    const OF_ELB: [&str; 2] = ["DescribeLoadBalancers", "DescribeTargetGroups"];

    launch_with(config_without_endpoint(&own).use_fips(true)).await;
    assert_eq!(actions(&ec2), OF_EC2);
    assert_eq!(actions(&elb), OF_ELB);
    assert_eq!(actions(&sts), ["AssumeRoleWithWebIdentity"]);

    launch_with(config_without_endpoint(&own).service_config(Ec2Endpoint(own.url().into()))).await;
    assert_eq!(actions(&own), OF_EC2);
    assert_eq!(actions(&elb), OF_ELB);

    sts.take_calls();
    own.on("AssumeRoleWithWebIdentity", [assumed_role()]);
    launch_with(config(&own)).await;
    assert_eq!([actions(&ec2), actions(&elb), actions(&sts)].concat(), [""; 0]);
}

#[tokio::test]
async fn the_groups_are_made_at_the_clusters_endpoint_and_with_its_tags() {
    let ec2 = Script::start();
    ec2.on("DescribeSecurityGroups", [groups(&[])]);
    let mut facts = with_endpoints(&[("ec2", &ec2)]);
    facts.resource_tags.insert("team".to_owned(), "a".to_owned());
    let aws = AwsProvider::new(&config_without_endpoint(&ec2).build());
    let security = EfaSecurityGroup::new(CLUSTER, "vpc-0a", "efa").with_cluster_facts(&facts);
    let placement = PlacementGroup::new(CLUSTER, "efa", PlacementStrategy::Cluster);
    aws.ensure_efa_security_group(&security).await.unwrap();
    aws.ensure_placement_group(&placement.with_cluster_facts(&facts)).await.unwrap();
    let calls = ec2.take_calls();
    for action in ["CreateSecurityGroup", "CreatePlacementGroup"] {
        assert!(sent(&calls, action)[0].values().any(|value| value == "team"), "{action}");
    }
}

#[tokio::test]
async fn a_running_instance_gets_the_clusters_tags_as_far_as_it_has_room() {
    let aws = Script::start();
    let keys = (1..=46).map(|n| format!("other-{n}")).chain(["aws:own".into(), "a".into()]);
    let tags: String =
        keys.map(|key| format!("<item><key>{key}</key><value>old</value></item>")).collect();
    let found = instance("i-0a", "running", "").replace("<tagSet>", &format!("<tagSet>{tags}"));
    aws.on("DescribeInstances", [listing(&[found])]);
    let mut facts = ClusterFacts::default();
    facts.resource_tags.extend(["a", "b", "c"].map(|key| (key.to_owned(), "new".to_owned())));
    let mut subject = Subject::with_spec(&aws, json!({}));
    subject.cluster = Context::default().with_facts(facts);

    assert!(warnings(subject.ensure().await).ends_with("are left out: `c`"));
    let expected = json!([{
        "ResourceId.1": "i-0a",
        "Tag.1.Key": "a", "Tag.1.Value": "new",
        "Tag.2.Key": "b", "Tag.2.Value": "new",
    }]);
    assert_eq!(json!(sent(&aws.take_calls(), "CreateTags")), expected);
}
