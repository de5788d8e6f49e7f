//! Runs `split` and `join`, and keeps in the annotation what they lose.
//!
//! To `restore/`, a pair is one JSON object: its Machine or MachineSet, with the other half under
//! the key `infrastructure`. So there is one annotation, on the Machine or MachineSet.

use k8s_openapi::Resource;
use machine_api_support::text::non_empty;
use serde_json::Value;

use super::entries::{
    INFRASTRUCTURE, entries_of_lone_half, entries_of_pair, link, restore, restores_removed_role,
    take_entry,
};
use super::error::MigrateError;
use super::pair::{Pair, PairKey};
use super::split::{self, Cluster, Target};
use super::{CLUSTER_API, guards, infrastructure_name, join, platform};
use crate::conversion::chain::OPENSHIFT;
use crate::conversion::restore::{self, Restorer, entries_to_save};
use crate::conversion::trace::{Location, Trace};
use crate::conversion::{Converted, Warning, WarningKind, annotation, expansion, unread};
use crate::machine::v1beta1::{Machine, ProviderSpecValue};
use crate::wire::to_json;
use crate::{FieldPath, Object, Platform, cluster};

/// Converts an OpenShift Machine or MachineSet to a pair.
///
/// # Errors
///
/// Fails for another kind or platform, and without a name for the object or for its cluster.
pub fn to_cluster_api(
    source: &Object,
    cluster: Cluster<'_>,
) -> Result<Converted<Pair>, MigrateError> {
    if !matches!(source, Object::Machine(_) | Object::MachineSet(_)) {
        return Err(other_kind(source, Machine::API_VERSION));
    }
    let unsupported = || other_platform(source, "providerSpec");
    let platform = source.provider_spec().and_then(ProviderSpecValue::platform);
    let Some(platform @ (Platform::Aws | Platform::OpenStack)) = platform else {
        return Err(unsupported());
    };
    let name = non_empty(&source.metadata().name).ok_or(MigrateError::NoName)?;
    let cluster_name = cluster.name.or(split::cluster_in_labels(source));
    let cluster =
        Cluster { name: Some(cluster_name.ok_or(MigrateError::NoClusterName)?), ..cluster };
    check_size(source)?;

    let trace = Trace::new(OPENSHIFT, CLUSTER_API);
    let root = &trace.root();
    unread::warn_of_unread_fields(source, root);
    let mut original = to_json(source);
    unread::warn_of_unread_metadata(&original, root);
    let mut saved = annotation::take(&mut original, root);
    let mut entries = saved.remove(CLUSTER_API).unwrap_or_default();

    // The infrastructure half's version decides what the step gives, and its name depends on its
    // restored spec. So these two are restored before and after all else.
    let version = take_entry(&mut entries, &[INFRASTRUCTURE, "apiVersion"]);
    let version = version.as_ref().and_then(|entry| entry.original()?.as_str());
    let name_entry = take_entry(&mut entries, &[INFRASTRUCTURE, "metadata", "name"]);
    let version = version.unwrap_or(platform::usual_version(platform));
    let target = Target { cluster, platform, version };
    let mut pair = run_split(&original, &target, root).ok_or_else(unsupported)?;
    guards::check(&mut entries, &original, root);
    restore(entries, &mut pair, CLUSTER_API, root);
    set_infrastructure_name(name, &mut pair);
    Restorer::default().restore(name_entry.into_iter().collect(), &mut pair);
    link(&mut pair);

    check_size(&decode_pair(&pair).ok_or_else(unsupported)?.infrastructure)?;
    let quiet = Trace::disabled();
    let round_tripped =
        run_join(&pair, cluster, &quiet.root(), &quiet.root()).ok_or_else(unsupported)?;
    saved.insert(OPENSHIFT.to_owned(), entries_to_save(&round_tripped, &original));
    annotation::write(saved, &mut pair, root);
    let object = decode_pair(&pair).ok_or_else(unsupported)?;
    let mut warnings = trace.into_warnings();
    warnings.retain(|warning| !drops_null(warning, &original));
    if replicas_placeholder(&original).is_some() {
        warnings.retain(|warning| warning.field != FieldPath::from_iter(["spec", "replicas"]));
    }
    Ok(Converted { object, warnings })
}

