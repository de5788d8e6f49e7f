//! What every provider has in common, and one that runs in memory for your tests.

mod credentials;
mod error;
mod handle;
mod memory;
mod plan;
mod progress;
mod record;
mod request;

/// For implementing [`Provider`] yourself.
pub use async_trait::async_trait;
pub use credentials::Credentials;
pub use error::{Error, ErrorKind};
pub use handle::Handle;
pub use memory::MemoryProvider;
pub use plan::{Plan, Step};
pub use progress::{Observed, Progress};
pub use record::Recordable;
pub use request::{Request, UserData};

/// Makes and removes the cloud resources behind objects of kind `R`.
///
/// Each call takes one step and returns, as a reconciler does; none waits for the cloud. Record
/// what it returns on the object, and call again when it says to. Any call may be repeated,
/// also after a crash or a lost reply.
#[async_trait]
pub trait Provider<R: Sync>: Send + Sync {
    /// Moves towards the resource existing as specified. It adopts what exists, never makes a
    /// second one, and does not replace one that is lost.
    async fn ensure(&self, request: &Request<'_, R>) -> Result<Progress, Error>;

    /// Reports on the resource, and changes nothing.
    async fn observe(&self, handle: &Handle<'_, R>) -> Result<Progress, Error>;

    /// Moves towards the resource, and all that was made for it, being gone. It is done when it
    /// returns [`Progress::Absent`].
    async fn delete(&self, handle: &Handle<'_, R>) -> Result<Progress, Error>;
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
}
