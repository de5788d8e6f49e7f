//! The client of one system behind a Redfish BMC.

mod connection;
mod error;
mod power;
mod switch;
mod system;

use std::fmt;
use std::time::Duration;

use machine_api_provider::async_trait;
use machine_api_types::install::FencingCredential;

use self::connection::Connection;
pub use self::error::{Error, ErrorKind};
pub use self::power::{Power, PowerControl, Switched};
pub use self::system::{System, check_distinct};

/// The system that one fencing entry names. Making one calls nothing.
///
/// It speaks to the entry's host and port alone: through no proxy, and following no link or redirect
/// that leads elsewhere.
#[derive(Clone)]
pub struct Bmc(Connection);

impl Bmc {
    /// Trusts the certificates that the operating system trusts, unless the entry turns the check off.
    ///
    /// # Errors
    ///
    /// When the entry lacks a part, or its address is not one for Redfish.
    pub fn new(entry: &FencingCredential) -> Result<Self, Error> {
        Connection::new(entry, None).map(Self)
    }

    /// Like [`new`](Self::new), but trusts only the certificates in `pem`.
    ///
    /// # Errors
    ///
    /// Also when `pem` holds no certificate.
    pub fn new_with_ca_bundle(entry: &FencingCredential, pem: &[u8]) -> Result<Self, Error> {
        Connection::new(entry, Some(pem)).map(Self)
    }

    /// Checks that the login works, and that the system exists and can be forced off. It only reads,
    /// and so cannot tell whether the account may change the power.
    ///
    /// # Errors
    ///
    /// With a [kind](ErrorKind) of its own for each thing that would keep a fence from working.
    pub async fn check(&self) -> Result<System, Error> {
        let resource = system::read(&self.0).await?;
        system::power_of(&self.0, &resource)?;
        system::reset_for(&self.0, &resource, &Power::Off).await?;
        Ok(System::of(&self.0, &resource))
    }
}

#[async_trait]
impl PowerControl for Bmc {
    async fn power(&self) -> Result<Power, Error> {
        system::power_of(&self.0, &system::read(&self.0).await?)
    }

    async fn power_off(&self, timeout: Duration) -> Result<Switched, Error> {
        switch::to(&self.0, Power::Off, timeout).await
    }

    async fn power_on(&self, timeout: Duration) -> Result<Switched, Error> {
        switch::to(&self.0, Power::On, timeout).await
    }
}

impl fmt::Debug for Bmc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bmc({})", self.0.address)
    }
}
