//! Hands what a provider found to the kind that stores it.

use machine_api_support::time::now;
use machine_api_types::internal::record::{Outcome, RecordStatus, Seen, State};

use crate::Observed;

/// A kind that [`Progress::record`](crate::Progress::record) can write to. Only machine-api
/// implements it.
pub trait Recordable: RecordStatus {}

impl<T: RecordStatus> Recordable for T {}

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
