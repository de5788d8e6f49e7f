//! Writes a failure domain into a provider spec, as upstream's operator does for each machine.

use std::collections::HashMap;

use machine_api_support::text::{non_empty, quote};
use serde_json::{Value, json};

use super::failure_domains::{
    AwsFailureDomain, AwsReferenceType, AwsSubnet, AzureFailureDomain, FailureDomains,
    GcpFailureDomain, NutanixFailureDomainReference, OpenStackFailureDomain,
    VSphereFailureDomainReference,
};
use super::from_infrastructure::{
    inject_nutanix, inject_vsphere, keeps_devices, remove_static_addresses,
};
use super::spec_json::{Fields, SpecField, get, set};
use crate::Platform;
use crate::config::v1::nutanix::NutanixFailureDomain;
use crate::config::v1::vsphere::VSphereFailureDomain;
use crate::config::v1::{Infrastructure, PlatformType};
use crate::machine::v1beta1::ProviderSpecValue;
use crate::wire::fields_of;

const AWS_ZONE: SpecField = &["placement", "availabilityZone"];
const SUBNET: SpecField = &["subnet"];
const ZONE: SpecField = &["zone"];
const SERVER_ZONE: SpecField = &["availabilityZone"];
const VOLUME_ZONE: SpecField = &["rootVolume", "availabilityZone"];
const VOLUME_TYPE: SpecField = &["rootVolume", "volumeType"];

/// A ControlPlaneMachineSet does not say what its Machines are.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FailureDomainError {
    /// The set has no template, or its template has no provider spec.
    #[error("the set's template has no providerSpec.value; describe the machine for its platform")]
    NoProviderSpec,
    /// `failureDomains.platform` is unset or has no failure domains, or its list is missing.
    #[error("failureDomains has no list for its platform; set both, or remove failureDomains")]
    NoList,
    /// The failure domains are on vSphere or Nutanix, and no Infrastructure was given.
    #[error("the set only names its failure domains; pass the cluster's Infrastructure")]
    NeedsInfrastructure,
    /// The Infrastructure has no failure domain of this name.
    #[error("the Infrastructure has no failure domain {}; add it there", quote(name))]
    #[non_exhaustive]
    NotInInfrastructure {
        /// The name that the set gives.
        name: String,
    },
}

