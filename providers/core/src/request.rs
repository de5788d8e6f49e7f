//! Defines the input of `Provider::ensure`.

use std::fmt;

use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_validation::Valid;

use crate::error::Error;
use crate::handle::Handle;

/// Holds a valid object, and the inputs to its resources that are stored outside the object.
#[derive(Clone, Debug)]
pub struct Request<'a, R> {
    object: &'a Valid<R>,
    user_data: Option<UserData>,
    failure_domain: Option<String>,
}

impl<'a, R> Request<'a, R> {
    /// Creates a request with no user data and no failure domain.
    pub fn new(object: &'a Valid<R>) -> Self {
        Self { object, user_data: None, failure_domain: None }
    }

    /// Sets the config that the machine boots with: the key `userData` of its `userDataSecret`.
    #[must_use]
    pub fn with_user_data(mut self, user_data: impl Into<UserData>) -> Self {
        self.user_data = Some(user_data.into());
        self
    }

    /// Sets the zone of a Cluster API machine, which is the `spec.failureDomain` of its Machine.
    ///
    /// An OpenShift Machine names its zone in its own spec.
    #[must_use]
    pub fn with_failure_domain(mut self, zone: impl Into<String>) -> Self {
        self.failure_domain = Some(zone.into());
        self
    }

    /// Returns the zone of a Cluster API machine, if one was set.
    pub fn failure_domain(&self) -> Option<&str> {
        self.failure_domain.as_deref()
    }

    /// Returns the valid object.
    pub fn object(&self) -> &'a Valid<R> {
        self.object
    }

    /// Returns the config that the machine boots with, if one was set.
    pub fn user_data(&self) -> Option<&UserData> {
        self.user_data.as_ref()
    }

    /// Returns the object's handle.
    ///
    /// # Errors
    ///
    /// Fails if the object has no name, or if it is an OpenShift object with no cluster ID. See
    /// [`Handle::of`].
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

/// Holds an Ignition or cloud-init config that is not yet encoded in base64.
///
/// Such a config has credentials in it, so `Debug` shows only its length.
#[derive(Clone, PartialEq, Eq)]
pub struct UserData(Vec<u8>);

impl UserData {
    /// Returns the secret bytes.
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
