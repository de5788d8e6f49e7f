//! Looks up everything that a spec refers to, before anything is created.

use aws_sdk_ec2::types::SecurityGroup;
use machine_api_provider::Error;
use machine_api_support::text::quote;
use machine_api_types::{FieldPath, PathStep};

use super::efa;
use super::errors::{CallResult, SdkResult, incomplete_reply};
use super::limits::all_pages;
use super::scope::MachineScope;
use super::to_sdk::list;
use crate::plan::lookups::{self, GroupSource, Resolved};
use crate::requests::{DescribeSubnets, Filter};
use crate::spec::{misconfigured, spec_field};

/// Holds the subnet that the instance goes into.
pub(super) struct Subnet {
    id: String,
    pub(super) zone: String,
}

/// Holds what the spec's `securityGroups` resolve to.
#[derive(Default)]
struct SecurityGroups {
    /// The ID of each group, once, in the order of the spec.
    ids: Vec<String>,
    /// The groups that were looked up. With EFA, that is all of them.
    described: Vec<SecurityGroup>,
}

impl SecurityGroups {
    fn add_id(&mut self, id: &str) {
        if !self.ids.iter().any(|known| known == id) {
            self.ids.push(id.to_owned());
        }
    }

    fn add_described(&mut self, groups: Vec<SecurityGroup>) {
        let mut ids: Vec<&str> = groups.iter().filter_map(SecurityGroup::group_id).collect();
        // A repeated launch must be the same request, in whatever order EC2 lists the groups.
        ids.sort();
        for id in ids {
            self.add_id(id);
        }
        self.described.extend(groups);
    }
}

impl MachineScope<'_> {
    /// Resolves and checks the spec's references, and adds any doubts about them to `warnings`.
    pub(super) async fn resolve(&self, warnings: &mut Vec<String>) -> Result<Resolved, Error> {
        let mut type_problem = None;
        if self.config.uses_efa() {
            let instance_type = lookups::instance_type(&self.config);
            type_problem = efa::instance_type_problem(&self.clients, instance_type).await?;
        }
        let subnet = self.find_subnet(warnings).await?;
        let groups = self.find_security_groups(warnings).await?;
        if self.config.uses_efa() {
            efa::fail_on_problems(type_problem, efa::security_group_problem(&groups.described))?;
        }
        let mut resolved = Resolved {
            subnet_id: subnet.id,
            in_wavelength: lookups::is_wavelength_zone(&subnet.zone),
            zone: subnet.zone,
            group_ids: groups.ids,
            ..Resolved::default()
        };
        if lookups::needs_root_device(&self.config) {
            resolved.root_device = self.find_root_device().await?;
        }
        self.check_load_balancers().await?;
        Ok(resolved)
    }

    /// Finds the spec's subnet. Of several that match, it takes the one with the lowest ID.
    pub(super) async fn find_subnet(&self, warnings: &mut Vec<String>) -> Result<Subnet, Error> {
        const ACTION: &str = "ec2:DescribeSubnets";
        let DescribeSubnets { subnet_ids, filters } = lookups::subnet(&self.config);
        let search = describe_search(&subnet_ids, &filters);
        let request = self.clients.ec2.describe_subnets().set_subnet_ids(list(subnet_ids));
        let request = request.set_filters(list(filters));
        let subnets = all_pages!(ACTION, request, subnets).blame_field(spec_field(&["subnet"]))?;

        // A client token holds within one zone, so a repeated launch must pick the same subnet.
        let Some(subnet) = subnets.iter().min_by_key(|subnet| subnet.subnet_id()) else {
            let region = &self.clients.region;
            let message = format!("no subnet in {region} matches {search}; check it, and the zone");
            return Err(misconfigured(&["subnet"], message));
        };
        let id = subnet.subnet_id().ok_or_else(|| incomplete_reply(ACTION, "subnet ID"))?;
        let zone = subnet.availability_zone().ok_or_else(|| incomplete_reply(ACTION, "zone"))?;

        if let Some(spec_zone) = lookups::zone(&self.config)
            && spec_zone != zone
        {
            if lookups::requested_zone(&self.config).is_some() {
                let message =
                    format!("is {spec_zone}, but {id} is in {zone}; change the zone or the subnet");
                return Err(misconfigured(&["placement", "availabilityZone"], message));
            }
            warnings.push(format!(
                "placement.availabilityZone is {}, but {id} is in {zone}, which was used",
                quote(spec_zone)
            ));
        }
        if subnets.len() > 1 {
            let count = subnets.len();
            warnings.push(format!(
                "{count} subnets match {search}, and the first by ID, {id}, was used"
            ));
        }
        Ok(Subnet { id: id.to_owned(), zone: zone.to_owned() })
    }

    /// Finds the groups that the entries of `securityGroups` match.
    ///
    /// An entry that matches nothing is only a warning if another entry gives a group, because
    /// MachineSets list the group names of several OpenShift versions at once.
    async fn find_security_groups(
        &self,
        warnings: &mut Vec<String>,
    ) -> Result<SecurityGroups, Error> {
        let mut groups = SecurityGroups::default();
        let mut unmatched = Vec::new();
        for (index, entry) in self.config.security_groups.iter().flatten().enumerate() {
            match lookups::security_group(&self.config, entry) {
                None => {}
                Some(GroupSource::Known(id)) => groups.add_id(id),
                Some(GroupSource::Lookup(request)) => {
                    let search = describe_search(&request.group_ids, &request.filters);
                    let reply = self.clients.describe_security_groups(request).await;
                    let matches = reply.blame_field(security_group_field(index))?;
                    if matches.is_empty() {
                        let region = &self.clients.region;
                        let message = format!(
                            "no security group in {region} matches {search}; correct or remove it"
                        );
                        unmatched.push(Error::misconfigured(security_group_field(index), message));
                    }
                    groups.add_described(matches);
                }
            }
        }
        if groups.ids.is_empty()
            && let Some(error) = unmatched.first()
        {
            return Err(error.clone());
        }
        warnings.extend(unmatched.iter().map(Error::to_string));
        Ok(groups)
    }

    /// Returns the name of the image's root device, such as `/dev/xvda`.
    async fn find_root_device(&self) -> Result<String, Error> {
        let image_id = lookups::image_id(&self.config);
        let request = self.clients.ec2.describe_images().image_ids(image_id);
        let reply = request.send().await.for_action("ec2:DescribeImages");
        let reply = reply.blame_field(spec_field(&["ami", "id"]))?;
        if let Some(name) = reply.images().iter().find_map(|image| image.root_device_name()) {
            return Ok(name.to_owned());
        }
        let region = &self.clients.region;
        let message = format!("{image_id} is not in {region}; use that region's image");
        Err(misconfigured(&["ami", "id"], message))
    }
}

/// Returns the path of `securityGroups[index]`.
fn security_group_field(index: usize) -> FieldPath {
    let mut steps = spec_field(&["securityGroups"]).steps().to_vec();
    steps.push(PathStep::Index(index));
    steps.into_iter().collect()
}

/// Describes a search for a message, such as `availability-zone=us-east-2a and tag:Name=private`.
fn describe_search(ids: &[String], filters: &[Filter]) -> String {
    let mut parts = ids.to_vec();
    for filter in filters {
        parts.push(format!("{}={}", filter.name, filter.values.join(",")));
    }
    if parts.is_empty() { "the empty filter".to_owned() } else { parts.join(" and ") }
}
