//! Where an object's resources were made.
//!
//! A provider looks where the object says now. After an edit of its cluster, cloud or region it would
//! find nothing, and a deletion would leave all behind.

use std::collections::BTreeMap;

use kube::ResourceExt;
use machine_api_provider::{Error, ErrorKind, Handle};
use machine_api_support::text::quote;
use machine_api_types::Platform;
use machine_api_validation::Context;
use serde_json::json;

use super::Managed;

/// A JSON object of texts. A key that it lacks is not compared, so later releases can add keys.
const ANNOTATION: &str = "machine-api.rs/home";

pub(super) struct Home(BTreeMap<String, String>);

impl Home {
    /// Where the defaulted `object` says that its resources are.
    pub(super) fn of<R: Managed>(object: &R, context: &Context) -> Result<Self, Error> {
        let (handle, credentials) = (Handle::of(object, context)?, object.credentials(context)?);
        let region = object.region();
        let parts = [
            ("cluster", Some(handle.cluster_id())),
            ("platform", credentials.platform.map(|platform| platform.as_str())),
            ("cloud", credentials.cloud.as_deref()),
            ("region", region.as_deref().or(credentials.region.as_deref())),
        ];
        Ok(Self(
            parts.map(|(key, value)| (key.to_owned(), value.unwrap_or_default().to_owned())).into(),
        ))
    }

    pub(super) fn record(&self, object: &mut impl Managed) {
        object.annotations_mut().insert(ANNOTATION.to_owned(), json!(self.0).to_string());
    }

    pub(super) fn check(&self, object: &impl Managed) -> Result<(), Error> {
        let recorded = recorded(object);
        let moved =
            recorded.iter().find(|(key, was)| self.0.get(*key).is_some_and(|is| is != *was));
        moved.map_or(Ok(()), |(key, was)| {
            let message = format!(
                "its {key} was {} when its resources were made, and they cannot move; put that back, or \
                 remove the annotation {ANNOTATION} to abandon them",
                quote(was)
            );
            Err(Error::new(ErrorKind::Configuration, message))
        })
    }
}

/// Returns `context` without what it has learnt since the object's resources were made.
///
/// A controller that is newly given its cluster's ID or region must go on finding the resources that
/// were made without them.
pub(super) fn context_for(object: &impl Managed, context: &Context) -> Context {
    let (mut context, recorded) = (context.clone(), recorded(object));
    let was_unknown = |key| recorded.get(key).is_some_and(String::is_empty);
    if was_unknown("cluster") {
        context.cluster_id = None;
    }
    if was_unknown("region") {
        context.region = None;
    }
    let platform = context.platform.map(Platform::as_str);
    if recorded.get("platform").is_some_and(|was| Some(was.as_str()) != platform) {
        context.platform = None;
    }
    context
}

/// It is empty for an object without the annotation, or with a damaged one.
fn recorded(object: &impl Managed) -> BTreeMap<String, String> {
    let text = object.annotations().get(ANNOTATION).map_or("", String::as_str);
    serde_json::from_str(text).unwrap_or_default()
}