/// Converts a Cluster API Machine or MachineSet, whose other half is among `others`.
///
/// # Errors
///
/// Fails for another kind or platform, without a name, and if the other half is missing.
pub fn to_machine_api<'a>(
    owner: &Object,
    others: &mut dyn Iterator<Item = &'a Object>,
    cluster: Cluster<'_>,
) -> Result<(Converted<Object>, &'a Object), MigrateError> {
    if owner.api_version() != cluster::v1beta2::Machine::API_VERSION {
        return Err(other_kind(owner, cluster::v1beta2::Machine::API_VERSION));
    }
    let unsupported = || other_platform(owner, "infrastructureRef");
    let key = PairKey::of_owner(owner).ok_or_else(unsupported)?;
    let name = non_empty(&owner.metadata().name).ok_or(MigrateError::NoName)?;
    let mut halves = others.filter(|it| PairKey::of_infrastructure(it).as_ref() == Some(&key));
    let Some(infrastructure) = halves.next() else {
        return Err(MigrateError::MissingHalf { key });
    };
    check_size(infrastructure)?;

    let traces = [(); 2].map(|()| Trace::new(CLUSTER_API, OPENSHIFT));
    let (root, infrastructure_root) = (&traces[0].root(), &traces[1].root());
    unread::warn_of_unread_fields(owner, root);
    unread::warn_of_unread_fields(infrastructure, infrastructure_root);
    let mut original = to_json(owner);
    unread::warn_of_unread_metadata(&original, root);
    let mut saved = annotation::take(&mut original, root);
    original[INFRASTRUCTURE] = to_json(infrastructure);

    let mut joined =
        run_join(&original, cluster, root, infrastructure_root).ok_or_else(unsupported)?;
    let mut entries = match saved.remove(OPENSHIFT) {
        Some(entries) => entries,
        None => entries_of_lone_half(infrastructure, infrastructure_root),
    };
    entries.retain(|entry| !restores_removed_role(entry, &original));
    restore(entries, &mut joined, OPENSHIFT, root);
    if joined["spec"]["providerID"].is_string() && joined["spec"]["authoritativeAPI"].is_null() {
        split::warn_of_running_instance(&root.field("spec"));
    }

    let mut restored = Object::from_json(&joined).ok_or_else(unsupported)?;
    if let Some(spec) = restored.provider_spec_mut() {
        spec.read_as(key.platform);
    }
    check_size(&restored)?;
    let cluster_name =
        cluster.name.or(split::cluster_in_labels(&restored)).or(join::cluster_name(owner));
    let target = Target {
        cluster: Cluster { name: cluster_name, ..cluster },
        platform: key.platform,
        version: infrastructure.api_version(),
    };
    let round_tripped = run_split(&joined, &target, &Trace::disabled().root());
    let round_tripped = round_tripped.ok_or_else(unsupported)?;
    let mut entries = entries_of_pair(&round_tripped, &original, name, key.platform);
    guards::add(&mut entries, &joined);
    saved.insert(CLUSTER_API.to_owned(), entries);
    annotation::write(saved, &mut joined, root);

    let [of_owner, of_infrastructure] = traces.map(Trace::into_warnings);
    let mut warnings = real_losses(of_owner, &original, &round_tripped);
    let halves = (&original[INFRASTRUCTURE], &round_tripped[INFRASTRUCTURE]);
    for warning in real_losses(of_infrastructure, halves.0, halves.1) {
        warnings.push(Warning { is_in_infrastructure: true, ..warning });
    }
    let object = Object::from_json(&joined).ok_or_else(unsupported)?;
    Ok((Converted { object, warnings }, infrastructure))
}

