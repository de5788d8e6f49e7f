//! Warns of addresses that only one server can have, in a spec from which several are made.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;

use crate::codes::warning;
use crate::lists::indexed;
use crate::{Reason, Report};

pub(super) fn check(spec: &hub::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    let at_ports = at.field("ports");
    for (index, port) in indexed(&spec.ports) {
        let at = at_ports.index(index);
        warn_of_shared_address(&port.mac_address, &at.field("macAddress"), report);
        let at_fixed_ips = at.field("fixedIPs");
        for (index, fixed_ip) in indexed(&port.fixed_ips) {
            let at = at_fixed_ips.index(index);
            warn_of_shared_address(&fixed_ip.ip_address, &at.field("ipAddress"), report);
        }
    }
}

/// Warns if `address` is set. This is not an error, since the first machine does run.
pub(super) fn warn_of_shared_address(
    address: &Option<String>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if non_empty(address).is_some() {
        let message = "is asked for by every machine that is made from this spec, and only the \
                       first can get it; remove it";
        report.push(warning(Reason::Duplicate, "shared-address").at(at, message));
    }
}
