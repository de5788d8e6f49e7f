//! Keeps one provider for each set of credentials, so that a reconcile need not log in again.
//!
//! The credentials Secret is read on every reconcile, and a provider is replaced when its data has
//! changed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use machine_api_provider::{Credentials, Error, Provider};

use super::namespace::Namespace;

/// The size at which the whole cache is emptied, since nothing tells us that a Secret is gone.
const MAX_PROVIDERS: usize = 1024;

/// The user's function that makes a provider from credentials.
type Connect<R> = dyn Fn(&Credentials) -> Result<Arc<dyn Provider<R>>, Error> + Send + Sync;

/// Makes providers on demand, and keeps them.
pub(super) struct ProviderCache<R> {
    connect: Box<Connect<R>>,
    /// The providers, by namespace and by credentials without the Secret's data.
    entries: Mutex<HashMap<String, CachedProvider<R>>>,
}

struct CachedProvider<R> {
    /// The credentials that the provider was made from, with the Secret's data.
    credentials: Credentials,
    provider: Arc<dyn Provider<R>>,
}

impl<R> ProviderCache<R> {
    pub(super) fn new(connect: Box<Connect<R>>) -> Self {
        Self { connect, entries: Mutex::default() }
    }

    /// Reads the Secret that `credentials` names, and returns the provider for what it holds now.
    pub(super) async fn get_or_connect(
        &self,
        namespace: &Namespace,
        mut credentials: Credentials,
    ) -> Result<Arc<dyn Provider<R>>, Error> {
        // `Debug` shows everything but the data, so a rotated Secret replaces its old entry.
        let cache_key = format!("{} {credentials:?}", namespace.name());

        if let Some(secret_name) = &credentials.secret_name {
            let data = namespace.read_secret_data(secret_name).await?;
            for (key, value) in data {
                credentials = credentials.with_data(key, value.0);
            }
        }

        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = entries.get(&cache_key)
            && cached.credentials == credentials
        {
            return Ok(cached.provider.clone());
        }
        if entries.len() >= MAX_PROVIDERS {
            entries.clear();
        }
        let provider = (self.connect)(&credentials)?;
        entries.insert(cache_key, CachedProvider { credentials, provider: provider.clone() });
        Ok(provider)
    }
}
