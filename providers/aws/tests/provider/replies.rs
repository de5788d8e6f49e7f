//! Replies that are too large, or that give secrets away.

use aws_sdk_ec2::config::{Credentials, SharedCredentialsProvider};
use machine_api_aws::AwsProvider;
use serde_json::json;
use testkit::aws::Script;
use testkit::aws::replies::{continued, ec2};
use testkit::http::{Reply, Server};

use crate::{Subject, assert_says, config};

#[tokio::test]
async fn a_server_that_echoes_the_request_gets_no_secret_into_the_error() {
    for (status, escapes) in [(400, false), (400, true), (502, false), (200, false)] {
        let server = Server::start(move |call| {
            let mut echo = format!("{:?}", call.headers);
            if escapes {
                echo = echo.replace('/', "%2F").replace('+', "&#43;");
            }
            let token = &call.headers["x-amz-security-token"];
            let error = format!("<Error><Code>{token}</Code><Message>{echo}</Message></Error>");
            let body = format!("<Response><Errors>{error}</Errors></Response>");
            Reply::WithHeaders(status, vec![format!("x-amzn-requestid: {token}")], body)
        });
        let token = Some("FirstHalfOfIt/SecondHalfOfIt+x==".to_owned());
        let keys = Credentials::new("ASIAKEYIDENTITY", "secret", token, None, "test");
        let config = config(&server).credentials_provider(SharedCredentialsProvider::new(keys));
        let mut subject = Subject::with_spec(&server, json!({}));
        subject.aws = AwsProvider::new(&config.build());

        let error = subject.observe().await.unwrap_err();
        let shown = format!("{error} {error:?}");
        let authorization = &server.take_calls()[0].headers["authorization"];
        for secret in ["HalfOfIt", "ASIAKEY", authorization.rsplit('=').next().unwrap()] {
            assert!(!shown.contains(secret), "{shown}");
        }
        assert!(status != 400 || shown.contains("user-agent"), "{shown}");
    }
}

#[tokio::test]
async fn the_pages_of_a_list_are_limited_together() {
    let filler = format!("<other>{}</other>", "x".repeat(1 << 20));
    let cases = [
        (filler, "larger than 16384 KiB", 16),
        ("<other/>".repeat(50_000), "more than 200000 XML tags", 4),
        (String::new(), "more than 1000 pages", 1000),
    ];
    for (body, expected, pages) in cases {
        let mut count = 0;
        let server = Server::start(move |_| {
            count += 1;
            continued(ec2("DescribeInstances", &body), &count.to_string())
        });
        assert_says(Subject::with_spec(&server, json!({})).observe().await, &[expected]);
        assert_eq!(server.take_calls().len(), pages);
    }
}

#[tokio::test]
async fn a_single_reply_is_limited_too() {
    let aws = Script::start();
    let items = format!("<instancesSet>{}</instancesSet>", "<item/>".repeat(200_000));
    aws.on("RunInstances", [ec2("RunInstances", &items), Reply::With(500, "x".repeat(1 << 20))]);
    let mut subject = Subject::with_spec(&aws, json!({}));
    assert_says(subject.ensure().await, &["Transient", "XML tags"]);
    assert_says(subject.ensure().await, &["Transient", "larger than 256 KiB"]);
}
