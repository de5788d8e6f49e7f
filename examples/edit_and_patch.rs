//! Edits a provider spec in place, and prints the patch that a controller would send.

use machine_api::prelude::*;
use machine_api::types::machine::v1beta1::aws::Tag;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut stored: MachineSet = manifest::from_str(include_str!("manifests/efa-machineset.yaml"))?;
    stored.metadata.resource_version = Some("81532".to_owned());

    let mut edited = stored.clone();
    let config = edited.aws_mut().ok_or("the manifest is not for AWS")?;
    config.placement_group_name = Some("forge-5m8dz-training".to_owned());
    config.tags.get_or_insert_default().push(Tag::new("team", "research"));

    let report = validate_update(&stored, &edited, &Context::default());
    if report.has_errors() {
        return Err(report.into());
    }
    match merge_patch(&stored, &edited) {
        Some(patch) => println!("{patch:#}"),
        None => println!("nothing changed"),
    }
    Ok(())
}
