//! Names a Secret that an object refers to, and the field that refers to it.

use machine_api_support::text::non_empty;

use crate::FieldPath;
use crate::core::v1::{LocalObjectReference, SecretReference};

/// A Secret that an object names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SecretName {
    /// The Secret's name.
    pub name: String,
    /// The Secret's namespace, if the object states one. Otherwise it is the object's own.
    pub namespace: Option<String>,
    /// The field that names the Secret, for use in errors.
    pub field: FieldPath,
}

impl SecretName {
    /// Refers to the Secret `name`, as given in `field`, such as `credentialsSecret`.
    pub fn new(field: &str, name: impl Into<String>) -> Self {
        Self { name: name.into(), namespace: None, field: FieldPath::from_iter([field]) }
    }

    /// Returns the Secret that the reference in `field` names, if it names one.
    pub fn from_local(field: &str, reference: &Option<LocalObjectReference>) -> Option<Self> {
        let name = non_empty(&reference.as_ref()?.name)?;
        Some(Self::new(field, name))
    }

    /// Returns the Secret that the reference in `field` names, with its namespace if it has one.
    pub fn from_reference(field: &str, reference: &Option<SecretReference>) -> Option<Self> {
        let reference = reference.as_ref()?;
        let mut secret = Self::new(field, non_empty(&reference.name)?);
        secret.namespace = non_empty(&reference.namespace).map(str::to_owned);
        Some(secret)
    }
}
