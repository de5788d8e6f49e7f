//! A control-plane machine's place behind the cluster's API load balancers.

use machine_api_provider::Error;
use machine_api_support::text::quote;
use machine_api_types::core::v1::NodeAddressType;

use super::machines::Scope;
use super::status::failure_of;
use crate::call::Call;
use crate::client::failure::{Failure, unless_missing};
use crate::cluster::layout::POOLS;
use crate::machine::join_pool;
use crate::operations::{self as op, Operation};
use crate::resource::{Balancer, Instance, Member, Phase, Resource};

struct Pool {
    id: String,
    port: u16,
    members: Vec<Resource<Member>>,
}

impl Pool {
    fn has(&self, address: &str) -> bool {
        self.members.iter().any(|member| member.details.target.address == address)
    }
}

/// An address in a pool of an API load balancer.
pub(super) struct PoolEntry {
    pub(super) balancer: Resource<Balancer>,
    pool_id: String,
    member: Resource<Member>,
}

impl PoolEntry {
    pub(super) fn address(&self) -> &str {
        &self.member.details.target.address
    }
}

impl Scope<'_> {
    /// Returns the reason to come back, if there is one.
    pub(super) async fn join_pools(
        &self,
        instance: &Resource<Instance>,
    ) -> Result<Option<String>, Error> {
        let Some(address) = instance.details.primary_network_interface.address() else {
            return Ok(None);
        };
        let mut busy = None;
        for balancer in self.api_balancers().await? {
            let pools = self.pools(&balancer).await?;
            let Some(pool) = pools.iter().find(|pool| !pool.has(address)) else { continue };
            if balancer.phase() == Phase::Failed {
                let subject = format!("the load balancer {}", quote(&balancer.name));
                return Err(failure_of(
                    &balancer,
                    &subject,
                    "delete it, and have the cluster make it again",
                ));
            }
            let call = join_pool(&balancer.id, &pool.id, address, pool.port);
            if let Err(failure) = self.change(&balancer, call).await {
                // Another caller may have been quicker.
                let has_joined = |other: &Pool| other.id == pool.id && other.has(address);
                if !failure.may_be_duplicate()
                    || !self.pools(&balancer).await?.iter().any(has_joined)
                {
                    return Err(failure.into());
                }
            }
            busy = Some(format!("{address} is joining {}", balancer.name));
        }
        Ok(busy)
    }

    pub(super) async fn leave_pools(
        &self,
        instance: Option<&Resource<Instance>>,
    ) -> Result<Option<String>, Error> {
        let mut entries = self.pool_entries(instance).await?;
        entries.dedup_by_key(|entry| entry.balancer.id.clone());
        let mut busy = None;
        for entry in &entries {
            let PoolEntry { balancer, pool_id, member } = entry;
            if member.phase() != Phase::Leaving {
                let call = in_pool(op::DELETE_MEMBER, balancer, pool_id).with("id", &*member.id);
                self.change(balancer, call).await?;
            }
            busy = Some(format!("{} is leaving {}", entry.address(), balancer.name));
        }
        Ok(busy)
    }

    /// The entries that go with the machine, whose instance may be gone already.
    pub(super) async fn pool_entries(
        &self,
        instance: Option<&Resource<Instance>>,
    ) -> Result<Vec<PoolEntry>, Error> {
        let address = match instance {
            Some(instance) => instance.details.primary_network_interface.address(),
            None => self.recorded_ip(),
        };
        // Only its address shows that a member is this machine's.
        let Some(address) = address else { return Ok(Vec::new()) };
        let mut entries = self.all_entries().await?;
        entries.retain(|entry| entry.address() == address);
        if instance.is_none() && !entries.is_empty() {
            // Another instance may have got the address since.
            let list_instances = op::LIST_INSTANCES.with("vpc.name", self.blueprint.vpc());
            for other in self.session.list::<Instance>(list_instances).await? {
                let taken = other.details.primary_network_interface.address();
                entries.retain(|entry| Some(entry.address()) != taken);
            }
        }
        Ok(entries)
    }

    async fn all_entries(&self) -> Result<Vec<PoolEntry>, Error> {
        let mut entries = Vec::new();
        for balancer in self.api_balancers().await? {
            // A broken load balancer must not keep a machine from going.
            if balancer.phase() == Phase::Failed {
                continue;
            }
            for pool in self.pools(&balancer).await? {
                for member in pool.members {
                    let (balancer, pool_id) = (balancer.clone(), pool.id.clone());
                    entries.push(PoolEntry { balancer, pool_id, member });
                }
            }
        }
        // A member that names an instance, and not an address, is none of our making.
        entries.retain(|entry| !entry.address().is_empty());
        Ok(entries)
    }

    fn recorded_ip(&self) -> Option<&str> {
        let mut all = self.recorded_addresses().iter();
        all.find(|one| one.type_ == Some(NodeAddressType::InternalIp))?.address.as_deref()
    }

    async fn api_balancers(&self) -> Result<Vec<Resource<Balancer>>, Error> {
        if !self.blueprint.is_master {
            return Ok(Vec::new());
        }
        let mut all = self.session.list(op::LIST_BALANCERS.call()).await?;
        all.retain(|one| {
            self.blueprint.names.is_api_balancer(&one.name) && one.phase() != Phase::Leaving
        });
        Ok(all)
    }

    async fn pools(&self, balancer: &Resource<Balancer>) -> Result<Vec<Pool>, Error> {
        let mut pools = Vec::new();
        for pool in &balancer.details.pools {
            // From the last, since the installer may begin every pool's name with the balancer's.
            let Some((_, port, _)) = POOLS.iter().rfind(|(name, ..)| pool.name.contains(name))
            else {
                continue;
            };
            let members =
                self.session.list::<Member>(in_pool(op::LIST_MEMBERS, balancer, &pool.id)).await?;
            pools.push(Pool { id: pool.id.clone(), port: *port, members });
        }
        Ok(pools)
    }

    /// A load balancer takes one change at a time, and another machine may have been quicker.
    async fn change(&self, balancer: &Resource<Balancer>, call: Call) -> Result<(), Failure> {
        if balancer.phase() != Phase::Usable {
            return Ok(());
        }
        match unless_missing(self.session.send(&call).await) {
            Err(failure) if failure.status != Some(409) => Err(failure),
            _ => Ok(()),
        }
    }
}

fn in_pool(operation: &'static Operation, balancer: &Resource<Balancer>, pool: &str) -> Call {
    operation.with("load_balancer_id", &*balancer.id).with("pool_id", pool)
}
