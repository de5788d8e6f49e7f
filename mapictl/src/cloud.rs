//! Gives each object the provider of its cloud, among those that this build has.

#![cfg_attr(
    not(all(feature = "aws", feature = "ibmcloud", feature = "openstack")),
    allow(dead_code, reason = "a build may lack a cloud")
)]

use std::path::Path;

use machine_api::prelude::{Context, Object, Platform};
use machine_api::types::RunsInCloud;

use crate::target::Target;

/// Why a machine whose provider spec has this `kind` cannot be planned or run.
pub(crate) fn no_provider(kind: Option<&str>) -> String {
    match kind {
        Some(kind) => format!(
            "there is no provider for {kind}; if it is for AWS, OpenStack or IBM Cloud, pass --platform"
        ),
        None => "its provider spec has no kind; set one, or pass --platform".to_owned(),
    }
}

/// The platform of an object that one of our providers runs.
pub(crate) fn platform_of(object: &Object, context: &Context) -> Option<Platform> {
    let mut platform = object.cloud_access().and_then(|access| access.platform);
    if matches!(object, Object::Machine(_)) {
        platform = platform.or(context.platform);
    }
    platform.filter(|it| matches!(it, Platform::Aws | Platform::OpenStack | Platform::IbmCloud))
}

pub(crate) const NEEDS_CLUSTER_ID: &str = "its resources are named for the cluster's ID; pass --cluster-id, \
    with the cluster's name and a random ending, such as demo-x7k2p, and keep it for later commands";

/// What only IBM Cloud is told.
#[derive(Default)]
pub(crate) struct IbmCloudOptions<'a> {
    /// The install-config of the run, whose endpoints serve its machines too.
    pub(crate) cluster: Option<Object>,
    pub(crate) pointer_ignition: bool,
    pub(crate) image: Option<&'a Path>,
    pub(crate) image_sha256: Option<&'a str>,
}

/// The providers of one run. Making one calls no cloud.
pub(crate) struct Clouds<'a> {
    pub(crate) context: &'a Context,
    /// The entry of `clouds.yaml` for every object, instead of each one's own.
    openstack_cloud: Option<&'a str>,
    pub(crate) ibmcloud_options: IbmCloudOptions<'a>,
    #[cfg(feature = "ibmcloud")]
    ibmcloud: crate::ibmcloud::Account,
    #[cfg(feature = "aws")]
    aws: Option<machine_api::aws::AwsProvider>,
    /// By the cloud's name and the region.
    #[cfg(feature = "openstack")]
    openstack: std::collections::HashMap<
        (String, Option<String>),
        machine_api::openstack::OpenStackProvider,
    >,
}

impl<'a> Clouds<'a> {
    pub(crate) fn new(context: &'a Context, openstack_cloud: Option<&'a str>) -> Self {
        Self {
            context,
            openstack_cloud: openstack_cloud.filter(|name| !name.is_empty()),
            ibmcloud_options: IbmCloudOptions::default(),
            #[cfg(feature = "ibmcloud")]
            ibmcloud: Default::default(),
            #[cfg(feature = "aws")]
            aws: None,
            #[cfg(feature = "openstack")]
            openstack: Default::default(),
        }
    }

    pub(crate) async fn bind(&mut self, object: Object) -> Result<Box<dyn Target>, String> {
        match (platform_of(&object, self.context), object) {
            #[cfg(feature = "aws")]
            (Some(Platform::Aws), Object::Machine(machine)) => Ok(self.on_aws(*machine).await),
            #[cfg(feature = "openstack")]
            (Some(Platform::OpenStack), object) => self.on_openstack(object),
            #[cfg(feature = "ibmcloud")]
            (Some(Platform::IbmCloud), object) => self
                .ibmcloud
                .bind(object, &self.ibmcloud_options, self.context)
                .map_err(|error| error.to_string()),
            (platform, _) => {
                let feature =
                    platform.map(|platform| platform.as_str().to_lowercase()).unwrap_or_default();
                Err(format!(
                    "this mapictl was built without that provider; build it with the `{feature}` feature"
                ))
            }
        }
    }

    #[cfg(feature = "aws")]
    async fn on_aws(&mut self, machine: machine_api::prelude::Machine) -> Box<dyn Target> {
        let provider = match &self.aws {
            Some(provider) => provider,
            None => {
                let config = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
                self.aws.insert(machine_api::aws::AwsProvider::new(&config))
            }
        };
        crate::target::bind(machine, provider.clone())
    }

    #[cfg(feature = "openstack")]
    fn on_openstack(&mut self, object: Object) -> Result<Box<dyn Target>, String> {
        use machine_api::types::Kind;

        use crate::target::bind;
        // `Object` is non-exhaustive here, so this is what stops the build for a new version.
        const {
            assert!(Kind::OPENSTACK_MACHINE.api_versions().len() == 4, "add it to the match");
            assert!(Kind::OPENSTACK_SERVER_GROUP.api_versions().len() == 2, "add it to the match");
        }
        let provider = self.openstack_for(&object)?;
        Ok(match object {
            Object::Machine(it) => bind(*it, provider),
            Object::OpenStackMachineV1Alpha6(it) => bind(*it, provider),
            Object::OpenStackMachineV1Alpha7(it) => bind(*it, provider),
            Object::OpenStackMachineV1Beta1(it) => bind(*it, provider),
            Object::OpenStackMachineV1Beta2(it) => bind(*it, provider),
            Object::OpenStackServerGroupV1Beta1(it) => bind(*it, provider),
            Object::OpenStackServerGroupV1Beta2(it) => bind(*it, provider),
            other => return Err(format!("there is no provider for {}", other.kind())),
        })
    }

    #[cfg(feature = "openstack")]
    fn openstack_for(
        &mut self,
        object: &Object,
    ) -> Result<machine_api::openstack::OpenStackProvider, String> {
        use machine_api::openstack::{Cloud, OpenStackProvider};
        let access = object.cloud_access().unwrap_or_default();
        let name = self.openstack_cloud.or(access.cloud.as_deref());
        let name = name.ok_or("it names no cloud; pass --cloud, or set OS_CLOUD")?;
        let region = access.region.as_deref().or(self.context.region.as_deref());
        let key = (name.to_owned(), region.map(str::to_owned));
        if let Some(provider) = self.openstack.get(&key) {
            return Ok(provider.clone());
        }
        let cloud = Cloud::from_files(name).map_err(|error| error.to_string())?;
        let provider = OpenStackProvider::new(region.into_iter().fold(cloud, Cloud::with_region));
        Ok(self.openstack.entry(key).or_insert(provider).clone())
    }
}
