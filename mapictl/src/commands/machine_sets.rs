//! Implements `mapictl machinesets`, which prints the workers' MachineSets of an install-config for
//! IBM Cloud.

use std::io;

use machine_api::ibmcloud;
use machine_api::prelude::{Context, MachineSet, Object, Valid};
use machine_api::provider::Error;
use machine_api::types::install::InstallConfig;

use crate::args::Inputs;
use crate::cloud::NEEDS_CLUSTER_ID;
use crate::console::{Console, ExitStatus};
use crate::input::{Decoded, display_name_of, for_each_document, validate_and_report};
use crate::resource::validated;

pub(crate) fn run(inputs: &Inputs, context: &Context, console: &mut Console) -> io::Result<()> {
    let mut has_config = false;
    for_each_document(&inputs.paths, console, |Decoded { document, object }, console| {
        let Some(object @ Object::InstallConfig(_)) = object else { return Ok(()) };
        has_config = true;
        let valid = validate_and_report(object, &document, context, console);
        if let Some(Object::InstallConfig(config)) = valid.as_deref() {
            print_machine_sets(config, &display_name_of(&document), context, console)?;
        }
        Ok(())
    })?;
    if !has_config && !console.has_failed() {
        console.error(ExitStatus::Failure, "no install-config is among the inputs");
    }
    Ok(())
}

fn print_machine_sets(
    config: &InstallConfig,
    name: &str,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let Some(cluster_id) = &context.cluster_id else {
        console.error(ExitStatus::Failure, format!("{name}: {NEEDS_CLUSTER_ID}"));
        return Ok(());
    };
    let config = validated(config, context).map_err(io::Error::other)?;
    match machine_sets(&config, cluster_id)? {
        Ok(sets) => {
            for set in &sets {
                console.print_document(set)?;
            }
        }
        Err(error) => console.error(ExitStatus::Failure, format!("{name}: {error}")),
    }
    Ok(())
}

/// Returns the MachineSets. It calls the cloud only for the zones of an existing VPC's subnets.
///
/// The outer error stops the command, as a missing API key does. The inner one concerns only this
/// install-config.
fn machine_sets(
    config: &Valid<InstallConfig>,
    cluster_id: &str,
) -> io::Result<Result<Vec<Valid<MachineSet>>, Error>> {
    #[cfg(feature = "ibmcloud")]
    if let Some(platform) = &config.platform
        && let Some(ibmcloud) = &platform.ibmcloud
        && ibmcloud.vpc_name.is_some()
    {
        let provider =
            ibmcloud::IbmCloudProvider::from_env(Default::default()).map_err(io::Error::other)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        return Ok(runtime.block_on(provider.machine_sets(config, cluster_id)));
    }
    Ok(ibmcloud::machine_sets(config, cluster_id, &Default::default()))
}
