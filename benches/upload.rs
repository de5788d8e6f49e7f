//! The peak memory of uploading a 2 GB boot image. It needs Linux, `moto-lab` and `ibmcloud-lab`.

use std::error::Error;
use std::io::Write;
use std::time::Instant;

use machine_api::ibmcloud::{Endpoints, IbmCloudProvider, ImageFile};
use machine_api::prelude::*;
use machine_api::types::install::InstallConfig;
use testkit::fixtures::ibm_install_config;
use testkit::ibmcloud::{cluster_id, existing_network, image_bytes};
use testkit::memory::peak_megabytes;

const MEBIBYTES: usize = 2048;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    if !testkit::lab("IBMCLOUD_IAM_API_ENDPOINT").starts_with("http://127.0.0.1:") {
        return Err("this is for the lab alone".into());
    }
    let (mut file, block) = (tempfile::NamedTempFile::new()?, image_bytes(1 << 20));
    (0..MEBIBYTES).try_for_each(|_| file.write_all(&block))?;
    let config: InstallConfig = serde_json::from_value(ibm_install_config(existing_network()))?;
    let (config, id) = (validate(config, &Context::default())?, cluster_id());
    let cloud = IbmCloudProvider::from_env(Endpoints::default())?;

    let start = Instant::now();
    let image = ImageFile::open(file.path(), None)?;
    println!("checked {MEBIBYTES} MiB in {:.1?}", start.elapsed());
    let start = Instant::now();
    while cloud.ensure_image(&config, &id, &image).await?.retry_after().is_some() {}
    println!(
        "uploaded and imported in {:.1?}, with a peak of {} MB",
        start.elapsed(),
        peak_megabytes()
    );

    while cloud.delete_cluster(&config, &id).await? != Progress::Absent {}
    Ok(())
}
