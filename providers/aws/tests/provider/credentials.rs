//! The credentials in a Secret.

use std::fs;
use std::path::Path;

use machine_api_aws::AwsProvider;
use machine_api_provider::{Credentials, ErrorKind};
use serde_json::json;
use testkit::aws::Script;
use testkit::aws::replies::elb;
use testkit::http::Reply;

use crate::{Subject, assert_says, config, said};

const ROLE: &str = "arn:aws:iam::123456789012:role/machines";

fn secret(profile_file: &str) -> Credentials {
    let mut secret = Credentials::default().with_data("credentials", profile_file);
    secret.secret_name = Some("aws-cloud-credentials".to_owned());
    secret
}

pub(crate) fn web_identity(token_file: &Path) -> Credentials {
    let path = token_file.display();
    secret(&format!("[default]\nrole_arn = {ROLE}\nweb_identity_token_file = {path}\n"))
}

pub(crate) fn assumed_role() -> Reply {
    elb(
        "AssumeRoleWithWebIdentity",
        "<Credentials><AccessKeyId>ASIAROLE</AccessKeyId><SecretAccessKey>key</SecretAccessKey>\
         <SessionToken>session</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>\
         </Credentials>",
    )
}

#[tokio::test]
async fn the_profile_file_comes_before_the_plain_keys() {
    let file = "# keys\r\n[other]\naws_access_key_id = OTHER\n  [default] ; ours\r\n  \
                aws_access_key_id=FROMFILE # new\r\naws_secret_access_key = a#b\n\
                aws_session_token = dG9rZW4=\n[last]\naws_access_key_id = LAST";
    let with_plain_keys = |file| {
        secret(file).with_data("aws_access_key_id", "PLAIN").with_data("aws_secret_access_key", "b")
    };
    let cases = [
        (secret(file), "FROMFILE", Some("dG9rZW4=")),
        (with_plain_keys(file), "FROMFILE", Some("dG9rZW4=")),
        (with_plain_keys(""), "PLAIN", None),
        (with_plain_keys("[default]\ncredential_source = Environment"), "PLAIN", None),
    ];
    let aws = Script::start();
    for (secret, id, token) in cases {
        let mut subject = Subject::with_spec(&aws, json!({}));
        subject.aws = AwsProvider::from_credentials(&secret, &config(&aws).build()).unwrap();
        subject.observe().await.unwrap();
        let headers = &aws.take_calls()[0].headers;
        assert!(headers["authorization"].contains(&format!("Credential={id}/")), "{headers:?}");
        assert_eq!(headers.get("x-amz-security-token").map(String::as_str), token);
    }
}

#[tokio::test]
async fn a_web_identity_is_exchanged_once_and_its_failures_say_why() {
    let (aws, folder) = (Script::start(), tempfile::tempdir().unwrap());
    let file = folder.path().join("token");
    let mut subject = Subject::with_spec(&aws, json!({}));
    let new_provider = || {
        let config = config(&aws).build();
        AwsProvider::from_credentials_with_token_files(&web_identity(&file), &config, &[&file])
    };
    subject.aws = new_provider().unwrap();
    assert_says(subject.observe().await, &["Unauthorized", "token cannot be read"]);

    fs::write(&file, "header.ClaimsOfThePod.signed\n").unwrap();
    let refusal = "<ErrorResponse><Error><Code>InvalidIdentityToken</Code>\
                   <Message>Bad: header.ClaimsOfThePod.signed</Message></Error></ErrorResponse>";
    aws.on("AssumeRoleWithWebIdentity", [Reply::With(400, refusal.to_owned()), assumed_role()]);
    subject.aws = new_provider().unwrap();
    let error = subject.observe().await.unwrap_err();
    assert_eq!(
        (error.kind(), error.code()),
        (ErrorKind::Unauthorized, Some("InvalidIdentityToken"))
    );
    assert!(!format!("{error:?}").contains("ClaimsOfThePod"), "{error:?}");

    aws.take_calls();
    subject.aws = new_provider().unwrap();
    assert_eq!(said(subject.observe().await), "absent");
    let [exchange, calls @ ..] = &aws.take_calls()[..] else { panic!("no call") };
    let expected = json!({
        "RoleArn": ROLE,
        "RoleSessionName": "machine-api",
        "WebIdentityToken": "header.ClaimsOfThePod.signed",
    });
    assert_eq!(json!(exchange.parameters()), expected);
    assert_eq!(exchange.headers.get("authorization"), None);
    assert!(calls.len() > 1);
    assert!(calls.iter().all(|call| call.headers["authorization"].contains("=ASIAROLE/")));
}

#[test]
fn a_secret_names_no_program_and_no_file_but_openshifts_token() {
    let (aws, folder) = (Script::start(), tempfile::tempdir().unwrap());
    let open = |secret| AwsProvider::from_credentials(&secret, &config(&aws).build());
    let mounted = Path::new("/var/run/secrets/openshift/serviceaccount/token");
    assert!(open(web_identity(mounted)).is_ok());
    let cases = [
        (web_identity(&folder.path().join("hunter2")), "does not allow"),
        (web_identity(&mounted.join("../hunter2")), "does not allow"),
        (secret("[default]\ncredential_process = hunter2"), "uses credential_process"),
        (secret("[default]\nrole_arn = a\nsource_profile = hunter2"), "uses source_profile"),
        (secret("hunter2"), "has no usable credentials"),
        (secret(""), "a profile file under credentials"),
    ];
    for (secret, expected) in cases {
        let error = open(secret).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unauthorized);
        assert!(error.to_string().contains(expected), "{error}");
        assert!(!format!("{error:?}").contains("hunter2"), "{error:?}");
    }
}
