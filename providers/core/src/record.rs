//! Writes a provider's result into the status of an object.

use machine_api_support::time::now;
use machine_api_types::internal::record::{Outcome, RecordStatus, Seen, State};

use crate::observed::Observed;

/// Marks the kinds that [`Progress::record`](crate::Progress::record) can write to. Only
/// machine-api implements it.
pub trait Recordable: RecordStatus {}

impl<T: RecordStatus> Recordable for T {}

/// Passes the result to the object's kind, which knows the fields that it belongs in.
pub(crate) fn record(object: &mut impl Recordable, observed: Option<&Observed>, state: State<'_>) {
    let seen = observed.map(|observed| Seen {
        id: &observed.id,
        state: &observed.state,
        provider_id: &observed.provider_id,
        addresses: &observed.addresses,
        labels: &observed.labels,
        provider_status: &observed.provider_status,
    });
    object.record_status(&Outcome { seen, state, time: now() });
}
