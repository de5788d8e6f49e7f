//! Defines what every cloud provider has in common, and a provider for tests that runs in memory.
//!
//! Start with [`Provider`]. Its `ensure` takes a [`Request`], and its `observe` and `delete` take a
//! [`Handle`]. Each returns a [`Progress`] or an [`Error`]. A [`Plan`] shows the calls that a
//! provider would make, without making them.

mod capacity;
mod credentials;
mod error;
mod handle;
mod memory;
mod observed;
mod plan;
mod progress;
mod provider;
mod record;
mod request;

/// Put this attribute on your own implementation of [`Provider`].
pub use async_trait::async_trait;
pub use capacity::NodeCapacity;
pub use credentials::Credentials;
pub use error::{Error, ErrorKind};
pub use handle::Handle;
pub use memory::MemoryProvider;
pub use observed::Observed;
pub use plan::{Plan, Step};
pub use progress::Progress;
pub use provider::Provider;
pub use record::Recordable;
pub use request::{Request, UserData};
