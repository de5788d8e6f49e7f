//! Remembers where an object's resources were made: in which cluster, platform, cloud and region.
//!
//! A provider looks for resources where the object says they are now. After an edit of the object's
//! cluster, cloud or region it would find nothing, and a deletion would leave everything behind. So
//! the location is noted in an annotation before anything is made, and checked from then on.

use std::collections::BTreeMap;

use kube::ResourceExt;
use machine_api_provider::{Error, ErrorKind, Handle};
use machine_api_support::text::quote;
use machine_api_types::Platform;
use machine_api_validation::Context;
use serde_json::json;

use super::managed_kind::Managed;
use super::scope::OwnPlatform;

/// The annotation that holds the location, as a JSON object of strings.
///
/// A key that it lacks is not compared, so later releases can add keys.
const ANNOTATION: &str = "machine-api.rs/home";

/// The key for the `kind` of a provider spec on a platform of the user's own.
const KIND_KEY: &str = "kind";

/// Says where an object's resources are.
#[derive(Default)]
pub(super) struct CloudLocation {
    /// The keys and values of the annotation. An empty value means that the part was not set, and
    /// is compared like any other.
    parts: BTreeMap<String, String>,
}

impl CloudLocation {
    /// Returns the location that `object` points to now. The object must have its defaults.
    pub(super) fn of(
        object: &impl Managed,
        own_platform: Option<OwnPlatform>,
        context: &Context,
    ) -> Result<Self, Error> {
        let handle = Handle::of(object, context)?;
        let credentials = object.credentials(context)?;
        let region = object.region().or(credentials.region);

        let mut location = Self::default();
        location.set("cluster", Some(handle.cluster_id()));
        location.set("platform", credentials.platform.map(Platform::as_str));
        location.set("cloud", credentials.cloud.as_deref());
        location.set("region", region.as_deref());

        // Annotations that are already stored have an empty `cloud` and `region` for such a
        // platform, and must still match. So its cloud and region go under new keys.
        if let Some(own) = own_platform
            && let Some(machine) = object.as_machine()
        {
            let access = own.cloud_access(machine)?;
            location.set(KIND_KEY, Some(own.kind));
            location.set("providerSpec cloud", access.cloud.as_deref());
            location.set("providerSpec region", access.region.as_deref());
        }
        Ok(location)
    }

    /// Returns the location in `object`'s annotation. It has no parts if the annotation is missing
    /// or damaged.
    fn recorded_in(object: &impl Managed) -> Self {
        if let Some(json) = object.annotations().get(ANNOTATION)
            && let Ok(parts) = serde_json::from_str(json)
        {
            return Self { parts };
        }
        Self::default()
    }

    /// Writes this location into `object`'s annotation.
    pub(super) fn record_in(&self, object: &mut impl Managed) {
        object.annotations_mut().insert(ANNOTATION.to_owned(), json!(self.parts).to_string());
    }

    /// Adds to `object`'s annotation the keys that it lacks, unless it has no annotation at all.
    pub(super) fn complete_record_in(&self, object: &mut impl Managed) {
        let mut recorded = Self::recorded_in(object);
        if recorded.parts.is_empty() || self.parts.keys().all(|key| recorded.get(key).is_some()) {
            return;
        }
        for (key, value) in &self.parts {
            recorded.parts.entry(key.clone()).or_insert_with(|| value.clone());
        }
        recorded.record_in(object);
    }

    /// Fails if this location differs from the one in `object`'s annotation.
    pub(super) fn check_unchanged(&self, object: &impl Managed) -> Result<(), Error> {
        for (key, recorded) in Self::recorded_in(object).parts {
            let mut current = self.get(&key);
            if key == KIND_KEY && current.is_none() {
                let spec = object.as_machine().and_then(|machine| machine.provider_spec());
                current = Some(spec.and_then(|spec| spec.kind()).unwrap_or(""));
            }
            if let Some(current) = current
                && current != recorded
            {
                let message = format!(
                    "its {key} was {} when its resources were made, and they cannot move; \
                     put that back, or remove the annotation {ANNOTATION} to abandon them",
                    quote(&recorded),
                );
                return Err(Error::new(ErrorKind::Configuration, message));
            }
        }
        Ok(())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.parts.get(key).map(String::as_str)
    }

    fn set(&mut self, key: &str, value: Option<&str>) {
        self.parts.insert(key.to_owned(), value.unwrap_or("").to_owned());
    }
}

/// Returns `context` without what it has learnt since the object's resources were made.
///
/// A controller that is newly given its cluster's ID or region must go on finding the resources
/// that were made without them.
pub(super) fn context_at_creation(
    object: &impl Managed,
    own_platform: Option<OwnPlatform>,
    context: &Context,
) -> Context {
    let recorded = CloudLocation::recorded_in(object);
    let mut context = context.clone();
    if recorded.get("cluster") == Some("") {
        context.cluster_id = None;
    }
    if recorded.get("region") == Some("") {
        context.region = None;
    }
    // The context's platform stands in for that of a Machine whose provider spec names none.
    if let Some(recorded_platform) = recorded.get("platform")
        && let Some(platform) = context.platform
        && platform.as_str() != recorded_platform
    {
        context.platform = None;
    }
    // Otherwise a spec of the user's own would be read as one of the cluster's platform.
    if let Some(own) = own_platform
        && recorded.get("platform").is_none()
        && context.platform != Some(own.platform)
    {
        context.platform = None;
    }
    context
}
