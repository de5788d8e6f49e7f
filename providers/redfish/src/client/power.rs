//! Defines a server's power states, and the trait that changes them.

use std::fmt;
use std::time::Duration;

use machine_api_provider::async_trait;

use super::error::Error;

/// Names the power state that a BMC reports. Only [`Off`](Self::Off) means that a node is fenced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Power {
    /// The system has power.
    On,
    /// The system has no power.
    Off,
    /// The system is on its way to `On`.
    PoweringOn,
    /// The system is on its way to `Off`, and may still write.
    PoweringOff,
    /// The system has power, but is paused.
    Paused,
    /// A state that this release does not know.
    Unknown,
}

impl Power {
    /// Parses the `PowerState` of a ComputerSystem.
    pub(super) fn from_name(name: &str) -> Self {
        match name.trim() {
            "On" => Self::On,
            "Off" => Self::Off,
            "PoweringOn" => Self::PoweringOn,
            "PoweringOff" => Self::PoweringOff,
            "Paused" => Self::Paused,
            _ => Self::Unknown,
        }
    }
}

/// Writes Redfish's name for the state.
impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Says whether the power had to be changed. Either way, the BMC has reported the wanted state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switched {
    /// The system was in that state already, and nothing was sent.
    Already,
    /// The system was switched.
    Now,
}

/// Reads and changes the power of one machine. Implement it to test without a BMC.
///
/// Unlike a provider's calls, these wait for their result. So a request that the BMC has only
/// accepted cannot be mistaken for a fenced node.
#[async_trait]
pub trait PowerControl: Send + Sync {
    /// Reads the current power state.
    async fn power(&self) -> Result<Power, Error>;

    /// Cuts the power, with no shutdown. It succeeds only once the state is `Off`.
    async fn power_off(&self, timeout: Duration) -> Result<Switched, Error>;

    /// Turns the power on. It succeeds only once the state is `On`.
    async fn power_on(&self, timeout: Duration) -> Result<Switched, Error>;

    /// Turns the power off and then on. Each change is confirmed, and each has its own `timeout`.
    ///
    /// The BMC's own restart is not used, because it would never show that the machine was off.
    async fn restart(&self, timeout: Duration) -> Result<(), Error> {
        self.power_off(timeout).await?;
        if let Err(error) = self.power_on(timeout).await {
            let message = format!("the machine was powered off, but {error}");
            return Err(Error::new(error.kind(), message));
        }
        Ok(())
    }
}
