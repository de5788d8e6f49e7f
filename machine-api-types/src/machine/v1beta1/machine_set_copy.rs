//! Derives a new MachineSet from an existing one.

use std::collections::BTreeMap;

use super::machine_set::MachineSet;
use super::{PlatformConfig, PlatformConfigError, labels};
use crate::meta::v1::{LabelSelectorOperator, ObjectMeta};

/// The annotation with kubectl's copy of the old set, against which it would work out the next
/// `apply`.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The annotation that names the MachineAutoscaler that owns a set. Any other MachineAutoscaler
/// refuses a set that has this annotation.
const AUTOSCALER: &str = "autoscaling.openshift.io/machineautoscaler";
/// The annotations in which that MachineAutoscaler has written its limits.
const AUTOSCALER_LIMITS: [&str; 2] = [
    "machine.openshift.io/cluster-api-autoscaler-node-group-min-size",
    "machine.openshift.io/cluster-api-autoscaler-node-group-max-size",
];
/// The annotation with the labels that the autoscaler expects on the nodes of a set that has no
/// nodes yet, as `a=b,c=d`.
const EXPECTED_LABELS: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
/// The labels whose value is the name of a zone.
const ZONE_LABELS: [&str; 3] =
    [labels::ZONE, "topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"];

impl MachineSet {
    /// Returns a copy under another name, ready to be created beside this set.
    ///
    /// The copy's selector and template have its name in the label [`labels::MACHINE_SET`], so it
    /// picks only its own machines. It keeps the namespace, the labels, the annotations and the
    /// spec, `replicas` included. It has no status, owners or finalizers, and no MachineAutoscaler.
    #[must_use]
    pub fn renamed(&self, name: impl Into<String>) -> Self {
        let name = name.into();
        let mut metadata = ObjectMeta {
            name: Some(name.clone()),
            namespace: self.metadata.namespace.clone(),
            labels: self.metadata.labels.clone(),
            annotations: self.metadata.annotations.clone(),
            ..ObjectMeta::default()
        };
        if let Some(annotations) = &mut metadata.annotations {
            annotations.remove(LAST_APPLIED);
            if annotations.remove(AUTOSCALER).is_some() {
                annotations.retain(|key, _| !AUTOSCALER_LIMITS.contains(&key.as_str()));
            }
        }
        let mut copy = Self { metadata, spec: self.spec.clone(), ..Self::default() };
        copy.replace_label(labels::MACHINE_SET, &name);

        let spec = copy.spec.get_or_insert_default();
        let template = spec.template.get_or_insert_default().metadata.get_or_insert_default();
        let selector = spec.selector.get_or_insert_default();
        let key = labels::MACHINE_SET.to_owned();
        template.labels.get_or_insert_default().insert(key.clone(), name.clone());
        selector.match_labels.get_or_insert_default().insert(key, name);
        copy
    }

    /// Returns a [`renamed`](Self::renamed) copy whose machines run in `zone`.
    ///
    /// The platform's [`set_zone`](PlatformConfig::set_zone) says what else in the provider spec
    /// moves along. A label that names the zone, such as `topology.kubernetes.io/zone`, gets the
    /// new one.
    ///
    /// # Errors
    ///
    /// Fails if the template has no provider spec of the platform `P`, or that spec names something
    /// that cannot move, such as a subnet by its ID. Use [`for_zone_with`](Self::for_zone_with)
    /// then.
    pub fn for_zone<P: PlatformConfig>(
        &self,
        name: impl Into<String>,
        zone: &str,
    ) -> Result<Self, PlatformConfigError> {
        let config = self.platform_config::<P>()?;
        if config.zone() != Some(zone)
            && let Some(field) = config.field_tied_to_zone()
        {
            return Err(PlatformConfigError::TiedToZone { field });
        }
        self.for_zone_with(name, zone, |_: &mut P| {})
    }

    /// Returns a copy for `zone`, as [`for_zone`](Self::for_zone) does, and lets you edit its
    /// provider spec.
    ///
    /// Use `edit` to set what belongs to the new zone and cannot be derived, such as the ID of its
    /// subnet.
    ///
    /// # Errors
    ///
    /// Fails if [`edit_platform_config`](Self::edit_platform_config) does.
    pub fn for_zone_with<P: PlatformConfig>(
        &self,
        name: impl Into<String>,
        zone: &str,
        edit: impl FnOnce(&mut P),
    ) -> Result<Self, PlatformConfigError> {
        let mut copy = self.renamed(name);
        copy.edit_platform_config(|config: &mut P| {
            config.set_zone(zone);
            edit(config);
        })?;
        for key in ZONE_LABELS {
            copy.replace_label(key, zone);
        }
        Ok(copy)
    }

    /// Gives a label a new value wherever it stands: on the set, in its selector, on its machines,
    /// on their nodes and in what the autoscaler expects of those.
    fn replace_label(&mut self, key: &str, value: &str) {
        let replace = |labels: &mut Option<BTreeMap<String, String>>| {
            if let Some(old) = labels.as_mut().and_then(|labels| labels.get_mut(key)) {
                value.clone_into(old);
            }
        };
        replace(&mut self.metadata.labels);
        let annotations = self.metadata.annotations.as_mut();
        if let Some(expected) = annotations.and_then(|all| all.get_mut(EXPECTED_LABELS)) {
            let with_new_value = |label: &str| match label.split_once('=') {
                Some((own_key, _)) if own_key == key => format!("{key}={value}"),
                _ => label.to_owned(),
            };
            *expected = expected.split(',').map(with_new_value).collect::<Vec<_>>().join(",");
        }
        let Some(spec) = &mut self.spec else { return };
        if let Some(selector) = &mut spec.selector {
            replace(&mut selector.match_labels);
            for expression in selector.match_expressions.iter_mut().flatten() {
                let lists_old_values = expression.operator == Some(LabelSelectorOperator::In);
                if lists_old_values && expression.key.as_deref() == Some(key) {
                    expression.values = Some(vec![value.to_owned()]);
                }
            }
        }
        let Some(template) = &mut spec.template else { return };
        if let Some(machine) = &mut template.metadata {
            replace(&mut machine.labels);
        }
        if let Some(node) = template.spec.as_mut().and_then(|spec| spec.metadata.as_mut()) {
            replace(&mut node.labels);
        }
    }
}
