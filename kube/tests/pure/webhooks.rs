//! Tests the webhook handlers, from a request's body to a reply's, and their registration.

use machine_api_kube::{BadReview, Kind, Webhook, WebhookAddress};
use machine_api_types::FieldPath;
use machine_api_types::k8s_openapi::ByteString;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, Finding};
use serde_json::{Value, json};
use testkit::fixtures::{self, patched};

type Handler = fn(&Webhook, &[u8]) -> Result<Vec<u8>, BadReview>;

/// Sends `review` to a handler, checks the envelope of the reply, and returns its `response`.
fn answer(handler: Handler, review: &Value) -> Value {
    let webhook = Webhook::new(Context::default().with_region("us-east-2"));
    let reply = handler(&webhook, review.to_string().as_bytes()).unwrap();
    let mut reply: Value = serde_json::from_slice(&reply).unwrap();
    assert_eq!(reply["apiVersion"], review["apiVersion"]);
    assert_eq!(reply["kind"], review["kind"]);
    assert_eq!(reply["response"]["uid"], "u-1");
    reply["response"].take()
}

fn admission(old: Option<&Value>, new: &Value) -> Value {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "u-1",
        "kind": {"group": "machine.openshift.io", "version": "v1beta1", "kind": "Machine"},
        "resource": {"group": "machine.openshift.io", "version": "v1beta1", "resource": "machines"},
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
        "userInfo": {},
        "object": new,
        "oldObject": old,
    }})
}

fn conversion(objects: &[Value]) -> Value {
    let request = json!({
        "uid": "u-1",
        "desiredAPIVersion": "machine.openshift.io/v1beta1",
        "objects": objects,
    });
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": request})
}

#[test]
fn the_patch_adds_the_defaults_and_touches_nothing_else() {
    let machine = fixtures::machine(
        json!({"placement": {"region": null}, "future": [null], "PublicIP": true}),
    );
    let response = answer(Webhook::mutate, &admission(None, &machine));
    let patch: ByteString = serde_json::from_value(response["patch"].clone()).unwrap();
    let path = "/spec/providerSpec/value/placement/region";
    let expected = json!([{"op": "add", "path": path, "value": "us-east-2"}]);
    assert_eq!(serde_json::from_slice::<Value>(&patch.0).unwrap(), expected);
    assert_eq!(response["patchType"], "JSONPatch");

    let whole = answer(Webhook::mutate, &admission(None, &fixtures::machine(json!({}))));
    assert!(whole["allowed"] == true && whole["patch"].is_null() && whole["patchType"].is_null());
}

#[test]
fn a_refusal_has_a_cause_for_each_error_and_the_warnings() {
    let machine = fixtures::machine(json!({"networkInterfaceType": "efa", "instanceTyp": "a"}));
    let response = answer(Webhook::validate, &admission(None, &machine));
    assert_eq!((&response["allowed"], &response["status"]["code"]), (&json!(false), &json!(422)));
    let cause = json!({
        "reason": "FieldValueNotSupported",
        "field": "spec.providerSpec.value.networkInterfaceType",
        "message": "`efa` is not one of ENA, EFA; did you mean `EFA`?",
    });
    assert_eq!(response["status"]["details"]["causes"], json!([cause]));
    let warning = response["warnings"][0].as_str().unwrap();
    assert!(warning.starts_with("spec.providerSpec.value.instanceTyp: "));
}

#[test]
fn removing_a_finalizer_is_allowed_and_not_defaulted_but_carries_no_edit_along() {
    let broken =
        fixtures::machine(json!({"networkInterfaceType": "efa", "placement": {"region": null}}));
    let old = patched(
        broken.clone(),
        json!({"metadata": {"finalizers": ["a/b"], "resourceVersion": "1"}}),
    );
    let removal = admission(Some(&old), &broken);
    assert!(answer(Webhook::mutate, &removal)["patch"].is_null());
    let response = answer(Webhook::validate, &removal);
    assert!(response["allowed"] == true && response["warnings"].is_null(), "{response}");
    let edited = fixtures::machine(json!({"networkInterfaceType": "efa2"}));
    assert_eq!(answer(Webhook::validate, &admission(Some(&old), &edited))["allowed"], false);
}

#[test]
fn what_we_do_not_type_is_admitted_and_not_converted() {
    let other = json!({"apiVersion": "example.com/v1", "kind": "Widget"});
    for handler in [Webhook::mutate, Webhook::validate] {
        assert_eq!(answer(handler, &admission(None, &other))["allowed"], true);
    }
    let response = answer(Webhook::convert, &conversion(&[other]));
    assert_eq!(response["result"]["status"], "Failure");
    assert!(response["result"]["message"].as_str().unwrap().contains("`Widget`"));
}

#[test]
fn a_body_that_is_no_review_is_an_error() {
    let webhook = Webhook::default();
    for handler in [Webhook::mutate, Webhook::validate, Webhook::convert] {
        for body in ["", "7", "{}", r#"{"request": []}"#, r#"{"apiVersion": "a", "kind": "b"}"#] {
            assert!(matches!(handler(&webhook, body.as_bytes()), Err(BadReview::Malformed { .. })));
        }
        assert_eq!(
            handler(&webhook, &vec![b' '; Webhook::MAX_BODY_BYTES + 1]),
            Err(BadReview::TooLarge)
        );
    }
}

#[test]
fn only_a_new_object_is_given_the_clusters_label() {
    let webhook = Webhook::new(Context::default().with_cluster_id("demo"));
    let bare = patched(fixtures::machine(json!({})), json!({"metadata": {"labels": null}}));
    for (old, is_patched) in [(None, true), (Some(&bare), false)] {
        let reply = webhook.mutate(admission(old, &bare).to_string().as_bytes()).unwrap();
        assert_eq!(
            serde_json::from_slice::<Value>(&reply).unwrap()["response"]["patch"].is_string(),
            is_patched
        );
    }
}

