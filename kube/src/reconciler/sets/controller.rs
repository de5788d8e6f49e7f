//! The public [`MachineSetReconciler`]: its settings, and the watches that wake it.

use std::fmt;
use std::sync::Arc;

use kube::core::SelectorExt;
use kube::runtime::reflector::Store;
use kube::runtime::watcher::{Config, Event};
use kube::{Api, Client, ResourceExt};
use machine_api_provider::{Credentials, Error, Provider};
use machine_api_types::k8s_openapi::api::core::v1::Node;
use machine_api_types::machine::v1beta1::{Machine, MachineSet};
use machine_api_validation::Context;

use super::capacity::CapacityLookup;
use super::members::{MachineSummary, node_key, selector_of};
use crate::reconciler::api_server::api_in;
use crate::reconciler::cache::{Cache, ObjectName};
use crate::reconciler::control_loop::{ControlLoop, DEFAULT_CONCURRENCY};
use crate::reconciler::metrics::{ControllerMetrics, Metrics};
use crate::reconciler::nodes::NodeSummary;
use crate::reconciler::provider_cache::ProviderCache;
use crate::reconciler::scope::Scope;

const CONTROLLER: &str = "machineset";

/// Makes and removes Machines, so that each MachineSet has as many as it asks for.
///
/// It also adopts the Machines that a set selects and nobody controls, and writes the set's status.
/// Run only one at a time for a set. Do not run it on OpenShift, where the Machine API operator
/// does this.
///
/// ```no_run
/// use machine_api::kube::MachineSetReconciler;
/// use machine_api::prelude::*;
///
/// # async fn run(client: kube::Client) -> Result<(), Box<dyn std::error::Error>> {
/// MachineSetReconciler::new(client, Context::default()).with_namespace("machines").run().await?;
/// # Ok(())
/// # }
/// ```
pub struct MachineSetReconciler {
    pub(super) client: Client,
    pub(super) context: Context,
    namespace: Option<String>,
    pub(super) scope: Scope<Machine>,
    pub(super) metrics: ControllerMetrics,
    pub(super) capacity: Option<CapacityLookup>,
    pub(super) machines: Cache<MachineSummary>,
    pub(super) nodes: Cache<NodeSummary>,
}

impl MachineSetReconciler {
    /// Creates a reconciler that watches all namespaces.
    pub fn new(client: Client, context: Context) -> Self {
        Self {
            client,
            context,
            namespace: None,
            scope: Scope::default(),
            metrics: Metrics::new().add_controller(CONTROLLER),
            capacity: None,
            machines: Cache::default(),
            nodes: Cache::default(),
        }
    }

    /// Watches only this namespace.
    #[must_use]
    pub fn with_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// Takes only the sets whose template is in `scope`. A set's own labels play no part.
    #[must_use]
    pub fn with_scope(mut self, scope: Scope<Machine>) -> Self {
        self.scope = scope;
        self
    }

    /// Reports to `metrics`, as the controller `machineset`.
    #[must_use]
    pub fn with_metrics(mut self, metrics: &Metrics) -> Self {
        self.metrics = metrics.add_controller(CONTROLLER);
        self
    }

    /// Annotates each set with the size of its Nodes, so that the autoscaler can scale it from zero.
    ///
    /// `connect` is as in [`Reconciler::new`](crate::Reconciler::new). The size comes from
    /// [`Provider::node_capacity`], which of our providers only AWS's has.
    #[must_use]
    pub fn with_scale_from_zero(
        mut self,
        connect: impl Fn(&Credentials) -> Result<Arc<dyn Provider<Machine>>, Error>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.capacity = Some(CapacityLookup::new(ProviderCache::new(Box::new(connect))));
        self
    }

    /// Runs the controller until the future is dropped, which is safe at any point.
    ///
    /// A failure to reconcile a set goes to its `Reconciled` condition, to an event and to
    /// `tracing`.
    ///
    /// # Errors
    ///
    /// Fails if MachineSets, Machines or Nodes cannot be listed at the start.
    pub async fn run(self) -> Result<(), Error> {
        let sets = api_in(&self.client, self.namespace.as_deref());
        let machines = api_in(&self.client, self.namespace.as_deref());
        let nodes = Api::all(self.client.clone());
        let metrics = self.metrics.clone();
        let reconciler = Arc::new(self);

        let mut control_loop =
            ControlLoop::new(sets, Config::default(), metrics, |_| Vec::new()).await?;
        let (for_machines, sets) = (reconciler.clone(), control_loop.store());
        let on_machine = move |event| for_machines.on_machine_event(&event, &sets);
        control_loop.watch(machines, Config::default(), on_machine).await?;
        let for_nodes = reconciler.clone();
        let on_node = move |event| for_nodes.on_node_event(&event);
        control_loop.watch(nodes, Config::default(), on_node).await?;

        let for_reconcile = reconciler.clone();
        let reconcile = move |set| for_reconcile.clone().reconcile(set);
        let forget = |set: &ObjectName| {
            if let Some(capacity) = &reconciler.capacity {
                capacity.forget(set);
            }
        };
        control_loop.run(DEFAULT_CONCURRENCY, reconcile, forget).await;
        Ok(())
    }

    pub(super) fn is_in_scope(&self, machine: &Machine) -> bool {
        self.scope.contains(machine, &self.context)
    }

    /// Returns the sets that a changed Machine belongs to or belonged to, or that may adopt it.
    fn on_machine_event(
        &self,
        event: &Event<Machine>,
        sets: &Store<MachineSet>,
    ) -> Vec<ObjectName> {
        let summarise = |machine: &Machine| MachineSummary::of(machine, self.is_in_scope(machine));
        let mut names = Vec::new();
        for machine in self.machines.apply(event, summarise) {
            names.extend(owner_of(&machine));
            if machine.controller.is_none() && machine.is_in_scope {
                let selecting = sets.state_filter(|set| selects(set, &machine));
                names.extend(selecting.iter().map(|set| ObjectName::of(&**set)));
            }
        }
        names
    }

    /// Returns the set that a changed Node belongs to.
    fn on_node_event(&self, event: &Event<Node>) -> Vec<ObjectName> {
        let mut names = Vec::new();
        for node in self.nodes.apply(event, NodeSummary::of) {
            for machine in self.machines.find(&node_key(&node.name)) {
                names.extend(owner_of(&machine));
            }
        }
        names
    }
}

fn owner_of(machine: &MachineSummary) -> Option<ObjectName> {
    let owner = machine.controller.as_ref()?;
    Some(ObjectName { namespace: machine.namespace.clone(), name: owner.name.clone() })
}

fn selects(set: &MachineSet, machine: &MachineSummary) -> bool {
    set.namespace().as_ref() == Some(&machine.namespace)
        && selector_of(set).is_ok_and(|selector| selector.matches(&machine.labels))
}

impl fmt::Debug for MachineSetReconciler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MachineSetReconciler")
            .field("namespace", &self.namespace)
            .field("scope", &self.scope)
            .finish_non_exhaustive()
    }
}
