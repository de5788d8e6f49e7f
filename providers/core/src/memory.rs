//! Implements a provider that keeps its instances in memory, for testing controllers.

use std::collections::{BTreeMap, VecDeque};
use std::net::Ipv4Addr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use machine_api_support::text::quote;
use machine_api_types::core::v1::{NodeAddress, NodeAddressType};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::meta::v1::ObjectMeta;

use crate::capacity::NodeCapacity;
use crate::error::Error;
use crate::handle::Handle;
use crate::observed::Observed;
use crate::progress::Progress;
use crate::provider::Provider;
use crate::record::Recordable;
use crate::request::Request;

/// An instance's address is this one plus the instance's number.
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 0, 0, 0);

/// Simulates a cloud in memory, so that you can test a controller without one.
///
/// It takes Machines of any platform, OpenStackMachines and server groups, and keeps an instance
/// for each. Like a real cloud it is pending first: an instance starts, or ends, one call after it
/// was told to. Every instance has 2 CPUs and 8 GiB of memory.
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::provider::{Error, ErrorKind};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let yaml = "{metadata: {name: worker-0}, spec: {providerSpec: {value: {kind: Any}}}}";
/// let machine: Machine = manifest::from_str(yaml)?;
/// let machine = validate(machine, &Context::default().with_cluster_id("demo"))?;
/// let request = Request::new(&machine);
///
/// let provider = MemoryProvider::new();
/// provider.fail_next(Error::new(ErrorKind::Throttled, "too many calls"));
/// assert!(provider.ensure(&request).await.is_err());
/// assert_eq!(provider.instance_count(), 0);
///
/// provider.ensure(&request).await?;
/// assert_eq!(provider.instance_count(), 1);
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Default)]
pub struct MemoryProvider(Mutex<Cloud>);

#[derive(Debug, Default)]
struct Cloud {
    instances: BTreeMap<ObjectKey, Instance>,
    /// The number of instances that have ever been launched.
    launched: u32,
    /// The errors that the next calls return.
    failures: VecDeque<Error>,
}

/// Identifies the object that an instance belongs to.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ObjectKey {
    kind: &'static str,
    cluster_id: String,
    namespace: Option<String>,
    name: String,
}

impl ObjectKey {
    fn of<R: Metadata<Ty = ObjectMeta>>(handle: &Handle<'_, R>) -> Self {
        Self {
            kind: R::KIND,
            cluster_id: handle.cluster_id().to_owned(),
            namespace: handle.object().metadata().namespace.clone(),
            name: handle.name().to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Instance {
    number: u32,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Starting,
    Running,
    Stopping,
}

impl MemoryProvider {
    /// Creates a provider with no instances.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the number of instances that exist.
    pub fn instance_count(&self) -> usize {
        self.cloud().instances.len()
    }

    /// Makes the next call fail with `error` and change nothing.
    ///
    /// Errors are queued, so calling this three times fails the next three calls.
    pub fn fail_next(&self, error: Error) {
        self.cloud().failures.push_back(error);
    }

    /// Removes an object's instance without a `delete`, as when a Spot instance is reclaimed.
    pub fn lose<R: Metadata<Ty = ObjectMeta>>(&self, handle: &Handle<'_, R>) {
        self.cloud().instances.remove(&ObjectKey::of(handle));
    }

    fn cloud(&self) -> MutexGuard<'_, Cloud> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the cloud for one provider call, or returns the next queued error.
    fn begin_call(&self) -> Result<MutexGuard<'_, Cloud>, Error> {
        let mut cloud = self.cloud();
        match cloud.failures.pop_front() {
            Some(error) => Err(error),
            None => Ok(cloud),
        }
    }
}

#[async_trait]
impl<R: Recordable + Metadata<Ty = ObjectMeta> + Sync> Provider<R> for MemoryProvider {
    async fn ensure(&self, request: &Request<'_, R>) -> Result<Progress, Error> {
        let handle = request.handle()?;
        let mut cloud = self.begin_call()?;
        let progress = cloud.observe(&handle);
        if progress != Progress::Absent {
            return Ok(progress);
        }
        cloud.launched += 1;
        let instance = Instance { number: cloud.launched, state: State::Starting };
        cloud.instances.insert(ObjectKey::of(&handle), instance);
        Ok(instance.progress())
    }

    async fn observe(&self, handle: &Handle<'_, R>) -> Result<Progress, Error> {
        Ok(self.begin_call()?.observe(handle))
    }

    async fn delete(&self, handle: &Handle<'_, R>) -> Result<Progress, Error> {
        let mut cloud = self.begin_call()?;
        let Some(instance) = cloud.advance(&ObjectKey::of(handle)) else {
            return Ok(Progress::Absent);
        };
        instance.state = State::Stopping;
        Ok(instance.progress())
    }

    async fn node_capacity(&self, _handle: &Handle<'_, R>) -> Result<Option<NodeCapacity>, Error> {
        Ok(Some(NodeCapacity::new(2, 8192)))
    }
}

impl Cloud {
    /// Lets time pass for one instance: a starting one now runs, and a stopping one is gone.
    fn advance(&mut self, key: &ObjectKey) -> Option<&mut Instance> {
        if self.instances.get(key)?.state == State::Stopping {
            self.instances.remove(key);
        }
        let instance = self.instances.get_mut(key)?;
        instance.state = State::Running;
        Some(instance)
    }

    fn observe<R: Recordable + Metadata<Ty = ObjectMeta>>(
        &mut self,
        handle: &Handle<'_, R>,
    ) -> Progress {
        if let Some(instance) = self.advance(&ObjectKey::of(handle)) {
            return instance.progress();
        }
        if handle.object().is_provisioned() {
            let reason = format!("the instance of {} no longer exists", quote(handle.name()));
            return Progress::lost(reason, None);
        }
        Progress::Absent
    }
}

impl Instance {
    fn progress(self) -> Progress {
        let state = format!("{:?}", self.state).to_lowercase();
        let mut observed = Observed::new(format!("memory-{}", self.number), state);
        let address = Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits().wrapping_add(self.number));
        observed.provider_id = Some(format!("memory:///{}", observed.id));
        observed.addresses =
            vec![NodeAddress::new(NodeAddressType::InternalIp, address.to_string())];
        if self.state == State::Running {
            return Progress::Ready(observed);
        }
        let reason = format!("{} is {}", observed.id, observed.state);
        Progress::pending(Duration::ZERO, reason, Some(observed))
    }
}