#[test]
fn an_object_that_is_too_dense_or_too_deep_is_refused_before_it_is_parsed() {
    let deep = (0..130).fold(json!(0), |inner, _| json!([inner]));
    for excess in [json!(vec![0; 400_000]), deep] {
        let machine = fixtures::machine(json!({"future": excess}));
        let body = admission(None, &machine).to_string();
        for handler in [Webhook::mutate, Webhook::validate] {
            assert_eq!(handler(&Webhook::default(), body.as_bytes()), Err(BadReview::TooComplex));
        }
        let body = conversion(&[machine]).to_string();
        assert_eq!(Webhook::default().convert(body.as_bytes()), Err(BadReview::TooComplex));
    }
    // The limit is for each object of a list, and not for their sum.
    let large = [(); 2].map(|()| fixtures::machine(json!({"future": vec![0; 250_000]})));
    assert_eq!(answer(Webhook::convert, &conversion(&large))["convertedObjects"], json!(large));
}

#[test]
fn an_object_that_has_grown_past_the_limit_can_still_lose_its_finalizer() {
    let new = fixtures::machine(json!({"future": vec![0; 150_000]}));
    let created = Webhook::default().validate(admission(None, &new).to_string().as_bytes());
    assert_eq!(created, Err(BadReview::TooComplex));
    let old = patched(new.clone(), json!({"metadata": {"finalizers": ["a/b"]}}));
    for handler in [Webhook::mutate, Webhook::validate] {
        assert_eq!(answer(handler, &admission(Some(&old), &new))["allowed"], true);
    }
}

#[test]
fn warnings_stop_before_the_api_server_would_cut_them_and_the_rest_are_counted() {
    let unknown: Value = (0..60).map(|number| (format!("fromTheFuture{number}"), 1)).collect();
    let response = answer(Webhook::validate, &admission(None, &fixtures::machine(unknown)));
    let warnings: Vec<String> = serde_json::from_value(response["warnings"].clone()).unwrap();
    assert!(warnings.concat().len() < 4096);
    let others = 60 - (warnings.len() - 1);
    assert!(warnings.last().unwrap().starts_with(&format!("and {others} more")), "{warnings:?}");
}

#[test]
fn a_registration_has_the_address_and_a_rule_for_each_kind() {
    let address = WebhookAddress::url("https://192.0.2.7:9443/").with_ca_bundle("pem");
    let expected = |kind: &str, path: &str, resources: &[&str]| {
        json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": kind,
            "metadata": {"name": "machine-api-rs"},
            "webhooks": [{
                "name": format!("{path}.machine-api.rs"),
                "clientConfig": {
                    "url": format!("https://192.0.2.7:9443/{path}"),
                    "caBundle": "cGVt",
                },
                "rules": [{
                    "apiGroups": ["etcd.openshift.io"],
                    "apiVersions": ["v1alpha1", "v1"],
                    "resources": resources,
                    "operations": ["CREATE", "UPDATE"],
                }],
                "admissionReviewVersions": ["v1"],
                "failurePolicy": "Fail",
                "sideEffects": "None",
            }],
        })
    };
    assert_eq!(
        json!(address.mutating(&[Kind::PACEMAKER_CLUSTER])),
        expected("MutatingWebhookConfiguration", "mutate", &["pacemakerclusters"]),
    );
    let with_status = ["pacemakerclusters", "pacemakerclusters/status"];
    assert_eq!(
        json!(address.validating(&[Kind::PACEMAKER_CLUSTER])),
        expected("ValidatingWebhookConfiguration", "validate", &with_status),
    );
}

#[test]
fn the_admission_webhooks_fail_open_only_when_asked_to() {
    for (fails_open, policy) in [(false, "Fail"), (true, "Ignore")] {
        let address = WebhookAddress::default().with_fail_open(fails_open);
        for registration in
            [json!(address.mutating(Kind::ALL)), json!(address.validating(Kind::ALL))]
        {
            assert_eq!(registration["webhooks"][0]["failurePolicy"], policy);
        }
    }
}

#[test]
fn a_machine_whose_networks_would_multiply_is_neither_admitted_nor_converted() {
    let network = json!({"portTags": ["t".repeat(200_000)], "subnets": vec![json!({}); 20_000]});
    let machine = testkit::openstack::openshift_machine("c", "m", json!({"networks": [network]}));
    for old in [None, Some(&testkit::openstack::openshift_machine("c", "m", json!({})))] {
        assert_eq!(answer(Webhook::validate, &admission(old, &machine))["allowed"], false);
    }
    let mut review = conversion(&[machine]);
    review["request"]["desiredAPIVersion"] = "infrastructure.cluster.x-k8s.io/v1beta2".into();
    let message = answer(Webhook::convert, &review)["result"]["message"].to_string();
    assert!(message.contains("providerSpec.value.networks would be copied"), "{message}");
}

#[test]
fn a_rule_of_ones_own_refuses_an_object() {
    let context = Context::default().with_rule(|_: &Machine| {
        vec![Finding::error("example.com/freeze", FieldPath::from_iter(["spec"]), "is frozen")]
    });
    let review = admission(None, &fixtures::machine(json!({})));
    let reply = Webhook::new(context).validate(review.to_string().as_bytes()).unwrap();
    let reply: Value = serde_json::from_slice(&reply).unwrap();
    assert_eq!(reply["response"]["allowed"], false);
    assert_eq!(reply["response"]["status"]["message"], "spec: is frozen");
}
