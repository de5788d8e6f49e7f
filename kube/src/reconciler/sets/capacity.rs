//! Writes the annotations from which the cluster autoscaler learns what a set with no Machines
//! would give it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use kube::runtime::events::EventType;
use kube::{Client, ResourceExt};
use machine_api_provider::{Error, Handle, NodeCapacity};
use machine_api_types::machine::v1beta1::{Machine, MachineSet, ProviderSpecValue};
use machine_api_validation::{Context, apply_defaults};

use crate::reconciler::api_server::within_time_limit;
use crate::reconciler::cache::ObjectName;
use crate::reconciler::events::publish_event;
use crate::reconciler::managed_kind::ManagedKind;
use crate::reconciler::namespace::Namespace;
use crate::reconciler::panics::without_panic;
use crate::reconciler::provider_cache::ProviderCache;
use crate::reconciler::scope::Scope;

const CPU_ANNOTATION: &str = "machine.openshift.io/vCPU";
const MEMORY_ANNOTATION: &str = "machine.openshift.io/memoryMb";
const GPU_ANNOTATION: &str = "machine.openshift.io/GPU";
/// This one holds the labels that a new Node would have, as in `a=1,b=2`.
const LABELS_ANNOTATION: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
const ARCHITECTURE_LABEL: &str = "kubernetes.io/arch";

/// How long after a failure the cloud is asked again.
pub(super) const RETRY_DELAY: Duration = Duration::from_secs(60);

/// Asks the provider for the size of each set's Nodes, once for each provider spec that it has.
pub(super) struct CapacityLookup {
    providers: ProviderCache<Machine>,
    answers: Mutex<HashMap<ObjectName, Answer>>,
}

#[derive(Clone)]
struct Answer {
    spec: Option<ProviderSpecValue>,
    time: Instant,
    capacity: Result<Option<NodeCapacity>, Error>,
}

impl CapacityLookup {
    pub(super) fn new(providers: ProviderCache<Machine>) -> Self {
        Self { providers, answers: Mutex::default() }
    }

    /// Returns the size of the set's Nodes, if its provider can tell. A new failure is an event.
    pub(super) async fn capacity_of(
        &self,
        client: &Client,
        set: &MachineSet,
        scope: &Scope<Machine>,
        context: &Context,
    ) -> Result<Option<NodeCapacity>, Error> {
        let name = ObjectName::of(set);
        let earlier = self.answers().get(&name).cloned();
        if let Some(earlier) = &earlier
            && earlier.spec.as_ref() == set.provider_spec()
            && (earlier.capacity.is_ok() || earlier.time.elapsed() < RETRY_DELAY)
        {
            return earlier.capacity.clone();
        }

        let capacity =
            within_time_limit(without_panic(self.ask(client, set, scope, context))).await;
        let earlier_error = earlier.and_then(|earlier| earlier.capacity.err());
        if let Err(error) = &capacity
            && earlier_error.is_none_or(|earlier| earlier.message() != error.message())
        {
            let note = format!("The autoscaler cannot scale it up from zero: {error}");
            publish_event(client, set, EventType::Warning, "FailedUpdate", &note).await;
        }
        let spec = set.provider_spec().cloned();
        self.answers()
            .insert(name, Answer { spec, time: Instant::now(), capacity: capacity.clone() });
        capacity
    }

    pub(super) fn forget(&self, set: &ObjectName) {
        self.answers().remove(set);
    }

    async fn ask(
        &self,
        client: &Client,
        set: &MachineSet,
        scope: &Scope<Machine>,
        context: &Context,
    ) -> Result<Option<NodeCapacity>, Error> {
        let mut machine = set.replica(set.name_any());
        let own_platform = scope.own_platform_of(&machine);
        let credentials = match own_platform {
            Some(own) => own.credentials(&machine)?,
            None => {
                apply_defaults(&mut machine, context);
                machine.credentials(context)?
            }
        };
        let namespace = Namespace::of(set, client.clone());
        let provider = self.providers.get_or_connect(&namespace, credentials).await?;
        provider.node_capacity(&Handle::of(&machine, context)?).await
    }

    fn answers(&self) -> MutexGuard<'_, HashMap<ObjectName, Answer>> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Writes `capacity` into a set's annotations. The labels that a user has put there are kept.
pub(super) fn annotate(annotations: &mut BTreeMap<String, String>, capacity: &NodeCapacity) {
    annotations.insert(CPU_ANNOTATION.to_owned(), capacity.cpus.to_string());
    annotations.insert(MEMORY_ANNOTATION.to_owned(), capacity.memory_mib.to_string());
    annotations.insert(GPU_ANNOTATION.to_owned(), capacity.gpus.to_string());

    let Some(architecture) = capacity.architecture else { return };
    let prefix = format!("{ARCHITECTURE_LABEL}=");
    let label = format!("{prefix}{}", architecture.as_str());
    let labels = annotations.entry(LABELS_ANNOTATION.to_owned()).or_default();
    let mut pairs: Vec<_> = labels.split(',').filter(|pair| !pair.is_empty()).collect();
    match pairs.iter_mut().find(|pair| pair.starts_with(&prefix)) {
        // It is out of date if the set has moved to an instance type with other CPUs.
        Some(pair) => *pair = &label,
        None => pairs.push(&label),
    }
    *labels = pairs.join(",");
}
