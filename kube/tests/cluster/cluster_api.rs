//! The reconciler on an OpenStackMachine that a Cluster API Machine owns.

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

/// A stand-in for one of Cluster API's kinds. While it is there, every machine without an owner waits.
struct StandIn {
    crd_name: String,
    _turn: MutexGuard<'static, ()>,
}

impl StandIn {
    fn install(kind: &str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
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
        Self { crd_name, _turn: turn }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        kubectl(&format!("delete crd {}", self.crd_name), "");
    }
}

const IT: &str = "openstackmachine a";

/// Starts a reconciler in a new namespace, as `user` if there is one.
fn start(user: Option<&'static str>) -> (Namespace, Arc<Watched>) {
    let (namespace, watched) = (Namespace::create(), Arc::<Watched>::default());
    if let Some(user) = user {
        let resources = "openstackmachines,openstackmachines/status,events.events.k8s.io";
        let verbs = "list,watch,patch,create";
        namespace.must(&format!("create role limited --verb={verbs} --resource={resources}"));
        namespace.must(&format!("create rolebinding limited --role=limited --user={user}"));
    }
    let (name, provider) = (namespace.0.clone(), watched.clone());
    crate::run_beside(async move || {
        kubeconfig();
        let mut config = kube::Config::infer().await.unwrap();
        config.auth_info.impersonate = user.map(str::to_owned);
        let connect = move |_: &_| Ok(provider.clone() as Arc<dyn Provider<_>>);
        let reconciler = Reconciler::new(config.try_into().unwrap(), Context::default(), connect);
        reconciler.with_namespace(name).run().await.unwrap();
    });
    (namespace, watched)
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

/// The user data and the failure domain.
type Extras = (Option<Vec<u8>>, Option<String>);

#[derive(Default)]
struct Watched {
    cloud: MemoryProvider,
    first_request: Mutex<Option<Extras>>,
}

#[async_trait]
impl Provider<OpenStackMachine> for Watched {
    async fn ensure(&self, request: &Request<'_, OpenStackMachine>) -> Result<Progress, Error> {
        let user_data = request.user_data().map(|data| data.expose().to_vec());
        let extras = (user_data, request.failure_domain().map(str::to_owned));
        self.first_request.lock().unwrap().get_or_insert(extras);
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
    let (namespace, watched) = start(None);

    let owner = json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Machine", "metadata": {"name": "owner"}, "spec": {"failureDomain": "az-2"}});
    let reference =
        json!({"apiVersion": owner["apiVersion"], "kind": "Machine", "name": "owner", "uid": "1"});
    let owned = patched(
        openstack::machine("c", "a", json!({})),
        json!({"metadata": {"ownerReferences": [reference]}}),
    );
    namespace.apply(&[owner.clone(), secret("boot", json!({"value": "#cloud-config"})), owned]);
    namespace.until(IT, "/status/conditions/0/message", "its Machine has no bootstrap data yet");
    assert_eq!(watched.cloud.instance_count(), 0);

    namespace.apply(&[patched(owner, json!({"spec": {"bootstrap": {"dataSecretName": "boot"}}}))]);
    namespace.until(IT, "/status/initialization/provisioned", true);
    let expected = (Some(b"#cloud-config".to_vec()), Some("az-2".to_owned()));
    assert_eq!(*watched.first_request.lock().unwrap(), Some(expected));
    namespace.must(&format!("delete {IT} --timeout=20s"));
    assert_eq!(watched.cloud.instance_count(), 0);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_paused_cluster_stops_launches_and_deletions() {
    let _stand_in = StandIn::install("Cluster");
    let (namespace, watched) = start(None);
    namespace.apply(&[cluster(false), unowned_machine("a")]);
    namespace.until(IT, "/status/initialization/provisioned", true);

    namespace.apply(&[cluster(true), unowned_machine("b")]);
    namespace.must(&format!("delete {IT} --wait=false"));
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!(namespace.get("openstackmachine b")["status"], Value::Null);
    assert_eq!(watched.cloud.instance_count(), 1);

    namespace.apply(&[cluster(false)]);
    namespace.must(&format!("delete {IT} --ignore-not-found --timeout=60s"));
    namespace.until("openstackmachine b", "/status/initialization/provisioned", true);
    namespace.must("delete openstackmachine b --timeout=20s");
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_move_deletes_no_server_even_where_the_cluster_may_not_be_read() {
    let _stand_in = StandIn::install("Cluster");
    let (namespace, watched) = start(Some("limited"));
    namespace.apply(&[cluster(false), unowned_machine("a")]);
    namespace.until(IT, "/status/initialization/provisioned", true);
    eventually("a warning", || namespace.must("get events").contains("Clusters cannot be read"));

    // These are the steps of `clusterctl move`, with a pause in which we could do harm.
    namespace.must(&format!("annotate {IT} clusterctl.cluster.x-k8s.io/delete-for-move="));
    namespace.must(&format!("delete {IT} --wait=false"));
    std::thread::sleep(Duration::from_secs(3));
    namespace.must(&format!(r#"patch {IT} --type=merge -p {{"metadata":{{"finalizers":[]}}}}"#));
    assert_eq!(watched.cloud.instance_count(), 1);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn the_cause_of_a_wait_is_in_the_condition_that_cluster_api_shows() {
    let _stand_in = StandIn::install("Cluster");
    let (namespace, watched) = start(None);
    watched.cloud.fail_next(Error::new(ErrorKind::Capacity, "the quota is used up"));
    namespace.apply(&[unowned_machine("a")]);
    let stored = namespace.until(IT, "/status/conditions/0/message", "the quota is used up");
    let condition = &stored["status"]["conditions"][0];
    assert_eq!([&condition["type"], &condition["status"]], ["Ready", "False"]);
    namespace.must(&format!("delete {IT} --timeout=20s"));
}
