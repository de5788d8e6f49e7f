//! Pairs machines and clusters with the provider for IBM Cloud.

use std::time::{Duration, Instant};

use machine_api::ibmcloud::{Endpoints, IbmCloudProvider, ImageFile};
use machine_api::prelude::{Context, Object, Progress};
use machine_api::provider::{Error, ErrorKind, async_trait};
use machine_api::types::install::InstallConfig;

use crate::provider_options::ProviderOptions;
use crate::resource::{
    CloudResource, LaunchOptions, Operation, OwnedResource, validated, with_provider,
};

/// Holds the one provider of a run, so that all objects share its token.
#[derive(Default)]
pub(crate) struct Account {
    provider: Option<IbmCloudProvider>,
}

impl Account {
    /// Pairs a Machine or an install-config with the provider.
    pub(crate) fn resource_for(
        &mut self,
        object: Object,
        options: &ProviderOptions<'_>,
        context: &Context,
    ) -> Result<Box<dyn CloudResource>, Error> {
        let provider = match &self.provider {
            Some(provider) => provider.clone(),
            None => self.provider.insert(new_provider(options, context)?).clone(),
        };
        match object {
            Object::Machine(machine) => Ok(with_provider(*machine, provider)),
            Object::InstallConfig(config) => {
                Ok(Box::new(Cluster::new(provider, *config, options, context)?))
            }
            other => {
                let message = format!("there is no provider for {}", other.kind());
                Err(Error::new(ErrorKind::Configuration, message))
            }
        }
    }
}

/// Creates the provider. Each endpoint comes from the environment, or else the install-config, or
/// else the Infrastructure.
fn new_provider(
    options: &ProviderOptions<'_>,
    context: &Context,
) -> Result<IbmCloudProvider, Error> {
    let mut endpoints = Endpoints::default();
    for (service, url) in &context.facts().service_endpoints {
        endpoints = endpoints.with(&service.as_str().into(), url)?;
    }
    if let Some(Object::InstallConfig(config)) = &options.install_config
        && let Some(platform) = &config.platform
        && let Some(ibmcloud) = &platform.ibmcloud
    {
        endpoints = Endpoints::from_platform(ibmcloud)?.or(endpoints);
    }
    let mut provider = IbmCloudProvider::from_env(endpoints)?;
    if options.pointer_ignition {
        provider = provider.with_pointer_ignition();
    }
    Ok(provider)
}

/// Represents the infrastructure of one install-config, and its boot image.
struct Cluster {
    provider: IbmCloudProvider,
    config: InstallConfig,
    id: String,
    image: Option<ImageFile>,
    /// The last step on the infrastructure. An upload takes many steps, and need not list the
    /// infrastructure again at each of them.
    last_step: Option<InfrastructureStep>,
}

/// Holds the result of one call of `ensure_cluster`.
struct InfrastructureStep {
    progress: Progress,
    finished_at: Instant,
}

impl InfrastructureStep {
    /// Returns whether the provider needs no other call yet.
    fn is_current(&self) -> bool {
        match self.progress.retry_after() {
            Some(delay) => self.finished_at.elapsed() < delay,
            None => true,
        }
    }
}

impl Cluster {
    fn new(
        provider: IbmCloudProvider,
        config: InstallConfig,
        options: &ProviderOptions<'_>,
        context: &Context,
    ) -> Result<Self, Error> {
        let Some(id) = context.cluster_id.clone() else {
            return Err(Error::new(ErrorKind::Configuration, "a cluster needs --cluster-id"));
        };
        let image = match options.image {
            Some(path) => Some(ImageFile::open(path, options.image_sha256)?),
            None => None,
        };
        Ok(Self { provider, config, id, image, last_step: None })
    }

    /// Takes one step on the infrastructure, and one on the boot image if there is one.
    async fn ensure(&mut self, context: &Context) -> Result<Progress, Error> {
        let config = validated(&self.config, context)?;
        let Some(file) = &mut self.image else {
            return self.provider.ensure_cluster(&config, &self.id).await;
        };
        let step = match self.last_step.take() {
            Some(step) if step.is_current() => step,
            _ => {
                let progress = self.provider.ensure_cluster(&config, &self.id).await?;
                InfrastructureStep { progress, finished_at: Instant::now() }
            }
        };
        let infrastructure = step.progress.clone();
        self.last_step = Some(step);
        // The upload and the import go on beside the load balancers, which are as slow.
        let image = self.provider.ensure_image(&config, &self.id, file).await?;
        Ok(combine(infrastructure, image))
    }
}

/// Returns the progress of the whole cluster, which is that of the part to continue next.
fn combine(infrastructure: Progress, image: Progress) -> Progress {
    match (infrastructure, image) {
        (Progress::Ready(mut cluster), Progress::Ready(image)) => {
            cluster.warnings.extend(image.warnings);
            Progress::Ready(cluster)
        }
        (Progress::Ready(_), image) => image,
        (_, image) if image.retry_after() == Some(Duration::ZERO) => image,
        (infrastructure, _) => infrastructure,
    }
}

#[async_trait(?Send)]
impl CloudResource for Cluster {
    async fn step(
        &mut self,
        operation: Operation,
        _: &LaunchOptions,
        context: &Context,
    ) -> Result<Progress, Error> {
        match operation {
            Operation::Ensure => self.ensure(context).await,
            Operation::Observe => self.provider.observe_cluster(&self.config, &self.id).await,
            Operation::Delete => self.provider.delete_cluster(&self.config, &self.id).await,
        }
    }

    async fn owned_resources(&self) -> Result<Vec<OwnedResource>, Error> {
        let mut resources = Vec::new();
        for owned in self.provider.owned_resources(&self.config, &self.id).await? {
            resources.push(OwnedResource { kind: owned.kind, name: owned.name, id: owned.id });
        }
        Ok(resources)
    }
}
