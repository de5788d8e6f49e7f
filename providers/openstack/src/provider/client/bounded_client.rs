//! Implements the SDK's `AsyncClient` over our own `transport`, which bounds redirects and replies.
//!
//! This is the client that a provider uses, unless the program passes in an SDK session.

use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use http::request::Builder;
use http::{HeaderMap, Response, StatusCode};
use machine_api_provider::async_trait;
use openstack_sdk_auth_core::types::Project;
use openstack_sdk_core::api::{ApiError, AsyncClient, RestClient};
use openstack_sdk_core::catalog::ServiceEndpoint;
use openstack_sdk_core::types::{ApiVersion, BoxedAsyncRead, ServiceType};

use super::cloud::Cloud;
use super::ignored_keys::mention_ignored_keys;
use super::login::Login;
use super::transport::{TransportError, receive};

/// Sends requests to one cloud. It logs in at its first use, and again when its token has expired.
pub(super) struct BoundedClient {
    pub(super) cloud: Cloud,
    login: tokio::sync::Mutex<Option<Arc<Login>>>,
    /// The project of the last login. It has its own lock, because the SDK asks for it from
    /// synchronous code, which cannot wait for a login to end.
    project: Mutex<Option<Project>>,
}

impl BoundedClient {
    pub(super) fn new(cloud: Cloud) -> Self {
        Self { cloud, login: tokio::sync::Mutex::default(), project: Mutex::default() }
    }

    /// Returns the current login. It logs in first if there is none, or if that one is `expired`.
    ///
    /// When several callers find the same token expired, only the first of them logs in.
    async fn login(&self, expired: Option<&Arc<Login>>) -> Result<Arc<Login>, TransportError> {
        let mut current = self.login.lock().await;
        if let Some(login) = &*current {
            let has_expired = expired.is_some_and(|expired| Arc::ptr_eq(login, expired));
            if !has_expired {
                return Ok(login.clone());
            }
        }
        // If the login fails, the next caller must not be given the expired token.
        *current = None;
        let login = Login::new(&self.cloud).await;
        let login = login
            .map_err(|error| TransportError::Login(mention_ignored_keys(error, &self.cloud)))?;
        *self.project.lock().unwrap_or_else(PoisonError::into_inner) = Some(login.project.clone());
        Ok(current.insert(Arc::new(login)).clone())
    }

    /// Sends a request. If its token is refused, it logs in again and sends the request once more.
    /// That is safe, because the cloud has not acted on the first.
    async fn send_with_login(
        &self,
        request: Builder,
        body: Vec<u8>,
    ) -> Result<Response<Bytes>, TransportError> {
        let request = request.body(Bytes::from(body))?;
        let login = self.login(None).await?;
        let reply = send(request.clone(), &login).await?;
        if reply.status() != StatusCode::UNAUTHORIZED {
            return Ok(reply);
        }
        let login = self.login(Some(&login)).await?;
        send(request, &login).await
    }
}

async fn send(
    request: http::Request<Bytes>,
    login: &Login,
) -> Result<Response<Bytes>, TransportError> {
    let mut request = reqwest::Request::try_from(request)?;
    // The SDK ends a URL that has no parameters with a `?`.
    if request.url().query() == Some("") {
        request.url_mut().set_query(None);
    }
    login.authorize(&mut request);
    let reply = receive(login.client.execute(request).await).await?;
    Ok(login.redact_token(reply))
}

impl RestClient for BoundedClient {
    type Error = TransportError;

    fn get_current_project(&self) -> Option<Project> {
        self.project.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[async_trait]
impl AsyncClient for BoundedClient {
    async fn get_service_endpoint(
        &self,
        service: &ServiceType,
        _: Option<&ApiVersion>,
    ) -> Result<ServiceEndpoint, ApiError<TransportError>> {
        let login = self.login(None).await.map_err(ApiError::client)?;
        Ok(login.catalog.find(service)?)
    }

    async fn rest_async(
        &self,
        request: Builder,
        body: Vec<u8>,
    ) -> Result<Response<Bytes>, ApiError<TransportError>> {
        self.send_with_login(request, body).await.map_err(ApiError::client)
    }

    async fn rest_read_body_async(
        &self,
        _: Builder,
        _: BoxedAsyncRead,
    ) -> Result<Response<Bytes>, ApiError<TransportError>> {
        Err(streams_unsupported())
    }

    async fn download_async(
        &self,
        _: Builder,
        _: Vec<u8>,
    ) -> Result<(HeaderMap, BoxedAsyncRead), ApiError<TransportError>> {
        Err(streams_unsupported())
    }
}

/// Returns the error for a streamed body, which would have no size limit. No call of ours has one.
fn streams_unsupported() -> ApiError<TransportError> {
    ApiError::Session { msg: "this client neither uploads nor downloads streams".to_owned() }
}
