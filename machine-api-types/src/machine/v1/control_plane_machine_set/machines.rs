//! Makes the Machines of a ControlPlaneMachineSet.

use machine_api_support::text::non_empty;

use super::inject::{FailureDomainError, Injector, listed_domains, template_fields};
use super::set::ControlPlaneMachineSet;
use super::spec_json::Fields;
use crate::Platform;
use crate::config::v1::Infrastructure;
use crate::machine::v1beta1::{Machine, ProviderSpecValue, labels};
use crate::meta::v1::ObjectMeta;

impl ControlPlaneMachineSet {
    /// Returns the platform that the operator reads the template as.
    ///
    /// That is `failureDomains.platform`, or else the one that the provider spec's `kind` names. A
    /// `kind` counts only if its platform has failure domains, since the operator reads no other.
    pub fn platform(&self) -> Option<Platform> {
        if let Some(domains) = &self.machine_template()?.failure_domains
            && let Some(name) = non_empty(&domains.platform)
        {
            return name.parse().ok();
        }
        platform_of_kind(self.provider_spec()?)
    }

    /// Returns the Machine that the operator creates in each failure domain, in the set's order.
    ///
    /// A set without failure domains gives one Machine, which is its template. The Machines have a
    /// `generateName` and no name, and are neither defaulted nor validated.
    ///
    /// On vSphere and Nutanix a set only names its failure domains, so pass the `infrastructure`
    /// that defines them. The other platforms do not need it.
    ///
    /// # Examples
    ///
    /// ```
    /// use machine_api::prelude::*;
    /// use machine_api::types::machine::v1::ControlPlaneMachineSet;
    ///
    /// let yaml = "
    /// spec:
    ///   template:
    ///     machines_v1beta1_machine_openshift_io:
    ///       failureDomains:
    ///         platform: OpenStack
    ///         openstack: [{availabilityZone: east}, {availabilityZone: west}]
    ///       spec:
    ///         providerSpec:
    ///           value: {kind: OpenstackProviderSpec, flavor: large}
    /// ";
    /// let set: ControlPlaneMachineSet = manifest::from_str(yaml)?;
    ///
    /// let machines = set.failure_domain_machines(None)?;
    /// let second = machines[1].openstack().unwrap();
    /// assert_eq!(second.availability_zone.as_deref(), Some("west"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails when the template has no provider spec, `failureDomains` lacks the list of its
    /// platform, or a failure domain cannot be looked up.
    pub fn failure_domain_machines(
        &self,
        infrastructure: Option<&Infrastructure>,
    ) -> Result<Vec<Machine>, FailureDomainError> {
        let spec = self.provider_spec().ok_or(FailureDomainError::NoProviderSpec)?;
        let fields = template_fields(spec, self.platform());
        let domains = match self.machine_template().and_then(|it| it.failure_domains.as_ref()) {
            Some(domains) => listed_domains(domains).ok_or(FailureDomainError::NoList)?,
            None => Vec::new(),
        };
        if domains.is_empty() {
            return Ok(vec![self.machine_with(fields)]);
        }

        let injector = Injector::new(infrastructure);
        let mut machines = Vec::new();
        for domain in domains {
            let mut fields = fields.clone();
            injector.inject(domain, &mut fields)?;
            machines.push(self.machine_with(fields));
        }
        Ok(machines)
    }

    /// Returns the start of each machine's name, which `-`, five random characters, `-` and an
    /// index follow.
    ///
    /// That is `spec.machineNamePrefix`, or else the template's cluster label and its role.
    pub fn machine_name_prefix(&self) -> Option<String> {
        if let Some(prefix) = non_empty(&self.spec.as_ref()?.machine_name_prefix) {
            return Some(prefix.to_owned());
        }
        let all = self.machine_template()?.metadata.as_ref()?.labels.as_ref()?;
        Some(format!("{}-{}", all.get(labels::CLUSTER_ID)?, all.get(labels::ROLE)?))
    }

    /// Returns a Machine from the template, with `fields` as its provider spec.
    fn machine_with(&self, fields: Fields) -> Machine {
        let template = self.machine_template();
        let metadata = template.and_then(|it| it.metadata.clone()).unwrap_or_default();
        let metadata = ObjectMeta {
            generate_name: self.machine_name_prefix().map(|prefix| prefix + "-"),
            namespace: self.metadata.namespace.clone(),
            labels: metadata.labels,
            annotations: metadata.annotations,
            ..ObjectMeta::default()
        };

        let mut value = ProviderSpecValue::Other(fields);
        if let Some(platform) = self.platform().or_else(|| self.provider_spec()?.platform()) {
            value.read_as(platform);
        }
        let mut spec = template.and_then(|it| it.spec.clone()).unwrap_or_default();
        spec.provider_spec.get_or_insert_default().value = Some(value);
        Machine { metadata, spec: Some(spec), ..Machine::default() }
    }
}

/// Returns the platform that the `kind` of `spec` names, of those that have failure domains.
pub fn platform_of_kind(spec: &ProviderSpecValue) -> Option<Platform> {
    match spec.kind()? {
        "AWSMachineProviderConfig" => Some(Platform::Aws),
        "AzureMachineProviderSpec" => Some(Platform::Azure),
        "GCPMachineProviderSpec" => Some(Platform::Gcp),
        "NutanixMachineProviderConfig" => Some(Platform::Nutanix),
        "OpenstackProviderSpec" => Some(Platform::OpenStack),
        "VSphereMachineProviderSpec" => Some(Platform::VSphere),
        _ => None,
    }
}
