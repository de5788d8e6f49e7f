//! Checks that the provider can decode a VM's SSH key.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::azure::AzureMachineProviderSpec as Spec;

use crate::codes::error;
use crate::syntax::is_base64;
use crate::{Reason, Report};

pub(super) fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    if let Some(key) = non_empty(&spec.ssh_public_key)
        // Go's decoder skips line breaks.
        && !is_base64(&key.replace(['\r', '\n'], ""))
        && !is_placeholder(key)
    {
        // The value is not shown, since it may be a private key that was pasted by mistake.
        let message = "is not base64, which OpenShift's provider needs; encode the whole line of \
                       the public key, as `base64 -w0 id_rsa.pub` does";
        report.push(error(Reason::Invalid, "ssh-key").at(at, message));
    }
}
