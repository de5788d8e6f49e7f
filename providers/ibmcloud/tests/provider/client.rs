//! Tokens, refusals and pages.

use std::time::Duration;

use machine_api_ibmcloud::IbmCloudProvider;
use machine_api_provider::ErrorKind::{
    Capacity, Configuration, Throttled, Transient, Unauthorized,
};
use serde_json::json;
use testkit::http::{Call, Reply, forward};
use testkit::ibmcloud::{self, API_KEY, Fake};

use crate::*;

const FIND: &str = "GET /vpc/v1/instances?";

#[tokio::test]
async fn a_token_is_shared_renewed_before_it_expires_and_replaced_when_revoked() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    for provider in [provider, &provider.clone()] {
        observe(provider, &machine).await.unwrap();
    }
    assert_eq!(fake.logins(), 1);

    fake.revoke_tokens();
    fake.set_token_life(Duration::from_secs(2));
    observe(provider, &machine).await.unwrap();
    assert_eq!(fake.logins(), 2);

    tokio::time::sleep(Duration::from_millis(1650)).await;
    fake.take_calls();
    observe(provider, &machine).await.unwrap();
    assert_eq!(fake.take_calls()[0].target, "/iam/identity/token");
}

#[tokio::test]
async fn refusals_keep_their_class_code_and_trace() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    let cases = [
        (400, "bad_field", Configuration),
        (400, "over_quota", Capacity),
        (403, "not_authorized", Unauthorized),
        (429, "rate_limit", Throttled),
        (502, "gateway", Transient),
        (302, "moved", Configuration),
    ];
    for (status, code, kind) in cases {
        let body = json!({"errors": [{"code": code, "message": "No.\u{1b}[2J"}], "trace": "t-9"});
        fake.script(FIND, Reply::With(status, body.to_string()));
        let error = observe(provider, &machine).await.unwrap_err();
        assert_eq!(
            (error.kind(), error.code(), error.request_id()),
            (kind, Some(code), Some("t-9"))
        );
        assert!(
            error.message().starts_with("list_instances") && !error.to_string().contains('\u{1b}'),
            "{error}"
        );
    }
}

#[tokio::test]
async fn retry_after_is_read_as_seconds_or_as_a_date() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    let cases = [
        ("7", Some(7)),
        ("Sun, 06 Nov 1994 08:49:37 GMT", Some(0)),
        ("Tue, 31 Dec 2999 23:59:59 GMT", Some(3600)),
        ("soon", None),
    ];
    for (header, seconds) in cases {
        fake.script(
            FIND,
            Reply::WithHeaders(429, vec![format!("Retry-After: {header}")], String::new()),
        );
        assert_eq!(
            observe(provider, &machine).await.unwrap_err().retry_after(),
            seconds.map(Duration::from_secs),
            "{header}"
        );
    }
}

#[tokio::test]
async fn a_reply_that_is_no_list_or_never_ends_makes_nothing() {
    let fake = Fake::start();
    let (provider, machine) = (&provider(&fake), worker(json!({})));
    let circle = r#"{"instances": [], "next": {"href": "/x?start=a"}}"#;
    for replies in [&["<html>"][..], &["{}"], &[r#"{"instances": [7]}"#], &[circle, circle]] {
        replies.iter().for_each(|body| fake.script(FIND, Reply::With(200, (*body).into())));
        assert_eq!(
            ensure(provider, &machine, "{}").await.unwrap_err().kind(),
            Transient,
            "{replies:?}"
        );
    }
    assert_eq!(writes(&fake), [""; 0]);
}

#[tokio::test]
async fn no_secret_reaches_an_error_or_debug() {
    let fake = Fake::start();
    let machine = worker(json!({}));
    let wrong = IbmCloudProvider::new("s3cret-key\n", endpoints(&fake)).unwrap();
    let echo = |status, text: &str| {
        Reply::With(status, json!({"errors": [{"message": format!("bad: {text}")}]}).to_string())
    };
    let unknown = observe(&wrong, &machine).await.unwrap_err();
    assert_eq!((unknown.kind(), unknown.code()), (Unauthorized, Some("BXNIM0415E")));
    fake.script("POST /iam", echo(500, "s3cret-key"));
    let key = observe(&wrong, &machine).await.unwrap_err();
    fake.script("POST /vpc/v1/instances", echo(400, &ignition(1000)));
    let data = ensure(&provider(&fake), &machine, &ignition(1000)).await.unwrap_err();
    let shown = format!("{wrong:?} {unknown:?} {key:?} {data:?}");
    assert!(!shown.contains("s3cret") && shown.matches("<hidden>").count() == 2, "{shown}");
}

#[tokio::test]
async fn a_name_or_an_id_stays_text_in_the_url() {
    let fake = Fake::start();
    let mut machine = ibmcloud::machine(ID, "a&vpc.name=shared#", json!({}));
    machine["status"] = json!({"providerStatus": {"instanceId": "../vpcs/x?y"}});
    observe(&provider(&fake), &serde_json::from_value(machine).unwrap()).await.unwrap();
    let seen = fake.take_exchanges();
    assert_eq!(
        (&*seen[0].0.path[3], &*seen[1].0.query["name"]),
        ("../vpcs/x?y", "a&vpc.name=shared#")
    );
}

#[test]
fn the_fake_refuses_what_breaks_the_contract() {
    let fake = Fake::start();
    let post = |target: &str, headers: &[(&str, &str)], body: &str| {
        let headers =
            headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        forward(
            fake.url(),
            &Call {
                method: "POST".into(),
                target: target.into(),
                headers,
                body: body.into(),
                ..Call::default()
            },
        )
    };
    let form = format!("grant_type=urn:ibm:params:oauth:grant-type:apikey&apikey={API_KEY}");
    let login: serde_json::Value =
        serde_json::from_str(&post("/iam/identity/token", &[], &form).2).unwrap();
    let bearer = format!("Bearer {}", login["access_token"].as_str().unwrap());
    let headers = [("authorization", &*bearer), ("content-type", "application/json")];
    let vpcs = "/vpc/v1/vpcs?version=2026-10-06&generation=2";
    assert_eq!(post(vpcs, &headers[1..], "{}").0, 401);
    let cases = [
        ("/vpc/v1/vpcs?generation=2", "{}", "query.version is missing"),
        (vpcs, r#"{"nme": "a"}"#, "body.nme is unknown"),
        (vpcs, r#"{"name": "A"}"#, "body.name is not"),
        (vpcs, r#"{"resource_group": {}}"#, "body.resource_group.id is missing"),
    ];
    for (target, body, sign) in cases {
        assert_eq!(post(target, &headers, body).0, 400);
        assert!(fake.take_breaches()[0].contains(sign), "{sign}");
    }
}
