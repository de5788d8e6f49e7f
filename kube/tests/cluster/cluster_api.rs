//! The reconciler on an OpenStackMachine that a Cluster API Machine owns.

use std::sync::{Arc, Mutex};

use machine_api_kube::{Kind, Reconciler};
use machine_api_provider::{
    Error, Handle, MemoryProvider, Progress, Provider, Request, async_trait,
};
use machine_api_types::FeatureSet;
use machine_api_types::infrastructure::v1beta2::OpenStackMachine;
use machine_api_validation::Context;
use serde_json::json;
use testkit::fixtures::patched;
use testkit::kube::{Namespace, install, kubectl, secret};
use testkit::openstack;

/// A stand-in for Cluster API's Machine. While it is there, every machine without an owner waits.
struct OwnerCrd;

impl OwnerCrd {
    const NAME: &str = "machines.cluster.x-k8s.io";

    fn install() -> Self {
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": Self::NAME},
            "spec": {
                "group": "cluster.x-k8s.io", "scope": "Namespaced", "names": {"kind": "Machine", "plural": "machines"},
                "versions": [{"name": "v1beta2", "served": true, "storage": true, "schema": schema}],
            },
        });
        install(&crd.to_string());
        Self
    }
}

impl Drop for OwnerCrd {
    fn drop(&mut self) {
        kubectl(&format!("delete crd {}", Self::NAME), "");
    }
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
#[ignore = "needs labs/kube-lab"]
fn a_machine_waits_for_its_owners_bootstrap_data_and_boots_with_it() {
    const IT: &str = "openstackmachine a";
    install(&crate::crd_json(Kind::OPENSTACK_MACHINE, FeatureSet::Default).to_string());
    let (_crd, namespace, watched) =
        (OwnerCrd::install(), Namespace::create(), Arc::<Watched>::default());
    let (name, provider) = (namespace.0.clone(), watched.clone());
    crate::run_beside(async move || {
        let connect = move |_: &_| Ok(provider.clone() as Arc<dyn Provider<_>>);
        let reconciler = Reconciler::new(crate::client().await, Context::default(), connect);
        reconciler.with_namespace(name).run().await.unwrap();
    });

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
