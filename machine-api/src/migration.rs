//! Moves a Machine or MachineSet from OpenShift's Machine API to Cluster API, and back.
//!
//! Cluster API has two objects where OpenShift has one: its own Machine or MachineSet, and an
//! infrastructure machine or template. AWS and OpenStack are converted. As in any
//! [conversion](crate::conversion), what has no counterpart gets a warning, and is saved in an
//! annotation for the way back.
//!
//! ```
//! use machine_api::migration::{to_cluster_api, to_machine_api};
//! use machine_api::prelude::*;
//!
//! let machine: Machine = manifest::from_str(
//!     "
//!     metadata: {name: worker-0}
//!     spec:
//!       providerSpec:
//!         value:
//!           kind: AWSMachineProviderConfig
//!           ami: {id: ami-0123456789abcdef0}
//!           instanceType: m6i.xlarge
//!           subnet: {id: subnet-0123456789abcdef0}
//!           userDataSecret: {name: worker-user-data}
//!           credentialsSecret: {name: team-credentials}
//!     ",
//! )?;
//! let cluster = Context::default().with_cluster_id("demo-x7k2p");
//!
//! let new = to_cluster_api(machine.clone(), &cluster)?;
//! let pair = new.object;
//! assert_eq!(pair.infrastructure.kind(), "AWSMachine");
//! assert_eq!(new.warnings[0].field().to_string(), "spec.providerSpec.value.credentialsSecret");
//!
//! let back = to_machine_api(pair.owner, [&pair.infrastructure], &cluster)?;
//! assert_eq!(back.object, machine.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use machine_api_types::Object;
use machine_api_types::config::v1::PlatformLoadBalancerType;
use machine_api_types::conversion::{Converted, Warning};
use machine_api_types::internal::cluster_api::{self, Cluster};
#[doc(inline)]
pub use machine_api_types::internal::cluster_api::{MigrateError, Pair, PairKey};
use machine_api_validation::{Context, stated_platform, validate};

/// Converts an OpenShift Machine or MachineSet to Cluster API's two objects.
///
/// The cluster's name comes from `context`, or else from the object's labels. Give a context made
/// from the cluster's Infrastructure if you can, since it has settings for every machine.
///
/// The object does not have to be valid. If it is, and the result is not, a warning gives each rule
/// that the result breaks.
///
/// # Errors
///
/// Fails for another kind or platform, for a context on another platform than the object, and
/// without a name for the object or for its cluster.
pub fn to_cluster_api(
    source: impl Into<Object>,
    context: &Context,
) -> Result<Converted<Pair>, MigrateError> {
    let mut source = source.into();
    if let (Some(stated), Some(cluster)) = (stated_platform(&source), context.platform)
        && stated != cluster
    {
        return Err(MigrateError::PlatformMismatch { stated, cluster });
    }
    if let (Some(spec), Some(platform)) = (source.provider_spec_mut(), context.platform) {
        spec.read_as(platform);
    }
    let mut converted = cluster_api::to_cluster_api(&source, cluster_of(context))?;
    let Pair { owner, infrastructure, .. } = &converted.object;
    let broken = broken_rules(&[&source], &[owner, infrastructure], context);
    converted.warnings.extend(broken);
    Ok(converted)
}

/// Converts a Cluster API Machine or MachineSet, with what it refers to, to OpenShift's one object.
///
/// The infrastructure machine or template is the first of `others` that has the right
/// [`PairKey`]. [`Warning::is_in_infrastructure`] says which of the two a warning is about. Give
/// the same `context` as to [`to_cluster_api`].
///
/// # Errors
///
/// Fails for another kind or platform, without a name, and if the other half is not in `others`.
pub fn to_machine_api<'a>(
    owner: impl Into<Object>,
    others: impl IntoIterator<Item = &'a Object>,
    context: &Context,
) -> Result<Converted<Object>, MigrateError> {
    let owner = owner.into();
    let (mut converted, infrastructure) =
        cluster_api::to_machine_api(&owner, &mut others.into_iter(), cluster_of(context))?;
    let broken = broken_rules(&[&owner, infrastructure], &[&converted.object], context);
    converted.warnings.extend(broken);
    Ok(converted)
}

fn cluster_of(context: &Context) -> Cluster<'_> {
    let facts = context.facts();
    let has_addresses = !facts.api_addresses.is_empty() || !facts.ingress_addresses.is_empty();
    let is_user_managed = facts.load_balancer_type == Some(PlatformLoadBalancerType::UserManaged);
    Cluster {
        name: context.cluster_id.as_deref().filter(|name| !name.is_empty()),
        region: context.region.as_deref(),
        ip_family: facts.ip_family.as_ref(),
        resource_tags: &facts.resource_tags,
        has_virtual_addresses: has_addresses && !is_user_managed,
    }
}

/// Returns a warning for each error in `results`, if `sources` have none.
fn broken_rules(sources: &[&Object], results: &[&Object], context: &Context) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for &result in results {
        let Err(report) = validate(result.clone(), context) else { continue };
        for error in report.errors() {
            let message = format!("the resulting {} is not valid: {error}", result.kind());
            warnings.push(cluster_api::invalid_result(message));
        }
    }
    let is_invalid = |&source: &&Object| validate(source.clone(), context).is_err();
    if !warnings.is_empty() && sources.iter().any(is_invalid) {
        warnings.clear();
    }
    warnings
}
