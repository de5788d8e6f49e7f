//! From an install-config to a running worker on IBM Cloud VPC, and back to an empty account.
//!
//! ```sh
//! for lab in moto ibmcloud; do
//!   testing/labs/$lab-lab install && testing/labs/$lab-lab start
//! done
//! eval "$(testing/labs/ibmcloud-lab env)"
//! printf 'QFI\373' > rhcos.qcow2   # enough for the fake
//! cargo run --features ibmcloud --example ibmcloud_cluster -- \
//!     up examples/manifests/ibmcloud-install-config.yaml mill-x7k2p rhcos.qcow2
//! ```
//!
//! `down` in place of `up` deletes all that the cluster owns, without asking.

use machine_api::ibmcloud::{Endpoints, IbmCloudProvider, ImageFile};
use machine_api::prelude::*;
use machine_api::provider::Error;
use machine_api::types::install::InstallConfig;

const USAGE: &str = "usage: ibmcloud_cluster up|down INSTALL_CONFIG CLUSTER_ID [IMAGE]";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [direction, config, id, image @ ..] = arguments.as_slice() else {
        return Err(USAGE.into());
    };
    let config: InstallConfig = manifest::from_slice(&std::fs::read(config)?)?;
    let cloud = IbmCloudProvider::from_env(Endpoints::default())?;

    if direction == "down" {
        // It needs no valid config, and no record of what was made.
        for resource in cloud.owned_resources(&config, id).await? {
            println!("owns {resource}");
        }
        repeat_until_done(async || cloud.delete_cluster(&config, id).await).await?;
        return Ok(());
    }
    let ("up", [image]) = (direction.as_str(), image) else { return Err(USAGE.into()) };
    let config = validate(config, &Context::default())?;
    let image = ImageFile::open(image, None)?;
    repeat_until_done(async || cloud.ensure_cluster(&config, id).await).await?;
    repeat_until_done(async || cloud.ensure_image(&config, id, &image).await).await?;

    // In a cluster, the MachineSet's controller would make this Machine.
    let sets = cloud.machine_sets(&config, id).await?;
    let set = sets.first().ok_or("the config has no workers")?;
    let worker = validate(set.replica(format!("{id}-worker-0")), &Context::default())?;
    let request = Request::new(&worker).with_user_data(r#"{"ignition": {"version": "3.2.0"}}"#);
    repeat_until_done(async || cloud.ensure(&request).await).await?;
    Ok(())
}

/// Takes steps until the cloud has come to rest.
async fn repeat_until_done(step: impl AsyncFn() -> Result<Progress, Error>) -> Result<(), Error> {
    loop {
        let progress = step().await?;
        println!("{progress}");
        let Some(pause) = progress.retry_after() else { return Ok(()) };
        tokio::time::sleep(pause).await;
    }
}
