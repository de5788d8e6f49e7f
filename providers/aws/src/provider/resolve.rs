//! Looks up everything that a spec names, before anything is created.

use aws_sdk_ec2::types::SecurityGroup;
use machine_api_provider::Error;
use machine_api_support::text::quote;
use machine_api_types::{FieldPath, PathStep};

use super::failure::{CallResult, SdkResult, incomplete};
use super::limits::all_pages;
use super::to_sdk::list;
use super::{Scope, efa};
use crate::plan::lookups::{self, Found, Groups};
use crate::plan::requests::{DescribeSecurityGroups, DescribeSubnets, Filter};
use crate::{misconfigured, spec_field};

impl Scope<'_> {
    /// What was found, and any warnings about it.
    pub(super) async fn resolve(&self) -> Result<(Found, Vec<String>), Error> {
        let lacks_efa = match self.config.uses_efa() {
            true => {
                efa::check_instance_type(&self.clients, lookups::instance_type(&self.config))
                    .await?
            }
            false => None,
        };
        let (mut found, mut warnings) = (Found::default(), Vec::new());
        self.find_subnet(&mut found, &mut warnings).await?;
        let groups = self.find_security_groups(&mut found, &mut warnings).await?;
        if self.config.uses_efa() {
            efa::refuse_if_missing(lacks_efa, efa::check_groups(&groups))?;
        }
        if lookups::needs_root_device(&self.config) {
            found.root_device = self.find_root_device().await?;
        }
        self.check_load_balancers().await?;
        Ok((found, warnings))
    }

    pub(super) async fn find_subnet(
        &self,
        found: &mut Found,
        warnings: &mut Vec<String>,
    ) -> Result<(), Error> {
        const OPERATION: &str = "ec2:DescribeSubnets";
        let DescribeSubnets { subnet_ids, filters } = lookups::subnet(&self.config);
        let wanted = describe_search(&subnet_ids, &filters);
        let request = self.clients.ec2.describe_subnets().set_subnet_ids(list(subnet_ids));
        let request = request.set_filters(list(filters));
        let subnets = all_pages!(OPERATION, request, subnets).blame(spec_field(&["subnet"]))?;

        // A client token holds within one zone, so a repeated launch must pick the same subnet.
        let Some(subnet) = subnets.iter().min_by_key(|subnet| subnet.subnet_id()) else {
            let region = &self.clients.region;
            let message = format!("no subnet in {region} matches {wanted}; check it, and the zone");
            return Err(misconfigured(&["subnet"], message));
        };
        let id = subnet.subnet_id().ok_or_else(|| incomplete(OPERATION, "subnet ID"))?;
        let zone = subnet.availability_zone().ok_or_else(|| incomplete(OPERATION, "zone"))?;
        if let Some(wanted) = lookups::zone(&self.config).filter(|wanted| *wanted != zone) {
            if lookups::requested_zone(&self.config).is_some() {
                let message =
                    format!("is {wanted}, but {id} is in {zone}; change the zone or the subnet");
                return Err(misconfigured(&["placement", "availabilityZone"], message));
            }
            warnings.push(format!(
                "placement.availabilityZone is {}, but {id} is in {zone}, which was used",
                quote(wanted)
            ));
        }
        if subnets.len() > 1 {
            let count = subnets.len();
            warnings.push(format!(
                "{count} subnets match {wanted}, and the first by ID, {id}, was used"
            ));
        }
        (found.subnet_id, found.zone) = (id.to_owned(), zone.to_owned());
        found.in_wavelength = lookups::is_wavelength_zone(zone);
        Ok(())
    }

    /// Returns those of the groups that were looked up. An entry may match nothing if another gives
    /// a group: MachineSets list the group names of several OpenShift versions at once.
    async fn find_security_groups(
        &self,
        found: &mut Found,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<SecurityGroup>, Error> {
        let mut described = Vec::new();
        let mut unmatched = Vec::new();
        for (index, groups) in lookups::security_groups(&self.config) {
            let ids = match groups {
                Groups::Known(id) => vec![id.to_owned()],
                Groups::Lookup(request) => {
                    let list = spec_field(&["securityGroups"]);
                    let field: FieldPath =
                        list.steps().iter().cloned().chain([PathStep::Index(index)]).collect();
                    let wanted = describe_search(&request.group_ids, &request.filters);
                    let groups =
                        self.clients.security_groups(request).await.blame(field.clone())?;
                    if groups.is_empty() {
                        let region = &self.clients.region;
                        let message = format!(
                            "no security group in {region} matches {wanted}; correct or remove it"
                        );
                        unmatched.push(Error::misconfigured(field, message));
                    }
                    let mut ids: Vec<_> =
                        groups.iter().filter_map(|g| g.group_id.clone()).collect();
                    // A repeated launch must be the same request, in whatever order EC2 lists them.
                    ids.sort();
                    described.extend(groups);
                    ids
                }
            };
            for id in ids {
                if !found.group_ids.contains(&id) {
                    found.group_ids.push(id);
                }
            }
        }
        if found.group_ids.is_empty() && !unmatched.is_empty() {
            return Err(unmatched.swap_remove(0));
        }
        warnings.extend(unmatched.iter().map(Error::to_string));
        Ok(described)
    }

    async fn find_root_device(&self) -> Result<String, Error> {
        let image_id = lookups::image_id(&self.config);
        let reply = self.clients.ec2.describe_images().image_ids(image_id).send().await;
        let images = reply.during("ec2:DescribeImages").blame(spec_field(&["ami", "id"]))?.images;
        images.into_iter().flatten().find_map(|image| image.root_device_name).ok_or_else(|| {
            let region = &self.clients.region;
            misconfigured(
                &["ami", "id"],
                format!("{image_id} is not in {region}; use that region's image"),
            )
        })
    }
}

impl super::Clients {
    pub(super) async fn security_groups(
        &self,
        DescribeSecurityGroups { group_ids, filters }: DescribeSecurityGroups,
    ) -> Result<Vec<SecurityGroup>, Error> {
        let request = self.ec2.describe_security_groups().set_group_ids(list(group_ids));
        let request = request.set_filters(list(filters));
        all_pages!("ec2:DescribeSecurityGroups", request, security_groups)
    }
}

fn describe_search(ids: &[String], filters: &[Filter]) -> String {
    let filters =
        filters.iter().map(|filter| format!("{}={}", filter.name, filter.values.join(",")));
    let parts: Vec<_> = ids.iter().cloned().chain(filters).collect();
    if parts.is_empty() { "the empty filter".to_owned() } else { parts.join(" and ") }
}
