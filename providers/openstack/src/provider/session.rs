//! Sends calls, follows pages, and logs in again when the token has expired.

use std::collections::HashSet;
use std::sync::Arc;

use machine_api_provider::Error;
use machine_api_types::text::quote;
use serde_json::Value;
use tokio::sync::{Mutex, OnceCell};
use url::Url;

use super::cloud::{Cloud, unusable};
use super::failure::{name_of, nonsense, refused};
use super::login::{Login, version_position};
use super::transport::Intake;
use crate::call::{Call, OWN_PROJECT, Reply, Service};
use crate::plan::groups;
use crate::text;

/// Cinder has this path from its microversion 3.27 on.
pub(super) const ATTACHMENTS: &str = "attachments";

const UNAUTHORIZED: u16 = 401;
const NOT_FOUND: u16 = 404;

pub(super) struct Session {
    pub(super) cloud: Cloud,
    login: Mutex<Option<Arc<Login>>>,
    nova_minor: OnceCell<u32>,
}

struct Response {
    status: u16,
    body: Value,
    request_id: Option<String>,
}

impl Session {
    pub(super) fn new(cloud: Cloud) -> Self {
        Self { cloud, login: Mutex::default(), nova_minor: OnceCell::new() }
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

    pub(super) async fn has(&self, service: Service) -> Result<bool, Error> {
        Ok(self.login(None).await?.base_url(service)?.is_some())
    }

    /// The highest microversion that Nova has, after the `2.`.
    pub(super) async fn nova_minor(&self) -> Result<u32, Error> {
        let ask = async || {
            let call = &Service::Compute.version_document();
            let body = self.exchange(call).await?.accepted(call)?;
            let minor = text(&body["version"], "version").strip_prefix("2.");
            minor.and_then(|minor| minor.parse().ok()).ok_or_else(|| nonsense(call))
        };
        self.nova_minor.get_or_try_init(ask).await.copied()
    }

    async fn exchange(&self, call: &Call) -> Result<Response, Error> {
        self.exchange_within(call, &mut Intake::default()).await
    }

    /// A request that is refused for its token was not acted on, so sending it again is safe.
    async fn exchange_within(&self, call: &Call, intake: &mut Intake) -> Result<Response, Error> {
        let login = self.login(None).await?;
        let response = self.send(call, &login, intake).await?;
        if response.status != UNAUTHORIZED {
            return Ok(response);
        }
        self.send(call, &*self.login(Some(&login)).await?, intake).await
    }

    /// Of the callers that find the same token `expired`, one logs in for all.
    async fn login(&self, expired: Option<&Arc<Login>>) -> Result<Arc<Login>, Error> {
        let mut current = self.login.lock().await;
        current.take_if(|current| expired.is_some_and(|expired| Arc::ptr_eq(current, expired)));
        match &*current {
            Some(login) => Ok(login.clone()),
            None => Ok(current.insert(Arc::new(Login::new(&self.cloud).await?)).clone()),
        }
    }

    async fn send(
        &self,
        call: &Call,
        login: &Login,
        intake: &mut Intake,
    ) -> Result<Response, Error> {
        let base = login.base_url(call.service)?.ok_or_else(|| {
            let region = self.cloud.region().map(|name| format!(" in the region {}", quote(name)));
            unusable(format!(
                "the cloud has no {} service{}; check the region and the interface",
                call.service.type_name(),
                region.unwrap_or_default()
            ))
        })?;
        let url = url_of(call, base, &login.project_id);
        let mut request = login
            .request(call.method.parse().map_err(|_| nonsense(call))?, url)
            .header("accept", "application/json");
        if call.service == Service::Compute && !call.path.is_empty() {
            request =
                request.header("openstack-api-version", format!("compute 2.{}", call.nova_minor));
        }
        if call.path.first().is_some_and(|first| first == ATTACHMENTS) {
            request = request.header("openstack-api-version", "volume 3.27");
        }
        if let Some(body) = &call.body {
            request = request.header("content-type", "application/json").body(body.to_string());
        }
        let response = intake.exchange(&name_of(call), request).await?;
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

fn url_of(call: &Call, mut url: Url, project_id: &str) -> Url {
    let after_version = url
        .path_segments()
        .zip(version_position(&url))
        .map_or(0, |(all, version)| all.count() - version - 1);
    if let Ok(mut path) = url.path_segments_mut() {
        if call.path.is_empty() {
            // A version's own document stands above any project in the path.
            (0..after_version).for_each(|_| _ = path.pop());
            path.push("");
        }
        path.extend(&call.path);
    }
    for (name, value) in &call.query {
        url.query_pairs_mut()
            .append_pair(name, if value == OWN_PROJECT { project_id } else { value });
    }
    url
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
