//! Wraps a call in the SDK's `RestEndpoint` trait, so that any of its `AsyncClient`s can send it.

use std::borrow::Cow;

use bytes::Bytes;
use http::{Method, Response};
use openstack_sdk_core::api::rest_endpoint::prepare_request;
use openstack_sdk_core::api::{ApiError, AsyncClient, BodyError, QueryParams, RestEndpoint};
use openstack_sdk_core::catalog::{CatalogError, ServiceEndpoint};
use openstack_sdk_core::types::{ApiVersion, ServiceType};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::urls::{base_url, version_document_url};
use crate::call::{Call, OWN_PROJECT, Service, Verb};

/// The path of volume attachments, which Cinder has from its microversion 3.27 on.
pub(crate) const ATTACHMENTS_PATH: &str = "attachments";

/// The characters to escape in a path segment: all but those that RFC 3986 leaves unreserved.
const ESCAPED_IN_SEGMENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Sends one call to its `service`, and returns the reply whatever its status is.
///
/// The SDK's own `raw_query_async` is not used, because it needs each service's versions to be
/// discovered first.
pub(super) async fn send<C: AsyncClient>(
    client: &C,
    service: &ServiceEndpoint,
    call: &Call,
) -> Result<Response<Bytes>, ApiError<C::Error>> {
    let project_id = client.get_current_project().and_then(|project| project.id);
    let Some(project_id) = project_id else {
        return Err(ApiError::Session { msg: "its token is for no project".to_owned() });
    };
    let endpoint = Endpoint { call, project_id: &project_id };
    let base = base_url(service, call.service, &project_id);
    let service = ServiceEndpoint::new(base, *service.version());
    let url = endpoint.url(&service)?;
    let (request, body) = prepare_request(&service, url, &endpoint, client)?;
    client.rest_async(request, body).await
}

/// Looks a service up in the client's catalog.
pub(super) async fn find_service<C: AsyncClient>(
    client: &C,
    service: Service,
) -> Result<ServiceEndpoint, ApiError<C::Error>> {
    let version = match service {
        // Nova's 2.0 has no microversions.
        Service::Compute => ApiVersion::new(2, 1),
        Service::Network | Service::Image => ApiVersion::new(2, 0),
        Service::BlockStorage => ApiVersion::new(3, 0),
    };
    match client.get_service_endpoint(&service_type(service), Some(&version)).await {
        // A session forgets the versions that it has discovered when it logs in again.
        Err(ApiError::Catalog { source: CatalogError::VersionUnsupported { .. } }) => {
            client.get_service_endpoint(&service_type(service), None).await
        }
        result => result,
    }
}

fn service_type(service: Service) -> ServiceType {
    match service {
        Service::Compute => ServiceType::Compute,
        Service::Network => ServiceType::Network,
        Service::Image => ServiceType::Image,
        Service::BlockStorage => ServiceType::BlockStorage,
    }
}

/// Holds a call and the project that it is made in.
struct Endpoint<'a> {
    call: &'a Call,
    project_id: &'a str,
}

impl Endpoint<'_> {
    fn url(&self, service: &ServiceEndpoint) -> Result<Url, CatalogError> {
        if self.call.path.is_empty() {
            return Ok(version_document_url(service.url().clone()));
        }
        service.build_request_url(&self.endpoint())
    }
}

impl RestEndpoint for Endpoint<'_> {
    fn method(&self) -> Method {
        match self.call.method {
            Verb::Get => Method::GET,
            Verb::Post => Method::POST,
            Verb::Put => Method::PUT,
            Verb::Delete => Method::DELETE,
        }
    }

    /// Returns the call's path. The SDK appends it to the service's URL unchanged, so each segment
    /// is escaped here, or a resource's name could lead to another path.
    fn endpoint(&self) -> Cow<'static, str> {
        let mut segments = Vec::new();
        for segment in &self.call.path {
            // A URL parser resolves these two even when they are escaped.
            if segment != "." && segment != ".." {
                segments.push(utf8_percent_encode(segment, ESCAPED_IN_SEGMENT).to_string());
            }
        }
        segments.join("/").into()
    }

    fn service_type(&self) -> ServiceType {
        service_type(self.call.service)
    }

    fn parameters(&self) -> QueryParams<'_> {
        let mut parameters = QueryParams::default();
        for (name, value) in &self.call.query {
            let value = if value == OWN_PROJECT { self.project_id } else { value };
            parameters.push(*name, value);
        }
        parameters
    }

    fn body(&self) -> Result<Option<(&'static str, Vec<u8>)>, BodyError> {
        let Some(body) = &self.call.body else { return Ok(None) };
        Ok(Some(("application/json", body.to_string().into_bytes())))
    }

    /// Returns the microversion, if the call needs one.
    fn api_version(&self) -> Option<ApiVersion> {
        match (self.call.service, self.call.path.first()?.as_str()) {
            (Service::Compute, _) => Some(ApiVersion::new(2, self.call.microversion)),
            (Service::BlockStorage, ATTACHMENTS_PATH) => Some(ApiVersion::new(3, 27)),
            _ => None,
        }
    }

    /// Pins the microversion. An SDK session may otherwise ask for the newest one, in which the
    /// body would mean something else.
    fn max_version(&self) -> Option<ApiVersion> {
        self.api_version()
    }
}
