//! Defines [`Bmc`], the client for one server behind a Redfish BMC.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use machine_api_provider::async_trait;
use machine_api_types::install::FencingCredential;

use super::connection::Connection;
use super::error::Error;
use super::pending::PendingPowerOns;
use super::power::{Power, PowerControl, Switched};
use super::power_change::PowerChange;
use super::system::{self, System};

const DEFAULT_SETTLE_TIME: Duration = Duration::from_secs(60);

/// Reads and changes the power of the server that one fencing entry names.
///
/// Creating a client makes no call. It then talks only to the entry's host and port: it uses no
/// proxy, and follows no link or redirect that leads elsewhere.
///
/// Keep one client for each machine, and clone it. Clones know of each other's requests to power
/// on, and do not report the machine as fenced while one of those may still take effect.
///
/// ```
/// use std::time::Duration;
///
/// use machine_api::redfish::{Bmc, Error, PowerControl};
/// use machine_api::types::install::FencingCredential;
///
/// /// Cuts the power of a node. It returns `Ok` only once the BMC reports Off.
/// async fn fence(node: &FencingCredential) -> Result<(), Error> {
///     let bmc = Bmc::new(node)?;
///     bmc.power_off(Duration::from_secs(60)).await?;
///     Ok(())
/// }
///
/// // An incomplete entry is refused before anything is called.
/// let error = Bmc::new(&FencingCredential::default()).unwrap_err();
/// assert_eq!(error.to_string(), "the fencing entry has no address; set it");
/// ```
#[derive(Clone)]
pub struct Bmc {
    connection: Connection,
    power_ons: Arc<PendingPowerOns>,
    settle_time: Duration,
}

impl Bmc {
    /// Creates a client that trusts the certificates that the operating system trusts.
    ///
    /// The entry can turn the check of the certificate off.
    ///
    /// # Errors
    ///
    /// Fails if the entry lacks its address, username or password, or if the address is not a
    /// Redfish address.
    pub fn new(entry: &FencingCredential) -> Result<Self, Error> {
        Connection::new(entry, None).map(Self::with_connection)
    }

    /// Creates a client that trusts only the certificates in `pem`.
    ///
    /// # Errors
    ///
    /// Fails where [`new`](Self::new) does, and also if `pem` holds no certificate.
    pub fn new_with_ca_bundle(entry: &FencingCredential, pem: &[u8]) -> Result<Self, Error> {
        Connection::new(entry, Some(pem)).map(Self::with_connection)
    }

    fn with_connection(connection: Connection) -> Self {
        Self { connection, power_ons: Arc::default(), settle_time: DEFAULT_SETTLE_TIME }
    }

    fn change_to(&self, wanted: Power) -> PowerChange<'_> {
        PowerChange::new(&self.connection, &self.power_ons, self.settle_time, wanted)
    }

    /// Sets how late this BMC may act on a request to power on. The default is a minute.
    ///
    /// After such a request whose effect was not seen, `power_off` distrusts Off for this long.
    #[must_use]
    pub fn with_settle_time(mut self, settle_time: Duration) -> Self {
        self.settle_time = settle_time;
        self
    }

    /// Checks that the login works, and that the system exists and can be forced off.
    ///
    /// It only reads, so it cannot tell whether the account may change the power.
    ///
    /// # Errors
    ///
    /// Each problem that would keep fencing from working has its own [kind](crate::ErrorKind).
    pub async fn check(&self) -> Result<System, Error> {
        let resource = system::read(&self.connection).await?;
        system::power_state(&self.connection, &resource)?;
        system::check_force_off(&self.connection, &resource).await?;
        Ok(System::of(&self.connection, &resource))
    }
}

#[async_trait]
impl PowerControl for Bmc {
    async fn power(&self) -> Result<Power, Error> {
        let resource = system::read(&self.connection).await?;
        system::power_state(&self.connection, &resource)
    }

    async fn power_off(&self, timeout: Duration) -> Result<Switched, Error> {
        self.change_to(Power::Off).run(timeout).await
    }

    async fn power_on(&self, timeout: Duration) -> Result<Switched, Error> {
        self.change_to(Power::On).run(timeout).await
    }
}

impl fmt::Debug for Bmc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bmc({})", self.connection.address)
    }
}
