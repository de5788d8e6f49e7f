//! The default client: the SDK's `AsyncClient` over our bounded transport.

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
use super::ignored_keys::with_ignored_keys;
use super::login::Login;
use super::transport::{Fault, read_reply};

/// Logs in at its first use, and again when its token has expired.
pub(super) struct BoundedClient {
    pub(super) cloud: Cloud,
    login: tokio::sync::Mutex<Option<Arc<Login>>>,
    /// The project of the last login. The SDK asks for it where we cannot wait for a login to end.
    project: Mutex<Option<Project>>,
}

impl BoundedClient {
    pub(super) fn new(cloud: Cloud) -> Self {
        Self { cloud, login: tokio::sync::Mutex::default(), project: Mutex::default() }
    }

    /// Of the callers that find the same token `expired`, one logs in for all.
    async fn login(&self, expired: Option<&Arc<Login>>) -> Result<Arc<Login>, Fault> {
        let mut current = self.login.lock().await;
        current.take_if(|current| expired.is_some_and(|expired| Arc::ptr_eq(current, expired)));
        if let Some(login) = &*current {
            return Ok(login.clone());
        }
        let login = Login::new(&self.cloud).await;
        let login = login.map_err(|error| Fault::Login(with_ignored_keys(error, &self.cloud)))?;
        *self.project.lock().unwrap_or_else(PoisonError::into_inner) = Some(login.project.clone());
        Ok(current.insert(Arc::new(login)).clone())
    }

    /// A request that is refused for its token was not acted on, so sending it again is safe.
    async fn exchange(&self, request: Builder, body: Vec<u8>) -> Result<Response<Bytes>, Fault> {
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

async fn send(request: http::Request<Bytes>, login: &Login) -> Result<Response<Bytes>, Fault> {
    let mut request = reqwest::Request::try_from(request)?;
    // The SDK ends a URL that has no parameters with a `?`.
    if request.url().query() == Some("") {
        request.url_mut().set_query(None);
    }
    login.authorize(&mut request);
    let reply = read_reply(login.client.execute(request).await).await?;
    Ok(login.hide_token(reply))
}

impl RestClient for BoundedClient {
    type Error = Fault;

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
    ) -> Result<ServiceEndpoint, ApiError<Fault>> {
        let login = self.login(None).await.map_err(ApiError::client)?;
        Ok(login.catalog.find(service)?)
    }

    async fn rest_async(
        &self,
        request: Builder,
        body: Vec<u8>,
    ) -> Result<Response<Bytes>, ApiError<Fault>> {
        self.exchange(request, body).await.map_err(ApiError::client)
    }

    async fn rest_read_body_async(
        &self,
        _: Builder,
        _: BoxedAsyncRead,
    ) -> Result<Response<Bytes>, ApiError<Fault>> {
        Err(no_streams())
    }

    async fn download_async(
        &self,
        _: Builder,
        _: Vec<u8>,
    ) -> Result<(HeaderMap, BoxedAsyncRead), ApiError<Fault>> {
        Err(no_streams())
    }
}

/// A stream has no bound, and none of our calls is one.
fn no_streams() -> ApiError<Fault> {
    ApiError::Session { msg: "this client neither uploads nor downloads streams".to_owned() }
}
