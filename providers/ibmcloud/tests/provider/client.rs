//! Tokens, refusals and pages.

use std::time::Duration;

use machine_api_ibmcloud::IbmCloudProvider;
use machine_api_provider::ErrorKind::{
    Capacity, Configuration, Throttled, Transient, Unauthorized,
};
use machine_api_validation::ClusterFacts;
use serde_json::json;
use testkit::http::{Call, Reply, Server, forward};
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
        (403, "insufficient_permissions", Unauthorized),
        (403, "insufficient_scope", Unauthorized),
        (400, "insufficient_permissions", Unauthorized),
        (403, "over_quota", Capacity),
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

/// A provider whose calls pass through `answer` on their way to `fake`.
fn provider_behind(
    fake: &Fake,
    api_key: &str,
    mut answer: impl FnMut(&Call) -> Option<Reply> + Send + 'static,
) -> IbmCloudProvider {
    let url = fake.url().to_owned();
    let proxy =
        Server::start(move |call| answer(call).unwrap_or_else(|| forward(&url, call).into()));
    let mut all = Endpoints::default();
    for (name, url) in fake.endpoints() {
        all = all.with(&name.into(), &url.replace(fake.url(), proxy.url())).unwrap();
    }
    IbmCloudProvider::new(api_key, all).unwrap()
}

#[tokio::test]
async fn a_server_that_repeats_the_request_gets_no_secret_shown() {
    // Every token of the fake begins so.
    const TOKEN: &str = "eyJhbGciOi";
    type Echo = fn(&Call) -> Reply;
    fn error(message: &str) -> Reply {
        Reply::With(400, json!({"errors": [{"message": message}]}).to_string())
    }
    let cases: [(&str, Echo); 6] = [
        ("GET /vpc", |call| error(&call.headers["authorization"])),
        ("GET /vpc", |call| error(&call.headers["authorization"][..60])),
        ("GET /vpc", |_| error(API_KEY)),
        ("GET /vpc", |call| {
            let header = format!("X-Request-Id: {}", call.headers["authorization"]);
            Reply::WithHeaders(500, vec![header], String::new())
        }),
        ("POST /vpc", |call| error(&call.body[call.body.find("user_data").unwrap()..])),
        ("POST /tagging", |call| {
            let result = json!({"is_error": true, "message": call.headers["authorization"]});
            Reply::With(200, json!({"results": [result]}).to_string())
        }),
    ];
    for (start, echo) in cases {
        let (fake, machine) = (Fake::start(), worker(json!({})));
        let provider = provider_behind(&fake, API_KEY, move |call| {
            format!("{} {}", call.method, call.target).starts_with(start).then(|| echo(call))
        });
        let result = settle(async || ensure(&provider, &machine, &ignition(51)).await).await;
        let shown = format!("{result:?}");
        let leaks = [TOKEN, API_KEY, "s3cret"].iter().any(|secret| shown.contains(secret));
        assert!(shown.contains("<hidden>") && !leaks, "{start}: {shown}");
    }

    let fake = Fake::start();
    let only_key = |call: &Call| Some(error(call.body.split('&').nth(1).unwrap()));
    let provider = provider_behind(&fake, "s3cret/with+signs", only_key);
    let shown = observe(&provider, &worker(json!({}))).await.unwrap_err().to_string();
    assert!(shown.contains("apikey=<hidden>;"), "{shown}");
}

#[tokio::test]
#[ignore = "needs testing/labs/moto-lab"]
async fn an_upload_that_fails_after_its_200_shows_no_token() {
    let (fake, id, (_file, image)) = (Fake::with_moto(), ibmcloud::cluster_id(), image_file(100));
    let provider = provider_behind(&fake, API_KEY, |call| {
        call.body.starts_with("<CompleteMultipartUpload>").then(|| {
            let header = &call.headers["authorization"];
            Reply::With(200, format!("<Error><Code>X</Code><Message>{header}</Message></Error>"))
        })
    });
    let config = config(ibmcloud::existing_network());
    let error = settle(async || provider.ensure_image(&config, &id, &image).await).await;
    let shown = error.unwrap_err().to_string();
    assert!(shown.contains("Bearer <hidden>;"), "{shown}");
}

#[tokio::test]
async fn the_pages_of_a_list_are_bounded_together() {
    let large = format!(r#"{{"id": "a", "name": "{}"}}"#, "x".repeat(8 << 20));
    let many = [r#"{"id": "a"}"#; 130_000].join(",");
    for (items, pages) in [(large, 8), (many, 4)] {
        let fake = Fake::start();
        for page in 0..pages {
            let body = format!(r#"{{"instances": [{items}], "next": {{"start": "{page}"}}}}"#);
            fake.script(FIND, Reply::With(200, body));
        }
        let error = observe(&provider(&fake), &worker(json!({}))).await.unwrap_err();
        assert!(error.message().contains("in its pages"), "{error}");
    }
}

fn context_with(endpoints: impl IntoIterator<Item = (&'static str, String)>) -> Context {
    let mut facts = ClusterFacts::default();
    facts.service_endpoints.extend(endpoints.into_iter().map(|(name, url)| (name.into(), url)));
    Context::default().with_facts(facts)
}

#[tokio::test]
async fn a_machine_uses_its_clusters_endpoints_where_the_provider_has_none() {
    let (fake, machine) = (Fake::start(), worker(json!({})));
    // This part comes first. Were the facts ignored, it would fail without leaving loopback.
    let mut own = Endpoints::default();
    for (name, url) in fake.endpoints().iter().filter(|(name, _)| *name != "CIS") {
        own = own.with(&(*name).into(), url).unwrap();
    }
    let unusable = context_with([("CIS", format!("{}?a=b", fake.url()))]);
    let handle = Handle::of(&machine, &unusable).unwrap();
    let error = IbmCloudProvider::new(API_KEY, own).unwrap().observe(&handle).await.unwrap_err();
    assert!(error.message().contains("Infrastructure") && error.message().contains("CIS"));

    let other = Fake::start();
    let context = context_with(other.endpoints());
    let valid = validate(machine.clone(), &context).unwrap();
    let handle = Handle::of(&machine, &context).unwrap();
    let without_any = IbmCloudProvider::new(API_KEY, Endpoints::default()).unwrap();
    for (provider, reached, spared) in
        [(provider(&fake), &fake, &other), (without_any, &other, &fake)]
    {
        spared.take_calls();
        ready(async || provider.ensure(&Request::new(&valid)).await).await;
        ready(async || provider.observe(&handle).await).await;
        assert_eq!(reached.names("instances").len(), 1);
        gone(async || provider.delete(&handle).await).await;
        assert!(reached.names("instances").is_empty() && spared.take_calls().is_empty());
    }
}
