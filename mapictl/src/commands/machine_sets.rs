//! `mapictl machinesets`.

use std::io;

use machine_api::prelude::{Context, MachineSet, Object, Valid};
use machine_api::provider::Error;
use machine_api::types::install::InstallConfig;

use crate::cli::Inputs;
use crate::cloud::NEEDS_CLUSTER_ID;
use crate::console::{Console, Status};
use crate::input::{Item, checked, for_each_readable, subject_of};
use crate::target::valid;

pub(crate) fn run(inputs: &Inputs, context: &Context, console: &mut Console) -> io::Result<()> {
    let mut has_config = false;
    for_each_readable(&inputs.paths, console, |Item { document, object }, console| {
        let object = object.filter(|object| matches!(object, Object::InstallConfig(_)));
        has_config |= object.is_some();
        let object = object.and_then(|object| checked(object, &document, context, console));
        let Some(Object::InstallConfig(config)) = object.as_deref() else { return Ok(()) };
        let sets = match &context.cluster_id {
            Some(id) => derive(config, id, context)?.map_err(|error| error.to_string()),
            None => Err(NEEDS_CLUSTER_ID.to_owned()),
        };
        match sets {
            Ok(sets) => sets.iter().try_for_each(|set| console.print_document(set)),
            Err(why) => {
                console.error(Status::Refused, format!("{}: {why}", subject_of(&document)));
                Ok(())
            }
        }
    })?;
    if !has_config && console.status() == Status::Fine {
        console.error(Status::Refused, "no install-config is among the inputs");
    }
    Ok(())
}

/// Only the zones of existing subnets need a call.
fn derive(
    config: &InstallConfig,
    id: &str,
    context: &Context,
) -> io::Result<Result<Vec<Valid<MachineSet>>, Error>> {
    let config = valid(config, context).map_err(io::Error::other)?;
    #[cfg(feature = "ibmcloud")]
    if config
        .platform
        .iter()
        .flat_map(|all| &all.ibmcloud)
        .any(|platform| platform.vpc_name.is_some())
    {
        let provider = machine_api::ibmcloud::IbmCloudProvider::from_env(Default::default())
            .map_err(io::Error::other)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        return Ok(runtime.block_on(provider.machine_sets(&config, id)));
    }
    Ok(machine_api::ibmcloud::machine_sets(&config, id, &Default::default()))
}
