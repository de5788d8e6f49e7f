//! What upstream's webhook fills in.

use machine_api_support::text::non_empty;

use super::Config;
use crate::Context;
use crate::defaults::{fill, fill_text};

const INSTANCE_TYPE: &str = "m5.large";
const CREDENTIALS_SECRET: &str = "aws-cloud-credentials";
pub(super) const USER_DATA_SECRET: &str = "worker-user-data";

pub(super) fn fill_defaults(config: &mut Config, context: &Context) {
    fill_text(config, "instanceType", |c| &mut c.instance_type, INSTANCE_TYPE);
    fill(config, "credentialsSecret", |c| &mut c.credentials_secret, || CREDENTIALS_SECRET.into());
    fill(config, "userDataSecret", |c| &mut c.user_data_secret, Default::default);
    if let Some(secret) = &mut config.user_data_secret {
        fill_text(secret, "name", |secret| &mut secret.name, USER_DATA_SECRET);
    }
    if let Some(region) = non_empty(&context.region) {
        fill(config, "placement", |c| &mut c.placement, Default::default);
        if let Some(placement) = &mut config.placement {
            fill_text(placement, "region", |placement| &mut placement.region, region);
        }
    }
}