/// One item of a set's list of failure domains.
#[derive(Clone, Copy)]
pub enum FailureDomain<'a> {
    /// An item of `aws`.
    Aws(&'a AwsFailureDomain),
    /// An item of `azure`.
    Azure(&'a AzureFailureDomain),
    /// An item of `gcp`.
    Gcp(&'a GcpFailureDomain),
    /// An item of `nutanix`.
    Nutanix(&'a NutanixFailureDomainReference),
    /// An item of `openstack`.
    OpenStack(&'a OpenStackFailureDomain),
    /// An item of `vsphere`.
    VSphere(&'a VSphereFailureDomainReference),
}

/// Returns the list that `domains.platform` picks, or `None` if upstream would find none.
///
/// An empty list counts as none on the platforms where Go cannot tell the two apart.
pub fn listed_domains(domains: &FailureDomains) -> Option<Vec<FailureDomain<'_>>> {
    let list: Vec<_> = match domains.platform.as_ref()? {
        PlatformType::Unset => return Some(Vec::new()),
        PlatformType::Aws => domains.aws.as_ref()?.iter().map(FailureDomain::Aws).collect(),
        PlatformType::Azure => domains.azure.as_ref()?.iter().map(FailureDomain::Azure).collect(),
        PlatformType::Gcp => domains.gcp.as_ref()?.iter().map(FailureDomain::Gcp).collect(),
        PlatformType::Nutanix => {
            domains.nutanix.as_ref()?.iter().map(FailureDomain::Nutanix).collect()
        }
        PlatformType::OpenStack => {
            domains.openstack.as_ref()?.iter().map(FailureDomain::OpenStack).collect()
        }
        PlatformType::VSphere => {
            domains.vsphere.as_ref()?.iter().map(FailureDomain::VSphere).collect()
        }
        _ => return None,
    };
    let may_be_empty = matches!(
        domains.platform,
        Some(PlatformType::Aws | PlatformType::Azure | PlatformType::Gcp)
    );
    if list.is_empty() && !may_be_empty { None } else { Some(list) }
}

/// Returns the fields of `spec` that a failure domain on `platform` may replace.
pub fn replaceable_fields(platform: Platform, spec: &Fields) -> &'static [SpecField] {
    match platform {
        Platform::Aws => &[AWS_ZONE, SUBNET],
        Platform::Azure => &[ZONE, SUBNET],
        Platform::Gcp => &[ZONE],
        Platform::Nutanix => &[&["failureDomain"], &["cluster"], &["subnets"]],
        Platform::OpenStack => &[SERVER_ZONE, VOLUME_ZONE, VOLUME_TYPE],
        Platform::VSphere if keeps_devices(spec) => &[&["workspace"], &["template"]],
        Platform::VSphere => &[&["workspace"], &["template"], &["network"]],
        _ => &[],
    }
}

/// Returns a template's provider spec as the operator reads it on `platform`, before it adds a
/// failure domain.
pub fn template_fields(spec: &ProviderSpecValue, platform: Option<Platform>) -> Fields {
    let mut fields = fields_of(spec);
    if platform == Some(Platform::VSphere) {
        remove_static_addresses(&mut fields);
    }
    fields
}

/// Writes failure domains into provider specs, and looks up those that a set only names.
#[derive(Default)]
pub struct Injector<'a> {
    has_infrastructure: bool,
    cluster_id: &'a str,
    nutanix: HashMap<&'a str, &'a NutanixFailureDomain>,
    vsphere: HashMap<&'a str, &'a VSphereFailureDomain>,
}

impl<'a> Injector<'a> {
    /// Makes an injector for the cluster that has this Infrastructure, if that is known.
    pub fn new(infrastructure: Option<&'a Infrastructure>) -> Self {
        let Some(infrastructure) = infrastructure else { return Self::default() };
        let mut injector = Self { has_infrastructure: true, ..Self::default() };
        if let Some(status) = &infrastructure.status {
            injector.cluster_id = status.infrastructure_name.as_deref().unwrap_or_default();
        }
        let spec = infrastructure.spec.as_ref();
        let Some(platform) = spec.and_then(|spec| spec.platform_spec.as_ref()) else {
            return injector;
        };
        if let Some(nutanix) = &platform.nutanix {
            for domain in nutanix.failure_domains.iter().flatten() {
                let name = domain.name.as_deref().unwrap_or_default();
                injector.nutanix.entry(name).or_insert(domain);
            }
        }
        if let Some(vsphere) = &platform.vsphere {
            for domain in vsphere.failure_domains.iter().flatten() {
                let name = domain.name.as_deref().unwrap_or_default();
                injector.vsphere.entry(name).or_insert(domain);
            }
        }
        injector
    }

    /// Returns whether the Infrastructure defines any failure domain on vSphere.
    pub fn has_vsphere_domains(&self) -> bool {
        !self.vsphere.is_empty()
    }

    /// Writes `domain` into `spec`, and returns the fields that it replaced.
    ///
    /// On AWS, Azure, GCP and OpenStack each of those has the same path in the domain.
    ///
    /// # Errors
    ///
    /// Fails when the domain is only a name, and cannot be looked up. `spec` is then unchanged.
    pub fn inject(
        &self,
        domain: FailureDomain<'_>,
        spec: &mut Fields,
    ) -> Result<Vec<SpecField>, FailureDomainError> {
        let mut edit = Edit { spec, replaced: Vec::new() };
        match domain {
            FailureDomain::Aws(domain) => {
                if let Some(placement) = &domain.placement {
                    edit.replace_unless_empty(AWS_ZONE, &placement.availability_zone);
                }
                if let Some(subnet) = &domain.subnet {
                    edit.replace(SUBNET, aws_reference(subnet));
                }
            }
            FailureDomain::Azure(domain) => {
                edit.replace_unless_empty(ZONE, &domain.zone);
                edit.replace_unless_empty(SUBNET, &domain.subnet);
            }
            FailureDomain::Gcp(domain) => edit.replace_unless_empty(ZONE, &domain.zone),
            FailureDomain::OpenStack(domain) => {
                edit.replace_unless_empty(SERVER_ZONE, &domain.availability_zone);
                if let Some(volume) = &domain.root_volume
                    && get(edit.spec, &["rootVolume"]).is_some()
                {
                    edit.replace_unless_empty(VOLUME_ZONE, &volume.availability_zone);
                    edit.replace_unless_empty(VOLUME_TYPE, &volume.volume_type);
                }
            }
            FailureDomain::Nutanix(reference) => {
                let domain = self.look_up(&self.nutanix, &reference.name)?;
                return Ok(inject_nutanix(domain, edit.spec));
            }
            FailureDomain::VSphere(reference) => {
                let domain = self.look_up(&self.vsphere, &reference.name)?;
                return Ok(inject_vsphere(domain, self.cluster_id, edit.spec));
            }
        }
        Ok(edit.replaced)
    }

    fn look_up<T>(
        &self,
        domains: &HashMap<&str, &'a T>,
        name: &Option<String>,
    ) -> Result<&'a T, FailureDomainError> {
        if !self.has_infrastructure {
            return Err(FailureDomainError::NeedsInfrastructure);
        }
        let name = name.as_deref().unwrap_or_default();
        let domain = domains.get(name).copied();
        domain.ok_or_else(|| FailureDomainError::NotInInfrastructure { name: name.to_owned() })
    }
}

/// Edits a provider spec, and notes which of its fields were replaced.
struct Edit<'a> {
    spec: &'a mut Fields,
    replaced: Vec<SpecField>,
}

impl Edit<'_> {
    fn replace(&mut self, field: SpecField, value: Value) {
        set(self.spec, field, value);
        self.replaced.push(field);
    }

    fn replace_unless_empty(&mut self, field: SpecField, text: &Option<String>) {
        if let Some(text) = non_empty(text) {
            self.replace(field, text.into());
        }
    }
}

/// Returns a subnet as a provider spec writes it, which is without a `type`.
fn aws_reference(subnet: &AwsSubnet) -> Value {
    match subnet.type_ {
        Some(AwsReferenceType::Id) => json!({"id": subnet.id}),
        Some(AwsReferenceType::Arn) => json!({"arn": subnet.arn}),
        Some(AwsReferenceType::Filters) => {
            let mut filters = Vec::new();
            for filter in subnet.filters.iter().flatten() {
                let mut fields = fields_of(filter);
                // An API server prunes any other key of a set, and would keep it in a Machine.
                fields.retain(|key, _| key == "name" || key == "values");
                filters.push(fields);
            }
            json!({"filters": filters})
        }
        _ => json!({}),
    }
}
