//! Sends calls, parses their replies, and follows the pages of a list.

use std::collections::HashSet;
use std::fmt;

use machine_api_provider::Error;
use openstack_sdk::AsyncOpenStack;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::backend::Backend;
use super::bounded_client::BoundedClient;
use super::cloud::Cloud;
use super::errors::{malformed_reply, refused};
use super::limits::ReadBudget;
use super::redact::REQUEST_ID_HEADER;
use crate::call::{Call, Reply, Service};
use crate::json::{items, text};
use crate::plan::groups;
use crate::plan::lookups::Lookups;

const NOT_FOUND: u16 = 404;

/// Sends calls to one project and region of a cloud.
pub(crate) struct Session {
    backend: Backend,
    /// Nova's highest microversion, once it has been asked for.
    max_microversion: OnceCell<u8>,
}

impl Session {
    /// Returns a session that logs in with an entry of `clouds.yaml`.
    pub(crate) fn for_cloud(cloud: Cloud) -> Self {
        let backend = Backend::Bounded(Box::new(BoundedClient::new(cloud)));
        Self { backend, max_microversion: OnceCell::new() }
    }

    /// Returns a session that sends its calls through a session of `openstack_sdk`.
    pub(crate) fn for_sdk(session: AsyncOpenStack) -> Self {
        Self { backend: Backend::Sdk(Box::new(session)), max_microversion: OnceCell::new() }
    }

    /// Returns the region, if one is set.
    pub(crate) fn region(&self) -> Option<String> {
        self.backend.region()
    }

    /// Returns whether the cloud's catalog has this service.
    pub(crate) async fn has_service(&self, service: Service) -> Result<bool, Error> {
        self.backend.has_service(service).await
    }

    /// Returns every resource that a `list` or a `get` call finds. A `get` of a resource that does
    /// not exist finds none. A server, a port or a volume in the result always has an `id`.
    pub(crate) async fn find(&self, call: &Call) -> Result<Vec<Value>, Error> {
        let resources = self.find_unchecked(call).await?;
        // Their IDs go into later calls, where an empty filter would match the whole project.
        let needs_id = matches!(
            call.reply,
            Reply::List("servers" | "ports" | "volumes") | Reply::One("server" | "port" | "volume")
        );
        if needs_id && resources.iter().any(|resource| text(resource, "id").is_empty()) {
            return Err(malformed_reply(call, "has no `id` for a resource"));
        }
        Ok(resources)
    }

    async fn find_unchecked(&self, call: &Call) -> Result<Vec<Value>, Error> {
        if let Reply::List(key) = call.reply {
            return self.list_all_pages(call, key).await;
        }
        let response = self.send(call).await?;
        if response.status == NOT_FOUND {
            return Ok(Vec::new());
        }
        Ok(vec![response.into_resource(call)?])
    }

    async fn list_all_pages(&self, call: &Call, key: &str) -> Result<Vec<Value>, Error> {
        let mut resources = Vec::new();
        let mut first_ids = HashSet::new();
        let mut budget = ReadBudget::default();
        let mut page_call = call.clone();
        loop {
            let mut body = self.send_within(&page_call, &mut budget).await?.into_json(call)?;
            let Some(Value::Array(page)) = body.get_mut(key).map(Value::take) else {
                return Err(malformed_reply(call, &format!("has no list under `{key}`")));
            };
            let Some(first) = page.first() else { return Ok(resources) };
            // A cloud that ignores the marker or the offset sends the same page again.
            let is_new_page = first_ids.insert(text(first, "id").to_owned());
            if !is_new_page {
                return Ok(resources);
            }
            resources.extend(page);

            if let Some(marker) = next_page_marker(&body, key) {
                page_call = call.clone().with_query("marker", [marker]);
            } else if call.path == [groups::PATH] {
                // Nova truncates this list without a link to the next page, and pages it by offset.
                page_call = call.clone().with_query("offset", [resources.len()]);
            } else {
                return Ok(resources);
            }
        }
    }

    /// Runs `resolve` once to collect its queries, sends them, and runs it again with the results.
    pub(crate) async fn resolve<T>(
        &self,
        resolve: impl Fn(&mut Lookups) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut lookups = Lookups::after_steps(0);
        resolve(&mut lookups)?;
        let mut results = Vec::new();
        for query in lookups.queries() {
            results.push(self.find(&query.call).await?);
        }
        lookups.set_results(results);
        resolve(&mut lookups)
    }

