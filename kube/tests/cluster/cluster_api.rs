//! Tests the reconciler on an OpenStackMachine that a Cluster API Machine owns.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use machine_api_kube::{Kind, Reconciler, USER_DATA_ANNOTATION};
use machine_api_provider::{
    Error, ErrorKind, Handle, MemoryProvider, Progress, Provider, Request, async_trait,
};
use machine_api_types::FeatureSet;
use machine_api_types::infrastructure::v1beta2::OpenStackMachine;
use machine_api_validation::Context;
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::kube::{Namespace, eventually, install, kubeconfig, kubectl, secret};
use testkit::openstack;

/// A stand-in for one of Cluster API's CRDs.
///
/// While it is installed every machine without an owner waits, so only one test has it at a time.
struct StandIn {
    crd_name: String,
    _lock: MutexGuard<'static, ()>,
}

impl StandIn {
    fn install(kind: &str) -> Self {
        static LOCK: Mutex<()> = Mutex::new(());
        let lock = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let plural = format!("{}s", kind.to_lowercase());
        let crd_name = format!("{plural}.cluster.x-k8s.io");
        let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        let version = json!({
            "name": "v1beta2",
            "served": true,
            "storage": true,
            "schema": {"openAPIV3Schema": anything},
        });
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": crd_name},
            "spec": {
                "group": "cluster.x-k8s.io",
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural},
                "versions": [version],
            },
        });
        install(&crd.to_string());
        install(&crate::crd_json(Kind::OPENSTACK_MACHINE, FeatureSet::Default).to_string());
        Self { crd_name, _lock: lock }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        kubectl(&format!("delete crd {}", self.crd_name), "");
    }
}

const MACHINE: &str = "openstackmachine a";

/// Starts a reconciler in a new namespace, as `user` if there is one.
fn start(user: Option<&'static str>) -> (Namespace, Arc<RecordingProvider>) {
    let (namespace, recording) = (Namespace::create(), Arc::<RecordingProvider>::default());
    if let Some(user) = user {
        let resources = "openstackmachines,openstackmachines/status,events.events.k8s.io";
        let verbs = "list,watch,patch,create";
        namespace.must(&format!("create role limited --verb={verbs} --resource={resources}"));
        namespace.must(&format!("create rolebinding limited --role=limited --user={user}"));
    }
    let (name, provider) = (namespace.0.clone(), recording.clone());
    crate::run_in_background(async move || {
        kubeconfig();
        let mut config = kube::Config::infer().await.unwrap();
        config.auth_info.impersonate = user.map(str::to_owned);
        let connect = move |_: &_| Ok(provider.clone() as Arc<dyn Provider<_>>);
        let reconciler = Reconciler::new(config.try_into().unwrap(), Context::default(), connect);
        reconciler.with_namespace(name).run().await.unwrap();
    });
    (namespace, recording)
}

/// A machine of the Cluster `c` that waits for no owner.
fn unowned_machine(name: &str) -> Value {
    let metadata = json!({"metadata": {"annotations": {USER_DATA_ANNOTATION: ""}}});
    patched(openstack::machine("c", name, json!({})), metadata)
}

fn cluster(is_paused: bool) -> Value {
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Cluster",
        "metadata": {"name": "c"},
        "spec": {"paused": is_paused},
    })
}

/// What a request carries beside its object.
#[derive(Debug, PartialEq)]
struct Bootstrap {
    user_data: Option<Vec<u8>>,
    failure_domain: Option<String>,
}

/// The in-memory provider, with a record of its first request.
#[derive(Default)]
struct RecordingProvider {
    cloud: MemoryProvider,
    first_request: Mutex<Option<Bootstrap>>,
}

#[async_trait]
impl Provider<OpenStackMachine> for RecordingProvider {
    async fn ensure(&self, request: &Request<'_, OpenStackMachine>) -> Result<Progress, Error> {
        let user_data = request.user_data().map(|data| data.expose().to_vec());
        let failure_domain = request.failure_domain().map(str::to_owned);
        self.first_request.lock().unwrap().get_or_insert(Bootstrap { user_data, failure_domain });
        self.cloud.ensure(request).await
    }

