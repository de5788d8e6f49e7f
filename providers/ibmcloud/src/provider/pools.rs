//! Adds a control-plane Machine to the pools of the API load balancers, and removes it again.
//!
//! A load balancer takes one change at a time, so each call makes at most one change to each.

use machine_api_provider::Error;

use super::progress::{Readiness, failed_state_error};
use super::scope::MachineScope;
use crate::call::Call;
use crate::client::failure::{Failure, ignore_not_found};
use crate::cluster::kind::Kind;
use crate::cluster::load_balancers::port_of_pool;
use crate::machine::add_pool_member;
use crate::operations as op;
use crate::resource::{Instance, LoadBalancer, Member, Phase, Resource};

/// Holds an existing pool of an API load balancer.
struct Pool {
    id: String,
    port: u16,
    members: Vec<Resource<Member>>,
}

impl Pool {
    fn contains(&self, address: &str) -> bool {
        self.members.iter().any(|member| member.details.target.address == address)
    }
}

/// Holds a member of a pool, with the pool and the load balancer that it is in.
pub(super) struct PoolMember {
    pub(super) balancer: Resource<LoadBalancer>,
    pool_id: String,
    member: Resource<Member>,
}

impl PoolMember {
    /// Returns the member's address. It is empty for a member that names an instance instead,
    /// which is none of our making.
    pub(super) fn address(&self) -> &str {
        &self.member.details.target.address
    }
}

impl MachineScope<'_> {
    /// Takes one step towards the instance being in every pool. It is pending until it is.
    pub(super) async fn join_pools(
        &self,
        instance: &Resource<Instance>,
    ) -> Result<Readiness<()>, Error> {
        let mut readiness = Readiness::Ready(());
        let Some(address) = instance.address() else { return Ok(readiness) };
        for balancer in self.api_load_balancers().await? {
            let pools = self.pools(&balancer).await?;
            if let Some(pool) = pools.iter().find(|pool| !pool.contains(address)) {
                self.join_pool(&balancer, pool, address).await?;
                readiness = Readiness::Pending(format!("{address} is joining {}", balancer.name));
            }
        }
        Ok(readiness)
    }

    async fn join_pool(
        &self,
        balancer: &Resource<LoadBalancer>,
        pool: &Pool,
        address: &str,
    ) -> Result<(), Error> {
        if balancer.phase() == Phase::Failed {
            let subject = Kind::LoadBalancer.describe(&balancer.name);
            let advice = "delete it, and have the cluster make it again";
            return Err(failed_state_error(balancer, &subject, advice));
        }
        let call = add_pool_member(&balancer.id, &pool.id, address, pool.port);
        let Err(failure) = self.send_unless_busy(balancer, &call).await else { return Ok(()) };
        if failure.may_be_duplicate() {
            // Another caller may have added the address first.
            let pools = self.pools(balancer).await?;
            if pools.iter().any(|current| current.id == pool.id && current.contains(address)) {
                return Ok(());
            }
        }
        Err(failure.into_error())
    }

    /// Takes one step towards the Machine being in no pool. It is pending until it is in none.
    pub(super) async fn leave_pools(
        &self,
        instance: Option<&Resource<Instance>>,
    ) -> Result<Readiness<()>, Error> {
        let mut members = self.own_pool_members(instance).await?;
        members.dedup_by_key(|member| member.balancer.id.clone());

        let mut readiness = Readiness::Ready(());
        for pool_member in &members {
            let PoolMember { balancer, pool_id, member } = pool_member;
            if member.phase() != Phase::Deleting {
                let call = op::DELETE_MEMBER
                    .with("load_balancer_id", balancer.id.as_str())
                    .with("pool_id", pool_id.as_str())
                    .with("id", member.id.as_str());
                self.send_unless_busy(balancer, &call).await.map_err(Failure::into_error)?;
            }
            let reason = format!("{} is leaving {}", pool_member.address(), balancer.name);
            readiness = Readiness::Pending(reason);
        }
        Ok(readiness)
    }

    /// Returns the pool members that belong to the Machine. Its instance may be gone already.
    pub(super) async fn own_pool_members(
        &self,
        instance: Option<&Resource<Instance>>,
    ) -> Result<Vec<PoolMember>, Error> {
        let address = match instance {
            Some(instance) => instance.address(),
            None => self.recorded_internal_ip(),
        };
        // Only its address shows that a member is this Machine's.
        let Some(address) = address else { return Ok(Vec::new()) };
        let mut members = self.all_pool_members().await?;
        members.retain(|member| !member.address().is_empty() && member.address() == address);

        // If the instance is gone, another may have been given its address since.
        if instance.is_none() && !members.is_empty() && self.is_address_in_use(address).await? {
            return Ok(Vec::new());
        }
        Ok(members)
    }

    /// Returns whether any instance in the Machine's VPC has this address.
    ///
    /// If the spec has lost its `vpc`, any instance in the region counts.
    async fn is_address_in_use(&self, address: &str) -> Result<bool, Error> {
        let call = match self.config.vpc() {
            "" => op::LIST_INSTANCES.call(),
            vpc => op::LIST_INSTANCES.with("vpc.name", vpc),
        };
        let instances = self.session.list::<Instance>(call).await?;
        Ok(instances.iter().any(|instance| instance.address() == Some(address)))
    }

    async fn all_pool_members(&self) -> Result<Vec<PoolMember>, Error> {
        let mut members = Vec::new();
        for balancer in self.api_load_balancers().await? {
            // A broken load balancer must not keep a Machine from being deleted.
            if balancer.phase() == Phase::Failed {
                continue;
            }
            for pool in self.pools(&balancer).await? {
                for member in pool.members {
                    let pool_id = pool.id.clone();
                    members.push(PoolMember { balancer: balancer.clone(), pool_id, member });
                }
            }
        }
        Ok(members)
    }

    /// Returns the load balancers that the Machine belongs behind. A worker has none.
    async fn api_load_balancers(&self) -> Result<Vec<Resource<LoadBalancer>>, Error> {
        if !self.config.is_master {
            return Ok(Vec::new());
        }
        let mut balancers = self.session.list(op::LIST_LOAD_BALANCERS.call()).await?;
        balancers.retain(|balancer| {
            self.config.names.is_api_load_balancer(&balancer.name)
                && balancer.phase() != Phase::Deleting
        });
        Ok(balancers)
    }

    /// Returns a load balancer's pools for the API and for machine configs, with their members.
    async fn pools(&self, balancer: &Resource<LoadBalancer>) -> Result<Vec<Pool>, Error> {
        let mut pools = Vec::new();
        for pool in &balancer.details.pools {
            let Some(port) = port_of_pool(&pool.name) else { continue };
            let call = op::LIST_MEMBERS
                .with("load_balancer_id", balancer.id.as_str())
                .with("pool_id", pool.id.as_str());
            let members = self.session.list(call).await?;
            pools.push(Pool { id: pool.id.clone(), port, members });
        }
        Ok(pools)
    }

    /// Sends a change to a load balancer, unless it is busy with another. The caller tries again.
    async fn send_unless_busy(
        &self,
        balancer: &Resource<LoadBalancer>,
        call: &Call,
    ) -> Result<(), Failure> {
        if balancer.phase() != Phase::Usable {
            return Ok(());
        }
        match ignore_not_found(self.session.send(call).await) {
            Ok(_) => Ok(()),
            // Another Machine's change has arrived first.
            Err(failure) if failure.is_conflict() => Ok(()),
            Err(failure) => Err(failure),
        }
    }
}
