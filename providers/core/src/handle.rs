//! Defines [`Handle`], which identifies an object to `observe` and `delete`.

use machine_api_support::text::non_empty;
use machine_api_types::FieldPath;
use machine_api_types::infrastructure::CLUSTER_NAME_LABEL;
use machine_api_types::internal::Cursor;
use machine_api_types::k8s_openapi::{Metadata, Resource};
use machine_api_types::machine::v1beta1::{Machine, labels};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_validation::{ClusterFacts, Context};

use crate::error::Error;

/// Refers to an object that has a name and a cluster, which is enough to find its cloud resources.
///
/// The object's spec need not be valid, so a broken machine can still be observed and deleted.
///
/// ```
/// use machine_api::prelude::*;
///
/// // This machine has no provider spec, so `validate` would refuse it.
/// let machine: Machine = manifest::from_str("metadata: {name: worker-0}")?;
/// let cluster = Context::default().with_cluster_id("demo-x7k2p");
///
/// let handle = Handle::of(&machine, &cluster)?;
/// assert_eq!(handle.name(), "worker-0");
/// assert_eq!(handle.cluster_id(), "demo-x7k2p");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Handle<'a, R> {
    object: &'a R,
    name: &'a str,
    cluster_id: &'a str,
    cluster_region: Option<&'a str>,
    cluster_facts: &'a ClusterFacts,
}

impl<'a, R: Metadata<Ty = ObjectMeta>> Handle<'a, R> {
    /// Returns the handle of `object`.
    ///
    /// The cluster ID comes from the object's cluster label, or else from `context`.
    ///
    /// # Errors
    ///
    /// Fails if the object has no name, or if it is an OpenShift object and neither its label nor
    /// `context` gives a cluster ID.
    pub fn of(object: &'a R, context: &'a Context) -> Result<Self, Error> {
        let handle = Self::new(object, non_empty(&context.cluster_id), context.facts())?;
        Ok(Self { cluster_region: non_empty(&context.region), ..handle })
    }

    pub(crate) fn new(
        object: &'a R,
        default_cluster_id: Option<&'a str>,
        cluster_facts: &'a ClusterFacts,
    ) -> Result<Self, Error> {
        let metadata = object.metadata();
        let Some(name) = non_empty(&metadata.name) else {
            let field = FieldPath::from_iter(["metadata", "name"]);
            let message = "is needed to find its resources again; set it";
            return Err(Error::misconfigured(field, message));
        };

        let is_openshift = R::GROUP == Machine::GROUP;
        let label_key = if is_openshift { labels::CLUSTER_ID } else { CLUSTER_NAME_LABEL };
        let label = metadata.labels.as_ref().and_then(|labels| labels.get(label_key));
        let cluster_id = match label {
            Some(label) => label.as_str(),
            // A Cluster API object may belong to no cluster.
            None => default_cluster_id.unwrap_or(""),
        };
        if is_openshift && cluster_id.is_empty() {
            let field = Cursor::ROOT.field("metadata").field("labels").key(label_key).to_path();
            let message =
                "is needed to mark the instance as the cluster's; set it, or give the cluster ID";
            return Err(Error::misconfigured(field, message));
        }
        Ok(Self { object, name, cluster_id, cluster_region: None, cluster_facts })
    }
}

// A derive would demand `R: Clone`, although a handle only borrows the object.
impl<R> Clone for Handle<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Handle<'_, R> {}

impl<'a, R> Handle<'a, R> {
    /// Returns the object, with whatever its status has recorded.
    pub fn object(&self) -> &'a R {
        self.object
    }

    /// Returns the object's name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Returns the ID of the object's cluster. It is empty for a Cluster API object that has none.
    pub fn cluster_id(&self) -> &'a str {
        self.cluster_id
    }

    /// Returns the cluster's region. A provider needs it if the spec has not been defaulted.
    pub fn cluster_region(&self) -> Option<&'a str> {
        self.cluster_region
    }

    /// Returns the cluster's facts, such as the endpoints at which its cloud is reached.
    pub fn cluster_facts(&self) -> &'a ClusterFacts {
        self.cluster_facts
    }
}
