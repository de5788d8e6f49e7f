//! The client of one system behind a Redfish BMC.

mod connection;
mod error;
mod pending;
mod power;
mod switch;
mod system;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use machine_api_provider::async_trait;
use machine_api_types::install::FencingCredential;

use self::connection::Connection;
pub use self::error::{Error, ErrorKind};
use self::pending::PendingPowerOns;
pub use self::power::{Power, PowerControl, Switched};
pub use self::system::{System, check_distinct};

const DEFAULT_SETTLE_TIME: Duration = Duration::from_secs(60);

/// The system that one fencing entry names. Making one calls nothing.
///
/// It speaks to the entry's host and port alone: through no proxy, and following no link or redirect
/// that leads elsewhere.
///
/// Keep one for each machine, and clone it. Clones know of each other's requests to power on, and
/// do not take the machine for fenced while one of those may still take effect.
#[derive(Clone)]
pub struct Bmc {
    connection: Connection,
    power_ons: Arc<PendingPowerOns>,
    settle_time: Duration,
}

impl Bmc {
    /// Trusts the certificates that the operating system trusts, unless the entry turns the check off.
    ///
    /// # Errors
    ///
    /// When the entry lacks a part, or its address is not one for Redfish.
    pub fn new(entry: &FencingCredential) -> Result<Self, Error> {
        Connection::new(entry, None).map(Self::with_connection)
    }

    /// Like [`new`](Self::new), but trusts only the certificates in `pem`.
    ///
    /// # Errors
    ///
    /// Also when `pem` holds no certificate.
    pub fn new_with_ca_bundle(entry: &FencingCredential, pem: &[u8]) -> Result<Self, Error> {
        Connection::new(entry, Some(pem)).map(Self::with_connection)
    }

    fn with_connection(connection: Connection) -> Self {
        Self { connection, power_ons: Arc::default(), settle_time: DEFAULT_SETTLE_TIME }
    }

    /// Sets how late this BMC may act on a request to power on. The default is a minute.
    ///
    /// After such a request whose effect was not seen, `power_off` distrusts Off for this long.
    #[must_use]
    pub fn with_settle_time(mut self, settle_time: Duration) -> Self {
        self.settle_time = settle_time;
        self
    }

    /// Checks that the login works, and that the system exists and can be forced off. It only reads,
    /// and so cannot tell whether the account may change the power.
    ///
    /// # Errors
    ///
    /// With a [kind](ErrorKind) of its own for each thing that would keep a fence from working.
    pub async fn check(&self) -> Result<System, Error> {
        let resource = system::read(&self.connection).await?;
        system::power_of(&self.connection, &resource)?;
        system::check_force_off(&self.connection, &resource).await?;
        Ok(System::of(&self.connection, &resource))
    }
}

#[async_trait]
impl PowerControl for Bmc {
    async fn power(&self) -> Result<Power, Error> {
        system::power_of(&self.connection, &system::read(&self.connection).await?)
    }

    async fn power_off(&self, timeout: Duration) -> Result<Switched, Error> {
        switch::to(self, Power::Off, timeout).await
    }

    async fn power_on(&self, timeout: Duration) -> Result<Switched, Error> {
        switch::to(self, Power::On, timeout).await
    }
}

impl fmt::Debug for Bmc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bmc({})", self.connection.address)
    }
}
