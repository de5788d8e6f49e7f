//! The public [`Scope`], which says which objects a controller takes.

use std::fmt;
use std::sync::Arc;

use kube::core::{Selector, SelectorExt};
use kube::runtime::watcher;
use machine_api_provider::{Credentials, Error, ErrorKind};
use machine_api_support::text::non_empty;
use machine_api_types::internal::platform_of_rules;
use machine_api_types::machine::v1beta1::{
    Machine, PlatformConfig, PlatformConfigError, ProviderSpecValue,
};
use machine_api_types::{CloudAccess, Platform};
use machine_api_validation::Context;

use super::managed_kind::{Managed, machine_credentials};

type Filter<R> = dyn Fn(&R) -> bool + Send + Sync;

/// Says which objects a controller takes. Nothing is written to any other, not even an event.
///
/// The default takes all. An object must meet the labels, be on one of the platforms if any is
/// named, and pass every filter. A MachineSet is in scope if the Machines that it makes are.
///
/// ```
/// use machine_api::kube::Scope;
/// use machine_api::prelude::*;
///
/// let scope = Scope::<Machine>::default()
///     .with_labels([("example.com/controller", "gpu-pools")].into_iter().collect())
///     .with_platform(Platform::Aws)
///     .with_filter(|machine| machine.role() != Some("master"));
/// ```
pub struct Scope<R> {
    labels: Selector,
    platforms: Vec<Platform>,
    own_platforms: Vec<OwnPlatform>,
    filters: Vec<Arc<Filter<R>>>,
}

/// Reads the provider specs of one [`PlatformConfig`], whose type is not known here.
#[derive(Clone, Copy)]
pub(super) struct OwnPlatform {
    pub(super) platform: Platform,
    pub(super) kind: &'static str,
    matches: fn(&ProviderSpecValue) -> bool,
    read: fn(&Machine) -> Result<CloudAccess, PlatformConfigError>,
}

impl OwnPlatform {
    /// Returns where the machine runs and which Secrets it needs, as the platform's type says.
    pub(super) fn cloud_access(&self, machine: &Machine) -> Result<CloudAccess, Error> {
        (self.read)(machine).map_err(|error| {
            Error::new(ErrorKind::Configuration, error.to_string()).with_source(error)
        })
    }

    /// Returns the Secret name, cloud and region that the machine uses.
    pub(super) fn credentials(&self, machine: &Machine) -> Result<Credentials, Error> {
        let access = self.cloud_access(machine)?;
        let mut credentials = machine_credentials(machine, &access)?;
        credentials.region = access.region;
        Ok(credentials)
    }
}

impl<R: Managed> Scope<R> {
    /// Takes only the objects whose labels match `selector`.
    #[must_use]
    pub fn with_labels(mut self, selector: Selector) -> Self {
        self.labels.extend(selector);
        self
    }

    /// Takes the objects on this platform. Call it again to add another.
    ///
    /// A Machine whose provider spec has no `kind` is on the platform of the controller's context.
    #[must_use]
    pub fn with_platform(mut self, platform: Platform) -> Self {
        self.platforms.push(platform);
        self
    }

    /// Leaves an object alone if `is_mine` returns false. It is called often, and must not block.
    #[must_use]
    pub fn with_filter(mut self, is_mine: impl Fn(&R) -> bool + Send + Sync + 'static) -> Self {
        self.filters.push(Arc::new(is_mine));
        self
    }

    pub(super) fn contains(&self, object: &R, context: &Context) -> bool {
        self.labels.matches(kube::ResourceExt::labels(object))
            && self.has_platform_of(object, context)
            && self.passes_filters(object)
    }

    /// Returns the settings of a watch that leaves out the objects with other labels.
    pub(super) fn watcher_config(&self) -> watcher::Config {
        if self.labels.selects_all() {
            return watcher::Config::default();
        }
        watcher::Config::default().labels_from(&self.labels)
    }

    /// Returns the object's platform, if that was added by its type.
    pub(super) fn own_platform_of(&self, object: &R) -> Option<OwnPlatform> {
        let spec = object.as_machine()?.provider_spec()?;
        self.own_platforms.iter().find(|own| (own.matches)(spec)).copied()
    }

    fn has_platform_of(&self, object: &R, context: &Context) -> bool {
        let takes_all = self.platforms.is_empty() && self.own_platforms.is_empty();
        if takes_all || self.own_platform_of(object).is_some() {
            return true;
        }
        let platform = match object.as_machine() {
            Some(machine) => platform_of(machine, context),
            None => object.cloud_access().and_then(|access| access.platform),
        };
        platform.is_some_and(|platform| self.platforms.contains(&platform))
    }

    /// A filter also runs in the watch, where a panic would end the whole controller.
    fn passes_filters(&self, object: &R) -> bool {
        let passes = || self.filters.iter().all(|is_mine| is_mine(object));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(passes)).unwrap_or(false)
    }
}

impl Scope<Machine> {
    /// Takes the Machines whose provider spec is a `P`, which is told apart by its `kind`.
    ///
    /// The reconciler then asks `P` for a Machine's Secrets, and for its region and cloud. As on
    /// our own platforms, a Machine whose region or cloud is edited is not let go.
    #[must_use]
    pub fn with_platform_config<P: PlatformConfig>(mut self) -> Self {
        // The reconciler knows more of these than their types say, such as the cluster's region.
        if has_variant::<P>() {
            return self.with_platform(P::PLATFORM);
        }
        self.own_platforms.push(OwnPlatform {
            platform: P::PLATFORM,
            kind: P::KIND,
            matches: ProviderSpecValue::is::<P>,
            read: |machine| Ok(CloudAccess::of(&machine.platform_config::<P>()?)),
        });
        self
    }
}

/// Returns whether a spec with the `kind` of `P` is read as a variant of [`ProviderSpecValue`].
fn has_variant<P: PlatformConfig>() -> bool {
    let spec = serde_json::from_value::<ProviderSpecValue>(serde_json::json!({"kind": P::KIND}));
    spec.is_ok_and(|spec| spec.platform().is_some())
}

/// Returns the platform that a Machine states, or the cluster's if it states no `kind` at all.
fn platform_of(machine: &Machine, context: &Context) -> Option<Platform> {
    let Some(spec) = machine.provider_spec() else { return context.platform };
    if let Some(platform) = platform_of_rules(spec, None) {
        return Some(platform);
    }
    if non_empty(&spec.kind()).is_some() {
        return None;
    }
    context.platform
}

impl<R> Default for Scope<R> {
    fn default() -> Self {
        Self {
            labels: Selector::default(),
            platforms: Vec::new(),
            own_platforms: Vec::new(),
            filters: Vec::new(),
        }
    }
}

impl<R> Clone for Scope<R> {
    fn clone(&self) -> Self {
        Self {
            labels: self.labels.clone(),
            platforms: self.platforms.clone(),
            own_platforms: self.own_platforms.clone(),
            filters: self.filters.clone(),
        }
    }
}

impl<R> fmt::Debug for Scope<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: Vec<_> = self.own_platforms.iter().map(|own| own.kind).collect();
        f.debug_struct("Scope")
            .field("labels", &self.labels.to_string())
            .field("platforms", &self.platforms)
            .field("provider_kinds", &kinds)
            .finish_non_exhaustive()
    }
}
