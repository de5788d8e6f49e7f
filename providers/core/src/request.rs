//! What `ensure` is given.

use std::fmt;

use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_validation::Valid;

use crate::{Error, Handle};

/// A valid object, and what else goes into its resources.
#[derive(Clone, Debug)]
pub struct Request<'a, R> {
    object: &'a Valid<R>,
    user_data: Option<UserData>,
    failure_domain: Option<String>,
}

impl<'a, R> Request<'a, R> {
    /// A request with no user data.
    pub fn new(object: &'a Valid<R>) -> Self {
        Self { object, user_data: None, failure_domain: None }
    }

    /// Sets what the machine boots with: the `userData` of its `userDataSecret`.
    #[must_use]
    pub fn with_user_data(mut self, user_data: impl Into<UserData>) -> Self {
        self.user_data = Some(user_data.into());
        self
    }

    /// Sets the zone of a Cluster API machine: the `spec.failureDomain` of its Machine. An OpenShift
    /// Machine names its own.
    #[must_use]
    pub fn with_failure_domain(mut self, zone: impl Into<String>) -> Self {
        self.failure_domain = Some(zone.into());
        self
    }

    /// The zone of a Cluster API machine.
    pub fn failure_domain(&self) -> Option<&str> {
        self.failure_domain.as_deref()
    }

    /// The object.
    pub fn object(&self) -> &'a Valid<R> {
        self.object
    }

    /// What the machine boots with.
    pub fn user_data(&self) -> Option<&UserData> {
        self.user_data.as_ref()
    }

    /// The object's handle.
    ///
    /// # Errors
    ///
    /// As for [`Handle::of`].
    pub fn handle(&self) -> Result<Handle<'a, R>, Error>
    where
        R: Metadata<Ty = ObjectMeta>,
    {
        Handle::new(self.object, None, self.object.cluster_facts())
    }
}

impl<'a, R> From<&'a Valid<R>> for Request<'a, R> {
    fn from(object: &'a Valid<R>) -> Self {
        Self::new(object)
    }
}

/// An Ignition or cloud-init config, not yet in base64. It holds credentials, so `Debug` shows only
/// its length.
#[derive(Clone, PartialEq, Eq)]
pub struct UserData(Vec<u8>);

impl UserData {
    /// The secret bytes.
    pub fn expose(&self) -> &[u8] {
        &self.0
    }
}

impl<T: Into<Vec<u8>>> From<T> for UserData {
    fn from(bytes: T) -> Self {
        Self(bytes.into())
    }
}

impl fmt::Debug for UserData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UserData({} bytes)", self.0.len())
    }
}
