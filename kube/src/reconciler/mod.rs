//! The controllers. `Reconciler` keeps a cloud in step with the objects of one kind, through any
//! provider, and is what this page describes. `sets/` scales MachineSets, and `nodes/link.rs` links
//! Nodes. Each of the three runs alone, and they meet only in the API server.
//!
//! # Terms
//!
//! - A **Machine** is OpenShift's, unless it is called Cluster API's. Cluster API's Machine is only
//!   read, as the owner of an OpenStackMachine.
//! - An object's **resources** are what it has in the cloud, such as an instance and its ports.
//! - A **provider** makes the calls to one cloud. Its `ensure` creates or repairs the resources,
//!   `observe` only reads, and `delete` removes them. Each returns a `Progress`, which says how
//!   the resources stand.
//! - A **`Handle`** is just enough to find the resources, so it needs no valid spec.
//! - The **`Context`** holds facts about the cluster, such as its ID and its region. It is not the
//!   context of kube's `Controller`, and cancels nothing.
//! - An object is **provisioned** once it records its resource: in `spec.providerID`, or in
//!   `status.id` on a server group.
//!
//! # One reconcile
//!
//! kube's runtime watches the objects, and calls us for one whenever it changes or its timer runs
//! out. Each call goes through these steps. Steps 2 to 6 are in `reconcile.rs`, so read that first.
//!
//! 1. **Is it due?** Our own writes wake the controller too, so an object that is backing off is
//!    put back in the queue untouched.
//! 2. **Is it ours to act on?** An object is left alone if it is out of scope or paused, if another
//!    controller has taken it over, or if it has failed for good and is not yet being deleted.
//! 3. **If it is being deleted,** wait for its lifecycle hooks and for the drain of its Node, and
//!    then call the provider's `delete`. Once the cloud shows nothing, delete the Node, remove the
//!    finalizer and stop. The Node is touched only on request.
//! 4. **Otherwise validate it,** and read its credentials and its user data from Secrets. An
//!    invalid spec launches nothing, and its errors go into the status.
//! 5. **Call the provider's `ensure`.** Before the first such call, check that the cloud answers a
//!    read, and add the finalizer together with a note of where the resources will be.
//! 6. **Write down what happened:** patch the object, apply the status, and publish events for
//!    what has changed.
//! 7. **Schedule the next reconcile:** soon if the cloud is still at work, after a back-off if
//!    something failed, and otherwise after the resync period.
//!
//! A provider's call does not wait for the cloud to finish, so a launch or a deletion takes several
//! reconciles. Every step can be repeated, so the controller may be stopped at any point.
//!
//! # The files
//!
//! | File | Job |
//! |---|---|
//! | `controller.rs` | The public `Reconciler`: its settings and its watches |
//! | `reconcile.rs` | One reconcile of one object (steps 2 to 6) |
//! | `deletion.rs`, `nodes/` | The order of a deletion, and the drain (step 3) |
//! | `creation.rs` | The way from a spec to the provider's `ensure` (steps 4 and 5) |
//! | `scope.rs` | Which objects are ours (step 2) |
//! | `secret_users.rs` | Wakes an object when one of its Secrets changes (step 1) |
//! | `requeue.rs` | When each object is due (steps 1 and 7) |
//! | `managed_kind.rs` | What differs between Machine, OpenStackMachine and OpenStackServerGroup |
//! | `pause.rs` | Cluster API's ways to pause an object (step 2) |
//! | `provider_cache.rs` | One provider for each set of credentials (steps 3 and 4) |
//! | `user_data.rs` | What a new instance boots with (step 4) |
//! | `cloud_location.rs` | The note of where an object's resources are (step 5) |
//! | `status.rs`, `openshift_conditions.rs` | Work out the conditions and the phase (step 6) |
//! | `stored_object.rs` | Sends the patches to the API server (steps 3, 5 and 6) |
//! | `events.rs` | Publishes Kubernetes events (step 6) |
//! | `namespace.rs` | Reads Secrets and Cluster API's objects from the object's own namespace |
//! | `api_server.rs` | What all calls to the API server share |
//! | `control_loop.rs`, `cache.rs` | The watches and the queue of all three controllers |
//! | `metrics.rs`, `panics.rs` | Count what happens, and confine a panic to its object |

mod api_server;
mod cache;
mod cloud_location;
mod control_loop;
mod controller;
mod creation;
mod deletion;
mod events;
mod managed_kind;
mod metrics;
mod namespace;
mod nodes;
mod openshift_conditions;
mod panics;
mod pause;
mod provider_cache;
mod reconcile;
mod requeue;
mod scope;
mod secret_users;
mod sets;
mod status;
mod stored_object;
mod user_data;

pub use controller::Reconciler;
pub use managed_kind::{Managed, USER_DATA_ANNOTATION};
pub use metrics::Metrics;
pub use nodes::NodeLinker;
pub use scope::Scope;
pub use sets::MachineSetReconciler;
pub use stored_object::FINALIZER;
