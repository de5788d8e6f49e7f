//! Defines the trait that each cloud's provider implements.

use async_trait::async_trait;

use crate::capacity::NodeCapacity;
use crate::error::Error;
use crate::handle::Handle;
use crate::progress::Progress;
use crate::request::Request;

/// Creates and deletes the cloud resources behind objects of kind `R`.
///
/// Each call takes one step and returns, as a reconciler does; none waits for the cloud. Record
/// what it returns on the object, and call again when it says to. Any call may be repeated,
/// also after a crash or a lost reply.
///
/// ```
/// use machine_api::prelude::*;
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let yaml = "{metadata: {name: worker-0}, spec: {providerSpec: {value: {kind: Any}}}}";
/// let mut machine: Machine = manifest::from_str(yaml)?;
/// let cluster = Context::default().with_cluster_id("demo");
/// let provider: &dyn Provider<Machine> = &MemoryProvider::new();
///
/// // The first call launches the instance, and asks to be called again.
/// let valid = validate(machine.clone(), &cluster)?;
/// let progress = provider.ensure(&Request::new(&valid)).await?;
/// assert!(progress.retry_after().is_some());
/// progress.record(&mut machine);
///
/// // A later call finds it running.
/// let valid = validate(machine, &cluster)?;
/// let progress = provider.ensure(&Request::new(&valid)).await?;
/// assert!(matches!(progress, Progress::Ready(_)));
/// # Ok(())
/// # }
/// ```
#[async_trait]
pub trait Provider<R: Sync>: Send + Sync {
    /// Takes the next step towards the resource existing as specified.
    ///
    /// It adopts a resource that exists, never creates a second one, and does not replace one that
    /// is lost.
    async fn ensure(&self, request: &Request<'_, R>) -> Result<Progress, Error>;

    /// Reports the state of the resource, and changes nothing.
    async fn observe(&self, handle: &Handle<'_, R>) -> Result<Progress, Error>;

    /// Takes the next step towards deleting the resource, and all that was created for it.
    ///
    /// The deletion is complete when this returns [`Progress::Absent`].
    async fn delete(&self, handle: &Handle<'_, R>) -> Result<Progress, Error>;

    /// Returns the size of the Node that the machine would give, and changes nothing.
    ///
    /// The machine need not exist. The default is `None`, for a provider that cannot tell.
    async fn node_capacity(&self, _handle: &Handle<'_, R>) -> Result<Option<NodeCapacity>, Error> {
        Ok(None)
    }
}

#[async_trait]
impl<R: Sync, P: Provider<R> + ?Sized> Provider<R> for std::sync::Arc<P> {
    async fn ensure(&self, request: &Request<'_, R>) -> Result<Progress, Error> {
        P::ensure(self, request).await
    }

    async fn observe(&self, handle: &Handle<'_, R>) -> Result<Progress, Error> {
        P::observe(self, handle).await
    }

    async fn delete(&self, handle: &Handle<'_, R>) -> Result<Progress, Error> {
        P::delete(self, handle).await
    }

    async fn node_capacity(&self, handle: &Handle<'_, R>) -> Result<Option<NodeCapacity>, Error> {
        P::node_capacity(self, handle).await
    }
}
