//! Checks how an instance is paid for: on demand, as Spot, or from a reservation or capacity block.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::MarketType::{CapacityBlock, OnDemand, Spot};
use machine_api_types::machine::v1beta1::aws::{MarketType, Tenancy};

use crate::codes::{CONFLICT, MALFORMED_ID, Rule, error};
use crate::syntax::is_hex_id;
use crate::{Reason, Report};

pub(crate) const MARKET: Rule = error(Reason::Invalid, "market");

/// The lowest `maxPrice` that EC2 takes, in US dollars an hour.
const LOWEST_SPOT_PRICE: f64 = 0.001;

/// Holds the fields that say how an instance is paid for, which both APIs name alike.
pub(crate) struct Purchase<'a> {
    pub(crate) market_type: Option<&'a MarketType>,
    pub(crate) has_spot_options: bool,
    pub(crate) max_price: Option<&'a str>,
    pub(crate) reservation_id: Option<&'a str>,
}

impl Purchase<'_> {
    /// Returns whether the instance is a Spot instance.
    pub(crate) fn is_spot(&self) -> bool {
        self.effective_market_type() == &Spot
    }

    fn effective_market_type(&self) -> &MarketType {
        match self.market_type {
            Some(market_type) => market_type,
            None if self.has_spot_options => &Spot,
            None => &OnDemand,
        }
    }
}

/// Checks the purchase options of the spec at `at`.
pub(crate) fn check(purchase: &Purchase<'_>, at: &Cursor<'_>, report: &mut Report) {
    check_reservation_id(purchase, at, report);
    check_market_type(purchase, at, report);
    check_spot_price(purchase, &at.field("spotMarketOptions").field("maxPrice"), report);
}

fn check_reservation_id(purchase: &Purchase<'_>, at: &Cursor<'_>, report: &mut Report) {
    if let Some(id) = purchase.reservation_id
        && !id.is_empty()
        && !is_hex_id(id, "cr-", &[17])
    {
        let message = format!("must be `cr-` and 17 lower-case hex digits, not {}", quote(id));
        report.push(MALFORMED_ID.at(&at.field("capacityReservationId"), message));
    }
}

/// Checks that the market type, the Spot options and the reservation go together.
fn check_market_type(purchase: &Purchase<'_>, at: &Cursor<'_>, report: &mut Report) {
    let at_reservation = &at.field("capacityReservationId");
    let is_reserved = purchase.reservation_id.is_some();
    let message = match purchase.effective_market_type() {
        market @ (OnDemand | CapacityBlock) if purchase.has_spot_options => {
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
    if purchase.market_type.is_some() {
        report.push(MARKET.at(&at.field("marketType"), message));
    } else {
        report.push(MARKET.at(at_reservation, message));
    }
}

fn check_spot_price(purchase: &Purchase<'_>, at: &Cursor<'_>, report: &mut Report) {
    let Some(price) = purchase.max_price else { return };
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

/// Refuses a Spot instance on a dedicated host. `at` is the path of the tenancy.
pub(crate) fn check_tenancy(
    purchase: &Purchase<'_>,
    tenancy: Option<&Tenancy>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if tenancy == Some(&Tenancy::Host) && purchase.is_spot() {
        let message = "cannot be host for a Spot instance; use dedicated, or pay on demand";
        report.push(CONFLICT.at(at, message));
    }
}
