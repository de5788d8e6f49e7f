//! Finds the DNS zones of a cluster's base domain, and lists what is in them.

use machine_api_provider::Error;

use crate::client::Session;
use crate::cluster::config::Cluster;
use crate::cluster::dns::{self, DnsZone};
use crate::names::Visibility;
use crate::operations as op;
use crate::resource::{DnsRecord, PermittedNetwork, Resource, ServiceInstance};

/// Holds a zone of the base domain and all that is in it, whether the cluster owns it or not.
pub(super) struct ZoneContents {
    pub(super) zone: DnsZone,
    pub(super) state: String,
    pub(super) records: Vec<Resource<DnsRecord>>,
    permitted_networks: Vec<Resource<PermittedNetwork>>,
}

impl ZoneContents {
    /// Returns whether records in this zone will resolve.
    pub(super) fn is_usable(&self) -> bool {
        match self.zone.visibility {
            Visibility::Public => self.state == "active",
            // A private zone is pending until it permits a network, which we may be about to add.
            Visibility::Private => true,
        }
    }

    /// Returns the entry that lets `vpc` resolve this zone, if there is one.
    pub(super) fn permitted_network(&self, vpc: &Resource) -> Option<&Resource<PermittedNetwork>> {
        let mut entries = self.permitted_networks.iter();
        entries.find(|entry| entry.details.permitted_network.vpc_crn == vpc.crn)
    }
}

/// Returns the zone for the cluster's records: the first that is usable, or else the first.
pub(super) async fn find_zone(
    session: &Session<'_>,
    cluster: Cluster<'_>,
) -> Result<Option<ZoneContents>, Error> {
    let zones = list_zones(session, cluster, cluster.visibility()).await?;
    let index = zones.iter().position(ZoneContents::is_usable).unwrap_or(0);
    Ok(zones.into_iter().nth(index))
}

/// Returns the zones that may hold the cluster's records.
///
/// Every public zone with the base domain's name counts, since another may have been the active one
/// before. Of the private zones, only the first counts.
pub(super) async fn list_zones(
    session: &Session<'_>,
    cluster: Cluster<'_>,
    visibility: Visibility,
) -> Result<Vec<ZoneContents>, Error> {
    let mut zones = Vec::new();
    for service in session.list::<ServiceInstance>(dns::list_instances(visibility)).await? {
        let instance = match visibility {
            Visibility::Public => service.crn,
            Visibility::Private => service.details.guid,
        };
        match zone_in_instance(session, cluster, visibility, instance).await {
            Ok(Some(zone)) => zones.push(zone),
            Ok(None) => {}
            // The key need not have access to instances beyond the one that it uses.
            Err(error) if !error.is_retryable() && !zones.is_empty() => {}
            Err(error) => return Err(error),
        }
        if visibility == Visibility::Private && !zones.is_empty() {
            break;
        }
    }
    Ok(zones)
}

/// Returns the zone of the base domain in one instance of a DNS service, if it has one.
async fn zone_in_instance(
    session: &Session<'_>,
    cluster: Cluster<'_>,
    visibility: Visibility,
    instance: String,
) -> Result<Option<ZoneContents>, Error> {
    let zones: Vec<Resource> = session.list(dns::list_zones(visibility, &instance)).await?;
    let domain = cluster.base_domain();
    let found = zones.into_iter().find(|zone| zone.name == domain && zone.state() != "deleted");
    let Some(found) = found else { return Ok(None) };

    let state = found.state().to_owned();
    let zone = DnsZone { visibility, instance, id: found.id };
    let records = session.list(zone.list_records()).await?;
    let permitted_networks = match visibility {
        Visibility::Public => Vec::new(),
        Visibility::Private => session.list(zone.call(op::LIST_PERMITTED_NETWORKS)).await?,
    };
    Ok(Some(ZoneContents { zone, state, records, permitted_networks }))
}
