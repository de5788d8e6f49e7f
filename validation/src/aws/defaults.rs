//! Fills in the defaults that upstream's webhook gives an AWS provider spec.

use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;

use crate::Context;
use crate::defaults::{set_default, set_default_string};

const INSTANCE_TYPE: &str = "m5.large";
const CREDENTIALS_SECRET: &str = "aws-cloud-credentials";
pub(super) const WORKER_USER_DATA: &str = "worker-user-data";

/// Fills in the instance type, both Secrets, and the region if the context has one.
pub(super) fn fill_defaults(config: &mut Config, context: &Context) {
    set_default_string(config, "instanceType", |it| &mut it.instance_type, INSTANCE_TYPE);

    let credentials = || CREDENTIALS_SECRET.into();
    set_default(config, "credentialsSecret", |it| &mut it.credentials_secret, credentials);

    set_default(config, "userDataSecret", |it| &mut it.user_data_secret, Default::default);
    if let Some(secret) = &mut config.user_data_secret {
        set_default_string(secret, "name", |it| &mut it.name, WORKER_USER_DATA);
    }

    if let Some(region) = non_empty(&context.region) {
        set_default(config, "placement", |it| &mut it.placement, Default::default);
        if let Some(placement) = &mut config.placement {
            set_default_string(placement, "region", |it| &mut it.region, region);
        }
    }
}
