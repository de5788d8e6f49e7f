//! Keeps a server from being requested twice, with a marker on the machine's first port.
//!
//! Nova has no idempotency token, and lists a server only some time after the request. So before
//! that request, `:launching` is appended to the port's description. It tells a later step, even
//! one in another process, that a server may be on its way. The marker stays until the server is
//! ready, and Neutron's `updated_at` says how old it is.

use std::time::Duration;

use machine_api_provider::{Error, Progress};
use serde_json::Value;

use super::timestamps::is_recent;
use crate::json::text;
use crate::owner::{Owner, has_launch_marker, without_launch_marker};
use crate::plan::ports::{self, DesiredPort};
use crate::provider::client::Session;
use crate::provider::requeue::{POLL_INTERVAL, delay_after_race};

/// Returns a pending progress if one of these ports has a marker that is younger than `timeout`.
pub(super) fn wait_if_recent(ports: &[Value], timeout: Duration) -> Option<Progress> {
    let has_recent_marker =
        |port: &&Value| has_launch_marker(port) && is_recent(port, "updated_at", timeout);
    let port = ports.iter().find(has_recent_marker)?;
    let reason = format!(
        "a server was asked for on the port {}; waiting up to {} seconds for Nova to list it",
        text(port, "id"),
        timeout.as_secs()
    );
    Some(Progress::pending(POLL_INTERVAL, reason, None))
}

/// Removes the marker from each of these ports that belongs to `owner`.
pub(super) async fn clear_all(
    session: &Session,
    owner: &Owner,
    ports: &[Value],
) -> Result<(), Error> {
    for port in ports {
        if owner.owns_port(port) && has_launch_marker(port) {
            let description = without_launch_marker(text(port, "description"));
            session.update(&ports::set_description(text(port, "id"), description)).await?;
        }
    }
    Ok(())
}

/// Identifies the port on which this step sets its marker.
pub(super) struct LaunchMarker<'a> {
    pub(super) port: &'a DesiredPort,
    pub(super) port_id: &'a str,
}

impl LaunchMarker<'_> {
    /// Sets the marker, and returns `None` if the server may now be requested.
    ///
    /// If another caller has a marker on another port of the machine, this one removes its own and
    /// returns a pending progress. Each caller writes before it reads, so at least one of two sees
    /// the other.
    pub(super) async fn set(
        &self,
        session: &Session,
        owner: &Owner,
        all_ports: &[DesiredPort],
    ) -> Result<Option<Progress>, Error> {
        match self.write_and_check_for_other(session, owner, all_ports).await {
            Ok(false) => Ok(None),
            Ok(true) => {
                self.clear(session).await;
                let reason = "another caller is creating the machine's server";
                Ok(Some(Progress::pending(delay_after_race(self.port_id), reason, None)))
            }
            Err(error) => {
                self.clear(session).await;
                Err(error)
            }
        }
    }

    /// Writes the marker, and then returns whether another port of the machine has one too.
    async fn write_and_check_for_other(
        &self,
        session: &Session,
        owner: &Owner,
        all_ports: &[DesiredPort],
    ) -> Result<bool, Error> {
        session.update(&self.port.set_launch_marker(self.port_id)).await?;
        let ports = session.find(&ports::list_by_name(all_ports)).await?;
        Ok(ports.iter().any(|port| {
            port["id"] != self.port_id && owner.owns_port(port) && has_launch_marker(port)
        }))
    }

    /// Removes the marker. Call it only when it is certain that this step creates no server.
    pub(super) async fn clear(&self, session: &Session) {
        let call = ports::set_description(self.port_id, self.port.description());
        // If this fails the marker just expires, and the caller has a better error to report.
        let _ = session.update(&call).await;
    }
}
