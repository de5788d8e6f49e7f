//! Sends calls, reads their replies, and follows pages.

use std::collections::HashSet;

use machine_api_provider::Error;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::client::Client;
use super::failure::{name_of, nonsense, refused};
use super::limits::Intake;
use crate::call::{Call, Reply, Service};
use crate::plan::groups;
use crate::text;

const NOT_FOUND: u16 = 404;

pub(super) struct Session {
    pub(super) client: Client,
    nova_minor: OnceCell<u8>,
}

struct Response {
    status: u16,
    body: Value,
    request_id: Option<String>,
}

impl Session {
    pub(super) fn new(client: Client) -> Self {
        Self { client, nova_minor: OnceCell::new() }
    }

    /// Every resource that a `list` or a `get` finds.
    pub(super) async fn find(&self, call: &Call) -> Result<Vec<Value>, Error> {
        let Reply::List(key) = call.reply else {
            let response = self.exchange(call).await?;
            if response.status == NOT_FOUND {
                return Ok(Vec::new());
            }
            return Ok(vec![resource_in(response.accepted(call)?, call)?]);
        };
        let (mut all, mut page, mut turned) = (Vec::new(), call.clone(), HashSet::new());
        let intake = &mut Intake::default();
        loop {
            let mut body = self.exchange_within(&page, intake).await?.accepted(call)?;
            let Some(Value::Array(items)) = body.get_mut(key).map(Value::take) else {
                return Err(nonsense(call));
            };
            let first_id = items.first().map(|first| text(first, "id").to_owned());
            if first_id.is_none_or(|id| !turned.insert(id)) {
                return Ok(all);
            }
            all.extend(items);
            page = match next_marker(&body, key) {
                Some(marker) => call.clone().with("marker", [marker]),
                // Nova cuts this list short without a word, and pages it by offset.
                None if call.path == [groups::PATH] => call.clone().with("offset", [all.len()]),
                None => return Ok(all),
            };
        }
    }

    /// The new resource, which has an `id`.
    pub(super) async fn create(&self, call: &Call) -> Result<Value, Error> {
        let created = resource_in(self.exchange(call).await?.accepted(call)?, call)?;
        if text(&created, "id").is_empty() { Err(nonsense(call)) } else { Ok(created) }
    }

    pub(super) async fn update(&self, call: &Call) -> Result<(), Error> {
        self.exchange(call).await?.accepted(call).map(drop)
    }

    /// What is gone already counts as deleted.
    pub(super) async fn delete(&self, call: &Call) -> Result<(), Error> {
        let response = self.exchange(call).await?;
        if response.status == NOT_FOUND { Ok(()) } else { response.accepted(call).map(drop) }
    }

    /// The highest microversion that Nova has, after the `2.`.
    pub(super) async fn nova_minor(&self) -> Result<u8, Error> {
        let ask = async || {
            let call = &Service::Compute.version_document();
            let body = self.exchange(call).await?.accepted(call)?;
            let minor = text(&body["version"], "version").strip_prefix("2.");
            let minor: Option<u32> = minor.and_then(|minor| minor.parse().ok());
            let minor = minor.ok_or_else(|| nonsense(call))?;
            // openstack_sdk counts in a byte, and every microversion that we ask for fits in one.
            Ok(u8::try_from(minor).unwrap_or(u8::MAX))
        };
        self.nova_minor.get_or_try_init(ask).await.copied()
    }

    async fn exchange(&self, call: &Call) -> Result<Response, Error> {
        self.exchange_within(call, &mut Intake::default()).await
    }

    async fn exchange_within(&self, call: &Call, intake: &mut Intake) -> Result<Response, Error> {
        let response = self.client.send(call).await?;
        intake.count(&name_of(call), response.body())?;
        let request_id =
            response.headers().get("x-openstack-request-id").and_then(|id| id.to_str().ok());
        Ok(Response {
            status: response.status().as_u16(),
            body: serde_json::from_slice(response.body()).unwrap_or_default(),
            request_id: request_id.map(str::to_owned),
        })
    }
}

impl Response {
    fn accepted(self, call: &Call) -> Result<Value, Error> {
        match self.status {
            200..300 => Ok(self.body),
            status => Err(refused(call, status, &self.body, self.request_id.as_deref())),
        }
    }
}

fn resource_in(mut body: Value, call: &Call) -> Result<Value, Error> {
    let resource = match call.reply {
        Reply::One(key) if !key.is_empty() => body.get_mut(key).map(Value::take),
        _ => Some(body),
    };
    resource.filter(Value::is_object).ok_or_else(|| nonsense(call))
}

/// Only the marker is taken from a link: behind a proxy its host is often wrong, and the token must
/// go nowhere else.
fn next_marker(body: &Value, key: &str) -> Option<String> {
    let links = [format!("{key}_links"), format!("{}_links", key.trim_end_matches('s'))];
    let mut links = links.iter().filter_map(|name| body[name].as_array()).flatten();
    let next = links.find(|link| link["rel"] == "next").map_or(&body["next"], |link| &link["href"]);
    let mut query = url::form_urlencoded::parse(next.as_str()?.split_once('?')?.1.as_bytes());
    query.find(|(name, _)| name == "marker").map(|(_, marker)| marker.into_owned())
}
