//! Sends a call through either of the two HTTP clients, and translates their errors.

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
use super::endpoint::{find_service, send};
use super::errors::no_reply;
use super::ignored_keys::{mention_ignored_insecure, mention_ignored_keys};
use super::redact::redact_error_reply;
use super::transport::TransportError;
use crate::call::{Call, Service};
use crate::errors::configuration_error;

/// Holds the client that a provider sends its calls through.
pub(super) enum Backend {
    /// Our own client, which limits redirects and the size of replies.
    Bounded(Box<BoundedClient>),
    /// The session of `openstack_sdk` that the program has passed in.
    Sdk(Box<AsyncOpenStack>),
}

impl Backend {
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
                let result = self.send_through(&**client, call).await;
                result.map_err(|error| mention_ignored_insecure(error, &client.cloud))
            }
            Self::Sdk(session) => {
                // The session may log in again during the call, so a reply could repeat two tokens.
                let token_before = session.get_auth_token();
                let reply = self.send_through(&**session, call).await?;
                let token_after = session.get_auth_token();
                let tokens = token_before.iter().chain(&token_after);
                let secrets: Vec<_> = tokens.map(|token| token.expose_secret()).collect();
                Ok(redact_error_reply(reply, &secrets))
            }
        }
    }

    async fn send_through<C>(&self, client: &C, call: &Call) -> Result<Response<Bytes>, Error>
    where
        C: AsyncClient<Error: ClientError>,
    {
        let operation = &call.name();
        let endpoint = find_service(client, call.service)
            .await
            .map_err(|error| self.translate_error(error, call.service, operation))?;
        match send(client, &endpoint, call).await {
            Ok(reply) => Ok(reply),
            Err(ApiError::Client { source }) => Err(source.into_error(operation, Some(&endpoint))),
            Err(other) => Err(self.translate_error(other, call.service, operation)),
        }
    }

    /// Returns whether the cloud's catalog has this service.
    pub(super) async fn has_service(&self, service: Service) -> Result<bool, Error> {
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
            Err(error) => Err(self.translate_error(error, service, "reading the catalog")),
        }
    }

    /// Turns an error of the SDK into ours. `operation` names what failed.
    fn translate_error(
        &self,
        error: ApiError<impl ClientError>,
        service: Service,
        operation: &str,
    ) -> Error {
        match error {
            ApiError::Client { source } => source.into_error(operation, None),
            ApiError::Catalog { source: CatalogError::ServiceNotConfigured { interface, .. } } => {
                self.missing_service_error(service, interface.as_deref())
            }
            ApiError::Catalog { source } => {
                let service = service.type_name();
                let cause = shortened(&source.to_string());
                let message = format!("the catalog has no usable {service} service: {cause}");
                configuration_error(message).with_source(source)
            }
            other => {
                let cause = shortened(&other.to_string());
                let message =
                    format!("{operation} cannot be sent: {cause}; check how the session logs in");
                configuration_error(message).with_source(other)
            }
        }
    }

    fn missing_service_error(&self, service: Service, interface: Option<&str>) -> Error {
        let mut message = format!("the cloud has no {} service", service.type_name());
        if let Some(region) = self.region() {
            message += &format!(" in the region {}", quote(&region));
        }
        if let Some(interface) = interface {
            message += &format!(" on the {interface} interface");
        }
        let error = configuration_error(message + "; check the region and the interface");
        match self {
            Self::Bounded(client) => mention_ignored_keys(error, &client.cloud),
            Self::Sdk(_) => error,
        }
    }
}

// This is not derived, because the SDK's session would show its whole catalog.
impl fmt::Debug for Backend {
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

/// Is implemented by the error type of each of the two clients.
trait ClientError: std::error::Error + Send + Sync + 'static {
    /// Returns the error for the caller. `operation` names the request, which went to `endpoint`.
    fn into_error(self, operation: &str, endpoint: Option<&ServiceEndpoint>) -> Error;
}

impl ClientError for TransportError {
    fn into_error(self, operation: &str, endpoint: Option<&ServiceEndpoint>) -> Error {
        TransportError::into_error(self, operation, endpoint)
    }
}

impl ClientError for RestError {
    fn into_error(self, operation: &str, endpoint: Option<&ServiceEndpoint>) -> Error {
        match self {
            Self::Communication { source } => {
                TransportError::NoReply(source).into_error(operation, endpoint)
            }
            other => no_reply(operation, endpoint, other),
        }
    }
}
