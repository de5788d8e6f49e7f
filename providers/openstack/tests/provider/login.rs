//! `clouds.yaml`, and tokens.

use machine_api_openstack::{Cloud, OpenStackProvider};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::http::{Call, Reply};
use testkit::openstack::{Lab, Script, clouds_yaml, machine, reply};

use crate::{assert_says, provider, said, server};

/// The `clouds.yaml` of a scripted cloud at `url`, with `changes` to its entry.
pub(crate) fn entry_with(url: &str, changes: Value) -> String {
    let usual = serde_json::from_str(&Script::clouds_yaml(url)).unwrap();
    patched(usual, json!({"clouds": {"test": changes}})).to_string()
}

pub(crate) async fn observe(clouds_yaml: &str) -> String {
    said(server(&provider(clouds_yaml), machine("c", "nobody", json!({}))).observe().await)
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_password_or_an_application_credential_logs_in() {
    let lab = Lab::connect();
    let user = lab.new_user(&["member"]);
    let path =
        format!("users/{}/application_credentials", user.token["user"]["id"].as_str().unwrap());
    let credential = user.create("identity", &path, "application_credential", json!({"name": "a"}));
    let by_credential = json!({
        "application_credential_id": credential["id"],
        "application_credential_secret": credential["secret"],
        "project_name": "lab",
    });
    assert_eq!(observe(&clouds_yaml(&lab.auth_url, by_credential)).await, "absent");
    let by_name = json!({
        "application_credential_name": "a",
        "application_credential_secret": credential["secret"],
        "username": user.auth["username"],
        "user_domain_name": "Default",
    });
    assert_eq!(observe(&clouds_yaml(&lab.auth_url, by_name)).await, "absent");

    // As people write it: a password that looks like a number, no `/v3`, and Windows line ends.
    let (url, name) =
        (lab.auth_url.trim_end_matches("v3"), user.auth["username"].as_str().unwrap());
    let written = format!(
        "\u{feff}clouds:\r\n  test:\r\n    interface: internalURL\r\n    \
         identity_api_version: 3\r\n    verify: True\r\n    auth:\r\n      \
         auth_url: {url}\r\n      \
         username: {name}\r\n      password: 0123 # mine\r\n      \
         project_name: lab\r\n      user_domain_name: Default\r\n"
    );
    assert_eq!(observe(&written).await, "absent");
    let loose = written
        .replace("auth_url", "auth-url")
        .replace("      project_name", "    project_name")
        .replace("      user_domain", "    user_domain");
    assert_eq!(observe(&loose).await, "absent");
    assert!(
        observe(&written.replace("    verify", "    regions: [Two]\r\n    verify"))
            .await
            .contains("region `Two`")
    );
    let refused = observe(&written.replace("0123", "wrong-sesame")).await;
    assert!(
        refused.starts_with("Unauthorized: logging in to the cloud `test` failed")
            && !refused.contains("sesame"),
        "{refused}"
    );
    let elsewhere =
        observe(&written.replace("    verify", "    region_name: Two\r\n    verify")).await;
    assert!(
        elsewhere
            .starts_with("Configuration: the cloud has no compute service in the region `Two`"),
        "{elsewhere}"
    );
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_token_that_has_ended_is_replaced_within_the_call() {
    let lab = Lab::connect();
    let proxy = lab.proxy(|_, _| {});
    let mut subject = server(
        &provider(&proxy.clouds_yaml(&lab.new_user(&["member"]))),
        machine("c", "nobody", json!({"providerID": "openstack:///gone"})),
    );
    subject.observe().await.unwrap();
    // Nova remembers a token that it has checked, so this asks a service that has not seen it.
    lab.revoke(&proxy.take_calls()[1].headers["x-auth-token"]);
    assert_eq!(said(subject.delete().await), "absent");
    let calls: Vec<_> = proxy.take_calls().iter().map(Call::operation).collect();
    let login = calls.iter().position(|call| call == "POST /auth/tokens").expect("no second login");
    assert_eq!(calls[login - 1], calls[login + 1]);
}

#[tokio::test]
async fn a_failure_to_log_in_again_is_reported_as_what_it_is() {
    let cloud = Script::start();
    let mut subject =
        server(&provider(&Script::clouds_yaml(cloud.url())), machine("c", "m", json!({})));
    subject.observe().await.unwrap();
    cloud.on("GET /servers/detail", [Reply::With(401, String::new())]);
    assert_says(subject.observe().await, &["Unauthorized"]);
    cloud
        .on("POST /auth/tokens", [reply(503, json!({"error": {"code": 503, "message": "Busy."}}))]);
    assert_says(subject.observe().await, &["Transient: logging in"]);
    let echo = json!({"error": {"code": 400, "message": format!("{} is bad.", Script::PASSWORD)}});
    cloud.on("POST /auth/tokens", [reply(400, echo)]);
    assert_says(subject.observe().await, &["failed: <hidden> is bad"]);
    for malformed in [
        Reply::With(201, "<html>".into()),
        Reply::WithHeaders(201, vec!["X-Subject-Token: t".into()], "{}".into()),
    ] {
        cloud.on("POST /auth/tokens", [malformed]);
        assert_says(subject.observe().await, &["Transient: logging in"]);
    }
}

#[tokio::test]
async fn an_entry_that_cannot_work_is_refused_without_a_call_or_a_secret() {
    let cloud = Script::start();
    let good: Value = serde_json::from_str(&Script::clouds_yaml(cloud.url())).unwrap();
    let cases = [
        (json!({"auth": {"password": null}}), "no auth.password"),
        (json!({"auth": {"auth_url": "keystone:5000"}}), "no auth.auth_url"),
        (json!({"auth": {"auth_url": format!("{}/v2.0", cloud.url())}}), "Keystone's v3"),
        (json!({"interface": "pubic"}), "public, internal or admin"),
        (json!({"auth_type": "v3websso"}), "`v3websso`; use password or"),
        (
            json!({"auth_type": "v3applicationcredential", "auth": {"password": null}}),
            "no auth.application_credential_secret",
        ),
        (json!({"auth_type": "token", "auth": {"password": null}}), "no auth.token"),
        (json!({"auth": {"username": null}}), "no auth.username"),
        (json!({"auth": {"user_domain_name": null}}), "no auth.user_domain_name"),
        (json!({"api_timeout": 0}), "api_timeout `0`"),
        (json!({"api_timeout": "soon"}), "api_timeout `soon`"),
    ];
    for (changes, expected) in cases {
        let said =
            observe(&patched(good.clone(), json!({"clouds": {"test": changes}})).to_string()).await;
        assert!(
            said.starts_with("Configuration")
                && said.contains(expected)
                && !said.contains(Script::PASSWORD),
            "{said}"
        );
    }
    assert!(cloud.take_calls().is_empty());

    let files = [
        ("", "add it under `clouds`"),
        ("clouds: {tset: {}}", "did you mean `tset`?"),
        ("clouds:\n  test: {password: \"open-sesame}", "line 2"),
    ];
    for (file, expected) in files {
        let error = Cloud::from_yaml(file.as_bytes(), "test").unwrap_err();
        assert!(
            error.to_string().contains(expected) && !format!("{error:?}").contains("sesame"),
            "{error}"
        );
    }
    assert!(!format!("{:?}", provider(&good.to_string())).contains(Script::PASSWORD));
}

#[tokio::test]
#[ignore = "needs testing/labs/openstack-lab"]
async fn a_token_logs_in_with_or_without_a_project() {
    let lab = Lab::connect();
    let proxy = lab.proxy(|_, _| {});
    assert_eq!(observe(&proxy.clouds_yaml(&lab.member)).await, "absent");
    let token = &proxy.take_calls()[1].headers["x-auth-token"];
    let project = &lab.member.token["project"]["id"];
    for auth in [json!({"token": token}), json!({"token": token, "project_id": project})] {
        assert_eq!(observe(&clouds_yaml(&lab.auth_url, auth)).await, "absent");
    }
}

#[tokio::test]
async fn the_secret_that_is_there_is_used_and_auth_type_chooses_among_several() {
    let only_credential = json!({
        "password": null,
        "application_credential_id": "a",
        "application_credential_secret": "s",
    });
    let cases = [
        (json!({"auth": {"token": "t"}}), "password"),
        (json!({"auth_type": "v3token", "auth": {"token": "t"}}), "token"),
        (json!({"auth_type": "password", "auth": {"token": "t", "password": null}}), "token"),
        (json!({"auth_type": "password", "auth": only_credential}), "application_credential"),
    ];
    for (changes, method) in cases {
        let cloud = Script::start();
        assert_eq!(observe(&entry_with(cloud.url(), changes)).await, "absent");
        assert_eq!(cloud.take_calls()[0].json()["auth"]["identity"]["methods"], json!([method]));
    }
}

#[tokio::test]
async fn a_regions_values_and_name_are_filled_in() {
    let cloud = Script::start();
    let url = cloud.url();
    let clouds_yaml = format!(
        "clouds:
          test:
            auth: {{auth_url: '{url}/{{region_name}}', user_id: u, password: general}}
            regions:
            - {{name: Other, values: {{password: other}}}}
            - {{name: RegionOne, values: {{auth: {{password: 0123}}}}}}"
    );
    let first = Cloud::from_yaml(clouds_yaml.as_bytes(), "test").unwrap();
    let second = first.clone().with_region("RegionOne");
    for (entry, region, password) in [(first, "Other", "other"), (second, "RegionOne", "0123")] {
        let mut subject = server(&OpenStackProvider::new(entry), machine("c", "m", json!({})));
        assert_eq!(subject.observe().await.is_ok(), region == "RegionOne");
        let login = cloud.take_calls().remove(0);
        assert_eq!(login.target, format!("/{region}/v3/auth/tokens"));
        assert_eq!(login.json()["auth"]["identity"]["password"]["user"]["password"], password);
    }
}

#[tokio::test]
async fn a_failed_login_names_the_keys_that_were_ignored() {
    let cloud = Script::start();
    cloud.on("POST /auth/tokens", [Reply::With(401, String::new())]);
    let changes = json!({
        "profile": "vendor",
        "compute_interface": "internal",
        "identity_api_version": 3,
        "image_endpoint_override": cloud.url(),
        "auth": {"passcode": "123456", "rest of a Password": "x"},
    });
    let said = observe(&entry_with(cloud.url(), changes)).await;
    let named = "with `compute_interface`, `profile`, `auth.passcode` in clouds.yaml ignored";
    assert!(said.starts_with(&format!("Unauthorized: {named}: logging in")), "{said}");
}
