//! A control-plane machine's place behind the cluster's API load balancers.

use machine_api_provider::Error;
use machine_api_types::core::v1::NodeAddressType;
use machine_api_types::text::quote;

use super::machines::Scope;
use super::status::failure_of;
use crate::call::Call;
use crate::client::failure::unless_missing;
use crate::cluster::layout::POOLS;
use crate::machine::join_pool;
use crate::operations::{self as op, Operation};
use crate::resource::{Balancer, Instance, Member, Phase, Resource};

struct Pool {
    id: String,
    port: u16,
    /// The entry for the machine's address.
    member: Option<Resource<Member>>,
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
            let pools = self.pools(&balancer, address).await?;
            let Some(pool) = pools.iter().find(|pool| pool.member.is_none()) else { continue };
            if balancer.phase() == Phase::Failed {
                let subject = format!("the load balancer {}", quote(&balancer.name));
                return Err(failure_of(
                    &balancer,
                    &subject,
                    "delete it, and have the cluster make it again",
                ));
            }
            self.change(&balancer, join_pool(&balancer.id, &pool.id, address, pool.port)).await?;
            busy = Some(format!("{address} is joining {}", balancer.name));
        }
        Ok(busy)
    }

    pub(super) async fn leave_pools(
        &self,
        instance: Option<&Resource<Instance>>,
    ) -> Result<Option<String>, Error> {
        let address = match instance {
            Some(instance) => instance.details.primary_network_interface.address(),
            None => self.orphaned_address().await?,
        };
        let (Some(address), mut busy) = (address, None) else { return Ok(None) };
        for balancer in self.api_balancers().await? {
            // A broken load balancer must not keep a machine from going.
            if balancer.phase() == Phase::Failed {
                continue;
            }
            let pools = self.pools(&balancer, address).await?;
            let Some((pool, member)) =
                pools.iter().find_map(|pool| Some((pool, pool.member.as_ref()?)))
            else {
                continue;
            };
            if member.phase() != Phase::Leaving {
                let call = in_pool(op::DELETE_MEMBER, &balancer, &pool.id).with("id", &*member.id);
                self.change(&balancer, call).await?;
            }
            busy = Some(format!("{address} is leaving {}", balancer.name));
        }
        Ok(busy)
    }

    /// The recorded address of an instance that is gone, unless another now has it.
    async fn orphaned_address(&self) -> Result<Option<&str>, Error> {
        let recorded =
            self.machine.status.iter().flat_map(|status| status.addresses.iter().flatten());
        let mut internal =
            recorded.filter(|address| address.type_ == Some(NodeAddressType::InternalIp));
        let Some(address) = internal
            .find_map(|address| address.address.as_deref())
            .filter(|_| self.blueprint.is_master)
        else {
            return Ok(None);
        };
        let others = self
            .session
            .list::<Instance>(op::LIST_INSTANCES.with("vpc.name", self.blueprint.vpc()))
            .await?;
        let is_taken = others
            .iter()
            .any(|other| other.details.primary_network_interface.address() == Some(address));
        Ok((!is_taken).then_some(address))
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

    async fn pools(
        &self,
        balancer: &Resource<Balancer>,
        address: &str,
    ) -> Result<Vec<Pool>, Error> {
        let mut pools = Vec::new();
        for pool in &balancer.details.pools {
            // From the last, since the installer may begin every pool's name with the balancer's.
            let Some((_, port, _)) = POOLS.iter().rfind(|(name, ..)| pool.name.contains(name))
            else {
                continue;
            };
            let members =
                self.session.list::<Member>(in_pool(op::LIST_MEMBERS, balancer, &pool.id)).await?;
            let member =
                members.into_iter().find(|member| member.details.target.address == address);
            pools.push(Pool { id: pool.id.clone(), port: *port, member });
        }
        Ok(pools)
    }

    /// A load balancer takes one change at a time, and another machine may have been quicker.
    async fn change(&self, balancer: &Resource<Balancer>, call: Call) -> Result<(), Error> {
        if balancer.phase() != Phase::Usable {
            return Ok(());
        }
        match unless_missing(self.session.send(&call).await) {
            Err(failure) if failure.status != Some(409) => Err(failure.into()),
            _ => Ok(()),
        }
    }
}

fn in_pool(operation: &'static Operation, balancer: &Resource<Balancer>, pool: &str) -> Call {
    operation.with("load_balancer_id", &*balancer.id).with("pool_id", pool)
}
