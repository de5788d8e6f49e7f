//! Spot, capacity reservations and capacity blocks.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::MarketType::{CapacityBlock, OnDemand, Spot};
use machine_api_types::machine::v1beta1::aws::Tenancy;

use super::Config;
use crate::finding::{CONFLICT, MALFORMED_ID, Rule, error};
use crate::syntax::is_hex_id;
use crate::{Reason, Report};

const MARKET: Rule = error(Reason::Invalid, "market");

/// In US dollars an hour.
const LOWEST_SPOT_PRICE: f64 = 0.001;

pub(super) fn check(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    reservation_id_is_well_formed(config, at, report);
    market_options_agree(config, at, report);
    spot_price_is_a_price(config, &at.field("spotMarketOptions").field("maxPrice"), report);
    spot_is_not_on_a_dedicated_host(config, at, report);
}

fn reservation_id_is_well_formed(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    if let Some(id) = non_empty(&config.capacity_reservation_id)
        && !is_hex_id(id, "cr-", &[17])
    {
        let message = format!("must be `cr-` and 17 lower-case hex digits, not {}", quote(id));
        report.push(MALFORMED_ID.at(&at.field("capacityReservationId"), message));
    }
}

fn market_options_agree(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let reservation = &at.field("capacityReservationId");
    let is_reserved = non_empty(&config.capacity_reservation_id).is_some();
    let message = match config.effective_market_type() {
        market @ (OnDemand | CapacityBlock) if config.spot_market_options.is_some() => {
            format!("{market} cannot go with spotMarketOptions; remove those, or use Spot")
        }
        CapacityBlock if !is_reserved && !report.could_not_read(reservation) => {
            "CapacityBlock needs the block's ID; set capacityReservationId".to_owned()
        }
        Spot if is_reserved => {
            "a Spot instance cannot use a capacity reservation; choose one of the two".to_owned()
        }
        _ => return,
    };
    let market = &at.field("marketType");
    let is_stated = non_empty(&config.market_type).is_some();
    report.push(MARKET.at(if is_stated { market } else { reservation }, message));
}

fn spot_price_is_a_price(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let price = config.spot_market_options.as_ref().and_then(|spot| non_empty(&spot.max_price));
    let is_price = |price: f64| price.is_finite() && price >= LOWEST_SPOT_PRICE;
    if let Some(price) = price.filter(|price| !price.trim().parse().is_ok_and(is_price)) {
        let message = format!(
            "must be US dollars an hour, from {LOWEST_SPOT_PRICE} up, not {}; remove it to pay \
             at most the on-demand price",
            quote(price)
        );
        report.push(error(Reason::Invalid, "spot-price").at(at, message));
    }
}

fn spot_is_not_on_a_dedicated_host(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let tenancy = config.placement.as_ref().and_then(|placement| placement.tenancy.as_ref());
    if tenancy == Some(&Tenancy::Host) && config.effective_market_type() == Spot {
        report.push(CONFLICT.at(
            &at.field("placement").field("tenancy"),
            "cannot be host for a Spot instance; use dedicated, or pay on demand",
        ));
    }
}
