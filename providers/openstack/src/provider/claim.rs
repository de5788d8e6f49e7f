//! A note on a machine's first port that its server has been asked for.
//!
//! Nova has no idempotency token, and lists a server only some time after the request. The note
//! tells a later step, also of another process, that one may be on its way. It stays until the
//! server is ready, and Neutron's `updated_at` says how old it is.

use std::time::Duration;

use machine_api_provider::{Error, Progress};
use serde_json::Value;

use super::session::Session;
use super::{POLL, age, pause_after_collision};
use crate::owner::{Owner, is_launching, without_launching};
use crate::plan::ports::{self, Port};
use crate::text;

/// Returns that a server is awaited, if one of these ports has a claim younger than `timeout`.
pub(super) fn awaited(ports: &[Value], timeout: Duration) -> Option<Progress> {
    let port = ports
        .iter()
        .find(|port| is_launching(port) && age::is_recent(port, "updated_at", timeout))?;
    let reason = format!(
        "a server was asked for on the port {}; waiting up to {} seconds for Nova to list it",
        text(port, "id"),
        timeout.as_secs()
    );
    Some(Progress::pending(POLL, reason, None))
}

/// Takes the claims off those of these ports that are `owner`'s.
pub(super) async fn release_all(
    session: &Session,
    owner: &Owner,
    ports: &[Value],
) -> Result<(), Error> {
    for port in ports.iter().filter(|port| owner.has_marked_port(port) && is_launching(port)) {
        let description = without_launching(text(port, "description"));
        session.update(&ports::describe(text(port, "id"), description)).await?;
    }
    Ok(())
}

/// The port that carries this step's claim.
pub(super) struct Claim<'a> {
    pub(super) port: &'a Port,
    pub(super) port_id: &'a str,
}

impl Claim<'_> {
    /// Writes the claim. Returns a progress if another caller has claimed another port of the
    /// machine: each writes before it reads, so at least one of the two sees the other and yields.
    pub(super) async fn take(
        &self,
        session: &Session,
        owner: &Owner,
        all_ports: &[Port],
    ) -> Result<Option<Progress>, Error> {
        let has_rival = self.write_and_look_for_rival(session, owner, all_ports).await;
        if !matches!(has_rival, Ok(false)) {
            self.give_up(session).await;
        }
        if !has_rival? {
            return Ok(None);
        }
        let reason = "another caller is creating the machine's server";
        Ok(Some(Progress::pending(pause_after_collision(self.port_id), reason, None)))
    }

    async fn write_and_look_for_rival(
        &self,
        session: &Session,
        owner: &Owner,
        all_ports: &[Port],
    ) -> Result<bool, Error> {
        session.update(&self.port.claim(self.port_id)).await?;
        let ports = session.find(&ports::by_name(all_ports)).await?;
        Ok(ports.iter().any(|port| {
            port["id"] != self.port_id && owner.has_marked_port(port) && is_launching(port)
        }))
    }

    /// Takes the claim back, when it is certain that no server comes of it.
    pub(super) async fn give_up(&self, session: &Session) {
        let description = self.port.field("description").as_str().unwrap_or_default();
        // If this fails the claim expires, and the caller has a better error to report.
        let _ = session.update(&ports::describe(self.port_id, description)).await;
    }
}

/// Whether a request that failed like this may still take effect: no reply came, or only one from
/// a proxy that stopped waiting.
pub(super) fn may_take_effect(error: &Error) -> bool {
    matches!(error.code(), None | Some("408" | "502" | "504"))
}
