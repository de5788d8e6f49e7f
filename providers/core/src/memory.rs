//! A provider with no cloud behind it.

use std::collections::{BTreeMap, VecDeque};
use std::net::Ipv4Addr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use machine_api_support::text::quote;
use machine_api_types::core::v1::{NodeAddress, NodeAddressType};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::meta::v1::ObjectMeta;

use crate::{Error, Handle, Observed, Progress, Provider, Recordable, Request, async_trait};

const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 0, 0, 0);

/// A provider for testing controllers. It takes Machines of any platform, OpenStackMachines and
/// server groups, and keeps an instance for each.
///
/// Like a real one it is pending first: an instance starts, or ends, one call after it was told to.
#[derive(Debug, Default)]
pub struct MemoryProvider(Mutex<Cloud>);

#[derive(Debug, Default)]
struct Cloud {
    instances: BTreeMap<Key, Instance>,
    launched: u32,
    failures: VecDeque<Error>,
}

/// The kind, cluster, namespace and name.
type Key = (&'static str, String, Option<String>, String);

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
    /// A provider with no instances.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many instances exist.
    pub fn instance_count(&self) -> usize {
        self.cloud().instances.len()
    }

    /// Makes a coming call fail with `error`, and change nothing. Several fail as many calls.
    pub fn fail_next(&self, error: Error) {
        self.cloud().failures.push_back(error);
    }

    /// Removes an object's instance behind its back, as a reclaimed Spot instance is.
    pub fn lose<R: Metadata<Ty = ObjectMeta>>(&self, handle: &Handle<'_, R>) {
        self.cloud().instances.remove(&key(handle));
    }

    fn cloud(&self) -> MutexGuard<'_, Cloud> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn call(&self) -> Result<MutexGuard<'_, Cloud>, Error> {
        let mut cloud = self.cloud();
        cloud.failures.pop_front().map_or(Ok(cloud), Err)
    }
}

#[async_trait]
impl<R: Recordable + Metadata<Ty = ObjectMeta> + Sync> Provider<R> for MemoryProvider {
    async fn ensure(&self, request: &Request<'_, R>) -> Result<Progress, Error> {
        let handle = request.handle()?;
        let mut cloud = self.call()?;
        let progress = cloud.look(&handle);
        if progress != Progress::Absent {
            return Ok(progress);
        }
        cloud.launched += 1;
        let instance = Instance { number: cloud.launched, state: State::Starting };
        cloud.instances.insert(key(&handle), instance);
        Ok(instance.progress())
    }

    async fn observe(&self, handle: &Handle<'_, R>) -> Result<Progress, Error> {
        Ok(self.call()?.look(handle))
    }

    async fn delete(&self, handle: &Handle<'_, R>) -> Result<Progress, Error> {
        let mut cloud = self.call()?;
        Ok(cloud.advance(&key(handle)).map_or(Progress::Absent, |instance| {
            instance.state = State::Stopping;
            instance.progress()
        }))
    }
}

impl Cloud {
    /// Lets time pass for one instance.
    fn advance(&mut self, key: &Key) -> Option<&mut Instance> {
        if self.instances.get(key)?.state == State::Stopping {
            self.instances.remove(key);
        }
        let instance = self.instances.get_mut(key)?;
        instance.state = State::Running;
        Some(instance)
    }

    fn look<R: Recordable + Metadata<Ty = ObjectMeta>>(
        &mut self,
        handle: &Handle<'_, R>,
    ) -> Progress {
        match self.advance(&key(handle)) {
            Some(instance) => instance.progress(),
            None if handle.object().is_provisioned() => Progress::lost(
                format!("the instance of {} no longer exists", quote(handle.name())),
                None,
            ),
            None => Progress::Absent,
        }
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

fn key<R: Metadata<Ty = ObjectMeta>>(handle: &Handle<'_, R>) -> Key {
    let namespace = handle.object().metadata().namespace.clone();
    (R::KIND, handle.cluster_id().to_owned(), namespace, handle.name().to_owned())
}
