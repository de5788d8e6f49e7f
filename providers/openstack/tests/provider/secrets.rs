//! A cloud that repeats in its refusal what it was sent.

use machine_api_openstack::OpenStackProvider;
use openstack_sdk::AsyncOpenStack;
use openstack_sdk::config::CloudConfig;
use serde_json::{Value, json};
use testkit::http::{Call, Reply, Server};
use testkit::openstack::{Script, machine, reply};

use crate::login::entry_with;
use crate::{provider, server};

/// A cloud that answers `operation` with `refuse`.
fn refusing(operation: &'static str, refuse: fn(&Call) -> Reply) -> Server {
    Server::start(move |call| {
        let url = format!("http://{}", call.headers["host"]);
        if call.target.starts_with("/identity") && !call.target.contains("/auth/") {
            let links = json!([{"rel": "self", "href": format!("{url}/identity/v3/")}]);
            return reply(
                200,
                json!({"version": {"id": "v3.14", "status": "stable", "links": links}}),
            );
        }
        if call.operation() == operation {
            return refuse(call);
        }
        if call.target.starts_with("/moved") {
            return Reply::Lost;
        }
        Script::usual(&url, call)
    })
}

fn echo(call: &Call) -> Reply {
    let request = format!("No: {:?} {}", call.headers.values(), call.body);
    let token = call.headers.get("x-auth-token").cloned().unwrap_or_default();
    let body = json!({"error": {"code": 400, "type": token, "message": request}});
    Reply::WithHeaders(400, vec![format!("X-OpenStack-Request-Id: {token}")], body.to_string())
}

fn echo_in_a_redirect(call: &Call) -> Reply {
    let location = format!("Location: /moved?token={}", call.headers["x-auth-token"]);
    Reply::WithHeaders(307, vec![location], String::new())
}

async fn error_of(provider: &OpenStackProvider) -> String {
    let error = server(provider, machine("c", "m", json!({}))).observe().await.unwrap_err();
    format!("{error} {error:?}")
}

async fn with_session(clouds_yaml: &str) -> OpenStackProvider {
    let mut clouds: Value = serde_json::from_str(clouds_yaml).unwrap();
    let config: CloudConfig = serde_json::from_value(clouds["clouds"]["test"].take()).unwrap();
    let session = AsyncOpenStack::builder(&config).disable_auth_cache(true).connect().await;
    OpenStackProvider::from_session(session.unwrap())
}

#[tokio::test]
async fn neither_client_shows_a_token_that_a_service_repeats() {
    for refuse in [echo, echo_in_a_redirect] {
        let cloud = refusing("GET /servers/detail", refuse);
        let clouds_yaml = Script::clouds_yaml(cloud.url());
        for provider in [provider(&clouds_yaml), with_session(&clouds_yaml).await] {
            let shown = error_of(&provider).await;
            assert!(shown.contains("GET /servers/detail failed"), "{shown}");
            assert!(!shown.contains("secret-token"), "{shown}");
        }
    }
}

#[tokio::test]
async fn a_secret_that_keystone_repeats_is_not_shown_however_it_is_escaped() {
    for secret in ["xyzzy", r#"xyzzy"\1"#, r#"xyz"\1"#] {
        let logins = [
            ("POST /auth/tokens", json!({"password": secret})),
            (
                "POST /auth/tokens",
                json!({"application_credential_id": "a", "application_credential_secret": secret}),
            ),
            ("POST /auth/tokens", json!({"password": null, "token": secret})),
            ("GET /auth/tokens", json!({"password": null, "project_id": null, "token": secret})),
        ];
        for (operation, auth) in logins {
            let cloud = refusing(operation, echo);
            let shown = error_of(&provider(&entry_with(cloud.url(), json!({"auth": auth})))).await;
            assert!(shown.contains("(400)") && !shown.contains("xyz"), "{shown}");
        }
    }
}
