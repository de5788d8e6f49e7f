//! From a MachineSet to a running machine and back, with no cloud.
//!
//! `cargo run --example quickstart`

use machine_api::prelude::*;
use machine_api::types::machine::v1beta1::aws::NetworkInterfaceType;

const MANIFEST: &str = include_str!("manifests/efa-machineset.yaml");

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cluster = Context::default().with_platform(Platform::Aws).with_region("us-east-2");

    println!("== Load and validate");
    let set = validate(manifest::from_str::<MachineSet>(MANIFEST)?, &cluster)?;
    let mut machine = set.replica("forge-5m8dz-efa-0");
    let config = machine.aws().ok_or("the manifest is not for AWS")?;
    println!("valid, with {} warnings; EFA: {}", set.warnings().iter().count(), config.uses_efa());

    println!("\n== What a typo looks like");
    let mut mistaken = machine.clone();
    if let Some(config) = mistaken.aws_mut() {
        config.network_interface_type = Some(NetworkInterfaceType::from("efa"));
    }
    if let Err(report) = validate(mistaken, &cluster) {
        println!("{report}");
    }

    println!("\n== Plan");
    print!("{}", machine_api::aws::plan(&validate(machine.clone(), &cluster)?)?);

    // Each call takes one step. A controller would store the machine, and requeue.
    let provider = MemoryProvider::new();
    println!("\n== Create, on the in-memory provider");
    loop {
        let valid = validate(machine.clone(), &cluster)?;
        let progress = provider.ensure(&Request::new(&valid)).await?;
        progress.record(&mut machine);
        println!("{progress}");
        let Some(pause) = progress.retry_after() else { break };
        tokio::time::sleep(pause).await;
    }

    println!("\n== Delete");
    loop {
        let progress = provider.delete(&Handle::of(&machine, &cluster)?).await?;
        println!("{progress}");
        let Some(pause) = progress.retry_after() else { break };
        tokio::time::sleep(pause).await;
    }
    Ok(())
}
