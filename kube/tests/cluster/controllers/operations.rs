//! Tests metrics, panics, the watch of Secrets and a user's own rules.

use std::time::Duration;

use machine_api_kube::Metrics;
use machine_api_provider::{Error, ErrorKind};
use machine_api_types::FieldPath;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::Finding;
use serde_json::json;
use testkit::kube::{eventually, secret};

use super::{Parts, machine, namespace, the_machine};

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_panic_and_a_rule_of_ones_own_fail_one_machine_each_and_are_counted() {
    let namespace = namespace();
    let mut parts = Parts::new(&namespace);
    parts.context = parts.context.with_rule(|machine: &Machine| {
        if machine.metadata.name.as_deref() != Some("refused") {
            return Vec::new();
        }
        vec![Finding::error("example.com/name", FieldPath::from_iter(["metadata"]), "is unlucky")]
    });
    let metrics = Metrics::new();
    assert!(!metrics.is_ready());
    let (running, reported) = (parts.clone(), metrics.clone());
    crate::run_in_background(async move || {
        running.machines(&crate::client().await).with_metrics(&reported).run().await.unwrap();
    });
    eventually("readiness", || metrics.is_ready());

    namespace.apply(&["panic", "refused", "sound"].map(|name| machine(name, json!({}))));
    namespace.until_condition(&the_machine("panic"), "Reconciled", "message", "panicked");
    namespace.until_condition(&the_machine("refused"), "Reconciled", "message", "is unlucky");
    namespace.until(&the_machine("sound"), "/status/phase", "Provisioned");
    assert_eq!(parts.cloud.memory.instance_count(), 1);
    assert!(!namespace.get("machines.machine.openshift.io,events").to_string().contains("s3cret"));

    let lines = [
        r#"machine_api_machines{phase="Provisioned"} 1"#,
        r#"machine_api_machines{phase="Provisioning"} 2"#,
        r#"machine_api_machines{phase="Running"} 0"#,
        r#"machine_api_reconciles_total{controller="machine"} "#,
        r#"machine_api_reconcile_errors_total{controller="machine",class="Configuration"} "#,
        r#"machine_api_reconcile_errors_total{controller="machine",class="Transient"} "#,
        r#"machine_api_reconcile_duration_seconds_count{controller="machine"} "#,
    ];
    eventually("the metrics", || lines.iter().all(|line| metrics.encode().contains(line)));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_changed_secret_ends_the_wait_after_a_cloud_could_not_be_asked() {
    let namespace = namespace();
    let parts = Parts::new(&namespace);
    let for_an_hour = Duration::from_secs(3600);
    let wrong_key = Error::new(ErrorKind::Unauthorized, "wrong key").with_retry_after(for_an_hour);
    parts.cloud.memory.fail_next(wrong_key);
    let value = json!({"credentialsSecret": {"name": "keys"}});
    namespace.apply(&[
        secret("keys", json!({"key": "wrong"})),
        machine("m", json!({"spec": {"providerSpec": {"value": value}}})),
    ]);
    crate::run_in_background(async move || {
        let reconciler = parts.machines(&crate::client().await);
        reconciler.with_secret_watch().with_openshift_conditions().run().await.unwrap();
    });

    let exists =
        namespace.until_condition(&the_machine("m"), "InstanceExists", "status", "Unknown");
    assert_eq!(exists["reason"], "ErrorCheckingProvider");
    namespace.apply(&[secret("keys", json!({"key": "right"}))]);
    namespace.until_condition(&the_machine("m"), "InstanceExists", "status", "True");
}
