//! From a two-node install-config to a fenced node, and back.
//!
//! ```sh
//! testing/labs/redfish-lab install && testing/labs/redfish-lab start
//! eval "$(testing/labs/redfish-lab env)"
//! cargo run --features redfish --example two_node -- "$REDFISH_LAB_CONFIG" "$REDFISH_LAB_CA" node-1
//! ```
//!
//! With a node's name it cuts that node's power. Without one it only reads.

use std::time::Duration;

use machine_api::prelude::*;
use machine_api::redfish::{self, Bmc, PowerControl};
use machine_api::two_node::{EtcdData, Membership, PeerState, decide_start};
use machine_api::types::install::InstallConfig;

const POWER_TIMEOUT: Duration = Duration::from_secs(60);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [config, ca_bundle, node @ ..] = arguments.as_slice() else {
        return Err("usage: two_node INSTALL_CONFIG CA_BUNDLE [NODE_TO_FENCE]".into());
    };

    // Offline: every mistake that the file shows by itself.
    let config: InstallConfig = manifest::from_slice(&std::fs::read(config)?)?;
    let config = validate(config, &Context::default())?;
    for warning in config.warnings().iter() {
        eprintln!("warning: {warning}");
    }
    println!("{}", redfish::plan(&config)?);
    let [first, second] = config.fencing_credentials() else {
        return Err("this is not a two-node cluster".into());
    };

    // A controller would create these in the cluster.
    println!("{:?}\n{:?}", first.to_secret(), second.to_secret());

    // Online, and read-only: the mistakes that only the BMCs show.
    let pem = std::fs::read(ca_bundle)?;
    let bmcs = [Bmc::new_with_ca_bundle(first, &pem)?, Bmc::new_with_ca_bundle(second, &pem)?];
    redfish::check_distinct(&bmcs[0].check().await?, &bmcs[1].check().await?)?;
    println!("each node can be fenced");

    let [node] = node else { return Ok(()) };
    let named = [first, second].iter().position(|entry| entry.is_for(node));
    let peer = &bmcs[named.ok_or("no entry is for that node")?];

    // The peer counts as stopped only once its BMC has reported Off.
    peer.power_off(POWER_TIMEOUT).await?;
    let (survivor, fenced) = (EtcdData::new("8c2f", 1042), EtcdData::new("8c2f", 1040));
    println!(
        "{node} is off; the survivor: {:?}",
        decide_start(&survivor, &fenced, PeerState::Stopped)
    );

    // From here on the survivor is the only voter, also if it restarts.
    let survivor = survivor.with_membership(Membership::Standalone);
    peer.power_on(POWER_TIMEOUT).await?;
    println!("{node} is on again: {:?}", decide_start(&fenced, &survivor, PeerState::Running));
    Ok(())
}
