//! The offline commands on an install-config.

use serde_json::json;

use crate::offline::run;

const CONFIG: &str = include_str!("../../../examples/manifests/two-node-install-config.yaml");

#[test]
fn an_install_config_is_known_without_a_kind_and_a_chart_is_not() {
    let input =
        format!("{CONFIG}---\napiVersion: v1\nname: chart\n---\nbaseDomain: a\nplatform: b\n");
    let documents =
        run(&["validate", "-o", "json", "--strict", "-"], &input).json()["documents"].take();
    let found: Vec<_> = documents
        .as_array()
        .unwrap()
        .iter()
        .map(|one| json!([one["kind"], one["verdict"]]))
        .collect();
    assert_eq!(
        json!(found),
        json!([["InstallConfig", "ok"], [null, "skipped"], [null, "skipped"]])
    );
    assert_eq!(
        run(&["convert", "-o", "json", "-"], CONFIG).json(),
        machine_api::manifest::from_str::<serde_json::Value>(CONFIG).unwrap()
    );
    assert!(run(&["plan", "-"], CONFIG).out.contains("pcmk_delay_base: 10s"));
}

#[test]
fn a_line_is_quoted_only_where_it_can_hold_no_password() {
    let output = run(
        &["validate", "-"],
        &CONFIG.replace("replicas: 2", "replicas: 3").replace("redfish+https", "ipmi"),
    );
    assert!(output.out.contains("|     credentials:"), "{}", output.out);
    let mistakes = [
        ("password: lab-password", "pasword: sesame"),
        ("password: lab-password", "password: [sesame]"),
        ("password: lab-password", "password: \"sesame"),
        ("password: lab-password", "password: *sesame"),
        ("password: lab-password", "password: !sesame"),
        ("password: lab-password", "password: @sesame"),
        ("password: lab-password", "password: sesame: x"),
        ("password: lab-password", "password:sesame"),
        ("password: lab-password", "password: a\n      password: sesame"),
        ("https://", "https://root:sesame@"),
        ("https://", "https://root:ses/sesame@"),
        ("https://127.0.0.1:15098", "https://root:sesame"),
        ("redfish+https://", "ipmi://root:sesame@"),
        ("- hostname: node-0", "- {password: a,sesame}\n    - hostname: node-0"),
        ("username: fencer", "certificateVerification: Disabled\n        password:sesame"),
        ("username: fencer", "macAddress: https://root:sesame@bmc"),
        ("replicas: 2", "replicas: two # sesame"),
        ("- hostname: node-0", "- {password: sesame}\n    - hostname: node-0"),
    ];
    for (from, to) in mistakes {
        for arguments in [&["validate", "-"][..], &["validate", "-o", "json", "-"], &["plan", "-"]]
        {
            let output = run(arguments, &CONFIG.replace(from, to));
            let said = output.out + &output.err;
            assert!(!said.contains("sesame") && !said.contains("lab-password"), "{said}");
            assert!(said.contains("error") || said.contains("warning"), "{to}: {said}");
        }
    }
}

#[test]
fn the_secrets_are_printed_only_for_a_valid_config() {
    let output = run(&["fence", "secrets", "-"], CONFIG);
    assert_eq!(
        output.out.matches("certificateVerification: RW5hYmxlZA==").count(),
        2,
        "{}",
        output.out
    );
    let refused = run(&["fence", "secrets", "-"], &CONFIG.replace("node-1", "node-0"));
    assert_eq!((refused.status, refused.out.as_str()), (1, ""));
}
