//! Certificates, redirects, and replies without end.

use std::process::Command;

use machine_api_openstack::{Cloud, OpenStackProvider};
use serde_json::json;
use testkit::http::{Call, Reply, Server};
use testkit::openstack::{Script, machine, reply};
use testkit::tls::{self, Identity};

use crate::login::{self, entry_with};
use crate::{assert_says, provider, said, server};

async fn observe(url: &str) -> Result<machine_api_provider::Progress, machine_api_provider::Error> {
    server(&provider(&Script::clouds_yaml(url)), machine("c", "m", json!({}))).observe().await
}

fn redirect(to: &str) -> Reply {
    Reply::WithHeaders(307, vec![format!("Location: {to}")], String::new())
}

#[tokio::test]
async fn neither_password_nor_token_follows_a_redirect_to_another_origin() {
    let elsewhere = Script::start();
    for operation in ["POST /auth/tokens", "GET /servers/detail"] {
        let cloud = Script::start();
        cloud.on(operation, [redirect(&format!("{}/identity/v3/auth/tokens", elsewhere.url()))]);
        assert_says(observe(cloud.url()).await, &["Configuration", "redirects elsewhere"]);
    }
    assert!(elsewhere.take_calls().is_empty());
}

#[tokio::test]
async fn a_redirect_within_the_origin_is_followed_but_not_for_ever() {
    let cloud = Script::start();
    let again = redirect("/compute/v2.1/servers/detail");
    cloud.on("GET /servers/detail", [again.clone(), reply(200, json!({"servers": []}))]);
    assert_eq!(said(observe(cloud.url()).await), "absent");
    cloud.on("GET /servers/detail", [again]);
    assert_says(observe(cloud.url()).await, &["without end"]);
}

#[tokio::test]
async fn a_reply_past_a_limit_is_refused() {
    let dense = format!("[{}0]", "0,".repeat(1_000_000));
    for (body, limit) in [(" ".repeat((32 << 20) + 1), "32 MiB"), (dense, "a million keys")] {
        for operation in ["POST /auth/tokens", "GET /servers/detail"] {
            let cloud = Script::start();
            cloud.on(operation, [Reply::With(200, body.clone())]);
            assert_says(observe(cloud.url()).await, &["Configuration", limit]);
        }
    }
}

#[tokio::test]
async fn pages_without_end_are_refused() {
    for (padding, limit) in [(0, "1,000 pages"), (4 << 20, "32 MiB")] {
        let mut page = 0;
        let cloud = Server::start(move |call| {
            if call.operation() != "GET /servers/detail" {
                return Script::usual(&format!("http://{}", call.headers["host"]), call);
            }
            page += 1;
            let links = json!([{"rel": "next", "href": format!("/?marker={page}")}]);
            let body = json!({"servers": [{"id": page.to_string()}], "servers_links": links});
            Reply::With(200, body.to_string() + &" ".repeat(padding))
        });
        assert_says(observe(cloud.url()).await, &[limit]);
    }
}

fn usual_over_tls(call: &Call) -> Reply {
    Script::usual(&format!("https://{}", call.headers["host"]), call)
}

async fn observe_in(cloud: Cloud) -> String {
    said(server(&OpenStackProvider::new(cloud), machine("c", "m", json!({}))).observe().await)
}

#[tokio::test]
async fn a_certificate_that_is_marked_as_a_ca_is_trusted_if_it_is_in_the_bundle() {
    let good = Identity::marked_as_ca("127.0.0.1", 2000..3000);
    let expired = Identity::marked_as_ca("127.0.0.1", 2000..2001);
    let misnamed = Identity::marked_as_ca("cloud.example", 2000..3000);
    let (signed, ca) = Identity::signed_by_new_ca();
    let cases = [
        (&good, &good.certificate, "absent"),
        (&signed, &ca, "absent"),
        (&expired, &expired.certificate, "renew"),
        (&misnamed, &misnamed.certificate, "subject alternative names"),
        (&good, &ca, "marked as a CA"),
        (&signed, &good.certificate, "give that as `cacert`"),
    ];
    for (identity, bundle, expected) in cases {
        let url = tls::start_as(identity, None, usual_over_tls);
        let cloud = Cloud::from_yaml(Script::clouds_yaml(&url).as_bytes(), "test").unwrap();
        let said = observe_in(cloud.with_ca_bundle(bundle.as_str())).await;
        assert!(said.contains(expected), "{said}");
    }
}