    /// Creates a resource and returns it. The result always has an `id`.
    pub(crate) async fn create(&self, call: &Call) -> Result<Value, Error> {
        let created = self.send(call).await?.into_resource(call)?;
        if text(&created, "id").is_empty() {
            return Err(malformed_reply(call, "has no `id` for the new resource"));
        }
        Ok(created)
    }

    /// Sends a call for which only success or failure matters.
    pub(crate) async fn update(&self, call: &Call) -> Result<(), Error> {
        self.send(call).await?.check_status(call)
    }

    /// Deletes a resource. One that is already gone counts as deleted.
    pub(crate) async fn delete(&self, call: &Call) -> Result<(), Error> {
        let response = self.send(call).await?;
        if response.status == NOT_FOUND { Ok(()) } else { response.check_status(call) }
    }

    /// Returns the part of Nova's highest microversion after the `2.`.
    pub(crate) async fn max_microversion(&self) -> Result<u8, Error> {
        self.max_microversion.get_or_try_init(|| self.fetch_max_microversion()).await.copied()
    }

    async fn fetch_max_microversion(&self) -> Result<u8, Error> {
        let call = &Service::Compute.version_document();
        let body = self.send(call).await?.into_json(call)?;
        let malformed = || malformed_reply(call, "has no microversion 2.N under `version.version`");
        let minor = text(&body["version"], "version").strip_prefix("2.").ok_or_else(malformed)?;
        let minor: u32 = minor.parse().map_err(|source| malformed().with_source(source))?;
        // openstack_sdk counts in a byte, and every microversion that we ask for fits in one.
        Ok(u8::try_from(minor).unwrap_or(u8::MAX))
    }

    async fn send(&self, call: &Call) -> Result<Response, Error> {
        self.send_within(call, &mut ReadBudget::default()).await
    }

    async fn send_within(&self, call: &Call, budget: &mut ReadBudget) -> Result<Response, Error> {
        let response = self.backend.send(call).await?;
        budget.count_page(&call.name(), response.body())?;
        let request_id = response.headers().get(REQUEST_ID_HEADER).and_then(|id| id.to_str().ok());
        Ok(Response {
            status: response.status().as_u16(),
            body: serde_json::from_slice(response.body()),
            request_id: request_id.map(str::to_owned),
        })
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.backend.fmt(f)
    }
}

/// Holds a reply of any status.
struct Response {
    status: u16,
    /// The parsed body. One that is not JSON matters only to a caller that needs the body.
    body: serde_json::Result<Value>,
    request_id: Option<String>,
}

impl Response {
    /// Fails if the cloud refused the call.
    fn check_status(&self, call: &Call) -> Result<(), Error> {
        if (200..300).contains(&self.status) {
            return Ok(());
        }
        let body = self.body.as_ref().unwrap_or(&Value::Null);
        Err(refused(call, self.status, body, self.request_id.as_deref()))
    }

    /// Returns the body of a successful reply.
    fn into_json(self, call: &Call) -> Result<Value, Error> {
        self.check_status(call)?;
        self.body.map_err(|source| malformed_reply(call, "is not JSON").with_source(source))
    }

    /// Returns the one resource in a successful reply.
    fn into_resource(self, call: &Call) -> Result<Value, Error> {
        let mut body = self.into_json(call)?;
        match call.reply {
            Reply::One(key) if !key.is_empty() => match body.get_mut(key) {
                Some(resource) if resource.is_object() => Ok(resource.take()),
                _ => Err(malformed_reply(call, &format!("has no object under `{key}`"))),
            },
            _ if body.is_object() => Ok(body),
            _ => Err(malformed_reply(call, "is not a JSON object")),
        }
    }
}

/// Returns the `marker` parameter of the link to the next page, if there is one.
///
/// The link itself is not followed. Behind a proxy its host is often wrong, and the token must not
/// be sent anywhere else.
fn next_page_marker(body: &Value, key: &str) -> Option<String> {
    let plural_links = items(body, &format!("{key}_links"));
    let singular_links = items(body, &format!("{}_links", key.trim_end_matches('s')));
    let next_link = plural_links.iter().chain(singular_links).find(|link| link["rel"] == "next");
    let url = match next_link {
        Some(link) => &link["href"],
        // Glance has its link at the top of the reply.
        None => &body["next"],
    };
    let (_, query) = url.as_str()?.split_once('?')?;
    let mut parameters = url::form_urlencoded::parse(query.as_bytes());
    let (_, marker) = parameters.find(|(name, _)| name == "marker")?;
    Some(marker.into_owned())
}
