//! Which endpoint a call goes to.

use serde_json::{Value, json};
use testkit::http::Reply;
use testkit::openstack::{Script, machine};

use crate::login::{entry_with, observe};
use crate::{assert_says, provider, said, server};

/// A service with one endpoint, and without the IDs and names that some catalogs lack.
fn service(type_name: &str, region: &str, interface: &str, url: &str) -> Value {
    let endpoint = json!({"region_id": region, "interface": interface, "url": url});
    json!({"type": type_name, "endpoints": [endpoint]})
}

fn public(type_name: &str, url: &str) -> Value {
    service(type_name, "RegionOne", "public", url)
}

fn set_catalog(cloud: &Script, catalog: Vec<Value>) {
    let body = json!({"token": {"project": {"id": Script::PROJECT}, "catalog": catalog}});
    let headers = vec!["X-Subject-Token: secret-token".to_owned()];
    cloud.on("POST /auth/tokens", [Reply::WithHeaders(201, headers, body.to_string())]);
}

/// Deletes a machine in a cloud with Nova, Neutron and `others`. Returns the first segment of the
/// path at which volumes were sought.
async fn cinder_used(cloud: &Script, others: Vec<Value>, changes: Value) -> Option<String> {
    let mut catalog = vec![public("compute", cloud.url()), public("network", cloud.url())];
    catalog.extend(others);
    set_catalog(cloud, catalog);
    let provider = provider(&entry_with(cloud.url(), changes));
    assert_eq!(said(server(&provider, machine("c", "m", json!({}))).delete().await), "absent");
    let call = cloud.take_calls().into_iter().find(|call| call.target.contains("/volumes"))?;
    call.target.split('/').nth(1).map(str::to_owned)
}

#[tokio::test]
async fn an_address_that_we_do_not_call_need_not_be_usable() {
    let cloud = Script::start();
    let catalog = vec![
        public("messaging-websocket", "ws://127.0.0.1:9000"),
        public("image", "not an address"),
        json!({"type": "placement"}),
        public("compute", cloud.url()),
        public("network", cloud.url()),
    ];
    set_catalog(&cloud, catalog);
    assert_eq!(observe(&Script::clouds_yaml(cloud.url())).await, "absent");
}

#[tokio::test]
async fn a_broken_address_is_not_taken_for_a_missing_service() {
    let cloud = Script::start();
    let [nova, neutron] = ["compute", "network"].map(|name| public(name, cloud.url()));
    set_catalog(&cloud, vec![nova, neutron, public("volumev3", "not an address")]);
    let provider = provider(&Script::clouds_yaml(cloud.url()));
    let result = server(&provider, machine("c", "m", json!({}))).delete().await;
    assert_says(result, &["Configuration", "no usable block-storage service"]);
}

#[tokio::test]
async fn each_region_may_be_a_service_of_its_own() {
    let cloud = Script::start();
    let nova = |region| service("compute", region, "public", &format!("{}/{region}", cloud.url()));
    let neutron = public("network", cloud.url());
    set_catalog(&cloud, vec![nova("Before"), nova("RegionOne"), nova("After"), neutron]);
    assert_eq!(observe(&Script::clouds_yaml(cloud.url())).await, "absent");
    let to_nova = cloud.take_calls().into_iter().find(|call| call.target.contains("/servers"));
    assert!(to_nova.unwrap().target.starts_with("/RegionOne/v2.1/"));
}

#[tokio::test]
async fn an_alias_is_picked_by_its_interface_and_version() {
    let cloud = Script::start();
    let at = |path: &str| format!("{}/{path}/{}", cloud.url(), Script::PROJECT);
    let on =
        |interface| service("volumev3", "RegionOne", interface, &at(&format!("{interface}/v3")));
    let cases = [
        (vec![on("admin"), on("public")], json!({"region_name": null}), Some("public")),
        (
            vec![on("public"), on("internal")],
            json!({"interface": ["internal", "public"]}),
            Some("internal"),
        ),
        (
            vec![public("volumev2", &at("old/v2")), public("volume", &at("new/v3"))],
            json!({}),
            Some("new"),
        ),
        (vec![public("volume", &at("old/v1"))], json!({}), None),
        (vec![public("volumev3", &at("gateway/v1/v3"))], json!({}), Some("gateway")),
    ];
    for (services, changes, expected) in cases {
        assert_eq!(cinder_used(&cloud, services, changes).await.as_deref(), expected);
    }
}

#[tokio::test]
async fn an_override_wins_under_any_name_of_its_service() {
    let cloud = Script::start();
    let own = format!("{}/own/v3/%(project_id)s", cloud.url());
    for key in ["block_storage", "volumev3", "volume"] {
        for type_name in ["block-storage", "volumev3"] {
            let listed = vec![public(type_name, &format!("{}/listed", cloud.url()))];
            let changes = json!({format!("{key}_endpoint_override"): own});
            assert_eq!(cinder_used(&cloud, listed, changes).await.as_deref(), Some("own"));
        }
    }
}

#[tokio::test]
async fn a_service_that_is_missing_or_out_of_reach_names_the_interface() {
    let cloud = Script::start();
    let clouds_yaml = entry_with(cloud.url(), json!({"interface": "internal"}));
    let said = observe(&clouds_yaml).await;
    assert!(said.contains("in the region `RegionOne` on the internal interface"), "{said}");

    set_catalog(&cloud, vec![service("compute", "RegionOne", "internal", cloud.url())]);
    cloud.on("GET /servers/detail", [Reply::Lost]);
    let said = observe(&clouds_yaml).await;
    assert!(said.contains(&format!("the internal endpoint {}", cloud.url())), "{said}");
}
