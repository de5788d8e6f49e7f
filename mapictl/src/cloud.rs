//! Connects to the clouds that this build has.

use machine_api::prelude::{Machine, Provider};

/// Why a machine of another platform cannot be planned or run.
pub(crate) fn no_provider(machine: &Machine) -> String {
    match machine.provider_spec().and_then(|spec| spec.kind()) {
        Some(kind) => {
            format!("there is no provider for {kind}; if it is for AWS, pass --platform AWS")
        }
        None => "its provider spec has no kind; set one, or pass --platform".to_owned(),
    }
}

#[cfg(feature = "aws")]
pub(crate) async fn connect() -> Result<Box<dyn Provider<Machine>>, &'static str> {
    let config = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
    Ok(Box::new(machine_api::aws::AwsProvider::new(&config)))
}

#[cfg(not(feature = "aws"))]
pub(crate) async fn connect() -> Result<Box<dyn Provider<Machine>>, &'static str> {
    Err("this mapictl was built without the AWS provider; build it with the `aws` feature")
}