    async fn observe(&self, handle: &Handle<'_, OpenStackMachine>) -> Result<Progress, Error> {
        self.cloud.observe(handle).await
    }

    async fn delete(&self, handle: &Handle<'_, OpenStackMachine>) -> Result<Progress, Error> {
        self.cloud.delete(handle).await
    }
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_machine_waits_for_its_owners_bootstrap_data_and_boots_with_it() {
    let _stand_in = StandIn::install("Machine");
    let (namespace, recording) = start(None);

    let owner = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Machine",
        "metadata": {"name": "owner"},
        "spec": {"failureDomain": "az-2"},
    });
    let reference =
        json!({"apiVersion": owner["apiVersion"], "kind": "Machine", "name": "owner", "uid": "1"});
    let owned = patched(
        openstack::machine("c", "a", json!({})),
        json!({"metadata": {"ownerReferences": [reference]}}),
    );
    namespace.apply(&[owner.clone(), secret("boot", json!({"value": "#cloud-config"})), owned]);
    namespace.until(
        MACHINE,
        "/status/conditions/0/message",
        "its Machine has no bootstrap data yet",
    );
    assert_eq!(recording.cloud.instance_count(), 0);

    namespace.apply(&[patched(owner, json!({"spec": {"bootstrap": {"dataSecretName": "boot"}}}))]);
    namespace.until(MACHINE, "/status/initialization/provisioned", true);
    let expected = Bootstrap {
        user_data: Some(b"#cloud-config".to_vec()),
        failure_domain: Some("az-2".to_owned()),
    };
    assert_eq!(*recording.first_request.lock().unwrap(), Some(expected));
    namespace.must(&format!("delete {MACHINE} --timeout=20s"));
    assert_eq!(recording.cloud.instance_count(), 0);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_paused_cluster_stops_launches_and_deletions() {
    let _stand_in = StandIn::install("Cluster");
    let (namespace, recording) = start(None);
    namespace.apply(&[cluster(false), unowned_machine("a")]);
    namespace.until(MACHINE, "/status/initialization/provisioned", true);

    namespace.apply(&[cluster(true), unowned_machine("b")]);
    namespace.must(&format!("delete {MACHINE} --wait=false"));
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!(namespace.get("openstackmachine b")["status"], Value::Null);
    assert_eq!(recording.cloud.instance_count(), 1);

    namespace.apply(&[cluster(false)]);
    namespace.must(&format!("delete {MACHINE} --ignore-not-found --timeout=60s"));
    namespace.until("openstackmachine b", "/status/initialization/provisioned", true);
    namespace.must("delete openstackmachine b --timeout=20s");
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_move_deletes_no_server_even_where_the_cluster_may_not_be_read() {
    let _stand_in = StandIn::install("Cluster");
    let (namespace, recording) = start(Some("limited"));
    namespace.apply(&[cluster(false), unowned_machine("a")]);
    namespace.until(MACHINE, "/status/initialization/provisioned", true);
    eventually("a warning", || namespace.must("get events").contains("Clusters cannot be read"));

    // These are the steps of `clusterctl move`, with a pause in which we could do harm.
    namespace.must(&format!("annotate {MACHINE} clusterctl.cluster.x-k8s.io/delete-for-move="));
    namespace.must(&format!("delete {MACHINE} --wait=false"));
    std::thread::sleep(Duration::from_secs(3));
    namespace
        .must(&format!(r#"patch {MACHINE} --type=merge -p {{"metadata":{{"finalizers":[]}}}}"#));
    assert_eq!(recording.cloud.instance_count(), 1);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn the_cause_of_a_wait_is_in_the_condition_that_cluster_api_shows() {
    let _stand_in = StandIn::install("Cluster");
    let (namespace, recording) = start(None);
    recording.cloud.fail_next(Error::new(ErrorKind::Capacity, "the quota is used up"));
    namespace.apply(&[unowned_machine("a")]);
    let stored = namespace.until(MACHINE, "/status/conditions/0/message", "the quota is used up");
    let condition = &stored["status"]["conditions"][0];
    assert_eq!([&condition["type"], &condition["status"]], ["Ready", "False"]);
    namespace.must(&format!("delete {MACHINE} --timeout=20s"));
}
