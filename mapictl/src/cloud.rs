//! Gives each object the provider of its cloud, among those that this build has.

#![cfg_attr(
    not(all(feature = "aws", feature = "ibmcloud", feature = "openstack")),
    allow(dead_code, reason = "a build may lack a cloud")
)]

#[cfg(feature = "openstack")]
use std::collections::HashMap;

#[cfg(feature = "aws")]
use machine_api::aws::AwsProvider;
#[cfg(feature = "openstack")]
use machine_api::openstack::{Cloud, OpenStackProvider};
use machine_api::prelude::{Context, Object, Platform};
use machine_api::types::RunsInCloud;

use crate::provider_options::ProviderOptions;
use crate::resource::CloudResource;

/// The message for an install-config that is given without `--cluster-id`.
pub(crate) const NEEDS_CLUSTER_ID: &str = "its resources are named for the cluster's ID; \
    pass --cluster-id, with the cluster's name and a random ending, such as demo-x7k2p, \
    and keep it for later commands";

/// Returns why a machine whose provider spec has this `kind` cannot be planned or run.
pub(crate) fn no_provider_message(kind: Option<&str>) -> String {
    match kind {
        Some(kind) => format!(
            "there is no provider for {kind}; \
             if it is for AWS, OpenStack or IBM Cloud, pass --platform"
        ),
        None => "its provider spec has no kind; set one, or pass --platform".to_owned(),
    }
}

/// Returns the object's platform, if mapictl has a provider for it in a full build.
pub(crate) fn platform_of(object: &Object, context: &Context) -> Option<Platform> {
    let mut platform = object.cloud_access().and_then(|access| access.platform);
    if matches!(object, Object::Machine(_)) {
        platform = platform.or(context.platform);
    }
    match platform {
        Some(Platform::Aws | Platform::OpenStack | Platform::IbmCloud) => platform,
        _ => None,
    }
}

/// Identifies the OpenStack provider that objects can share.
#[derive(PartialEq, Eq, Hash)]
struct OpenStackKey {
    cloud: String,
    region: Option<String>,
}

/// Holds the providers of one run. Each is created when first needed, which calls no cloud.
pub(crate) struct Providers<'a> {
    context: &'a Context,
    options: ProviderOptions<'a>,
    #[cfg(feature = "aws")]
    aws: Option<AwsProvider>,
    #[cfg(feature = "ibmcloud")]
    ibmcloud: crate::ibmcloud::Account,
    #[cfg(feature = "openstack")]
    openstack: HashMap<OpenStackKey, OpenStackProvider>,
}

impl<'a> Providers<'a> {
    pub(crate) fn new(context: &'a Context, options: ProviderOptions<'a>) -> Self {
        Self {
            context,
            options,
            #[cfg(feature = "aws")]
            aws: None,
            #[cfg(feature = "ibmcloud")]
            ibmcloud: Default::default(),
            #[cfg(feature = "openstack")]
            openstack: HashMap::new(),
        }
    }

    /// Pairs the object with the provider of its cloud. An error is the message to print.
    pub(crate) async fn resource_for(
        &mut self,
        object: Object,
    ) -> Result<Box<dyn CloudResource>, String> {
        match (platform_of(&object, self.context), object) {
            #[cfg(feature = "aws")]
            (Some(Platform::Aws), Object::Machine(machine)) => {
                Ok(crate::resource::with_provider(*machine, self.aws_provider().await))
            }
            #[cfg(feature = "openstack")]
            (Some(Platform::OpenStack), object) => self.openstack_resource(object),
            #[cfg(feature = "ibmcloud")]
            (Some(Platform::IbmCloud), object) => {
                let resource = self.ibmcloud.resource_for(object, &self.options, self.context);
                resource.map_err(|error| error.to_string())
            }
            (Some(platform), _) => Err(format!(
                "this mapictl was built without that provider; build it with the `{}` feature",
                platform.as_str().to_lowercase()
            )),
            (None, object) => Err(format!("there is no provider for {}", object.kind())),
        }
    }

    #[cfg(feature = "aws")]
    async fn aws_provider(&mut self) -> AwsProvider {
        if let Some(provider) = &self.aws {
            return provider.clone();
        }
        let config = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
        self.aws.insert(AwsProvider::new(&config)).clone()
    }

    #[cfg(feature = "openstack")]
    fn openstack_resource(&mut self, object: Object) -> Result<Box<dyn CloudResource>, String> {
        use machine_api::types::Kind;

        use crate::resource::with_provider;

        // `Object` is non-exhaustive here, so this is what stops the build for a new version.
        const {
            assert!(Kind::OPENSTACK_MACHINE.api_versions().len() == 4, "add it to the match");
            assert!(Kind::OPENSTACK_SERVER_GROUP.api_versions().len() == 2, "add it to the match");
        }
        let provider = self.openstack_provider(&object)?;
        Ok(match object {
            Object::Machine(machine) => with_provider(*machine, provider),
            Object::OpenStackMachineV1Alpha6(machine) => with_provider(*machine, provider),
            Object::OpenStackMachineV1Alpha7(machine) => with_provider(*machine, provider),
            Object::OpenStackMachineV1Beta1(machine) => with_provider(*machine, provider),
            Object::OpenStackMachineV1Beta2(machine) => with_provider(*machine, provider),
            Object::OpenStackServerGroupV1Beta1(group) => with_provider(*group, provider),
            Object::OpenStackServerGroupV1Beta2(group) => with_provider(*group, provider),
            other => return Err(format!("there is no provider for {}", other.kind())),
        })
    }

    #[cfg(feature = "openstack")]
    fn openstack_provider(&mut self, object: &Object) -> Result<OpenStackProvider, String> {
        let access = object.cloud_access().unwrap_or_default();
        let from_flag = self.options.openstack_cloud.filter(|name| !name.is_empty());
        let Some(name) = from_flag.or(access.cloud.as_deref()) else {
            return Err("it names no cloud; pass --cloud, or set OS_CLOUD".to_owned());
        };
        let region = access.region.as_deref().or(self.context.region.as_deref());
        let key = OpenStackKey { cloud: name.to_owned(), region: region.map(str::to_owned) };
        if let Some(provider) = self.openstack.get(&key) {
            return Ok(provider.clone());
        }

        let mut cloud = Cloud::from_files(name).map_err(|error| error.to_string())?;
        if let Some(region) = region {
            cloud = cloud.with_region(region);
        }
        let provider = OpenStackProvider::new(cloud);
        self.openstack.insert(key, provider.clone());
        Ok(provider)
    }
}
