//! Launches an EFA machine on AWS, with the security group and placement group that it wants.
//!
//! ```sh
//! cargo run -p machine-api-examples --features aws --example aws_efa -- up MACHINE.yaml VPC_ID
//! cargo run -p machine-api-examples --features aws --example aws_efa -- down MACHINE.yaml VPC_ID
//! ```
//!
//! It uses the standard AWS credentials, and what it launches costs money until `down`.

use machine_api::aws::{AwsProvider, EfaSecurityGroup, PlacementGroup, PlacementStrategy};
use machine_api::prelude::*;
use machine_api::types::machine::v1beta1::aws::ResourceReference;

type Error = Box<dyn std::error::Error>;

const USAGE: &str = "usage: aws_efa up|down MACHINE.yaml VPC_ID";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [direction, path, vpc_id] = arguments.as_slice() else { return Err(USAGE.into()) };
    let mut machine: Machine = manifest::from_slice(&std::fs::read(path)?)?;
    let cluster = Context::default();
    let cluster_id = Handle::of(&machine, &cluster)?.cluster_id().to_owned();
    let region = machine.aws().and_then(|config| config.placement.as_ref()?.region.clone());

    let config = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
    let aws = AwsProvider::new(&config).in_region(region.ok_or("set placement.region")?);
    let name = format!("{cluster_id}-efa");
    let firewall = EfaSecurityGroup::new(&cluster_id, vpc_id, &name);
    let placement = PlacementGroup::new(&cluster_id, &name, PlacementStrategy::Cluster);

    match direction.as_str() {
        "up" => {
            repeat_until_done("security group", async || {
                Ok(aws.ensure_efa_security_group(&firewall).await?)
            })
            .await?;
            repeat_until_done("placement group", async || {
                Ok(aws.ensure_placement_group(&placement).await?)
            })
            .await?;
            let config = machine.aws_mut().ok_or("the machine is not for AWS")?;
            config
                .security_groups
                .get_or_insert_default()
                .push(ResourceReference::by_tag("Name", &name));
            config.placement_group_name = Some(name);
            repeat_until_done("machine", async || {
                let valid = validate(machine.clone(), &cluster)?;
                let progress = aws.ensure(&Request::new(&valid)).await?;
                progress.record(&mut machine);
                Ok(progress)
            })
            .await
        }
        "down" => {
            repeat_until_done("machine", async || {
                Ok(aws.delete(&Handle::of(&machine, &cluster)?).await?)
            })
            .await?;
            repeat_until_done("placement group", async || {
                Ok(aws.delete_placement_group(&placement).await?)
            })
            .await?;
            repeat_until_done("security group", async || {
                Ok(aws.delete_efa_security_group(&firewall).await?)
            })
            .await
        }
        _ => Err(USAGE.into()),
    }
}

/// Repeats a step until it is no longer pending.
async fn repeat_until_done(
    what: &str,
    mut step: impl AsyncFnMut() -> Result<Progress, Error>,
) -> Result<(), Error> {
    loop {
        let progress = step().await?;
        println!("{what}: {progress}");
        for warning in progress.observed().iter().flat_map(|observed| &observed.warnings) {
            eprintln!("{what}: warning: {warning}");
        }
        let Some(pause) = progress.retry_after() else { return Ok(()) };
        tokio::time::sleep(pause).await;
    }
}
