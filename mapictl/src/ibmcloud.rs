//! Machines and clusters on IBM Cloud, as targets.

use std::time::Instant;

use machine_api::ibmcloud::{Endpoints, IbmCloudProvider, ImageFile};
use machine_api::prelude::{Context, Object, Progress};
use machine_api::provider::{Error, ErrorKind, async_trait};
use machine_api::types::install::InstallConfig;

use crate::cloud::IbmCloudOptions;
use crate::target::{self, Belonging, Extras, Goal, Target};

/// The one provider of a run, so that all objects share its token.
#[derive(Default)]
pub(crate) struct Account {
    provider: Option<IbmCloudProvider>,
}

impl Account {
    pub(crate) fn bind(
        &mut self,
        object: Object,
        options: &IbmCloudOptions<'_>,
        context: &Context,
    ) -> Result<Box<dyn Target>, Error> {
        let provider = match &self.provider {
            Some(provider) => provider.clone(),
            None => self.provider.insert(connect(options, context)?).clone(),
        };
        match object {
            Object::InstallConfig(config) => Ok(Box::new(Cluster {
                provider,
                config: *config,
                id: context.cluster_id.clone().unwrap_or_default(),
                image: options
                    .image
                    .map(|path| ImageFile::open(path, options.image_sha256))
                    .transpose()?,
                last_step: None,
            })),
            Object::Machine(machine) => Ok(target::bind(*machine, provider)),
            other => Err(Error::new(
                ErrorKind::Configuration,
                format!("there is no provider for {}", other.kind()),
            )),
        }
    }
}

/// An endpoint comes from the environment, or else the install-config, or else the Infrastructure.
fn connect(options: &IbmCloudOptions<'_>, context: &Context) -> Result<IbmCloudProvider, Error> {
    let platform = match &options.cluster {
        Some(Object::InstallConfig(config)) => {
            config.platform.as_ref().and_then(|all| all.ibmcloud.as_ref())
        }
        _ => None,
    };
    let mut of_cluster = Endpoints::default();
    for (service, url) in &context.facts().service_endpoints {
        of_cluster = of_cluster.with(&service.as_str().into(), url)?;
    }
    let of_config = platform.map(Endpoints::from_platform).transpose()?.unwrap_or_default();
    let provider = IbmCloudProvider::from_env(of_config.or(of_cluster))?;
    Ok(if options.pointer_ignition { provider.with_pointer_ignition() } else { provider })
}

struct Cluster {
    provider: IbmCloudProvider,
    config: InstallConfig,
    id: String,
    image: Option<ImageFile>,
    /// Of the infrastructure. An upload takes many steps, and need not survey that at each.
    last_step: Option<(Progress, Instant)>,
}

#[async_trait(?Send)]
impl Target for Cluster {
    async fn call(&mut self, goal: Goal, _: &Extras, context: &Context) -> Result<Progress, Error> {
        let Self { provider, config, id, image, last_step } = self;
        match goal {
            Goal::Observe => provider.observe_cluster(config, id).await,
            Goal::Delete => provider.delete_cluster(config, id).await,
            Goal::Ensure => {
                let config = &target::valid(config, context)?;
                let is_fresh = |(progress, at): &(Progress, Instant)| {
                    progress.retry_after().is_none_or(|pause| at.elapsed() < pause)
                };
                let step = match last_step.take().filter(|step| image.is_some() && is_fresh(step)) {
                    Some(step) => step,
                    None => (provider.ensure_cluster(config, id).await?, Instant::now()),
                };
                let cluster = last_step.insert(step).0.clone();
                let Some(file) = image else { return Ok(cluster) };
                // The upload and the import go on beside the load balancers, which are as slow.
                match (cluster, provider.ensure_image(config, id, file).await?) {
                    (Progress::Ready(mut cluster), Progress::Ready(image)) => {
                        cluster.warnings.extend(image.warnings);
                        Ok(Progress::Ready(cluster))
                    }
                    (Progress::Ready(_), image) => Ok(image),
                    (_, image) if image.retry_after().is_some_and(|pause| pause.is_zero()) => {
                        Ok(image)
                    }
                    (cluster, _) => Ok(cluster),
                }
            }
        }
    }

    async fn belongings(&self) -> Result<Vec<Belonging>, Error> {
        let all = self.provider.owned_resources(&self.config, &self.id).await?;
        Ok(all
            .into_iter()
            .map(|one| Belonging { kind: one.kind, name: one.name, id: one.id })
            .collect())
    }
}
