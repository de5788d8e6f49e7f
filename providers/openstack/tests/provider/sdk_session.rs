//! The provider on the lab, through a session that the program made with `openstack_sdk`.

use machine_api_openstack::OpenStackProvider;
use openstack_sdk::config::CloudConfig;
use openstack_sdk::types::ServiceType;
use openstack_sdk::{AsyncOpenStack, MicroVersionStrategy};
use secrecy::ExposeSecret;
use serde_json::json;
use testkit::fixtures::patched;
use testkit::openstack::{Lab, machine, openshift_machine};

use crate::{assert_says, group, openshift, server};

async fn log_in_as_member(lab: &Lab) -> AsyncOpenStack {
    let changes = json!({
        "auth_url": lab.auth_url,
        "domain_name": null,
        "user_domain_name": "Default",
        "project_domain_name": "Default",
    });
    let auth = patched(lab.member.auth.clone(), changes);
    let config = json!({"region_name": "RegionOne", "auth": auth});
    let config: CloudConfig = serde_json::from_value(config).unwrap();
    AsyncOpenStack::builder(&config)
        .disable_auth_cache(true)
        .microversion_strategy(MicroVersionStrategy::Ceiling)
        .connect()
        .await
        .unwrap()
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_machine_is_created_and_deleted_through_the_sdks_session() {
    let lab = Lab::connect();
    let provider = OpenStackProvider::from_session(log_in_as_member(&lab).await);
    let spec = json!({"trunk": true, "rootVolume": {"sizeGiB": 1}, "tags": ["a b"]});
    let mut subject = server(&provider, machine(&lab.cluster, &lab.name("0"), spec));

    subject.start().await;
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 1, 1, 0]);
    let created = lab.member.named("servers", &lab.cluster).remove(0);
    assert_eq!(subject.json()["status"]["instanceID"], created["id"]);

    subject.remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);
}

/// After discovery, this session would ask for Nova's newest microversion if we let it.
#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_session_that_has_discovered_its_services_works_alike() {
    let lab = Lab::connect();
    let session = log_in_as_member(&lab).await;
    use ServiceType::{BlockStorage, Compute, Image, Network};
    for service in [BlockStorage, Compute, Image, Network] {
        session.discover_service_endpoint(&service).await.unwrap();
    }
    let provider = OpenStackProvider::from_session(session.clone());
    let mut server_group = group(&provider, &lab.cluster, &lab.name("group"), "soft-affinity");
    let spec = json!({"rootVolume": {"diskSize": 1}});
    let mut subject = openshift(&provider, openshift_machine(&lab.cluster, &lab.name("0"), spec));

    server_group.start().await;
    subject.start().await;
    assert_eq!(subject.json()["metadata"]["labels"]["machine.openshift.io/region"], "RegionOne");
    assert_eq!(lab.member.named("volumes", &lab.cluster).len(), 1);

    // Logging in again makes the session forget what it has discovered.
    lab.revoke(session.get_auth_token().unwrap().expose_secret());
    subject.remove().await;
    server_group.remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn either_client_adopts_and_deletes_what_the_other_made() {
    let (lab, bounded) = crate::lab();
    let session = OpenStackProvider::from_session(log_in_as_member(&lab).await);
    let object = machine(&lab.cluster, &lab.name("0"), json!({}));

    server(&bounded, object.clone()).start().await;
    let mut subject = server(&session, object);
    subject.start().await;
    assert_eq!(lab.member.counts(&lab.cluster), [1, 1, 0, 0, 0]);

    subject.remove().await;
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn the_clouds_refusal_through_a_session_names_the_field_and_shows_no_secret() {
    let lab = Lab::connect();
    let provider = OpenStackProvider::from_session(log_in_as_member(&lab).await);
    let spec = json!({"flavor": {"filter": {"name": "no such flavor"}}});
    let mut subject = server(&provider, machine(&lab.cluster, &lab.name("0"), spec));
    assert_says(subject.ensure().await, &["Configuration", "spec.flavor", "no such flavor"]);

    let shown = format!("{provider:?}");
    assert!(!shown.contains(lab.member.auth["password"].as_str().unwrap()), "{shown}");
}