#[tokio::test]
async fn only_verify_turns_the_check_off_in_a_secret() {
    let (url, _) = tls::start(usual_over_tls);
    let cases = [
        (json!({"insecure": true}), false),
        (json!({"insecure": true, "verify": false}), true),
        (json!({"insecure": false}), false),
        (json!({"regions": [{"name": "RegionOne", "values": {"verify": false}}]}), true),
        (json!({"regions": [{"name": "Other", "values": {"verify": false}}]}), false),
    ];
    for (changes, connects) in cases {
        let said = login::observe(&entry_with(&url, changes)).await;
        assert_eq!(said == "absent", connects, "{said}");
    }
}

#[tokio::test]
async fn a_refused_certificate_names_the_ignored_insecure() {
    let (url, _) = tls::start(usual_over_tls);
    let keystone = Script::start();
    let at_login = entry_with(&url, json!({"insecure": true}));
    let at_nova =
        entry_with(keystone.url(), json!({"insecure": true, "compute_endpoint_override": url}));
    for clouds_yaml in [at_login, at_nova] {
        let said = login::observe(&clouds_yaml).await;
        assert!(said.contains("`insecure`") && said.contains("`verify: false`"), "{said}");
    }
    let said = login::observe(&entry_with(&url, json!({}))).await;
    assert!(!said.contains("`insecure`"), "{said}");
}

#[tokio::test]
async fn a_failed_handshake_is_named() {
    let url = tls::start_without_common_cipher();
    assert_says(observe(&url).await, &["the TLS handshake failed"]);
}

#[tokio::test]
async fn only_a_clouds_yaml_from_disk_has_its_certificates_read() {
    // `from_files` is steered by the environment, so that half runs in a process of its own.
    const IS_CHILD: &str = "MACHINE_API_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        for region in ["RegionOne", "Unverified"] {
            let cloud = Cloud::from_files("test").unwrap().with_region(region);
            assert_eq!(observe_in(cloud).await, "absent");
        }
        let in_region = |region| Cloud::from_files("test").unwrap().with_region(region);
        let with_bundle = in_region("Unverified").with_ca_bundle(Identity::signed_by_new_ca().1);
        for cloud in [in_region("Verified"), with_bundle] {
            let said = observe_in(cloud).await;
            assert!(said.contains("`insecure` in clouds.yaml is ignored"), "{said}");
        }
        return;
    }

    let (own, (client, client_ca)) = (Identity::plain(), Identity::signed_by_new_ca());
    let url = tls::start_as(&own, Some(&client_ca), usual_over_tls);
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    };
    let unverified = json!({"insecure": true, "compute_endpoint_override": format!("{url}/nova")});
    let changes = json!({
        "cert": write("client.pem", &client.certificate),
        "key": write("client.key", &client.key),
        "interface": "admin",
        "compute_interface": "public",
        "network_endpoint_override": format!("{url}/network"),
        "regions": [
            {"name": "RegionOne", "values": {"cacert": write("ca.pem", &own.certificate)}},
            {"name": "Unverified", "values": unverified},
            {"name": "Verified", "values": {"insecure": true, "verify": true}},
        ],
    });
    let clouds_yaml = entry_with(&url, changes);

    let from_secret = Cloud::from_yaml(clouds_yaml.as_bytes(), "test").unwrap();
    let said = observe_in(from_secret.clone()).await;
    assert!(said.contains("`cacert`, `cert`,") && said.contains("CA of its own"), "{said}");
    let said = observe_in(from_secret.with_ca_bundle(own.certificate)).await;
    assert!(said.contains("with `cert`, `compute_interface`, `key` in"), "{said}");

    let child = Command::new(std::env::current_exe().unwrap())
        .arg("only_a_clouds_yaml_from_disk_has_its_certificates_read")
        .env(IS_CHILD, "1")
        .env("OS_CLIENT_CONFIG_FILE", write("clouds.yaml", &clouds_yaml))
        .env("OS_CLIENT_SECURE_FILE", write("secure.yaml", ""))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&child.stdout);
    assert!(report.contains(" 1 passed"), "{report}");
}
