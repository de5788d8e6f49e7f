//! Checks how an instance is paid for: on demand, as Spot, or from a reservation or capacity block.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::MarketType::{CapacityBlock, OnDemand, Spot};
use machine_api_types::machine::v1beta1::aws::{AwsMachineProviderConfig as Config, Tenancy};

use crate::codes::{CONFLICT, MALFORMED_ID, Rule, error};
use crate::syntax::is_hex_id;
use crate::{Reason, Report};

const MARKET: Rule = error(Reason::Invalid, "market");

/// The lowest `maxPrice` that EC2 takes, in US dollars an hour.
const LOWEST_SPOT_PRICE: f64 = 0.001;

pub(super) fn check(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    check_reservation_id(config, at, report);
    check_market_type(config, at, report);
    check_spot_price(config, &at.field("spotMarketOptions").field("maxPrice"), report);
    check_spot_tenancy(config, at, report);
}

fn check_reservation_id(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if let Some(id) = non_empty(&config.capacity_reservation_id)
        && !is_hex_id(id, "cr-", &[17])
    {
        let message = format!("must be `cr-` and 17 lower-case hex digits, not {}", quote(id));
        report.push(MALFORMED_ID.at(&at.field("capacityReservationId"), message));
    }
}

/// Checks that the market type, the Spot options and the reservation go together.
fn check_market_type(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let at_reservation = &at.field("capacityReservationId");
    let is_reserved = non_empty(&config.capacity_reservation_id).is_some();
    let message = match config.effective_market_type() {
        market @ (OnDemand | CapacityBlock) if config.spot_market_options.is_some() => {
            format!("{market} cannot go with spotMarketOptions; remove those, or use Spot")
        }
        CapacityBlock if !is_reserved && !report.has_wrong_type(at_reservation) => {
            "CapacityBlock needs the block's ID; set capacityReservationId".to_owned()
        }
        Spot if is_reserved => {
            "a Spot instance cannot use a capacity reservation; choose one of the two".to_owned()
        }
        _ => return,
    };
    if non_empty(&config.market_type).is_some() {
        report.push(MARKET.at(&at.field("marketType"), message));
    } else {
        report.push(MARKET.at(at_reservation, message));
    }
}

fn check_spot_price(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let Some(spot) = &config.spot_market_options else { return };
    let Some(price) = non_empty(&spot.max_price) else { return };
    let is_allowed = |dollars: f64| dollars.is_finite() && dollars >= LOWEST_SPOT_PRICE;
    if !price.trim().parse().is_ok_and(is_allowed) {
        let message = format!(
            "must be US dollars an hour, from {LOWEST_SPOT_PRICE} up, not {}; remove it to pay \
             at most the on-demand price",
            quote(price)
        );
        report.push(error(Reason::Invalid, "spot-price").at(at, message));
    }
}

fn check_spot_tenancy(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let tenancy = config.placement.as_ref().and_then(|placement| placement.tenancy.as_ref());
    if tenancy == Some(&Tenancy::Host) && config.effective_market_type() == Spot {
        let message = "cannot be host for a Spot instance; use dedicated, or pay on demand";
        report.push(CONFLICT.at(&at.field("placement").field("tenancy"), message));
    }
}
