//! Enough of an object to find its resources.

use machine_api_support::text::non_empty;
use machine_api_types::FieldPath;
use machine_api_types::infrastructure::CLUSTER_NAME_LABEL;
use machine_api_types::internal::Cursor;
use machine_api_types::k8s_openapi::{Metadata, Resource};
use machine_api_types::machine::v1beta1::{Machine, labels};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_validation::{ClusterFacts, Context};

use crate::{Error, ErrorKind};

/// An object with a name and a cluster, which is enough to find its resources. Its spec need not be
/// valid, so a broken machine can still be observed and deleted.
#[derive(Debug)]
pub struct Handle<'a, R> {
    object: &'a R,
    name: &'a str,
    cluster_id: &'a str,
    cluster_region: Option<&'a str>,
    cluster_facts: &'a ClusterFacts,
}

impl<'a, R: Metadata<Ty = ObjectMeta>> Handle<'a, R> {
    /// The handle of `object`. Its cluster is the one in its label, or else the context's.
    ///
    /// # Errors
    ///
    /// When it has no name, or is OpenShift's and nothing says which cluster it belongs to.
    pub fn of(object: &'a R, context: &'a Context) -> Result<Self, Error> {
        let handle = Self::new(object, non_empty(&context.cluster_id), context.facts())?;
        Ok(Self { cluster_region: non_empty(&context.region), ..handle })
    }

    pub(crate) fn new(
        object: &'a R,
        default_cluster: Option<&'a str>,
        cluster_facts: &'a ClusterFacts,
    ) -> Result<Self, Error> {
        let metadata = object.metadata();
        let name = non_empty(&metadata.name).ok_or_else(|| {
            Error::new(ErrorKind::Configuration, "is needed to find its resources again; set it")
                .with_field(FieldPath::from_iter(["metadata", "name"]))
        })?;
        let is_openshift = R::GROUP == Machine::GROUP;
        let key = if is_openshift { labels::CLUSTER_ID } else { CLUSTER_NAME_LABEL };
        let label = metadata.labels.as_ref().and_then(|all| all.get(key));
        let cluster_id = label.map(String::as_str).or(default_cluster).unwrap_or_default();
        if is_openshift && cluster_id.is_empty() {
            let message =
                "is needed to mark the instance as the cluster's; set it, or give the cluster ID";
            let field = Cursor::ROOT.field("metadata").field("labels").key(key).to_path();
            return Err(Error::new(ErrorKind::Configuration, message).with_field(field));
        }
        Ok(Self { object, name, cluster_id, cluster_region: None, cluster_facts })
    }
}

impl<R> Clone for Handle<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Handle<'_, R> {}

impl<'a, R> Handle<'a, R> {
    /// The object, with whatever its status has recorded.
    pub fn object(&self) -> &'a R {
        self.object
    }

    /// The object's name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The ID of the object's cluster. It is empty for a Cluster API object that belongs to none.
    pub fn cluster_id(&self) -> &'a str {
        self.cluster_id
    }

    /// The cluster's region, for a spec that has not been given its defaults.
    pub fn cluster_region(&self) -> Option<&'a str> {
        self.cluster_region
    }

    /// Returns the cluster's facts, such as the endpoints at which its cloud is reached.
    pub fn cluster_facts(&self) -> &'a ClusterFacts {
        self.cluster_facts
    }
}
