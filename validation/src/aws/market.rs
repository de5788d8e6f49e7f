//! Hands the spec's purchase options to EC2's rules.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;

use crate::Report;
use crate::ec2::market::{self, Purchase};

pub(super) fn check(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let spot = config.spot_market_options.as_ref();
    let purchase = Purchase {
        market_type: config.market_type.as_ref().filter(|market| !market.as_str().is_empty()),
        has_spot_options: spot.is_some(),
        max_price: spot.and_then(|spot| non_empty(&spot.max_price)),
        reservation_id: non_empty(&config.capacity_reservation_id),
    };
    market::check(&purchase, at, report);
    let tenancy = config.placement.as_ref().and_then(|placement| placement.tenancy.as_ref());
    market::check_tenancy(&purchase, tenancy, &at.field("placement").field("tenancy"), report);
}
