//! What only one server can have, in a spec that makes several.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;

use super::hub;
use crate::finding::warning;
use crate::lists::indexed;
use crate::{Reason, Report};

pub(super) fn check(spec: &hub::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    let ports = at.field("ports");
    for (index, port) in indexed(&spec.ports) {
        let at = ports.index(index);
        is_unset(&port.mac_address, &at.field("macAddress"), report);
        let fixed_ips = at.field("fixedIPs");
        for (index, fixed_ip) in indexed(&port.fixed_ips) {
            is_unset(&fixed_ip.ip_address, &fixed_ips.index(index).field("ipAddress"), report);
        }
    }
}

/// It is a warning, since the first machine does run.
pub(super) fn is_unset(address: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if non_empty(address).is_some() {
        let message = "is asked for by every machine that is made from this spec, and only the \
                       first can get it; remove it";
        report.push(warning(Reason::Duplicate, "shared-address").at(at, message));
    }
}
