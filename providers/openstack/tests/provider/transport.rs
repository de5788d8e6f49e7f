//! Redirects, and replies without end.

use serde_json::json;
use testkit::http::{Reply, Server};
use testkit::openstack::{Script, machine, reply};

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
