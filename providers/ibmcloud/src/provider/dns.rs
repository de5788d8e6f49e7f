//! Finds the DNS zones of a cluster's base domain, and what is in them.

use machine_api_provider::Error;

use crate::client::Session;
use crate::cluster::Cluster;
use crate::cluster::dns::{self, DnsZone};
use crate::operations as op;
use crate::resource::{Permission, Record, Resource, ServiceInstance};

/// A zone of the base domain, with all that is in it, whoever's it is.
pub(super) struct Dns {
    pub(super) zone: DnsZone,
    pub(super) state: String,
    pub(super) records: Vec<Resource<Record>>,
    pub(super) permissions: Vec<Resource<Permission>>,
}

impl Dns {
    /// Returns the zone for the cluster's records: the first that can serve them, if any can.
    pub(super) async fn find(
        session: &Session<'_>,
        cluster: Cluster<'_>,
    ) -> Result<Option<Self>, Error> {
        let all = Self::all(session, cluster, cluster.is_public()).await?;
        Ok(all.into_iter().min_by_key(|dns| !dns.can_serve()))
    }

    /// Returns the zones that may hold the cluster's records. In Internet Services that is each of
    /// the name, since another may have been active before. In DNS Services it is the first.
    pub(super) async fn all(
        session: &Session<'_>,
        cluster: Cluster<'_>,
        is_public: bool,
    ) -> Result<Vec<Self>, Error> {
        let mut all = Vec::new();
        for service in session.list::<ServiceInstance>(dns::list_instances(is_public)).await? {
            let instance = if is_public { service.crn } else { service.details.guid };
            match Self::in_instance(session, cluster, is_public, instance).await {
                Ok(found) => all.extend(found),
                // The key need not have access to instances beyond the one that it uses.
                Err(error) if !error.is_retryable() && !all.is_empty() => {}
                Err(error) => return Err(error),
            }
            if !is_public && !all.is_empty() {
                break;
            }
        }
        Ok(all)
    }

    async fn in_instance(
        session: &Session<'_>,
        cluster: Cluster<'_>,
        is_public: bool,
        instance: String,
    ) -> Result<Option<Self>, Error> {
        let zones: Vec<Resource> = session.list(dns::list_zones(is_public, &instance)).await?;
        let is_wanted =
            |zone: &Resource| zone.name == cluster.base_domain() && zone.state() != "deleted";
        let Some(found) = zones.into_iter().find(is_wanted) else { return Ok(None) };
        let state = found.state().to_owned();
        let zone = DnsZone { is_public, instance, id: found.id };
        let records = session.list(zone.list_records()).await?;
        let permissions = if is_public {
            Vec::new()
        } else {
            session.list(zone.call(op::LIST_PERMISSIONS)).await?
        };
        Ok(Some(Self { zone, state, records, permissions }))
    }

    /// A private zone is pending until it permits a network, which we may be about to add.
    pub(super) fn can_serve(&self) -> bool {
        !self.zone.is_public || self.state == "active"
    }

    pub(super) fn permission_of(&self, vpc: &Resource) -> Option<&Resource<Permission>> {
        self.permissions
            .iter()
            .find(|permission| permission.details.permitted_network.vpc_crn == vpc.crn)
    }
}
