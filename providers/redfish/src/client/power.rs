//! Power states, and the trait that changes them.

use std::fmt;
use std::time::Duration;

use machine_api_provider::async_trait;

use super::Error;

/// The power of a system, as its BMC reports it. Only [`Off`](Self::Off) means that it is fenced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Power {
    /// It has power.
    On,
    /// It has none.
    Off,
    /// It is on its way to `On`.
    PoweringOn,
    /// It is on its way to `Off`, and may still write.
    PoweringOff,
    /// It has power, and is held still.
    Paused,
    /// A state that this release does not know.
    Unknown,
}

impl Power {
    pub(super) fn named(name: &str) -> Self {
        let known = [Self::On, Self::Off, Self::PoweringOn, Self::PoweringOff, Self::Paused];
        known.into_iter().find(|state| state.to_string() == name.trim()).unwrap_or(Self::Unknown)
    }
}

/// Redfish's name for it.
impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// How a system came to be in the state that was asked for. Either way, its BMC has reported it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switched {
    /// It was in that state already, and nothing was sent.
    Already,
    /// It was switched.
    Now,
}

/// Reads and changes the power of one machine. Implement it to test without a BMC.
///
/// Unlike a provider's calls these wait, so that a request that was only accepted cannot be taken
/// for a fence.
#[async_trait]
pub trait PowerControl: Send + Sync {
    /// The present state.
    async fn power(&self) -> Result<Power, Error>;

    /// Cuts the power, with no shutdown. It succeeds only once the state is `Off`.
    async fn power_off(&self, timeout: Duration) -> Result<Switched, Error>;

    /// Turns the power on. It succeeds only once the state is `On`.
    async fn power_on(&self, timeout: Duration) -> Result<Switched, Error>;

    /// Off and then on, each confirmed and each within `timeout`. A BMC's own restart would never
    /// show that the machine was off.
    async fn restart(&self, timeout: Duration) -> Result<(), Error> {
        self.power_off(timeout).await?;
        let left_off = |error: Error| {
            Error::new(error.kind(), format!("the machine was powered off, but {error}"))
        };
        self.power_on(timeout).await.map(drop).map_err(left_off)
    }
}
