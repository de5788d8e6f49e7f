//! Reads what an object needs from its own namespace, and keeps the providers made from that.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use kube::core::{ApiResource, DynamicObject, GroupVersionKind};
use kube::{Api, Client};
use machine_api_provider::{Credentials, Error, ErrorKind, Provider, UserData};
use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::quote;
use machine_api_types::k8s_openapi::api::core::v1::Secret;

use super::cause;
use super::managed::Boot;

/// Beyond this all are dropped, since nothing tells us that a Secret is gone.
const MAX_PROVIDERS: usize = 1024;

type Connect<R> = dyn Fn(&Credentials) -> Result<Arc<dyn Provider<R>>, Error> + Send + Sync;
type Kept<R> = (Credentials, Arc<dyn Provider<R>>);

pub(super) struct Providers<R> {
    connect: Box<Connect<R>>,
    /// By the namespace, and the credentials without their data.
    kept: Mutex<HashMap<String, Kept<R>>>,
}

impl<R> Providers<R> {
    pub(super) fn new(connect: Box<Connect<R>>) -> Self {
        Self { connect, kept: Mutex::default() }
    }

    pub(super) async fn get(
        &self,
        namespace: &Namespace<'_>,
        mut credentials: Credentials,
    ) -> Result<Arc<dyn Provider<R>>, Error> {
        let key = format!("{} {credentials:?}", namespace.name);
        if let Some(name) = &credentials.secret_name {
            let data = namespace.secret(name).await?.data.unwrap_or_default();
            credentials =
                data.into_iter().fold(credentials, |all, (key, value)| all.with_data(key, value.0));
        }
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, provider)) = kept.get(&key).filter(|(same, _)| *same == credentials) {
            return Ok(provider.clone());
        }
        if kept.len() >= MAX_PROVIDERS {
            kept.clear();
        }
        let provider = (self.connect)(&credentials)?;
        kept.insert(key, (credentials, provider.clone()));
        Ok(provider)
    }
}

/// What goes into a new instance beside its spec.
#[derive(Default)]
pub(super) struct Extras {
    pub(super) user_data: Option<UserData>,
    pub(super) failure_domain: Option<String>,
}

pub(super) struct Namespace<'a> {
    pub(super) client: &'a Client,
    pub(super) name: &'a str,
}

impl Namespace<'_> {
    /// `None` while Cluster API has yet to provide them.
    pub(super) async fn extras(&self, boot: Boot) -> Result<Option<Extras>, Error> {
        let (name, key, failure_domain) = match boot {
            Boot::Nothing => return Ok(Some(Extras::default())),
            Boot::OwnerToCome => return Ok(None),
            Boot::Unowned => return Ok((!self.has_cluster_api().await?).then(Extras::default)),
            Boot::Secret(name, key) => (name, key, None),
            Boot::Owner(api_version, name) => {
                let (group, version) = api_version.split_once('/').unwrap_or_default();
                let resource =
                    ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, "Machine"));
                let api = Api::<DynamicObject>::namespaced_with(
                    self.client.clone(),
                    self.name,
                    &resource,
                );
                let machine =
                    self.read(&api, "Machine", &name, is_dns_subdomain(version)).await?.data;
                let text = |pointer| {
                    machine
                        .pointer(pointer)?
                        .as_str()
                        .filter(|text| !text.is_empty())
                        .map(str::to_owned)
                };
                let Some(name) = text("/spec/bootstrap/dataSecretName") else { return Ok(None) };
                (name, "value", text("/spec/failureDomain"))
            }
        };
        let data =
            self.secret(&name).await?.data.and_then(|mut data| data.remove(key)).ok_or_else(
                || {
                    Error::new(
                        ErrorKind::Configuration,
                        format!("the Secret {} has no {key}; add it", quote(&name)),
                    )
                },
            )?;
        Ok(Some(Extras { user_data: Some(data.0.into()), failure_domain }))
    }

    pub(super) async fn has_cluster_api(&self) -> Result<bool, Error> {
        let served = self.client.list_api_groups().await.map_err(|error| {
            Error::new(
                ErrorKind::Transient,
                format!("the API groups cannot be listed: {}", cause(&error)),
            )
        })?;
        Ok(served.groups.iter().any(|group| group.name == "cluster.x-k8s.io"))
    }

    async fn secret(&self, name: &str) -> Result<Secret, Error> {
        self.read(&Api::namespaced(self.client.clone(), self.name), "Secret", name, true).await
    }

    async fn read<K>(
        &self,
        api: &Api<K>,
        kind: &str,
        name: &str,
        can_exist: bool,
    ) -> Result<K, Error>
    where
        K: Clone + serde::de::DeserializeOwned + std::fmt::Debug,
    {
        // kube puts a name into the path as it is, where `..` would leave the namespace.
        let found =
            if can_exist && is_dns_subdomain(name) { api.get_opt(name).await } else { Ok(None) };
        let subject = format!("the {kind} {}", quote(name));
        let found = found.map_err(|error| {
            let is_forbidden = matches!(&error, kube::Error::Api(status) if status.is_forbidden());
            let kind = if is_forbidden { ErrorKind::Unauthorized } else { ErrorKind::Transient };
            Error::new(kind, format!("{subject} cannot be read: {}", cause(&error)))
        })?;
        found.ok_or_else(|| {
            let message =
                format!("{subject} does not exist in the namespace {}; create it", self.name);
            Error::new(ErrorKind::Configuration, message)
        })
    }
}