/// Returns the warning that the result of a conversion breaks a rule, which `message` states.
pub fn invalid_result(message: String) -> Warning {
    let field = FieldPath::from_iter(["spec"]);
    Warning { kind: WarningKind::InvalidResult, field, message, is_in_infrastructure: false }
}

fn run_split(source: &Value, target: &Target<'_>, root: &Location<'_>) -> Option<Value> {
    let Pair { owner, infrastructure } = split::split(Object::from_json(source)?, target, root)?;
    let mut pair = to_json(&owner);
    pair[INFRASTRUCTURE] = to_json(&infrastructure);
    if let Some(placeholder) = replicas_placeholder(source) {
        pair["spec"]["replicas"] = placeholder.clone();
    }
    Some(pair)
}

fn run_join(
    pair: &Value,
    cluster: Cluster<'_>,
    root: &Location<'_>,
    of_half: &Location<'_>,
) -> Option<Value> {
    let mut joined = to_json(&join::join(decode_pair(pair)?, cluster, root, of_half)?);
    if let Some(placeholder) = replicas_placeholder(pair) {
        joined["spec"]["replicas"] = placeholder.clone();
    }
    Some(joined)
}

/// Returns a MachineSet's `replicas` if that is a placeholder, such as `${COUNT}`. No struct can hold
/// it, but it means the same in both APIs.
fn replicas_placeholder(object: &Value) -> Option<&Value> {
    let replicas = &object["spec"]["replicas"];
    if object["kind"] != Machine::KIND && replicas.is_string() { Some(replicas) } else { None }
}

fn decode_pair(pair: &Value) -> Option<Pair> {
    let mut owner = pair.clone();
    let infrastructure = Object::from_json(&owner.as_object_mut()?.remove(INFRASTRUCTURE)?)?;
    Some(Pair { owner: Object::from_json(&owner)?, infrastructure })
}

fn set_infrastructure_name(owner_name: &str, pair: &mut Value) {
    let name = infrastructure_name::for_object(owner_name, &pair[INFRASTRUCTURE]);
    if let Some(place) = pair.pointer_mut("/infrastructure/metadata/name") {
        *place = name.into();
    }
}

/// Leaves out each warning of a dropped field that the round trip gives the same value again.
fn real_losses(
    mut warnings: Vec<Warning>,
    original: &Value,
    round_tripped: &Value,
) -> Vec<Warning> {
    warnings.retain(|warning| {
        let [before, after] =
            [original, round_tripped].map(|object| restore::get(object, warning.field.steps()));
        warning.kind != WarningKind::Dropped || before.is_none() || before != after
    });
    warnings.retain(|warning| !drops_null(warning, original));
    warnings
}

/// Returns whether all that is dropped is a `null`, such as the `creationTimestamp` that Go writes.
fn drops_null(warning: &Warning, source: &Value) -> bool {
    let value = restore::get(source, warning.field.steps());
    warning.kind == WarningKind::Dropped && value.is_some_and(Value::is_null)
}

fn check_size(object: &Object) -> Result<(), MigrateError> {
    match expansion::oversized_networks(object) {
        Some(field) => Err(MigrateError::TooLarge { field }),
        None => Ok(()),
    }
}

fn other_kind(object: &Object, expected: &'static str) -> MigrateError {
    MigrateError::OtherKind { api_version: object.api_version(), kind: object.kind(), expected }
}

/// Returns the error that `key`, in the spec of the object's machines, is for another platform.
fn other_platform(object: &Object, key: &str) -> MigrateError {
    let spec: &[&str] =
        if object.kind() == Machine::KIND { &["spec"] } else { &["spec", "template", "spec"] };
    MigrateError::OtherPlatform { field: spec.iter().copied().chain([key]).collect() }
}
