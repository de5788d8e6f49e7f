//! The client that a provider sends its calls through, and what its failures mean.

use std::fmt;

use bytes::Bytes;
use http::Response;
use machine_api_provider::Error;
use machine_api_support::text::{quote, shortened};
use openstack_sdk::{AsyncOpenStack, RestError};
use openstack_sdk_core::api::{ApiError, AsyncClient};
use openstack_sdk_core::catalog::{CatalogError, ServiceEndpoint};
use secrecy::ExposeSecret;

use super::bounded_client::BoundedClient;
use super::cloud::unusable;
use super::endpoint::{find_service, send};
use super::failure::{name_of, unreachable};
use super::ignored_keys::{with_ignored_insecure, with_ignored_keys};
use super::secrets::hide_in_refusal;
use super::transport::Fault;
use crate::call::{Call, Service};

pub(super) enum Client {
    Bounded(Box<BoundedClient>),
    /// The program's own session.
    Sdk(Box<AsyncOpenStack>),
}

impl Client {
    pub(super) fn region(&self) -> Option<String> {
        match self {
            Self::Bounded(client) => client.cloud.region().map(str::to_owned),
            Self::Sdk(session) => session.get_region_name(),
        }
    }

    /// Sends one call, and returns the reply whatever its status is.
    pub(super) async fn send(&self, call: &Call) -> Result<Response<Bytes>, Error> {
        match self {
            Self::Bounded(client) => {
                let reply = self.send_through(&**client, call).await;
                reply.map_err(|error| with_ignored_insecure(error, &client.cloud))
            }
            Self::Sdk(session) => {
                // The session may log in again during the call.
                let before = session.get_auth_token();
                let reply = self.send_through(&**session, call).await?;
                let tokens = [before, session.get_auth_token()];
                let tokens = tokens.iter().flatten().map(|token| token.expose_secret());
                Ok(hide_in_refusal(reply, &tokens.collect::<Vec<_>>()))
            }
        }
    }

    async fn send_through<C>(&self, client: &C, call: &Call) -> Result<Response<Bytes>, Error>
    where
        C: AsyncClient<Error: ClientError>,
    {
        let doing = &name_of(call);
        let endpoint = find_service(client, call.service).await;
        let endpoint = endpoint.map_err(|error| self.explain(error, call.service, doing))?;
        match send(client, &endpoint, call).await {
            Ok(reply) => Ok(reply),
            Err(ApiError::Client { source }) => Err(source.into_error(doing, Some(&endpoint))),
            Err(other) => Err(self.explain(other, call.service, doing)),
        }
    }

    /// Whether the cloud has this service.
    pub(super) async fn has(&self, service: Service) -> Result<bool, Error> {
        match self {
            Self::Bounded(client) => self.is_in_catalog(&**client, service).await,
            Self::Sdk(session) => self.is_in_catalog(&**session, service).await,
        }
    }

    async fn is_in_catalog<C>(&self, client: &C, service: Service) -> Result<bool, Error>
    where
        C: AsyncClient<Error: ClientError>,
    {
        match find_service(client, service).await {
            Ok(_) => Ok(true),
            Err(ApiError::Catalog { source: CatalogError::ServiceNotConfigured { .. } }) => {
                Ok(false)
            }
            Err(error) => Err(self.explain(error, service, "reading the catalog")),
        }
    }

    fn explain(&self, error: ApiError<impl ClientError>, service: Service, doing: &str) -> Error {
        let service = service.type_name();
        match error {
            ApiError::Client { source } => source.into_error(doing, None),
            ApiError::Catalog { source: CatalogError::ServiceNotConfigured { interface, .. } } => {
                let mut message = format!("the cloud has no {service} service");
                if let Some(region) = self.region() {
                    message += &format!(" in the region {}", quote(&region));
                }
                if let Some(interface) = interface {
                    message += &format!(" on the {interface} interface");
                }
                let error = unusable(message + "; check the region and the interface");
                match self {
                    Self::Bounded(client) => with_ignored_keys(error, &client.cloud),
                    Self::Sdk(_) => error,
                }
            }
            ApiError::Catalog { source } => {
                let why = shortened(&source.to_string());
                let message = format!("the catalog has no usable {service} service: {why}");
                unusable(message).with_source(source)
            }
            other => {
                let why = shortened(&other.to_string());
                unusable(format!("{doing} cannot be sent: {why}; check how the session logs in"))
                    .with_source(other)
            }
        }
    }
}

/// The SDK's session would show its whole catalog.
impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bounded(client) => client.cloud.fmt(f),
            Self::Sdk(_) => f
                .debug_struct("AsyncOpenStack")
                .field("region", &self.region())
                .finish_non_exhaustive(),
        }
    }
}

/// The error of one of the two clients.
trait ClientError: std::error::Error + Send + Sync + 'static {
    /// Returns the error for the caller. `doing` names the request, which was for `service`.
    fn into_error(self, doing: &str, service: Option<&ServiceEndpoint>) -> Error;
}

impl ClientError for Fault {
    fn into_error(self, doing: &str, service: Option<&ServiceEndpoint>) -> Error {
        Fault::into_error(self, doing, service)
    }
}

impl ClientError for RestError {
    fn into_error(self, doing: &str, service: Option<&ServiceEndpoint>) -> Error {
        match self {
            Self::Communication { source } => Fault::NoReply(source).into_error(doing, service),
            other => unreachable(doing, service, other),
        }
    }
}
