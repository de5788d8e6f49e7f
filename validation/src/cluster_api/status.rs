//! Checks the parts of a status that several of Cluster API's kinds have.

use std::collections::BTreeMap;

use machine_api_support::text::quote;
use machine_api_types::core::v1::{NodeAddress, Quantity};
use machine_api_types::internal::check::unknown_value;

use crate::Report;
use crate::codes::{LENGTH, STATUS_SYNTAX, UNKNOWN_VALUE};
use crate::lists::indexed;
use crate::paths::STATUS;

const MAX_ADDRESS_LENGTH: usize = 256;

/// Checks `status.addresses`, in which Cluster API allows less than a Node does.
pub(super) fn check_addresses(addresses: &Option<Vec<NodeAddress>>, report: &mut Report) {
    let at_list = STATUS.field("addresses");
    for (index, address) in indexed(addresses) {
        let at = at_list.index(index);
        if let Some(type_) = &address.type_
            && !type_.is_known()
        {
            let types = ["Hostname", "InternalIP", "ExternalIP", "InternalDNS", "ExternalDNS"];
            report.push(UNKNOWN_VALUE.at(&at.field("type"), unknown_value(type_.as_str(), &types)));
        }
        if let Some(text) = &address.address
            && !(1..=MAX_ADDRESS_LENGTH).contains(&text.chars().count())
        {
            let message = format!("must have from 1 to {MAX_ADDRESS_LENGTH} characters");
            report.push(LENGTH.at(&at.field("address"), message));
        }
    }
}

/// Checks `status.capacity` of a template.
pub(crate) fn check_capacity(capacity: &Option<BTreeMap<String, Quantity>>, report: &mut Report) {
    for (name, Quantity(text)) in capacity.iter().flatten() {
        if !is_quantity(text) {
            let message = format!("{} is not a quantity; write one such as 4 or 16Gi", quote(text));
            report.push(STATUS_SYNTAX.at(&STATUS.field("capacity").key(name), message));
        }
    }
}

/// Returns whether `text` is a Kubernetes quantity: a number, with a suffix or an exponent at most.
fn is_quantity(text: &str) -> bool {
    const SUFFIXES: [&str; 15] =
        ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "n", "u", "m", "k", "M", "G", "T", "P", "E"];
    if is_decimal(text) {
        return true;
    }
    if SUFFIXES.iter().any(|suffix| text.strip_suffix(suffix).is_some_and(is_decimal)) {
        return true;
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return false };
    is_decimal(mantissa) && is_decimal(exponent)
}

fn is_decimal(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_digit() || b"+-.".contains(&byte);
    text.bytes().all(is_allowed) && text.parse::<f64>().is_ok()
}
